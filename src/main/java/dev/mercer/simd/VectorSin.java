package dev.mercer.simd;

import static dev.mercer.simd.PolynomialCoefficients.*;
import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;

/** sin πt = (−1)ᵏ·sin πr, where k is the integer nearest t and r = t − k. In half turns that reduction is exact. */
@SuppressWarnings("serial")
final class VectorSin extends InliningBarrier {
    private VectorSin() {}

    static void sinPi(int n, double amplitude, double[] t, int tOffset, double[] y, int yOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int i = 0; i < n; i += LANES) {
            DoubleVector halfTurns = EXACT.cast(fromArray(DOUBLES, t, tOffset + i));
            DoubleVector rounded = halfTurns.add(ROUNDER);
            DoubleVector r = halfTurns.sub(rounded.sub(ROUNDER));
            // Horner's rule in r²
            DoubleVector r2 = r.mul(r);
            DoubleVector p = EXACT.cast(broadcast(DOUBLES, SIN_LEADING));
            // begin float64
            p = p.fma(r2, EXACT.cast(broadcast(DOUBLES, SIN6)));
            p = p.fma(r2, EXACT.cast(broadcast(DOUBLES, SIN5)));
            p = p.fma(r2, EXACT.cast(broadcast(DOUBLES, SIN4)));
            // end float64
            p = p.fma(r2, EXACT.cast(broadcast(DOUBLES, SIN3)));
            p = p.fma(r2, EXACT.cast(broadcast(DOUBLES, SIN2)));
            p = p.fma(r2, EXACT.cast(broadcast(DOUBLES, SIN1)));
            p = p.fma(r2, EXACT.cast(broadcast(DOUBLES, SIN0)));
            // k's lowest bit, moved to the top, flips the sign
            LongVector sign =
                    EXACT_LONG.cast(rounded.reinterpretAsLongs()).lanewise(VectorOperators.LSHL, Double.SIZE - 1);
            LongVector bits = EXACT_LONG.cast(p.mul(r.mul(amplitude)).reinterpretAsLongs());
            EXACT.cast(bits.lanewise(VectorOperators.XOR, sign).reinterpretAsDoubles())
                    .intoArray(y, yOffset + i);
        }
    }
}
