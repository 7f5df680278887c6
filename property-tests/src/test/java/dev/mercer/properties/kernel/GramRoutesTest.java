package dev.mercer.properties.kernel;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Plain;
import org.junit.jupiter.api.Test;

/** The shape of a kernel matrix chooses how it is computed. */
class GramRoutesTest {
    private static final int D = 70;

    @Test
    void aFewWideRowsAgainstMany() {
        Matrix y = normal(41, D, 2);
        for (KernelCase k : KernelCase.all(D, Math.sqrt(D))) {
            for (int n : new int[] {1, 2, 7, 20, 21}) {
                Matrix x = normal(n, D, 1);
                assertMatches(k.gram(x, y), k.kernel().gram(x, y));
            }
        }
    }

    @Test
    void aSymmetricMatrixOfSeveralBands() {
        Matrix x = normal(515, 3, 1);
        for (KernelCase k : KernelCase.all(3, 2)) {
            Matrix gram = k.kernel().gram(x);
            assertMatches(k.gram(x, x), gram);
            assertEquals(gram.transpose(), gram);
        }
    }

    @Test
    void aFunctionGetsItsArgumentsInOrder() {
        Matrix x = normal(1, D, 1);
        Matrix y = normal(9, D, 2);
        assertEquals(x.get(0, 0), Kernel.of((u, v) -> u[0]).gram(x, y).get(0, 8));
    }

    @Test
    void aBadValueIsNamedOnEitherSide() {
        Matrix good = normal(3, D, 1);
        Matrix bad = normal(900, D, 2);
        bad.set(899, 5, Double.NaN);
        assertRejected(() -> Kernel.gaussian(1).gram(good, bad), "row 899, column 5 of y");
        assertRejected(() -> Kernel.gaussian(1).gram(bad, good), "row 899, column 5 of x");
        assertRejected(() -> Kernel.gaussian(1).gram(bad.rowRange(898, 900), normal(9, D, 3)), "row 1, column 5 of x");
    }

    /** A sum of at most D terms, of points up to 8 length scales from their centre, errs by D·8²·ε at worst. */
    private static void assertMatches(Matrix expected, Matrix actual) {
        assertClose(expected, actual, D * 64 * EPSILON * Plain.largest(expected));
    }
}
