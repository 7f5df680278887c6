package dev.mercer.simd;

/**
 * {@link PolynomialCoefficients} for float32, of lower degree. With u = 2⁻²⁴, cos πt and sin πt are within 4u for |t| &lt;
 * 2²², and exp is within 4u of its value down to 2⁻⁴⁷.
 */
final class FloatPolynomialCoefficients {
    /** Adding 1.5·2²³ rounds a float below 2²² to an integer, and leaves that integer in the sum's lowest bits. */
    static final float ROUNDER = 0x1.8p23f;

    /**
     * 48·ln 2. From here on exp is 0, so that neither it nor the product of two such values is subnormal: many processors
     * take a hundred times as long over those.
     */
    static final float UNDERFLOW = 33.271065f;

    static final int UNDERFLOW_BITS = Float.floatToRawIntBits(UNDERFLOW);

    /** The position of the exponent field. */
    static final int FRACTION_BITS = 23;

    static final float LOG2_E = 0x1.715476p0f;
    static final float LN2_HIGH = 0x1.62e43p-1f;

    /** 2ᵏ is built as 2ᵏ⁻⁷⁹·2⁷⁹. The exponent field of 2ᵏ⁻⁷⁹ is k + 48, which at the underflow gives 0. */
    static final float EXP_ROUNDER = ROUNDER + 48;

    static final float EXP_UNSCALE = 0x1p79f;

    // cos πr ≈ Σ COSᵢ·r²ⁱ on |r| ≤ ½
    static final float COS0 = 0x1.fffffep-1f;
    static final float COS1 = -0x1.3bd3a6p2f;
    static final float COS2 = 0x1.03bd02p2f;
    static final float COS3 = -0x1.54f5dcp0f;
    static final float COS4 = 0x1.c1ecap-3f;

    // sin πr ≈ r·Σ SINᵢ·r²ⁱ on |r| ≤ ½
    static final float SIN0 = 0x1.921fb4p1f;
    static final float SIN1 = -0x1.4abbb6p2f;
    static final float SIN2 = 0x1.46676cp1f;
    static final float SIN3 = -0x1.3232dap-1f;
    static final float SIN4 = 0x1.3c4958p-4f;

    // 2⁷⁹·eʳ ≈ Σ EXPᵢ·rⁱ on |r| ≤ ½ ln 2
    static final float EXP0 = 0x1.0p0f * EXP_UNSCALE;
    static final float EXP1 = 0x1.0p0f * EXP_UNSCALE;
    static final float EXP2 = 0x1.0p-1f * EXP_UNSCALE;
    static final float EXP3 = 0x1.555404p-3f * EXP_UNSCALE;
    static final float EXP4 = 0x1.555464p-5f * EXP_UNSCALE;
    static final float EXP5 = 0x1.126fbap-7f * EXP_UNSCALE;
    static final float EXP6 = 0x1.6da768p-10f * EXP_UNSCALE;

    static final float COS_LEADING = COS4;
    static final float SIN_LEADING = SIN4;
    static final float EXP_LEADING_ODD = EXP5;
    static final float EXP_LEADING_EVEN = EXP6;

    private FloatPolynomialCoefficients() {}
}
