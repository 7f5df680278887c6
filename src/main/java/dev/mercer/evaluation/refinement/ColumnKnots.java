package dev.mercer.evaluation.refinement;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The knots of one column, and the transform from which its refinement starts.
 *
 * @param knots ascending raw values; none if the column is constant
 * @param origin the knot nearest the median, at which the transform is 0
 * @param unit the raw length that the initial transform maps to 1: a standard deviation, or half the range of two values
 * @param incrementScale 1/√(knot count), which makes a sum of independent increments the same size on any grid
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or hashed
record ColumnKnots(double[] knots, double origin, double unit, double incrementScale) {
    /** The fraction of the values at each end that does not count in {@link #unit}. */
    private static final double TAIL_FRACTION = 0.005;

    /** Beyond this many units from the origin, the initial transform is logarithmic. */
    private static final double LINEAR_RADIUS = 4;

    /** Selects at most {@code maxCount} ≥ 2 knots among the values, which it sorts. */
    static ColumnKnots select(double[] values, int maxCount) {
        Arrays.setAll(values, i -> values[i] + 0.0); // −0 and +0 are one knot
        Arrays.sort(values);
        double[] distinct = Arrays.stream(values).distinct().toArray();
        // The scaling assigns the deviation 1 to a column that varies only by rounding.
        if (computeDeviation(values, 0) > values[values.length - 1] - values[0]) {
            return new ColumnKnots(new double[0], 0, 1, 0);
        }
        double[] knots = distinct;
        if (distinct.length > maxCount) {
            // Where a few values hold most rows, quantiles coincide, and those of the distinct values fill the gap.
            double[] quantiles = selectQuantiles(values, maxCount).distinct().toArray();
            knots = DoubleStream.concat(
                            Arrays.stream(quantiles), selectQuantiles(distinct, maxCount - quantiles.length))
                    .sorted()
                    .distinct()
                    .toArray();
        }
        double median = values[values.length / 2];
        double origin = Arrays.stream(knots)
                .reduce((a, b) -> Math.abs(b - median) < Math.abs(a - median) ? b : a)
                .orElseThrow();
        double unit = distinct.length == 2 ? distinct[1] / 2 - distinct[0] / 2 : computeCentralDeviation(values);
        return new ColumnKnots(knots, origin, Math.max(unit, Double.MIN_VALUE), 1 / Math.sqrt(knots.length));
    }

    /** These knots, and those of {@code other} that lie outside their range. */
    ColumnKnots extend(ColumnKnots other) {
        if (knots.length == 0) {
            return other;
        }
        DoubleStream outside = Arrays.stream(other.knots).filter(x -> x < knots[0] || x > knots[knots.length - 1]);
        double[] union =
                DoubleStream.concat(Arrays.stream(knots), outside).sorted().toArray();
        return new ColumnKnots(union, origin, unit, incrementScale);
    }

    /** Returns the index of a knot. */
    int findIndex(double knot) {
        return Arrays.binarySearch(knots, knot);
    }

    /** Returns the initial transform of x: (x − origin)/unit, with logarithmic tails so that no outlier dominates. */
    double standardize(double x) {
        double z = Math.min(Math.abs(x / 2 - origin / 2) / unit * 2, Double.MAX_VALUE);
        return Math.copySign(z <= LINEAR_RADIUS ? z : LINEAR_RADIUS + StrictMath.log1p(z - LINEAR_RADIUS), x - origin);
    }

    private static DoubleStream selectQuantiles(double[] sorted, int count) {
        return IntStream.range(0, count)
                .mapToDouble(k -> sorted[(int) ((long) k * (sorted.length - 1) / Math.max(1, count - 1))]);
    }

    /** The standard deviation without the tails, unless only the tails vary. */
    private static double computeCentralDeviation(double[] sorted) {
        int tail = (int) (TAIL_FRACTION * sorted.length);
        double deviation = computeDeviation(sorted, tail);
        return deviation > sorted[sorted.length - 1 - tail] - sorted[tail] ? computeDeviation(sorted, 0) : deviation;
    }

    private static double computeDeviation(double[] sorted, int tailCount) {
        return ColumnMoments.of(Arrays.copyOfRange(sorted, tailCount, sorted.length - tailCount))
                .deviation();
    }
}
