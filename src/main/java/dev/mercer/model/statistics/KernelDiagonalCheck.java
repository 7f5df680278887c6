package dev.mercer.model.statistics;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.internal.Checks;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Under a linear or polynomial kernel k(x, x) has no bound, so one far row can fill the normal equations until all the
 * others are lost in its rounding. This class detects that from a histogram of the binary exponent of k(x, x). The
 * histogram is additive, so the outcome does not depend on the batches or their order. Mutable.
 */
public final class KernelDiagonalCheck {
    /** An outlier's k(x, x) is about 2⁴⁰ = 1e12 times the median: its rounding error is 2e-4 of a typical row's term. */
    private static final int MIN_EXPONENT_GAP = 40;
    /** Outliers are accepted if their Σ w·k(x, x) is within this multiple of median·Σ w of the rows up to the median. */
    private static final double MAX_TRACE_RATIO = 1e7;

    private final NavigableMap<Integer, Bin> bins = new TreeMap<>();

    private static final class Bin {
        /** Does not decay. */
        double rowCount;

        double weight;
    }

    /** Whether the kernel can have outliers. Other kernels have an empty histogram. */
    public static boolean appliesTo(Kernel kernel) {
        return kernel.contains(KernelKind.POLYNOMIAL);
    }

    /** The histogram of the examples, without those whose k(x, x) is 0. */
    public static KernelDiagonalCheck of(Kernel kernel, TrainingData data) {
        KernelDiagonalCheck outliers = new KernelDiagonalCheck();
        if (appliesTo(kernel)) {
            double[] diagonal = computeDiagonal(kernel, data.x());
            for (int i = 0; i < diagonal.length; i++) {
                outliers.addRows(diagonal[i], 1, data.getWeight(i));
            }
        }
        return outliers;
    }

    /** The inverse of {@link #toMatrix}. */
    public static KernelDiagonalCheck of(Matrix histogram) {
        Checks.requireSize("the histogram", histogram.columns(), 3, "columns");
        KernelDiagonalCheck outliers = new KernelDiagonalCheck();
        for (int i = 0; i < histogram.rows(); i++) {
            outliers.addRows(
                    Checks.positive("k(x, x) in histogram row " + i, histogram.get(i, 0)),
                    Checks.nonNegative("the row count in histogram row " + i, histogram.get(i, 1)),
                    Checks.nonNegative("the weight in histogram row " + i, histogram.get(i, 2)));
        }
        return outliers;
    }

    /** Throws if some of the examples would be lost in the rounding error of others. */
    public static void check(Kernel kernel, TrainingData data) {
        of(kernel, data).checkRows(kernel, data);
    }

    /** Adds rows with this k(x, x) and total weight. */
    public void addRows(double diagonal, double rowCount, double weight) {
        if (diagonal > 0 && weight > 0) {
            int exponent = Math.min(Double.MAX_EXPONENT, Math.getExponent(diagonal));
            Bin bin = bins.computeIfAbsent(exponent, unused -> new Bin());
            bin.rowCount += rowCount;
            bin.weight += weight;
        }
    }

    /** Adds the rows of another histogram. */
    public void merge(KernelDiagonalCheck other) {
        other.bins.forEach((exponent, bin) -> addRows(Math.scalb(1.0, exponent), bin.rowCount, bin.weight));
    }

    /** Multiplies the weight of every bin by {@code factor}. */
    public void decay(double factor) {
        bins.values().forEach(bin -> bin.weight *= factor);
        bins.values().removeIf(bin -> bin.weight == 0);
    }

    /** A row for each bin, ascending: its lower bound on k(x, x), its row count and its weight. */
    public Matrix toMatrix() {
        Matrix histogram = Matrix.zeros(bins.size(), 3);
        int row = 0;
        for (Map.Entry<Integer, Bin> entry : bins.entrySet()) {
            histogram.set(row, 0, Math.scalb(1.0, entry.getKey()));
            histogram.set(row, 1, entry.getValue().rowCount);
            histogram.set(row++, 2, entry.getValue().weight);
        }
        return histogram;
    }

    /** Throws if some rows of the histogram would be lost in the rounding error of others. */
    public void checkHistogram() {
        findLostMedian().ifPresent(median -> {
            throw createException("a row has k(x, x) of about " + Math.scalb(1.0, bins.lastKey()), median);
        });
    }

    /** As {@link #checkHistogram}, for the histogram of these examples. The message has the largest row's index. */
    public void checkRows(Kernel kernel, TrainingData data) {
        findLostMedian().ifPresent(median -> {
            double[] diagonal = computeDiagonal(kernel, data.x());
            int largest = DoubleArrays.argmax(diagonal, 0, diagonal.length);
            throw createException(
                    "row " + data.getSourceIndex(largest) + " has k(x, x) = " + diagonal[largest], median);
        });
    }

    /**
     * The exponent of the median k(x, x), if outliers dominate it. The median by row count finds an outlier that has
     * most of the weight; the weighted median finds one among new rows, when most rows have decayed.
     */
    private Optional<Integer> findLostMedian() {
        return findMedian(bin -> bin.rowCount)
                .filter(this::isLost)
                .or(() -> findMedian(bin -> bin.weight).filter(this::isLost));
    }

    private Optional<Integer> findMedian(ToDoubleFunction<Bin> measure) {
        double remaining = sumBins(bins, measure) / 2;
        for (Map.Entry<Integer, Bin> entry : bins.entrySet()) {
            remaining -= measure.applyAsDouble(entry.getValue());
            if (remaining < 0) {
                return Optional.of(entry.getKey());
            }
        }
        return Optional.empty();
    }

    /** Whether the rows up to this exponent have a weight that is not negligible, and outliers dominate them. */
    private boolean isLost(int exponent) {
        double weight = sumBins(bins.headMap(exponent, true), bin -> bin.weight);
        double outlierTrace = bins.tailMap(exponent + MIN_EXPONENT_GAP).entrySet().stream()
                .mapToDouble(entry -> Math.scalb(entry.getValue().weight, entry.getKey() - exponent))
                .sum();
        return weight > EPSILON * sumBins(bins, bin -> bin.weight) && outlierTrace > MAX_TRACE_RATIO * weight;
    }

    /** As {@link Kernel#diagonal}, without validating the rows again. */
    private static double[] computeDiagonal(Kernel kernel, Matrix x) {
        KernelEvaluator evaluator = KernelEvaluator.of(kernel, x.columns());
        return IntStream.range(0, x.rows())
                .mapToObj(x::row)
                .mapToDouble(row -> evaluator.value(row, row))
                .toArray();
    }

    private static double sumBins(Map<Integer, Bin> bins, ToDoubleFunction<Bin> measure) {
        return bins.values().stream().mapToDouble(measure).sum();
    }

    private static IllegalArgumentException createException(String outlier, int medianExponent) {
        return new IllegalArgumentException(outlier + " beside a median of about " + Math.scalb(1.0, medianExponent)
                + ", so the other rows would be lost to rounding; clip or remove it, or use standardized()");
    }
}
