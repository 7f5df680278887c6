package dev.mercer.features;

import dev.mercer.features.spi.ValidatedRows;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import java.util.Arrays;

/**
 * The count, mean, variance and range of each column. Summaries of separate batches merge. Immutable.
 *
 * <p>Sums are taken from the first row as origin, so columns near 1e9 lose nothing. If that row is an outlier, a second
 * pass takes the squares from the mean.
 */
public final class ColumnSummary {
    /** 16ε: the relative range that a short sum, such as of shares that add up to 1, gets from rounding alone. */
    private static final double ROUNDING = 0x1p-48;

    private final long count;
    private final double[] origin;
    /** The mean, less the origin. */
    private final double[] offset;
    /** Σ (x − mean)². */
    private final double[] squares;

    private final InputRange range;
    /** Ascending; null if no row was removed before the summary was made. */
    private final long[] sourceIndices;

    private ColumnSummary(
            long count, double[] origin, double[] offset, double[] squares, InputRange range, long[] sourceIndices) {
        this.sourceIndices = sourceIndices;
        this.count = count;
        this.origin = origin;
        this.offset = offset;
        this.squares = squares;
        this.range = range;
    }

    /** Summarizes one or more finite rows. */
    public static ColumnSummary of(Matrix x) {
        MatrixChecks.notEmpty("x", x);
        double[] origin = x.row(0);
        ColumnAccumulator scan = ColumnAccumulator.of(x, origin);
        double[] offset = scan.offset();
        if (Checks.firstNonFinite(offset, 0, offset.length) >= 0) {
            MatrixChecks.finite("x", x);
        }
        double[] squares = (scan.cancels() ? ColumnAccumulator.of(x, addOffset(origin, offset)) : scan).scatter();
        return new ColumnSummary(x.rows(), origin, offset, squares, scan.range(), null);
    }

    /** The summary with these parts, of one or more rows. Each argument is what the method of its name returns. */
    public static ColumnSummary of(long count, double[] origin, double[] offset, double[] squares, InputRange range) {
        if (count < 1) {
            throw new IllegalArgumentException("the count is " + count + "; give 1 or more");
        }
        Checks.requireSize("origin", origin.length, range.columns(), "values");
        Checks.requireSize("offset", offset.length, range.columns(), "values");
        Checks.requireSize("squares", squares.length, range.columns(), "values");
        for (int j = 0; j < squares.length; j++) {
            // Squares that overflowed matter only to scaling(), which refuses them.
            if (!(squares[j] >= 0)) {
                Checks.nonNegative("squares[" + j + "]", squares[j]);
            }
        }
        return new ColumnSummary(
                count,
                Checks.finite("origin", origin.clone()),
                Checks.finite("offset", offset.clone()),
                squares.clone(),
                range,
                null);
    }

    /** The summary of both sets of rows, by the update of Chan, Golub and LeVeque. */
    public ColumnSummary merge(ColumnSummary other) {
        Checks.requireSize("the other summary", other.origin.length, origin.length, "columns");
        double share = (double) other.count / (count + other.count);
        double[] mergedOffset = new double[origin.length];
        double[] mergedSquares = new double[origin.length];
        for (int j = 0; j < origin.length; j++) {
            double gap = (other.origin[j] - origin[j]) + (other.offset[j] - offset[j]);
            mergedOffset[j] = offset[j] + share * gap;
            mergedSquares[j] = squares[j] + other.squares[j] + share * count * gap * gap;
        }
        return new ColumnSummary(
                count + other.count, origin, mergedOffset, mergedSquares, range.union(other.range), null);
    }

    /**
     * The same summary, of rows that were selected from a larger table at these ascending indices. {@link
     * Landmarks#atRows} then counts the rows of that table. {@link #merge} does not keep the indices.
     */
    public ColumnSummary withSourceIndices(long[] indices) {
        if (indices.length != count) {
            throw new IllegalArgumentException("indices has " + indices.length + " values; it must have " + count);
        }
        for (int i = 0; i < indices.length; i++) {
            if (indices[i] <= (i == 0 ? -1 : indices[i - 1])) {
                throw new IllegalArgumentException(
                        "indices[" + i + "] is " + indices[i] + "; indices must be non-negative and ascending");
            }
        }
        return new ColumnSummary(count, origin, offset, squares, range, indices.clone());
    }

    /** The index among the summarized rows of a row of the source table. */
    int findRow(int sourceIndex) {
        int row = sourceIndices == null ? sourceIndex : Arrays.binarySearch(sourceIndices, sourceIndex);
        if (row < 0) {
            throw new IllegalArgumentException("there is no row " + sourceIndex
                    + " with a weight above 0; list other rows, or use Landmarks.given");
        }
        return row;
    }

    /** The number of rows. */
    public long count() {
        return count;
    }

    /** The first row. The mean is kept as its distance from here. */
    public double[] origin() {
        return origin.clone();
    }

    /** The mean of each column, less the {@link #origin()}. */
    public double[] offset() {
        return offset.clone();
    }

    /** Σ (x − mean)² for each column. */
    public double[] squares() {
        return squares.clone();
    }

    /** The mean of each column. */
    public double[] means() {
        return addOffset(origin, offset);
    }

    private static double[] addOffset(double[] origin, double[] offset) {
        double[] means = new double[origin.length];
        Arrays.setAll(means, j -> origin[j] + offset[j]);
        return means;
    }

    /** The range of each column. */
    public InputRange range() {
        return range;
    }

    /**
     * The scaling to mean 0 and variance 1, dividing by n as scikit-learn does. A column that is constant, but for a
     * few ulps of rounding (a range of at most 16ε·|mean|), is only centred.
     *
     * @throws IllegalArgumentException if a column's variance is too large or too small for a double
     */
    public Scaling scaling() {
        double[] means = means();
        double[] lowest = range.lowest();
        double[] highest = range.highest();
        double[] deviations = new double[means.length];
        for (int j = 0; j < means.length; j++) {
            boolean constant = Double.isFinite(means[j]) && highest[j] - lowest[j] <= ROUNDING * Math.abs(means[j]);
            double variance = constant ? 1 : squares[j] / count;
            if (!(variance >= Double.MIN_NORMAL && Double.isFinite(variance))) {
                throw new IllegalArgumentException("column " + j + " ranges from " + lowest[j] + " to " + highest[j]
                        + ", so a double cannot hold its variance; change its units");
            }
            deviations[j] = Math.sqrt(variance);
        }
        return Scaling.of(means, deviations);
    }

    /** Refuses what cannot be a sample of the rows summarized: no rows or too many, another width, NaN or infinity. */
    public void checkSample(Matrix sample) {
        Checks.requireSize("the sample", sample.columns(), origin.length, "columns");
        if (!ValidatedRows.contains(sample)) {
            MatrixChecks.requireFiniteNonEmpty("the sample", sample);
        }
        if (sample.rows() > count) {
            throw new IllegalArgumentException("the sample has " + sample.rows() + " rows, but the summary only "
                    + count + "; summarize all the rows that the sample was drawn from");
        }
    }
}
