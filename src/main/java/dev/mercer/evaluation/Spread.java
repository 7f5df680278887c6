package dev.mercer.evaluation;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToDoubleFunction;

/** The values that one figure takes, over seeds or over rows, with their mean, deviation and quantiles. Immutable. */
public final class Spread {
    private static final int MAX_SEEDS = 1 << 20;

    private final double[] values;
    private final double[] sorted;
    private final double mean;
    private final double deviation;

    private Spread(double[] values) {
        this.values = values;
        this.sorted = values.clone();
        Arrays.sort(sorted);
        // In units of a power of two and from the median, sums neither overflow nor cancel.
        int n = values.length;
        int exponent = Math.getExponent(MatrixView.row(values).largestMagnitude());
        double origin = Math.scalb(sorted[n / 2], -exponent);
        double[] gaps = Arrays.stream(values)
                .map(v -> Math.scalb(v, -exponent) - origin)
                .toArray();
        double offset = sum(gaps) / n;
        Arrays.setAll(gaps, i -> (gaps[i] - offset) * (gaps[i] - offset));
        this.mean = Math.scalb(origin + offset, exponent);
        this.deviation = Math.scalb(Math.sqrt(sum(gaps) / Math.max(1, n - 1)), exponent);
    }

    /** The spread of one or more finite values. */
    public static Spread of(double... values) {
        Checks.requirePositive("the number of values", values.length);
        return new Spread(Checks.finite("values", values.clone()));
    }

    /** The spread of a finite figure over the seeds 0 to {@code seeds − 1}, taken in order on the calling thread. */
    public static Spread overSeeds(int seeds, LongToDoubleFunction figure) {
        double[] values = new double[Checks.requireInRange("the number of seeds", seeds, 1, MAX_SEEDS)];
        Arrays.setAll(values, seed -> Checks.finite("the figure for seed " + seed, figure.applyAsDouble(seed)));
        return new Spread(values);
    }

    /** The spread of a figure of the maps that the spec fits on x, with the seeds 0 to {@code seeds − 1}. */
    public static Spread overSeeds(int seeds, FeatureSpec spec, Matrix x, ToDoubleFunction<? super FeatureMap> figure) {
        return overSeeds(seeds, seed -> figure.applyAsDouble(spec.seed(seed).fit(x)));
    }

    /** The values, in the order of their seeds or rows. */
    public double[] values() {
        return values.clone();
    }

    /** The arithmetic mean. */
    public double mean() {
        return mean;
    }

    /** The sample standard deviation, which divides by n − 1. It is 0 for a single value. */
    public double standardDeviation() {
        return deviation;
    }

    /** The least value. */
    public double lowest() {
        return sorted[0];
    }

    /** The quantile at ½. */
    public double median() {
        return quantile(0.5);
    }

    /** The greatest value. */
    public double highest() {
        return sorted[sorted.length - 1];
    }

    /**
     * The value at position q·(n − 1) among the sorted ones, counted from 0 and interpolated linearly, as NumPy does by
     * default.
     *
     * @param q from 0 to 1
     */
    public double quantile(double q) {
        double position = Checks.requireUnitInterval("the quantile", q) * (sorted.length - 1);
        double below = sorted[(int) position];
        double above = sorted[(int) Math.ceil(position)];
        double share = position - Math.floor(position);
        return Math.max(below, Math.min(above, (1 - share) * below + share * above));
    }

    @Override
    public String toString() {
        return values.length + " values from " + lowest() + " to " + highest() + ": median " + median() + ", mean "
                + mean + ", standard deviation " + deviation;
    }

    private static double sum(double[] terms) {
        return Arrays.stream(terms).reduce(0, Double::sum);
    }
}
