package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Inputs.targets;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.IdentityMap;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.features.Predictor;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeStatistics;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A fit with rows of weight 0 is bit-identical to the fit without those rows. */
class ZeroWeightTest {
    private static final Matrix X = points(-9999, 0, 1, 2, 3, 4, 5, 6);
    private static final double[] Y =
            Arrays.stream(X.array()).map(StrictMath::sin).toArray();
    private static final double[] WEIGHTS = {0, 1, 1, 1, 1, 1, 1, 1};
    private static final Matrix KEPT_X = X.rowRange(1, 8);
    private static final double[] KEPT_Y = Arrays.copyOfRange(Y, 1, 8);
    private static final Ridge RIDGE =
            Ridge.of(Nystrom.of(Kernel.gaussian(1), 8).standardized(), 1e-6);

    @Test
    void ridgeIgnoresTheRow() {
        assertEquals(0.909, RIDGE.fit(X, Y, WEIGHTS).predict(new double[] {2}), 5e-4);
        assertEquals(RIDGE.fit(KEPT_X, KEPT_Y).map(), RIDGE.fit(X, Y, WEIGHTS).map());
        assertSameModel(RIDGE.fit(KEPT_X, KEPT_Y), RIDGE.fit(X, Y, WEIGHTS));
        assertEquals(
                RIDGE.fit(KEPT_X, points(KEPT_Y)).predict(X),
                RIDGE.fit(X, points(Y), WEIGHTS).predict(X));
    }

    @Test
    void dualRidgeIgnoresTheRow() {
        Ridge ridge = Ridge.of(RandomFourier.of(Kernel.gaussian(1), 64).standardized(), 1e-6);
        assertSameModel(ridge.fit(KEPT_X, KEPT_Y), ridge.fit(X, Y, WEIGHTS));
    }

    @Test
    void kernelRidgeIgnoresTheRow() {
        KernelRidge ridge = KernelRidge.of(Kernel.gaussian(1), 1e-6).standardized();
        assertSameModel(ridge.fit(KEPT_X, KEPT_Y), ridge.fit(X, Y, WEIGHTS));
    }

    @Test
    void classifierOmitsALabelOfWeightZero() {
        RidgeClassifier classifier = RIDGE.fitClassifier(X, new int[] {-5, 1, 1, 1, 2, 2, 2, 2}, WEIGHTS);
        RidgeClassifier expected = RIDGE.fitClassifier(KEPT_X, new int[] {1, 1, 1, 2, 2, 2, 2});
        assertArrayEquals(new int[] {1, 2}, classifier.classes());
        assertEquals(expected.scores().predict(X), classifier.scores().predict(X));
        assertRejected(() -> RIDGE.fitClassifier(X, new int[8], new double[8]), "weight above 0");
    }

    /** The stream is longer than a chunk and than the sample, so a skipped row would shift both. */
    @Test
    void streamingIgnoresTheRow() {
        Matrix x = normal(17_000, 1, 1);
        double[] y = targets(x, 1);
        Ridge ridge = RIDGE.sample(100, 0);
        assertSameModel(
                ridge.fit(sink -> {
                    sink.accept(KEPT_X, KEPT_Y);
                    sink.accept(x, y);
                }),
                ridge.fit(sink -> {
                    sink.accept(X, Y, new double[8]);
                    sink.accept(X, Y, WEIGHTS);
                    sink.accept(x, y);
                }));
    }

    /** The identity map rejects a row whose squared norm overflows. */
    @Test
    void statisticsDoNotTransformTheRow() {
        Matrix x = points(1e200, 0, 1, 2, 3, 4, 5, 6);
        IdentityMap map = IdentityMap.of(1);
        assertSameModel(
                RidgeStatistics.over(map).add(KEPT_X, KEPT_Y).solve(1),
                RidgeStatistics.over(map)
                        .add(x, Y, WEIGHTS)
                        .add(x, Y, new double[8])
                        .solve(1));
        assertEquals(
                KernelPcaStatistics.over(map).add(KEPT_X).scatter(),
                KernelPcaStatistics.over(map)
                        .add(x, new double[8])
                        .add(x, WEIGHTS)
                        .scatter());
    }

    @Test
    void errorMessagesUseTheCallersRowIndices() {
        Matrix x = points(0, 1, 2, 3, 4, 5, 1e10, 6);
        assertRejected(() -> Ridge.of(IdentityMap.of(1), 1).fit(x, Y, WEIGHTS), "row 6 ");
        assertRejected(
                () -> RIDGE.fit(sink -> {
                    sink.accept(X, Y, WEIGHTS);
                    sink.accept(points(Double.NaN), new double[1]);
                }),
                "row 8 of the source");
    }

    @Test
    void listedLandmarksUseTheCallersRowIndices() {
        Ridge ridge = Ridge.of(Nystrom.of(Kernel.gaussian(1), Landmarks.atRows(1, 7)), 1);
        assertEquals(points(0, 6), ((NystromMap) ridge.fit(X, Y, WEIGHTS).map()).landmarks());
        assertEquals(
                points(0, 6),
                ((NystromMap) ridge.fit(sink -> sink.accept(X, Y, WEIGHTS)).map()).landmarks());
        assertRejected(() -> ridge.fit(X, Y, new double[] {1, 0, 1, 1, 1, 1, 1, 1}), "row 1 with a weight above 0");
    }

    private static void assertSameModel(Predictor expected, Predictor actual) {
        assertArrayEquals(expected.weights(), actual.weights());
        assertArrayEquals(expected.predict(X), actual.predict(X));
        assertEquals(expected.range(), actual.range());
    }
}
