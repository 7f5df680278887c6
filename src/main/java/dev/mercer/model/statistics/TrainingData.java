package dev.mercer.model.statistics;

import dev.mercer.features.ColumnSummary;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Validated training rows, each with a positive weight and with targets, a label or neither. Labels are encoded one
 * against the rest: each class is a target that is 1 on its own rows and −1 on the others. The caller's arrays are
 * shared unless rows are selected or removed. Not thread-safe, since the summary is computed lazily.
 */
public final class TrainingData {
    /** Bounds the scatter, which has a row and a column for each target too. */
    public static final int MAX_TARGETS = 4096;

    private final Matrix x;
    /** The targets, or one column of labels. */
    private final Matrix y;
    /** The distinct labels, ascending; empty unless the rows are labelled. */
    private final int[] classes;
    /** Null if all are 1. */
    private final double[] weights;
    /** The index of each row in the caller's arrays; null unless rows of weight 0 were removed. */
    private int[] sourceIndices;
    /** Null until it is first needed. */
    private ColumnSummary summary;

    private TrainingData(Matrix x, ColumnSummary summary, Matrix y, boolean labelled, double[] weights) {
        this.x = x;
        this.summary = summary;
        this.y = y;
        this.weights = weights;
        this.classes = IntStream.range(0, labelled ? y.rows() : 0)
                .map(i -> (int) y.get(i, 0))
                .distinct()
                .sorted()
                .toArray();
    }

    /** Validates rows that have no targets. In every factory, computing the summary is the check that x is finite. */
    public static TrainingData withoutTargets(Matrix x) {
        return new TrainingData(x, ColumnSummary.of(x), Matrix.zeros(x.rows(), 0), false, null);
    }

    /** Validates rows with one target each. */
    public static TrainingData of(Matrix x, double[] y) {
        ColumnSummary summary = ColumnSummary.of(x);
        Checks.requireSize("y", y.length, x.rows(), "values");
        return new TrainingData(x, summary, Matrix.wrap(Checks.finite("y", y), y.length, 1), false, null);
    }

    /** Validates rows with a column of y for each target. */
    public static TrainingData of(Matrix x, Matrix y) {
        ColumnSummary summary = ColumnSummary.of(x);
        Checks.requireSize("y", y.rows(), x.rows(), "rows");
        checkTargetCount(MatrixChecks.requireFiniteNonEmpty("y", y).columns());
        return new TrainingData(x, summary, y, false, null);
    }

    /** Validates rows with a label each. */
    public static TrainingData ofLabels(Matrix x, int[] labels) {
        ColumnSummary summary = ColumnSummary.of(x);
        Checks.requireSize("labels", labels.length, x.rows(), "values");
        double[] values = Arrays.stream(labels).asDoubleStream().toArray();
        return new TrainingData(x, summary, Matrix.wrap(values, values.length, 1), true, null);
    }

    /** Copies the rows of one or more batches, each with one target. */
    public static TrainingData concatenate(List<TrainingData> batches) {
        int rowCount = batches.stream().mapToInt(TrainingData::getRowCount).sum();
        Matrix x = Matrix.zeros(rowCount, batches.get(0).x.columns());
        Matrix y = Matrix.zeros(rowCount, 1);
        double[] weights = new double[rowCount];
        int row = 0;
        for (TrainingData batch : batches) {
            MatrixView.of(x).rowRange(row, row + batch.x.rows()).copyFrom(MatrixView.of(batch.x));
            for (int i = 0; i < batch.x.rows(); i++, row++) {
                y.set(row, 0, batch.getTarget(i, 0));
                weights[row] = batch.getWeight(i);
            }
        }
        return new TrainingData(x, null, y, false, weights);
    }

    /** Returns {@code targetCount} if it is from 1 to 4,096, and throws otherwise. */
    public static int checkTargetCount(int targetCount) {
        return Checks.requireInRange("the number of targets or classes", targetCount, 1, MAX_TARGETS);
    }

    /** Creates the exception for a fit whose total weight is 0. */
    public static IllegalArgumentException createZeroWeightException() {
        return new IllegalArgumentException(
                "there are no rows with a weight above 0; the total weight must be positive");
    }

    /** Applies the weights and removes the rows of weight 0, which may leave no rows. */
    public TrainingData withWeights(double[] weights) {
        Checks.requireSize("weights", weights.length, x.rows(), "values");
        boolean hasZeroWeight = false;
        for (int i = 0; i < weights.length; i++) {
            hasZeroWeight |= weights[i] == 0;
            if (!(weights[i] >= 0 && Double.isFinite(weights[i]))) {
                Checks.nonNegative("weights[" + i + "]", weights[i]);
            }
        }
        TrainingData all = new TrainingData(x, summary, y, isLabelled(), weights);
        if (!hasZeroWeight) {
            return all;
        }
        int[] indices =
                IntStream.range(0, weights.length).filter(i -> weights[i] > 0).toArray();
        TrainingData selected = all.selectRows(indices);
        selected.sourceIndices = indices;
        return selected;
    }

    /** Copies the listed rows. The result has only the classes that occur among them. */
    public TrainingData selectRows(int... rows) {
        double[] selectedWeights =
                Arrays.stream(rows).mapToDouble(this::getWeight).toArray();
        return new TrainingData(x.selectRows(rows), null, y.selectRows(rows), isLabelled(), selectedWeights);
    }

