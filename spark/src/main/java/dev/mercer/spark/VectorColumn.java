package dev.mercer.spark;

import dev.mercer.linalg.Matrix;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;

/** A column of dense or sparse vectors of one size, and the checked way from them to the library's rows. */
record VectorColumn(String name, int size) implements Serializable {
    /** 8 MiB. */
    private static final int BLOCK_VALUES = 1 << 20;

    /** The column with the size of its first vector. */
    static VectorColumn of(Dataset<?> dataset, String name) {
        return find(dataset, name).orElseThrow(() -> createEmptyInputException(name));
    }

    /** As {@link #of}, but empty if {@code dataset} has no rows. */
    static Optional<VectorColumn> find(Dataset<?> dataset, String name) {
        return dataset.select(Columns.resolve(dataset, name)).takeAsList(1).stream()
                .findFirst()
                .map(row -> fromFirstVector(name, (Vector) row.get(0)));
    }

    static IllegalArgumentException createEmptyInputException(String name) {
        return Columns.createException(name, "has no rows; give at least one");
    }

    private static VectorColumn fromFirstVector(String name, Vector vector) {
        int size = present(name, vector).size();
        if (size == 0) {
            throw Columns.createException(name, "holds a vector of size 0; give at least one value");
        }
        return new VectorColumn(name, size);
    }

    /** Room for this many rows, or fewer if they are wide. */
    Matrix newBlock(int mostRows) {
        return Matrix.zeros(Math.max(1, Math.min(mostRows, BLOCK_VALUES / size)), size);
    }

    /** Overwrites a row of the block. */
    void copy(Vector vector, Matrix block, int row) {
        System.arraycopy(values(vector), 0, block.array(), block.offset() + row * size, size);
    }

    /** All the values, zeros too. Those of a dense vector are shared. */
    double[] values(Vector vector) {
        if (present(name, vector).size() != size) {
            throw Columns.createException(
                    name,
                    "holds a vector of size " + vector.size() + " where " + size
                            + " is expected; give every row the same inputs");
        }
        double[] values = vector.toArray();
        for (int j = 0; j < size; j++) {
            if (!Double.isFinite(values[j])) {
                throw Columns.missing(name, values[j] + " at index " + j + " of a vector");
            }
        }
        return values;
    }

    private static Vector present(String name, Vector vector) {
        if (vector == null) {
            throw Columns.missing(name, "a null");
        }
        return vector;
    }
}
