package dev.mercer.simd;

import dev.mercer.simd.ScalarDistances.Terms;

/** How the coordinates of two points fold into one number. δₖ is the scaled difference (xₖ − yₖ)·scaleₖ. */
public enum DistanceMetric {
    /** Σ δₖ². */
    SQUARED,
    /** Σ |δₖ|. */
    ABSOLUTE,
    /** ∏ (1 + δₖ²). */
    PRODUCT,
    /** Σ scaleₖ·(xₖ − yₖ)²/meanₖ, where meanₖ = (xₖ + yₖ)/2 and no coordinate is negative. */
    CHI_SQUARED;

    /** The fold of the first n differences, in two chains that run side by side, for a metric of the δₖ alone. */
    public double ofAll(int n, double[] deltas) {
        if (this == SQUARED) {
            return Simd.OPS.dot(n, deltas, 0, deltas, 0);
        }
        double odd = Terms.getIdentity(this);
        double even = n % 2 == 0 ? odd : Terms.fold(this, odd, deltas[n - 1]);
        for (int k = 1; k < n; k += 2) {
            even = Terms.fold(this, even, deltas[k - 1]);
            odd = Terms.fold(this, odd, deltas[k]);
        }
        return this == PRODUCT ? even * odd : even + odd;
    }

    /** The fold with one more pair of coordinates. */
    public double fold(double folded, double x, double y, double scale) {
        return Terms.fold(this, folded, x, y, scale);
    }
}
