package dev.mercer.bench.accuracy;

import dev.mercer.bench.Report;
import dev.mercer.evaluation.KernelError;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.Scaling;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeStatistics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Prints the tables of docs/accuracy.md. Usage: {@code bench/run accuracy.LandmarkTable DATA_DIRECTORY}. */
public final class LandmarkTable {
    private static final int SEEDS = 5;
    private static final int M = 256;
    private static final int ERROR_ROWS = 2000;
    private static final int RIDGE_ROWS = 4000;
    private static final int TRAINING_ROWS = 3000;
    private static final double[] PENALTIES = {1e-3, 3e-2, 1};

    private record Rule(String name, IntFunction<Landmarks> landmarks) {}

    private static final Rule DEFAULT = new Rule("default", Landmarks::automatic);
    private static final Rule UNIFORM = new Rule("`uniform`", Landmarks::uniform);
    private static final Rule K_MEANS = new Rule("`kMeans`", Landmarks::kMeans);
    private static final Rule PIVOTED = new Rule("`pivotedCholesky`", Landmarks::pivotedCholesky);
    private static final List<Rule> RULES = List.of(
            UNIFORM,
            new Rule("`leverage`", Landmarks::leverage),
            new Rule("`kMeansPlusPlus`", Landmarks::kMeansPlusPlus),
            PIVOTED,
            K_MEANS,
            DEFAULT);

    /** A kernel for each width d, and a number of landmarks. */
    private record Setting(String name, IntFunction<Kernel> kernel, int m) {}

    private static final List<Setting> SETTINGS = List.of(
            new Setting("Gaussian, ℓ = √d", d -> Kernel.gaussian(Math.sqrt(d)), 32),
            new Setting("Gaussian, ℓ = √d", d -> Kernel.gaussian(Math.sqrt(d)), M),
            new Setting("Gaussian, ℓ = √d/4", d -> Kernel.gaussian(Math.sqrt(d) / 4), M),
            new Setting("Gaussian, ℓ = 3√d", d -> Kernel.gaussian(3 * Math.sqrt(d)), 64),
            new Setting("Matérn 3/2, ℓ = √d", d -> Kernel.matern32(Math.sqrt(d)), M),
            new Setting("Laplacian, ℓ = d/2", d -> Kernel.laplacian(d / 2.0), M),
            new Setting("(x·y/d + 1)³", d -> Kernel.polynomial(3, 1.0 / d, 1), 64));

    /** Standardized rows: the first of the set for the kernel error, and a shuffled draw with targets for ridge. */
    private record Data(String name, Matrix first, Matrix shuffled, Matrix targets) {
        static Data of(String name, Matrix x, double[] y) {
            List<Integer> order =
                    new ArrayList<>(IntStream.range(0, x.rows()).boxed().toList());
            Collections.shuffle(order, new Random(0));
            int[] drawn = order.stream().limit(RIDGE_ROWS).mapToInt(i -> i).toArray();
            return new Data(
                    name,
                    standardized(x.rowRange(0, ERROR_ROWS)),
                    standardized(x.selectRows(drawn)),
                    Matrix.wrap(y, y.length, 1).selectRows(drawn));
        }

        int columns() {
            return first.columns();
        }
    }

    private LandmarkTable() {}

    /** Takes the folder that holds the {@link RealData}. */
    public static void main(String[] arguments) {
        if (arguments.length != 1) {
            throw new IllegalArgumentException("give one argument: the folder that holds the real data");
        }
        Path folder = Path.of(arguments[0]);
        List<Data> real = Arrays.stream(RealData.values())
                .map(set ->
                        Data.of(set.name().toLowerCase(Locale.ROOT).replace('_', ' '), set.x(folder), set.y(folder)))
                .toList();
        Report.machine();
        againstScikitLearn(real);
        againstScikitLearn(generated());
        againstUniform(real);
    }

    private static void againstScikitLearn(List<Data> sets) {
        List<String> titles = new ArrayList<>(List.of("data", "d", "scikit-learn"));
        RULES.forEach(rule -> titles.add(rule.name()));
        titles.add("default ÷ scikit-learn");
        Report.header(titles.toArray(String[]::new));
        for (Data data : sets) {
            double lengthScale = Math.sqrt(data.columns());
            double peer = ScikitLearnError.of("Nystroem", data.first(), M, lengthScale);
            List<String> cells = new ArrayList<>(List.of(data.name(), Integer.toString(data.columns()), brief(peer)));
            double error = Double.NaN;
            for (Rule rule : RULES) {
                error = error(
                        Nystrom.of(
                                Kernel.gaussian(lengthScale), rule.landmarks().apply(M)),
                        data);
                cells.add(brief(error));
            }
            cells.add(brief(error / peer));
            Report.row(cells.toArray(String[]::new));
        }
    }

