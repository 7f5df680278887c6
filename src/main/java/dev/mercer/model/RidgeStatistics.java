package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.InputRange;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ridge.NormalEquations;
import dev.mercer.model.ridge.PolynomialRankCheck;
import dev.mercer.model.statistics.KernelDiagonalCheck;
import dev.mercer.model.statistics.MomentAccumulator;
import dev.mercer.model.statistics.Moments;
import dev.mercer.model.statistics.ScatterMatrix;
import dev.mercer.model.statistics.TrainingData;
import java.util.Optional;

/**
 * All that {@link Ridge} needs to know of its rows under one map: the mean and the scatter of the rows v = (z, y), in
 * O(r²) memory however many there were. Mutable, and not thread-safe. A call that is refused changes nothing.
 *
 * <p>Under a linear or polynomial kernel, solving throws while some rows are lost in the rounding error of far larger
 * ones. That depends on all the rows and their current weights, and not on the calls that added them.
 *
 * <p>A daily refit under a frozen map costs only the new rows: {@code statistics.decay(0.99).add(x, y).solve(λ)}.
 */
public final class RidgeStatistics implements Fitted {
    private final MomentAccumulator accumulator;
    private final KernelDiagonalCheck outliers;
    private Optional<InputRange> range;

    private RidgeStatistics(MomentAccumulator accumulator, KernelDiagonalCheck outliers, Optional<InputRange> range) {
        this.outliers = outliers;
        this.accumulator = accumulator;
        this.range = range;
    }

    /** The statistics of no rows, for one target. The map has at most 32,768 features. */
    public static RidgeStatistics over(FeatureMap map) {
        return over(map, 1);
    }

    /** The statistics of no rows, for up to 4,096 targets. */
    public static RidgeStatistics over(FeatureMap map, int targets) {
        MomentAccumulator accumulator =
                MomentAccumulator.create("ridge regression", map, TrainingData.checkTargetCount(targets));
        return new RidgeStatistics(accumulator, new KernelDiagonalCheck(), Optional.empty());
    }

    /** The statistics with these parts and no {@link #histogram()}: every row is taken to have the mean ‖z‖². */
    public static RidgeStatistics of(
            FeatureMap map,
            double count,
            double weight,
            double[] origin,
            double[] offset,
            Matrix scatter,
            InputRange range) {
        RidgeStatistics statistics = of(map, count, weight, origin, offset, scatter, range, Matrix.zeros(0, 3));
        if (KernelDiagonalCheck.appliesTo(map.exactKernel())) {
            double[] mean = statistics.accumulator.moments().mean();
            double meanSquaredNorm = 0;
            for (int j = 0; j < map.outputs(); j++) {
                meanSquaredNorm += mean[j] * mean[j] + scatter.get(j, j) / weight;
            }
            statistics.outliers.addRows(meanSquaredNorm, count, weight);
        }
        return statistics;
    }

    /** The statistics with these parts, of one or more rows. Each argument is what the method of its name returns. */
    public static RidgeStatistics of(
            FeatureMap map,
            double count,
            double weight,
            double[] origin,
            double[] offset,
            Matrix scatter,
            InputRange range,
            Matrix histogram) {
        TrainingData.checkTargetCount(origin.length - map.outputs());
        Checks.requireSize("the range", range.columns(), map.inputs(), "columns");
        Moments moments = Moments.of(count, weight, origin, offset, scatter);
        return new RidgeStatistics(
                new MomentAccumulator(map, moments), KernelDiagonalCheck.of(histogram), Optional.of(range));
    }

    /** Adds rows with a weight of 1 each, and returns this. */
    public RidgeStatistics add(Matrix x, double[] y) {
        return add(TrainingData.of(x, y));
    }

    /** Adds rows with a weight of 0 or more each, and returns this. */
    public RidgeStatistics add(Matrix x, double[] y, double[] weights) {
        return add(TrainingData.of(x, y).withWeights(weights));
    }

    /** Adds rows with a column of y for each target, and returns this. */
    public RidgeStatistics add(Matrix x, Matrix y) {
        return add(TrainingData.of(x, y));
    }

    /** Adds weighted rows with a column of y for each target, and returns this. */
    public RidgeStatistics add(Matrix x, Matrix y, double[] weights) {
        return add(TrainingData.of(x, y).withWeights(weights));
    }

    RidgeStatistics add(TrainingData data) {
        Checks.requireSize("y", data.getTargetCount(), targets(), "targets");
        Checks.requireSize("x", data.x().columns(), inputs(), "columns");
        KernelDiagonalCheck added = KernelDiagonalCheck.of(map().exactKernel(), data);
        accumulator.add(data);
        outliers.merge(added);
        if (data.getRowCount() > 0) {
            widen(data.getSummary().range());
        }
        return this;
    }

