package dev.mercer.features;

import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.features.spi.KnotGrid;
import dev.mercer.internal.HeapChecks;
import dev.mercer.internal.IntMath;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Evaluates a {@link PiecewiseLinear} function. Beyond the knots of a column the leading outputs continue along the
 * column's chord, and the others are constant.
 *
 * <p>An output row is a weighted sum of rows of one table, so each input row is first reduced to a list of terms, which
 * are pairs of an offset in the table and a weight. The table has a row for each knot, then one for each column's chord, and last
 * a constant row. A column with two knots is T₀ + f·(T₁ − T₀), with T₀ in the constant row, so that a 0 in a 0/1 column
 * adds no term.
 */
final class InterpolationStage implements Stage {
    /** Extrapolation is scaled down to about 2⁴⁰⁰, in the same direction, so that squared distances stay finite. */
    private static final int MAX_EXPONENT = 400;
    /** The slope exponent of a chord of zero: it scales any distance to 0. */
    private static final int ZERO_EXPONENT = -4096;

    private final KnotGrid grid;
    private final int outputs;
    private final int[] twoKnotColumns;
    private final int[] searchedColumns;
    /** Its rows are padded with zeros to the width that the SIMD routine requires. */
    private final MatrixView table;
    /** The slope of column j's chord, which a double may not hold, is its table row times 2^slopeExponents[j]. */
    private final int[] slopeExponents;
    /** The first and last knot of each column, and infinite for a column without knots. */
    private final double[] lowerBounds;

    private final double[] upperBounds;

    /** The function with these values at the knots, whose first {@code extrapolatedOutputs} follow the chords. */
    InterpolationStage(KnotGrid grid, MatrixView values, int extrapolatedOutputs) {
        int columnCount = grid.getColumnCount();
        this.grid = grid;
        this.outputs = values.columns();
        twoKnotColumns =
                IntStream.range(0, columnCount).filter(j -> countKnots(j) == 2).toArray();
        searchedColumns =
                IntStream.range(0, columnCount).filter(j -> countKnots(j) > 2).toArray();
        int rowCount = values.rows() + columnCount + 1;
        int stride = IntMath.roundUp(outputs, LANES);
        HeapChecks.checkMatrices("the interpolation table", 1, rowCount, stride, "use fewer knots or outputs");
        table = MatrixView.zeros(rowCount, stride).columnRange(0, outputs);
        table.rowRange(0, values.rows()).copyFrom(values);
        slopeExponents = new int[columnCount];
        lowerBounds = new double[columnCount];
        upperBounds = new double[columnCount];
        Arrays.fill(lowerBounds, Double.NEGATIVE_INFINITY);
        Arrays.fill(upperBounds, Double.POSITIVE_INFINITY);
        for (int j = 0; j < columnCount; j++) {
            if (countKnots(j) > 0) {
                initializeChord(j, extrapolatedOutputs);
            }
        }
        for (int j : twoKnotColumns) {
            int first = grid.getOffset(j);
            table.addToRow(table.rows() - 1, 1, values, first);
            table.addToRow(first + 1, -1, values, first);
            table.scaleRow(first, 0);
        }
    }

    @Override
    public int outputs() {
        return outputs;
    }

    @Override
    public long coefficients() {
        return (twoKnotColumns.length + 2L * searchedColumns.length) * outputs;
    }

