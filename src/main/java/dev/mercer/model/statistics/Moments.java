package dev.mercer.model.statistics;

import dev.mercer.internal.Checks;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;

/**
 * The total weight, the mean and the scatter Σ wᵢ(vᵢ − mean)(vᵢ − mean)ᵀ of rows v. Mutable.
 *
 * <p>Raw sums would lose targets near 1e9 to cancellation. So the mean is kept in two doubles, origin + offset, and two
 * sets a and b merge by their centred moments: S = Sₐ + S_b + (WₐW_b/W)·ggᵀ, with g the gap between their means. Each
 * update moves the origin to the rounded mean, so a row's rounding error decays with its weight.
 */
public final class Moments {
    /** The columns of a block that stay in cache between two passes over them. */
    private static final int BAND = 128;

    private final double[] origin;
    private final double[] offset;
    private ScatterMatrix scatter;

    private double weight;
    /** The number of rows, which decays with their weight. */
    private double count;

    /** The moments of no rows, whose scatter takes no memory yet. */
    public Moments(int columns) {
        this(new ScatterMatrix.Factored(MatrixView.zeros(0, columns)));
        Checks.arraySize(columns, columns);
    }

    /** The moments of no rows, given a scatter of zeros. */
    Moments(ScatterMatrix scatter) {
        this(0, 0, new double[scatter.size()], new double[scatter.size()], scatter);
    }

    private Moments(double count, double weight, double[] origin, double[] offset, ScatterMatrix scatter) {
        this.count = count;
        this.weight = weight;
        this.origin = origin;
        this.offset = offset;
        this.scatter = scatter;
    }

    /** Validates and copies the parts of the moments of one or more rows. */
    public static Moments of(double count, double weight, double[] origin, double[] offset, Matrix scatter) {
        Checks.requireSize("offset", offset.length, origin.length, "values");
        MatrixChecks.shape("the scatter", scatter, origin.length, origin.length);
        MatrixChecks.symmetric("the scatter", scatter);
        Checks.positive("the weight", weight);
        return new Moments(
                Checks.nonNegative("the count", count),
                weight,
                Checks.finite("origin", origin.clone()),
                Checks.finite("offset", offset.clone()),
                new ScatterMatrix.Dense(MatrixView.of(scatter).copy()));
    }

    /** Returns the number of rows, which decays with their weight. */
    public double count() {
        return count;
    }

    /** Returns a copy of the rounded mean. */
    public double[] origin() {
        return origin.clone();
    }

    /** Returns a copy of the mean minus the origin. */
    public double[] offset() {
        return offset.clone();
    }

    /** Returns the total weight. */
    public double weight() {
        return weight;
    }

    /** Returns the weighted mean, in a new array. */
    public double[] mean() {
        double[] mean = origin.clone();
        MatrixView.row(mean).addToRows(1, offset);
        return mean;
    }

    /** Returns the scatter, which is valid until the next update. */
    public ScatterMatrix scatter() {
        return scatter;
    }

    /** Adds all rows of the block but its last, which is spare. Every weight is above 0. Overwrites the block. */
    void add(MatrixView block, double[] weights) {
        Parallel.runUninterruptibly(() -> addRows(block, weights));
    }

    private void addRows(MatrixView block, double[] weights) {
        int n = block.rows() - 1;
        count += n;
        MatrixView rows = block.rowRange(0, n);
        double added = 0;
        for (int i = 0; i < n; i++) {
            added += weights[i];
        }
        int heaviest = DoubleArrays.argmax(weights, 0, n);
        // The heaviest row is within √n standard deviations of the block's mean, wherever earlier rows lie.
        double[] blockOrigin = rows.rowRange(heaviest, heaviest + 1).toMatrix().array();
        double[] blockOffset = centre(rows, blockOrigin, weights, added);
        // The gap between the means joins the same product, as one more row.
        block.rowRange(n, n + 1).copyFrom(mergeMean(blockOrigin, blockOffset, added));
        scatter = scatter.addRows(block);
    }

