package dev.mercer.evaluation;

import static dev.mercer.evaluation.Generated.rows;
import static dev.mercer.evaluation.Generated.targets;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.TuningProgress.Phase;
import dev.mercer.features.NystromMap;
import dev.mercer.features.RefinedMap;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeModel;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TunerRefinementTest {
    private static final int N = 1600;
    private static final double NOISE = 0.1;
    private static final Tuner TUNER = Tuner.of(24).exactRows(0).refinementSteps(400);

    /** The first N rows train, and the others test. */
    private static final Matrix ALL_ROWS = rows(2 * N, 6);

    /** A wave along a diagonal, which no length scales of single columns can follow, and a kink. */
    private static final double[] ALL_TARGETS =
            targets(ALL_ROWS, NOISE, row -> StrictMath.sin((row[0] + row[1] - row[2] + row[3]) / 2) + Math.abs(row[4]));

    private static final Matrix X = ALL_ROWS.rowRange(0, N);
    private static final double[] Y = Arrays.copyOf(ALL_TARGETS, N);
    private static final TuningResult REFINED = TUNER.fit(X, Y);

    @Test
    void refinementReachesTheNoiseWhereThePlainMapCannot() {
        RidgeModel plain = TUNER.refinementSteps(0).fit(X, Y).model();
        assertInstanceOf(NystromMap.class, plain.map());
        assertInstanceOf(RefinedMap.class, REFINED.model().map());
        assertTrue(computeTestError(plain) > 4 * NOISE);
        assertTrue(
                computeTestError(REFINED.model()) < 1.5 * NOISE,
                REFINED.report().toString());
    }

    @Test
    void theChoiceRefitsUnderTheFrozenMap() {
        assertArrayEquals(REFINED.model().weights(), REFINED.ridge().fit(X, Y).weights());
        assertEquals(
                REFINED.model().map(),
                REFINED.ridge().fit(ALL_ROWS, ALL_TARGETS).map());
    }

    /** The kernel terms vanish and the additive term is constant, so the prediction no longer depends on the distance. */
    @Test
    void predictionsFarFromTheDataAreConstant() {
        double[] far = {1e6, 0, 0, 0, -1e6, 0};
        double[] farther = {1e300, 0, 0, 0, -1e300, 0};
        assertEquals(REFINED.model().predict(far), REFINED.model().predict(farther));
        double largest = Arrays.stream(Y).map(Math::abs).max().orElseThrow();
        assertTrue(Math.abs(REFINED.model().predict(far)) < 2 * largest);
    }

    /** With fewer steps than lie between two validations, the validation rows cannot even choose the step. */
    @Test
    void validationRowsDoNotReachAFoldsMap() {
        Matrix x = X.copy();
        double[] y = Y.clone();
        for (int i = 3 * N / 4; i < N; i++) {
            x.set(i, 1, 50 + 9 * x.get(i, 1));
            y[i] = 1000 * x.get(i, 2);
        }
        Tuner tuner = TUNER.validation(Validation.lastQuarter()).refinementSteps(10);
        assertEquals(
                tuner.fit(X, Y).report().trials().get(0).choice().refinedMap().orElseThrow(),
                tuner.fit(x, y).report().trials().get(0).choice().refinedMap().orElseThrow());
    }

    /** 400 landmarks make a step large enough for two threads. */
    @Test
    void resultsDoNotDependOnTheThreadCount() {
        Tuner tuner = Tuner.of(400)
                .kernel(KernelFamily.GAUSSIAN)
                .sharedLengthScale()
                .exactRows(0)
                .reportSeeds(1)
                .refinementSteps(20);
        assertEquals(
                Parallel.limitedTo(1, () -> tuner.fit(X, Y)).report().trials().get(0),
                tuner.fit(X, Y).report().trials().get(0));
    }

    @ParameterizedTest
    @EnumSource(names = {"REFINEMENT", "REFIT"})
    void interruptionStopsTheGradientSteps(Phase phase) {
        int[] stepsAfterInterrupt = {0};
        Tuner tuner = TUNER.listener(progress -> {
            stepsAfterInterrupt[0] += Thread.currentThread().isInterrupted() ? 1 : 0;
            if (progress.phase() == phase && progress.step() == 3) {
                Thread.currentThread().interrupt();
            }
        });
        assertThrows(CancellationException.class, () -> tuner.fit(X, Y));
        assertTrue(Thread.interrupted());
        assertEquals(0, stepsAfterInterrupt[0]);
    }

    /** Scaling by a power of two is exact, and the offset is rounded in the ninth digit of the column. */
    @Test
    void columnsMayHaveAnyUnitAndOffset() {
        Matrix x = ALL_ROWS.copy();
        for (int i = 0; i < x.rows(); i++) {
            x.set(i, 0, Math.scalb(x.get(i, 0), 500));
            x.set(i, 1, Math.scalb(x.get(i, 1), -500));
            x.set(i, 2, 1.7e9 + x.get(i, 2));
        }
        x.set(7, 3, 1e12);
        RidgeModel model = TUNER.fit(x.rowRange(0, N), Y).model();
        assertTrue(computeError(model.predict(x.rowRange(N, 2 * N))) < 1.5 * NOISE);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void findsACurvedEffectAmongManyIrrelevantColumns(int seed) {
        Random random = new Random(seed);
        Matrix x = Matrix.wrap(
                random.doubles(500 * 60).map(u -> random.nextGaussian()).toArray(), 500, 60);
        double[] y = targets(x, NOISE, row -> StrictMath.cos(3 * row[0]));
        TuningReport report = TUNER.kernel(KernelFamily.GAUSSIAN)
                .refinementSteps(0)
                .reportSeeds(1)
                .fit(x, y)
                .report();
        assertTrue(report.validationError() < 2 * NOISE, report.toString());
    }

    /** One raw length scale is a different multiple of the standard deviation √(p(1 − p)) of each 0/1 column. */
    @Test
    void indicatorColumnsAreNotStandardized() {
        Matrix x = Matrix.of(IntStream.range(0, 400)
                .mapToObj(i -> new double[] {i % 2, i % 25 == 0 ? 1 : 0, X.get(i, 0)})
                .toArray(double[][]::new));
        Choice choice = TUNER.sharedLengthScale()
                .refinementSteps(0)
                .fit(x, targets(x, NOISE, row -> row[0] + row[1] + row[2]))
                .report()
                .choice();
        assertFalse(choice.sharesLengthScale());
        assertEquals(
                Math.sqrt(0.5 * 0.5 / (0.04 * 0.96)),
                choice.lengthScales().get(1) / choice.lengthScales().get(0),
                1e-12);
    }

    private static double computeTestError(RidgeModel model) {
        return computeError(model.predict(ALL_ROWS.rowRange(N, 2 * N)));
    }

    private static double computeError(double[] predictions) {
        return Math.sqrt(IntStream.range(0, N)
                .mapToDouble(i -> StrictMath.pow(predictions[i] - ALL_TARGETS[N + i], 2))
                .average()
                .orElseThrow());
    }
}
