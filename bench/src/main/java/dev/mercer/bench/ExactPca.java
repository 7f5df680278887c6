package dev.mercer.bench;

import dev.mercer.bench.accuracy.RealData;
import dev.mercer.features.Scaling;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ExactKernelPca;
import dev.mercer.model.KernelPcaMap;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Exact kernel PCA of 5,000 standardized letter rows beside scikit-learn's. Arguments: DATA_DIRECTORY [THREADS]. */
public final class ExactPca {
    private static final int ROWS = 5000;
    private static final int COMPONENTS = 20;
    private static final double LENGTH_SCALE = 4;

    private ExactPca() {}

    public static void main(String[] arguments) {
        if (arguments.length == 0) {
            throw new IllegalArgumentException("name the folder that holds letter-recognition.data");
        }
        int threads = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1;
        Matrix raw = RealData.LETTER.x(Path.of(arguments[0])).rowRange(0, ROWS);
        Matrix x = Scaling.fit(raw).transform(raw);
        ExactKernelPca spec = ExactKernelPca.of(Kernel.gaussian(LENGTH_SCALE), COMPONENTS);
        Supplier<KernelPcaMap> fit = () -> Execution.withThreads(threads, () -> spec.fit(x));
        double cold = Stopwatch.bestOf(1, fit).seconds();
        Stopwatch<KernelPcaMap> warm = Stopwatch.bestOf(8, fit);

        Report.machine();
        Report.line("Letter recognition (Slate 1991), threads: " + threads + ". Mercer fits in "
                + Report.time(warm.seconds()) + ", and in " + Report.time(cold) + " the first time in a JVM.");
        Report.header("scikit-learn's solver", "Time", "Mercer's speed", "Eigenvalues differ by", "Scores differ by");
        compare("dense", 1, threads, x, warm);
        compare("arpack", 5, threads, x, warm);
    }

    /** Differences are the largest over the components, each relative to its own eigenvalue or length. */
    private static void compare(String solver, int runs, int threads, Matrix x, Stopwatch<KernelPcaMap> mercer) {
        try (Python python = new Python(
                threads,
                "kernel_pca.py",
                solver,
                Integer.toString(COMPONENTS),
                Double.toString(LENGTH_SCALE),
                Integer.toString(runs))) {
            python.sendAll(x);
            double seconds = Double.parseDouble(python.receive());
            double[] eigenvalues = numbers(python);
            double[] squaredErrors = new double[COMPONENTS];
            for (double[] scores : mercer.result().transform(x).toArray()) {
                double[] theirs = numbers(python);
                Arrays.setAll(squaredErrors, j -> squaredErrors[j] + (scores[j] - theirs[j]) * (scores[j] - theirs[j]));
            }
            double[] own = mercer.result().eigenvalues();
            Report.row(
                    solver,
                    Report.time(seconds),
                    Report.ratio(seconds / mercer.seconds()),
                    largest(j -> Math.abs(own[j] / eigenvalues[j] - 1)),
                    largest(j -> Math.sqrt(squaredErrors[j] / eigenvalues[j])));
        }
    }

    private static double[] numbers(Python python) {
        return Arrays.stream(python.receive().split(",", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private static String largest(IntToDoubleFunction difference) {
        return String.format(
                Locale.ROOT,
                "%.1e",
                IntStream.range(0, COMPONENTS).mapToDouble(difference).max().orElseThrow());
    }
}
