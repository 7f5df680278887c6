package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.model.KernelPcaTest.assertLeadingPairs;
import static dev.mercer.properties.model.KernelPcaTest.centred;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.Scaling;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ExactKernelPca;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelPcaMap;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExactKernelPcaTest {
    @Test
    void smallCasesHaveTheirClosedForms() {
        double score = Math.sqrt((1 - StrictMath.exp(-1)) / 2);
        for (double origin : new double[] {0, 1.7e9}) {
            Matrix x = points(origin, origin + 1);
            assertClose(
                    Matrix.of(new double[][] {{score, 0, 0}, {-score, 0, 0}}),
                    ExactKernelPca.of(Kernel.gaussianGamma(1), 3).fit(x).transform(x),
                    1e-15);
        }
        KernelPcaMap linear = ExactKernelPca.of(Kernel.linear(), 2).fit(points(0, 1, 5));
        assertClose(new double[] {14, 0}, linear.eigenvalues(), 1e-13);
        assertClose(
                new double[] {-2, -1, 3, 8},
                linear.transform(points(0, 1, 5, 10)).column(0),
                1e-13);
    }

    @Test
    void rowsWithoutVarianceScoreZero() {
        for (Matrix x : List.of(points(2), points(2, 2, 2), Matrix.zeros(300, 1))) {
            for (Kernel kernel : List.of(Kernel.gaussian(1), Kernel.linear())) {
                assertClose(
                        Matrix.zeros(1, 2), ExactKernelPca.of(kernel, 2).fit(x).transform(points(5)), 0);
            }
        }
    }

    /** Residuals are at most 1e-11·λ + 64ε·trace(K), with λ and the trace below 1,000. */
    @Test
    void theEigenpairsAreThoseOfTheCentredKernelMatrix() {
        for (int n : new int[] {31, 133, 134, 193, 257}) {
            Matrix x = normal(n, 4, n);
            for (Kernel kernel : List.of(Kernel.laplacian(0.7), Kernel.polynomial(2, 0.2, 1))) {
                KernelPcaMap pca = ExactKernelPca.of(kernel, 7).tolerance(1e-11).fit(x);
                assertLeadingPairs(centred(Plain.gram(kernel::value, x, x)), pca, x, 1e-8);
            }
        }
    }

    /** A short length scale leaves a flat spectrum, and takes more passes than the basis holds without a restart. */
    @Test
    void theStatedResidualHoldsAcrossRestarts() {
        Matrix x = normal(600, 8, 1);
        Kernel kernel = Kernel.laplacian(1.2);
        ExactKernelPca spec = ExactKernelPca.of(kernel, 24).tolerance(1e-10);
        String message = assertThrows(
                        ArithmeticException.class, () -> spec.mostPasses(9).fit(x))
                .getMessage();
        assertTrue(message.contains("after 9 passes"), message);
        KernelPcaMap pca = spec.fit(x);
        Matrix u = pca.eigenvectors(x).transpose();
        Matrix ku = Plain.gram(Plain::dot, u, centred(Plain.gram(kernel::value, x, x)));
        double[] lambda = pca.eigenvalues();
        Matrix residuals = Inputs.matrix(24, 600, (j, i) -> ku.get(j, i) - lambda[j] * u.get(j, i));
        for (int j = 0; j < 24; j++) {
            // These eigenvectors are K·u/λ, which magnifies the residual of u by at most λ₁/λ.
            double bound = (1e-10 * lambda[j] + 64 * Plain.EPSILON * 600) * lambda[0] / lambda[j];
            assertTrue(Math.sqrt(Plain.dot(residuals.row(j), residuals.row(j))) <= bound, "component " + j);
        }
    }

    /** Rows on a circle make K circulant, so each eigenvalue is a cosine sum, and double. They lie very close together. */
    @Test
    void closeEigenvaluesAreResolved() {
        int n = 700;
        Matrix x = Inputs.matrix(n, 2, (i, j) -> n / (2 * Math.PI) * StrictMath.cos(Math.PI * (2.0 * i / n - j / 2.0)));
        Kernel kernel = Kernel.gaussian(1);
        ExactKernelPca spec = ExactKernelPca.of(kernel, 4);
        double[] lambda = spec.fit(x).eigenvalues();
        for (int j = 0; j < 4; j++) {
            int waves = 1 + j / 2;
            double sum = 0;
            for (int i = 0; i < n; i++) {
                sum += kernel.value(x.row(0), x.row(i)) * StrictMath.cos(2 * Math.PI * waves * i / n);
            }
            assertEquals(sum, lambda[j], 1e-6 * sum);
        }
    }

    /** Among 1,200 isolated rows, 3 that coincide give the eigenvalue 3 − 6/n. Half of the seeds put no landmark there. */
    @Test
    void aClusterWithoutALandmarkIsFound() {
        int n = 1200;
        Matrix x = Inputs.matrix(n, 1, (i, j) -> 100.0 * Math.max(i, 2));
        for (int seed = 0; seed < 5; seed++) {
            KernelPcaMap pca =
                    ExactKernelPca.of(Kernel.gaussian(1), 1).seed(seed).fit(x);
            assertEquals(3 - 6.0 / n, pca.eigenvalues()[0], 3e-6);
        }
    }

    /** With every row as a landmark K̃ = K. Products of scores do not depend on signs. */
    @Test
    void newRowsScoreAsUnderAFullNystromMap() {
        Matrix x = Inputs.affine(normal(200, 3, 2), 50, 7);
        Matrix later = Inputs.affine(normal(10, 3, 3), 50, 7);
        Kernel kernel = Kernel.laplacian(2);
        KernelPcaMap exact =
                ExactKernelPca.of(kernel, 5).standardized().tolerance(0).fit(x);
        KernelPcaMap full = KernelPca.of(Nystrom.of(kernel, Landmarks.given(x)).standardized(), 5)
                .fit(x);
        assertEquals(Scaling.fit(x), exact.scaling());
        assertClose(Plain.gram(full.transform(later)), Plain.gram(exact.transform(later)), 1e-10);
    }

    @Test
    void theScaleOfTheKernelDoesNotMatter() {
        Matrix x = normal(300, 2, 4);
        double plain = ExactKernelPca.of(Kernel.laplacian(1), 3).fit(x).eigenvalues()[2];
        for (double amplitude : new double[] {1e-200, 1e200}) {
            KernelPcaMap pca = ExactKernelPca.of(Kernel.laplacian(1).withAmplitude(amplitude), 3)
                    .fit(x);
            assertEquals(plain, pca.eigenvalues()[2] / amplitude, 2e-6 * plain);
        }
    }

    @Test
    void threadsDoNotChangeTheBits() {
        Matrix x = normal(1400, 3, 5);
        ExactKernelPca spec = ExactKernelPca.of(Kernel.gaussian(1), 4);
        assertEquals(Execution.withThreads(1, () -> spec.fit(x)), spec.fit(x));
    }

    /** On both sides of the size up to which K is decomposed whole. */
    @Test
    void refusalsDoNotDependOnTheNumberOfRows() {
        for (int n : new int[] {100, 119}) {
            Matrix x = Inputs.matrix(n, 1, (i, j) -> i);
            Matrix late = Inputs.affine(x, 1, 1.7e9);
            assertRejected(() -> ExactKernelPca.of(Kernel.gaussian(3e8), 2).fit(x), "lost in the rounding");
            assertRejected(
                    () -> ExactKernelPca.of(Kernel.of((a, b) -> a[0] * b[0]), 2).fit(late), "standardized()");
            assertRejected(
                    () -> ExactKernelPca.of(Kernel.gaussian(30).withAmplitude(1e307), 2)
                            .fit(x),
                    "overflow");
            for (Kernel indefinite :
                    List.of(Kernel.of((a, b) -> -Math.abs(a[0] - b[0])), Kernel.of((a, b) -> a[0] * b[0] - 1e4))) {
                assertRejected(() -> ExactKernelPca.of(indefinite, 2).fit(x), "not positive semidefinite");
            }
        }
    }

    @Test
    void badInputIsRefused() {
        ExactKernelPca spec = ExactKernelPca.of(Kernel.linear(), 1);
        assertRejected(() -> spec.tolerance(Double.NaN), "tolerance");
        assertRejected(() -> spec.mostPasses(0), "passes");
        assertRejected(() -> spec.fit(Matrix.zeros(0, 1)), "no rows");
        assertRejected(() -> spec.fit(points(1, Double.NaN)), "row 1");
        assertRejected(() -> spec.fit(Matrix.zeros(ExactKernelPca.MAX_ROWS + 1, 1)), "use KernelPca");
        assertRejected(() -> ExactKernelPca.of(Kernel.linear(), 9000).fit(Matrix.zeros(100_000, 1)), "ask for fewer");
        assertRejected(() -> spec.fit(points(1.7e9, 1.7e9 + 1, 1.7e9 + 5)), "standardized()");
        assertRejected(
                () -> ExactKernelPca.of(Kernel.of((a, b) -> StrictMath.tanh(a[0] * b[0])), 1)
                        .fit(points(1, 2)),
                "not positive semidefinite");
    }
}
