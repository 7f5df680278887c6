package dev.mercer.linalg.eigen;

import static dev.mercer.internal.Precision.EPSILON;
import static dev.mercer.linalg.eigen.CyclicJacobi.SMALLEST_SQUARE;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.PowerOfTwoScaling;
import dev.mercer.linalg.decomposition.PivotedCholesky;
import dev.mercer.linalg.decomposition.PivotedQr;
import dev.mercer.linalg.gemm.BlockedGemm;

/**
 * Eigenpairs by one-sided Jacobi on a pivoted Cholesky factor (Veselić and Hari 1989). With A = GᵀG, rotating the rows
 * of G leaves A as it is. Once they are orthogonal, their squared lengths are the eigenvalues and their directions the
 * eigenvectors.
 *
 * <p>Both steps disturb each column of G only relative to that column's length, and so each aᵢⱼ relative to √(aᵢᵢaⱼⱼ).
 * That is why small eigenvalues keep their digits (Demmel and Veselić 1992).
 */
public final class JacobiEigen {
    /** The largest entry is scaled to 2¹⁰⁰⁰: the most room for small eigenvalues in which no sum overflows. */
    public static final int EXPONENT = 1000;

    private JacobiEigen() {}

    /** A is symmetric, and scaled to {@link #EXPONENT}. */
    public static Eigenpairs of(MatrixView a) {
        int n = a.rows();
        double smallest = Double.POSITIVE_INFINITY;
        double largest = 0;
        for (int i = 0; i < n; i++) {
            smallest = a.get(i, i) > 0 ? Math.min(smallest, a.get(i, i)) : smallest;
            largest = Math.max(largest, a.get(i, i));
        }
        // Pivots this far below their diagonal entry are rounding noise. The first cut-off spares every true pivot of a
        // graded matrix; if noise among its large entries then spoils the factor, the second leaves that noise out.
        double noise = Math.sqrt(n) * EPSILON;
        double norm = frobeniusNorm(a);
        for (double scale : smallest < largest / 2 ? new double[] {smallest, largest} : new double[] {largest}) {
            PivotedCholesky factor = PivotedCholesky.inPlace(a.copy(), Math.max(noise * scale, SMALLEST_SQUARE));
            if (factor.largestRemainder() <= Math.max(4 * noise * largest, 4 * EPSILON * norm)) {
                return fromFactor(factor);
            }
        }
        return indefinite(a, norm);
    }

    /** A + 2‖A‖·I is positive definite, with the same eigenvectors. Each λ = vᵀAv, which is free of the shift. */
    private static Eigenpairs indefinite(MatrixView a, double norm) {
        MatrixView shifted = a.copy();
        shifted.addToDiagonal(2 * norm);
        Eigenpairs pairs = fromFactor(PivotedCholesky.inPlace(shifted, 0));
        MatrixView images = BlockedGemm.times(pairs.vectors(), a);
        for (int i = 0; i < a.rows(); i++) {
            pairs.values()[i] = images.dot(i, pairs.vectors(), i);
        }
        return pairs;
    }

    private static Eigenpairs fromFactor(PivotedCholesky factor) {
        MatrixView g = factor.upper();
        int n = g.columns();
        OneSidedJacobi.orthogonalize(g, n);
        double[] values = new double[n];
        MatrixView vectors = MatrixView.zeros(n, n);
        int[] order = factor.order();
        int rank = 0;
        for (int i = 0; i < g.rows(); i++) {
            double square = g.squaredNorm(i);
            if (square >= SMALLEST_SQUARE) {
                double length = Math.sqrt(square);
                for (int j = 0; j < n; j++) {
                    vectors.set(rank, order[j], g.get(i, j) / length);
                }
                values[rank++] = square;
            }
        }
        if (rank < n) {
            completeBasis(vectors, rank);
        }
        return new Eigenpairs(values, vectors);
    }

    /** The eigenvectors of λ = 0. If QR factors those found so far, the other columns of Q are orthogonal to them. */
    private static void completeBasis(MatrixView vectors, int rank) {
        int n = vectors.rows();
        vectors.square(rank, n).addToDiagonal(1);
        new PivotedQr(vectors.rowRange(0, rank).copy(), 0).timesQTransposed(vectors.rowRange(rank, n));
    }

    private static double frobeniusNorm(MatrixView a) {
        MatrixView scaled = a.copy();
        PowerOfTwoScaling.scaleByPowerOfTwo(scaled, -EXPONENT);
        return Math.scalb(Math.sqrt(scaled.sumOfSquares()), EXPONENT);
    }
}
