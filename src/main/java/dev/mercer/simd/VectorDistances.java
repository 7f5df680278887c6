package dev.mercer.simd;

import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.DoubleVector.zero;

import jdk.incubator.vector.DoubleVector;

/** Distances from one point to a panel of points. Coordinates are subtracted before they are scaled, so nothing cancels. */
@SuppressWarnings("serial")
final class VectorDistances extends InliningBarrier {
    private VectorDistances() {}

    static void squared(
            int n, double[] x, int xOffset, double[] scale, double[] b, int bOffset, double[] out, int outOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector s0 = EXACT.cast(zero(DOUBLES)), s1 = s0, s2 = s0, s3 = s0;
        for (int k = 0; k < n; k++) {
            int q = bOffset + k * 4 * LANES;
            DoubleVector xk = EXACT.cast(broadcast(DOUBLES, x[xOffset + k]));
            DoubleVector scaleK = EXACT.cast(broadcast(DOUBLES, scale[k]));
            DoubleVector d0 = xk.sub(EXACT.cast(fromArray(DOUBLES, b, q))).mul(scaleK);
            DoubleVector d1 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + LANES))).mul(scaleK);
            DoubleVector d2 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + 2 * LANES))).mul(scaleK);
            DoubleVector d3 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + 3 * LANES))).mul(scaleK);
            s0 = d0.fma(d0, s0);
            s1 = d1.fma(d1, s1);
            s2 = d2.fma(d2, s2);
            s3 = d3.fma(d3, s3);
        }
        DoubleVector one = EXACT.cast(broadcast(DOUBLES, 1.0));
        one.mul(s0).intoArray(out, outOffset);
        one.mul(s1).intoArray(out, outOffset + LANES);
        one.mul(s2).intoArray(out, outOffset + 2 * LANES);
        one.mul(s3).intoArray(out, outOffset + 3 * LANES);
    }

    static void absolute(
            int n, double[] x, int xOffset, double[] scale, double[] b, int bOffset, double[] out, int outOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector s0 = EXACT.cast(zero(DOUBLES)), s1 = s0, s2 = s0, s3 = s0;
        for (int k = 0; k < n; k++) {
            int q = bOffset + k * 4 * LANES;
            DoubleVector xk = EXACT.cast(broadcast(DOUBLES, x[xOffset + k]));
            DoubleVector scaleK = EXACT.cast(broadcast(DOUBLES, scale[k]));
            DoubleVector d0 = xk.sub(EXACT.cast(fromArray(DOUBLES, b, q))).mul(scaleK);
            DoubleVector d1 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + LANES))).mul(scaleK);
            DoubleVector d2 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + 2 * LANES))).mul(scaleK);
            DoubleVector d3 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + 3 * LANES))).mul(scaleK);
            s0 = d0.abs().add(s0);
            s1 = d1.abs().add(s1);
            s2 = d2.abs().add(s2);
            s3 = d3.abs().add(s3);
        }
        DoubleVector one = EXACT.cast(broadcast(DOUBLES, 1.0));
        one.mul(s0).intoArray(out, outOffset);
        one.mul(s1).intoArray(out, outOffset + LANES);
        one.mul(s2).intoArray(out, outOffset + 2 * LANES);
        one.mul(s3).intoArray(out, outOffset + 3 * LANES);
    }

    static void product(
            int n, double[] x, int xOffset, double[] scale, double[] b, int bOffset, double[] out, int outOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector one = EXACT.cast(broadcast(DOUBLES, 1.0));
        DoubleVector s0 = one, s1 = s0, s2 = s0, s3 = s0;
        for (int k = 0; k < n; k++) {
            int q = bOffset + k * 4 * LANES;
            DoubleVector xk = EXACT.cast(broadcast(DOUBLES, x[xOffset + k]));
            DoubleVector scaleK = EXACT.cast(broadcast(DOUBLES, scale[k]));
            DoubleVector d0 = xk.sub(EXACT.cast(fromArray(DOUBLES, b, q))).mul(scaleK);
            DoubleVector d1 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + LANES))).mul(scaleK);
            DoubleVector d2 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + 2 * LANES))).mul(scaleK);
            DoubleVector d3 =
                    xk.sub(EXACT.cast(fromArray(DOUBLES, b, q + 3 * LANES))).mul(scaleK);
            s0 = d0.fma(d0, one).mul(s0);
            s1 = d1.fma(d1, one).mul(s1);
            s2 = d2.fma(d2, one).mul(s2);
            s3 = d3.fma(d3, one).mul(s3);
        }
        one.mul(s0).intoArray(out, outOffset);
        one.mul(s1).intoArray(out, outOffset + LANES);
        one.mul(s2).intoArray(out, outOffset + 2 * LANES);
        one.mul(s3).intoArray(out, outOffset + 3 * LANES);
    }

    /** Division limits the throughput, so one accumulator suffices. */
    static void chiSquared(
            int n, double[] x, int xOffset, double[] scale, double[] b, int bOffset, double[] out, int outOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector half = EXACT.cast(broadcast(DOUBLES, 0.5));
        DoubleVector one = EXACT.cast(broadcast(DOUBLES, 1.0));
        for (int j = 0; j < 4 * LANES; j += LANES) {
            DoubleVector sum = EXACT.cast(zero(DOUBLES));
            for (int k = 0; k < n; k++) {
                DoubleVector bk = EXACT.cast(fromArray(DOUBLES, b, bOffset + k * 4 * LANES + j));
                DoubleVector halfX = EXACT.cast(broadcast(DOUBLES, 0.5 * x[xOffset + k] + Double.MIN_NORMAL));
                DoubleVector difference =
                        EXACT.cast(broadcast(DOUBLES, x[xOffset + k])).sub(bk);
                DoubleVector ratio = difference.div(half.mul(bk).add(halfX));
                sum = difference.mul(EXACT.cast(broadcast(DOUBLES, scale[k]))).fma(ratio, sum);
            }
            one.mul(sum).intoArray(out, outOffset + j);
        }
    }
}
