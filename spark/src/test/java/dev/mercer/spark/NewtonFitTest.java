package dev.mercer.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.RefinedMap;
import dev.mercer.io.ModelFile;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The losses that take several passes, and tuning on a sample. */
class NewtonFitTest {
    private static final double PENALTY = 0.5;
    private static final Examples DATA = Examples.of(1500);
    private static final Examples BINARY = DATA.withLabels(0, 1);
    private static final AtomicInteger FAILURES = new AtomicInteger();

    private static KernelLogisticRegression createClassifier() {
        return new KernelLogisticRegression()
                .setNumFeatures(24)
                .setStandardization(true)
                .setWeightCol("weight")
                .setPenalty(PENALTY);
    }

    private static KernelRidgeRegression createRegression() {
        return new KernelRidgeRegression()
                .setNumFeatures(24)
                .setStandardization(true)
                .setWeightCol("weight")
                .setPenalty(PENALTY);
    }

    /**
     * An objective F exceeds its minimum by at least λ‖β − β*‖², and each solver stops within 1e-9·F of that. F is at most
     * its value at β = 0, which is below 3 for each unit of weight in these tests, and no weight is above 2.
     */
    private static double computeTolerance(double penalty, Examples data) {
        return 2 * Math.sqrt(1e-9 * 6 * data.y().length / penalty);
    }

    private static void assertIsLocalFit(RidgeClassifier actual, Examples data, double penalty) {
        RidgeClassifier expected = Ridge.of(actual.scores().map(), penalty)
                .loss(Loss.logistic())
                .fitClassifier(data.x(), data.getLabels(), data.weights());
        assertArrayEquals(expected.classes(), actual.classes());
        assertArrayEquals(
                expected.scores().weights().array(),
                actual.scores().weights().array(),
                computeTolerance(penalty, data));
        assertArrayEquals(
                expected.scores().intercepts(), actual.scores().intercepts(), computeTolerance(penalty, data));
        assertEquals(expected.scores().range(), actual.scores().range());
    }

    @ParameterizedTest
    @CsvSource({"1, nystrom", "7, fourier", "200, nystrom"})
    void logisticFitEqualsTheSingleMachineFit(int partitionCount, String kind) {
        assertIsLocalFit(
                createClassifier()
                        .setMapKind(kind)
                        .fit(BINARY.frame(partitionCount))
                        .classifier(),
                BINARY,
                PENALTY);
    }

    @Test
    void retriedTaskCountsItsRowsOnce() {
        RidgeClassifier retried = createClassifier().fit(createFrame(true)).classifier();

        assertEquals(2, FAILURES.get(), "once when the rows are cached, and once in the map's pass");
        assertIsLocalFit(retried, BINARY, PENALTY);
        assertArrayEquals(
                Packed.bytesOf(createClassifier().fit(createFrame(false)).classifier()), Packed.bytesOf(retried));
    }

    /** If {@code failing}, the second partition throws at its last row on each first attempt. */
    private static Dataset<Row> createFrame(boolean failing) {
        int rowCount = BINARY.y().length;
        MapFunction<Long, Row> read = i -> {
            if (failing && i == rowCount - 1 && TaskContext.get().attemptNumber() == 0) {
                FAILURES.incrementAndGet();
                throw new IOException("simulated read error");
            }
            return BINARY.row(i.intValue());
        };
        return LocalSpark.session().range(0, rowCount, 1, 2).map(read, Encoders.row(Examples.SCHEMA));
    }

    @Test
    void outputsAreIndexedByLabelAndSurviveSaving(@TempDir Path directory) throws IOException {
        Examples data = DATA.withLabels(0, 3, 1);
        Dataset<Row> frame = data.frame(2);
        createClassifier().fit(frame).write().overwrite().save(directory.toString());
        RidgeClassifier served = ModelFile.read(directory.resolve("model.mercer"), RidgeClassifier.class);
        assertIsLocalFit(served, data, PENALTY);

        KernelLogisticRegressionModel model = KernelLogisticRegressionModel.load(directory.toString());
        Dataset<Row> scored = model.transform(frame);
        assertEquals(model.transformSchema(frame.schema()), scored.schema());
        double[][] logits = Examples.vectors(scored, "rawPrediction");
        double[][] probabilities = Examples.vectors(scored, "probability");
        Matrix expected = served.predictProbabilities(data.x());
        for (int i = 0; i < logits.length; i++) {
            double[] f = served.scores().predict(data.x().row(i));
            double[] p = expected.row(i);
            assertArrayEquals(new double[] {f[0], f[1], Double.NEGATIVE_INFINITY, f[2]}, logits[i]);
            // Each softmax has an exponential, a sum and a division, of a few ulps each.
            assertArrayEquals(new double[] {p[0], p[1], 0, p[2]}, probabilities[i], 16 * Math.ulp(1.0));
        }
        Dataset<Row> labelsOnly = KernelLogisticRegressionModel.of(served)
                .setRawPredictionCol("")
                .setProbabilityCol("")
                .transform(frame);
        assertEquals(frame.columns().length + 1, labelsOnly.columns().length);
        assertArrayEquals(
                Arrays.stream(served.predict(data.x())).asDoubleStream().toArray(),
                Examples.numbers(labelsOnly, "prediction"));
    }

