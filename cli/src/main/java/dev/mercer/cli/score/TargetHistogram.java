package dev.mercer.cli.score;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;

/**
 * The distribution of the targets, in bounded memory. A bin holds the values that share their leading bits, as their
 * total weight and their mean. Up to {@link #MAX_BINS} distinct values, each has its own bin.
 */
final class TargetHistogram {
    static final int MAX_BINS = 1 << 15;
    /** Narrows the range of the targets to below its rounding error. */
    private static final int BISECTION_STEPS = 100;

    private Map<Long, WeightedMoments> bins = new HashMap<>();
    private int ignoredBitCount;

    void addValue(double value, double weight) {
        long key = Double.doubleToLongBits(value) >>> ignoredBitCount;
        bins.computeIfAbsent(key, unused -> new WeightedMoments()).addValue(value, weight);
        while (bins.size() > MAX_BINS) {
            mergeAdjacentBins();
        }
    }

    /**
     * Returns the minimum over c of Σ w·loss(y − c), with each y replaced by the mean of its bin. That is exact for
     * every bin on which the loss is linear.
     *
     * @param loss a convex function of the residual, least at 0
     * @param derivative its derivative, or a subgradient
     */
    double minimizeLoss(DoubleUnaryOperator loss, DoubleUnaryOperator derivative) {
        List<WeightedMoments> sorted = bins.values().stream()
                .sorted(Comparator.comparingDouble(bin -> bin.mean))
                .toList();
        double low = sorted.get(0).mean;
        double high = sorted.get(sorted.size() - 1).mean;
        for (int step = 0; step < BISECTION_STEPS; step++) {
            double middle = low / 2 + high / 2;
            if (sumOverBins(sorted, derivative, middle) > 0) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return Math.min(sumOverBins(sorted, loss, low), sumOverBins(sorted, loss, high));
    }

    private static double sumOverBins(List<WeightedMoments> bins, DoubleUnaryOperator function, double constant) {
        double sum = 0;
        for (WeightedMoments bin : bins) {
            sum += bin.weight * function.applyAsDouble(bin.mean - constant);
        }
        return sum;
    }

    private void mergeAdjacentBins() {
        Map<Long, WeightedMoments> merged = new HashMap<>();
        bins.forEach((key, bin) -> merged.computeIfAbsent(key >>> 1, unused -> new WeightedMoments())
                .addValue(bin.mean, bin.weight));
        bins = merged;
        ignoredBitCount++;
    }
}
