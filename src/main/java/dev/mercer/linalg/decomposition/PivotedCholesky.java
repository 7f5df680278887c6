package dev.mercer.linalg.decomposition;

import static dev.mercer.simd.Simd.NR;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.IntMath;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;

/**
 * PᵀAP = UᵀU + S for a symmetric A, taking the largest remaining diagonal entry as each pivot. It stops when none is
 * above a cut-off, which leaves U with {@code rank} rows and S, the Schur complement, in the lower right corner. For a
 * positive semidefinite A no entry of S exceeds the cut-off, apart from rounding.
 */
public final class PivotedCholesky {
    private static final int BLOCK = 48;

    private final MatrixView a;
    private final int n;
    private final int[] order;
    /** The position that was exchanged with j at step j. */
    private final int[] exchanged;
    /** The diagonal of the Schur complement. The rest of it is brought up to date once a block. */
    private final double[] diagonal;

    private int rank;

    private PivotedCholesky(MatrixView a) {
        this.a = a;
        this.n = a.rows();
        this.order = new int[n];
        this.exchanged = new int[n];
        this.diagonal = new double[n];
        for (int i = 0; i < n; i++) {
            order[i] = i;
            diagonal[i] = a.get(i, i);
        }
    }

    /** Overwrites A with U and S, reading only its upper triangle. */
    public static PivotedCholesky inPlace(MatrixView a, double cutoff) {
        PivotedCholesky factor = new PivotedCholesky(a);
        factor.eliminate(cutoff);
        return factor;
    }

    /** The number of pivots taken. */
    public int rank() {
        return rank;
    }

    /** The permutation: row and column i of PᵀAP are row and column {@code order()[i]} of A. */
    public int[] order() {
        return order.clone();
    }

    /** U, which is rank × n and zero below its diagonal. */
    public MatrixView upper() {
        return a.rowRange(0, rank);
    }

    /** The largest magnitude in S, on or off its diagonal; NaN if the elimination overflowed. */
    public double largestRemainder() {
        MatrixView remainder = a.square(rank, n);
        return Double.isNaN(remainder.sumOfSquares()) ? Double.NaN : remainder.largestMagnitude();
    }

    private void eliminate(double cutoff) {
        boolean more = true;
        while (more && rank < n) {
            int first = rank;
            while (more && rank < Math.min(n, first + BLOCK)) {
                int pivot = largestDiagonal();
                more = diagonal[pivot] > cutoff;
                if (more) {
                    exchange(first, rank, pivot);
                    finishRow(first, rank++);
                }
            }
            BlockedGemm.addGramUpper(-1, a.rowRange(first, rank).columnRange(rank, n), a.square(rank, n));
        }
        // Rows of earlier blocks were left out of the exchanges; they catch up here, each while it is in cache.
        for (int i = 0; i < rank; i++) {
            for (int j = (i / BLOCK + 1) * BLOCK; j < rank; j++) {
                swap(a.getIndex(i, j), a.getIndex(i, exchanged[j]));
            }
        }
        a.clearLower();
    }

    private int largestDiagonal() {
        int best = rank;
        double largest = diagonal[rank];
        for (int i = rank + 1; i < n; i++) {
            if (diagonal[i] > largest) {
                largest = diagonal[i];
                best = i;
            }
        }
        return best;
    }

    /** Exchanges rows and columns j and p ≥ j of the symmetric matrix that the upper triangle stands for. */
    private void exchange(int first, int j, int p) {
        exchanged[j] = p;
        int index = order[j];
        order[j] = order[p];
        order[p] = index;
        double pivot = diagonal[p];
        diagonal[p] = diagonal[j];
        diagonal[j] = pivot;
        swap(a.getIndex(j, j), a.getIndex(p, p));
        for (int i = first; i < j; i++) {
            swap(a.getIndex(i, j), a.getIndex(i, p));
        }
        for (int i = j + 1; i < p; i++) {
            swap(a.getIndex(j, i), a.getIndex(i, p));
        }
        for (int i = p + 1; i < n; i++) {
            swap(a.getIndex(j, i), a.getIndex(p, i));
        }
    }

    /** uⱼ = (aⱼ − Σₖ uₖⱼ·uₖ)/√pivot, over the rows k of this block, which the rest of A has not yet lost. */
    private void finishRow(int first, int j) {
        double[] v = a.array();
        // Panels are laid from the right, so the leftmost may spill below the diagonal, where nothing is kept.
        int panels = Math.min(IntMath.ceilDiv(n - j, NR), n / NR);
        int end = n - panels * NR;
        int target = a.getIndex(j, end);
        OPS.multiplyRow(
                n - end,
                j - first,
                -1,
                v,
                a.getIndex(first, j),
                a.getRowStride(),
                v,
                a.getIndex(first, end),
                a.getRowStride(),
                NR,
                v,
                target,
                NR,
                v,
                target);
        for (int k = first; k < j && end > j; k++) {
            OPS.axpy(end - j, -a.get(k, j), v, a.getIndex(k, j), v, a.getIndex(j, j));
        }
        double root = Math.sqrt(diagonal[j]);
        a.columnRange(j, n).scaleRow(j, 1 / root);
        a.set(j, j, root);
        for (int i = j + 1, row = a.getIndex(j); i < n; i++) {
            diagonal[i] -= v[row + i] * v[row + i];
        }
    }

    private void swap(int p, int q) {
        double[] v = a.array();
        double held = v[p];
        v[p] = v[q];
        v[q] = held;
    }
}
