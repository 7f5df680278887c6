package dev.mercer.simd;

import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.DoubleVector.zero;

import jdk.incubator.vector.DoubleVector;

/**
 * The GEMM microkernel. A tile of C stays in registers while k runs; each step loads one row of B, broadcasts six
 * entries of A, and does one fma per accumulator. It is written out flat because a vector that crosses a call, or sits
 * in an array, is boxed.
 */
@SuppressWarnings("serial")
final class VectorMicrokernel extends InliningBarrier {
    /** 32 registers hold 6 × 4 accumulators beside the operands. AVX2 has 16, so it takes a panel in two halves. */
    static final boolean WIDE = LANES * Double.BYTES == 64 || JvmCapabilities.ARM;

    private VectorMicrokernel() {}

    static void multiplyTile(
            int depth,
            double alpha,
            double[] a,
            int aOffset,
            int aStride,
            double[] b,
            int bOffset,
            int bStride,
            double[] s,
            int sOffset,
            int sStride,
            double[] c,
            int cOffset,
            int cStride) {
        if (depth < 0) {
            while (++depth < 0) {} // an empty call: see CompilationProbe
            return;
        }
        // As an integer, alpha holds no vector register during the loop. Otherwise JDK 25 spills it in every iteration
        // on
        // AVX2, which takes 1.5 times as long. The shift is 0, and keeps C2 from removing the conversion.
        var alphaBits = Double.doubleToRawLongBits(alpha) | (depth >> 31);
        DoubleVector zero = EXACT.cast(zero(DOUBLES));
        // An unused zero would still hold a register, in case the code is deoptimized, and AVX2 has none to spare.
        DoubleVector wide = WIDE ? zero : null;
        DoubleVector c00 = zero, c01 = zero, c02 = wide, c03 = wide;
        DoubleVector c10 = zero, c11 = zero, c12 = wide, c13 = wide;
        DoubleVector c20 = zero, c21 = zero, c22 = wide, c23 = wide;
        DoubleVector c30 = zero, c31 = zero, c32 = wide, c33 = wide;
        DoubleVector c40 = zero, c41 = zero, c42 = wide, c43 = wide;
        DoubleVector c50 = zero, c51 = zero, c52 = wide, c53 = wide;
        // A stride of 1 lets C2 move the six range checks of A out of the loop.
        for (int p = aOffset, q = bOffset; p < aOffset + depth; p++, q += bStride) {
            DoubleVector b0 = EXACT.cast(fromArray(DOUBLES, b, q));
            DoubleVector b1 = EXACT.cast(fromArray(DOUBLES, b, q + LANES));
            DoubleVector b2 = WIDE ? EXACT.cast(fromArray(DOUBLES, b, q + 2 * LANES)) : null;
            DoubleVector b3 = WIDE ? EXACT.cast(fromArray(DOUBLES, b, q + 3 * LANES)) : null;
            DoubleVector a0 = EXACT.cast(broadcast(DOUBLES, a[p]));
            c00 = a0.fma(b0, c00);
            c01 = a0.fma(b1, c01);
            if (WIDE) {
                c02 = a0.fma(b2, c02);
                c03 = a0.fma(b3, c03);
            }
            DoubleVector a1 = EXACT.cast(broadcast(DOUBLES, a[p + aStride]));
            c10 = a1.fma(b0, c10);
            c11 = a1.fma(b1, c11);
            if (WIDE) {
                c12 = a1.fma(b2, c12);
                c13 = a1.fma(b3, c13);
            }
            DoubleVector a2 = EXACT.cast(broadcast(DOUBLES, a[p + 2 * aStride]));
            c20 = a2.fma(b0, c20);
            c21 = a2.fma(b1, c21);
            if (WIDE) {
                c22 = a2.fma(b2, c22);
                c23 = a2.fma(b3, c23);
            }
            DoubleVector a3 = EXACT.cast(broadcast(DOUBLES, a[p + 3 * aStride]));
            c30 = a3.fma(b0, c30);
            c31 = a3.fma(b1, c31);
            if (WIDE) {
                c32 = a3.fma(b2, c32);
                c33 = a3.fma(b3, c33);
            }
            DoubleVector a4 = EXACT.cast(broadcast(DOUBLES, a[p + 4 * aStride]));
            c40 = a4.fma(b0, c40);
            c41 = a4.fma(b1, c41);
            if (WIDE) {
                c42 = a4.fma(b2, c42);
                c43 = a4.fma(b3, c43);
            }
            DoubleVector a5 = EXACT.cast(broadcast(DOUBLES, a[p + 5 * aStride]));
            c50 = a5.fma(b0, c50);
            c51 = a5.fma(b1, c51);
            if (WIDE) {
                c52 = a5.fma(b2, c52);
                c53 = a5.fma(b3, c53);
            }
        }
        DoubleVector scale = EXACT.cast(broadcast(DOUBLES, Double.longBitsToDouble(alphaBits)));
        // One row at a time, shifting the others up. Written out six times, this would triple the time to compile.
        for (int i = 0; i < PanelOps.MR; i++, sOffset += sStride, cOffset += cStride) {
            EXACT.cast(scale.fma(c00, EXACT.cast(fromArray(DOUBLES, s, sOffset))))
                    .intoArray(c, cOffset);
            EXACT.cast(scale.fma(c01, EXACT.cast(fromArray(DOUBLES, s, sOffset + LANES))))
                    .intoArray(c, cOffset + LANES);
            if (WIDE) {
                EXACT.cast(scale.fma(c02, EXACT.cast(fromArray(DOUBLES, s, sOffset + 2 * LANES))))
                        .intoArray(c, cOffset + 2 * LANES);
                EXACT.cast(scale.fma(c03, EXACT.cast(fromArray(DOUBLES, s, sOffset + 3 * LANES))))
                        .intoArray(c, cOffset + 3 * LANES);
            }
            c00 = c10;
            c01 = c11;
            c02 = c12;
            c03 = c13;
            c10 = c20;
            c11 = c21;
            c12 = c22;
            c13 = c23;
            c20 = c30;
            c21 = c31;
            c22 = c32;
            c23 = c33;
            c30 = c40;
            c31 = c41;
            c32 = c42;
            c33 = c43;
            c40 = c50;
            c41 = c51;
            c42 = c52;
            c43 = c53;
        }
    }
}
