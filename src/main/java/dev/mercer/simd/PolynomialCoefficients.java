package dev.mercer.simd;

/**
 * The constants of cos, sin and exp. cos πt and sin πt are within 1e-15 for |t| &lt; 2⁵¹, and exp is within 3 ulps down to
 * underflow. {@code CoefficientGenerator}, among the tests, derives the coefficients.
 */
final class PolynomialCoefficients {
    /** Adding 1.5·2⁵² rounds a double below 2⁵¹ to an integer, and leaves that integer in the sum's lowest bits. */
    static final double ROUNDER = 0x1.8p52;

    /** exp(−746) rounds to 0. */
    static final double UNDERFLOW = 746;

    static final long UNDERFLOW_BITS = Double.doubleToRawLongBits(UNDERFLOW);

    /** The position of the exponent field. */
    static final int FRACTION_BITS = 52;

    static final double LOG2_E = 0x1.71547652b82fep0;
    /** ln 2 = LN2_HIGH + LN2_LOW. The first has 32 bits, so that its product with an exponent is exact. */
    static final double LN2_HIGH = 0x1.62e42feep-1;

    static final double LN2_LOW = 0x1.a39ef35793c76p-33;

    /** 2ᵏ is built as 2ᵏ⁺⁵⁴·2⁻⁵⁴, because 2ᵏ⁺⁵⁴ is a normal number even where the result is subnormal. */
    static final double EXP_ROUNDER = ROUNDER + 1023 + 54;

    static final double EXP_UNSCALE = 0x1p-54;

    // cos πr ≈ Σ COSᵢ·r²ⁱ on |r| ≤ ½
    static final double COS0 = 0x1.0p0;
    static final double COS1 = -0x1.3bd3cc9be45dbp2;
    static final double COS2 = 0x1.03c1f081b5993p2;
    static final double COS3 = -0x1.55d3c7e3bfc1dp0;
    static final double COS4 = 0x1.e1f506813b685p-3;
    static final double COS5 = -0x1.a6d1efc91641ap-6;
    static final double COS6 = 0x1.f9d2547099ed9p-10;
    static final double COS7 = -0x1.b6957f171ac32p-14;
    static final double COS8 = 0x1.1679352a198d4p-18;

    // sin πr ≈ r·Σ SINᵢ·r²ⁱ on |r| ≤ ½
    static final double SIN0 = 0x1.921fb54442d11p1;
    static final double SIN1 = -0x1.4abbce625bbcp2;
    static final double SIN2 = 0x1.466bc67748a53p1;
    static final double SIN3 = -0x1.32d2ccdf147a8p-1;
    static final double SIN4 = 0x1.507831929bcedp-4;
    static final double SIN5 = -0x1.e305e9356212fp-8;
    static final double SIN6 = 0x1.e89359904f499p-12;
    static final double SIN7 = -0x1.61c1f983d5898p-16;

    // 2⁻⁵⁴·eʳ ≈ Σ EXPᵢ·rⁱ on |r| ≤ ½ ln 2
    static final double EXP0 = 0x1.0p0 * EXP_UNSCALE;
    static final double EXP1 = 0x1.0p0 * EXP_UNSCALE;
    static final double EXP2 = 0x1.0000000000011p-1 * EXP_UNSCALE;
    static final double EXP3 = 0x1.5555555555562p-3 * EXP_UNSCALE;
    static final double EXP4 = 0x1.555555554f0bdp-5 * EXP_UNSCALE;
    static final double EXP5 = 0x1.111111110db6cp-7 * EXP_UNSCALE;
    static final double EXP6 = 0x1.6c16c187ff82fp-10 * EXP_UNSCALE;
    static final double EXP7 = 0x1.a01a01b80532ep-13 * EXP_UNSCALE;
    static final double EXP8 = 0x1.a01991a2e8693p-16 * EXP_UNSCALE;
    static final double EXP9 = 0x1.71dde763b593p-19 * EXP_UNSCALE;
    static final double EXP10 = 0x1.28b40e50912c4p-22 * EXP_UNSCALE;
    static final double EXP11 = 0x1.af7868d2a36dap-26 * EXP_UNSCALE;

    static final double COS_LEADING = COS8;
    static final double SIN_LEADING = SIN7;
    static final double EXP_LEADING_ODD = EXP11;
    static final double EXP_LEADING_EVEN = EXP10;

    private PolynomialCoefficients() {}
}
