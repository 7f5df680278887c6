package dev.mercer.linalg.decomposition;

import dev.mercer.linalg.buffer.MatrixView;

/**
 * A = LQ by Householder reflections, for an A with no more rows than columns: L is square and lower triangular, and Q has
 * orthonormal rows. This is the QR factorization of Aᵀ. Each half of the rows is factored in turn, so that nearly all the
 * work is the products that apply the first half's reflections to the second.
 */
public final class LqDecomposition {
    /** A, whose rows become the reflections. */
    private final MatrixView v;

    private final MatrixView lower;

    private LqDecomposition(MatrixView a) {
        v = a;
        lower = MatrixView.zeros(a.rows(), a.rows());
    }

    /** Overwrites A, which is scaled so that squares of its largest entries neither overflow nor underflow. */
    public static LqDecomposition inPlace(MatrixView a) {
        LqDecomposition factors = new LqDecomposition(a);
        factors.factor(0, a.rows());
        return factors;
    }

    /** L. Not a copy. */
    public MatrixView lower() {
        return lower;
    }

    /** A new block XQ, for an X with a column for each row of A. */
    public MatrixView timesQ(MatrixView x) {
        MatrixView product = MatrixView.zeros(x.rows(), v.columns());
        product.columnRange(0, x.columns()).copyFrom(x);
        Householder.timesTransposed(product, v);
        return product;
    }

    private void factor(int from, int to) {
        if (to - from <= TriangularSolver.SMALLEST_SPLIT) {
            for (int j = from; j < to; j++) {
                eliminate(j, to);
            }
            return;
        }
        int half = from + TriangularSolver.split(to - from);
        MatrixView right = v.columnRange(from, v.columns());
        factor(from, half);
        Householder.times(right.rowRange(half, to), right.rowRange(from, half));
        factor(half, to);
    }

    /** Moves row j of L out of A, and reflects the rows after it, up to {@code to}. */
    private void eliminate(int j, int to) {
        MatrixView done = v.rowRange(j, j + 1).columnRange(0, j);
        lower.rowRange(j, j + 1).columnRange(0, j).copyFrom(done);
        done.fill(0);
        MatrixView rest = v.columnRange(j, v.columns());
        lower.set(j, j, Householder.annihilate(rest.rowRange(j, j + 1)));
        for (int i = j + 1; i < to; i++) {
            Householder.reflect(rest, i, j);
        }
    }
}
