package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomStream;
import java.util.Arrays;

/**
 * The least and greatest value of each column among the training rows. A row outside it asks for an extrapolation, and
 * is often in the wrong units. Immutable.
 */
public final class InputRange {
    private final double[] lowest;
    private final double[] highest;

    private InputRange(double[] lowest, double[] highest) {
        Checks.requireSize(
                "highest", highest.length, Checks.requirePositive("the number of columns", lowest.length), "values");
        for (int j = 0; j < lowest.length; j++) {
            if (!(lowest[j] <= highest[j])
                    || lowest[j] == Double.POSITIVE_INFINITY
                    || highest[j] == Double.NEGATIVE_INFINITY) {
                throw new IllegalArgumentException("column " + j + " ranges from " + lowest[j] + " to " + highest[j]
                        + ", which holds no number; give the lower end first");
            }
        }
        this.lowest = lowest;
        this.highest = highest;
    }

    /** The range with these ends, each of which may be infinite where it is not known. */
    public static InputRange of(double[] lowest, double[] highest) {
        return new InputRange(lowest.clone(), highest.clone());
    }

    /** The number of columns. */
    public int columns() {
        return lowest.length;
    }

    /** The least value of each column. */
    public double[] lowest() {
        return lowest.clone();
    }

    /** The greatest value of each column. */
    public double[] highest() {
        return highest.clone();
    }

    /** Whether every value of the row lies in its column's range. O(d), without allocation. */
    public boolean contains(double[] row) {
        return firstOutside(row) < 0;
    }

    /** The first column whose value is NaN or outside its range; −1 if there is none. O(d), without allocation. */
    public int firstOutside(double[] row) {
        Checks.requireSize("the row", row.length, lowest.length, "columns");
        for (int j = 0; j < row.length; j++) {
            if (!(row[j] >= lowest[j] && row[j] <= highest[j])) {
                return j;
            }
        }
        return -1;
    }

    /** This range with a margin at each end, given as a fraction of the column's width. */
    public InputRange widened(double fraction) {
        double[] low = lowest();
        double[] high = highest();
        for (int j = 0; j < low.length && Checks.nonNegative("the margin", fraction) > 0; j++) {
            double margin = fraction * (highest[j] - lowest[j]);
            low[j] -= margin;
            high[j] += margin;
        }
        return new InputRange(low, high);
    }

    /** The smallest range that holds both. */
    public InputRange union(InputRange other) {
        Checks.requireSize("the other range", other.columns(), columns(), "columns");
        double[] low = lowest();
        double[] high = highest();
        for (int j = 0; j < low.length; j++) {
            low[j] = Math.min(low[j], other.lowest[j]);
            high[j] = Math.max(high[j], other.highest[j]);
        }
        return new InputRange(low, high);
    }

    /** The point of the range that is nearest the origin: a row that is safe to evaluate. */
    double[] typicalRow() {
        double[] row = new double[columns()];
        for (int j = 0; j < row.length; j++) {
            row[j] = Math.max(lowest[j], Math.min(highest[j], 0));
        }
        return row;
    }

    /** A row drawn uniformly from the range. A column with no finite width gets its {@link #typicalRow} value. */
    double[] randomRow(RandomStream random) {
        double[] row = typicalRow();
        for (int j = 0; j < row.length; j++) {
            double width = highest[j] - lowest[j];
            row[j] = Double.isFinite(width) ? lowest[j] + width * random.uniform() : row[j];
        }
        return row;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof InputRange that
                && Arrays.equals(lowest, that.lowest)
                && Arrays.equals(highest, that.highest);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(lowest) + Arrays.hashCode(highest);
    }

    @Override
    public String toString() {
        return Arrays.toString(lowest) + " to " + Arrays.toString(highest);
    }
}
