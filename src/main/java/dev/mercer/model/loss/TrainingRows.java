package dev.mercer.model.loss;

import dev.mercer.features.InputRange;
import dev.mercer.linalg.Matrix;

/** The rows of a {@link NewtonSolver}, in memory or in partitions. */
interface TrainingRows {
    /** The weighted statistics of all rows. {@code classWeights} are in units of the mean weight, in the order of the classes. */
    @SuppressWarnings("ArrayRecordComponent") // never compared or changed
    record Totals(double meanWeight, InputRange range, double targetDeviation, int[] classes, double[] classWeights) {}

    long getRowCount();

    Totals getTotals();

    /** Returns the design matrix of all rows or of a sample, for its shape and its feature statistics. */
    DesignMatrix getDesign();

    /** Returns the targets of all rows or of a sample, with a column for each target. */
    Matrix getTargets();

    /** Creates the objective of one column of the targets, at β = 0 and these intercepts. */
    RowObjective createObjective(int targetIndex, TargetEncoder encoder, double[] intercepts);
}
