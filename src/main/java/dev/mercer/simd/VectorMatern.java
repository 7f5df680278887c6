package dev.mercer.simd;

import static dev.mercer.simd.PolynomialCoefficients.*;
import static dev.mercer.simd.Species.*;
import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;

/** The Matérn kernels in one pass. A routine can call no helper, so this one repeats the steps of {@link VectorExp}. */
@SuppressWarnings("serial")
final class VectorMatern extends InliningBarrier {
    private VectorMatern() {}

    static void computeMatern(int n, double shift, double linear, double quadratic, double[] v, int offset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int i = 0; i < n; i += LANES) {
            DoubleVector shifted = EXACT.cast(fromArray(DOUBLES, v, offset + i)).add(shift);
            LongVector bits = EXACT_LONG.cast(shifted.abs().sqrt().reinterpretAsLongs());
            DoubleVector s = EXACT.cast(bits.min(UNDERFLOW_BITS).reinterpretAsDoubles());
            DoubleVector factor = s.fma(quadratic, linear).fma(s, EXACT.cast(broadcast(DOUBLES, 1.0)));
            DoubleVector rounded = s.fma(-LOG2_E, EXP_ROUNDER);
            DoubleVector k = rounded.sub(EXP_ROUNDER);
            DoubleVector r = k.fma(EXACT.cast(broadcast(DOUBLES, -LN2_HIGH)), s.neg());
            // begin float64
            r = k.fma(EXACT.cast(broadcast(DOUBLES, -LN2_LOW)), r);
            // end float64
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
            LongVector power =
                    EXACT_LONG.cast(rounded.reinterpretAsLongs()).lanewise(VectorOperators.LSHL, FRACTION_BITS);
            p.mul(EXACT.cast(power.reinterpretAsDoubles())).mul(factor).intoArray(v, offset + i);
        }
    }
}
