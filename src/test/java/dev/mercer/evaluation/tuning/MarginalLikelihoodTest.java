package dev.mercer.evaluation.tuning;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.solver.Rprop;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MarginalLikelihoodTest {
    private static final int N = 40;
    private static final Matrix X =
            Matrix.wrap(new Random(1).doubles(3 * N, -2, 2).toArray(), N, 3);
    private static final Matrix Y =
            Matrix.wrap(new Random(2).doubles(2 * N, -1, 1).toArray(), N, 2);
    private static final double[] WEIGHTS = new Random(3).doubles(N, 0.5, 1.5).toArray();
    private static final double[] THETA = {-0.3, 0.1, 0.6, -1};

    /** A central difference errs by h²·f‴/6 + ε·cond/h: with h = 1e-5, f‴ below 100 and cond below 1e3, under 3e-8. */
    @ParameterizedTest
    @EnumSource
    void slopesMatchCentralDifferences(KernelFamily family) {
        MarginalLikelihood likelihood = new MarginalLikelihood(family, X, X.rowRange(0, 9), Y, WEIGHTS);
        double[] slopes = new double[THETA.length];
        likelihood.value(THETA, slopes);
        double h = 1e-5;
        for (int j = 0; j < THETA.length; j++) {
            assertEquals((moved(likelihood, j, h) - moved(likelihood, j, -h)) / (2 * h), slopes[j], 3e-8, "slope " + j);
        }
    }

    /**
     * With every row a landmark, ZZᵀ is within η·max w of the weighted K. That moves each of f's two terms by at most
     * η·max w/λ, or 4e-7.
     */
    @Test
    void atFullRankItIsTheGaussianProcessLikelihood() {
        double[] scales = Arrays.stream(THETA, 0, 3).map(StrictMath::exp).toArray();
        double penalty = StrictMath.exp(THETA[3]);
        Matrix a = KernelFamily.GAUSSIAN.kernel(scales).gram(X);
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < N; k++) {
                a.set(i, k, a.get(i, k) * Math.sqrt(WEIGHTS[i] * WEIGHTS[k]) + (i == k ? penalty : 0));
            }
        }
        Matrix inverse = a.pseudoinverse();
        double quadratic = 0;
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < N; k++) {
                double targets = Y.get(i, 0) * Y.get(k, 0) + Y.get(i, 1) * Y.get(k, 1);
                quadratic += inverse.get(i, k) * Math.sqrt(WEIGHTS[i] * WEIGHTS[k]) * targets;
            }
        }
        double logDeterminant = Arrays.stream(SymmetricEigen.of(a).values())
                .map(StrictMath::log)
                .sum();
        double actual = new MarginalLikelihood(KernelFamily.GAUSSIAN, X, X, Y, WEIGHTS)
                .atScales(THETA)
                .applyAsDouble(penalty);
        assertEquals(StrictMath.log(quadratic) + logDeterminant / N, actual, 1e-6);
    }

    /** Near the least each step is halved within three evaluations, so 100 of them end within 2⁻²⁰ of it. */
    @Test
    void descentIgnoresTheScaleOfEachSlopeAndKeepsToItsBox() {
        double[] curvatures = {1e6, 1, 1e-3};
        double[] centre = {0.7, -1.9, 9};
        double[] least = Rprop.minimize(
                (point, slopes) -> {
                    double value = 0;
                    for (int j = 0; j < point.length; j++) {
                        slopes[j] = 2 * curvatures[j] * (point[j] - centre[j]);
                        value += slopes[j] * (point[j] - centre[j]) / 2;
                    }
                    return value;
                },
                new double[3],
                new double[] {-5, -5, -5},
                new double[] {5, 5, 5},
                100);
        assertArrayEquals(new double[] {0.7, -1.9, 5}, least, 0x1p-20);
    }

    private static double moved(MarginalLikelihood likelihood, int j, double step) {
        double[] theta = THETA.clone();
        theta[j] += step;
        return likelihood.value(theta, new double[theta.length]);
    }
}
