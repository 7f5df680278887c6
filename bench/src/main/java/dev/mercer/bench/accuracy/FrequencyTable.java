package dev.mercer.bench.accuracy;

import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.KernelError;
import dev.mercer.evaluation.Spread;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Frequencies;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.Scaling;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Prints the tables of docs/accuracy.md. Usage: accuracy.FrequencyTable DATA_DIRECTORY [TABLE...], where a table is
 * protocol, settings or loss.
 */
public final class FrequencyTable {
    private static final int ROWS = 2000;
    private static final int RIDGE_ROWS = 4000;
    private static final int SEEDS = 5;
    private static final int FEATURES = 512;
    private static final double PENALTY = 0.1;

    private static final List<Frequencies> COMPARED = List.of(
            Frequencies.automatic(),
            Frequencies.independent(),
            Frequencies.orthogonal(),
            Frequencies.repelled(),
            Frequencies.quasiMonteCarlo(),
            Frequencies.fastfood(),
            Frequencies.structuredOrthogonal());

    private record Data(String name, Matrix x) {}

    private FrequencyTable() {}

    /** See the class comment. */
    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        List<String> tables =
                args.length > 1 ? List.of(args).subList(1, args.length) : List.of("protocol", "settings", "loss");
        for (String table : tables) {
            switch (table) {
                case "protocol" -> protocol(folder);
                case "settings" -> settings(folder);
                case "loss" -> loss(folder);
                default ->
                    throw new IllegalArgumentException(
                            "no table is called " + table + "; use protocol, settings or loss");
            }
        }
    }

    /** Every construction's kernel error under the Gaussian kernel with ℓ = √d, beside scikit-learn's. */
    private static void protocol(Path folder) {
        List<Data> sets = new ArrayList<>();
        Arrays.stream(RealData.values()).forEach(set -> sets.add(real(set, folder)));
        IntStream.of(1, 2, 3, 8, 32, 128, 784).forEach(d -> sets.add(normal(d)));
        header(List.of("Data", "d", "Ratio", "`RBFSampler`"), COMPARED);
        for (Data data : sets) {
            double scale = Math.sqrt(data.x().columns());
            double peer = ScikitLearnError.of("RBFSampler", data.x(), FEATURES, scale);
            double[] errors = COMPARED.stream()
                    .mapToDouble(f -> error(Kernel.gaussian(scale), FEATURES, f, data))
                    .toArray();
            String ratio = String.format(Locale.ROOT, "%.2f", errors[0] / peer);
            row(List.of(data.name(), "" + data.x().columns(), ratio, figure(peer)), errors);
        }
    }

    /** The default's error over that of independent frequencies, under other kernels, length scales and sizes. */
    private static void settings(Path folder) {
        List<Data> sets = List.of(
                normal(2), real(RealData.CCPP, folder), real(RealData.ABALONE, folder), real(RealData.LETTER, folder));
        header(List.of("Kernel", "ℓ", "r"), sets.stream().map(Data::name).toList());
        setting("Gaussian", "0.3√d", FEATURES, d -> Kernel.gaussian(0.3 * Math.sqrt(d)), sets);
        setting("Gaussian", "3√d", FEATURES, d -> Kernel.gaussian(3 * Math.sqrt(d)), sets);
        setting("Gaussian", "√d", 64, d -> Kernel.gaussian(Math.sqrt(d)), sets);
        setting("Gaussian", "√d", 2048, d -> Kernel.gaussian(Math.sqrt(d)), sets);
        setting("Matérn ½", "√d", FEATURES, d -> Kernel.matern12(Math.sqrt(d)), sets);
        setting("Matérn 3/2", "√d", FEATURES, d -> Kernel.matern32(Math.sqrt(d)), sets);
        setting("Matérn 5/2", "√d", FEATURES, d -> Kernel.matern52(Math.sqrt(d)), sets);
        setting("Laplacian", "d", FEATURES, Kernel::laplacian, sets);
        setting("Cauchy", "√d", FEATURES, d -> Kernel.cauchy(Math.sqrt(d)), sets);
    }

    private static void setting(
            String name, String scale, int r, IntFunction<StationaryKernel> kernels, List<Data> sets) {
        double[] ratios = sets.stream()
                .mapToDouble(data -> {
                    StationaryKernel kernel = kernels.apply(data.x().columns());
                    return error(kernel, r, Frequencies.automatic(), data)
                            / error(kernel, r, Frequencies.independent(), data);
                })
                .toArray();
        row(List.of(name, scale, "" + r), ratios);
    }

    /** Ridge regression's RMSE on a quarter of some shuffled rows. Letter's target is a class, so it is left out. */
    private static void loss(Path folder) {
        List<Frequencies> compared = new ArrayList<>(COMPARED);
        compared.add(Frequencies.leverage(PENALTY));
        header(List.of("Data", "r"), compared);
        for (RealData set : List.of(RealData.CCPP, RealData.WHITE_WINE, RealData.BIKE, RealData.ABALONE)) {
            double[] y = set.y(folder);
            List<Integer> order =
                    new ArrayList<>(IntStream.range(0, y.length).boxed().toList());
            Collections.shuffle(order, new Random(0));
            int[] rows = order.stream().limit(RIDGE_ROWS).mapToInt(i -> i).toArray();
            Matrix x = set.x(folder).selectRows(rows);
            Holdout split = Holdout.ofLast(
                    0.25, x, IntStream.of(rows).mapToDouble(i -> y[i]).toArray());
            StationaryKernel kernel = Kernel.gaussian(Math.sqrt(x.columns()) / 2);
            ToDoubleFunction<FeatureMap> rmse =
                    map -> split.rmse(Ridge.of(map, PENALTY).fit(split.trainingRows(), split.trainingTargets()));
            for (int r : new int[] {128, FEATURES}) {
                RandomFourier spec = RandomFourier.of(kernel, r).standardized();
                double[] losses = compared.stream()
                        .map(f -> Spread.overSeeds(SEEDS, spec.frequencies(f), split.trainingRows(), rmse))
                        .mapToDouble(Spread::mean)
                        .toArray();
                row(List.of(name(set), "" + r), losses);
            }
        }
    }

    private static double error(StationaryKernel kernel, int r, Frequencies frequencies, Data data) {
        RandomFourier spec = RandomFourier.of(kernel, r).frequencies(frequencies);
        return Spread.overSeeds(
                        SEEDS,
                        spec,
                        data.x(),
                        map -> KernelError.of(map, data.x()).frobenius())
                .mean();
    }

    private static Data real(RealData set, Path folder) {
        return standardized(name(set), set.x(folder).rowRange(0, ROWS));
    }

    private static Data normal(int d) {
        Random random = new Random(d);
        Matrix x = Matrix.zeros(ROWS, d);
        Arrays.setAll(x.array(), i -> random.nextGaussian());
        return standardized("normal " + d, x);
    }

    private static Data standardized(String name, Matrix x) {
        return new Data(name, Scaling.fit(x).transform(x));
    }

    private static String name(RealData set) {
        return set.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static void header(List<String> labels, List<?> columns) {
        List<String> cells = new ArrayList<>(labels);
        columns.forEach(column -> cells.add(column.toString().replace("()", "")));
        System.out.println("\n| " + String.join(" | ", cells) + " |\n|" + "---|".repeat(cells.size()));
    }

    private static void row(List<String> labels, double[] figures) {
        List<String> cells = new ArrayList<>(labels);
        Arrays.stream(figures).forEach(value -> cells.add(figure(value)));
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    private static String figure(double value) {
        return String.format(Locale.ROOT, "%.3g", value);
    }
}
