package dev.mercer.linalg.gemm;

import dev.mercer.linalg.buffer.MatrixView;

/** A product with one or two long columns, as a dot product for each entry. The tile would leave most lanes idle. */
final class DotProductGemm {
    private static final int FEW_COLUMNS = 2;
    private static final int LONG_SUM = 64;

    private DotProductGemm() {}

    /** Whether this is faster than the microkernel for a B of this shape. */
    static boolean isPreferredFor(int rows, int columns) {
        return columns <= FEW_COLUMNS && rows >= LONG_SUM;
    }

    /** C = S + α·A·B, given Bᵀ. Neither that nor A is a transposed view. */
    static void run(MatrixView s, double alpha, MatrixView a, MatrixView columns, MatrixView c) {
        for (int i = 0; i < c.rows(); i++) {
            for (int j = 0; j < c.columns(); j++) {
                c.set(i, j, s.get(s.rows() == 1 ? 0 : i, j) + alpha * a.dot(i, columns, j));
            }
        }
    }
}
