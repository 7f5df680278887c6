package dev.mercer.features;

import dev.mercer.features.spi.KnotGrid;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;

/**
 * The function x ↦ Σⱼ Tⱼ(xⱼ) from d columns to q outputs, where Tⱼ interpolates linearly between vectors at the knots of
 * column j. It is the first part of a {@link RefinedMap}, which defines its values beyond the knots. Immutable.
 *
 * <pre>{@code
 * // |x₀| on [−1, 1]; column 1 is not read
 * PiecewiseLinear absolute = PiecewiseLinear.of(new double[][] {{-1, 0, 1}, {}}, Matrix.of(new double[][] {{1}, {0}, {1}}));
 * }</pre>
 */
public final class PiecewiseLinear {
    /** Keeps the sums of the values over all columns, and their squares, finite. */
    private static final double MAX_MAGNITUDE = 1e100;

    private final double[][] knots;
    private final KnotGrid grid;
    private final Matrix values;

    private PiecewiseLinear(double[][] knots, Matrix values) {
        Checks.requirePositive("the length of knots", knots.length);
        this.knots = knots;
        this.grid = new KnotGrid(knots);
        Checks.requireSize("values", values.rows(), grid.getKnotCount(), "rows");
        Checks.requirePositive("the number of columns of values", values.columns());
        MatrixChecks.finite("values", values);
        double magnitude = MatrixView.of(values).largestMagnitude();
        if (magnitude > MAX_MAGNITUDE) {
            throw new IllegalArgumentException(
                    "values has an entry of magnitude " + magnitude + "; it must be at most " + MAX_MAGNITUDE);
        }
        this.values = values;
    }

    /**
     * The function with these parts, which it copies.
     *
     * @param knots for each of d ≥ 1 columns, finite and strictly ascending values in raw units: at least two, or none
     *     if the column is not read
     * @param values a row for each knot, column after column, of q ≥ 1 values with magnitudes up to 1e100
     * @return the function
     * @throws IllegalArgumentException if an argument has another shape or a value out of range
     */
    public static PiecewiseLinear of(double[][] knots, Matrix values) {
        return new PiecewiseLinear(copyKnots(knots), values.copy());
    }

    /** A copy of the knots of each column, in raw units. */
    public double[][] knots() {
        return copyKnots(knots);
    }

    /** A copy of the values: a row for each knot, column after column. */
    public Matrix values() {
        return values.copy();
    }

    /** d, the number of input columns. */
    public int inputs() {
        return knots.length;
    }

    /** q, the number of outputs. */
    public int outputs() {
        return values.columns();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PiecewiseLinear that
                && Arrays.deepEquals(knots, that.knots)
                && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.deepHashCode(knots) + values.hashCode();
    }

    @Override
    public String toString() {
        return "piecewise-linear function from " + inputs() + " columns to " + outputs() + " outputs on "
                + grid.getKnotCount() + " knots";
    }

    KnotGrid getGrid() {
        return grid;
    }

    private static double[][] copyKnots(double[][] knots) {
        return Arrays.stream(knots).map(double[]::clone).toArray(double[][]::new);
    }
}
