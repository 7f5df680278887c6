package dev.mercer.properties.linalg;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Plain.EPSILON;
import static dev.mercer.properties.linalg.Matrices.compose;
import static dev.mercer.properties.linalg.Matrices.orthonormal;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** A backward error of δ·‖A‖ that keeps the rank moves A† by about δ·κ·‖A†‖, where κ = ‖A‖·‖A†‖ (Wedin 1973). */
class PseudoinverseProperties {
    @Provide
    Arbitrary<Integer> sizes() {
        return Arbitraries.of(1, 2, 3, 7, 8, 9, 16, 17, 31, 32, 33, 63, 64, 65, 130);
    }

    @Property(tries = 150, seed = "1")
    void theFourPenroseConditionsHold(
            @ForAll("sizes") int m,
            @ForAll("sizes") int n,
            @ForAll("sizes") int rank,
            @ForAll @IntRange(max = 6) int decades,
            @ForAll long seed) {
        Random random = new Random(seed);
        double[] sigma = new double[Math.min(rank, Math.min(m, n))];
        Arrays.setAll(sigma, i -> StrictMath.pow(10, -decades * (double) i / sigma.length));
        Matrix u = orthonormal(m, sigma.length, random);
        Matrix v = orthonormal(n, sigma.length, random);
        Matrix a = compose(u, sigma, v);
        Matrix x = a.pseudoinverse();
        double kappa = 1 / sigma[sigma.length - 1];
        double tolerance = Route.tolerance(Math.max(m, n)) * kappa;
        Matrix ax = a.times(x);
        Matrix xa = x.times(a);
        assertClose(a, ax.times(a), tolerance);
        assertClose(x, xa.times(x), tolerance * kappa);
        assertClose(ax, ax.transpose(), tolerance);
        assertClose(xa, xa.transpose(), tolerance);
        assertClose(compose(v, Arrays.stream(sigma).map(s -> 1 / s).toArray(), u), x, tolerance * kappa);
    }

    @Property(tries = 60, seed = "2")
    void aSymmetricMatrixHasItsEigenvaluesAboveTheThresholdInverted(
            @ForAll Spectrum spectrum, @ForAll("sizes") int n, @ForAll long seed) {
        double[] values = spectrum.values(n, new Random(seed));
        double norm = Matrices.largest(values);
        // Leave a gap around the threshold, so that which values are kept is beyond doubt.
        Arrays.setAll(values, i -> Math.abs(values[i]) < 1e-3 * norm ? 1e-6 * values[i] : values[i]);
        double[] inverted = Arrays.stream(values)
                .map(v -> Math.abs(v) > 1e-6 * norm ? 1 / v : 0)
                .toArray();
        Matrix x = Matrices.withSpectrum(values, new Random(seed)).pseudoinverse(1e-6);
        double inverseNorm = Matrices.largest(inverted);
        double tolerance = Route.tolerance(n) * norm * inverseNorm * inverseNorm;
        assertClose(Matrices.withSpectrum(inverted, new Random(seed)), x, tolerance);
    }

    @Property(tries = 30, seed = "3")
    void aPowerOfTwoChangesNoDigit(
            @ForAll("sizes") int m, @ForAll("sizes") int n, @ForAll @IntRange(min = -990, max = 990) int k) {
        Matrix a = normal(m, n, k);
        Matrix x = affine(a, Math.scalb(1.0, k), 0).pseudoinverse();
        assertEquals(affine(a.pseudoinverse(), Math.scalb(1.0, -k), 0), x);
    }

    @Property(tries = 100, seed = "4")
    void aConstantMatrixDoesNotHang(@ForAll("sizes") int n, @ForAll boolean square) {
        int m = square ? n : 2 * n + 1;
        double entry = 1 / (0.9 * m * n);
        Matrix a = matrix(m, n, (i, j) -> 0.9);
        assertClose(matrix(n, m, (i, j) -> entry), a.pseudoinverse(), Route.tolerance(m) * entry);
    }

    /** The columns of A = QD are orthogonal, so A† = D⁻¹Qᵀ, and each of its rows keeps its digits. */
    @Property(tries = 15, seed = "5")
    void withNoThresholdSteeplyGradedColumnsAreInverted(@ForAll("sizes") int n, @ForAll long seed) {
        Random random = new Random(seed);
        Matrix q = orthonormal(n + 3, n, random);
        int[] exponents = random.ints(n, -400, 400).toArray();
        Matrix x = matrix(n + 3, n, (i, j) -> Math.scalb(q.get(i, j), exponents[j]))
                .pseudoinverse(0);
        assertClose(q, matrix(n + 3, n, (i, j) -> Math.scalb(x.get(j, i), exponents[j])), Route.tolerance(n + 3));
    }

    @Example
    void theZeroMatrixGivesItsTranspose() {
        assertClose(Matrix.zeros(3, 2), Matrix.zeros(2, 3).pseudoinverse(), 0);
        assertClose(Matrix.zeros(70, 70), Matrix.zeros(70, 70).pseudoinverse(), 0);
    }

    /** Läuchli's matrix: AᵀA rounds to a matrix of ones, of rank 1, though A has rank 2 and κ = √2/δ. */
    @Example
    void singularValuesThatSquaringWouldLoseAreKept() {
        double delta = 1e-9;
        Matrix a = Matrix.of(new double[][] {{1, 1}, {delta, 0}, {0, delta}});
        assertClose(Matrix.identity(2), a.pseudoinverse().times(a), Route.tolerance(3) / delta);
    }

    @Example
    void theThresholdDecidesWhatIsInverted() {
        Matrix a = Matrix.of(new double[][] {{4, 0, 0}, {0, -0x1p-10, 0}, {0, 0, 0x1p-700}});
        assertEquals(0, a.pseudoinverse(1e-3).get(1, 1), 0);
        assertEquals(-1024, a.pseudoinverse().get(1, 1), 1024 * 4 * EPSILON);
        assertEquals(0, a.pseudoinverse().get(2, 2), 0);
        assertEquals(1, a.pseudoinverse(0).get(2, 2) * 0x1p-700, 4 * EPSILON);
    }

    /** Anything that grew as the square of the longer side would need 80 GB here. */
    @Example
    void aVeryTallMatrixIsInverted() {
        Matrix a = normal(100_000, 3, 5);
        assertClose(Matrix.identity(3), a.pseudoinverse().times(a), Route.tolerance(a.rows()));
    }

    @Example
    void badInputIsRefused() {
        Matrix a = Matrix.identity(2);
        for (double threshold : new double[] {-1e-9, 1, Double.NaN}) {
            assertRejected(() -> a.pseudoinverse(threshold), "threshold is " + threshold);
        }
        assertRejected(() -> Matrix.zeros(0, 2).pseudoinverse(), "no rows");
        assertRejected(() -> Matrix.of(new double[][] {{1, Double.NaN}}).pseudoinverse(), "row 0, column 1");
        assertRejected(() -> affine(a, 1e-310, 0).pseudoinverse(), "overflows");
    }
}
