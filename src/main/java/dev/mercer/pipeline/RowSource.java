package dev.mercer.pipeline;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;

/** Validated input rows in any storage format, read as dense blocks of doubles. Several threads may read at once. */
public interface RowSource {
    /** Returns the number of rows. */
    int getRowCount();

    /** Returns the number of columns. */
    int getColumnCount();

    /** Returns rows {@code from} to {@code to − 1}, as a view or a converted copy. The caller must not modify them. */
    MatrixView readBlock(int from, int to);

    /** Wraps a matrix of finite values without copying it. */
    static RowSource of(Matrix x) {
        return new Dense(MatrixView.of(x));
    }

    /** A source whose blocks are views of {@code values}. */
    record Dense(MatrixView values) implements RowSource {
        @Override
        public int getRowCount() {
            return values.rows();
        }

        @Override
        public int getColumnCount() {
            return values.columns();
        }

        @Override
        public MatrixView readBlock(int from, int to) {
            return values.rowRange(from, to);
        }
    }
}
