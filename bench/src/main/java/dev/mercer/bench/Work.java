package dev.mercer.bench;

import dev.mercer.evaluation.Tuner;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RefinedMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** An operation and its shape. Rows are standard normal, and the kernel is Gaussian with ℓ = √d. */
record Work(Operation operation, int n, int d, int r, Precision precision) {
    static final double PENALTY = 1e-3;
    private static final int REFINED_ROWS = 8000;

    Work(Operation operation, int n, int d, int r) {
        this(operation, n, d, r, Precision.FLOAT64);
    }

    static Work parse(String text) {
        String[] words = text.split(" ", -1);
        return new Work(
                Operation.valueOf(words[0]),
                Integer.parseInt(words[1]),
                Integer.parseInt(words[2]),
                Integer.parseInt(words[3]),
                Precision.valueOf(words[4].toUpperCase(Locale.ROOT)));
    }

    static Matrix normal(int rows, int columns, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Matrix x = Matrix.zeros(rows, columns);
        Arrays.setAll(x.array(), i -> random.nextGaussian());
        return x;
    }

    static double[] targets(Matrix x) {
        return Arrays.stream(x.column(0)).map(Math::sin).toArray();
    }

    Matrix rows() {
        return normal(n, d, 1);
    }

    /** The rows that a map or model is fitted on, where the fit is not what is timed. Only landmarks need many. */
    Matrix training() {
        return normal(isNystrom() ? 2 * r : 100, d, 2);
    }

    StationaryKernel kernel() {
        return Kernel.gaussian(Math.sqrt(d));
    }

    /** The default map of the operation's family. */
    FeatureSpec spec() {
        return isNystrom() ? Nystrom.of(kernel(), r) : RandomFourier.of(kernel(), r);
    }

    FeatureMap map() {
        return spec().fit(training());
    }

    RidgeModel model() {
        if (operation == Operation.REFINED_ROW) {
            Matrix x = normal(REFINED_ROWS, d, 2);
            double[] y = Arrays.stream(x.toArray())
                    .mapToDouble(Work::computeRefinedTarget)
                    .toArray();
            RidgeModel model = Tuner.of(r).fit(x, y).model();
            if (!(model.map() instanceof RefinedMap)) {
                throw new IllegalStateException("the tuner chose a " + model.map() + "; expected a refined map");
            }
            return model;
        }
        return Ridge.of(spec(), PENALTY).fit(training(), targets(training()));
    }

    String label() {
        return operation.label() + ", " + shape() + (precision == Precision.FLOAT32 ? ", float32" : "");
    }

    String shape() {
        return String.format(Locale.ROOT, "%,d × %,d", n, d) + (r > 0 ? String.format(Locale.ROOT, " → %,d", r) : "");
    }

    /** A target that depends on every column. */
    private static double computeRefinedTarget(double[] row) {
        return IntStream.range(0, row.length)
                .mapToDouble(j -> Math.sin(2 * row[j] + row[(j + 1) % row.length]) / (j + 1))
                .sum();
    }

    private boolean isNystrom() {
        return operation.name().startsWith("NYSTROM");
    }

    @Override
    public String toString() {
        return operation + " " + n + " " + d + " " + r + " " + precision;
    }
}
