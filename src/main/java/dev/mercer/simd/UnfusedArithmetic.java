package dev.mercer.simd;

/** a·b + c on a JVM without a fused multiply-add instruction. */
final class UnfusedArithmetic {
    private UnfusedArithmetic() {}

    static double multiplyAdd(double a, double b, double c) {
        return a * b + c;
    }

    /** The product is exact in double. The range reduction of the float32 exponential relies on that. */
    static float multiplyAdd(float a, float b, float c) {
        return (float) ((double) a * b + c);
    }
}
