package dev.mercer.linalg.eigen;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.decomposition.PivotedQr;

/**
 * The singular value decomposition A = UΣVᵀ of a tall matrix. After AP = QR with column pivoting, one-sided Jacobi converges
 * in few sweeps (Drmač and Veselić 2008). Its rotations J make R's rows orthogonal: JR = ΣVᵀP, and so Uᵀ = JQᵀ.
 *
 * @param ut Uᵀ, with a row for each singular value
 * @param sigma the singular values, in no particular order
 * @param vt Vᵀ, with a row for each singular value
 */
@SuppressWarnings("ArrayRecordComponent") // only carries the factors to the caller
public record JacobiSvd(MatrixView ut, double[] sigma, MatrixView vt) {
    /** With A's largest entry at 2⁴⁸⁰, sums of squares stay finite, and lengths down to 2⁻⁴⁸⁰ keep their digits. */
    public static final int EXPONENT = 480;

    /** A smaller singular value counts as 0. */
    public static final double MIN_SIGMA = 0x1p-480;

    /**
     * Decomposes A, given Aᵀ scaled to {@link #EXPONENT}, which it overwrites. It may omit singular values that are below
     * both {@code threshold}·σmax and the rounding error of A's longest column.
     */
    public static JacobiSvd of(MatrixView transposed, double threshold) {
        int n = transposed.rows();
        double longest =
                Math.sqrt(MatrixView.row(RowOps.squaredNorms(transposed)).largestMagnitude());
        double cutoff = Math.min(threshold / Math.sqrt(n), 4 * EPSILON) * longest;
        PivotedQr qr = new PivotedQr(transposed, Math.max(cutoff, MIN_SIGMA));
        int rank = qr.rank();

        // The rotations turn [R I] into [JR J].
        MatrixView both = MatrixView.zeros(rank, n + rank);
        MatrixView r = both.columnRange(0, n);
        MatrixView j = both.columnRange(n, n + rank);
        qr.copyUpperTo(r);
        j.addToDiagonal(1);
        OneSidedJacobi.orthogonalize(both, n);

        // Row i of JR is σᵢ times a unit vector.
        double[] sigma = new double[rank];
        for (int i = 0; i < rank; i++) {
            sigma[i] = Math.sqrt(r.squaredNorm(i));
            r.scaleRow(i, sigma[i] > MIN_SIGMA ? 1 / sigma[i] : 0);
        }
        MatrixView ut = MatrixView.zeros(rank, transposed.columns());
        ut.columnRange(0, rank).copyFrom(j);
        qr.timesQTransposed(ut);
        return new JacobiSvd(
                ut,
                sigma,
                RowOps.select(r.transposed().copy(), RowOps.inverse(qr.order())).transposed());
    }
}
