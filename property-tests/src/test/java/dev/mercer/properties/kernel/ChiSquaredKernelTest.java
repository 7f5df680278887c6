package dev.mercer.properties.kernel;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Expect.assertSemidefinite;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.targets;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.io.ModelFile;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.Plain;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChiSquaredKernelTest {
    private static final double GAMMA = 0.7;
    private static final Kernel KERNEL = Kernel.chiSquared(GAMMA);

    private final Matrix x = createHistograms(60, 4, 1);
    private final double[] y = targets(x, 2);

    @Test
    void valuesAndMatricesMatchAPlainLoop() {
        assertEquals(Math.exp(-GAMMA * (1 + 2)), KERNEL.value(new double[] {0, 1, 2}, new double[] {0, 3, 0}), 1e-16);
        for (int columns : new int[] {1, 5, 70}) {
            Matrix a = createHistograms(7, columns, 3);
            Matrix b = createHistograms(45, columns, 4);
            Matrix expected = Plain.gram(ChiSquaredKernelTest::computeReference, a, b);
            double tolerance = (8 + columns) * Plain.EPSILON;
            assertClose(expected, KERNEL.gram(a, b), tolerance);
            assertClose(expected, Plain.gram(KERNEL::value, a, b), tolerance);
            assertClose(expected, KERNEL.normalized().gram(a, b), tolerance);
        }
    }

    @Test
    void extremeValuesDoNotOverflow() {
        double[] huge = {Double.MAX_VALUE, 0};
        assertEquals(1, KERNEL.value(huge, huge));
        assertEquals(0, KERNEL.value(huge, new double[] {Double.MAX_VALUE / 2, Double.MIN_VALUE}));
    }

    @Test
    void isPositiveSemidefiniteAndNotStationary() {
        for (double gamma : new double[] {0.01, 1, 30}) {
            assertSemidefinite(Kernel.chiSquared(gamma).gram(x), 1e-12);
        }
        assertFalse(KERNEL.times(Kernel.gaussian(1)) instanceof StationaryKernel);
    }

    @Test
    void nystromOnDefaultLandmarksIsExactAtItsLandmarks() {
        NystromMap map = Nystrom.of(KERNEL, 20).fit(x);
        assertEquals(20, map.rank());
        assertClose(
                Plain.gram(ChiSquaredKernelTest::computeReference, x, map.landmarks()),
                map.transform(x).times(map.transform(map.landmarks()).transpose()),
                1e-10);
    }

    @Test
    void gradientMatchesForwardDifferencesIncludingAtZero() {
        Kernel rescaled =
                KERNEL.onRescaled(new double[] {0, -1}, new double[] {2, 3}).onColumns(3, 1);
        for (Kernel kernel :
                List.of(KERNEL, rescaled, KERNEL.plus(Kernel.linear()).normalized())) {
            RidgeModel model = Ridge.of(Nystrom.of(kernel, 15), 0.1).fit(x, y);
            for (double[] row : new double[][] {{0.3, 0.9, 1.4, 0.2}, {0, 0.5, 0, 0}, x.row(0)}) {
                double[] expected = new double[row.length];
                for (int j = 0; j < row.length; j++) {
                    // The second-order forward difference stays in the domain, and errs by O(h² + ε/h).
                    double step = 1e-6;
                    double[] moved = row.clone();
                    moved[j] += step;
                    double near = model.predict(moved);
                    moved[j] += step;
                    expected[j] = (4 * near - model.predict(moved) - 3 * model.predict(row)) / (2 * step);
                }
                assertArrayEquals(expected, model.gradient(row), 1e-6);
            }
        }
    }

    @Test
    void modelFileRoundTripKeepsPredictions() throws IOException {
        // Means of a column that is constant at its origin can round to below that origin.
        Matrix shifted = matrix(60, 4, (i, j) -> j == 0 ? 0.1 : x.get(i, j));
        Kernel kernel = KERNEL.onRescaled(new double[] {0.1, 0, 0, 0}, new double[] {1, 1, 2, 3});
        RidgeModel model =
                Ridge.of(Nystrom.of(kernel, Landmarks.kMeans(7)), 0.1).fit(shifted, y);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ModelFile.write(model, out);
        RidgeModel loaded = ModelFile.read(new ByteArrayInputStream(out.toByteArray()), RidgeModel.class);
        assertEquals(kernel, loaded.map().exactKernel());
        assertArrayEquals(model.predict(shifted), loaded.predict(shifted));
    }

    @Test
    void warmUpStaysInTheDomain() {
        RidgeModel model = Ridge.of(Nystrom.of(KERNEL, 15), 0.1).fit(x, y);
        double expected = model.predict(x)[3];
        model.warmUp();
        assertEquals(expected, model.predict(x.row(3)));
    }

    @Test
    void negativeValuesAreRejectedWithTheirColumn() {
        Matrix invalid = x.copy();
        invalid.set(17, 2, -0.5);
        String message = "column 2 has the value -0.5; the chiSquared kernel";
        Landmarks valid = Landmarks.given(x.rowRange(0, 5));
        RidgeModel model = Ridge.of(Nystrom.of(KERNEL, 15), 0.1).fit(x, y);
        assertRejected(() -> KERNEL.value(x.row(0), invalid.row(17)), message);
        assertRejected(() -> KERNEL.onColumns(2).gram(invalid), message);
        assertRejected(() -> KERNEL.gram(x, invalid), message);
        assertRejected(
                () -> Nystrom.of(Kernel.linear().plus(KERNEL.withAmplitude(2)), valid)
                        .fit(invalid),
                message);
        assertRejected(() -> KernelRidge.of(KERNEL, 0.1).fit(invalid, y), message);
        assertRejected(() -> model.predict(invalid), message);
        assertRejected(() -> model.predict(invalid.row(17)), message);
        assertRejected(() -> model.gradient(invalid.row(17)), message);
        assertRejected(() -> Nystrom.of(KERNEL, 15).standardized().fit(x), "column 0", "standardized()");
        assertRejected(() -> Kernel.chiSquared(0), "gamma");
        assertEquals(KERNEL.onColumns(0, 1).gram(x), KERNEL.onColumns(0, 1).gram(invalid));
    }

    /** Rows in which half of the values are 0 and the rest are at least 0.1. */
    private static Matrix createHistograms(int rows, int columns, long seed) {
        Matrix values = normal(rows, columns, seed);
        return matrix(rows, columns, (i, j) -> values.get(i, j) < 0 ? 0 : 0.1 + values.get(i, j) / columns);
    }

    private static double computeReference(double[] a, double[] b) {
        double sum = 0;
        for (int j = 0; j < a.length; j++) {
            sum += a[j] + b[j] == 0 ? 0 : (a[j] - b[j]) * (a[j] - b[j]) / (a[j] + b[j]);
        }
        return Math.exp(-GAMMA * sum);
    }
}