    /** Copies the listed rows with their labels encoded as targets, so that every class keeps its column. */
    public TrainingData selectRowsAsTargets(int... rows) {
        TrainingData selected = selectRows(rows);
        Matrix targets = Matrix.zeros(rows.length, getTargetCount());
        Arrays.setAll(targets.array(), k -> getTarget(rows[k / targets.columns()], k % targets.columns()));
        return new TrainingData(selected.x, null, targets, false, selected.weights);
    }

    /** Returns the rows, without copying them. */
    public Matrix x() {
        return x;
    }

    /** Returns the targets, or the labels as one column, without copying or encoding them. */
    public Matrix y() {
        return y;
    }

    /** Returns the number of rows. */
    public int getRowCount() {
        return x.rows();
    }

    /** Returns the row's index in the caller's arrays, for error messages. */
    public int getSourceIndex(int row) {
        return sourceIndices == null ? row : sourceIndices[row];
    }

    /** Returns the unweighted summary of {@link #x}. Throws if every weight was 0. */
    public ColumnSummary getSummary() {
        if (x.rows() == 0) {
            throw createZeroWeightException();
        }
        if (summary == null) {
            summary = ColumnSummary.of(x);
            if (sourceIndices != null) {
                summary = summary.withSourceIndices(
                        Arrays.stream(sourceIndices).asLongStream().toArray());
            }
        }
        return summary;
    }

    /** Returns whether the rows have labels. */
    public boolean isLabelled() {
        return classes.length > 0;
    }

    /** Returns the distinct labels, ascending, without copying them. */
    public int[] getClasses() {
        return classes;
    }

    /** Returns the number of targets, which for labelled rows is the number of classes. */
    public int getTargetCount() {
        return isLabelled() ? classes.length : y.columns();
    }

    /** Returns one target of one row. */
    public double getTarget(int row, int target) {
        return getTarget(row, target, classes);
    }

    /** Returns one target of one row, with its label encoded for a model of {@code modelClasses}. */
    public double getTarget(int row, int target, int[] modelClasses) {
        if (!isLabelled()) {
            return y.get(row, target);
        }
        return y.get(row, 0) == modelClasses[target] ? 1 : -1;
    }

    /** Copies the targets of rows {@code from} to {@code to − 1}, with a column for each target. */
    public Matrix copyTargets(int from, int to) {
        Matrix copy = Matrix.zeros(to - from, getTargetCount());
        for (int i = from; i < to; i++) {
            for (int t = 0; t < copy.columns(); t++) {
                copy.set(i - from, t, getTarget(i, t));
            }
        }
        return copy;
    }

    /** Returns the weight of one row. */
    public double getWeight(int row) {
        return weights == null ? 1 : weights[row];
    }

    /** Copies the weights of rows {@code from} to {@code to − 1}. */
    public double[] copyWeights(int from, int to) {
        return IntStream.range(from, to).mapToDouble(this::getWeight).toArray();
    }

    /** Returns the sum of the weights. Throws if it is 0 or overflows. */
    public double getTotalWeight() {
        if (x.rows() == 0) {
            throw createZeroWeightException();
        }
        return Checks.finite(
                "the total weight",
                weights == null ? x.rows() : Arrays.stream(weights).sum());
    }

    /** Returns the weighted mean of each target. */
    public double[] computeTargetMeans() {
        return centre(MatrixView.of(copyTargets(0, x.rows()))).toMatrix().array();
    }

    /** Returns the weighted standard deviation of each target, which is not finite if its variance overflows. */
    public double[] computeTargetDeviations() {
        MatrixView targets = MatrixView.of(copyTargets(0, x.rows()));
        centre(targets);
        double total = getTotalWeight();
        double[] variances = new double[targets.columns()];
        for (int i = 0; i < targets.rows(); i++) {
            for (int t = 0; t < variances.length; t++) {
                variances[t] += getWeight(i) / total * targets.get(i, t) * targets.get(i, t);
            }
        }
        return Arrays.stream(variances).map(Math::sqrt).toArray();
    }

    /** Returns the least of {@link #computeTargetDeviations()}, as {@link #findMinDeviation} does. */
    public double computeMinTargetDeviation() {
        return findMinDeviation(computeTargetDeviations());
    }

    /** Returns the least of the deviations, counting one that is not finite as 0. */
    public static double findMinDeviation(double[] deviations) {
        return Arrays.stream(deviations)
                .map(value -> Double.isFinite(value) ? value : 0)
                .min()
                .orElse(0);
    }

    /**
     * Subtracts the weighted mean from a block that has a row for each row of x, and returns it. The second pass averages
     * the residuals of the first, which keeps the mean accurate for values far from 0.
     */
    public MatrixView centre(MatrixView values) {
        double total = getTotalWeight();
        MatrixView mean = MatrixView.zeros(1, values.columns());
        for (int pass = 0; pass < 2; pass++) {
            double[] correction = new double[values.columns()];
            for (int i = 0; i < values.rows(); i++) {
                MatrixView.row(correction).addToRow(0, getWeight(i) / total, values, i);
            }
            values.addToRows(-1, correction);
            mean.addToRows(1, correction);
        }
        return mean;
    }

    /** Multiplies each row of a block by the square root of that row's weight. */
    public void scaleByRootWeights(MatrixView values) {
        for (int i = 0; i < values.rows(); i++) {
            values.scaleRow(i, Math.sqrt(getWeight(i)));
        }
    }
}
