package dev.mercer.linalg;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.buffer.Conversions;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.Objects;

/**
 * A mutable, row-major matrix of doubles. Rows are observations.
 *
 * <p>Only {@link #wrap}, {@link #rowRange} and {@link #array} share the buffer; everything else copies. Entry (i, j) is
 * {@code array()[offset() + i * columns() + j]}. Two matrices are equal when their shapes and bits are.
 */
public final class Matrix {
    private final double[] array;
    private final int offset;
    private final int rows;
    private final int columns;

    private Matrix(double[] array, int offset, int rows, int columns) {
        this.array = array;
        this.offset = offset;
        this.rows = rows;
        this.columns = columns;
    }

    /** Copies one or more rows of equal length. */
    public static Matrix of(double[][] rows) {
        if (rows.length == 0) {
            throw new IllegalArgumentException("the matrix has no rows; give at least one");
        }
        Matrix matrix = zeros(rows.length, rows[0] == null ? 0 : rows[0].length);
        for (int i = 0; i < rows.length; i++) {
            if (rows[i] == null || rows[i].length != matrix.columns) {
                String found = rows[i] == null ? "is null" : "has " + rows[i].length + " values, not " + matrix.columns;
                throw new IllegalArgumentException("row " + i + " " + found + "; give rows of equal length");
            }
            System.arraycopy(rows[i], 0, matrix.array, i * matrix.columns, matrix.columns);
        }
        return matrix;
    }

    /** Shares an array that holds exactly rows × columns values, row after row. */
    public static Matrix wrap(double[] values, int rows, int columns) {
        Checks.requireSize("the array", values.length, Checks.arraySize(rows, columns), "values");
        return new Matrix(values, 0, rows, columns);
    }

    /** A new matrix of zeros. */
    public static Matrix zeros(int rows, int columns) {
        return new Matrix(new double[Checks.arraySize(rows, columns)], 0, rows, columns);
    }

    /** A new n × n identity matrix. */
    public static Matrix identity(int n) {
        Matrix identity = zeros(n, n);
        MatrixView.of(identity).addToDiagonal(1);
        return identity;
    }

    /** The number of rows. */
    public int rows() {
        return rows;
    }

    /** The number of columns. */
    public int columns() {
        return columns;
    }

    /** The entry in row i and column j, both counted from 0. */
    public double get(int i, int j) {
        return array[index(i, j)];
    }

    /** Overwrites the entry in row i and column j. */
    public void set(int i, int j, double value) {
        array[index(i, j)] = value;
    }

    /** A copy of row i. */
    public double[] row(int i) {
        int start = offset + Objects.checkIndex(i, rows) * columns;
        return Arrays.copyOfRange(array, start, start + columns);
    }

    /** A copy of column j. */
    public double[] column(int j) {
        Objects.checkIndex(j, columns);
        double[] column = new double[rows];
        for (int i = 0; i < rows; i++) {
            column[i] = array[offset + i * columns + j];
        }
        return column;
    }

    /** A copy of all rows. */
    public double[][] toArray() {
        double[][] copy = new double[rows][];
        for (int i = 0; i < rows; i++) {
            copy[i] = row(i);
        }
        return copy;
    }

    /** A view of the rows from {@code from} up to but not including {@code to}, which shares this buffer. */
    public Matrix rowRange(int from, int to) {
        if (from < 0 || from > to || to > rows) {
            throw new IllegalArgumentException(
                    "rows " + from + " to " + to + " are no range; give 0 ≤ from ≤ to ≤ " + rows);
        }
        return new Matrix(array, offset + from * columns, to - from, columns);
    }

    /** A copy of the listed rows, in the order listed. */
    public Matrix selectRows(int... indices) {
        Matrix selected = zeros(indices.length, columns);
        for (int i = 0; i < indices.length; i++) {
            if (indices[i] < 0 || indices[i] >= rows) {
                throw new IllegalArgumentException("there is no row " + indices[i] + "; give 0 to " + (rows - 1));
            }
            System.arraycopy(array, offset + indices[i] * columns, selected.array, i * columns, columns);
        }
        return selected;
    }

    /** The buffer itself. */
    public double[] array() {
        return array;
    }

    /** The index in {@link #array()} of the first entry. */
    public int offset() {
        return offset;
    }

    /** A copy with a buffer of its own. */
    public Matrix copy() {
        return new Matrix(Arrays.copyOfRange(array, offset, end()), 0, rows, columns);
    }

    /** A transposed copy. */
    public Matrix transpose() {
        return MatrixView.of(this).transposed().toMatrix();
    }

    /** The product with another matrix, by {@link Gemm}. */
    public Matrix times(Matrix other) {
        Matrix product = zeros(rows, other.columns);
        Gemm.multiply(this, other, product);
        return product;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Matrix that
                && rows == that.rows
                && columns == that.columns
                && Arrays.equals(array, offset, end(), that.array, that.offset, that.end());
    }

    @Override
    public int hashCode() {
        int hash = columns;
        for (int i = offset; i < end(); i++) {
            hash = 31 * hash + Double.hashCode(array[i]);
        }
        return hash;
    }

    /** The shape, and the entries if there are at most 100. */
    @Override
    public String toString() {
        String shape = rows + " × " + columns + " matrix";
        return Math.max(rows, rows * columns) > 100 ? shape : shape + " " + Arrays.deepToString(toArray());
    }

    private int index(int i, int j) {
        return offset + Objects.checkIndex(i, rows) * columns + Objects.checkIndex(j, columns);
    }

    private int end() {
        return offset + rows * columns;
    }

    // begin float64

    /** A copy of a float32 matrix, which is exact. */
    public static Matrix of(FloatMatrix values) {
        Matrix matrix = zeros(values.rows(), values.columns());
        Conversions.widen(FloatMatrixView.of(values), MatrixView.of(matrix));
        return matrix;
    }

    /** A copy with each entry rounded to the nearest float, which is infinite beyond ±3.4e38. */
    public FloatMatrix toFloat() {
        FloatMatrix rounded = FloatMatrix.zeros(rows, columns);
        Conversions.narrow(MatrixView.of(this), FloatMatrixView.of(rounded));
        return rounded;
    }

    /**
     * The Moore–Penrose pseudoinverse, with singular values up to max(rows, columns)·ε·σmax taken as zero.
     *
     * @see #pseudoinverse(double)
     */
    public Matrix pseudoinverse() {
        return pseudoinverse(Pseudoinverse.defaultThreshold(this));
    }

    /**
     * The Moore–Penrose pseudoinverse A† = VΣ†Uᵀ of A = UΣVᵀ, which is columns × rows. Σ† inverts each σ above {@code
     * relativeThreshold}·σmax and is zero elsewhere; a σ below about 1e-289·σmax is always taken as zero. The cost
     * grows as the longer side times the square of the shorter, and AᵀA is never formed.
     *
     * @param relativeThreshold from 0 to below 1
     * @throws IllegalArgumentException if the matrix is empty or not finite, or its pseudoinverse overflows
     * @throws ArithmeticException if the iteration does not converge
     */
    public Matrix pseudoinverse(double relativeThreshold) {
        return Pseudoinverse.of(this, relativeThreshold);
    }

    // end float64
}
