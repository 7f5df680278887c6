package dev.mercer.model.pca;

import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.solver.Eigenbasis;
import java.util.Arrays;

/**
 * A growing space in which to look for the leading eigenvectors of the centred kernel matrix PKP, with P = I − 11ᵀ/n.
 * Vectors are rows here. The basis Q is orthonormal and orthogonal to 1, so that H = Q·K·Qᵀ is the projection of PKP.
 *
 * <p>An eigenpair (θ, s) of H gives the Ritz pair (θ, sᵀQ), the best that the space offers. Extending the space by the
 * residuals of a block of Ritz pairs makes it a block Krylov space; a full space restarts from its better half.
 */
final class KrylovSubspace {
    /** The blocks that the basis holds. */
    private static final int DEPTH = 8;
    /** A combination of unit vectors with a smaller squared length is too close to rounding to be normalized. */
    private static final double DEPENDENT = 1e-12;

    private final KernelOperator kernel;
    private final int width;
    private final double noise;
    private final MatrixView q;
    private final MatrixView kq;
    /** Only the upper triangle is kept. */
    private final MatrixView h;

    private int size;
    /** The eigenpairs of H when {@link #ritz} last looked. */
    private Eigenbasis projected;

    /** The leading Ritz pairs (θ, u), and PKu − θu for each. */
    record Ritz(LeadingEigenpairs pairs, MatrixView residuals) {}

    /** An empty space of vectors of length n, extended by {@code width} at a time. {@code noise} bounds K's rounding. */
    KrylovSubspace(KernelOperator kernel, int n, int width, double noise) {
        int capacity = capacity(n, width);
        this.kernel = kernel;
        this.width = width;
        this.noise = noise;
        this.q = MatrixView.zeros(capacity, n);
        this.kq = MatrixView.zeros(capacity, n);
        this.h = MatrixView.zeros(capacity, capacity);
    }

    /** The most vectors in the basis. */
    static int capacity(int n, int width) {
        return Math.min(n, DEPTH * width);
    }

    /**
     * Takes in what is new in the rows, which it overwrites, with one pass over K. False if nothing is. A full space
     * restarts from the last {@link #ritz}.
     */
    boolean extend(MatrixView rows) {
        // The first round magnifies its own rounding where rows nearly coincide, and the second removes that.
        MatrixView fresh = orthonormalize(orthonormalize(rows));
        if (fresh.rows() == 0) {
            return false;
        }
        if (size + fresh.rows() > q.rows()) {
            restart(q.rows() / 2);
        }
        int end = size + fresh.rows();
        q.rowRange(size, end).copyFrom(fresh);
        kernel.multiply(fresh, kq.rowRange(size, end));
        BlockedGemm.multiply(
                q.rowRange(0, end),
                kq.rowRange(size, end).transposed(),
                h.rowRange(0, end).columnRange(size, end));
        size = end;
        return true;
    }

    /** One block of pairs, or as many as the space has dimensions. */
    Ritz ritz() {
        if (size > 0) {
            h.square(0, size).mirrorUpper();
            projected = Eigenbasis.of(h.square(0, size).toMatrix(), noise);
        }
        double[] theta = new double[Math.min(width, size)];
        MatrixView u = rotated(q, theta.length);
        MatrixView residuals = rotated(kq, theta.length);
        double[] means = LeadingEigenpairs.centre(residuals);
        for (int j = 0; j < theta.length; j++) {
            theta[j] = projected.value(j);
            residuals.addToRow(j, -theta[j], u, j);
        }
        return new Ritz(new LeadingEigenpairs(theta, u, means), residuals);
    }

    /** Keeps the leading Ritz vectors alone, among which H is diagonal. */
    private void restart(int kept) {
        q.rowRange(0, kept).copyFrom(rotated(q, kept));
        kq.rowRange(0, kept).copyFrom(rotated(kq, kept));
        h.fill(0);
        for (int j = 0; j < kept; j++) {
            h.set(j, j, projected.value(j));
        }
        size = kept;
    }

    private MatrixView rotated(MatrixView basis, int count) {
        return count == 0
                ? basis.rowRange(0, 0)
                : BlockedGemm.times(projected.vectors().columnRange(0, count).transposed(), basis.rowRange(0, size));
    }

    /** Takes 1 and Q out of the rows W. Then with WWᵀ = UDUᵀ, D^(−1/2)·UᵀW is orthonormal; tiny D are dropped. */
    private MatrixView orthonormalize(MatrixView w) {
        if (w.rows() == 0) {
            return w;
        }
        for (int i = 0; i < w.rows(); i++) {
            normalize(w.rowRange(i, i + 1));
        }
        LeadingEigenpairs.centre(w);
        MatrixView basis = q.rowRange(0, size);
        BlockedGemm.multiplyAdd(-1, BlockedGemm.times(basis, w.transposed()).transposed(), basis, w);
        SymmetricEigen gram = SymmetricEigen.of(BlockedGemm.gram(w.transposed()).toMatrix());
        double[] d = Arrays.stream(gram.values()).filter(v -> v > DEPENDENT).toArray();
        MatrixView u = MatrixView.of(gram.vectors()).columnRange(0, d.length);
        u.scaleColumns(Eigenbasis.computeInverseRoots(d));
        return BlockedGemm.times(u.transposed(), w);
    }

    /** Scales a row to unit length, unless it is zero, and returns the length that it had. No square overflows. */
    static double normalize(MatrixView row) {
        double largest = row.largestMagnitude();
        if (largest < Double.MIN_NORMAL) {
            return 0;
        }
        row.scale(1 / largest);
        double length = Math.sqrt(row.squaredNorm(0));
        row.scale(1 / length);
        return largest * length;
    }
}
