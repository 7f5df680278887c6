package dev.mercer.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FourierMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.model.Intercept;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DistributedFitTest {
    private static final double PENALTY = 0.5;
    private static final Examples DATA = Examples.of(1500);
    private static final Examples LONG = Examples.of(2 * TrainingBlocks.MAX_ROWS + 100);
    private static final AtomicInteger FAILURES = new AtomicInteger();

    private static KernelRidgeRegression regression() {
        return new KernelRidgeRegression()
                .setNumFeatures(48)
                .setStandardization(true)
                .setWeightCol("weight")
                .setPenalty(PENALTY)
                .setSeed(3);
    }

    /**
     * Another order of n terms moves ZᵀWZ by about √n·ε of its norm, which is at most Σw ≤ 2n since ‖z‖² ≤ 1. Solving
     * multiplies that by a condition number of at most 2n/λ + 1. A row lost or counted twice moves β by about 1/n.
     */
    private static double tolerance(double[] beta, int n) {
        return Math.sqrt(n) * Math.ulp(1.0) * (2 * n / PENALTY + 1) * Vectors.norm(Vectors.dense(beta), 2);
    }

    private static void assertIsLocalFit(RidgeModel actual, Examples data, Intercept intercept) {
        RidgeModel expected =
                Ridge.of(actual.map(), PENALTY).intercept(intercept).fit(data.x(), data.y(), data.weights());
        double tolerance = tolerance(expected.weights(), data.y().length);
        assertArrayEquals(expected.weights(), actual.weights(), tolerance);
        assertEquals(expected.intercept(), actual.intercept(), tolerance);
    }

    @ParameterizedTest
    @CsvSource({"1, nystrom, mean", "7, nystrom, fitted", "200, nystrom, mean", "1, fourier, none", "7, fourier, mean"})
    void equalsTheSingleMachineFit(int partitions, String kind, String intercept) {
        RidgeModel model = regression()
                .setMapKind(kind)
                .setIntercept(intercept)
                .fit(DATA.frame(partitions))
                .ridgeModel();
        assertEquals(
                kind.equals("nystrom") ? NystromMap.class : FourierMap.class,
                model.map().getClass());
        assertIsLocalFit(model, DATA, Intercept.valueOf(intercept.toUpperCase(Locale.ROOT)));
    }

    /** Two partitions of more than a block each. A flaky one fails at its very last row, on each first attempt. */
    private static Dataset<Row> longFrame(boolean flaky) {
        int n = LONG.y().length;
        MapFunction<Long, Row> read = i -> {
            if (flaky && i == n - 1 && TaskContext.get().attemptNumber() == 0) {
                FAILURES.incrementAndGet();
                throw new IOException("the disk is busy");
            }
            return LONG.row(i.intValue());
        };
        return LocalSpark.session().range(0, n, 1, 2).map(read, Encoders.row(Examples.SCHEMA));
    }

    @Test
    void aTaskThatFailsAfterAddingRowsCountsThemOnce() {
        RidgeModel retried = regression().fit(longFrame(true)).ridgeModel();

        assertEquals(2, FAILURES.get(), "once in each pass");
        assertIsLocalFit(retried, LONG, Intercept.MEAN);
        assertArrayEquals(Packed.bytesOf(regression().fit(longFrame(false)).ridgeModel()), Packed.bytesOf(retried));
    }

    @Test
    void theSecondPassCountsItsOwnRowsWhateverTheMapWasFittedOn() {
        FeatureMap map = Nystrom.of(Kernel.gaussian(1), 16)
                .standardized()
                .fit(Examples.of(100).x());
        RidgeStatistics statistics = Examples.collectStatistics(map, DATA.frame(3), "");
        assertEquals(DATA.y().length, statistics.count());
        assertEquals(map, statistics.map());
    }

    @Test
    void emptyPartitionsAndThoseWithoutWeightAreFine() {
        Examples few = Examples.of(9);
        assertTrue(Arrays.stream(few.weights()).anyMatch(weight -> weight == 0));
        assertIsLocalFit(regression().setNumFeatures(4).fit(few.frame(20)).ridgeModel(), few, Intercept.MEAN);
    }

    @Test
    void theSampleIsBoundedAndUniformOverUnequalPartitions() {
        StructType schema = new StructType().add("x", SQLDataTypes.VectorType());
        List<Row> rows = IntStream.range(0, 10_000)
                .mapToObj(i -> RowFactory.create(Vectors.dense(i)))
                .toList();
        Dataset<Row> frame = LocalSpark.frame(rows.subList(0, 1000), schema, 5)
                .union(LocalSpark.frame(rows.subList(1000, 10_000), schema, 1));

        Survey.Part survey = new Survey(new VectorColumn("x", 1), 1000, 0).over(frame);

        assertEquals(10_000, survey.summary().count());
        assertEquals(4999.5, survey.summary().means()[0], 1e4 * 8 * Math.ulp(1.0));
        double[] sample = survey.rows().column(0);
        assertEquals(1001, sample.length, 1, "the capacity, and up to two extreme rows");
        // Hypergeometric, with a mean of 100 and a deviation of 9: five deviations, a false alarm for one seed in 1e6.
        assertEquals(
                100,
                (double) Arrays.stream(sample).filter(value -> value < 1000).count(),
                45);
    }

    @Test
    void agreesWithMllibOnTheSameFeatures() {
        Dataset<Row> frame = DATA.frame(2);
        RidgeModel ours = regression()
                .setMapKind("fourier")
                .setIntercept("fitted")
                .setWeightCol("")
                .fit(frame)
                .ridgeModel();
        Dataset<Row> features = new FourierFeatures()
                .setNumFeatures(48)
                .setStandardization(true)
                .setSeed(3)
                .setOutputCol("z")
                .fit(frame)
                .transform(frame);

        LinearRegressionModel theirs = FitBenchmark.mllib(PENALTY, DATA.y()).fit(features);

        // MLlib sums raw squares, so its rounding grows by E[y²]/Var(y), which is about 150 here.
        assertArrayEquals(
                theirs.coefficients().toArray(), ours.weights(), 150 * tolerance(ours.weights(), DATA.y().length));
    }
}