    /** Adds all the rows of other statistics over an equal map, and returns this. */
    public RidgeStatistics merge(RidgeStatistics other) {
        accumulator.merge(other.accumulator);
        outliers.merge(other.outliers);
        other.range.ifPresent(this::widen);
        return this;
    }

    /** Multiplies the weight of every row so far by a factor from 0 to 1, and returns this. */
    public RidgeStatistics decay(double factor) {
        accumulator.moments().decay(factor);
        outliers.decay(factor);
        if (accumulator.moments().weight() == 0) {
            range = Optional.empty();
        }
        return this;
    }

    /** The model for this penalty, with {@link Intercept#defaultFor the kernel's default} intercept. */
    public RidgeModel solve(double penalty) {
        return solve(penalty, defaultIntercept());
    }

    /** The model of the one target for this penalty and intercept, in O(r³) time. The statistics stay as they are. */
    public RidgeModel solve(double penalty, Intercept intercept) {
        return RidgeModel.from(equations(intercept).solve(penalty));
    }

    /** The model of all targets, with the kernel's default intercept. */
    public MultiRidgeModel solveAll(double penalty) {
        return solveAll(penalty, defaultIntercept());
    }

    /** The model of all targets. */
    public MultiRidgeModel solveAll(double penalty, Intercept intercept) {
        return MultiRidgeModel.from(equations(intercept).solve(penalty));
    }

    /** The solutions for all penalties, with the kernel's default intercept. */
    public RidgePath path() {
        return path(defaultIntercept());
    }

    /** The solutions for all penalties, from one eigendecomposition. Rows added later do not change it. */
    public RidgePath path(Intercept intercept) {
        return new RidgePath(equations(accumulator.moments().scatter(), intercept));
    }

    /** The map whose features are summed. */
    public FeatureMap map() {
        return accumulator.map();
    }

    @Override
    public int inputs() {
        return map().inputs();
    }

    /** The number of targets. */
    public int targets() {
        return accumulator.getTargetCount();
    }

    /** The number of rows with a weight above 0. It decays as their weight does. */
    public double count() {
        return accumulator.moments().count();
    }

    /** The total weight. */
    public double weight() {
        return accumulator.moments().weight();
    }

    /** A point near the mean of v. The mean is kept as its distance from here, so that values near 1e9 lose nothing. */
    public double[] origin() {
        return accumulator.moments().origin();
    }

    /** The weighted mean of v, less the {@link #origin()}. */
    public double[] offset() {
        return accumulator.moments().offset();
    }

    /** Σ wᵢ(vᵢ − mean)(vᵢ − mean)ᵀ. */
    public Matrix scatter() {
        return accumulator.moments().scatter().toMatrix();
    }

    /** The range of the rows; empty exactly when the total weight is 0. */
    public Optional<InputRange> range() {
        return range;
    }

    /**
     * The distribution of k(x, x), which solving checks for outliers. Each row of the matrix is a bin: its lower bound,
     * a power of two; its number of rows, which does not decay; and their weight. The matrix has no rows unless the
     * kernel has a linear or polynomial term.
     */
    public Matrix histogram() {
        return outliers.toMatrix();
    }

    /** The equations of rows that are all at hand, so that a check can name a row. The caller checks for lost terms. */
    static NormalEquations createEquations(FeatureMap map, TrainingData data, Intercept intercept) {
        RidgeStatistics statistics = over(map, data.getTargetCount()).add(data);
        data.getTotalWeight(); // throws if it is 0
        statistics.outliers.checkRows(map.exactKernel(), data);
        Moments moments = statistics.accumulator.moments();
        return new NormalEquations(
                map, moments, moments.scatter().toDense(), data.getSummary().range(), intercept);
    }

    /** With the scatter formed even for few rows: Cholesky on it is accurate however the features are scaled. */
    NormalEquations equations(Intercept intercept) {
        return equations(accumulator.moments().scatter().toDense(), intercept);
    }

    private NormalEquations equations(ScatterMatrix scatter, Intercept intercept) {
        outliers.checkHistogram();
        InputRange known = range.orElseThrow(TrainingData::createZeroWeightException);
        PolynomialRankCheck.checkRange(map(), known, intercept);
        return new NormalEquations(map(), accumulator.moments(), scatter, known, intercept);
    }

    private Intercept defaultIntercept() {
        return Intercept.defaultFor(map().exactKernel());
    }

    private void widen(InputRange added) {
        range = Optional.of(range.isEmpty() ? added : range.get().union(added));
    }
}
