package dev.mercer.kernel.spectrum;

import dev.mercer.internal.RandomStream;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.DoubleUnaryOperator;

/**
 * The law of ρ = ‖ω‖ in d dimensions, by its inverse CDF. Immutable.
 *
 * <p>For a normal or a t vector, t = ln(ρ/√d) has a smooth, log-concave density with its mode at 0, so one table serves
 * for all. Simpson's rule gives the mass of each cell, and inside a cell the density is taken as exponential. The CDF
 * at a quantile is then right to 1e-7.
 */
public final class RadialDistribution {
    /** The cells on each side of the mode. */
    private static final int CELLS = 256;
    /** The table ends once the density has fallen by e to this power. */
    private static final double DROP = 40;

    /** A table costs more than a small fit does, so the latest ones are kept, each in the slot of its hash. */
    private static final AtomicReferenceArray<Kept> KEPT = new AtomicReferenceArray<>(31);

    private record Kept(int d, int n, RadialDistribution radius) {}

    private final double mode;
    private final double[] nodes = new double[2 * CELLS + 1];
    private final double[] cumulative = new double[2 * CELLS + 1];
    /** How much the logarithm of the density rises across each cell. */
    private final double[] rises = new double[2 * CELLS];

    /** Nodes lie at σ·sinh of even steps: close near the mode, and far apart in the tails, which are nearly straight. */
    private RadialDistribution(int d, double sigma, DoubleUnaryOperator logDensity) {
        this.mode = Math.sqrt(d);
        for (int side = -1; side <= 1; side += 2) {
            double end = 1;
            while (logDensity.applyAsDouble(side * sigma * StrictMath.sinh(end)) > -DROP) {
                end += 0.25;
            }
            for (int i = 1; i <= CELLS; i++) {
                nodes[CELLS + side * i] = side * sigma * StrictMath.sinh(end * i / CELLS);
            }
        }
        double left = logDensity.applyAsDouble(nodes[0]);
        for (int i = 0; i < rises.length; i++) {
            double middle = logDensity.applyAsDouble((nodes[i] + nodes[i + 1]) / 2);
            double right = logDensity.applyAsDouble(nodes[i + 1]);
            double height = StrictMath.exp(left) + 4 * StrictMath.exp(middle) + StrictMath.exp(right);
            cumulative[i + 1] = cumulative[i] + height * (nodes[i + 1] - nodes[i]);
            rises[i] = right - left;
            left = right;
        }
    }

    /** The length of a t vector with n degrees of freedom, or of a normal vector if n is 0. */
    static RadialDistribution of(int d, int n) {
        int slot = Math.floorMod(6 * d + n, KEPT.length());
        Kept kept = KEPT.get(slot);
        if (kept == null || kept.d() != d || kept.n() != n) {
            kept = new Kept(d, n, n == 0 ? ofNormal(d) : ofStudent(d, n));
            KEPT.set(slot, kept);
        }
        return kept.radius();
    }

    /** χ with d degrees of freedom, whose density is in proportion to ρ^(d−1)·exp(−ρ²/2). */
    private static RadialDistribution ofNormal(int d) {
        return new RadialDistribution(d, Math.sqrt(0.5 / d), t -> d * (t - StrictMath.expm1(2 * t) / 2));
    }

    /** The density is in proportion to ρ^(d−1)·(1 + ρ²/n)^(−(d+n)/2). */
    private static RadialDistribution ofStudent(int d, int n) {
        double both = (double) d + n;
        return new RadialDistribution(
                d,
                Math.sqrt(0.5 / d + 0.5 / n),
                t -> d * t - both / 2 * StrictMath.log1p(d / both * StrictMath.expm1(2 * t)));
    }

    /** The radius below which lies the probability p. It is finite and above 0 for any p from 0 to 1. */
    public double quantile(double p) {
        double mass = p * cumulative[rises.length];
        int found = Arrays.binarySearch(cumulative, mass);
        if (found >= 0) {
            return mode * StrictMath.exp(nodes[found]);
        }
        int i = -found - 2;
        double share = (mass - cumulative[i]) / (cumulative[i + 1] - cumulative[i]);
        double across = StrictMath.log1p(share * StrictMath.expm1(rises[i])) / rises[i];
        return mode * StrictMath.exp(nodes[i] + across * (nodes[i + 1] - nodes[i]));
    }

    /**
     * One radius from each of {@code count} intervals of equal probability. They ascend, so that neighbours are alike,
     * but start from a random interval and wrap around if {@code rotated}: then each alone follows the law, as the later
     * factors of a product need.
     */
    public double[] stratified(int count, boolean rotated, RandomStream random) {
        int start = rotated ? random.below(count) : 0;
        double[] radii = new double[count];
        for (int j = 0; j < count; j++) {
            radii[j] = quantile(((start + j) % count + random.uniform()) / count);
        }
        return radii;
    }
}
