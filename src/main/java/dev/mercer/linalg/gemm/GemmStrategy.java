package dev.mercer.linalg.gemm;

import static dev.mercer.simd.PanelOps.MR;

import dev.mercer.linalg.buffer.MatrixView;

/** How a product A·B reads B. Each special case states its gain over {@link #PACKED}. */
enum GemmStrategy {
    /** The general case: each block of B is copied into panels. */
    PACKED,

    /**
     * B is read where it is stored, because A has few rows (2.3 times as fast at 4 × 5,000 → 5,000) or B's rows are short
     * (1.2 times at 64 × 100,000 → 64).
     */
    IN_PLACE,

    /** B is one long column, so each entry is a dot product: 2 times as fast at 50,000 × 500 → 1. */
    DOT_PRODUCTS;

    private static final int MAX_IN_PLACE_ROWS = 2 * MR;
    private static final int MAX_IN_PLACE_STRIDE = 136;

    static GemmStrategy select(MatrixView a, MatrixView b) {
        if (b.columns() == 1 && DotProductGemm.isPreferredFor(b.rows(), 1) && a.getColumnStride() == 1) {
            return DOT_PRODUCTS;
        }
        return a.rows() <= MAX_IN_PLACE_ROWS || b.getRowStride() <= MAX_IN_PLACE_STRIDE ? IN_PLACE : PACKED;
    }
}
