package dev.mercer.linalg.buffer;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;

/**
 * A rectangular view of an array: entry (i, j) is {@code array[offset + i·stride + j·step]}. Parts and transposes are
 * views too. The step is 1 except in a transpose, which may be copied from or multiplied but has no row operations.
 */
public final class MatrixView {
    /** Rows that a transposition takes together, so that it uses the whole of each cache line that it touches. */
    static final int TRANSPOSE_BAND = 8;

    private static final int CACHE_LINE = 64 / Double.BYTES;

    // Only Scratch changes these, to hand out blocks without allocating.
    private double[] array;
    private int rows;
    private int columns;
    private int rowStride;

    private final int offset;
    private final int columnStride;

    public MatrixView(double[] array, int offset, int rows, int columns, int stride, int step) {
        this.array = array;
        this.offset = offset;
        this.rows = rows;
        this.columns = columns;
        this.rowStride = stride;
        this.columnStride = step;
    }

    /** A view of a whole matrix. */
    public static MatrixView of(Matrix matrix) {
        return new MatrixView(matrix.array(), matrix.offset(), matrix.rows(), matrix.columns(), matrix.columns(), 1);
    }

    /** A view of the values as one row. */
    public static MatrixView row(double[] values) {
        return new MatrixView(values, 0, 1, values.length, values.length, 1);
    }

    /** A view of the values as one column. */
    public static MatrixView column(double[] values) {
        return new MatrixView(values, 0, values.length, 1, 1, 1);
    }

    /** A new block of zeros. */
    public static MatrixView zeros(int rows, int columns) {
        MatrixView block = new MatrixView(new double[0], 0, 0, 0, 0, 1);
        block.reshape(rows, columns);
        return block;
    }

    /** Wide rows lie an odd number of cache lines apart, or a column would crowd into a few sets of the cache. */
    void reshape(int newRows, int newColumns) {
        if (newRows == rows && newColumns == columns) {
            return;
        }
        long padded =
                newColumns < 8 * CACHE_LINE ? newColumns : ((newColumns + CACHE_LINE - 1L) & -CACHE_LINE) | CACHE_LINE;
        int size = Checks.arraySize(newRows, padded);
        if (array.length < size) {
            array = new double[size];
        }
        rows = newRows;
        columns = newColumns;
        rowStride = (int) padded;
    }

    /** The array behind the view. */
    public double[] array() {
        return array;
    }

    /** The number of rows. */
    public int rows() {
        return rows;
    }

    /** The number of columns. */
    public int columns() {
        return columns;
    }

    /** The distance in the array between rows. */
    public int getRowStride() {
        return rowStride;
    }

    /** The distance in the array between columns. */
    public int getColumnStride() {
        return columnStride;
    }

    /** The index in the array at which row i starts. */
    public int getIndex(int i) {
        return offset + i * rowStride;
    }

    /** The index in the array of entry (i, j). */
    public int getIndex(int i, int j) {
        return offset + i * rowStride + j * columnStride;
    }

    /** Entry (i, j). */
    public double get(int i, int j) {
        return array[getIndex(i, j)];
    }

    /** Overwrites entry (i, j). */
    public void set(int i, int j, double value) {
        array[getIndex(i, j)] = value;
    }

    /** A view of rows {@code from} to {@code to − 1}. */
    public MatrixView rowRange(int from, int to) {
        return new MatrixView(array, getIndex(from), to - from, columns, rowStride, columnStride);
    }

    /** A view of columns {@code from} to {@code to − 1}. */
    public MatrixView columnRange(int from, int to) {
        return new MatrixView(array, getIndex(0, from), rows, to - from, rowStride, columnStride);
    }

    /** A view of the square on the diagonal from {@code from} to {@code to − 1}. */
    public MatrixView square(int from, int to) {
        return rowRange(from, to).columnRange(from, to);
    }

    /** The transposed view. */
    public MatrixView transposed() {
        return new MatrixView(array, offset, columns, rows, columnStride, rowStride);
    }

    /** A copy with memory of its own. */
    public MatrixView copy() {
        MatrixView copy = zeros(rows, columns);
        copy.copyFrom(this);
        return copy;
    }

    /** A copy with the last column repeated up to this width. */
    public MatrixView padColumns(int width) {
        MatrixView padded = zeros(rows, width);
        padded.columnRange(0, columns).copyFrom(this);
        for (int j = columns; j < width; j++) {
            padded.columnRange(j, j + 1).copyFrom(columnRange(columns - 1, columns));
        }
        return padded;
    }

    /** A copy as a matrix. */
    public Matrix toMatrix() {
        Matrix matrix = Matrix.zeros(rows, columns);
        of(matrix).copyFrom(this);
        return matrix;
    }

