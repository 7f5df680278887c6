package dev.mercer.evaluation.tuning;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import java.util.stream.IntStream;

/**
 * Finds the columns that affect the targets on their own, in any shape. Among many irrelevant columns the likelihood
 * has no gradient towards one whose effect is all curvature, but an analysis of variance over its quantiles shows it.
 */
final class ColumnScreening {
    private static final int MAX_BINS = 16;
    private static final int MIN_ROWS_PER_BIN = 8;

    /** A normal deviate that an irrelevant column exceeds with a probability of 3e-5. */
    private static final double MIN_DEVIATE = 4;

    private ColumnScreening() {}

    /** Returns for each column of x whether it explains a significant part of the centred targets y. */
    static boolean[] findRelevant(Matrix x, Matrix y) {
        int binCount = Math.min(MAX_BINS, x.rows() / MIN_ROWS_PER_BIN);
        boolean[] relevant = new boolean[x.columns()];
        IntStream.range(0, binCount < 2 ? 0 : x.columns())
                .forEach(j -> relevant[j] = computeDeviate(x.column(j), MatrixView.of(y), binCount) > MIN_DEVIATE);
        return relevant;
    }

    /**
     * For an irrelevant column, n times the between-bin fraction of the variance is about χ² with one degree of freedom
     * for each bin but one, and its cube root is about normal (Wilson and Hilferty 1931). Equal values share a bin.
     */
    private static double computeDeviate(double[] column, MatrixView y, int binCount) {
        int n = column.length;
        int[] order = RowOps.descending(column);
        MatrixView binSum = MatrixView.zeros(1, y.columns());
        double between = 0;
        int degrees = -1;
        for (int i = 0, first = 0; i < n; i++) {
            binSum.addToRow(0, 1, y, order[i]);
            if (i == n - 1 || (i + 1 - first >= n / binCount && column[order[i + 1]] != column[order[i]])) {
                between += binSum.squaredNorm(0) / (i + 1 - first);
                binSum.fill(0);
                first = i + 1;
                degrees++;
            }
        }
        if (degrees == 0) {
            return 0;
        }
        double variance = 2.0 / (9 * degrees);
        return (StrictMath.cbrt(n * between / y.sumOfSquares() / degrees) - 1 + variance) / Math.sqrt(variance);
    }
}
