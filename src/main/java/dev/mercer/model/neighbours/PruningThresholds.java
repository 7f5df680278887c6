package dev.mercer.model.neighbours;

import static dev.mercer.model.neighbours.SimHashIndex.BITS;
import static dev.mercer.model.neighbours.SimHashIndex.HEAD_BITS;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** How far a {@code HashedNeighbours} search looks: enough to find a stated share of a sample's true neighbours. */
public final class PruningThresholds {
    /** The least α and s, however easy the sample was: queries are not always like the rows. */
    private static final double MIN_REACH = 0.2;

    private static final double MIN_SLACK = 1;

    /** The shares of the misses that the cells, the heads and the whole signatures may each cause. */
    private static final double BY_CELLS = 0.5;

    private static final double BY_HEADS = 0.25;
    private static final double BY_SIGNATURES = 0.25;

    /** α². At 1, no cell that could hold a neighbour is skipped. */
    final double squaredReach;
    /** For each number of bits in which heads differ, 2 − 2cos θ at the least angle θ that is credited. */
    final double[] headChords;
    /** The same for whole signatures. */
    final double[] chords;

    /**
     * What it takes to find one true neighbour.
     *
     * @param squaredReach the squared distance to its cell's wall, over that of the k-th neighbour
     * @param angle the widest at which a row of its radius would be no farther than the k-th neighbour
     */
    public record CalibrationSample(double squaredReach, double angle, int headDifferences, int differences) {}

    /** Calibrates the thresholds to reach {@code recall} on the samples. */
    public PruningThresholds(List<CalibrationSample> needs, double recall) {
        double misses = 1 - recall;
        double reach = quantile(needs, CalibrationSample::squaredReach, BY_CELLS * misses);
        squaredReach = Math.min(1, Math.max(MIN_REACH * MIN_REACH, reach));
        headChords = chords(
                HEAD_BITS, quantile(needs, n -> slack(HEAD_BITS, n.headDifferences, n.angle), BY_HEADS * misses));
        chords = chords(BITS, quantile(needs, n -> slack(BITS, n.differences, n.angle), BY_SIGNATURES * misses));
    }

    /** The standard deviations s by which h differences exceed the number expected at this angle. */
    private static double slack(int bits, int h, double angle) {
        return (h - bits * angle / Math.PI) / deviation(bits, h);
    }

    private static double[] chords(int bits, double slack) {
        double s = Math.max(MIN_SLACK, slack);
        double[] chords = new double[bits + 1];
        Arrays.setAll(chords, h -> 2 - 2 * StrictMath.cos(Math.PI / bits * Math.max(0, h - s * deviation(bits, h))));
        return chords;
    }

    /** The standard deviation of a binomial count of about h, kept above zero at both ends. */
    private static double deviation(int bits, int h) {
        return Math.sqrt((h + 1.0) * (bits - h + 1) / (bits + 2));
    }

    /** What one more value would exceed with at most this probability; infinity if there are too few to tell. */
    private static double quantile(
            List<CalibrationSample> needs, ToDoubleFunction<CalibrationSample> value, double probability) {
        double[] sorted = needs.stream().mapToDouble(value).sorted().toArray();
        int above = (int) (probability * (sorted.length + 1));
        return above > 0 ? sorted[sorted.length - above] : Double.POSITIVE_INFINITY;
    }
}
