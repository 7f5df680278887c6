package dev.mercer.model;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.spi.ValidatedRows;
import dev.mercer.internal.Checks;
import dev.mercer.internal.Indices;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ridge.FixedMapSpec;
import dev.mercer.model.statistics.MomentAccumulator;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.Objects;

/**
 * Kernel principal component analysis (Schölkopf, Smola and Müller 1998) on explicit features. Immutable.
 *
 * <p>It centres Z by its training mean, and takes the eigenvectors V of the centred ZᵀZ for the k largest eigenvalues,
 * which are those of the centred K̃ = ZZᵀ. A row's scores are (z(x) − mean)·V. Fitting takes O(nr² + r³) time and O(r²)
 * memory: Z is not held, except that below r/2 rows the fit works on the rows themselves, in O(n²r) time.
 * {@link ExactKernelPca} does the same for K itself.
 */
public final class KernelPca implements FeatureSpec {
    /** The most components that may be asked for. */
    public static final int MAX_COMPONENTS = MomentAccumulator.MAX_FEATURES;

    /** Signs are determined on at most this many rows, which bounds the cost of scoring them. */
    private static final int MAX_SIGN_ROWS = 2048;

    private final FeatureSpec features;
    private final int components;
    private final boolean centred;

    private KernelPca(FeatureSpec features, int components, boolean centred) {
        this.features = Objects.requireNonNull(features, "spec");
        this.components = checkComponents(components);
        this.centred = centred;
    }

    /** Fits the features on the training rows, and then k components. The spec keeps its seed. */
    public static KernelPca of(FeatureSpec spec, int k) {
        return new KernelPca(spec, k, true);
    }

    /** Fits k components under a map that stays as it is. No seed changes them. */
    public static KernelPca of(FeatureMap map, int k) {
        return of(new FixedMapSpec(Objects.requireNonNull(map, "map")), k);
    }

    /**
     * The same spec with a mean of zero. Then ZᵀZ = VΛVᵀ gives K̃'s own eigenvalues Λ, and its {@link
     * KernelPcaMap#eigenvectors eigenvectors} ZVΛ^(−1/2).
     */
    public KernelPca uncentred() {
        return new KernelPca(features, components, false);
    }

    @Override
    public KernelPca seed(long seed) {
        return new KernelPca(features.seed(seed), components, centred);
    }

    @Override
    public KernelPcaMap fit(Matrix x) {
        TrainingData rows = TrainingData.withoutTargets(x);
        return fit(rows, rows.getSummary());
    }

    /** The components are the sample's. Each of its s rows stands for n/s, so the eigenvalues estimate those of all n. */
    @Override
    public KernelPcaMap fit(Matrix sample, ColumnSummary summary) {
        summary.checkSample(sample);
        double[] weights = new double[sample.rows()];
        Arrays.fill(weights, (double) summary.count() / sample.rows());
        return fit(TrainingData.withoutTargets(sample).withWeights(weights), summary);
    }

    private KernelPcaMap fit(TrainingData rows, ColumnSummary summary) {
        FeatureMap map = ValidatedRows.runWith(rows.x(), () -> features.fit(rows.x(), summary));
        KernelPcaStatistics statistics = KernelPcaStatistics.over(map).add(rows);
        KernelPcaMap pca = centred ? statistics.solve(components) : statistics.solveUncentred(components);
        // Under a frozen map the result is that of the statistics, signs included.
        return features instanceof FixedMapSpec
                ? pca
                : ComponentSigns.orientByRows(
                        pca, rows.x().selectRows(Indices.spread(rows.getRowCount(), MAX_SIGN_ROWS)));
    }

    static int checkComponents(int k) {
        return Checks.requireInRange("the number of components", k, 1, MAX_COMPONENTS);
    }

    @Override
    public String toString() {
        return components + (centred ? "" : " uncentred") + " principal components of " + features;
    }
}