    @Override
    public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
        // The constant, and for each column two knots and a chord.
        int maxTermCount = 1 + 3 * lowerBounds.length;
        int[] offsets = scratch.getIndices(maxTermCount);
        double[] weights = scratch.push(1, maxTermCount).array();
        double[] sums = scratch.push(1, table.getRowStride()).array();
        for (int i = 0; i < in.rows(); i++) {
            int termCount = collectTerms(in.array(), in.getIndex(i), offsets, weights);
            OPS.combineRows(table.getRowStride(), termCount, offsets, weights, table.array(), sums);
            System.arraycopy(sums, 0, out.array(), out.getIndex(i), outputs);
        }
        scratch.pop();
        scratch.pop();
    }

    /** At a knot the derivative is the mean of the one-sided slopes. */
    @Override
    public void addGradient(double[] x, double[] v, double[] g) {
        MatrixView weights = MatrixView.row(v);
        for (int j = 0; j < x.length; j++) {
            if (countKnots(j) > 0) {
                int segment = grid.findSegment(j, x[j]);
                int below = x[j] > upperBounds[j] ? segment + 1 : x[j] > grid.getKnot(segment) ? segment : segment - 1;
                int above = x[j] >= upperBounds[j] ? segment + 1 : x[j] >= lowerBounds[j] ? segment : segment - 1;
                g[j] += computeSlope(j, below, weights) / 2 + computeSlope(j, above, weights) / 2;
            }
        }
    }

    /** The slope of the weighted outputs on a segment, or along the chord if the segment is outside the column. */
    private double computeSlope(int column, int segment, MatrixView weights) {
        if (segment < grid.getOffset(column) || segment + 1 >= grid.getOffset(column + 1)) {
            return Math.scalb(table.dot(grid.getKnotCount() + column, weights, 0), slopeExponents[column]);
        }
        double rise = 0;
        for (int k = 0; k < outputs; k++) {
            rise += weights.get(0, k) * (table.get(segment + 1, k) - table.get(segment, k));
        }
        double left = grid.getKnot(segment);
        double right = grid.getKnot(segment + 1);
        int exponent = getDifferenceExponent(right, left);
        return Math.scalb(rise / scaleDifference(right, left, -exponent), -exponent);
    }

    /** Writes the terms of the row that starts at {@code x[offset]}, and returns their count. */
    private int collectTerms(double[] x, int offset, int[] offsets, double[] weights) {
        int stride = table.getRowStride();
        offsets[0] = (table.rows() - 1) * stride;
        weights[0] = 1;
        int end = 1;
        boolean outside = false;
        for (int j : searchedColumns) {
            double value = x[offset + j];
            int segment = grid.findSegment(j, value);
            double fraction = grid.computeFraction(segment, value);
            offsets[end] = segment * stride;
            offsets[end + 1] = (segment + 1) * stride;
            weights[end] = 1 - fraction;
            weights[end + 1] = fraction;
            end += 2;
            if (isOutside(j, value)) {
                outside = true;
            }
        }
        // Lists the two-knot columns that are not at their first knot, without a branch, and then computes their terms.
        int start = end;
        for (int j : twoKnotColumns) {
            long difference = Double.doubleToRawLongBits(x[offset + j] - lowerBounds[j]);
            offsets[end] = j;
            end += (int) ((difference | -difference) >>> 63);
        }
        for (int t = start; t != end; t++) {
            int j = offsets[t];
            double value = x[offset + j];
            int segment = grid.getOffset(j);
            offsets[t] = (segment + 1) * stride;
            weights[t] = grid.computeFraction(segment, value);
            if (isOutside(j, value)) {
                outside = true;
            }
        }
        return outside ? appendChordTerms(x, offset, offsets, weights, end) : end;
    }

    /** Appends a term for each column whose value is beyond its knots, and returns the new end of the terms. */
    private int appendChordTerms(double[] x, int offset, int[] offsets, double[] weights, int start) {
        int excess = 0;
        for (int j = 0; j < lowerBounds.length; j++) {
            double value = x[offset + j];
            if (isOutside(j, value)) {
                int exponent = getDifferenceExponent(value, getNearestBound(j, value)) + slopeExponents[j];
                excess = Math.max(excess, exponent - MAX_EXPONENT);
            }
        }
        int end = start;
        for (int j = 0; j < lowerBounds.length; j++) {
            double value = x[offset + j];
            if (isOutside(j, value)) {
                offsets[end] = table.getIndex(grid.getKnotCount() + j);
                weights[end++] = scaleDifference(value, getNearestBound(j, value), slopeExponents[j] - excess);
            }
        }
        return end;
    }

    private void initializeChord(int column, int extrapolatedOutputs) {
        int first = grid.getOffset(column);
        int last = grid.getOffset(column + 1) - 1;
        lowerBounds[column] = grid.getKnot(first);
        upperBounds[column] = grid.getKnot(last);
        int row = grid.getKnotCount() + column;
        MatrixView chord = table.rowRange(row, row + 1).columnRange(0, extrapolatedOutputs);
        for (int k = 0; k < extrapolatedOutputs; k++) {
            chord.set(0, k, table.get(last, k) - table.get(first, k));
        }
        double rise = chord.largestMagnitude();
        int riseExponent = Math.getExponent(rise);
        int spanExponent = getDifferenceExponent(upperBounds[column], lowerBounds[column]);
        double span = scaleDifference(upperBounds[column], lowerBounds[column], -spanExponent);
        for (int k = 0; k < extrapolatedOutputs; k++) {
            chord.set(0, k, Math.scalb(chord.get(0, k), -riseExponent) / span);
        }
        slopeExponents[column] = rise == 0 ? ZERO_EXPONENT : riseExponent - spanExponent;
    }

    private int countKnots(int column) {
        return grid.getOffset(column + 1) - grid.getOffset(column);
    }

    private boolean isOutside(int column, double value) {
        return value < lowerBounds[column] || value > upperBounds[column];
    }

    private double getNearestBound(int column, double outsideValue) {
        return outsideValue < lowerBounds[column] ? lowerBounds[column] : upperBounds[column];
    }

    /** The binary exponent of a − b, which is 1024 if that overflows. */
    private static int getDifferenceExponent(double a, double b) {
        return Math.getExponent(a - b);
    }

    /** (a − b)·2^exponent, even if a − b overflows. */
    private static double scaleDifference(double a, double b, int exponent) {
        return Double.isFinite(a - b) ? Math.scalb(a - b, exponent) : Math.scalb(a / 2 - b / 2, exponent + 1);
    }
}
