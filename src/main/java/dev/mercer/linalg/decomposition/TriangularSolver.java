package dev.mercer.linalg.decomposition;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;

/**
 * Solves with an upper triangular U, reading nothing below its diagonal. Each solve splits U in two, so that nearly
 * all the work is a product with the rectangle U₁₂ between the halves.
 */
public final class TriangularSolver {
    /** Only a larger order may be {@link #split}. */
    static final int SMALLEST_SPLIT = 12;

    private static final int INVERSE_COLUMNS = 96;

    private TriangularSolver() {}

    /** B ← U⁻¹B, by back substitution. */
    public static void solve(MatrixView u, MatrixView b) {
        int n = u.rows();
        if (n <= SMALLEST_SPLIT) {
            substituteBackward(u, b);
            return;
        }
        int half = split(n);
        solve(u.square(half, n), b.rowRange(half, n));
        BlockedGemm.multiplyAdd(-1, corner(u, half), b.rowRange(half, n), b.rowRange(0, half));
        solve(u.square(0, half), b.rowRange(0, half));
    }

    /** B ← U⁻ᵀB, by forward substitution. */
    public static void solveTransposed(MatrixView u, MatrixView b) {
        int n = u.rows();
        if (n <= SMALLEST_SPLIT) {
            substituteForward(u, b);
            return;
        }
        int half = split(n);
        solveTransposed(u.square(0, half), b.rowRange(0, half));
        BlockedGemm.multiplyAdd(-1, corner(u, half).transposed(), b.rowRange(0, half), b.rowRange(half, n));
        solveTransposed(u.square(half, n), b.rowRange(half, n));
    }

    /** A new block U⁻¹. It is upper triangular too, so columns up to j need only U's leading j × j square. */
    public static MatrixView inverse(MatrixView u) {
        int n = u.rows();
        MatrixView inverse = MatrixView.zeros(n, n);
        inverse.addToDiagonal(1);
        int tasks = IntMath.ceilDiv(n, INVERSE_COLUMNS);
        Parallel.forEach(tasks, (double) n * n * n / 3, () -> task -> {
            int left = (tasks - 1 - task) * INVERSE_COLUMNS;
            int right = Math.min(n, left + INVERSE_COLUMNS);
            solve(u.square(0, right), inverse.rowRange(0, right).columnRange(left, right));
        });
        return inverse;
    }

    // The loops are apart from the recursion, which would otherwise become hot and occupy C2 for a second.
    private static void substituteBackward(MatrixView u, MatrixView b) {
        for (int i = u.rows() - 1; i >= 0; i--) {
            for (int k = i + 1; k < u.rows(); k++) {
                b.addToRow(i, -u.get(i, k), b, k);
            }
            b.scaleRow(i, 1 / u.get(i, i));
        }
    }

    private static void substituteForward(MatrixView u, MatrixView b) {
        for (int i = 0; i < u.rows(); i++) {
            for (int k = 0; k < i; k++) {
                b.addToRow(i, -u.get(k, i), b, k);
            }
            b.scaleRow(i, 1 / u.get(i, i));
        }
    }

    /** About half of n, in whole tiles. */
    static int split(int n) {
        return IntMath.roundUp(n / 2, SMALLEST_SPLIT);
    }

    /** The rectangle above the diagonal between the two halves. */
    static MatrixView corner(MatrixView u, int half) {
        return u.rowRange(0, half).columnRange(half, u.columns());
    }
}
