package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ExactKernelPca;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A polynomial kernel on a column far from 0 gives the right fit or an exception. */
class OffsetPolynomialTest {
    private static final Matrix YEARS = createColumn(2010, 15);

    private static Matrix createColumn(double centre, double radius) {
        return Inputs.matrix(31, 1, (i, j) -> centre + radius * (i - 15) / 15);
    }

    /** tᵖ for t from −1 to 1, plus alternating noise. */
    private static double[] createTargets(int degree) {
        double[] y = new double[31];
        Arrays.setAll(y, i -> Math.pow((i - 15) / 15.0, degree) + (i % 2 == 0 ? 0.1 : -0.1));
        return y;
    }

    @Test
    void lostTermsAreRejectedWithTheRemedy() {
        Kernel affine = Kernel.polynomial(1, 1, 1);
        Kernel cubic = Kernel.polynomial(3, 1, 1);
        double[] y = createTargets(3);
        for (Kernel kernel : List.of(
                Kernel.polynomial(2, 1, 1),
                affine.times(affine),
                cubic.withAmplitude(2).plus(cubic))) {
            assertRejected(() -> KernelRidge.of(kernel, 1e-6).fit(YEARS, y), "offset", "standardized()", "penalty");
        }
        for (Kernel kernel : List.of(cubic, affine.times(affine).times(affine), cubic.normalized())) {
            assertRejected(() -> Ridge.of(Nystrom.of(kernel, 31), 1e-9).fit(YEARS, y), "offset", "standardized()");
        }
        RidgeStatistics statistics = RidgeStatistics.over(
                Nystrom.of(cubic, Landmarks.pivotedCholesky(8)).fit(YEARS));
        assertRejected(() -> statistics.add(YEARS, y).solve(1e-9), "standardized()");
    }

    @Test
    void onlyAFittedInterceptReplacesALostDimension() {
        Ridge ridge = Ridge.of(Nystrom.of(Kernel.polynomial(2, 1, 1), 16), 1e-9);
        for (Intercept intercept : List.of(Intercept.MEAN, Intercept.NONE)) {
            assertRejected(() -> ridge.intercept(intercept).fit(YEARS, createTargets(2)), "Intercept.FITTED");
            RidgeStatistics statistics = RidgeStatistics.over(
                    Nystrom.of(Kernel.polynomial(2, 1, 1), 16).fit(YEARS));
            assertRejected(() -> statistics.add(YEARS, createTargets(2)).solve(1e-9, intercept), "Intercept.FITTED");
        }
    }

    /** At ±1000 the linear term of a quintic is lost, and no intercept replaces it. */
    @Test
    void aLostLowDegreeTermIsRejected() {
        Matrix x = createColumn(0, 1000);
        assertRejected(
                () -> Ridge.of(Nystrom.of(Kernel.polynomial(5, 1, 1), 31), 1e-9).fit(x, x.column(0)), "standardized()");
    }

