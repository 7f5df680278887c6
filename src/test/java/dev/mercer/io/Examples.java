package dev.mercer.io;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.Frequencies;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.Provenance;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RefinedMap;
import dev.mercer.features.RowNormalizedMap;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelFunction;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeStatistics;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A tiny fitted object of every type and form, all on rows of three columns. */
final class Examples {
    static final KernelFunction FUNCTION = (a, b) -> 1 / (1 + (a[0] - b[0]) * (a[0] - b[0]));
    static final Matrix X = normal(24, 3, 1);
    static final double[] Y = target(X);
    static final Schema SCHEMA = Schema.of("größe", "venue")
            .withCategories("venue", List.of("lit", "dark pool"))
            .withTarget("cost")
            .withClasses(List.of("low", "fair", "high"));

    private Examples() {}

    static Map<String, Fitted> all() {
        StationaryKernel gaussian = Kernel.gaussian(1.5);
        StationaryKernel full = Kernel.gaussian(Matrix.of(new double[][] {{2, 0.5}, {0.5, 1}}));
        Kernel everyKind = Kernel.laplacian(new double[] {2, 3, 4})
                .plus(Kernel.matern12(2).times(Kernel.matern32(3)))
                .plus(Kernel.matern52(2).times(Kernel.cauchy(3)).withAmplitude(0.5))
                .plus(full.onColumns(2, 0).times(gaussian))
                .plus(Kernel.polynomial(2, 0.5, 1).normalized())
                .plus(Kernel.of(FUNCTION));
        FeatureMap nystrom = Nystrom.of(gaussian, 4).standardized().seed(7).fit(X);
        RandomFourier spec = RandomFourier.of(gaussian, 5).standardized().seed(-3);
        FeatureMap fourier = spec.fit(X);
        Matrix targets = normal(24, 2, 2);
        int[] labels =
                Arrays.stream(Y).mapToInt(y -> y < -0.5 ? 0 : y < 0.5 ? 1 : 2).toArray();

        Map<String, Fitted> all = new LinkedHashMap<>();
        all.put("nystrom", nystrom);
        all.put(
                "every-kernel",
                Nystrom.of(everyKind, 4).normalization(Normalization.rank(3)).fit(X));
        Kernel chiSquared = Kernel.chiSquared(0.5).onRescaled(new double[] {-9, -9, -9}, new double[] {1, 2, 3});
        all.put("chi-squared", Nystrom.of(chiSquared, 4).fit(X));
        all.put("fourier", fourier);
        all.put("fourier-weighted", spec.frequencies(Frequencies.leverage(0.1)).fit(X));
        all.put(
                "fourier-fastfood",
                RandomFourier.of(full.onColumns(0, 1).plus(gaussian), 12)
                        .frequencies(Frequencies.fastfood())
                        .fit(X));
        all.put(
                "fourier-sorf",
                spec.phase().frequencies(Frequencies.structuredOrthogonal()).fit(X));
        all.put(
                "concatenated",
                ConcatenatedMap.of(List.of(IdentityMap.of(3), fourier, nystrom), new double[] {0, 2, 0.5}, 9));
        all.put("row-normalized", RowNormalizedMap.of(nystrom));
        all.put("identity", IdentityMap.of(3));
        all.put("kernel-pca", KernelPca.of(nystrom, 2).fit(X));
        all.put("ridge", Ridge.of(nystrom, 1e-3).fit(X, Y));
        all.put("multi-ridge", Ridge.of(fourier, 1e-3).fit(X, targets));
        all.put("classifier", Ridge.of(nystrom, 1e-3).fitClassifier(X, labels));
        all.put(
                "logistic-classifier",
                Ridge.of(nystrom, 0.1).loss(Loss.logistic()).fitClassifier(X, labels));
        all.put(
                "kernel-ridge",
                KernelRidge.of(gaussian, 0.1).standardized().fit(X.rowRange(0, 5), Arrays.copyOf(Y, 5)));
        all.put("ridge-statistics", RidgeStatistics.over(fourier).add(X, Y).decay(0.9));
        all.put("ridge-statistics-empty", RidgeStatistics.over(IdentityMap.of(3), 2));
        all.put("pca-statistics", KernelPcaStatistics.over(nystrom).add(X));
        all.put("pca-statistics-empty", KernelPcaStatistics.over(IdentityMap.of(3)));
        RefinedMap refined = createRefinedMap(Kernel.matern32(1.5), 4);
        all.put("refined", refined);
        all.put("refined-ridge", Ridge.of(refined, 1e-3).fit(X, Y));
        all.put("refined-multi-ridge", Ridge.of(refined, 1e-3).fit(X, targets));
        all.put("refined-statistics", RidgeStatistics.over(refined).add(X, Y));
        all.put("refined-concatenated", ConcatenatedMap.of(nystrom, refined));
        return all;
    }

    /** Columns of 5, 0 and 2 knots, with an embedding of 2 columns and 1 additive feature. */
    static RefinedMap createRefinedMap(Kernel kernel, int landmarkCount) {
        return RefinedMap.of(
                Provenance.of(ColumnSummary.of(X), false, 5),
                PiecewiseLinear.of(new double[][] {{-1.5, -0.3, 0, 0.7, 1.1}, {}, {-1, 1}}, normal(7, 3, 3)),
                Nystrom.of(kernel, landmarkCount).fit(normal(3 * landmarkCount, 2, 4)));
    }

    static Matrix normal(int rows, int columns, long seed) {
        RandomStream random = new RandomStream(seed);
        Matrix x = Matrix.zeros(rows, columns);
        Arrays.setAll(x.array(), k -> random.normal());
        return x;
    }

    static double[] target(Matrix x) {
        double[] y = new double[x.rows()];
        Arrays.setAll(y, i -> StrictMath.sin(2 * x.get(i, 0)) + x.get(i, 1) / 2);
        return y;
    }

    static byte[] bytes(Fitted fitted) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ModelFile.write(fitted, out);
        return out.toByteArray();
    }

    static byte[] bytes(Fitted fitted, Schema schema) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ModelFile.write(fitted, schema, out);
        return out.toByteArray();
    }

    static Fitted read(byte[] file) throws IOException {
        return ModelFile.read(new ByteArrayInputStream(file), Fitted.class, FUNCTION);
    }

    /** The features, predictions or scores, whichever the object has. */
    static Matrix outputs(Fitted fitted, Matrix x) {
        return ProbeRowCheck.outputs(ProbeRowCheck.function(fitted), x);
    }
}
