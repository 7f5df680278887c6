package dev.mercer.model.loss;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.InputRange;
import dev.mercer.internal.Checks;
import dev.mercer.internal.Indices;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Training rows of one target that only {@link BlockReduction}s can read, such as those of a cluster. */
public final class PartitionedRows implements TrainingRows {
    /** A partition's matrices for the preconditioner hold at most this many values (64 MiB), unless one is larger. */
    private static final long MAX_GRAM_VALUES = 1 << 23;

    /** The sample's rows on which feature statistics and changes of the scores are measured. */
    private static final int MAX_DESIGN_ROWS = 1024;

    private final BlockReduction.Runner runner;
    private final FeatureMap map;
    private final TrainingData sample;
    private final DesignMatrix design;
    private final RowBlock designRows;
    private final long rowCount;
    private final Totals totals;

    /**
     * Makes one pass, for the totals.
     *
     * @param map the runner's map, whose kernel must be bounded
     * @param sample some of the rows, among them those with the least and the greatest target. Labels are from 0 up.
     * @param range the range of all rows
     */
    public PartitionedRows(
            BlockReduction.Runner runner, FeatureMap map, TrainingData sample, InputRange range, boolean hasIntercept) {
        this.runner = runner;
        this.map = map;
        this.sample = sample;
        TrainingData selected = sample.selectRows(Indices.spread(sample.getRowCount(), MAX_DESIGN_ROWS));
        this.designRows = new RowBlock(
                selected.x().array(), selected.y().array(), selected.copyWeights(0, selected.getRowCount()), 0);
        this.design = new DesignMatrix(map, selected.x(), hasIntercept);
        int labelCount = sample.isLabelled()
                ? TrainingData.checkTargetCount(sample.getClasses()[sample.getTargetCount() - 1] + 1)
                : 0;
        double origin = sample.isLabelled() ? 0 : sample.computeTargetMeans()[0];
        double[] sums = runner.run((unused, block) -> sumTargets(block, origin, labelCount));
        this.rowCount = (long) sums[labelCount];
        double weight = Checks.finite("the total weight", sums[labelCount + 1]);
        double mean = sums[labelCount + 2] / weight;
        double deviation = Math.sqrt(Math.max(0, sums[labelCount + 3] / weight - mean * mean));
        double meanWeight = weight / (double) rowCount;
        int[] classes =
                IntStream.range(0, labelCount).filter(label -> sums[label] > 0).toArray();
        this.totals = new Totals(
                meanWeight,
                range,
                sample.isLabelled() ? 1 : TrainingData.findMinDeviation(new double[] {deviation}),
                classes,
                Arrays.stream(classes)
                        .mapToDouble(label -> sums[label] / meanWeight)
                        .toArray());
    }

    /** Returns the weight of each label, and then Σ 1, Σ w, Σ w·u and Σ w·u², where u = y − origin. */
    private static double[] sumTargets(RowBlock block, double origin, int labelCount) {
        double[] sums = new double[labelCount + 4];
        for (int i = 0; i < block.getTargets().length; i++) {
            double weight = block.getWeights()[i];
            double u = block.getTargets()[i] - origin;
            if (u >= 0 && u < labelCount) {
                sums[(int) u] += weight;
            }
            sums[labelCount]++;
            sums[labelCount + 1] += weight;
            sums[labelCount + 2] += weight * u;
            sums[labelCount + 3] += weight * u * u;
        }
        return sums;
    }

    /** Minimizes the loss, to the tolerance of a fit in memory. */
    public RidgeCoefficients solve(Loss loss, double penalty) {
        return new NewtonSolver(map, this, loss).solve(penalty, NewtonSolver.DEFAULT_TOLERANCE);
    }

    /** Returns the distinct labels, ascending, without copying them. */
    public int[] getClasses() {
        return totals.classes();
    }

    @Override
    public long getRowCount() {
        return rowCount;
    }

    @Override
    public Totals getTotals() {
        return totals;
    }

    @Override
    public DesignMatrix getDesign() {
        return design;
    }

    @Override
    public Matrix getTargets() {
        return sample.y();
    }

    @Override
    public RowObjective createObjective(int targetIndex, TargetEncoder encoder, double[] intercepts) {
        GramLayout layout = GramLayout.select(intercepts.length, design.getFeatureCount() + 1, MAX_GRAM_VALUES);
        BlockObjective.Problem problem =
                new BlockObjective.Problem(encoder, totals.meanWeight(), design.hasIntercept(), layout);
        return new PartitionedObjective(runner, problem, design, designRows, rowCount, intercepts);
    }
}
