package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.model.Float32Properties.assertFeatures;
import static dev.mercer.properties.model.Float32Properties.computeDeviation;
import static dev.mercer.properties.model.Float32Properties.createRows;
import static dev.mercer.properties.model.Float32Properties.createSpec;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.Tuner;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.Predictor;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RefinedMap;
import dev.mercer.io.ModelFile;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which arithmetic float32 input gets, and the calls that accept it. */
class Float32Test {
    private final SplittableRandom random = new SplittableRandom(1);
    private final FloatMatrix rows = createRows(random, 900, 6, 0, 1).toFloat();
    private final Matrix x = Matrix.of(rows);
    private final double[] y = IntStream.range(0, x.rows())
            .mapToDouble(i -> Math.sin(2 * x.get(i, 0)) + Math.abs(x.get(i, 1)) + 0.1 * random.nextGaussian())
            .toArray();
    private final int[] labels =
            Arrays.stream(y).mapToInt(v -> v < 0.3 ? 7 : v < 1.2 ? 8 : 9).toArray();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
    void ordinaryModelsRunInFloat32(int index) {
        RidgeModel model = Ridge.of(createSpec(index, 2, 64), 0.1).fit(rows, y);
        assertTrue(model.map().usesFloat32());
        assertFeatures(model.map(), rows.rowRange(0, 50));
        assertRunsInFloat32(model, rows, y);
    }

