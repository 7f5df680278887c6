package dev.mercer.simd;

import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;

/** The butterflies (a, b) ← (a + b, a − b) of the Walsh–Hadamard transform, between values a stride apart. */
@SuppressWarnings("serial")
final class VectorHadamard extends InliningBarrier {
    private static final double[] SIGNS1 = {1, -1, 1, -1, 1, -1, 1, -1};
    private static final double[] SIGNS2 = {1, 1, -1, -1, 1, 1, -1, -1};
    private static final double[] SIGNS4 = {1, 1, 1, 1, -1, -1, -1, -1};

    private VectorHadamard() {}

    /** The diagonal, then every stride below a vector: each lane becomes ±itself plus its partner, in registers. */
    static void withinVectors(int n, double[] diagonal, int diagonalOffset, double[] x, double[] y) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector signs1 = EXACT.cast(fromArray(DOUBLES, SIGNS1, 0));
        DoubleVector signs2 = EXACT.cast(fromArray(DOUBLES, SIGNS2, 0));
        DoubleVector signs4 = EXACT.cast(fromArray(DOUBLES, SIGNS4, 0));
        for (int i = 0; i < n; i += LANES) {
            DoubleVector v = EXACT.cast(fromArray(DOUBLES, x, i))
                    .mul(EXACT.cast(fromArray(DOUBLES, diagonal, diagonalOffset + i)));
            v = v.fma(signs1, v.rearrange(SWAP1));
            v = v.fma(signs2, v.rearrange(SWAP2));
            if (LANES > 4) {
                v = v.fma(signs4, v.rearrange(SWAP4));
            }
            v.intoArray(y, i);
        }
    }

    /** The strides h and 2h in one pass. Adding i's bits from h upwards three more times skips the three partners. */
    static void twoStrides(int n, int h, double[] y) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int i = 0; i < n / 4; i += LANES) {
            int p = i + 3 * (i & -h);
            DoubleVector a = EXACT.cast(fromArray(DOUBLES, y, p));
            DoubleVector b = EXACT.cast(fromArray(DOUBLES, y, p + h));
            DoubleVector c = EXACT.cast(fromArray(DOUBLES, y, p + 2 * h));
            DoubleVector d = EXACT.cast(fromArray(DOUBLES, y, p + 3 * h));
            DoubleVector lowSum = a.add(b);
            DoubleVector lowDifference = a.sub(b);
            DoubleVector highSum = c.add(d);
            DoubleVector highDifference = c.sub(d);
            lowSum.add(highSum).intoArray(y, p);
            lowDifference.add(highDifference).intoArray(y, p + h);
            lowSum.sub(highSum).intoArray(y, p + 2 * h);
            lowDifference.sub(highDifference).intoArray(y, p + 3 * h);
        }
    }

    /** The stride h between the two halves of y. */
    static void lastStride(int h, double[] y) {
        if (h < 0) {
            while (++h < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int i = 0; i < h; i += LANES) {
            DoubleVector a = EXACT.cast(fromArray(DOUBLES, y, i));
            DoubleVector b = EXACT.cast(fromArray(DOUBLES, y, i + h));
            a.add(b).intoArray(y, i);
            a.sub(b).intoArray(y, i + h);
        }
    }
}
