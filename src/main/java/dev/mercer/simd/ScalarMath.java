package dev.mercer.simd;

import static dev.mercer.simd.PolynomialCoefficients.*;

/** The scalar implementations of {@link VectorCos}, {@link VectorSin} and {@link VectorExp}, which explain the steps. */
final class ScalarMath {
    private ScalarMath() {}

    /** a·b + c. Without hardware for it, Math.fma falls back on BigDecimal. */
    static double fma(double a, double b, double c) {
        return JvmCapabilities.HAS_FMA ? Math.fma(a, b, c) : UnfusedArithmetic.multiplyAdd(a, b, c);
    }

    static double cosPi(double amplitude, double halfTurns) {
        double rounded = halfTurns + ROUNDER;
        double r = halfTurns - (rounded - ROUNDER);
        double r2 = r * r;
        double p = COS_LEADING;
        // begin float64
        p = fma(p, r2, COS7);
        p = fma(p, r2, COS6);
        p = fma(p, r2, COS5);
        p = fma(p, r2, COS4);
        // end float64
        p = fma(p, r2, COS3);
        p = fma(p, r2, COS2);
        p = fma(p, r2, COS1);
        p = fma(p, r2, COS0);
        return flipIfOdd(p * amplitude, rounded);
    }

    static double sinPi(double amplitude, double halfTurns) {
        double rounded = halfTurns + ROUNDER;
        double r = halfTurns - (rounded - ROUNDER);
        double r2 = r * r;
        double p = SIN_LEADING;
        // begin float64
        p = fma(p, r2, SIN6);
        p = fma(p, r2, SIN5);
        p = fma(p, r2, SIN4);
        // end float64
        p = fma(p, r2, SIN3);
        p = fma(p, r2, SIN2);
        p = fma(p, r2, SIN1);
        p = fma(p, r2, SIN0);
        return flipIfOdd(p * (r * amplitude), rounded);
    }

    static double expNegativeAbs(double argument) {
        double s = Math.abs(argument);
        if (!(s < UNDERFLOW)) {
            return 0;
        }
        double rounded = fma(s, -LOG2_E, EXP_ROUNDER);
        double k = rounded - EXP_ROUNDER;
        double r = fma(k, -LN2_HIGH, -s);
        // begin float64
        r = fma(k, -LN2_LOW, r);
        // end float64
        double r2 = r * r;
        double odd = EXP_LEADING_ODD;
        double even = EXP_LEADING_EVEN;
        // begin float64
        odd = fma(odd, r2, EXP9);
        even = fma(even, r2, EXP8);
        odd = fma(odd, r2, EXP7);
        even = fma(even, r2, EXP6);
        odd = fma(odd, r2, EXP5);
        // end float64
        even = fma(even, r2, EXP4);
        odd = fma(odd, r2, EXP3);
        even = fma(even, r2, EXP2);
        odd = fma(odd, r2, EXP1);
        return fma(fma(even, r, odd), r, EXP0)
                * Double.longBitsToDouble(Double.doubleToRawLongBits(rounded) << FRACTION_BITS);
    }

    private static double flipIfOdd(double value, double rounded) {
        return Double.longBitsToDouble(
                Double.doubleToRawLongBits(value) ^ (Double.doubleToRawLongBits(rounded) << (Double.SIZE - 1)));
    }
}
