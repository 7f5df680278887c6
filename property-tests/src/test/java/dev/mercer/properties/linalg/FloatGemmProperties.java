package dev.mercer.properties.linalg;

import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Gemm;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FloatGemmProperties {
    /** Any order of summation is within (k + 1)·u·Σ|aᵢₗbₗⱼ|, and double arithmetic is exact beside that. */
    @Property(tries = 60)
    void productIsWithinTheRoundingBound(
            @ForAll @IntRange(min = 1, max = 40) int m,
            @ForAll @IntRange(min = 1, max = 300) int k,
            @ForAll @IntRange(min = 1, max = 600) int n,
            @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        FloatMatrix a = Matrix.wrap(random.doubles((m + 1L) * k, -1, 1).toArray(), m + 1, k)
                .toFloat()
                .rowRange(1, m + 1);
        FloatMatrix b =
                Matrix.wrap(random.doubles((long) k * n, -1, 1).toArray(), k, n).toFloat();
        FloatMatrix c = FloatMatrix.zeros(m, n);
        Arrays.fill(c.array(), Float.NaN);
        Gemm.multiply(a, b, c);
        for (int i = 0; i < m; i++) {
            for (int j = 0; j < n; j++) {
                double expected = 0;
                double magnitude = 0;
                for (int l = 0; l < k; l++) {
                    expected += (double) a.get(i, l) * b.get(l, j);
                    magnitude += Math.abs((double) a.get(i, l) * b.get(l, j));
                }
                assertEquals(expected, c.get(i, j), (k + 1) * 0x1p-24 * magnitude);
            }
        }
    }

    @Test
    void rejectsInvalidOperandsAndOverflow() {
        FloatMatrix large = FloatMatrix.wrap(new float[] {1e30f}, 1, 1);
        FloatMatrix out = FloatMatrix.zeros(1, 1);
        assertRejected(() -> Gemm.multiply(large, large, out), "overflows a float");
        assertRejected(
                () -> Gemm.multiply(large, FloatMatrix.wrap(new float[] {Float.NaN}, 1, 1), out),
                "column 0 of b is NaN");
        assertRejected(() -> Gemm.multiply(large, out, out), "overlaps");
        assertRejected(() -> Gemm.multiply(large, FloatMatrix.zeros(2, 1), out), "b has 2 rows");
    }
}
