package dev.mercer.evaluation.tuning;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.Scaling;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;

/**
 * Standardization that a few wild values cannot spoil. They inflate a column's deviation until its other values are
 * too close for any length scale to part. Such a column is measured by the central 98% of its values instead.
 */
final class RobustScaling {
    private static final double TRIMMED = 0.01;
    /** Skewed columns lose up to about half their deviation with their tails, and only outliers cause this much more. */
    private static final double SQUEEZED = 1.0 / 8;
    /** Wild values are drawn in to here, in deviations of the bulk, where they are still far from all the others. */
    private static final double FARTHEST = 1e3;

    private RobustScaling() {}

    /**
     * Overwrites standardized rows, dividing each squeezed column by the deviation of its bulk. Returns those divisors,
     * with 1 for every other column.
     */
    static double[] spreadOut(Matrix x) {
        double[] shares = DoubleArrays.ones(x.columns());
        int cut = (int) Math.ceil(TRIMMED * x.rows());
        for (int j = 0; j < shares.length && x.rows() > 10 * cut; j++) {
            double[] sorted = x.column(j);
            Arrays.sort(sorted);
            // A column that is constant in its bulk keeps the deviation 1.
            Scaling bulk = ColumnSummary.of(
                            Matrix.wrap(sorted, sorted.length, 1).rowRange(cut, sorted.length - cut))
                    .scaling();
            double mean = bulk.means()[0];
            double deviation = bulk.deviations()[0];
            if (deviation < SQUEEZED) {
                shares[j] = deviation;
                for (int i = 0; i < x.rows(); i++) {
                    x.set(i, j, Math.max(-FARTHEST, Math.min(FARTHEST, (x.get(i, j) - mean) / deviation)));
                }
            }
        }
        return shares;
    }
}
