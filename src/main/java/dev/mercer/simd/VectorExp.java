package dev.mercer.simd;

import static dev.mercer.simd.PolynomialCoefficients.*;
import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;

/** e⁻ˢ = 2ᵏ·eʳ, where k is the integer nearest −s/ln 2 and r = −s − k·ln 2. */
@SuppressWarnings("serial")
final class VectorExp extends InliningBarrier {
    private VectorExp() {}

    static void expNegativeAbs(int n, double shift, double[] v, int offset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int i = 0; i < n; i += LANES) {
            // s = min(|v + shift|, UNDERFLOW). Non-negative doubles order as their bits do, and the integer
            // minimum is faster.
            DoubleVector shifted = EXACT.cast(fromArray(DOUBLES, v, offset + i)).add(shift);
            LongVector bits = EXACT_LONG.cast(shifted.abs().reinterpretAsLongs());
            DoubleVector s = EXACT.cast(bits.min(UNDERFLOW_BITS).reinterpretAsDoubles());
            DoubleVector rounded = s.fma(-LOG2_E, EXP_ROUNDER);
            DoubleVector k = rounded.sub(EXP_ROUNDER);
            DoubleVector r = k.fma(EXACT.cast(broadcast(DOUBLES, -LN2_HIGH)), s.neg());
            // begin float64
            r = k.fma(EXACT.cast(broadcast(DOUBLES, -LN2_LOW)), r);
            // end float64
            // eʳ = 1 + r·(odd + r·even), as two chains of Horner's rule in r² that run side by side
            DoubleVector r2 = r.mul(r);
            DoubleVector odd = EXACT.cast(broadcast(DOUBLES, EXP_LEADING_ODD));
            DoubleVector even = EXACT.cast(broadcast(DOUBLES, EXP_LEADING_EVEN));
            // begin float64
            odd = odd.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP9)));
            even = even.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP8)));
            odd = odd.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP7)));
            even = even.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP6)));
            odd = odd.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP5)));
            // end float64
            even = even.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP4)));
            odd = odd.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP3)));
            even = even.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP2)));
            odd = odd.fma(r2, EXACT.cast(broadcast(DOUBLES, EXP1)));
            DoubleVector p = even.fma(r, odd).fma(r, EXACT.cast(broadcast(DOUBLES, EXP0)));
            // The biased k, moved into the exponent field, is the power of two
            LongVector power =
                    EXACT_LONG.cast(rounded.reinterpretAsLongs()).lanewise(VectorOperators.LSHL, FRACTION_BITS);
            p.mul(EXACT.cast(power.reinterpretAsDoubles())).intoArray(v, offset + i);
        }
    }
}
