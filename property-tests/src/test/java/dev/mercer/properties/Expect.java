package dev.mercer.properties;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.mercer.linalg.Matrix;
import org.junit.jupiter.api.function.Executable;

/** Assertions on matrices and exceptions. Tolerances are absolute, and NaN is close to nothing. */
public final class Expect {
    private Expect() {}

    public static void assertClose(Matrix expected, Matrix actual, double tolerance) {
        assertEquals(expected.rows() + " × " + expected.columns(), actual.rows() + " × " + actual.columns());
        for (int i = 0; i < expected.rows(); i++) {
            for (int j = 0; j < expected.columns(); j++) {
                if (!(Math.abs(expected.get(i, j) - actual.get(i, j)) <= tolerance)) {
                    fail("entry (" + i + ", " + j + ") is " + actual.get(i, j) + ", not " + expected.get(i, j) + " ± "
                            + tolerance);
                }
            }
        }
    }

    public static void assertClose(double[] expected, double[] actual, double tolerance) {
        assertClose(Inputs.points(expected), Inputs.points(actual), tolerance);
    }

    /** No eigenvalue of the symmetric matrix lies below −tolerance, which must be positive. */
    public static void assertSemidefinite(Matrix a, double tolerance) {
        Plain.cholesky(a, tolerance);
    }

    /** The call throws an {@link IllegalArgumentException} whose message holds each of the phrases. */
    public static void assertRejected(Executable call, String... phrases) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        for (String phrase : phrases) {
            assertTrue(message.contains(phrase), () -> "\"" + phrase + "\" is not in: " + message);
        }
    }
}