    @Test
    void exactRefinedAndSummedModelsRunInFloat32() {
        assertRunsInFloat32(
                KernelRidge.of(Kernel.gaussian(Matrix.identity(6)), 0.1).fit(x, y), rows, y);
        assertRunsInFloat32(Ridge.of(createSpec(12, 2, 64), 0.1).fit(x, y), rows, y);
        RidgeModel refined = Tuner.of(32)
                .refinementSteps(100)
                .exactRows(0)
                .reportSeeds(1)
                .fit(x, y)
                .model();
        assertInstanceOf(RefinedMap.class, refined.map());
        assertRunsInFloat32(refined, rows, y);
        assertFeatures(refined.map(), rows.rowRange(0, 50));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4, 7})
    void largeOffsetsAreRemovedInDouble(int index) {
        FloatMatrix shifted = createRows(random, 900, 6, 1.7e9, 1e4).toFloat();
        double[] targets = Arrays.stream(Matrix.of(shifted).column(0))
                .map(v -> 1e9 + Math.sin(v / 1e4))
                .toArray();
        assertRunsInFloat32(Ridge.of(createSpec(index, 2e4, 64), 0.1).fit(shifted, targets), shifted, targets);
    }

    @Test
    void nearlySingularLandmarksAndCancellingWeightsRunInDouble() {
        RidgeModel model = Ridge.of(Nystrom.of(Kernel.gaussian(40), 200), 1e-12).fit(x, y);
        assertFalse(model.map().usesFloat32());
        assertEquals(model.map().transform(x).toFloat(), model.map().transform(rows));
        assertRunsInDouble(model);
        assertRunsInDouble(
                Ridge.of(RandomFourier.of(Kernel.gaussian(40), 200), 1e-12).fit(x, y));
    }

    /** Weights of one sign must add up to the mean, so they are large beside the deviation without cancelling. */
    @Test
    void aLargeMeanWithoutAnInterceptRunsInDouble() {
        double[] targets = Arrays.stream(y).map(v -> v + 1e5).toArray();
        assertRunsInDouble(
                Ridge.of(createSpec(0, 2, 64), 0.1).intercept(Intercept.NONE).fit(x, targets));
    }

    /** Copies of a point share their rounding error. Taken as independent, these erred by up to 9 times the tolerance. */
    @ParameterizedTest
    @CsvSource({"200, 0.04, 0", "100, 0.04, 0", "200, 0.04, 1e-3", "60, 1e-3, 0"})
    void repeatedPointsStayWithinTolerance(double lengthScale, double penalty, double jitter) {
        double[] targets = IntStream.range(0, 1000).mapToDouble(i -> i % 2).toArray();
        Matrix points = Matrix.wrap(
                Arrays.stream(targets)
                        .map(v -> v + jitter * random.nextGaussian())
                        .toArray(),
                1000,
                1);
        Predictor model = KernelRidge.of(Kernel.gaussian(lengthScale), penalty).fit(points, targets);
        FloatMatrix queries = Matrix.wrap(random.doubles(200).toArray(), 200, 1).toFloat();
        assertArrayEquals(model.predict(Matrix.of(queries)), model.predict(queries), 1e-3 * 0.5);
    }

    @Test
    void repeatedFactorsOfTheCauchyKernelStayWithinTolerance() {
        Matrix indicators =
                Matrix.wrap(random.ints(90 * 500, 0, 2).asDoubleStream().toArray(), 90, 500);
        for (int lengthScale = 59; lengthScale < 120; lengthScale += 4) {
            assertFeatures(
                    Nystrom.of(Kernel.cauchy(lengthScale), 30).fit(indicators.rowRange(0, 60)),
                    indicators.toFloat().rowRange(60, 90));
        }
    }

    @Test
    void fourierColumnsOfUnequalUnitsRunInFloat32() {
        FloatMatrix scaled = rows.copy();
        IntStream.range(0, scaled.rows()).forEach(i -> scaled.set(i, 0, 1e4f * scaled.get(i, 0)));
        StationaryKernel kernel = Kernel.gaussian(new double[] {2e4, 2, 2, 2, 2, 2});
        RidgeModel model = Ridge.of(RandomFourier.of(kernel, 64), 0.1).fit(scaled, y);
        assertRunsInFloat32(model, scaled, y);
        assertFeatures(model.map(), scaled.rowRange(0, 50));
    }

    @Test
    void limitsOfFloatsDoNotAffectCallersWhoPassDoubles() {
        FeatureMap huge = Nystrom.of(Kernel.gaussian(2).withAmplitude(1e80), 5).fit(x);
        huge.warmUp();
        assertArrayEquals(huge.transform(x).row(0), huge.transform(x.row(0)));
        RidgeModel model = Ridge.of(Nystrom.of(Kernel.laplacian(new double[] {1, 1, 1, 1, 1, Double.MAX_VALUE}), 5), 1)
                .fit(x, y);
        assertEquals(model.predict(x)[0], model.predict(x.row(0), model.newWorkspace()));
    }

    @Test
    void aFileKeepsTheMetadataAndTheArithmetic() throws IOException {
        RidgeModel model =
                Ridge.of(createSpec(0, 2, 64), 0.1).loss(Loss.huber(0.5)).fit(x, y);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ModelFile.write(model, file);
        RidgeModel loaded = ModelFile.read(new ByteArrayInputStream(file.toByteArray()), RidgeModel.class);
        FitMetadata metadata = loaded.metadata().orElseThrow();
        assertEquals(new FitMetadata(Loss.huber(0.5), 0.1, Intercept.FITTED, metadata.targetDeviation()), metadata);
        assertEquals(computeDeviation(y), metadata.targetDeviation(), 1e-12);
        assertArrayEquals(model.predict(rows), loaded.predict(rows));
        assertRunsInDouble(RidgeModel.of(model.map(), model.weights(), model.intercept(), model.range()));
    }

    @Test
    void classifiersAgreeWithDouble() {
        RidgeClassifier classifier =
                Ridge.of(createSpec(1, 2, 64), 0.1).loss(Loss.logistic()).fitClassifier(rows, labels);
        assertTrue(classifier.usesFloat32());
        assertArrayEquals(
                classifier.scores().predict(x).array(),
                classifier.scores().predict(rows).array(),
                1e-3);
        // A softmax changes by at most half the largest change of a score.
        Matrix probabilities = classifier.predictProbabilities(rows);
        assertArrayEquals(classifier.predictProbabilities(x).array(), probabilities.array(), 5e-4);
        int[] predicted = classifier.predict(rows);
        double[] out = new double[3];
        for (int i = 0; i < 50; i++) {
            classifier.predictProbabilities(rows.row(i), out);
            assertArrayEquals(probabilities.row(i), out);
            assertEquals(predicted[i], classifier.predict(rows.row(i)));
            assertEquals(Arrays.stream(out).max().orElseThrow(), out[predicted[i] - 7]);
        }
    }

    @ParameterizedTest
    @EnumSource
    void mixedPrecisionFitsAgreeWithDouble(Intercept intercept) {
        double[] weights = random.doubles(x.rows(), 0.1, 3).toArray();
        Matrix targets = Matrix.of(new double[][] {
                    y, Arrays.stream(x.column(2)).map(v -> 5e3 + 1e3 * v).toArray()
                })
                .transpose();
        Matrix test = createRows(random, 100, 6, 0, 3);
        for (double penalty : new double[] {1e-9, 1e-3, 10}) {
            Ridge ridge = Ridge.of(createSpec(7, 2, 330), penalty).intercept(intercept);
            MultiRidgeModel expected = ridge.fit(x, targets, weights);
            MultiRidgeModel actual = ridge.fit(rows, targets, weights);
            // The smallest penalty cannot bound the error of a float32 scatter.
            assertEquals(penalty == 1e-9, expected.weights().equals(actual.weights()));
            for (int t = 0; t < 2; t++) {
                assertArrayEquals(
                        expected.predict(test).column(t),
                        actual.predict(test).column(t),
                        1e-3 * computeDeviation(targets.column(t)));
            }
            assertEquals(
                    actual.weights(),
                    Execution.withThreads(1, () -> ridge.fit(rows, targets, weights))
                            .weights());
        }
    }

    @Test
    void invalidRowsAreRejected() {
        RidgeModel model = Ridge.of(createSpec(0, 2, 64), 0.1).fit(x, y);
        FloatMatrix invalid = rows.copy();
        invalid.set(700, 2, Float.NaN);
        FloatMatrix out = FloatMatrix.zeros(900, 64);
        assertRejected(() -> model.predict(invalid), "row 700, column 2 of x is NaN");
        assertRejected(() -> model.map().transform(invalid, out), "row 700, column 2 of x is NaN");
        assertEquals(FloatMatrix.zeros(900, 64), out);
        assertRejected(() -> Ridge.of(model.map(), 1).fit(invalid, y), "row 700, column 2 of x is NaN");
        assertRejected(() -> model.predict(invalid.row(700)), "column 2 of the row is NaN");
        assertRejected(
                () -> RandomFourier.of(Kernel.gaussian(1).withAmplitude(1e-90), 16)
                        .fit(x)
                        .transform(rows),
                "underflow");
        assertRejected(() -> model.predict(new float[5]), "has 5 columns");
        assertRejected(() -> model.map().transform(FloatMatrix.zeros(1, 5)), "has 5 columns");
        assertRejected(() -> model.predict(new float[6], 1), "offset 1");
        assertRejected(
                () -> Nystrom.of(Kernel.gaussian(2).withAmplitude(1e100), 5)
                        .fit(x)
                        .transform(rows),
                "overflows");
    }

    private static void assertRunsInFloat32(Predictor model, FloatMatrix input, double[] targets) {
        assertTrue(model.usesFloat32());
        double[] expected = model.predict(Matrix.of(input));
        assertArrayEquals(expected, model.predict(input), 1e-3 * computeDeviation(targets));
        assertFalse(Arrays.equals(expected, model.predict(input)));
    }

    private void assertRunsInDouble(Predictor model) {
        assertFalse(model.usesFloat32());
        assertArrayEquals(model.predict(x), model.predict(rows));
    }
}
