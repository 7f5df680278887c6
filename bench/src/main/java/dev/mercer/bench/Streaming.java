package dev.mercer.bench;

import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.BatchSource;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Streams generated rows of 16 columns into a model of 512 features. Run it as {@code JAVA_OPTS=-Xmx128m bench/run
 * Streaming [ROWS [BATCH_ROWS...]]}; the default is ten million rows in batches of 1,000.
 */
public final class Streaming {
    private static final int COLUMNS = 16;
    private static final int FEATURES = 512;
    private static final int TEST_ROWS = 10_000;

    private Streaming() {}

    public static void main(String[] arguments) {
        long rows = arguments.length > 0 ? Long.parseLong(arguments[0]) : 10_000_000;
        int[] batchSizes = arguments.length > 1
                ? Arrays.stream(arguments).skip(1).mapToInt(Integer::parseInt).toArray()
                : new int[] {1000};
        Ridge ridge = Ridge.of(Nystrom.of(Kernel.gaussian(8), FEATURES).standardized(), 1e-3);
        Report.machine();
        Report.header("Rows", "Batch", "Features", "Data", "Heap limit", "Time", "Test RMSE", "RMSE of the mean");
        for (int batchRows : batchSizes) {
            long start = System.nanoTime();
            RidgeModel model = ridge.fit(source(rows, batchRows));
            double seconds = (System.nanoTime() - start) * 1e-9;
            Matrix x = Matrix.zeros(TEST_ROWS, COLUMNS);
            double[] y = generate(x, new SplittableRandom(2));
            double[] mean = new double[TEST_ROWS];
            Arrays.fill(mean, model.intercept());
            Report.row(
                    Long.toString(rows),
                    Integer.toString(batchRows),
                    Integer.toString(model.map().outputs()),
                    mebibytes(rows * (COLUMNS + 1) * Double.BYTES),
                    mebibytes(Runtime.getRuntime().maxMemory()),
                    Report.time(seconds),
                    Report.number(computeRmse(y, model.predict(x))),
                    Report.number(computeRmse(y, mean)));
        }
    }

    private static BatchSource source(long rows, int batchRows) {
        return sink -> {
            SplittableRandom random = new SplittableRandom(1);
            Matrix buffer = Matrix.zeros(batchRows, COLUMNS);
            for (long done = 0; done < rows; done += batchRows) {
                Matrix x = buffer.rowRange(0, (int) Math.min(batchRows, rows - done));
                sink.accept(x, generate(x, random));
            }
        };
    }

    /** Fills x uniformly from −1 to 1, and returns y = x₀·x₁ + x₂² + x₃ with noise of deviation 0.1. */
    private static double[] generate(Matrix x, SplittableRandom random) {
        double[] y = new double[x.rows()];
        for (int i = 0; i < y.length; i++) {
            for (int j = 0; j < COLUMNS; j++) {
                x.set(i, j, random.nextDouble(-1, 1));
            }
            y[i] = x.get(i, 0) * x.get(i, 1) + x.get(i, 2) * x.get(i, 2) + x.get(i, 3) + random.nextGaussian(0, 0.1);
        }
        return y;
    }

    static double computeRmse(double[] y, double[] predicted) {
        double sum = 0;
        for (int i = 0; i < y.length; i++) {
            sum += (y[i] - predicted[i]) * (y[i] - predicted[i]);
        }
        return Math.sqrt(sum / y.length);
    }

    private static String mebibytes(long bytes) {
        return (bytes >> 20) + " MiB";
    }
}
