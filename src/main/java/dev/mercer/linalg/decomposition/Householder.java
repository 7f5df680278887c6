package dev.mercer.linalg.decomposition;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.internal.IntMath;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;

/**
 * Householder reflections H = I − vvᵀ, where ‖v‖² is 2, or 0 for the identity. A product Q = H₀H₁⋯ is kept as the rows
 * vⱼ of a block V that is zero below its diagonal.
 */
public final class Householder {
    /** Reflections that are applied together. */
    private static final int BLOCK = 64;

    private Householder() {}

    /**
     * Overwrites the single row x with the v for which xH = (β, 0, …, 0), and returns β. That is v ∝ x − βe₀, with β =
     * ∓‖x‖ opposite in sign to x₀ so that nothing cancels. Callers scale their matrix to make entries whose squares
     * underflow negligible; a tail of those alone is taken as zero.
     */
    public static double annihilate(MatrixView x) {
        double head = x.get(0, 0);
        double tail = x.columnRange(1, x.columns()).squaredNorm(0);
        if (tail < Double.MIN_NORMAL / EPSILON) {
            x.fill(0);
            return head;
        }
        double beta = -Math.copySign(Math.sqrt(head * head + tail), head);
        x.set(0, 0, head - beta);
        x.scale(1 / Math.sqrt(beta * (beta - head)));
        return beta;
    }

    /** X ← XQ. */
    static void times(MatrixView x, MatrixView v) {
        for (int first = 0; first < v.rows(); first += BLOCK) {
            timesRun(x, v, first, false);
        }
    }

    /** X ← XQᵀ. */
    public static void timesTransposed(MatrixView x, MatrixView v) {
        for (int first = IntMath.roundUp(v.rows(), BLOCK) - BLOCK; first >= 0; first -= BLOCK) {
            timesRun(x, v, first, true);
        }
    }

    /** Overwrites X, which has V's shape, with the first rows of Qᵀ. Reflection j leaves the rows before j as they are. */
    public static void firstRowsOfTransposed(MatrixView v, MatrixView x) {
        x.fill(0);
        x.addToDiagonal(1);
        if (v.rows() <= TriangularSolver.SMALLEST_SPLIT) {
            for (int i = 0; i < v.rows(); i++) {
                for (int j = i; j >= 0; j--) {
                    x.addToRow(i, -x.dot(i, v, j), v, j);
                }
            }
            return;
        }
        for (int first = IntMath.roundUp(v.rows(), BLOCK) - BLOCK; first >= 0; first -= BLOCK) {
            timesRun(x.rowRange(first, x.rows()), v, first, true);
        }
    }

    /**
     * A run of reflections multiplies out to I − VᵀTV, where T⁻¹ is the upper triangle of VVᵀ with ones on its diagonal
     * (Schreiber and Van Loan 1989; Puglisi 1992). So X ← X − (XVᵀ)·T·V, or the same with Tᵀ.
     */
    private static void timesRun(MatrixView x, MatrixView v, int first, boolean transposed) {
        MatrixView run = v.rowRange(first, Math.min(v.rows(), first + BLOCK)).columnRange(first, v.columns());
        MatrixView reached = x.columnRange(first, x.columns());
        MatrixView inverseT = BlockedGemm.times(run, run.transposed());
        for (int j = 0; j < run.rows(); j++) {
            inverseT.set(j, j, 1);
        }
        MatrixView y = BlockedGemm.times(reached, run.transposed()).transposed().copy();
        if (transposed) {
            TriangularSolver.solve(inverseT, y);
        } else {
            TriangularSolver.solveTransposed(inverseT, y);
        }
        BlockedGemm.multiplyAdd(-1, y.transposed(), run, reached);
    }

    /** Applies the reflection in row j of the block to its row i: x ← x − (x·v)v. */
    public static void reflect(MatrixView rows, int i, int j) {
        rows.addToRow(i, -rows.dot(i, rows, j), rows, j);
    }
}
