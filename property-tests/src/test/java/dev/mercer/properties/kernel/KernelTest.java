package dev.mercer.properties.kernel;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelTest {
    /** Wherever the other rows lie, ‖x‖² + ‖y‖² − 2x·y must not cancel. */
    @ParameterizedTest
    @ValueSource(doubles = {0, 1e8, 1.7e9 + 3, -1.7e9})
    void neighbouringTimestampsKeepTheirDistance(double other) {
        Kernel k = Kernel.gaussianGamma(1);
        Matrix x = points(1.7e9, 1.7e9 + 1, other);
        Matrix z = Nystrom.of(k, Landmarks.given(x)).fit(x).transform(x);
        assertEquals(1 / Math.E, k.value(x.row(0), x.row(1)), 4 * EPSILON);
        assertEquals(1 / Math.E, k.gram(x).get(0, 1), 16 * EPSILON);
        assertEquals(1 / Math.E, Plain.gram(z).get(0, 1), 16 * EPSILON);
    }

    @Test
    void onlyStationaryPartsMakeAStationaryKernel() {
        Kernel gaussian = Kernel.gaussian(1);
        assertInstanceOf(
                StationaryKernel.class,
                gaussian.plus(gaussian).times(gaussian).withAmplitude(2).onColumns(0));
        assertFalse(gaussian.plus(Kernel.linear()) instanceof StationaryKernel);
        assertFalse(Kernel.of(Plain::dot).times(gaussian) instanceof StationaryKernel);
    }

    @Test
    void aKernelIsRebuiltFromItsParts() {
        for (KernelCase c : KernelCase.stationary(3, 1)) {
            Kernel k = c.kernel();
            Kernel rebuilt = Kernel.assemble(k.kind(), k.parameters(), k.operands());
            assertEquals(k, rebuilt);
            assertEquals(k.hashCode(), rebuilt.hashCode());
            assertNotEquals(k, rebuilt.withAmplitude(2));
        }
    }

    @Test
    void aKernelCopiesWhatItTakesAndReturns() {
        double[] scales = {1, 2};
        Matrix lambda = Matrix.identity(2);
        Kernel byColumn = Kernel.gaussian(scales);
        Kernel full = Kernel.gaussian(lambda);
        scales[0] = 9;
        lambda.set(0, 0, 9);
        Arrays.fill(full.parameters(), 9);
        assertEquals(Kernel.gaussian(new double[] {1, 2}), byColumn);
        assertEquals(Kernel.gaussian(Matrix.identity(2)), full);
    }

    @Test
    void aFunctionThatWritesToItsArgumentsHarmsNothing() {
        Kernel careless = Kernel.of((x, y) -> {
            double product = x[0] * y[0];
            x[0] = 0;
            y[0] = 0;
            return product;
        });
        Matrix x = points(1, 2);
        assertEquals(Plain.gram(points(1, 2)), careless.gram(x));
        assertEquals(points(1, 2), x);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -1, Double.NaN, Double.POSITIVE_INFINITY})
    void badScalesAreRefused(double bad) {
        assertRejected(() -> Kernel.gaussian(bad), "length scale is " + bad, "above 0");
        assertRejected(() -> Kernel.matern32(new double[] {1, bad}), "column 1 is " + bad, "above 0");
        assertRejected(() -> Kernel.gaussianGamma(bad), "gamma is " + bad);
        assertRejected(() -> Kernel.linear().withAmplitude(bad), "amplitude is " + bad);
        assertRejected(() -> Kernel.polynomial(2, bad, 0), "scale is " + bad);
    }

    @Test
    void badExpressionsAreRefused() {
        assertRejected(() -> Kernel.polynomial(0, 1, 0), "degree is 0");
        assertRejected(() -> Kernel.polynomial(2, 1, -1), "offset is -1");
        assertRejected(() -> Kernel.gaussian(new double[0]), "length scales is 0");
        assertRejected(() -> Kernel.linear().onColumns(1, 1), "column 1 is listed twice");
        assertRejected(() -> Kernel.linear().onColumns(-1), "-1");
        assertRejected(() -> Kernel.gaussian(Matrix.of(new double[][] {{1, 2}, {2, 1}})), "not positive definite");
        Matrix asymmetric = Matrix.of(new double[][] {{1e18, 0, 0}, {0, 1, 0.5}, {0, -0.5, 1}});
        assertRejected(() -> Kernel.gaussian(asymmetric), "not symmetric", "(1, 2)");
    }

    @Test
    void badRowsAreRefused() {
        Kernel k = Kernel.gaussian(1);
        Matrix x = normal(3, 2, 1);
        assertRejected(() -> k.value(new double[2], new double[3]), "3 columns", "2");
        assertRejected(() -> k.value(new double[] {0, Double.NaN}, new double[2]), "x[1] is NaN");
        assertRejected(() -> k.gram(x, points(1)), "1 columns", "2");
        assertRejected(() -> k.gram(points(0, Double.POSITIVE_INFINITY)), "row 1, column 0", "Infinity");
        assertRejected(() -> k.gram(Matrix.zeros(0, 2)), "no rows");
        assertRejected(() -> k.gram(Matrix.zeros(50_000, 1)), "50000 × 50000", "fewer rows");
        assertRejected(() -> k.onColumns(2).gram(x), "column 2");
        assertRejected(() -> Kernel.gaussian(new double[] {1, 2, 3}).gram(x), "one for each column");
        assertRejected(() -> Kernel.polynomial(100, 1, 0).gram(points(1e8)), "Infinity", "standardized()");
        assertRejected(() -> Kernel.of((u, v) -> Double.NaN).gram(x), "NaN");
        assertRejected(() -> Kernel.of((u, v) -> u[0]).gram(x), "not symmetric");
    }

    @Test
    void theDeepestExpressionWorksAndADeeperOneIsRefused() {
        Kernel deepest = sumOfLinear(512);
        assertEquals(512 * 6, deepest.gram(points(2), points(3)).get(0, 0));
        assertEquals(sumOfLinear(512), deepest);
        assertTrue(deepest.toString().startsWith("SUM"));
        assertRejected(() -> sumOfLinear(513), "512 deep");
    }

    private static Kernel sumOfLinear(int terms) {
        return Stream.generate(Kernel::linear).limit(terms).reduce(Kernel::plus).orElseThrow();
    }
}
