package dev.mercer.features.fourier;

import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.Householder;

/** Ways to fill the rows of a block with unit vectors. In all of them each row alone is uniform on the sphere. */
final class Directions {
    private Directions() {}

    /** Each on its own. */
    static void independent(MatrixView rows, RandomStream random) {
        fillNormal(rows, random);
        normalize(rows);
    }

    /** Haar-orthogonal, in blocks of d. */
    static void orthogonal(MatrixView rows, RandomStream random) {
        for (int first = 0; first < rows.rows(); first += rows.columns()) {
            haar(rows.rowRange(first, Math.min(rows.rows(), first + rows.columns())), random);
        }
    }

    /**
     * As {@link #orthogonal}, but an incomplete block joins the one before it, and together they get orthonormal columns.
     * That is a tight frame: Σ uuᵀ is a multiple of I, but for the rescaling of each row to length 1.
     */
    static void tightFrames(MatrixView rows, RandomStream random) {
        int d = rows.columns();
        int spare = rows.rows() > d ? rows.rows() % d : 0;
        int whole = spare == 0 ? rows.rows() : rows.rows() - d - spare;
        orthogonal(rows.rowRange(0, whole), random);
        if (spare > 0) {
            MatrixView columns = MatrixView.zeros(d, d + spare);
            haar(columns, random);
            MatrixView frame = rows.rowRange(whole, rows.rows());
            frame.copyFrom(columns.transposed());
            normalize(frame);
        }
    }

    /** Rescales each row to length 1. */
    static void normalize(MatrixView rows) {
        for (int i = 0; i < rows.rows(); i++) {
            rows.scaleRow(i, 1 / Math.sqrt(rows.squaredNorm(i)));
        }
    }

    /**
     * The Q of a Gaussian matrix's LQ factorization is Haar-distributed, if L's diagonal is positive. Each reflection meets
     * a row that is Gaussian whatever the ones before it did, so that row can be drawn afresh (Stewart 1980).
     */
    private static void haar(MatrixView rows, RandomStream random) {
        MatrixView v = MatrixView.zeros(rows.rows(), rows.columns());
        double[] signs = new double[rows.rows()];
        for (int j = 0; j < signs.length; j++) {
            MatrixView tail = v.rowRange(j, j + 1).columnRange(j, v.columns());
            fillNormal(tail, random);
            signs[j] = Math.copySign(1, Householder.annihilate(tail));
        }
        Householder.firstRowsOfTransposed(v, rows);
        for (int j = 0; j < signs.length; j++) {
            rows.scaleRow(j, signs[j]);
        }
    }

    private static void fillNormal(MatrixView rows, RandomStream random) {
        for (int i = 0; i < rows.rows(); i++) {
            for (int k = 0; k < rows.columns(); k++) {
                rows.set(i, k, random.normal());
            }
        }
    }
}