    /** Column 0 is an air pressure, whose higher powers are lost. The noise, of deviation 1, is all that remains. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void lostTermsThatTheTargetDoesNotNeedAreAccepted(int degree) {
        Matrix normal = Inputs.normal(400, 3, 7);
        Matrix x = Inputs.matrix(400, 2, (i, j) -> (j == 0 ? 1013 : 20) + 6 * normal.get(i, j));
        double[] y = Inputs.matrix(400, 1, (i, j) -> 0.1 * x.get(i, 0) - 2 * x.get(i, 1) + normal.get(i, 2))
                .array();
        Kernel kernel = Kernel.polynomial(degree, 0.25, 1);
        for (double[] predictions : List.of(
                KernelRidge.of(kernel, 1).fit(x, y).predict(x),
                Ridge.of(Nystrom.of(kernel, 32), 1).fit(x, y).predict(x))) {
            double squares = 0;
            for (int i = 0; i < y.length; i++) {
                squares += (predictions[i] - y[i]) * (predictions[i] - y[i]);
            }
            // The mean of 400 squared normals has a deviation of 0.07.
            assertEquals(1, squares / y.length, 0.3);
        }
    }

    @Test
    void theRemediesWork() {
        Kernel cubic = Kernel.polynomial(3, 1, 1);
        double[] y =
                Arrays.stream(YEARS.column(0)).map(v -> Math.pow(v - 2010, 3)).toArray();
        // The penalty shrinks 3375 by about λ over the least eigenvalue, which is above 1.
        assertClose(y, KernelRidge.of(cubic, 1e-9).standardized().fit(YEARS, y).predict(YEARS), 1e-5);
        assertClose(
                y,
                Ridge.of(Nystrom.of(cubic, 8).standardized(), 1e-9)
                        .fit(YEARS, y)
                        .predict(YEARS),
                1e-5);
        assertEquals(
                1,
                Nystrom.of(cubic, 8)
                        .normalization(Normalization.truncated(1e-6))
                        .fit(YEARS)
                        .rank());
    }

    @Test
    void exactKernelPcaStillFindsTheLeadingComponent() {
        Matrix x = Inputs.matrix(200, 1, (i, j) -> 1995 + i * 0.15);
        // The features x³, √3·x², √3·x are collinear to 1e-11, so the first eigenvalue is their whole scatter.
        double expected = 0;
        for (int power = 1; power <= 3; power++) {
            int p = power;
            double[] feature =
                    Arrays.stream(x.column(0)).map(v -> Math.pow(v, p)).toArray();
            double mean = Arrays.stream(feature).average().orElseThrow();
            expected += (p == 3 ? 1 : 3)
                    * Arrays.stream(feature).map(v -> (v - mean) * (v - mean)).sum();
        }
        assertEquals(1, ExactKernelPca.of(Kernel.polynomial(3, 1, 1), 1).fit(x).eigenvalues()[0] / expected, 1e-6);
    }

    /** A term is kept down to a relative 1e-12, where the 64ε of rounding in a kernel value is 1.4% of it. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void everyOffsetIsAccurateOrRejected(int degree) {
        Kernel kernel = Kernel.polynomial(degree, 1, 1);
        double[] y = createTargets(degree);
        for (double[] range : new double[][] {
            {0, 1}, {3, 1}, {10, 1}, {30, 1}, {50, 30}, {100, 1}, {300, 1}, {2010, 15}, {1e4, 1}, {1e5, 1}, {0, 1e3}
        }) {
            Matrix x = createColumn(range[0], range[1]);
            for (double penalty : new double[] {1e-9, 1e-3, 10}) {
                double[] expected = new DecimalRidge(degree, 1, penalty, Intercept.FITTED).predict(x, y, x);
                boolean ordinary = degree == 1 || (degree <= 3 ? range[0] <= 10 * range[1] : range[0] + range[1] <= 4);
                assertAccurateOrRejected(
                        expected,
                        ordinary,
                        () -> KernelRidge.of(kernel, penalty).fit(x, y).predict(x));
                assertAccurateOrRejected(
                        expected,
                        ordinary,
                        () -> Ridge.of(Nystrom.of(kernel, 31), penalty)
                                .fit(x, y)
                                .predict(x));
            }
        }
    }

    /** K has rank 1 after centring. A multiple of 1/λ in its null space would magnify the rounding of k(x, xᵢ). */
    @Test
    void aLinearKernelKeepsItsDigitsUnderATinyPenalty() {
        Matrix x = createColumn(300, 1);
        double[] y = createTargets(1);
        assertClose(
                DecimalRidge.linear(1e-9, Intercept.FITTED).predict(x, y, x),
                KernelRidge.of(Kernel.linear(), 1e-9).fit(x, y).predict(x),
                31 * 300 * 300 * Plain.EPSILON);
    }

    /** Skewed, binary, one-hot and repeated columns make the rank deficient in exact arithmetic too. */
    @ParameterizedTest
    @ValueSource(doubles = {0, 1})
    void aTrueRankDeficiencyIsAccepted(double offset) {
        Matrix normal = Inputs.normal(120, 1, 5);
        Matrix x =
                Inputs.matrix(120, 4, (i, j) -> j < 2 ? Math.exp(normal.get(i, 0)) : (i % 10 == 0) == (j == 2) ? 1 : 0);
        double[] y = Inputs.targets(x, 6);
        for (int degree = 1; degree <= 4; degree++) {
            Kernel kernel = Kernel.polynomial(degree, 1, offset);
            Nystrom spec = Nystrom.of(kernel, 40);
            KernelRidge exact = KernelRidge.of(kernel, 1e-9);
            assertDoesNotThrow(() -> List.of(spec.fit(x), spec.standardized().fit(x)));
            assertDoesNotThrow(
                    () -> List.of(exact.fit(x, y), exact.standardized().fit(x, y)));
        }
    }

    private static void assertAccurateOrRejected(double[] expected, boolean ordinary, Supplier<double[]> fit) {
        try {
            assertClose(expected, fit.get(), 64 * Plain.EPSILON / 1e-12);
        } catch (IllegalArgumentException e) {
            assertTrue(!ordinary && e.getMessage().contains("standardized()"), e.getMessage());
        }
    }
}
