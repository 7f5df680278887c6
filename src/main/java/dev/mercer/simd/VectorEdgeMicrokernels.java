package dev.mercer.simd;

import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.DoubleVector.zero;

import jdk.incubator.vector.DoubleVector;

/** The parts of a product that do not fill a {@link VectorMicrokernel}: its last few columns, and single rows. */
@SuppressWarnings("serial")
final class VectorEdgeMicrokernels extends InliningBarrier {
    private VectorEdgeMicrokernels() {}

    /** MR rows at a time. Missing rows repeat the last; S is read before C is written, so they store the same again. */
    static void multiplyNarrowTile(
            int rows,
            int depth,
            double alpha,
            double[] a,
            int aOffset,
            int aStride,
            int aStep,
            double[] b,
            int bOffset,
            int bStride,
            double[] s,
            int sOffset,
            int sStride,
            double[] c,
            int cOffset,
            int cStride) {
        if (rows < 0) {
            while (++rows < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector scale = EXACT.cast(broadcast(DOUBLES, alpha));
        // With a stride of MR, C2 assumes more than one iteration, and deoptimizes at the first short call.
        for (int tile = (rows + MR - 1) / MR, last = rows - 1; tile > 0; tile--, last -= MR) {
            int r1 = Math.min(1, last);
            int r2 = Math.min(2, last);
            int r3 = Math.min(3, last);
            int r4 = Math.min(4, last);
            int r5 = Math.min(5, last);
            DoubleVector c0 = EXACT.cast(zero(DOUBLES)), c1 = c0, c2 = c0, c3 = c0, c4 = c0, c5 = c0;
            for (int k = 0, p = aOffset, q = bOffset; k < depth; k++, p += aStep, q += bStride) {
                DoubleVector bk = EXACT.cast(fromArray(DOUBLES, b, q));
                c0 = EXACT.cast(broadcast(DOUBLES, a[p])).fma(bk, c0);
                c1 = EXACT.cast(broadcast(DOUBLES, a[p + r1 * aStride])).fma(bk, c1);
                c2 = EXACT.cast(broadcast(DOUBLES, a[p + r2 * aStride])).fma(bk, c2);
                c3 = EXACT.cast(broadcast(DOUBLES, a[p + r3 * aStride])).fma(bk, c3);
                c4 = EXACT.cast(broadcast(DOUBLES, a[p + r4 * aStride])).fma(bk, c4);
                c5 = EXACT.cast(broadcast(DOUBLES, a[p + r5 * aStride])).fma(bk, c5);
            }
            c0 = scale.fma(c0, EXACT.cast(fromArray(DOUBLES, s, sOffset)));
            c1 = scale.fma(c1, EXACT.cast(fromArray(DOUBLES, s, sOffset + r1 * sStride)));
            c2 = scale.fma(c2, EXACT.cast(fromArray(DOUBLES, s, sOffset + r2 * sStride)));
            c3 = scale.fma(c3, EXACT.cast(fromArray(DOUBLES, s, sOffset + r3 * sStride)));
            c4 = scale.fma(c4, EXACT.cast(fromArray(DOUBLES, s, sOffset + r4 * sStride)));
            c5 = scale.fma(c5, EXACT.cast(fromArray(DOUBLES, s, sOffset + r5 * sStride)));
            c0.intoArray(c, cOffset);
            c1.intoArray(c, cOffset + r1 * cStride);
            c2.intoArray(c, cOffset + r2 * cStride);
            c3.intoArray(c, cOffset + r3 * cStride);
            c4.intoArray(c, cOffset + r4 * cStride);
            c5.intoArray(c, cOffset + r5 * cStride);
            aOffset += MR * aStride;
            sOffset += MR * sStride;
            cOffset += MR * cStride;
        }
    }

    static void multiplyRow(
            int n,
            int depth,
            double alpha,
            double[] a,
            int aOffset,
            int aStep,
            double[] b,
            int bOffset,
            int bStride,
            int bNext,
            double[] s,
            int sOffset,
            int sNext,
            double[] c,
            int cOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector scale = EXACT.cast(broadcast(DOUBLES, alpha));
        for (int j = cOffset; j < cOffset + n; j += 4 * LANES, bOffset += bNext, sOffset += sNext) {
            DoubleVector c0 = EXACT.cast(zero(DOUBLES)), c1 = c0, c2 = c0, c3 = c0;
            for (int k = 0, p = aOffset, q = bOffset; k < depth; k++, p += aStep, q += bStride) {
                DoubleVector ak = EXACT.cast(broadcast(DOUBLES, a[p]));
                c0 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q)), c0);
                c1 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + LANES)), c1);
                c2 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + 2 * LANES)), c2);
                c3 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + 3 * LANES)), c3);
            }
            scale.fma(c0, EXACT.cast(fromArray(DOUBLES, s, sOffset))).intoArray(c, j);
            scale.fma(c1, EXACT.cast(fromArray(DOUBLES, s, sOffset + LANES))).intoArray(c, j + LANES);
            scale.fma(c2, EXACT.cast(fromArray(DOUBLES, s, sOffset + 2 * LANES)))
                    .intoArray(c, j + 2 * LANES);
            scale.fma(c3, EXACT.cast(fromArray(DOUBLES, s, sOffset + 3 * LANES)))
                    .intoArray(c, j + 3 * LANES);
        }
    }

    /**
     * The same for an even number of panels whose stride is NR: a single row's whole product. It takes the two halves side
     * by side, since eight sums hide the latency of fma and two streams that of the level 2 cache, which makes a prediction 1.14 times as fast. A constant stride lets
     * C2 merge the range checks, and it leaves a loop on != whole.
     */
    static void multiplyRowByPanelPairs(
            int n,
            int depth,
            double alpha,
            double[] a,
            int aOffset,
            int aStep,
            double[] b,
            int bOffset,
            int bNext,
            double[] s,
            int sOffset,
            int sNext,
            double[] c,
            int cOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        DoubleVector scale = EXACT.cast(broadcast(DOUBLES, alpha));
        int half = n / 2;
        int bFar = half / (4 * LANES) * bNext;
        int sFar = half / (4 * LANES) * sNext;
        for (int j = cOffset; j < cOffset + half; j += 4 * LANES, bOffset += bNext, sOffset += sNext) {
            DoubleVector c0 = EXACT.cast(zero(DOUBLES)), c1 = c0, c2 = c0, c3 = c0, c4 = c0, c5 = c0, c6 = c0, c7 = c0;
            for (int p = aOffset, q = bOffset, end = bOffset + depth * 4 * LANES;
                    q != end;
                    p += aStep, q += 4 * LANES) {
                DoubleVector ak = EXACT.cast(broadcast(DOUBLES, a[p]));
                c0 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q)), c0);
                c1 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + LANES)), c1);
                c2 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + 2 * LANES)), c2);
                c3 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + 3 * LANES)), c3);
                c4 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + bFar)), c4);
                c5 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + bFar + LANES)), c5);
                c6 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + bFar + 2 * LANES)), c6);
                c7 = ak.fma(EXACT.cast(fromArray(DOUBLES, b, q + bFar + 3 * LANES)), c7);
            }
            scale.fma(c0, EXACT.cast(fromArray(DOUBLES, s, sOffset))).intoArray(c, j);
            scale.fma(c1, EXACT.cast(fromArray(DOUBLES, s, sOffset + LANES))).intoArray(c, j + LANES);
            scale.fma(c2, EXACT.cast(fromArray(DOUBLES, s, sOffset + 2 * LANES)))
                    .intoArray(c, j + 2 * LANES);
            scale.fma(c3, EXACT.cast(fromArray(DOUBLES, s, sOffset + 3 * LANES)))
                    .intoArray(c, j + 3 * LANES);
            scale.fma(c4, EXACT.cast(fromArray(DOUBLES, s, sOffset + sFar))).intoArray(c, j + half);
            scale.fma(c5, EXACT.cast(fromArray(DOUBLES, s, sOffset + sFar + LANES)))
                    .intoArray(c, j + half + LANES);
            scale.fma(c6, EXACT.cast(fromArray(DOUBLES, s, sOffset + sFar + 2 * LANES)))
                    .intoArray(c, j + half + 2 * LANES);
            scale.fma(c7, EXACT.cast(fromArray(DOUBLES, s, sOffset + sFar + 3 * LANES)))
                    .intoArray(c, j + half + 3 * LANES);
        }
    }
}
