package dev.mercer.solver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.linalg.Matrix;
import org.junit.jupiter.api.Test;

class EquilibratedCholeskyTest {
    @Test
    void rankDoesNotDependOnTheScaleOfARow() {
        assertEquals(2, computeRank(1e30, 0, 0, 1));
        assertEquals(1, computeRank(1e30, 1e15, 1e15, 1));
        assertEquals(0, computeRank(0, 0, 0, 0));
    }

    @Test
    void rejectsIndefiniteAndAsymmetricMatrices() {
        assertRejected("not positive semidefinite", 1, 2, 2, 1);
        assertRejected("not positive semidefinite", 0, 1, 1, 0);
        assertRejected("not symmetric", 1, 0.5, 0, 1);
    }

    private static int computeRank(double... entries) {
        return EquilibratedCholesky.factorize(Matrix.wrap(entries, 2, 2), 0).getPivots().length;
    }

    private static void assertRejected(String expectedMessage, double... entries) {
        Matrix matrix = Matrix.wrap(entries, 2, 2);
        String message = assertThrows(
                        IllegalArgumentException.class, () -> EquilibratedCholesky.requirePositiveSemidefinite(matrix))
                .getMessage();
        assertTrue(message.contains(expectedMessage), message);
    }
}
