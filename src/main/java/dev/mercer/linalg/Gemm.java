package dev.mercer.linalg;

import dev.mercer.linalg.gemm.CheckedGemm;
import dev.mercer.linalg.gemm.FloatCheckedGemm;

/** General matrix multiplication, packed and blocked for the caches. */
public final class Gemm {
    private Gemm() {}

    /**
     * Overwrites {@code out} with a·b. Each entry is within about k·ε·Σ|aᵢₗbₗⱼ| of the exact one, for k columns of a.
     *
     * @throws IllegalArgumentException if the shapes do not match, {@code out} overlaps an input, an input is not
     *     finite, or the product overflows
     */
    public static void multiply(Matrix a, Matrix b, Matrix out) {
        CheckedGemm.multiply(a, b, out);
    }

    /**
     * Overwrites {@code out} with a·b in float32 arithmetic. Each entry is within about k·2⁻²⁴·Σ|aᵢₗbₗⱼ| of the exact one,
     * for k columns of a.
     *
     * @throws IllegalArgumentException if the shapes do not match, {@code out} overlaps an input, an input is not
     *     finite, or the product overflows a float
     */
    public static void multiply(FloatMatrix a, FloatMatrix b, FloatMatrix out) {
        FloatCheckedGemm.multiply(a, b, out);
    }
}
