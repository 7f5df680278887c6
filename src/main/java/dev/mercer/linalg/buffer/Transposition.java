package dev.mercer.linalg.buffer;

import static dev.mercer.linalg.buffer.MatrixView.TRANSPOSE_BAND;

/** Copies a transposed view into a plain one, using the whole of each cache line that it touches on either side. */
final class Transposition {
    /** Rows of the target whose lines stay in the level 1 cache from one band to the next. */
    private static final int ROWS_AT_ONCE = 128;

    private Transposition() {}

    /** The source has a stride of 1, and the target a step of 1. */
    static void copy(MatrixView source, MatrixView target) {
        double[] from = source.array();
        double[] to = target.array();
        for (int top = 0; top < target.rows(); ) {
            int rows = Math.min(ROWS_AT_ONCE, target.rows() - top);
            int j = 0;
            for (; j <= target.columns() - TRANSPOSE_BAND; j += TRANSPOSE_BAND) {
                band(
                        rows,
                        from,
                        source.getIndex(top, j),
                        source.getColumnStride(),
                        to,
                        target.getIndex(top, j),
                        target.getRowStride());
            }
            for (; j < target.columns(); j++) {
                column(rows, from, source.getIndex(top, j), to, target.getIndex(top, j), target.getRowStride());
            }
            top += rows;
        }
    }

    private static void band(int rows, double[] from, int at, int step, double[] to, int q, int stride) {
        for (int p = at; p < at + rows; p++, q += stride) {
            to[q] = from[p];
            to[q + 1] = from[p + step];
            to[q + 2] = from[p + 2 * step];
            to[q + 3] = from[p + 3 * step];
            to[q + 4] = from[p + 4 * step];
            to[q + 5] = from[p + 5 * step];
            to[q + 6] = from[p + 6 * step];
            to[q + 7] = from[p + 7 * step];
        }
    }

    private static void column(int rows, double[] from, int at, double[] to, int q, int stride) {
        for (int p = at; p < at + rows; p++, q += stride) {
            to[q] = from[p];
        }
    }
}
