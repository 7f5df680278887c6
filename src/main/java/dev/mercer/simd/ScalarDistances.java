package dev.mercer.simd;

import static dev.mercer.simd.ScalarMath.fma;
import static dev.mercer.simd.Simd.NR;

/** The scalar implementation of {@link VectorDistances}. */
@SuppressWarnings("serial")
final class ScalarDistances extends InliningBarrier {
    private ScalarDistances() {}

    static void computeDistances(
            DistanceMetric metric,
            double[] x,
            int xOffset,
            double[] scale,
            double[] b,
            int bOffset,
            double[] out,
            int outOffset) {
        for (int j = 0; j < NR; j += 4) {
            double f0 = Terms.getIdentity(metric), f1 = f0, f2 = f0, f3 = f0;
            for (int k = 0; k < scale.length; k++) {
                int q = bOffset + k * NR + j;
                double xk = x[xOffset + k];
                f0 = Terms.fold(metric, f0, xk, b[q], scale[k]);
                f1 = Terms.fold(metric, f1, xk, b[q + 1], scale[k]);
                f2 = Terms.fold(metric, f2, xk, b[q + 2], scale[k]);
                f3 = Terms.fold(metric, f3, xk, b[q + 3], scale[k]);
            }
            out[outOffset + j] = f0;
            out[outOffset + j + 1] = f1;
            out[outOffset + j + 2] = f2;
            out[outOffset + j + 3] = f3;
        }
    }

    /** The terms of each metric, outside the inlining barrier. */
    static final class Terms {
        private Terms() {}

        /** Returns the fold of no differences. */
        static double getIdentity(DistanceMetric metric) {
            return metric == DistanceMetric.PRODUCT ? 1 : 0;
        }

        /** Returns the fold with one more pair of coordinates. */
        static double fold(DistanceMetric metric, double folded, double x, double y, double scale) {
            double delta = (x - y) * scale;
            if (metric == DistanceMetric.CHI_SQUARED) {
                // Halves cannot overflow, and MIN_NORMAL turns 0/0 into 0.
                return fma(delta, (x - y) / (0.5 * y + (0.5 * x + Double.MIN_NORMAL)), folded);
            }
            return fold(metric, folded, delta);
        }

        /** Returns the fold with one more scaled difference. */
        static double fold(DistanceMetric metric, double folded, double delta) {
            if (metric == DistanceMetric.SQUARED) {
                return fma(delta, delta, folded);
            }
            return metric == DistanceMetric.ABSOLUTE ? folded + Math.abs(delta) : folded * fma(delta, delta, 1);
        }
    }
}
