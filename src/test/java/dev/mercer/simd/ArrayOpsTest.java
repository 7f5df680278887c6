package dev.mercer.simd;

import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Simd.NR;
import static dev.mercer.simd.Simd.OPS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The selected implementation against each leaf's formula. On small integers the arithmetic is exact in any order. */
class ArrayOpsTest {
    private final SplittableRandom random = new SplittableRandom(2);

    @Test
    void theRunIsOnThePathThatItAskedFor() {
        boolean expected =
                switch (System.getProperty("mercer.simd", "auto")) {
                    case "require" -> true;
                    case "off" -> false;
                    default -> JvmCapabilities.findVectorObstacle().isEmpty();
                };
        assertEquals(expected, Simd.isVectorAvailable());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 7, 8, 9, 31, 32, 33, 101})
    void arithmeticFollowsItsFormulas(int n) {
        double[] x = integers(n);
        double[] y = integers(n);
        double[] sum = y.clone();
        double[] product = y.clone();
        double[] turnedX = x.clone();
        double[] turnedY = y.clone();
        OPS.axpy(n, 3, x, 0, sum, 0);
        OPS.multiply(n, x, 0, product, 0);
        // cos θ = 4/5 and sin θ = 3/5, so tan(θ/2) = 1/3.
        OPS.rotate(n, 0.6, 1.0 / 3, turnedX, 0, turnedY, 0);
        double dot = 0;
        for (int i = 0; i < n; i++) {
            dot += x[i] * y[i];
            assertEquals(y[i] + 3 * x[i], sum[i], 0);
            assertEquals(x[i] * y[i], product[i], 0);
            // A few roundings of numbers below 8.
            assertEquals((4 * x[i] - 3 * y[i]) / 5, turnedX[i], 4 * Math.ulp(4.0));
            assertEquals((3 * x[i] + 4 * y[i]) / 5, turnedY[i], 4 * Math.ulp(4.0));
        }
        assertEquals(dot, OPS.dot(n, x, 0, y, 0), 0);
    }

    @Test
    void bothProductsMultipliesByTheBandAndItsTranspose() {
        int lanes = NR / 4;
        int n = 3 * lanes;
        int column = ArrayOps.BAND_ROWS;
        double[] b = integers(ArrayOps.BAND_ROWS * n);
        double[] x = integers(column + n);
        double[] y = integers(column + n);
        double[] expected = y.clone();
        double[] sums = integers(NR);
        OPS.multiplySymmetricBand(n, b, 0, n, x, y, 0, column, sums);
        for (int i = 0; i < ArrayOps.BAND_ROWS; i++) {
            double product = 0;
            for (int j = 0; j < n; j++) {
                product += b[i * n + j] * x[column + j];
                expected[column + j] += b[i * n + j] * x[i];
            }
            assertEquals(
                    product, Arrays.stream(sums, i * lanes, (i + 1) * lanes).sum(), 0);
        }
        assertArrayEquals(expected, y, 0);
    }

    @Test
    void aStripHasTheBitsOfItsRowInATile() {
        int depth = 37;
        double[] a = random.doubles((long) MR * depth).toArray();
        double[] b = random.doubles((long) depth * NR).toArray();
        double[] tile = random.doubles((long) MR * NR).toArray();
        double[] strips = tile.clone();
        OPS.multiplyTile(depth, -0.3, a, 0, depth, b, 0, NR, tile, 0, NR, tile, 0, NR);
        for (int i = 0; i < MR; i++) {
            OPS.multiplyRow(NR, depth, -0.3, a, i * depth, 1, b, 0, NR, 0, strips, i * NR, 0, strips, i * NR);
        }
        assertArrayEquals(tile, strips);
    }

    @ParameterizedTest
    @EnumSource(names = "CHI_SQUARED", mode = EnumSource.Mode.EXCLUDE)
    void distancesFollowTheirMetric(DistanceMetric metric) {
        double[] scale = {1, 2, 0.5};
        double[] x = integers(scale.length);
        double[] b = integers(scale.length * NR);
        double[] out = new double[NR];
        OPS.computeDistances(metric, x, 0, scale, b, 0, out, 0);
        for (int j = 0; j < NR; j++) {
            double[] delta = new double[scale.length];
            for (int k = 0; k < delta.length; k++) {
                delta[k] = (x[k] - b[k * NR + j]) * scale[k];
            }
            double expected =
                    switch (metric) {
                        case SQUARED -> Arrays.stream(delta).map(d -> d * d).sum();
                        case ABSOLUTE -> Arrays.stream(delta).map(Math::abs).sum();
                        case PRODUCT -> Arrays.stream(delta).reduce(1, (p, d) -> p * (1 + d * d));
                        case CHI_SQUARED -> throw new AssertionError("not a function of the differences");
                    };
            assertEquals(expected, out[j], 0);
        }
    }

    private double[] integers(int n) {
        return random.ints(n, -4, 5).asDoubleStream().toArray();
    }
}
