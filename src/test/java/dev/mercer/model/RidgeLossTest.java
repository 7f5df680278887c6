package dev.mercer.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Nystrom;
import dev.mercer.internal.Parallel;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.loss.NewtonSolver;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Degenerate data, scales, invalid options and the other contracts of {@link Ridge#loss}. */
class RidgeLossTest {
    private static final int ROW_COUNT = 1000;
    private static final Matrix X =
            Matrix.wrap(new Random(1).doubles(2 * ROW_COUNT).toArray(), ROW_COUNT, 2);
    private static final FeatureMap MAP = Nystrom.of(Kernel.matern32(0.5), 16).fit(X);
    private static final Random RANDOM = new Random(2);
    private static final double[] NOISE = createTargets(i -> RANDOM.nextGaussian());
    private static final double[] Y = createTargets(i -> Math.sin(4 * X.get(i, 0)) + 0.3 * NOISE[i]);
    private static final Ridge LOGISTIC = Ridge.of(MAP, 0.01).loss(Loss.logistic());

    /** A fit interpolates up to r + 1 rows, so its coverage of the training rows is determined only to that many. */
    @ParameterizedTest
    @ValueSource(doubles = {1, 1e-6})
    void quantileCoversRegionsWhoseNoiseDiffersAThousandfold(double noiseScale) {
        Matrix x = Matrix.zeros(ROW_COUNT, 2);
        double[] y = new double[ROW_COUNT];
        for (int i = 0; i < ROW_COUNT; i++) {
            x.set(i, 0, X.get(i, 0));
            x.set(i, 1, i % 5 == 0 ? 1 : 0);
            y[i] = 10 * x.get(i, 0) + noiseScale * NOISE[i] * (i % 5 == 0 ? 1e-3 : 1);
        }
        double[] fitted = Ridge.of(IdentityMap.of(2), 1e-6)
                .loss(Loss.quantile(0.9))
                .fit(x, y)
                .predict(x);
        int[] coveredCounts = new int[2];
        for (int i = 0; i < ROW_COUNT; i++) {
            coveredCounts[(int) x.get(i, 1)] += y[i] <= fitted[i] ? 1 : 0;
        }
        assertEquals(720, coveredCounts[0], 3);
        assertEquals(180, coveredCounts[1], 3);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0x1p-600, 0x1p600})
    void fitsAreEquivariantToTheTargetScale(double scale) {
        double[] scaled = createTargets(i -> scale * Y[i]);
        double[] quantile = fitValues(Loss.quantile(0.9), 0.01 / scale, scaled);
        assertArrayEquals(fitValues(Loss.quantile(0.9), 0.01, Y), createTargets(i -> quantile[i] / scale));
        double[] huber = fitValues(Loss.huber(0.1 * scale), 0.01, scaled);
        assertArrayEquals(fitValues(Loss.huber(0.1), 0.01, Y), createTargets(i -> huber[i] / scale));
    }

    /** The shift rounds each target by 6e-8. */
    @Test
    void targetsNearOneBillionLoseOnlyTheirOwnRounding() {
        for (Loss loss : List.of(Loss.quantile(0.9), Loss.huber(0.1))) {
            double[] shifted = fitValues(loss, 0.01, createTargets(i -> 1e9 + Y[i]));
            assertArrayEquals(fitValues(loss, 0.01, Y), createTargets(i -> shifted[i] - 1e9), 1e-5);
        }
    }

    /** Outside the quadratic zone the gradient does not depend on the residual's size. */
    @Test
    void theSizeOfOutliersHasNoEffect() {
        double[] expected = fitValues(Loss.huber(0.3), 0.01, createTargets(i -> i % 100 == 0 ? 20 : Y[i]));
        assertArrayEquals(
                expected, fitValues(Loss.huber(0.3), 0.01, createTargets(i -> i % 100 == 0 ? 1e15 : Y[i])), 1e-5);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1e-7, 1})
    void constantAndTiedTargetsConverge(double penalty) {
        double[] constant = createTargets(i -> 7);
        assertArrayEquals(constant, fitValues(Loss.quantile(0.9), penalty, constant));
        assertArrayEquals(constant, fitValues(Loss.huber(1), penalty, constant));
        // With 90% of the targets tied everywhere, the conditional median is that value.
        double[] tied = createTargets(i -> i % 10 == 0 ? 7 + Math.abs(Y[i]) : 7);
        assertArrayEquals(constant, fitValues(Loss.quantile(0.5), penalty, tied), 1e-5);
        assertArrayEquals(constant, fitValues(Loss.huber(1e-30), penalty, tied), 1e-5);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void separableClassesGiveAFiniteModelWithoutAPenalty(int classCount) {
        int[] labels = createLabels(i -> (int) (classCount * X.get(i, 0)));
        RidgeClassifier classifier =
                Ridge.of(IdentityMap.of(2), 0).loss(Loss.logistic()).fitClassifier(X, labels);
        assertArrayEquals(labels, classifier.predict(X));
        assertEquals(1, classifier.predictProbabilities(Matrix.zeros(1, 2)).get(0, 0));
    }

    @Test
    void oneClassHasProbabilityOne() {
        RidgeClassifier classifier = LOGISTIC.fitClassifier(X, createLabels(i -> -4));
        assertEquals(-4, classifier.predict(X.row(0)));
        assertArrayEquals(
                createTargets(i -> 1), classifier.predictProbabilities(X).array());
    }

    /** With a free intercept, each class's probabilities sum to its row count. */
    @ParameterizedTest
    @ValueSource(doubles = {0, 1e-7, 0.01, 1e300})
    void aClassWithOneRowIsCalibrated(double penalty) {
        int[] labels = createLabels(i -> i == 500 ? 9 : Y[i] > 0 ? 1 : 0);
        Matrix probabilities = Ridge.of(MAP, penalty)
                .loss(Loss.logistic())
                .fitClassifier(X, labels)
                .predictProbabilities(X);
        assertEquals(1, Arrays.stream(probabilities.column(2)).sum(), 1e-4);
    }

    /** Twelve classes are too many for the coupled preconditioner. The gradient by class k is 2Zᵀ(pₖ − yₖ) + 2λβₖ. */
    @Test
    void manyClassesReachAStationaryPoint() {
        int[] labels = createLabels(i -> (int) (12 * X.get(i, 0) + 12 + NOISE[i] / 2) % 12);
        RidgeClassifier classifier = Ridge.of(MAP, 1).loss(Loss.logistic()).fitClassifier(X, labels);
        Matrix residuals = classifier.predictProbabilities(X);
        Arrays.setAll(
                residuals.array(),
                index -> (labels[index / 12] == index % 12 ? 1 : 0) - residuals.array()[index]);
        Matrix expected = MAP.transform(X).transpose().times(residuals);
        assertArrayEquals(expected.array(), classifier.scores().weights().array(), 1e-3);
    }

    @Test
    void duplicateConstantAndTimestampColumnsDoNotChangeAnUnpenalizedFit() {
        Matrix x = Matrix.of(IntStream.range(0, ROW_COUNT)
                .mapToObj(i -> new double[] {1.7e9 + 1e3 * X.get(i, 0), X.get(i, 1), X.get(i, 1), 3, 0})
                .toArray(double[][]::new));
        int[] labels = createLabels(i -> Y[i] > 0 ? 1 : 0);
        Matrix expected = Ridge.of(IdentityMap.of(2), 0)
                .loss(Loss.logistic())
                .fitClassifier(X, labels)
                .predictProbabilities(X);
        Matrix actual = Ridge.of(IdentityMap.of(5), 0)
                .loss(Loss.logistic())
                .fitClassifier(x, labels)
                .predictProbabilities(x);
        assertArrayEquals(expected.array(), actual.array(), 1e-5);
    }

    @Test
    void singleRowProbabilitiesEqualThoseOfABatch() {
        RidgeClassifier classifier = LOGISTIC.fitClassifier(X, createLabels(i -> (int) (3 * Y[i])));
        double[] expected = classifier.predictProbabilities(X).row(7);
        double[] actual = new double[expected.length];
        classifier.predictProbabilities(X.row(7), actual);
        assertArrayEquals(expected, actual);
        classifier.predictProbabilities(X.row(7), actual, classifier.newWorkspace());
        assertArrayEquals(expected, actual);
    }

    /** A pass over these rows is about 2e7 operations, which is enough for two threads. */
    @Test
    void resultsAreBitIdenticalOnOneThread() {
        Matrix x = Matrix.wrap(new Random(3).doubles(3 * 6000).toArray(), 6000, 3);
        int[] labels = IntStream.range(0, x.rows())
                .map(i -> (int) (2 * x.get(i, 0) + x.get(i, 1)))
                .toArray();
        FeatureMap map = Nystrom.of(Kernel.matern32(1), 64).fit(x.rowRange(0, 64));
        Supplier<double[]> fit = () -> new NewtonSolver(map, TrainingData.ofLabels(x, labels), Loss.logistic())
                .solve(1, 1e-2)
                .beta()
                .toMatrix()
                .array();
        assertArrayEquals(Parallel.limitedTo(1, fit), fit.get());
    }

    @Test
    void interruptionCancelsASolve() {
        NewtonSolver solver = new NewtonSolver(MAP, TrainingData.of(X, Y), Loss.quantile(0.5));
        Thread.currentThread().interrupt();
        try {
            assertThrows(CancellationException.class, () -> solver.solve(1, 1e-3));
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @Test
    void unsupportedCombinationsAreRejected() {
        int[] labels = createLabels(i -> i % 2);
        Ridge huber = Ridge.of(MAP, 1).loss(Loss.huber(1));
        assertRejected("call fitClassifier", () -> LOGISTIC.fit(X, Y));
        assertRejected("huber(1.0)", () -> huber.fitClassifier(X, labels));
        assertRejected("MEAN", () -> huber.intercept(Intercept.MEAN).fit(X, Y));
        assertRejected("total weight", () -> LOGISTIC.fitClassifier(X, labels, new double[ROW_COUNT]));
        BatchSource source = sink -> {};
        assertRejected("Loss.squared()", () -> huber.sample(10, 0).fit(source));
        assertRejected("Loss.squared()", () -> huber.statistics(source));
        RidgeClassifier squared = Ridge.of(MAP, 1).fitClassifier(X, labels);
        assertRejected("huber(1.0)", () -> RidgeClassifier.of(squared.scores(), squared.classes(), Loss.huber(1)));
        String message = assertThrows(IllegalStateException.class, () -> squared.predictProbabilities(X))
                .getMessage();
        assertTrue(message.contains("Loss.logistic()"), message);
    }

    private static void assertRejected(String expectedText, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(expectedText), message);
    }

    private static double[] fitValues(Loss loss, double penalty, double[] y) {
        return Ridge.of(MAP, penalty).loss(loss).fit(X, y).predict(X);
    }

    private static double[] createTargets(IntToDoubleFunction target) {
        return IntStream.range(0, ROW_COUNT).mapToDouble(target).toArray();
    }

    private static int[] createLabels(IntUnaryOperator label) {
        return IntStream.range(0, ROW_COUNT).map(label).toArray();
    }
}
