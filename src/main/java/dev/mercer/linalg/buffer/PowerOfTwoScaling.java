package dev.mercer.linalg.buffer;

/** The scaling that keeps a decomposition clear of overflow and underflow. */
public final class PowerOfTwoScaling {
    private PowerOfTwoScaling() {}

    /** Multiplies A by the 2ᵏ that brings its largest magnitude to [2ᵉ, 2ᵉ⁺¹), and returns k. No digit changes. */
    public static int scaleToExponent(MatrixView a, int e) {
        double largest = a.largestMagnitude();
        int exponent =
                largest < Double.MIN_NORMAL ? Math.getExponent(largest * 0x1p54) - 54 : Math.getExponent(largest);
        scaleByPowerOfTwo(a, e - exponent);
        return e - exponent;
    }

    /** A ← 2ᵏA, even where 2ᵏ is itself no double. */
    public static void scaleByPowerOfTwo(MatrixView a, int k) {
        for (int left = k; left != 0; ) {
            int step = Math.max(Double.MIN_EXPONENT, Math.min(Double.MAX_EXPONENT, left));
            a.scale(Math.scalb(1.0, step));
            left -= step;
        }
    }
}
