package dev.mercer.evaluation;

import static dev.mercer.evaluation.Generated.NOISE;
import static dev.mercer.evaluation.Generated.rows;
import static dev.mercer.evaluation.Generated.targets;
import static dev.mercer.evaluation.Generated.wave;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.TuningProgress.Phase;
import dev.mercer.evaluation.TuningReport.Edge;
import dev.mercer.features.FourierMap;
import dev.mercer.features.Normalization;
import dev.mercer.internal.Parallel;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TunerTest {
    private static final Matrix X = rows(400, 1);
    private static final double[] WAVE = wave(X);
    /** The RMSE of 100 noise values has a deviation of NOISE/√200; three are allowed. */
    private static final double CHANCE = 3 * NOISE / Math.sqrt(200);

    @ParameterizedTest
    @EnumSource
    void findsAWaveDownToItsNoise(MapKind kind) {
        TuningResult result = Tuner.of(64).map(kind).fit(X, WAVE);
        assertEquals(NOISE, result.report().validationError(), CHANCE);
        assertEquals(StrictMath.sin(2), result.model().predict(new double[] {1}), NOISE);
        assertEquals(kind == MapKind.FOURIER, result.model().map() instanceof FourierMap);
    }

    /** To every long scale these waves look like noise. */
    @ParameterizedTest
    @ValueSource(doubles = {8, 20})
    void findsAFastWave(double frequency) {
        double[] y = targets(X, NOISE, row -> StrictMath.sin(frequency * row[0]));
        assertTrue(Tuner.of(128).exactRows(0).fit(X, y).report().validationError() < 2 * NOISE);
    }

    @ParameterizedTest
    @EnumSource
    void everyFamilyLearnsToIgnoreIrrelevantColumns(KernelFamily family) {
        Matrix x = rows(400, 5);
        Tuner tuner = Tuner.of(48).kernel(family).exactRows(0);
        TuningReport report = tuner.fit(x, wave(x)).report();
        List<Double> scales = report.choice().lengthScales();
        assertEquals(family, report.choice().family());
        assertTrue(scales.stream().skip(1).allMatch(scale -> scale > 10 * scales.get(0)), report.toString());
        assertEquals(NOISE, report.validationError(), CHANCE);
        TuningReport shared = tuner.sharedLengthScale().fit(x, wave(x)).report();
        assertTrue(shared.choice().sharesLengthScale());
        assertTrue(report.validationError() < shared.validationError(), report + " against " + shared);
    }

    /** Sixty training rows cannot tell twenty columns apart, and all matter alike. */
    @Test
    void keepsTheSharedScaleWhereItValidatesBetter() {
        Matrix x = rows(80, 20);
        double[] y = targets(x, 3, row -> Arrays.stream(row).sum());
        assertTrue(Tuner.of(64).fit(x, y).report().choice().sharesLengthScale());
    }

    @Test
    void theSeedIsGivenAndNeverChosen() {
        TuningResult result = Tuner.of(8).seed(5).reportSeeds(4).fit(X, WAVE);
        Choice choice = result.report().choice();
        assertTrue(result.report().trials().stream()
                .allMatch(trial -> trial.choice().seed() == 5));
        assertEquals(5, result.model().map().provenance().seed());
        assertNotEquals(choice.spec().seed(6).fit(X), result.model().map());
        Holdout split = Holdout.ofLast(0.25, X, WAVE);
        double[] expected = Spread.overSeeds(
                        4,
                        k -> split.rmse(Ridge.of(choice.spec().seed(5 + k), choice.penalty())
                                .fit(split.trainingRows(), split.trainingTargets())))
                .values();
        // The search sums the folded weights in another order: 8ε‖Rβ‖₁, with ‖Rβ‖₁ below 1e8.
        assertArrayEquals(expected, result.report().overSeeds().values(), 2e-7);
    }

    @Test
    void theThreadCountChangesNoBit() {
        Matrix x = rows(2000, 4);
        Tuner tuner = Tuner.of(128).kernel(KernelFamily.CAUCHY).exactRows(0).reportSeeds(1);
        TuningResult serial = Parallel.limitedTo(1, () -> tuner.fit(x, wave(x)));
        assertEquals(serial.report().trials(), tuner.fit(x, wave(x)).report().trials());
    }

    @Test
    void reportsItsBaselines() {
        double[] y = targets(X, NOISE, row -> row[0] + StrictMath.sin(2 * row[0]));
        TuningReport report = Tuner.of(2).fit(X, y).report();
        double mean = Arrays.stream(y, 0, 300).average().orElseThrow();
        double variance = Arrays.stream(y, 300, 400)
                .map(v -> (v - mean) * (v - mean))
                .average()
                .orElseThrow();
        assertEquals(Math.sqrt(variance), report.meanError(), 400 * Math.ulp(2.0));
        Holdout split = Holdout.ofLast(0.25, X, y);
        double linear = split.rmse(Baselines.linear(X, y).fit(split.trainingRows(), split.trainingTargets()));
        assertEquals(linear, report.linearError(), 400 * Math.ulp(2.0));
        assertTrue(report.exactError().orElseThrow() < report.validationError(), report.toString());
        assertFalse(Tuner.of(2).exactRows(299).fit(X, y).report().exactError().isPresent());
        assertEquals(List.of(300, 100), List.of(report.trainingRows(), report.validationRows()));
    }

    @Test
    void reportsAColumnAtTheEndOfItsRange() {
        Matrix x = rows(400, 2);
        double[] y = targets(x, 0, row -> StrictMath.sin(2 * row[0]));
        TuningReport report = Tuner.of(32).fit(x, y).report();
        assertTrue(
                report.edges().contains(new Edge(Edge.Setting.LENGTH_SCALE, OptionalInt.of(1), true)),
                report.toString());
        assertTrue(report.toString().contains("highest length scale for column 1"));
        assertEquals(List.of(), Tuner.of(32).fit(X, WAVE).report().edges());
    }

    @Test
    void choosesTheFeatureCount() {
        TuningReport ample = Tuner.of(128).fewerFeatures(0.05).fit(X, WAVE).report();
        assertTrue(ample.choice().features() <= 16, ample.toString());
        assertEquals(NOISE, ample.validationError(), CHANCE + 0.05 * NOISE);
        TuningReport scarce =
                Tuner.of(4).refinementSteps(0).fewerFeatures(0.05).fit(X, WAVE).report();
        assertTrue(scarce.edges().contains(new Edge(Edge.Setting.FEATURE_COUNT, OptionalInt.empty(), true)));
    }

    @Test
    void choosesAmongKernelsMapsAndNormalizations() {
        TuningReport report = Tuner.of(32)
                .kernel(KernelFamily.GAUSSIAN, KernelFamily.MATERN12)
                .map(MapKind.FOURIER, MapKind.NYSTROM)
                .refinementSteps(0)
                .fit(X, WAVE)
                .report();
        assertEquals(
                4,
                report.trials().stream()
                        .map(t -> List.of(t.choice().family(), t.choice().map()))
                        .distinct()
                        .count());
        double least = report.trials().stream()
                .mapToDouble(TuningReport.Trial::error)
                .min()
                .orElseThrow();
        assertEquals(least, report.validationError(), 0.005 * least);

        report = Tuner.of(32)
                .normalization(Normalization.rank(1), Normalization.rank(2), Normalization.rank(12))
                .fit(X, WAVE)
                .report();
        assertEquals(Normalization.rank(12), report.choice().normalization());
        assertEquals(NOISE, report.validationError(), CHANCE);
        assertTrue(report.edges().contains(new Edge(Edge.Setting.NORMALIZATION, OptionalInt.empty(), true)));
    }

    @Test
    void rowsOfWeightZeroCountForNothing() {
        double[] y = WAVE.clone();
        double[] weights = new double[400];
        Arrays.fill(weights, 0, 200, 1);
        Arrays.fill(y, 200, 400, 1e6);
        assertArrayEquals(
                Tuner.of(16)
                        .fit(X.rowRange(0, 200), Arrays.copyOf(y, 200))
                        .model()
                        .weights(),
                Tuner.of(16).fit(X, y, weights).model().weights());
    }

    /** Every other row is 100 times as noisy, and weighs 10⁻⁴ as much: Σ wᵢeᵢ²/Σ wᵢ is then 2·NOISE². */
    @ParameterizedTest
    @ValueSource(doubles = {1e-30, 1, 1e30})
    void weightsCountInFittingAndScoringWhateverTheirUnit(double unit) {
        double[] y = WAVE.clone();
        double[] weights = new double[400];
        for (int i = 0; i < 400; i++) {
            weights[i] = i % 2 == 0 ? unit : unit * 1e-4;
            y[i] += i % 2 == 0 ? 0 : 99 * (y[i] - StrictMath.sin(2 * X.get(i, 0)));
        }
        TuningResult result = Tuner.of(32).fit(X, y, weights);
        assertEquals(Math.sqrt(2) * NOISE, result.report().validationError(), Math.sqrt(2) * CHANCE);
        assertArrayEquals(
                result.ridge().fit(X, y, weights).weights(), result.model().weights());
    }

    @Test
    void classifiesRingsThatNoLineSeparates() {
        Matrix x = rows(600, 3);
        int[] labels = Arrays.stream(x.toArray())
                .mapToInt(row -> 10 * (int) Math.min(2, (row[0] * row[0] + row[1] * row[1]) / 4) - 7)
                .toArray();
        ClassifierTuningResult result =
                Tuner.of(64).loss(Loss.squared()).refinementSteps(0).fitClassifier(x, labels);
        TuningReport report = result.report();
        int[] early = result.ridge()
                .fitClassifier(x.rowRange(0, 450), Arrays.copyOf(labels, 450))
                .predict(x);
        assertEquals(
                IntStream.range(450, 600).filter(i -> early[i] != labels[i]).count() / 150.0, report.validationError());
        assertEquals(TuningReport.Measure.ERROR_RATE, report.measure());
        assertTrue(
                Math.max(report.validationError(), report.exactError().orElseThrow()) < report.linearError() / 4,
                report.toString());
        assertArrayEquals(new int[] {-7, 3, 13}, result.model().classes());
        assertEquals(
                result.ridge().fitClassifier(x, labels).scores().weights(),
                result.model().scores().weights());
    }

    @Test
    void tellsItsListenerOfEveryPhaseInOrder() {
        List<TuningProgress> heard = new ArrayList<>();
        Tuner.of(8).listener(heard::add).fit(X, WAVE);
        assertEquals(
                List.of(Phase.values()),
                heard.stream()
                        .filter(p -> p.step() == 0)
                        .map(TuningProgress::phase)
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void stopsAtOnceOnInterruptionAndKeepsTheFlag(Phase phase) {
        List<TuningProgress> heard = new ArrayList<>();
        Tuner tuner = Tuner.of(8).listener(progress -> {
            heard.add(progress);
            if (progress.phase() == phase) {
                Thread.currentThread().interrupt();
            }
        });
        try {
            assertThrows(CancellationException.class, () -> tuner.fit(X, WAVE));
        } finally {
            assertTrue(Thread.interrupted());
        }
        assertEquals(new TuningProgress(phase, 0), heard.get(heard.size() - 1));
    }

    /** The least penalty, 3e-7, shrinks the slope by under 1e-9 of itself. */
    @Test
    void theLinearBaselineRecoversALine() {
        double[] y = targets(X, 0, row -> 5 + 2 * row[0]);
        assertEquals(25, Baselines.linear(X, y).fit(X, y).predict(new double[] {10}), 2e-8);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-3, 1e9})
    void theExactPenaltyBeatsItsNeighbours(double guess) {
        Kernel kernel = Kernel.gaussian(0.3);
        Holdout split = Holdout.ofLast(0.25, X, WAVE);
        DoubleUnaryOperator error = penalty -> split.rmse(
                KernelRidge.of(kernel, penalty).standardized().fit(split.trainingRows(), split.trainingTargets()));
        double chosen = Baselines.exactPenalty(kernel, guess, X, WAVE);
        assertTrue(error.applyAsDouble(chosen) <= error.applyAsDouble(chosen * Math.sqrt(10)));
        assertTrue(error.applyAsDouble(chosen) <= error.applyAsDouble(chosen / Math.sqrt(10)));
    }
}