    @Test
    void huberFitEqualsTheSingleMachineFit() {
        RidgeModel actual = createRegression()
                .setLoss("huber")
                .setHuberThreshold(0.2)
                .fit(DATA.frame(3))
                .ridgeModel();
        RidgeModel expected =
                Ridge.of(actual.map(), PENALTY).loss(Loss.huber(0.2)).fit(DATA.x(), DATA.y(), DATA.weights());
        assertArrayEquals(expected.weights(), actual.weights(), computeTolerance(PENALTY, DATA));
    }

    /** With a free intercept, the level lies between the shares of rows below and above the fit's smoothing zone. */
    @Test
    void quantileFitCoversItsLevel() {
        RidgeModel model = createRegression()
                .setWeightCol("")
                .setLoss("quantile")
                .setQuantileLevel(0.9)
                .fit(DATA.frame(2))
                .ridgeModel();
        double[] predictions = model.predict(DATA.x());
        long coveredCount = IntStream.range(0, predictions.length)
                .filter(i -> DATA.y()[i] <= predictions[i])
                .count();
        // The zone holds at most half of the upper tail, and r + 1 rows more.
        assertEquals(0.9 * 1500, (double) coveredCount, 0.05 * 1500 + 25);
    }

    @Test
    void tuningRefinesOnASampleAndFitsAllRows() {
        RidgeModel actual = new KernelRidgeRegression()
                .setNumFeatures(4)
                .setWeightCol("weight")
                .setTuningRows(600)
                .fit(DATA.frame(3))
                .ridgeModel();
        FitMetadata metadata = actual.metadata().orElseThrow();
        RidgeModel expected = Ridge.of(actual.map(), metadata.penalty())
                .intercept(metadata.intercept())
                .fit(DATA.x(), DATA.y(), DATA.weights());

        assertInstanceOf(RefinedMap.class, actual.map());
        // The same sums in another order differ by √n·ε, and the condition number is at most about 2n/λ.
        assertArrayEquals(
                expected.predict(DATA.x()),
                actual.predict(DATA.x()),
                Math.sqrt(1500) * Math.ulp(10.0) * 3000 / metadata.penalty());
        assertIsLocalFit(
                createClassifier().setTuningRows(600).fit(BINARY.frame(3)).classifier(), BINARY, PENALTY);
    }

    @Test
    void invalidLabelsAndParamsAreRejectedAndNothingStaysCached() {
        Dataset<Row> frame = DATA.frame(2);
        assertRejected(
                "labels must be integers from 0 to 4095",
                () -> createClassifier().fit(frame));
        assertRejected(
                "holds -1.0",
                () -> createClassifier().fit(DATA.withLabels(-1, 1).frame(2)));
        assertRejected(
                "is 1 in every row",
                () -> createClassifier().fit(DATA.withLabels(1).frame(2)));
        assertRejected(
                "applies only to the squared loss",
                () -> createClassifier().setIntercept("mean").fit(frame));
        assertRejected(
                "'probability' exists already",
                () -> createClassifier().setPredictionCol("probability").fit(frame));
        assertRejected(
                "call setLoss(\"quantile\")",
                () -> createRegression().setQuantileLevel(0.9).fit(frame));
        assertRejected("[squared, huber, quantile]", () -> createRegression().setLoss("logistic"));
        assertTrue(LocalSpark.session().sparkContext().getPersistentRDDs().isEmpty());
    }

    private static void assertRejected(String expected, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(expected), message);
    }
}
