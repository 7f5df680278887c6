package dev.mercer.features.landmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Randomly pivoted Cholesky on part of the rows at a time is as accurate as the published algorithm on all of them. */
class PivotPoolTest {
    private static final int ROW_COUNT = 1500;
    private static final int PIVOT_COUNT = 120;
    private static final int SEED_COUNT = 8;
    private static final Kernel KERNEL = Kernel.gaussian(3);

    /** One run's error has a deviation near 7%, so a ratio of two means of 8 has 3.5%, and 1.15 is over 4 of those. */
    @ParameterizedTest
    @ValueSource(ints = {1260, 480})
    void traceErrorMatchesThePlainAlgorithm(int sampleSize) {
        Random random = new Random(1);
        Matrix x = Matrix.zeros(ROW_COUNT, 4);
        for (int i = 0; i < ROW_COUNT; i++) {
            double scale = Math.exp(random.nextGaussian() / 2);
            for (int j = 0; j < 4; j++) {
                x.array()[4 * i + j] = scale * random.nextGaussian();
            }
        }
        double expected = 0;
        double actual = 0;
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            expected += computePlainTraceError(x, random);
            Matrix landmarks =
                    CholeskyLandmarkSelector.toTolerance(x, KERNEL, PIVOT_COUNT, 0, sampleSize, new RandomStream(seed));
            assertEquals(PIVOT_COUNT, landmarks.rows());
            actual += Arrays.stream(createMap(landmarks).residuals(x)).sum();
        }
        assertTrue(actual < 1.15 * expected, "ratio " + actual / expected);
    }

    private static NystromMap createMap(Matrix landmarks) {
        return Nystrom.of(KERNEL, Landmarks.given(landmarks)).fit(landmarks);
    }

    /** One pivot at a time, each drawn in proportion to the residual diagonal of all rows. */
    private static double computePlainTraceError(Matrix x, Random random) {
        double[] residuals = KERNEL.diagonal(x);
        double[][] factor = new double[PIVOT_COUNT][];
        for (int k = 0; k < PIVOT_COUNT; k++) {
            int pivot = 0;
            for (double u = random.nextDouble() * Arrays.stream(residuals).sum(); (u -= residuals[pivot]) > 0; ) {
                pivot++;
            }
            double[] g = KERNEL.gram(x.rowRange(pivot, pivot + 1), x).row(0);
            for (int j = 0; j < k; j++) {
                for (int i = 0; i < ROW_COUNT; i++) {
                    g[i] -= factor[j][pivot] * factor[j][i];
                }
            }
            double root = Math.sqrt(g[pivot]);
            for (int i = 0; i < ROW_COUNT; i++) {
                g[i] /= root;
                residuals[i] = Math.max(0, residuals[i] - g[i] * g[i]);
            }
            factor[k] = g;
        }
        return Arrays.stream(residuals).sum();
    }
}
