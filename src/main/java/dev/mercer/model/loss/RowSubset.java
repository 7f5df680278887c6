package dev.mercer.model.loss;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.RowSource;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** The rows of a matrix at ascending indices. They are copied one block at a time. */
final class RowSubset implements RowSource {
    private final Matrix x;
    private final int[] indices;
    private int rowCount;

    /** Selects the rows whose index passes the filter. */
    RowSubset(Matrix x, IntPredicate filter) {
        this.x = x;
        this.indices = new int[x.rows()];
        for (int i = 0; i < indices.length; i++) {
            if (filter.test(i)) {
                indices[rowCount++] = i;
            }
        }
    }

    /** Returns the index in the matrix of the subset's row at {@code position}. */
    int getIndex(int position) {
        return indices[position];
    }

    @Override
    public int getRowCount() {
        return rowCount;
    }

    @Override
    public int getColumnCount() {
        return x.columns();
    }

    @Override
    public MatrixView readBlock(int from, int to) {
        return rowCount == x.rows()
                ? MatrixView.of(x).rowRange(from, to)
                : MatrixView.of(x.selectRows(Arrays.copyOfRange(indices, from, to)));
    }
}
