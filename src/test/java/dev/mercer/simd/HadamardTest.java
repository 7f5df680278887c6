package dev.mercer.simd;

import static dev.mercer.simd.Simd.OPS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.mercer.internal.RandomStream;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class HadamardTest {
    private final RandomStream random = new RandomStream(1);

    /** Small integers add without rounding, so the result is exact. */
    @Test
    void multipliesByTheWalshHadamardMatrix() {
        for (int n = 1; n <= 1024; n *= 2) {
            double[] x =
                    DoubleStream.generate(() -> random.below(99) - 49).limit(n).toArray();
            double[] diagonal = DoubleStream.generate(() -> random.below(9) - 4)
                    .limit(n + 3)
                    .toArray();
            double[] expected = new double[n + 1];
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < n; j++) {
                    expected[i] += (Integer.bitCount(i & j) % 2 == 0 ? 1 : -1) * diagonal[3 + j] * x[j];
                }
            }
            double[] y = new double[n + 1];
            OPS.hadamard(n, diagonal, 3, x, y);
            assertArrayEquals(expected, y, 0.0, "n = " + n);
        }
    }

    @Test
    void hasTheBitsOfTheScalarTwinInPlace() {
        for (int n = 1; n <= 16_384; n *= 2) {
            double[] x = DoubleStream.generate(random::normal).limit(n).toArray();
            double[] diagonal =
                    DoubleStream.generate(random::normal).limit(n + 1).toArray();
            double[] expected = new double[n];
            ScalarArrayOps.hadamard(n, diagonal, 1, x, expected);
            OPS.hadamard(n, diagonal, 1, x, x);
            assertArrayEquals(expected, x, "n = " + n);
        }
    }
}
