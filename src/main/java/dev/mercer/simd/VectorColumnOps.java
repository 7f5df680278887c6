package dev.mercer.simd;

import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.DoubleVector.zero;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;

/** Loops that treat each column of a row alone, for a whole number of vectors of columns. */
@SuppressWarnings("serial")
final class VectorColumnOps extends InliningBarrier {
    private VectorColumnOps() {}

    /** Two vectors at a time. An odd last vector is computed twice. */
    static void combineRows(int n, int termCount, int[] offsets, double[] weights, double[] table, double[] y) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int j = 0; j < n; j += 2 * LANES) {
            int next = Math.min(LANES, n - j - LANES);
            DoubleVector s0 = EXACT.cast(zero(DOUBLES)), s1 = s0;
            for (int t = 0; t != termCount; t++) {
                int p = offsets[t] + j;
                DoubleVector weight = EXACT.cast(broadcast(DOUBLES, weights[t]));
                s0 = EXACT.cast(fromArray(DOUBLES, table, p)).fma(weight, s0);
                s1 = EXACT.cast(fromArray(DOUBLES, table, p + next)).fma(weight, s1);
            }
            EXACT.cast(s0).intoArray(y, j);
            EXACT.cast(s1).intoArray(y, j + next);
        }
    }

    // begin float64

    static void rescale(
            int n,
            double[] x,
            int xOffset,
            double[] origin,
            int originOffset,
            double[] scale,
            double[] y,
            int yOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int j = 0; j < n; j += LANES) {
            EXACT.cast(fromArray(DOUBLES, x, xOffset + j))
                    .sub(EXACT.cast(fromArray(DOUBLES, origin, originOffset + j)))
                    .mul(EXACT.cast(fromArray(DOUBLES, scale, j)))
                    .intoArray(y, yOffset + j);
        }
    }

    /**
     * Flipping all but the sign bit of the negative doubles makes them all order as longs do, and undoes itself. The minimum
     * of longs is one instruction, where that of doubles is six.
     */
    static void summarize(
            int n,
            double[] x,
            int xOffset,
            int xStride,
            double[] centre,
            double[] sums,
            double[] squares,
            double[] lowest,
            double[] highest) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int j = 0; j < n; j += LANES) {
            DoubleVector c = EXACT.cast(fromArray(DOUBLES, centre, j));
            LongVector low =
                    EXACT_LONG.cast(EXACT.cast(fromArray(DOUBLES, lowest, j)).reinterpretAsLongs());
            low = low.lanewise(XOR, low.lanewise(ASHR, 63).lanewise(LSHR, 1));
            LongVector high =
                    EXACT_LONG.cast(EXACT.cast(fromArray(DOUBLES, highest, j)).reinterpretAsLongs());
            high = high.lanewise(XOR, high.lanewise(ASHR, 63).lanewise(LSHR, 1));
            DoubleVector sum = EXACT.cast(zero(DOUBLES)), square = sum;
            for (int i = 0, p = xOffset + j; i < ArrayOps.SUMMARY_ROWS; i++, p += xStride) {
                DoubleVector xi = EXACT.cast(fromArray(DOUBLES, x, p));
                LongVector key = EXACT_LONG.cast(xi.reinterpretAsLongs());
                key = key.lanewise(XOR, key.lanewise(ASHR, 63).lanewise(LSHR, 1));
                low = key.min(low);
                high = key.max(high);
                DoubleVector d = xi.sub(c);
                sum = d.add(sum);
                square = d.fma(d, square);
            }
            low = EXACT_LONG.cast(low);
            EXACT.cast(low.lanewise(XOR, low.lanewise(ASHR, 63).lanewise(LSHR, 1))
                            .reinterpretAsDoubles())
                    .intoArray(lowest, j);
            high = EXACT_LONG.cast(high);
            EXACT.cast(high.lanewise(XOR, high.lanewise(ASHR, 63).lanewise(LSHR, 1))
                            .reinterpretAsDoubles())
                    .intoArray(highest, j);
            EXACT.cast(fromArray(DOUBLES, sums, j)).add(sum).intoArray(sums, j);
            EXACT.cast(fromArray(DOUBLES, squares, j)).add(square).intoArray(squares, j);
        }
    }

    // end float64
}
