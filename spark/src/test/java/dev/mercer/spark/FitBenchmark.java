package dev.mercer.spark;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.Ridge;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Times one ridge regression on 512 Fourier features three ways, on all cores: the distributed fit, the Fourier stage
 * followed by MLlib, and the library alone. Each is warmed up, reads input that is already in memory, and reports its
 * fastest round. It fails unless MLlib runs on OpenBLAS.
 */
final class FitBenchmark {
    private static final int COLUMNS = 16;
    private static final int FEATURES = 512;
    private static final double LENGTH_SCALE = 4;
    private static final double PENALTY = 1;
    private static final int WARM_UP_ROWS = 200_000;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private FitBenchmark() {}

    private record Run(double seconds, Vector weights) {
        static Run of(Supplier<double[]> fit) {
            System.gc();
            long start = System.nanoTime();
            double[] weights = fit.get();
            return new Run((System.nanoTime() - start) / 1e9, Vectors.dense(weights));
        }

        Run selectFaster(Run other) {
            return seconds <= other.seconds ? this : other;
        }

        /** ‖β − β′‖/‖β′‖, which shows that both solved the same problem. */
        double distanceFrom(Run other) {
            return Math.sqrt(Vectors.sqdist(weights, other.weights)) / Vectors.norm(other.weights, 2);
        }
    }

    private record Runs(Run distributed, Run mllib, Run library) {
        Runs selectFaster(Runs other) {
            return new Runs(
                    distributed.selectFaster(other.distributed),
                    mllib.selectFaster(other.mllib),
                    library.selectFaster(other.library));
        }
    }

    public static void main(String[] arguments) throws IOException {
        int n = parseCount(arguments, 0, "ROWS", 1_000_000);
        int roundCount = parseCount(arguments, 1, "ROUNDS", 3);
        String blasPath = MllibBlas.requireOpenBlas();
        SparkSession spark = LocalSpark.on("local[" + CORES + "]").getOrCreate();
        try {
            System.out.printf(
                    Locale.ROOT,
                    "%,d rows of %d columns, %d features; %d cores, JDK %s, Spark %s, %d-bit vectors, MLlib on %s%n",
                    n,
                    COLUMNS,
                    FEATURES,
                    CORES,
                    Runtime.version(),
                    spark.version(),
                    Execution.vectorBits(),
                    blasPath);
            int warmUpRowCount = Math.min(n, WARM_UP_ROWS);
            System.out.print("warm-up: ");
            MllibBlas.requireUpdates(warmUpRowCount, () -> measure(spark, warmUpRowCount, 1));
            Runs runs = measure(spark, n, roundCount);
            System.out.printf(
                    Locale.ROOT, "%-34s %8s %14s %22s%n", "", "seconds", "rows/s a core", "weights' relative gap");
            report("KernelRidgeRegression", runs.distributed, runs.library, n);
            report("FourierFeatures + LinearRegression", runs.mllib, runs.library, n);
            report("the library alone", runs.library, runs.library, n);
            System.out.printf(
                    Locale.ROOT,
                    "%.2f times as fast as MLlib (target 2); %.0f%% as fast as the library alone (target 70%%)%n",
                    runs.mllib.seconds / runs.distributed.seconds,
                    100 * runs.library.seconds / runs.distributed.seconds);
        } finally {
            spark.stop();
        }
    }

    /**
     * MLlib's one-pass solver for the same objective, on the column z. It sets regParam/σ(y) against the mean of the
     * squared errors, so regParam = λσ(y)/n.
     */
    static LinearRegression mllib(double penalty, double[] y) {
        double deviation =
                ColumnSummary.of(Matrix.wrap(y, y.length, 1)).scaling().deviations()[0];
        return new LinearRegression()
                .setFeaturesCol("z")
                .setSolver("normal")
                .setStandardization(false)
                .setRegParam(penalty * deviation / y.length);
    }

    private static int parseCount(String[] arguments, int index, String name, int defaultCount) {
        if (index >= arguments.length) {
            return defaultCount;
        }
        if (!arguments[index].matches("[1-9][0-9]{0,7}")) {
            throw new IllegalArgumentException(
                    name + " must be an integer from 1 to 99999999, but is " + arguments[index]);
        }
        return Integer.parseInt(arguments[index]);
    }

    private static Runs measure(SparkSession spark, int n, int roundCount) {
        Matrix x = Matrix.zeros(n, COLUMNS);
        double[] y = new double[n];
        for (int i = 0; i < n; i++) {
            Row row = row(i);
            System.arraycopy(((Vector) row.get(0)).toArray(), 0, x.array(), i * COLUMNS, COLUMNS);
            y[i] = row.getDouble(1);
        }
        StructType schema =
                new StructType().add("features", SQLDataTypes.VectorType()).add("label", DataTypes.DoubleType);
        Dataset<Row> frame = spark.range(0, n, 1, 4 * CORES)
                .map((MapFunction<Long, Row>) FitBenchmark::row, Encoders.row(schema))
                .cache();
        frame.count();

        KernelRidgeRegression distributed = new KernelRidgeRegression()
                .setMapKind("fourier")
                .setNumFeatures(FEATURES)
                .setLengthScale(LENGTH_SCALE)
                .setPenalty(PENALTY)
                .setIntercept("fitted");
        FourierFeatures fourier = new FourierFeatures()
                .setNumFeatures(FEATURES)
                .setLengthScale(LENGTH_SCALE)
                .setOutputCol("z");
        LinearRegression mllib = mllib(PENALTY, y);
        Ridge library = Ridge.of(RandomFourier.of(Kernel.gaussian(LENGTH_SCALE), FEATURES), PENALTY)
                .intercept(Intercept.FITTED);
        Runs fastest = null;
        for (int round = 1; round <= roundCount; round++) {
            Runs runs = new Runs(
                    Run.of(() -> distributed.fit(frame).ridgeModel().weights()),
                    Run.of(() -> mllib.fit(fourier.fit(frame).transform(frame))
                            .coefficients()
                            .toArray()),
                    Run.of(() -> library.fit(x, y).weights()));
            System.out.printf(
                    Locale.ROOT,
                    "%,d rows, round %d: distributed %.2f s, MLlib %.2f s, library %.2f s%n",
                    n,
                    round,
                    runs.distributed.seconds,
                    runs.mllib.seconds,
                    runs.library.seconds);
            fastest = fastest == null ? runs : fastest.selectFaster(runs);
        }
        frame.unpersist(true);
        return fastest;
    }

    private static Row row(long index) {
        SplittableRandom random = new SplittableRandom(index);
        double[] x = new double[COLUMNS];
        Arrays.setAll(x, j -> random.nextDouble(-2, 2));
        return RowFactory.create(Vectors.dense(x), x[0] * x[1] + Math.abs(x[2]) + random.nextDouble(-0.1, 0.1));
    }

    private static void report(String name, Run run, Run reference, int n) {
        System.out.printf(
                Locale.ROOT,
                "%-34s %8.2f %,14.0f %22.0e%n",
                name,
                run.seconds,
                n / run.seconds / CORES,
                run.distanceFrom(reference));
    }
}