    /** Overwrites this block with one of the same shape. */
    public void copyFrom(MatrixView source) {
        if (columnStride != 1) {
            transposed().copyFrom(source.transposed());
        } else if (source.columnStride != 1) {
            Transposition.copy(source, this);
        } else if (rowStride == columns && source.rowStride == columns) {
            System.arraycopy(source.array, source.offset, array, offset, rows * columns);
        } else {
            OPS.copy(rows, columns, source.array, source.offset, source.rowStride, array, offset, rowStride);
        }
    }

    /** Sets every entry. */
    public void fill(double value) {
        for (int i = 0; i < rows; i++) {
            Arrays.fill(array, getIndex(i), getIndex(i) + columns, value);
        }
    }

    /** Multiplies every entry. */
    public void scale(double factor) {
        if (rowStride == columns && rows > 1) {
            new MatrixView(array, offset, 1, rows * columns, rowStride, 1).scaleRow(0, factor);
            return;
        }
        for (int i = 0; i < rows; i++) {
            scaleRow(i, factor);
        }
    }

    /** Multiplies row i. */
    public void scaleRow(int i, double factor) {
        double[] values = array;
        for (int p = getIndex(i), end = p + columns; p < end; p++) {
            values[p] *= factor;
        }
    }

    /** Multiplies each column by its factor. */
    public void scaleColumns(double[] factors) {
        for (int i = 0; i < rows; i++) {
            OPS.multiply(columns, factors, 0, array, getIndex(i));
        }
    }

    /** A ← DAD for a square A and the diagonal matrix D of these factors. */
    public void scaleSymmetrically(double[] factors) {
        scaleColumns(factors);
        for (int i = 0; i < rows; i++) {
            scaleRow(i, factors[i]);
        }
    }

    /** Adds α times a block of the same shape. */
    public void add(double alpha, MatrixView other) {
        for (int i = 0; i < rows; i++) {
            addToRow(i, alpha, other, i);
        }
    }

    /** Adds α times row k of another block to row i. */
    public void addToRow(int i, double alpha, MatrixView other, int k) {
        OPS.axpy(columns, alpha, other.array, other.getIndex(k), array, getIndex(i));
    }

    /** Adds α times the values to every row. */
    public void addToRows(double alpha, double[] values) {
        for (int i = 0; i < rows; i++) {
            OPS.axpy(columns, alpha, values, 0, array, getIndex(i));
        }
    }

    /** Adds the value to each diagonal entry of a square block. */
    public void addToDiagonal(double value) {
        for (int i = 0; i < rows; i++) {
            array[getIndex(i, i)] += value;
        }
    }

    /** Multiplies each entry by its counterpart in a block of the same shape. */
    public void multiplyEntries(MatrixView other) {
        for (int i = 0; i < rows; i++) {
            OPS.multiply(columns, other.array, other.getIndex(i), array, getIndex(i));
        }
    }

    /** The dot product of row i with row k of another block. */
    public double dot(int i, MatrixView other, int k) {
        return OPS.dot(columns, array, getIndex(i), other.array, other.getIndex(k));
    }

    /** The squared length of row i. */
    public double squaredNorm(int i) {
        return dot(i, this, i);
    }

    /** The squared Frobenius norm. */
    public double sumOfSquares() {
        if (rowStride == columns) {
            return OPS.dot(rows * columns, array, offset, array, offset);
        }
        double sum = 0;
        for (int i = 0; i < rows; i++) {
            sum += squaredNorm(i);
        }
        return sum;
    }

    /** The largest absolute value of an entry. */
    public double largestMagnitude() {
        double largest = 0;
        for (int i = 0; i < rows; i++) {
            for (int p = getIndex(i), end = p + columns; p < end; p++) {
                double magnitude = Math.abs(array[p]);
                if (magnitude > largest) {
                    largest = magnitude;
                }
            }
        }
        return largest;
    }

    /** Copies the upper triangle of a square block onto the lower. */
    public void mirrorUpper() {
        for (int first = 0; first < rows; first += TRANSPOSE_BAND) {
            int last = Math.min(rows, first + TRANSPOSE_BAND);
            for (int i = first; i < last; i++) {
                for (int j = i + 1; j < last; j++) {
                    set(j, i, get(i, j));
                }
            }
            Transposition.copy(
                    rowRange(first, last).columnRange(last, rows).transposed(),
                    rowRange(last, rows).columnRange(first, last));
        }
    }

    /** Zeroes everything below the diagonal. */
    public void clearLower() {
        for (int i = 1; i < rows; i++) {
            Arrays.fill(array, getIndex(i), getIndex(i) + Math.min(i, columns), 0);
        }
    }
}
