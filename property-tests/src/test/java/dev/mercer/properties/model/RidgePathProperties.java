package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.PredictiveVariance;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgePath;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The path's closed forms against refitting by Cholesky, one penalty and one left-out row at a time. */
class RidgePathProperties {
    private static final int N = 25;
    private static final double[] PENALTIES = {1e-3, 0.1, 10};
    /** The equations' condition is at most ΣW/λ = 5e4. Sums of N terms of size up to 10 then err by N·10·5e4·ε. */
    private static final double TOLERANCE = N * 10 * 5e4 * Plain.EPSILON;

    private static final Kernel KERNEL = Kernel.gaussian(1);

    @Property(tries = 12)
    void agreesWithRefitting(@ForAll long seed, @ForAll Intercept intercept) {
        Matrix x = Inputs.normal(N, 2, seed);
        double[] y = Arrays.stream(Inputs.targets(x, seed)).map(v -> v + 3).toArray();
        double[] w = new double[N];
        Arrays.setAll(w, i -> i % 4);
        FeatureMap map = Nystrom.of(KERNEL, Landmarks.uniform(9)).fit(x);
        RidgePath path = RidgeStatistics.over(map).add(x, y, w).path(intercept);
        double[] leftOut = path.leaveOneOut(x, y, w, PENALTIES);
        double total = Arrays.stream(w).sum();
        double rows = (double) Arrays.stream(w).filter(v -> v > 0).count();
        for (int l = 0; l < PENALTIES.length; l++) {
            Ridge ridge = Ridge.of(map, PENALTIES[l]).intercept(intercept);
            double[] fitted = ridge.fit(x, y, w).predict(x);
            double error = 0;
            double leftOutError = 0;
            double trace = 0;
            for (int i = 0; i < N; i++) {
                double[] without = w.clone();
                without[i] = 0;
                double[] unit = new double[N];
                unit[i] = 1;
                error += w[i] * Math.pow(y[i] - fitted[i], 2) / total;
                leftOutError += w[i] * Math.pow(y[i] - ridge.fit(x, y, without).predict(x.row(i)), 2) / total;
                trace += ridge.fit(x, unit, w).predict(x.row(i));
            }
            assertClose(fitted, path.model(PENALTIES[l]).predict(x), TOLERANCE);
            assertEquals(error, path.trainingError(PENALTIES[l]), TOLERANCE);
            assertEquals(trace, path.degreesOfFreedom(PENALTIES[l]), TOLERANCE);
            assertEquals(1, leftOut[l] / leftOutError, TOLERANCE);
            assertEquals(
                    1,
                    path.generalizedCrossValidation(PENALTIES[l]) * Math.pow(1 - trace / rows, 2) / error,
                    TOLERANCE);
        }
    }

    /** With every row a landmark the variance is the exact process's: σ²/λ·(k(x, x) − kᵀ(K + λI)⁻¹k). */
    @Property(tries = 5)
    void varianceIsTheGaussianProcessPosterior(@ForAll long seed) {
        Matrix x = Inputs.normal(N, 4, seed);
        double[] y = Inputs.targets(x, seed);
        double penalty = 0.1;
        RidgePath path = RidgeStatistics.over(
                        Nystrom.of(KERNEL, Landmarks.given(x)).fit(x))
                .add(x, y)
                .path(Intercept.NONE);
        PredictiveVariance variance = path.variance(penalty);
        assertEquals(
                N * path.trainingError(penalty) / (N - path.degreesOfFreedom(penalty)), variance.noise(), TOLERANCE);
        for (double[] row : new double[][] {x.row(0), {0.3, 0.2, -1, 0}, {50, 50, 50, 50}}) {
            double[] k = KERNEL.gram(Matrix.wrap(row, 1, 4), x).array();
            double expected = variance.noise() / penalty * (1 - Plain.dot(k, Plain.solve(KERNEL.gram(x), penalty, k)));
            assertEquals(expected, variance.at(row), TOLERANCE);
        }
    }

    /** The textbook variance of a least-squares line: σ²·(1/n + (x − x̄)²/Sxx). A penalty of 1e-9 moves it by about 1e-9. */
    @Example
    void fittedInterceptAddsItsOwnVariance() {
        Matrix x = Inputs.points(1, 2, 3, 4);
        FeatureMap map = Nystrom.of(Kernel.linear(), Landmarks.atRows(0)).fit(x);
        PredictiveVariance variance = RidgeStatistics.over(map)
                .add(x, new double[] {1, 3, 2, 4})
                .path()
                .variance(1e-9);
        assertEquals(0.9, variance.noise(), 1e-8);
        assertEquals(0.9 * (0.25 + 2.25 / 5), variance.at(new double[] {4}), 1e-8);
    }

    @Example
    void anInterpolatingModelHasNoFiniteEstimate() {
        Matrix x = Inputs.points(0, 3, 6);
        double[] y = {1, 5, 2};
        RidgePath path = RidgeStatistics.over(
                        Nystrom.of(KERNEL, Landmarks.given(x)).fit(x))
                .add(x, y)
                .path();
        assertEquals(Double.POSITIVE_INFINITY, path.generalizedCrossValidation(0));
        assertEquals(Double.POSITIVE_INFINITY, path.leaveOneOut(x, y, new double[] {0})[0]);
        assertRejected(() -> path.variance(1e-300), "interpolates");
        assertRejected(() -> path.leaveOneOut(x.rowRange(0, 2), new double[2], PENALTIES), "same rows");
        assertRejected(() -> path.model(-1), "penalty");
    }
}