    private static void againstUniform(List<Data> sets) {
        Report.header("kernel", "m", PIVOTED.name(), K_MEANS.name(), DEFAULT.name(), "default, worst set");
        for (Setting setting : SETTINGS) {
            List<String> cells = new ArrayList<>(List.of(setting.name(), Integer.toString(setting.m())));
            double[][] uniform = errorsAndLosses(setting, UNIFORM, sets);
            String worst = "";
            for (Rule rule : List.of(PIVOTED, K_MEANS, DEFAULT)) {
                double[][] own = errorsAndLosses(setting, rule, sets);
                double[] errors = ratios(own[0], uniform[0]);
                double[] losses = ratios(own[1], uniform[1]);
                cells.add(pair(geometricMean(errors), geometricMean(losses)));
                worst = pair(largest(errors), largest(losses));
            }
            cells.add(worst);
            Report.row(cells.toArray(String[]::new));
        }
    }

    private static double[][] errorsAndLosses(Setting setting, Rule rule, List<Data> sets) {
        double[][] figures = new double[2][sets.size()];
        for (int s = 0; s < sets.size(); s++) {
            Data data = sets.get(s);
            Nystrom spec = Nystrom.of(
                    setting.kernel().apply(data.columns()), rule.landmarks().apply(setting.m()));
            figures[0][s] = error(spec, data);
            figures[1][s] = overSeeds(seed -> heldOutLoss(spec.seed(seed), data));
        }
        return figures;
    }

    private static double error(Nystrom spec, Data data) {
        return overSeeds(seed ->
                KernelError.of(spec.seed(seed).fit(data.first()), data.first()).frobenius());
    }

    /** The RMSE at the best of the penalties. */
    private static double heldOutLoss(Nystrom spec, Data data) {
        Matrix training = data.shuffled().rowRange(0, TRAINING_ROWS);
        double[] y = data.targets().column(0);
        RidgeStatistics statistics = RidgeStatistics.over(spec.fit(training));
        statistics.add(training, Arrays.copyOf(y, TRAINING_ROWS));
        double best = Double.POSITIVE_INFINITY;
        for (double penalty : PENALTIES) {
            double[] predicted =
                    statistics.solve(penalty).predict(data.shuffled().rowRange(TRAINING_ROWS, RIDGE_ROWS));
            double squares = IntStream.range(0, predicted.length)
                    .mapToDouble(i -> Math.pow(predicted[i] - y[TRAINING_ROWS + i], 2))
                    .sum();
            best = Math.min(best, Math.sqrt(squares / predicted.length));
        }
        return best;
    }

    private static List<Data> generated() {
        Random random = new Random(0);
        double[][] centres = new double[20][];
        Arrays.setAll(centres, c -> row(10, () -> 3 * random.nextGaussian()));
        return List.of(
                generate("normal", () -> row(1, random::nextGaussian)),
                generate("normal", () -> row(16, random::nextGaussian)),
                generate("normal", () -> row(784, random::nextGaussian)),
                generate("t, 2 degrees of freedom", () -> {
                    double spread = 1 / Math.sqrt(random.nextExponential());
                    return row(8, () -> spread * random.nextGaussian());
                }),
                generate(
                        "20 uneven clusters",
                        () -> Arrays.stream(centres[(int) (20 * Math.pow(random.nextDouble(), 3))])
                                .map(centre -> centre + random.nextGaussian())
                                .toArray()),
                generate("binary, 10% ones", () -> row(30, () -> random.nextInt(10) == 0 ? 1 : 0)));
    }

    private static Data generate(String name, Supplier<double[]> rows) {
        double[][] x = new double[ERROR_ROWS][];
        Arrays.setAll(x, i -> rows.get());
        return Data.of(name, Matrix.of(x), new double[ERROR_ROWS]);
    }

    private static double[] row(int d, DoubleSupplier entries) {
        return DoubleStream.generate(entries).limit(d).toArray();
    }

    private static Matrix standardized(Matrix x) {
        return Scaling.fit(x).transform(x);
    }

    private static double overSeeds(IntToDoubleFunction figure) {
        return IntStream.range(0, SEEDS).mapToDouble(figure).average().orElseThrow();
    }

    private static double[] ratios(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] / b[i]).toArray();
    }

    private static double geometricMean(double[] values) {
        return Math.exp(Arrays.stream(values).map(Math::log).average().orElseThrow());
    }

    private static double largest(double[] values) {
        return Arrays.stream(values).max().orElseThrow();
    }

    private static String brief(double value) {
        return String.format(Locale.ROOT, value < 1e-3 ? "%.1e" : "%.2g", value);
    }

    private static String pair(double error, double loss) {
        return String.format(Locale.ROOT, "%.2f, %.3f", error, loss);
    }
}
