package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.statistics.MomentAccumulator;
import dev.mercer.model.statistics.Moments;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.solver.Eigenbasis;

/**
 * All that {@link KernelPca} needs to know of its rows under one map: the mean and the scatter of their features, in
 * O(r²) memory however many there were. Mutable, and not thread-safe. A call that is refused changes nothing.
 *
 * <p>An update costs only the new rows and one eigendecomposition, and gives what a fit to all the rows would: {@code
 * statistics.add(x).solve(k)}.
 */
public final class KernelPcaStatistics implements Fitted {
    /** A feature is taken to be right to this share of the length of its row: 4ε. */
    private static final double FEATURE_ROUNDING = 0x1p-50;

    private final MomentAccumulator accumulator;

    private KernelPcaStatistics(MomentAccumulator accumulator) {
        this.accumulator = accumulator;
    }

    /** The statistics of no rows. The map has at most {@link KernelPca#MAX_COMPONENTS} features. */
    public static KernelPcaStatistics over(FeatureMap map) {
        return new KernelPcaStatistics(MomentAccumulator.create("kernel PCA", map, 0));
    }

    /** The statistics with these parts, of one or more rows. Each argument is what the method of its name returns. */
    public static KernelPcaStatistics of(
            FeatureMap map, double weight, double[] origin, double[] offset, Matrix scatter) {
        Checks.requireSize("origin", origin.length, map.outputs(), "values");
        return new KernelPcaStatistics(new MomentAccumulator(map, Moments.of(weight, weight, origin, offset, scatter)));
    }

    /** Adds rows with a weight of 1 each, and returns this. */
    public KernelPcaStatistics add(Matrix x) {
        return add(TrainingData.withoutTargets(x));
    }

    /** Adds rows with a weight of 0 or more each, and returns this. A weight of 2 counts as the row twice. */
    public KernelPcaStatistics add(Matrix x, double[] weights) {
        return add(TrainingData.withoutTargets(x).withWeights(weights));
    }

    KernelPcaStatistics add(TrainingData rows) {
        accumulator.add(rows);
        return this;
    }

    /** Adds all the rows of other statistics over an equal map, and returns this. */
    public KernelPcaStatistics merge(KernelPcaStatistics other) {
        accumulator.merge(other.accumulator);
        return this;
    }

    /** Multiplies the weight of every row so far by a factor from 0 to 1, and returns this. */
    public KernelPcaStatistics decay(double factor) {
        accumulator.moments().decay(factor);
        return this;
    }

    /** The first k principal components, in O(r³) time. The statistics stay as they are. */
    public KernelPcaMap solve(int k) {
        return components(k, true);
    }

    /** As {@link KernelPca#uncentred()}: the eigenpairs of ZᵀZ = scatter + weight·mean·meanᵀ. */
    public KernelPcaMap solveUncentred(int k) {
        return components(k, false);
    }

    /** The map whose features are summed. */
    public FeatureMap map() {
        return accumulator.map();
    }

    @Override
    public int inputs() {
        return map().inputs();
    }

    /** The total weight. */
    public double weight() {
        return accumulator.moments().weight();
    }

    /** A point near the mean of z, from which that mean is measured. */
    public double[] origin() {
        return accumulator.moments().origin();
    }

    /** The weighted mean of z, less the {@link #origin()}. */
    public double[] offset() {
        return accumulator.moments().offset();
    }

    /** Σ wᵢ(zᵢ − mean)(zᵢ − mean)ᵀ. Its trace is the sum of all eigenvalues. */
    public Matrix scatter() {
        return accumulator.moments().scatter().toMatrix();
    }

    private KernelPcaMap components(int k, boolean centred) {
        FeatureMap map = map();
        Moments moments = accumulator.moments();
        Matrix v = Matrix.zeros(map.outputs(), KernelPca.checkComponents(k));
        if (weight() == 0) {
            throw TrainingData.createZeroWeightException();
        }
        double[] mean = centred ? moments.mean() : new double[map.outputs()];
        // Centring removes the mean, but not the rounding that features of its size carry.
        double noise =
                FEATURE_ROUNDING * FEATURE_ROUNDING * MatrixView.row(mean).squaredNorm(0) * weight();
        Eigenbasis basis =
                moments.scatter().computeEigenbasis(centred ? 0 : weight(), MatrixView.row(moments.mean()), noise);
        double[] lambda = new double[k];
        int rank = 0;
        double floor = FEATURE_ROUNDING * FEATURE_ROUNDING * basis.value(0);
        for (; rank < Math.min(k, basis.size()) && basis.inverse(rank, 0) > 0 && basis.value(rank) > floor; rank++) {
            lambda[rank] = basis.value(rank);
        }
        MatrixView.of(v).columnRange(0, rank).copyFrom(basis.vectors().columnRange(0, rank));
        return ComponentSigns.orientByLandmarks(KernelPcaMap.of(map, mean, v, lambda));
    }
}
