package dev.mercer.linalg.gemm;

import static dev.mercer.linalg.gemm.GemmMacrokernel.getAddendStride;
import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.NR;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.linalg.buffer.MatrixView;

/**
 * The last rows and columns of a {@link GemmMacrokernel}, which do not fill a tile. Every entry is bit-identical to what
 * the full microkernel computes, so a row's result does not depend on its position in a batch.
 */
final class GemmEdge {
    /** From this depth, over NR/2 columns are computed as a whole tile: 1.6 times as fast at 40,000 × 256 → 28. */
    private static final int MIN_WHOLE_TILE_DEPTH = 24;

    private GemmEdge() {}

    /** Rows from {@code firstRow} on, fewer than MR, at terms k onwards, for the whole panels from left to right. */
    static void multiplyRows(
            MatrixView s,
            double alpha,
            MatrixView a,
            PackedMatrix b,
            MatrixView c,
            int firstRow,
            int k,
            int left,
            int right) {
        // A single row takes all panels of one depth in one call.
        int width = b.isTriangular() || firstRow + 1 < a.rows() ? NR : right - left;
        for (int j = left; j < right; j += width) {
            for (int i = firstRow; i < a.rows(); i++) {
                OPS.multiplyRow(
                        width,
                        b.getDepth(k, j),
                        alpha,
                        a.array(),
                        a.getIndex(i, k),
                        a.getColumnStride(),
                        b.array(),
                        b.getIndex(k, j),
                        b.getRowStride(),
                        b.getIndex(k, j + NR) - b.getIndex(k, j),
                        s.array(),
                        s.getIndex(0, j) + i * getAddendStride(s),
                        NR * s.getColumnStride(),
                        c.array(),
                        c.getIndex(i) + j);
            }
        }
    }

    /**
     * The columns after the last whole panel, for {@code rowCount} rows from row i, at terms k onwards. A microkernel
     * writes whole vectors, so columns that do not fill one go through {@code tile}.
     */
    static void multiplyColumns(
            MatrixView s,
            double alpha,
            MatrixView a,
            PackedMatrix b,
            MatrixView c,
            int i,
            int rowCount,
            int k,
            MatrixView tile) {
        int first = b.columns() & -NR;
        int depth = b.getDepth(k, first);
        boolean wholeTile = b.columns() - first > NR / 2
                && rowCount == MR
                && depth >= MIN_WHOLE_TILE_DEPTH
                && a.getColumnStride() == 1
                && b.hasRoomFor(NR);
        int width = wholeTile ? NR : LANES;
        for (int j = first; j < b.columns(); j += width) {
            int n = Math.min(width, b.columns() - j);
            MatrixView addend = s;
            int sOffset = s.getIndex(0, j) + i * getAddendStride(s);
            MatrixView out = c;
            int outOffset = c.getIndex(i) + j;
            if (n < width) {
                out = tile;
                outOffset = 0;
                if (s != PackedMatrix.ZERO) {
                    OPS.copy(rowCount, n, s.array(), sOffset, getAddendStride(s), tile.array(), 0, tile.getRowStride());
                    addend = tile;
                    sOffset = 0;
                }
            }
            if (wholeTile) {
                OPS.multiplyTile(
                        depth,
                        alpha,
                        a.array(),
                        a.getIndex(i, k),
                        a.getRowStride(),
                        b.array(),
                        b.getIndex(k, first),
                        b.getRowStride(),
                        addend.array(),
                        sOffset,
                        getAddendStride(addend),
                        out.array(),
                        outOffset,
                        out.getRowStride());
            } else {
                OPS.multiplyNarrowTile(
                        rowCount,
                        depth,
                        alpha,
                        a.array(),
                        a.getIndex(i, k),
                        a.getRowStride(),
                        a.getColumnStride(),
                        b.array(),
                        b.getIndex(k, first) + j - first,
                        b.getRowStride(),
                        addend.array(),
                        sOffset,
                        getAddendStride(addend),
                        out.array(),
                        outOffset,
                        out.getRowStride());
            }
            if (n < width) {
                OPS.copy(
                        rowCount,
                        n,
                        tile.array(),
                        0,
                        tile.getRowStride(),
                        c.array(),
                        c.getIndex(i) + j,
                        c.getRowStride());
            }
        }
    }
}
