package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Expect.assertSemidefinite;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.FourierMap;
import dev.mercer.features.Frequencies;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import dev.mercer.properties.kernel.KernelCase;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random Fourier features with independent frequencies. */
class FourierTest {
    private static final StationaryKernel GAUSSIAN = Kernel.gaussianGamma(1);

    static List<KernelCase> kernels() {
        return KernelCase.stationary(3, 1);
    }

    /**
     * Over 1,000 seeds, the mean error and the mean squared error lie within 5 standard errors of 0 and of the formula.
     * By the normal approximation, the 114 checks together would raise a false alarm for under 1 in 1,000 sets of seeds.
     */
    @ParameterizedTest
    @MethodSource("kernels")
    void estimatesAreUnbiasedWithTheKnownVariance(KernelCase k) {
        Matrix x = Matrix.of(new double[][] {{0, 0, 0}, {1, -0.6, 1.2}, {2, -1.2, 2.4}});
        double[] kappa = k.gram(x, x).row(0);
        double paired = kappa[0] * kappa[0] + kappa[0] * kappa[2] - 2 * kappa[1] * kappa[1];
        double phase = kappa[0] * kappa[0] + kappa[0] * kappa[2] / 2 - kappa[1] * kappa[1];
        StationaryKernel kernel = (StationaryKernel) k.kernel();
        checkMoments(independent(kernel, 8).paired(), x, kappa[1], paired / 8);
        checkMoments(independent(kernel, 8).phase(), x, kappa[1], phase / 8);
        // An odd r has r − 1 paired columns and one with a phase.
        checkMoments(independent(kernel, 3).paired(), x, kappa[1], (2 * paired + phase) / 9);
    }

    /** ±0.015 is 5 standard deviations. A spectrum that is off by √2 gives 0.607. */
    @Test
    void theSpectrumHasTheRightScale() {
        Matrix x = points(0, 1);
        for (RandomFourier spec : List.of(
                independent(GAUSSIAN, 100_000), independent(GAUSSIAN, 100_000).phase())) {
            assertEquals(1 / Math.E, Plain.gram(spec.fit(x).transform(x)).get(0, 1), 0.015);
        }
    }

    @Test
    void timestampsGiveWhatSmallNumbersGive() {
        Matrix near = points(0, 1);
        Matrix far = points(1.7e9, 1.7e9 + 1);
        for (RandomFourier spec : List.of(
                RandomFourier.of(GAUSSIAN, 256), independent(GAUSSIAN, 256).phase())) {
            assertClose(spec.fit(near).transform(near), spec.fit(far).transform(far), 1e-6);
        }
    }

    /** Each sine and cosine is within 1e-15, and their squares are summed in r roundings. */
    @Test
    void pairedFeaturesHaveTheKernelsNorm() {
        for (int pairs : Inputs.boundarySizes(1009)) {
            FourierMap map =
                    independent(GAUSSIAN.withAmplitude(3), 2 * pairs).paired().fit(points(0, 1));
            for (double[] z : map.transform(points(0.3, -40, 1e9, 1e100)).toArray()) {
                assertEquals(3, Plain.dot(z, z), 3 * (4e-15 + pairs * EPSILON));
            }
        }
    }

    /** Angles stay below 64 radians, and gather about d + 4 roundings. */
    @Test
    void featuresAreTheSinusoidsOfTheFrequenciesShown() {
        Matrix x = affine(normal(7, 3, 1), 1, 5);
        for (int r : Inputs.boundarySizes(1009)) {
            for (RandomFourier spec : List.of(
                    independent(GAUSSIAN, r).paired(), independent(GAUSSIAN, r).phase())) {
                FourierMap map = spec.fit(x);
                double[] centre = map.centre();
                double[] b = map.phases();
                int pairs = (r - b.length) / 2;
                Matrix angles =
                        Plain.gram(Plain::dot, matrix(7, 3, (i, j) -> x.get(i, j) - centre[j]), map.frequencies());
                Matrix sinusoids = matrix(7, r, (i, j) -> {
                    double angle = angles.get(i, j < pairs ? j : j - pairs);
                    return j >= 2 * pairs
                            ? StrictMath.cos(angle + b[j - 2 * pairs])
                            : j < pairs ? StrictMath.cos(angle) : StrictMath.sin(angle);
                });
                double amplitude = Math.sqrt(2.0 / r);
                Matrix z = map.transform(x);
                assertClose(affine(sinusoids, amplitude, 0), z, amplitude * 7 * 64 * EPSILON);
                assertSemidefinite(Plain.gram(z), 7 * 2 * (r + 7) * EPSILON);
            }
        }
    }

    @Test
    void badCountsAreRefused() {
        assertRejected(() -> RandomFourier.of(GAUSSIAN, 0), "is 0", "1 or more");
        assertRejected(() -> RandomFourier.of(GAUSSIAN, Integer.MAX_VALUE), "too many");
    }

    private static void checkMoments(RandomFourier spec, Matrix x, double mean, double variance) {
        double[] errors = new double[1000];
        Arrays.setAll(
                errors, seed -> Plain.gram(spec.seed(seed).fit(x).transform(x)).get(0, 1) - mean);
        checkMeanIsZero(errors, "bias of " + spec);
        checkMeanIsZero(Arrays.stream(errors).map(e -> e * e - variance).toArray(), "variance of " + spec);
    }

    private static void checkMeanIsZero(double[] sample, String what) {
        double standardError = Math.sqrt(Plain.dot(sample, sample)) / sample.length;
        assertEquals(0, Arrays.stream(sample).average().orElseThrow(), 5 * standardError, what);
    }

    private static RandomFourier independent(StationaryKernel kernel, int r) {
        return RandomFourier.of(kernel, r).frequencies(Frequencies.independent());
    }
}
