package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LandmarkRulesTest {
    private static final Kernel GAUSSIAN = Kernel.gaussianGamma(1);

    /** W's condition number is below 6 here, so ZZᵀ errs by a few times 47ε. */
    @ParameterizedTest
    @EnumSource
    void repeatedRowsGiveOneLandmarkEach(LandmarkRule rule) {
        Matrix x = matrix(4700, 1, (i, j) -> i % 47);
        NystromMap map = Nystrom.of(GAUSSIAN, rule.of(256)).fit(x);
        Matrix once = x.rowRange(0, 47);
        assertEquals(47, map.outputs());
        assertClose(GAUSSIAN.gram(once), Plain.gram(map.transform(once)), 1e-13);
    }

    /** Only column 0 counts, and its zeros come with both signs. */
    @Property(tries = 200)
    void noLandmarkRepeatsAnother(
            @ForAll LandmarkRule rule,
            @ForAll @IntRange(min = 1, max = 70) int values,
            @ForAll @IntRange(min = 1, max = 80) int m,
            @ForAll long seed) {
        Matrix x = matrix(4 * values, 2, (i, j) -> j == 1 ? i : i == values ? -0.0 : i % values);
        Matrix l = landmarks(GAUSSIAN.onColumns(0), rule.of(m), x, seed);
        assertEquals(Math.min(m, values), l.rows());
        assertEquals(
                l.rows(),
                Arrays.stream(l.column(0)).map(v -> v + 0.0).distinct().count());
    }

    @ParameterizedTest
    @EnumSource
    void aRowBeyondTheSampleIsStillFound(LandmarkRule rule) {
        Matrix x = matrix(140_000, 1, (i, j) -> i == 77_777 ? 1.5 : i % 4);
        assertArrayEquals(new double[] {0, 1, 1.5, 2, 3}, sorted(landmarks(GAUSSIAN, rule.of(5), x, 0)));
    }

    @ParameterizedTest
    @EnumSource
    void theSeedAloneSetsTheBits(LandmarkRule rule) {
        Matrix x = normal(3000, 24, 1);
        Nystrom spec = Nystrom.of(Kernel.gaussian(4), rule.of(150));
        Matrix serial = onThreads(1, spec, x);
        assertEquals(serial, onThreads(3, spec, x));
        assertNotEquals(serial, spec.seed(1).fit(x).landmarks());
    }

    @ParameterizedTest
    @EnumSource
    void extremeScalesFit(LandmarkRule rule) {
        for (double scale : new double[] {1e-300, 1e-8, 1e8, 1e200, 4e307}) {
            Matrix x = affine(normal(60, 2, 2), scale, 0);
            NystromMap map = Nystrom.of(GAUSSIAN, rule.of(10)).fit(x);
            assertEquals(scale < 1 ? 1 : 10, map.rank(), "at scale " + scale);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKernelOfZerosGivesOneFeatureOfZeros(LandmarkRule rule) {
        Matrix x = normal(20, 2, 3);
        assertEquals(
                Matrix.zeros(20, 1),
                Nystrom.of(Kernel.of((a, b) -> 0), rule.of(5)).fit(x).transform(x));
    }

    @ParameterizedTest
    @EnumSource
    void indefiniteKernelsAreRefused(LandmarkRule rule) {
        Matrix x = matrix(60, 1, (i, j) -> 1 + i / 20.0);
        for (Kernel kernel : List.of(
                Kernel.of((a, b) -> Math.tanh(a[0] * b[0])),
                Kernel.of((a, b) -> Math.abs(a[0] - b[0])),
                Kernel.of((a, b) -> -1))) {
            assertRejected(() -> Nystrom.of(kernel, rule.of(10)).fit(x), "positive semidefinite");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aColumnLostToRoundingIsRefused(LandmarkRule rule) {
        Matrix x = matrix(200, 2, (i, j) -> j == 0 ? 1.7e9 + 1000 * i : i % 7);
        assertRejected(() -> Nystrom.of(Kernel.linear(), rule.of(20)).fit(x), "standardized()");
    }

    /** Seeding misses a group with a chance below 1e-4: the next seed's weights are 2.5 within a group to 4e6 beyond. */
    @Test
    void kMeansFindsTheMeansOfTimestampsFarFromOtherRows() {
        double[] starts = {0, 1.7e9, 1.7e9 + 1000, 1.7e9 + 2000};
        Matrix x = matrix(16, 1, (i, j) -> starts[i / 4] + i % 4 / 4.0);
        double[] means = Arrays.stream(starts).map(start -> start + 0.375).toArray();
        assertArrayEquals(means, sorted(landmarks(GAUSSIAN, Landmarks.kMeans(4), x, 0)));
    }

    @Test
    void kMeansCountsDuplicates() {
        assertArrayEquals(new double[] {1}, sorted(landmarks(GAUSSIAN, Landmarks.kMeans(1), points(0, 0, 0, 4), 0)));
    }

    /** Column 0 is far wider in raw units, but to each of these kernels only column 1 separates the rows. */
    @Test
    void kMeansMeasuresAsTheKernelDoes() {
        Matrix x = matrix(64, 2, (i, j) -> j == 0 ? 100 * (i >> 1) : i % 2);
        for (Kernel kernel : List.of(
                GAUSSIAN.onColumns(1),
                Kernel.matern32(new double[] {1e7, 0.1}),
                Kernel.gaussian(Matrix.of(new double[][] {{1e14, 0}, {0, 0.01}})),
                Kernel.cauchy(1e7).onColumns(0).times(GAUSSIAN.onColumns(1)),
                GAUSSIAN.withAmplitude(1e-14).plus(GAUSSIAN.onColumns(1)))) {
            double[] centres = landmarks(kernel, Landmarks.kMeans(2), x, 0).column(1);
            Arrays.sort(centres);
            assertArrayEquals(new double[] {0, 1}, centres, kernel.toString());
        }
    }

    /** Multiplying a column by a power of two changes no rounding. */
    @ParameterizedTest
    @EnumSource
    void standardizedLandmarksFollowTheRawUnits(LandmarkRule rule) {
        Matrix x = normal(300, 2, 4);
        Nystrom spec = Nystrom.of(GAUSSIAN, rule.of(12)).standardized();
        Matrix l = spec.fit(x).landmarks();
        assertEquals(
                matrix(12, 2, (i, j) -> Math.scalb(l.get(i, j), 20 * j)),
                spec.fit(matrix(300, 2, (i, j) -> Math.scalb(x.get(i, j), 20 * j)))
                        .landmarks());
    }

    @Test
    void pivotingStopsAtTheFirstLandmarkThatMeetsTheTolerance() {
        Matrix x = normal(500, 3, 5);
        Kernel kernel = Kernel.gaussian(1.5).withAmplitude(7);
        for (double tolerance : new double[] {0.5, 1e-2, 1e-5}) {
            Matrix l = landmarks(kernel, Landmarks.pivotedCholesky(1000, tolerance), x, 0);
            assertTrue(meanResidual(kernel, l, x) <= 7 * tolerance);
            assertTrue(l.rows() == 1 || meanResidual(kernel, l.rowRange(0, l.rows() - 1), x) > 7 * tolerance);
        }
        assertEquals(
                9, landmarks(kernel, Landmarks.pivotedCholesky(9, 1e-5), x, 0).rows());
    }

    /** The first sample holds a sixth of the rows. Each of the 20 outliers alone would break the tolerance. */
    @Test
    void theToleranceHoldsBeyondTheSample() {
        Matrix x = matrix(50_000, 1, (i, j) -> i % 2500 == 7 ? i : i / 50_000.0);
        Matrix l = landmarks(GAUSSIAN, Landmarks.pivotedCholesky(1000, 1e-5), x, 0);
        assertTrue(meanResidual(GAUSSIAN, l, x) <= 1e-5);
        assertTrue(l.rows() <= 30, l.rows() + " landmarks");
    }

    @Test
    void strataGetTheirSharesAndAtLeastOne() {
        Matrix x = matrix(1000, 2, (i, j) -> j == 1 ? i : i < 600 ? 0 : i < 999 ? 1 : 2);
        assertArrayEquals(new long[] {12, 8, 1}, perStratum(x, 21));
        Matrix repeating = matrix(1000, 2, (i, j) -> j == 0 ? (i < 600 ? 0 : 1) : i < 600 ? i % 2 : i);
        assertArrayEquals(new long[] {2, 19, 0}, perStratum(repeating, 21));
    }

    @Test
    void weightsOfZeroAreNeverDrawnAndHugeOnesDoNotOverflow() {
        Landmarks rule = Landmarks.weighted(4, row -> row[0] % 2 == 0 ? 0 : Double.MAX_VALUE);
        assertArrayEquals(new double[] {1, 3, 5}, sorted(landmarks(GAUSSIAN, rule, points(0, 1, 2, 3, 4, 5), 0)));
    }

    @Test
    void badArgumentsAreRefused() {
        Matrix x = points(0, 1, 2);
        for (LandmarkRule rule : LandmarkRule.values()) {
            assertRejected(() -> rule.of(0), "number of landmarks");
            assertRejected(() -> rule.of(32_769), "32768");
        }
        assertRejected(() -> Landmarks.pivotedCholesky(5, Double.NaN), "tolerance");
        assertRejected(() -> landmarks(GAUSSIAN, Landmarks.weighted(2, row -> 1 - row[0]), x, 0), "row 2", "-1.0");
        assertRejected(() -> landmarks(GAUSSIAN, Landmarks.weighted(2, row -> 1 / row[0]), x, 0), "row 0", "Infinity");
        assertRejected(() -> landmarks(GAUSSIAN, Landmarks.weighted(2, row -> 0), x, 0), "weight above 0");
        assertRejected(() -> landmarks(GAUSSIAN, Landmarks.stratified(2, row -> row[0]), x, 0), "fewer strata");
        assertRejected(() -> landmarks(GAUSSIAN, Landmarks.stratified(2, row -> null), x, 0), "row 0", "null");
    }

    /** All that the rule chose: this normalization drops none. */
    private static Matrix landmarks(Kernel kernel, Landmarks rule, Matrix x, long seed) {
        return Nystrom.of(kernel, rule)
                .normalization(Normalization.regularized(1))
                .seed(seed)
                .fit(x)
                .landmarks();
    }

    private static double[] sorted(Matrix points) {
        return Arrays.stream(points.column(0)).sorted().toArray();
    }

    private static Matrix onThreads(int threads, Nystrom spec, Matrix x) {
        ForkJoinPool pool = new ForkJoinPool(threads);
        try {
            return pool.submit(() -> spec.fit(x).landmarks()).join();
        } finally {
            pool.shutdown();
        }
    }

    private static double meanResidual(Kernel kernel, Matrix l, Matrix x) {
        NystromMap map = Nystrom.of(kernel, Landmarks.given(l)).fit(x);
        return Arrays.stream(x.toArray()).mapToDouble(map::residual).average().orElseThrow();
    }

    private static long[] perStratum(Matrix x, int m) {
        long[] counts = new long[3];
        for (double label : landmarks(GAUSSIAN, Landmarks.stratified(m, row -> row[0]), x, 0)
                .column(0)) {
            counts[(int) label]++;
        }
        return counts;
    }
}