    /** Turns each row v into √w·(v − mean), a band of columns at a time, and returns the mean less the origin. */
    private static double[] centre(MatrixView rows, double[] origin, double[] weights, double total) {
        double[] mean = new double[origin.length];
        int bands = Math.max(1, mean.length / BAND);
        Parallel.forEach(bands, Parallel.FLOPS_PER_ACCESS * 2 * rows.rows() * mean.length, () -> b -> {
            int right = b + 1 < bands ? (b + 1) * BAND : mean.length;
            MatrixView band = rows.columnRange(b * BAND, right);
            MatrixView bandOrigin = MatrixView.row(origin).columnRange(b * BAND, right);
            MatrixView bandMean = MatrixView.zeros(1, band.columns());
            for (int i = 0; i < band.rows(); i++) {
                band.addToRow(i, -1, bandOrigin, 0);
                bandMean.addToRow(0, weights[i] / total, band, i);
            }
            for (int i = 0; i < band.rows(); i++) {
                band.addToRow(i, -1, bandMean, 0);
                if (weights[i] != 1) {
                    band.scaleRow(i, Math.sqrt(weights[i]));
                }
            }
            MatrixView.row(mean).columnRange(b * BAND, right).copyFrom(bandMean);
        });
        return mean;
    }

    /** Adds the rows of {@code other}, without stopping for an interrupt. */
    public void merge(Moments other) {
        Parallel.runUninterruptibly(() -> addMoments(other));
    }

    private void addMoments(Moments other) {
        if (other.weight == 0) {
            return;
        }
        count += other.count;
        MatrixView gap = mergeMean(other.origin, other.offset, other.weight);
        scatter = other.scatter.addTo(scatter).addRows(gap);
    }

    /** The moments of the rows vT. */
    Moments times(MatrixView t) {
        MatrixView moved = MatrixView.zeros(t.columns(), t.columns());
        BlockedGemm.multiplyAddUpper(1, t.transposed(), BlockedGemm.times(MatrixView.of(scatter.toMatrix()), t), moved);
        return new Moments(
                count,
                weight,
                BlockedGemm.times(MatrixView.row(origin), t).toMatrix().array(),
                BlockedGemm.times(MatrixView.row(offset), t).toMatrix().array(),
                new ScatterMatrix.Dense(moved));
    }

    /** Multiplies the weight of every row so far. */
    public void decay(double factor) {
        weight *= Checks.requireUnitInterval("the decay factor", factor);
        count *= factor;
        if (weight == 0) {
            clear();
        } else {
            scatter.scale(factor);
        }
    }

    void clear() {
        weight = 0;
        count = 0;
        Arrays.fill(origin, 0);
        Arrays.fill(offset, 0);
        scatter = scatter.clear();
    }

    /** Merges the mean and the weight of another set into these, and returns the row √(WₐW_b/W)·g. */
    private MatrixView mergeMean(double[] otherOrigin, double[] otherOffset, double otherWeight) {
        double total = weight + otherWeight;
        // The update starts from the heavier set's mean: from the lighter one's it would cancel.
        boolean otherIsHeavier = otherWeight > weight;
        double[] baseOrigin = otherIsHeavier ? otherOrigin : origin;
        double[] baseOffset = otherIsHeavier ? otherOffset : offset;
        double fraction = (otherIsHeavier ? -weight : otherWeight) / total;
        double scale = Math.sqrt(Math.min(weight, otherWeight) * (1 - Math.abs(fraction)));
        double[] scaledGap = new double[origin.length];
        for (int j = 0; j < origin.length; j++) {
            double gap = (otherOrigin[j] - origin[j]) + (otherOffset[j] - offset[j]);
            scaledGap[j] = scale * gap;
            setMean(j, baseOrigin[j], baseOffset[j] + fraction * gap);
        }
        weight = total;
        return MatrixView.row(scaledGap);
    }

    /** Knuth's TwoSum: the origin becomes a + b rounded, and the offset its exact rounding error. */
    private void setMean(int column, double a, double b) {
        double sum = a + b;
        double roundedB = sum - a;
        origin[column] = sum;
        offset[column] = (a - (sum - roundedB)) + (b - roundedB);
    }
}
