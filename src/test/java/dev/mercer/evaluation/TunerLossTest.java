package dev.mercer.evaluation;

import static dev.mercer.evaluation.Generated.rows;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.TuningReport.Measure;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tuning under each loss, on data whose true probabilities, quantiles and means are known. */
class TunerLossTest {
    private static final int N = 2000;
    private static final Matrix X = rows(N, 2);
    private static final Tuner TUNER = Tuner.of(24).exactRows(0).reportSeeds(1).refinementSteps(200);

    private final Random random = new Random(5);

    /** A fit of k parameters to n labels errs by about √(k·p(1 − p)/n), which is at most 0.056 for k = 25. */
    @Test
    void classifiersGiveTheTrueProbabilities() {
        double[] expected = createValues(i -> 1 / (1 + StrictMath.exp(-3 * computeMean(i))));
        int[] labels = Arrays.stream(expected)
                .mapToInt(p -> random.nextDouble() < p ? 8 : 3)
                .toArray();
        ClassifierTuningResult result = TUNER.fitClassifier(X, labels);
        assertEquals(Measure.LOG_LOSS, result.report().measure());
        assertTrue(computeRmse(expected, result.model().predictProbabilities(X).column(1)) < 0.056);
        assertEquals(
                result.model().scores().weights(),
                result.ridge().fitClassifier(X, labels).scores().weights());

        double frequency =
                Arrays.stream(labels, 0, 3 * N / 4).filter(label -> label == 8).count() / (0.75 * N);
        double constantLoss = Arrays.stream(labels, 3 * N / 4, N)
                .mapToDouble(label -> -StrictMath.log(label == 8 ? frequency : 1 - frequency))
                .average()
                .orElseThrow();
        assertEquals(constantLoss, result.report().meanError(), 1e-5);
    }

    /**
     * The noise is uniform on ±s(x), so its quantile τ is (2τ − 1)·s(x). A sample quantile of n/k rows errs by 2s·√(τ(1 −
     * τ)k/n), which for k = 25 and s ≤ 1.5 is at most 0.1.
     */
    @ParameterizedTest
    @ValueSource(doubles = {1e-100, 1, 1e100})
    void quantilesFollowHeteroscedasticNoiseInAnyUnit(double unit) {
        IntToDoubleFunction spread = i -> 1 + StrictMath.tanh(X.get(i, 1)) / 2;
        double[] y = createValues(i -> unit * (computeMean(i) + spread.applyAsDouble(i) * random.nextDouble(-1, 1)));
        TuningResult result = TUNER.loss(Loss.quantile(0.9)).fit(X, y);
        assertEquals(Measure.PINBALL_LOSS, result.report().measure());
        double[] predictions = result.model().predict(X);
        double[] expected = createValues(i -> computeMean(i) + 0.8 * spread.applyAsDouble(i));
        assertTrue(computeRmse(expected, createValues(i -> predictions[i] / unit)) < 0.1);
        assertArrayEquals(result.model().weights(), result.ridge().fit(X, y).weights());
    }

    @Test
    void huberFitsIgnoreShiftedTargets() {
        double[] clean = createValues(i -> computeMean(i) + 0.3 * random.nextGaussian());
        double[] shifted = createValues(i -> clean[i] + (i % 100 == 50 ? 20 : 0));
        double[] fresh = createValues(i -> computeMean(i) + 0.3 * random.nextGaussian());
        double cleanError = computeRmse(fresh, TUNER.fit(X, clean).model().predict(X));
        TuningResult robust = TUNER.loss(Loss.huber(0.6)).fit(X, shifted);
        assertEquals(cleanError, computeRmse(fresh, robust.model().predict(X)), 0.05 * cleanError);
        assertEquals(N / 4 * 99 / 100, robust.report().validationRows());
        assertTrue(computeRmse(fresh, TUNER.fit(X, shifted).model().predict(X)) > 1.2 * cleanError);
    }

    /** At a false-alarm rate of 10%, more than 9 of 40 samples would have a probability of 0.5%. */
    @Test
    void aMedianOfFewNoiseRowsIsRarelyMoreThanAConstant() {
        Tuner tuner = TUNER.kernel(KernelFamily.GAUSSIAN).loss(Loss.quantile(0.5));
        long falseAlarmCount = IntStream.range(0, 40)
                .mapToObj(sample -> tuner.fit(
                        X.rowRange(12 * sample, 12 * sample + 12),
                        IntStream.range(0, 12)
                                .mapToDouble(i -> random.nextGaussian())
                                .toArray()))
                .filter(result -> result.report().choice().model() != Choice.Model.MEAN)
                .count();
        assertTrue(falseAlarmCount <= 9, falseAlarmCount + " of 40");
    }

    @Test
    void aLossMustSuitTheTargets() {
        assertTrue(assertThrows(
                        IllegalArgumentException.class,
                        () -> TUNER.loss(Loss.logistic()).fit(X, new double[N]))
                .getMessage()
                .contains("fitClassifier"));
        assertTrue(assertThrows(
                        IllegalArgumentException.class,
                        () -> TUNER.loss(Loss.huber(1)).fitClassifier(X, new int[N]))
                .getMessage()
                .contains("Loss.logistic()"));
    }

    private static double computeMean(int row) {
        return StrictMath.sin(X.get(row, 0) + X.get(row, 1));
    }

    private static double[] createValues(IntToDoubleFunction value) {
        return IntStream.range(0, N).mapToDouble(value).toArray();
    }

    private static double computeRmse(double[] expected, double[] actual) {
        return Math.sqrt(Arrays.stream(createValues(i -> StrictMath.pow(actual[i] - expected[i], 2)))
                        .sum()
                / N);
    }
}
