package dev.mercer.properties.linalg;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EigenTest {
    @ParameterizedTest
    @EnumSource
    void theTwoByTwoExample(Route route) {
        SymmetricEigen eigen = route.decompose(Matrix.of(new double[][] {{1, 0.5}, {0.5, 1}}));
        assertArrayEquals(new double[] {1.5, 0.5}, eigen.values(), 4 * EPSILON);
        double r = Math.sqrt(0.5);
        assertClose(Matrix.of(new double[][] {{r, r}, {r, -r}}), eigen.vectors(), 4 * EPSILON);
    }

    /** With a grading this steep the eigenvalues are the Cholesky pivots, to 1e-20: 1, 0.99e-20 and (54/55)e-40. */
    @Test
    void jacobiKeepsATinyEigenvalue() {
        Matrix a = Matrix.of(new double[][] {{1e-40, 1e-31, 1e-21}, {1e-31, 1e-20, 1e-11}, {1e-21, 1e-11, 1}});
        double[] values = Route.JACOBI.checkedValues(a);
        double[] expected = {1, 9.9e-21, 54e-40 / 55};
        for (int i = 0; i < 3; i++) {
            assertEquals(1, values[i] / expected[i], Route.tolerance(3));
        }
    }

    @Test
    void jacobiSpansTheRangeOfADouble() {
        double[] values = Route.JACOBI.checkedValues(Matrix.of(new double[][] {{1e-300, 0.5}, {0.5, 1e300}}));
        assertEquals(1, values[0] / 1e300, Route.tolerance(2));
        assertEquals(1, values[1] / 0.75e-300, Route.tolerance(2));
    }

    @ParameterizedTest
    @EnumSource
    void theSecondDifferenceMatrixConverges(Route route) {
        int n = 256;
        Matrix a = matrix(n, n, (i, j) -> i == j ? 2 : Math.abs(i - j) == 1 ? -1 : 0);
        double[] expected = new double[n];
        Arrays.setAll(expected, i -> 2 - 2 * StrictMath.cos((n - i) * Math.PI / (n + 1)));
        assertArrayEquals(expected, route.checkedValues(a), 4 * Route.tolerance(n));
    }

    @ParameterizedTest
    @EnumSource
    void repeatedEigenvaluesGetOrthonormalVectors(Route route) {
        Matrix a = matrix(3, 3, (i, j) -> i == j ? 1 : 0.01);
        assertArrayEquals(new double[] {1.02, 0.99, 0.99}, route.checkedValues(a), Route.tolerance(3));
    }

    @ParameterizedTest
    @EnumSource
    void aZeroDiagonalHidesNothing(Route route) {
        Matrix a = Matrix.of(new double[][] {{0, 3}, {3, 0}});
        assertArrayEquals(new double[] {3, -3}, route.checkedValues(a), 3 * Route.tolerance(2));
    }

    @ParameterizedTest
    @EnumSource
    void subnormalEntriesAreDecomposed(Route route) {
        double unit = Double.MIN_VALUE;
        Matrix a = Matrix.of(new double[][] {{2 * unit, unit}, {unit, 2 * unit}});
        assertArrayEquals(new double[] {3 * unit, unit}, route.decompose(a).values());
    }

    @ParameterizedTest
    @EnumSource
    void asymmetryFromRoundingIsAccepted(Route route) {
        Random random = new Random(1);
        Matrix a = normal(40, 40, random.nextLong());
        Matrix product = a.transpose().times(Matrices.gram(40, 3, random)).times(a);
        assertNotEquals(product, product.transpose());
        assertArrayEquals(route.checkedValues(product), route.checkedValues(product.transpose()));
    }

    @ParameterizedTest
    @EnumSource
    void badInputIsRefused(Route route) {
        assertRejected(
                () -> route.decompose(Matrix.of(new double[][] {{1, 2}, {3, 1}})), "not symmetric: entry (0, 1)");
        assertRejected(() -> route.decompose(Matrix.of(new double[][] {{0, 1e-200}, {0, 0}})), "not symmetric");
        assertRejected(() -> route.decompose(Matrix.zeros(2, 3)), "3 columns, but needs 2");
        assertRejected(() -> route.decompose(Matrix.zeros(0, 0)), "no rows");
        assertRejected(() -> route.decompose(matrix(2, 2, (i, j) -> i + j == 2 ? Double.NaN : 1)), "row 1, column 1");
        assertRejected(() -> route.decompose(matrix(2, 2, (i, j) -> Double.MAX_VALUE)), "overflows");
    }

    @ParameterizedTest
    @EnumSource
    void nothingIsSharedWithTheCaller(Route route) {
        Matrix a = Matrices.gram(6, 2, new Random(2));
        Matrix before = a.copy();
        SymmetricEigen eigen = route.decompose(a);
        assertEquals(before, a);
        eigen.values()[0] = -1;
        eigen.vectors().set(0, 0, -1);
        assertArrayEquals(route.decompose(a).values(), eigen.values());
        assertEquals(route.decompose(a).vectors(), eigen.vectors());
    }

    @ParameterizedTest
    @EnumSource
    void theBitsDoNotDependOnTheThreads(Route route) {
        Matrix a = Matrices.gram(401, 8, new Random(3));
        SymmetricEigen serial = Execution.withThreads(1, () -> route.decompose(a));
        ForkJoinPool pool = new ForkJoinPool(3);
        SymmetricEigen parallel =
                CompletableFuture.supplyAsync(() -> route.decompose(a), pool).join();
        pool.shutdown();
        assertArrayEquals(serial.values(), parallel.values());
        assertEquals(serial.vectors(), parallel.vectors());
    }
}
