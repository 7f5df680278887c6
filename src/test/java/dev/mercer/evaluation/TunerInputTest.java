package dev.mercer.evaluation;

import static dev.mercer.evaluation.Generated.NOISE;
import static dev.mercer.evaluation.Generated.rows;
import static dev.mercer.evaluation.Generated.targets;
import static dev.mercer.evaluation.Generated.wave;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Awkward input works, and bad input is refused by name. */
class TunerInputTest {
    private static final Matrix X = rows(400, 2);
    private static final double[] WAVE = wave(X);
    /** Over four deviations of the RMSE of 100 noise values, with room for a fit's own error. */
    private static final double NEAR_NOISE = 1.5 * NOISE;

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5})
    void aHandfulOfRowsIsEnough(int n) {
        Matrix x = X.rowRange(0, n);
        for (KernelFamily family : KernelFamily.values()) {
            TuningResult result = Tuner.of(512).kernel(family).fit(x, Arrays.copyOf(WAVE, n));
            assertTrue(Arrays.stream(result.model().predict(x)).allMatch(value -> Math.abs(value) < 2));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConstantTargetIsPredictedExactly(MapKind kind) {
        double[] y = targets(X, 0, row -> 1e9 + 0.1);
        TuningResult result = Tuner.of(16).map(kind).fit(X, y);
        assertArrayEquals(y, result.model().predict(X));
        assertEquals(0, result.report().validationError());
    }

    /** z(x) is constant, so the centred targets leave β = 0 but for 400 roundings. */
    @Test
    void constantRowsGiveTheMean() {
        double mean = Arrays.stream(WAVE).average().orElseThrow();
        assertEquals(
                mean, Tuner.of(16).fit(Matrix.zeros(400, 3), WAVE).model().predict(new double[3]), 400 * Math.ulp(1.0));
    }

    @Test
    void constantDuplicateAndOneHotColumnsDoNoHarm() {
        Matrix x = Matrix.of(IntStream.range(0, 400)
                .mapToObj(i -> new double[] {
                    X.get(i, 0),
                    X.get(i, 0),
                    1e8,
                    i % 3 == 0 ? 1 : 0,
                    i % 3 == 1 ? 1 : 0,
                    i % 3 == 2 ? 1 : 0,
                    i == 399 ? 1e-3 : 0
                })
                .toArray(double[][]::new));
        double[] y = targets(x, NOISE, row -> StrictMath.sin(2 * row[0]) + row[3] - 2 * row[4]);
        TuningReport report = Tuner.of(64).fit(x, y).report();
        assertTrue(report.validationError() < NEAR_NOISE, report.toString());
    }

    @Test
    void duplicateRowsGiveTheirMeans() {
        Matrix x = Matrix.wrap(IntStream.range(0, 400).mapToDouble(i -> i % 4).toArray(), 400, 1);
        TuningResult result = Tuner.of(64).fit(x, wave(x));
        assertTrue(result.report().validationError() < NEAR_NOISE);
        assertTrue(result.model().map().outputs() <= 4 + 1, "4 landmarks and an additive feature");
    }

    @Test
    void findsOneColumnAmongHundreds() {
        Matrix x = rows(600, 200);
        double[] y = targets(x, NOISE, row -> StrictMath.tanh(2 * row[7]));
        TuningReport report = Tuner.of(32).exactRows(0).fit(x, y).report();
        assertTrue(report.validationError() < report.linearError() / 2, report.toString());
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-150, 1, 1e150})
    void targetsMayLieFarFromZeroInAnyUnit(double unit) {
        double[] y = Arrays.stream(WAVE).map(value -> unit * (1e9 + value)).toArray();
        assertEquals(NOISE, Tuner.of(32).fit(X, y).report().validationError() / unit, NEAR_NOISE - NOISE);
    }

    /** The last rows alone are shifted, so only a refit that adds every batch has their mean. */
    @Test
    void theSearchSamplesManyRowsAndTheRefitTakesThemAll() {
        int n = 140_000;
        Matrix x = rows(n, 1);
        double[] y = wave(x);
        Arrays.fill(y, n - 100, n, 1000);
        TuningResult result = Tuner.of(4).reportSeeds(1).refinementSteps(0).fit(x, y);
        assertEquals(1 << 15, result.report().trainingRows());
        assertEquals(1 << 15, result.report().validationRows());
        assertEquals(Arrays.stream(y).average().orElseThrow(), result.model().intercept(), n * Math.ulp(1.0));
    }

    @Test
    void aClassMayBeAloneOrMissingFromTheTrainingRows() {
        int[] labels = new int[400];
        assertEquals(0, Tuner.of(8).fitClassifier(X, labels).report().validationError());
        labels[399] = 9;
        ClassifierTuningResult result = Tuner.of(8).fitClassifier(X, labels);
        // One of 100 validation rows has a class that the fold lacks, which counts with a probability of 1e-6.
        assertEquals(-StrictMath.log(1e-6) / 100, result.report().validationError(), 1e-15);
        assertArrayEquals(new int[] {0, 9}, result.model().classes());
    }

    @Test
    void refusesBadInputByItsPlaceAmongAllRows() {
        Tuner tuner = Tuner.of(8);
        double[] bad = new double[400];
        assertRejected("total weight", () -> tuner.fit(X, WAVE, bad));
        bad[399] = Double.NaN;
        assertRejected("y[399]", () -> tuner.fit(X, bad));
        assertRejected("weights[399]", () -> tuner.fit(X, WAVE, bad));
        assertRejected("row 399", () -> tuner.fit(Matrix.wrap(bad, 400, 1), WAVE));
        assertRejected("399 values", () -> tuner.fit(X, new double[399]));
        assertRejected("give more rows", () -> tuner.fit(X.rowRange(0, 1), new double[1]));
        assertRejected(
                "2000 different labels",
                () -> tuner.fitClassifier(
                        rows(2000, 1), IntStream.range(0, 2000).toArray()));
        assertRejected("features", () -> Tuner.of(0));
        assertRejected("features", () -> Tuner.of(40_000));
        assertRejected("kernel families", tuner::kernel);
        assertRejected("tolerance", () -> tuner.fewerFeatures(-1));
        assertRejected("seeds", () -> tuner.reportSeeds(0));
    }

    private static void assertRejected(String words, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(words), message);
    }
}
