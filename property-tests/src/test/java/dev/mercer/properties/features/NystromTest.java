package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Plain;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Small inputs on which the obvious Nyström map goes wrong. */
class NystromTest {
    private static final Kernel GAUSSIAN = Kernel.gaussianGamma(1);

    static List<Normalization> projections() {
        return List.of(Normalization.cholesky(), Normalization.pseudoinverse());
    }

    static List<Normalization> normalizations() {
        return List.of(
                Normalization.cholesky(),
                Normalization.pseudoinverse(),
                Normalization.truncated(0.1),
                Normalization.rank(1),
                Normalization.regularized(10));
    }

    @ParameterizedTest
    @MethodSource("projections")
    void twoEqualLandmarksHaveRankOne(Normalization normalization) {
        NystromMap map = fit(GAUSSIAN, points(0, 0), normalization);
        assertEquals(1, map.rank());
        assertEquals(1 / Math.E, Plain.gram(map.transform(points(0, 1))).get(0, 1), 8 * EPSILON);
    }

    @ParameterizedTest
    @MethodSource("projections")
    void thresholdsAreRelative(Normalization normalization) {
        Matrix x = affine(Matrix.identity(5), 1e-8, 0);
        Matrix z = fit(Kernel.linear(), x, normalization).transform(x);
        assertClose(affine(Matrix.identity(5), 1e-16, 0), Plain.gram(z), 8 * EPSILON * 1e-16);
    }

    @ParameterizedTest
    @MethodSource("normalizations")
    void indefiniteKernelsAreRefused(Normalization normalization) {
        double[][] w = {{1, 1, 1}, {1, 1, 0}, {1, 0, 1}};
        Kernel table = Kernel.of((x, y) -> w[(int) x[0]][(int) y[0]]);
        Kernel tanh = Kernel.of((x, y) -> StrictMath.tanh(x[0] * y[0]));
        Kernel distance = Kernel.of((x, y) -> Math.abs(x[0] - y[0]));
        assertRejected(() -> fit(table, points(0, 1, 2), normalization), "not positive semidefinite");
        for (Kernel k : List.of(tanh, tanh.withAmplitude(1e-30), distance, Kernel.of((x, y) -> -1))) {
            assertRejected(() -> fit(k, points(1, 2), normalization), "not positive semidefinite");
        }
    }

    @ParameterizedTest
    @MethodSource("projections")
    void repeatedRowsWasteNoLandmarks(Normalization normalization) {
        Matrix x = matrix(4700, 1, (i, j) -> i % 47);
        Matrix distinct = x.rowRange(0, 47);
        for (Nystrom spec : List.of(Nystrom.of(GAUSSIAN, 256), Nystrom.of(GAUSSIAN, Landmarks.uniform(256)))) {
            NystromMap map = spec.normalization(normalization).fit(x);
            assertEquals(47, map.outputs());
            assertClose(GAUSSIAN.gram(distinct), Plain.gram(map.transform(distinct)), 8 * 47 * EPSILON);
        }
    }

    /** Cubic polynomials in 3 variables have 20 dimensions. */
    @Test
    void oneLargeRowDoesNotHideTheOthers() {
        Matrix x = normal(60, 3, 1);
        x.set(7, 0, 1e4);
        assertEquals(
                20, fit(Kernel.polynomial(3, 1, 1), x, Normalization.cholesky()).rank());
    }

    /** Scaled to unit diagonal, a k(x, x) that is only rounding would make W look indefinite. */
    @Test
    void aDiagonalThatUnderflowsOrCancelsIsNotIndefinite() {
        Kernel conditioned = Kernel.of(
                (x, y) -> GAUSSIAN.value(x, y) - GAUSSIAN.value(x, new double[1]) * GAUSSIAN.value(new double[1], y));
        checkReproduced(conditioned, points(0, 1e-9, 1e-8, 3e-8, 1e-7, 1e-6, 0.5, 1, 2));
        checkReproduced(Kernel.polynomial(20, 1, 0), affine(normal(50, 2, 1), 1e-8, 0));
        checkReproduced(Kernel.polynomial(100, 1, 0), normal(300, 1, 1));
    }

    /** ‖z‖² ≤ k(x, x), on the rows and beyond them, to the rounding of k amplified by 1/√cut-off: 1e6 × 64ε. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-3, 0.25, 0.45, 1, 30, 1e3, 1e5, 1e9})
    void noWidthOfKernelOverstatesARow(double lengthScale) {
        for (Kernel k :
                List.of(Kernel.gaussian(lengthScale), Kernel.matern52(lengthScale), Kernel.cauchy(lengthScale))) {
            for (int d : new int[] {1, 3}) {
                Matrix x = normal(400, d, d);
                for (NystromMap map : List.of(
                        fit(k, x, Normalization.cholesky()),
                        fit(k, x.rowRange(0, 49), Normalization.pseudoinverse()))) {
                    for (double[] z :
                            map.transform(affine(x.rowRange(0, 100), 1.5, 0)).toArray()) {
                        assertTrue(Plain.dot(z, z) <= 1 + 0x1p-26, k + " gives " + Plain.dot(z, z));
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("projections")
    void rowsOfZerosGiveFeaturesOfZero(Normalization normalization) {
        NystromMap map = fit(Kernel.linear(), Matrix.zeros(4, 2), normalization);
        assertArrayEquals(new double[1], map.transform(new double[] {3, 4}), 0);
        assertEquals(25, map.residual(new double[] {3, 4}));
    }

    @Test
    void aColumnThatWouldBeLostToRoundingIsRefused() {
        Matrix noise = normal(40, 2, 1);
        Matrix x = matrix(40, 2, (i, j) -> j == 0 ? 1.7e9 + 1e6 * i : noise.get(i, j));
        for (Kernel k : List.of(Kernel.linear(), Kernel.polynomial(2, 1, 1), GAUSSIAN.plus(Kernel.linear()))) {
            assertRejected(() -> Nystrom.of(k, 20).fit(x), "column 1", "standardized()");
        }
        assertEquals(2, Nystrom.of(Kernel.linear(), 20).standardized().fit(x).rank());
    }

    @Test
    void badChoicesAreRefused() {
        Matrix x = normal(5, 2, 1);
        assertRejected(() -> Nystrom.of(GAUSSIAN, 0), "is 0", "1 or more");
        assertRejected(() -> Nystrom.of(GAUSSIAN, Integer.MAX_VALUE), "too many");
        assertRejected(() -> Nystrom.of(GAUSSIAN, Landmarks.atRows(5)).fit(x), "row 5");
        assertRejected(() -> Nystrom.of(GAUSSIAN, Landmarks.given(points(1))).fit(x), "1 columns");
        assertRejected(() -> Landmarks.given(points(Double.NaN)), "NaN");
        assertRejected(() -> Normalization.rank(0), "rank is 0");
        assertRejected(() -> Normalization.truncated(1), "threshold is 1");
        assertRejected(() -> Normalization.regularized(0), "above 0");
    }

    /** To the cut-off, 1e-12 of a scale that is no smaller than the least normal double, doubled for rounding. */
    private static void checkReproduced(Kernel k, Matrix x) {
        Matrix exact = k.gram(x);
        Matrix z = fit(k, x, Normalization.cholesky()).transform(x);
        assertClose(exact, Plain.gram(z), 2e-12 * Math.max(Double.MIN_NORMAL, Plain.largest(exact)));
    }

    private static NystromMap fit(Kernel k, Matrix landmarks, Normalization normalization) {
        return Nystrom.of(k, Landmarks.given(landmarks))
                .normalization(normalization)
                .fit(landmarks);
    }
}
