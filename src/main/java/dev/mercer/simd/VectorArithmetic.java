package dev.mercer.simd;

import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.DoubleVector.zero;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;

/** Sums and products of arrays whose length is a whole number of vectors. */
@SuppressWarnings("serial")
final class VectorArithmetic extends InliningBarrier {
    private VectorArithmetic() {}

    /** n is a whole number of panels. The lanes are added in pairs, since the order of reduceLanes can change. */
    static double dot(int n, double[] x, int xOffset, double[] y, int yOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return 0;
        }
        DoubleVector s0 = EXACT.cast(zero(DOUBLES)), s1 = s0, s2 = s0, s3 = s0;
        for (int i = 0; i < n; i += 4 * LANES) {
            int p = xOffset + i;
            int q = yOffset + i;
            s0 = EXACT.cast(fromArray(DOUBLES, x, p)).fma(EXACT.cast(fromArray(DOUBLES, y, q)), s0);
            s1 = EXACT.cast(fromArray(DOUBLES, x, p + LANES)).fma(EXACT.cast(fromArray(DOUBLES, y, q + LANES)), s1);
            s2 = EXACT.cast(fromArray(DOUBLES, x, p + 2 * LANES))
                    .fma(EXACT.cast(fromArray(DOUBLES, y, q + 2 * LANES)), s2);
            s3 = EXACT.cast(fromArray(DOUBLES, x, p + 3 * LANES))
                    .fma(EXACT.cast(fromArray(DOUBLES, y, q + 3 * LANES)), s3);
        }
        DoubleVector one = EXACT.cast(broadcast(DOUBLES, 1.0));
        DoubleVector s = one.fma(s0, s1).add(one.fma(s2, s3));
        if (LANES == 2) {
            // Two lanes have one order, and C2 does not compile their rearrange.
            return s.reduceLanes(VectorOperators.ADD);
        }
        s = s.add(s.rearrange(SWAP1));
        s = s.add(s.rearrange(SWAP2));
        if (LANES > 4) {
            s = s.add(s.rearrange(SWAP4));
        }
        if (LANES > 8) {
            s = s.add(s.rearrange(SWAP8));
        }
        // Every lane now holds the sum. Reading one with lane(0) can box the vector, as C2 need not inline that.
        return Double.longBitsToDouble(EXACT_LONG.cast(s.reinterpretAsLongs()).reduceLanes(VectorOperators.OR));
    }

    static void axpy(int n, double alpha, double[] x, int xOffset, double[] y, int yOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector scale = EXACT.cast(broadcast(DOUBLES, alpha));
        for (int i = 0; i < n; i += LANES) {
            EXACT.cast(fromArray(DOUBLES, x, xOffset + i))
                    .fma(scale, EXACT.cast(fromArray(DOUBLES, y, yOffset + i)))
                    .intoArray(y, yOffset + i);
        }
    }

    static void multiply(int n, double[] x, int xOffset, double[] y, int yOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int i = 0; i < n; i += LANES) {
            EXACT.cast(fromArray(DOUBLES, x, xOffset + i))
                    .mul(EXACT.cast(fromArray(DOUBLES, y, yOffset + i)))
                    .intoArray(y, yOffset + i);
        }
    }

    // begin float64

    static void rotate(int n, double sine, double halfTangent, double[] x, int xOffset, double[] y, int yOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector s = EXACT.cast(broadcast(DOUBLES, sine));
        DoubleVector minusS = EXACT.cast(broadcast(DOUBLES, -sine));
        DoubleVector h = EXACT.cast(broadcast(DOUBLES, halfTangent));
        DoubleVector minusH = EXACT.cast(broadcast(DOUBLES, -halfTangent));
        for (int i = 0; i < n; i += LANES) {
            DoubleVector xi = EXACT.cast(fromArray(DOUBLES, x, xOffset + i));
            DoubleVector yi = EXACT.cast(fromArray(DOUBLES, y, yOffset + i));
            xi.fma(h, yi).fma(minusS, xi).intoArray(x, xOffset + i);
            yi.fma(minusH, xi).fma(s, yi).intoArray(y, yOffset + i);
        }
    }

    static void multiplySymmetricBand(
            int n, double[] a, int aOffset, int aStride, double[] x, double[] y, int row, int column, double[] sums) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector x0 = EXACT.cast(broadcast(DOUBLES, x[row]));
        DoubleVector x1 = EXACT.cast(broadcast(DOUBLES, x[row + 1]));
        DoubleVector x2 = EXACT.cast(broadcast(DOUBLES, x[row + 2]));
        DoubleVector x3 = EXACT.cast(broadcast(DOUBLES, x[row + 3]));
        DoubleVector s0 = EXACT.cast(zero(DOUBLES)), s1 = s0, s2 = s0, s3 = s0;
        for (int j = 0; j < n; j += LANES) {
            DoubleVector b0 = EXACT.cast(fromArray(DOUBLES, a, aOffset + j));
            DoubleVector b1 = EXACT.cast(fromArray(DOUBLES, a, aOffset + aStride + j));
            DoubleVector b2 = EXACT.cast(fromArray(DOUBLES, a, aOffset + 2 * aStride + j));
            DoubleVector b3 = EXACT.cast(fromArray(DOUBLES, a, aOffset + 3 * aStride + j));
            DoubleVector xj = EXACT.cast(fromArray(DOUBLES, x, column + j));
            s0 = b0.fma(xj, s0);
            s1 = b1.fma(xj, s1);
            s2 = b2.fma(xj, s2);
            s3 = b3.fma(xj, s3);
            DoubleVector yj = EXACT.cast(fromArray(DOUBLES, y, column + j));
            b3.fma(x3, b2.fma(x2, b1.fma(x1, b0.fma(x0, yj)))).intoArray(y, column + j);
        }
        DoubleVector one = EXACT.cast(broadcast(DOUBLES, 1.0));
        one.mul(s0).intoArray(sums, 0);
        one.mul(s1).intoArray(sums, LANES);
        one.mul(s2).intoArray(sums, 2 * LANES);
        one.mul(s3).intoArray(sums, 3 * LANES);
    }

    // end float64
}
