package dev.mercer.properties.evaluation;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.KernelError;
import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class KernelErrorTest {
    /** The stopping rule of the iteration for each of two norms. */
    private static final double SPECTRAL = 2e-6;

    /** K = a·[[1, ½], [½, 1]] and E = a·[[0, 0], [0, ¾]]. */
    @Test
    void twoPointsAndOneLandmarkAtAnyAmplitude() {
        Matrix x = Inputs.points(0, 1);
        for (double amplitude : new double[] {1, 1e-250, 1e250}) {
            Kernel kernel = Kernel.gaussianGamma(StrictMath.log(2)).withAmplitude(amplitude);
            KernelError error =
                    KernelError.of(Nystrom.of(kernel, Landmarks.atRows(0)).fit(x), x);
            assertEquals(0.75 / Math.sqrt(2.5), error.frobenius(), 16 * EPSILON);
            assertEquals(0.75 / 1.5, error.spectral(), SPECTRAL);
            assertEquals(0.75 / 2, error.trace(), 16 * EPSILON);
            assertEquals(0.75, error.largest(), 16 * EPSILON);
        }
    }

    @Property(tries = 20)
    void agreesWithTheWholeMatrices(
            @ForAll @IntRange(min = 5, max = 120) int n, @ForAll boolean fourier, @ForAll long seed) {
        Matrix x = Inputs.normal(n, 3, seed);
        StationaryKernel kernel = Kernel.matern32(1.2);
        FeatureSpec spec = fourier
                ? RandomFourier.of(kernel, 9).phase().standardized()
                : Nystrom.of(kernel, n / 2).standardized();
        FeatureMap map = spec.seed(seed).fit(x);
        Matrix k = Plain.gram(map.exactKernel()::value, x, x);
        Matrix e = Plain.minus(k, Plain.gram(map.transform(x)));
        KernelError error = KernelError.of(map, x);
        double rounding = (double) n * n * 8 * EPSILON; // sums of n² entries
        assertEquals(n, error.rows());
        assertEquals(frobenius(e) / frobenius(k), error.frobenius(), rounding);
        assertEquals(Math.abs(trace(e)) / trace(k), error.trace(), rounding);
        assertEquals(Plain.largest(e) / Plain.largest(k), error.largest(), rounding);
        double spectral = spectral(e) / spectral(k);
        assertEquals(spectral, error.spectral(), SPECTRAL * spectral + rounding);
    }

    /**
     * On a grid the largest eigenvalues crowd together, which is the iteration's hardest case. There the kernel is tridiagonal, with
     * ½ beside a unit diagonal and the norm 1 + cos(π/(n + 1)). The only landmark is one more row, far from
     * the grid, so E is that matrix, and the row's own k(x, x) = 5 is the norm of the whole K.
     */
    @Test
    void spectralNormOfACrowdedSpectrum() {
        int n = 600;
        Matrix x = Inputs.matrix(n + 1, 2, (i, j) -> j == 0 ? (i < n ? i : -10) : (i < n ? 0 : 2));
        Kernel triangle = Kernel.of((a, b) -> Math.max(0, 1 - Math.abs(a[0] - b[0]) / 2));
        FeatureMap map = ConcatenatedMap.of(
                Nystrom.of(triangle, Landmarks.atRows(n)).fit(x),
                Nystrom.of(Kernel.linear().onColumns(1), Landmarks.atRows(n)).fit(x));
        double expected = (1 + StrictMath.cos(Math.PI / (n + 1))) / 5;
        // E is semidefinite, so the promised share of the spectrum's width is 0.002 of its norm.
        assertEquals(expected, KernelError.of(map, x).spectral(), 0.002 * expected);
    }

    @Test
    void anExactMapLeavesOnlyRounding() {
        Matrix x = Inputs.normal(300, 4, 1);
        KernelError error = KernelError.of(IdentityMap.of(4), x);
        assertEquals(0, error.frobenius(), 8 * EPSILON);
        assertEquals(0, error.spectral(), 8 * EPSILON);
    }

    @Test
    void aZeroKernelHasNoError() {
        KernelError error = KernelError.of(IdentityMap.of(2), Matrix.zeros(3, 2));
        assertArrayEquals(
                new double[4], new double[] {error.frobenius(), error.spectral(), error.trace(), error.largest()});
    }

    /** Under so narrow a kernel K = I, and the trace error is the share of the sample that are not landmarks. */
    @Test
    void theSampleIsBoundedSeededAndNotTheLandmarks() {
        Matrix x = Inputs.matrix(5000, 1, (i, j) -> i);
        FeatureMap map =
                Nystrom.of(Kernel.gaussian(0.01), Landmarks.uniform(100)).fit(x);
        assertEquals(2000, KernelError.of(map, x).rows());
        // About 2 of 100 rows are landmarks; more than 15 has a chance below 1e-9.
        assertTrue(KernelError.of(map, x, 100, 0).trace() >= 0.85);

        FeatureMap wide = RandomFourier.of(Kernel.gaussian(500), 8).fit(x);
        double figure = KernelError.of(wide, x, 100, 3).frobenius();
        assertEquals(figure, KernelError.of(wide, x, 100, 3).frobenius());
        assertNotEquals(figure, KernelError.of(wide, x, 100, 4).frobenius());
    }

    @Test
    void laterChangesToTheRowsDoNotReachIt() {
        Matrix x = Inputs.normal(30, 2, 1);
        FeatureMap map = Nystrom.of(Kernel.gaussian(1), 5).fit(x);
        double expected = KernelError.of(map, x).spectral();
        KernelError error = KernelError.of(map, x);
        Arrays.fill(x.array(), 0);
        assertEquals(expected, error.spectral());
    }

    @Test
    void refusesBadInput() {
        FeatureMap map = IdentityMap.of(1);
        assertRejected(() -> KernelError.of(map, Matrix.zeros(2, 2)), "2 columns");
        assertRejected(() -> KernelError.of(map, Inputs.points(0, Double.NaN)), "row 1");
        assertRejected(() -> KernelError.of(map, Inputs.points(0), 0, 0), "sample is 0");
        assertRejected(() -> KernelError.of(map, Matrix.zeros(20_000, 1), 20_000, 0), "at most 16384");
    }

    private static double frobenius(Matrix a) {
        return Math.sqrt(Plain.dot(a.array(), a.array()));
    }

    private static double trace(Matrix a) {
        return IntStream.range(0, a.rows()).mapToDouble(i -> a.get(i, i)).sum();
    }

    private static double spectral(Matrix a) {
        return Plain.largest(Inputs.points(SymmetricEigen.jacobi(a).values()));
    }
}
