package dev.mercer.linalg.decomposition;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;

/**
 * AP = QR by Householder reflections, taking the longest remaining column at each step (Businger and Golub 1965). It
 * works on Aᵀ, whose rows are those columns.
 */
public final class PivotedQr {
    private final MatrixView columns;
    private final int[] order;
    private final double[] diagonal;
    /** The squared length of what the reflections so far leave of each column. */
    private final double[] remaining;

    private int rank;

    /** Overwrites Aᵀ, which has no more rows than columns. Stops when no column has more than {@code cutoff} left. */
    public PivotedQr(MatrixView transposed, double cutoff) {
        columns = transposed;
        order = RowOps.inOrder(columns.rows());
        diagonal = new double[columns.rows()];
        remaining = RowOps.squaredNorms(columns);
        while (rank < columns.rows()) {
            int pivot = longest();
            if (Math.sqrt(remaining[pivot]) <= cutoff) {
                break;
            }
            eliminate(rank++, pivot);
        }
    }

    /** The number of reflections, and of rows in R. */
    public int rank() {
        return rank;
    }

    /** Column j of AP is column {@code order()[j]} of A. */
    public int[] order() {
        return order.clone();
    }

    /** Overwrites a block with R. */
    public void copyUpperTo(MatrixView r) {
        r.copyFrom(columns.columnRange(0, rank).transposed());
        r.clearLower();
        for (int j = 0; j < rank; j++) {
            r.set(j, j, diagonal[j]);
        }
    }

    /** X ← XQᵀ. The reflections share their memory with R, which this erases. */
    public void timesQTransposed(MatrixView x) {
        MatrixView v = columns.rowRange(0, rank);
        v.clearLower();
        Householder.timesTransposed(x, v);
    }

    private int longest() {
        int best = rank;
        for (int i = rank + 1; i < remaining.length; i++) {
            if (remaining[i] > remaining[best]) {
                best = i;
            }
        }
        return best;
    }

    private void eliminate(int j, int pivot) {
        RowOps.swap(columns, j, pivot);
        int index = order[j];
        order[j] = order[pivot];
        order[pivot] = index;
        MatrixView rest = columns.columnRange(j, columns.columns());
        MatrixView beyond = rest.columnRange(1, rest.columns());
        diagonal[j] = Householder.annihilate(rest.rowRange(j, j + 1));
        for (int i = j + 1; i < rest.rows(); i++) {
            Householder.reflect(rest, i, j);
            remaining[i] = beyond.squaredNorm(i);
        }
    }
}
