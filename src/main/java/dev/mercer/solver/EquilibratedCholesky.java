package dev.mercer.solver;

import static dev.mercer.internal.Precision.EPSILON;
import static dev.mercer.internal.Precision.ROOT_EPSILON;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.PivotedCholesky;
import dev.mercer.linalg.decomposition.TriangularSolver;
import dev.mercer.linalg.gemm.PackedMatrix;
import java.util.Arrays;

/**
 * The pivoted Cholesky factorization of a kernel matrix W at unit diagonal: D^(−1/2)·(W + ηI)·D^(−1/2) = UᵀU on the
 * pivots, where D is the diagonal of W + ηI. Without that scaling, one large row would push all other pivots below the
 * cut-off.
 */
public final class EquilibratedCholesky {
    /** Smaller relative pivots are mostly the rounding of kernel values, and would let ‖z‖² exceed k(x, x). */
    public static final double MIN_PIVOT = 1e-12;

    /** √ε. Elimination amplifies the rounding in a semidefinite W, but leaves it far below this. */
    public static final double SEMIDEFINITE_TOLERANCE = ROOT_EPSILON;

    /** Divided by this fraction of W's largest entry, the rounding of that entry is still below {@link #MIN_PIVOT}. */
    private static final double RELATIVE_DIAGONAL_FLOOR = 1e-3;

    private final PivotedCholesky factor;
    /** The diagonal of D^(−1/2). */
    private final double[] scales;

    private EquilibratedCholesky(Matrix w, double eta, double diagonalFloor) {
        MatrixView scaled = MatrixView.of(w).copy();
        double[] diagonal = new double[w.rows()];
        scales = new double[w.rows()];
        Arrays.setAll(diagonal, i -> Math.max(w.get(i, i) + eta, Math.max(diagonalFloor, Double.MIN_NORMAL)));
        Arrays.setAll(scales, i -> 1 / Math.sqrt(diagonal[i]));
        scaled.scaleSymmetrically(scales);
        for (int i = 0; i < scales.length; i++) {
            // Exactly 1 above the floor, so that rounding does not choose the first pivot.
            scaled.set(i, i, (w.get(i, i) + eta) / diagonal[i]);
        }
        factor = PivotedCholesky.inPlace(scaled, getCutoff());
    }

    /** Throws an {@link IllegalArgumentException} unless the kernel matrix w is symmetric and semidefinite. O(m³). */
    public static void requirePositiveSemidefinite(Matrix w) {
        factorize(w, 0);
    }

    /**
     * Factorizes W + ηI, and throws unless it is symmetric and positive semidefinite. The scaling magnifies a k(x, x)
     * that has underflowed or cancelled to rounding noise, until W may appear indefinite, so a failure is retried with a
     * floor on D. An indefinite W can leave a zero diagonal, so the whole Schur complement is checked.
     */
    public static EquilibratedCholesky factorize(Matrix w, double eta) {
        requireSymmetric(w);
        EquilibratedCholesky result = new EquilibratedCholesky(w, eta, 0);
        if (!result.isSemidefinite()) {
            result = new EquilibratedCholesky(
                    w, eta, RELATIVE_DIAGONAL_FLOOR * MatrixView.of(w).largestMagnitude());
        }
        if (!result.isSemidefinite()) {
            throw createIndefiniteError("leaves a remainder of " + result.factor.largestRemainder() + " after "
                    + result.factor.rank() + " Cholesky pivots");
        }
        return result;
    }

    /** Throws an {@link IllegalArgumentException} unless the kernel matrix w is symmetric. */
    public static void requireSymmetric(Matrix w) {
        MatrixChecks.symmetric("the kernel's matrix on the landmarks", w);
    }

    /** Returns the exception for an indefinite kernel matrix. {@code evidence} is a predicate of that matrix. */
    public static IllegalArgumentException createIndefiniteError(String evidence) {
        return new IllegalArgumentException("the kernel is not positive semidefinite: its matrix on the landmarks "
                + evidence + "; use a kernel that is an inner product, computed in double precision");
    }

    /** Returns the relative pivot at or below which a row is dropped: max(1e-12, m·ε). */
    public double getCutoff() {
        return Math.max(MIN_PIVOT, scales.length * EPSILON);
    }

    /** Returns the indices of the pivot rows of W, in pivot order. Their count is the numerical rank. */
    public int[] getPivots() {
        return Arrays.copyOf(factor.order(), factor.rank());
    }

    /** Returns the upper triangular R = D^(−1/2)·U⁻¹, with RRᵀ = (W + ηI)⁻¹ on the pivots. Requires rank ≥ 1. */
    public PackedMatrix computeInverseFactor() {
        int[] pivots = getPivots();
        MatrixView r = TriangularSolver.inverse(factor.upper().columnRange(0, pivots.length));
        for (int i = 0; i < pivots.length; i++) {
            r.scaleRow(i, scales[pivots[i]]);
        }
        return PackedMatrix.ofUpperTriangular(r);
    }

    private boolean isSemidefinite() {
        return factor.largestRemainder() <= SEMIDEFINITE_TOLERANCE;
    }
}
