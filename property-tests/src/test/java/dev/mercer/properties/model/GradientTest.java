package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.Concatenation;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Frequencies;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.Predictor;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RowNormalization;
import dev.mercer.features.RowNormalizedMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelFunction;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ExactKernelPca;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelRidgeModel;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.Plain;
import dev.mercer.properties.kernel.KernelCase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Example;

class GradientTest {
    /** The step h of the reference, in units of the data. */
    private static final double STEP = 0x1p-12;
    /**
     * Relative to the size of the terms, the reference errs by 3ε/h = 3e-12 from rounding and by less from truncation.
     * A user's function has steps s of about 5e-6, and errs by ε/s = 4e-11 and by s²/6 = 4e-12 of its third derivative.
     */
    private static final double TOLERANCE = 1e-10;

    /** Multiples of 1/16, so that the query, at odd multiples of 1/32, keeps clear of every kink. */
    private static final Matrix POINTS = onGrid(normal(37, 3, 1));

    private static final double[] QUERY = {9 / 32.0, -17 / 32.0, 23 / 32.0};
    private static final double[] ALPHA = normal(37, 1, 2).array();

    @Example
    void everyKernelHasTheSlopeOfItsClosedForm() {
        for (double unit : new double[] {0x1p-27, 1, 0x1p27}) {
            for (KernelCase each : KernelCase.all(3, unit)) {
                KernelFunction k = each.closedForm();
                KernelFunction cosine = (x, y) -> k.value(x, y) / Math.sqrt(k.value(x, x) * k.value(y, y));
                Matrix points = affine(POINTS, unit, 0);
                checkKernel(each.kernel(), k, points, unit);
                checkKernel(each.kernel().normalized(), cosine, points, unit);
                checkKernel(each.kernel().normalized().normalized(), cosine, points, unit);
                checkKernel(Kernel.of(k).normalized(), cosine, points, unit);
            }
        }
    }

    @Example
    void aFarLandmarkChangesNothing() {
        Matrix points = matrix(37, 3, (i, j) -> i == 0 ? 1e200 : POINTS.get(i, j));
        for (KernelCase each : KernelCase.stationary(3, 1)) {
            assertClose(
                    exact(each.kernel(), POINTS.rowRange(1, 37), Arrays.copyOfRange(ALPHA, 1, 37))
                            .gradient(QUERY),
                    exact(each.kernel(), points, ALPHA).gradient(QUERY),
                    TOLERANCE);
        }
    }

    @Example
    void everyMapHasTheSlopeOfItsFeatures() {
        Matrix x = matrix(37, 3, (i, j) -> (j + 1) * POINTS.get(i, j));
        for (FeatureSpec spec : specs()) {
            for (FeatureSpec whole : List.of(spec, RowNormalization.of(spec))) {
                FeatureMap map = whole.fit(x);
                double[] beta = normal(map.outputs(), 1, 3).array();
                assertArrayEquals(
                        extrapolated(row -> Plain.dot(map.transform(row), beta), QUERY, 1),
                        RidgeModel.of(map, beta, 5, range(3)).gradient(QUERY),
                        TOLERANCE * Arrays.stream(beta).map(Math::abs).sum(),
                        whole::toString);
            }
        }
    }

    @Example
    void closedFormsHoldNearATimestamp() {
        double[] row = {1.7e9 + 1};
        Matrix landmark = points(1.7e9);
        double[] one = {1};
        assertEquals(-2 / Math.E, exact(Kernel.gaussianGamma(1), landmark, one).gradient(row)[0], 8 * EPSILON);
        assertEquals(-1 / Math.E, exact(Kernel.matern12(1), landmark, one).gradient(row)[0], 8 * EPSILON);
        assertEquals(-0.5, exact(Kernel.cauchy(1), landmark, one).gradient(row)[0], 8 * EPSILON);
        Kernel own = Kernel.of((x, y) -> 1 / (1 + (x[0] - y[0]) * (x[0] - y[0])));
        assertEquals(-0.5, exact(own, points(1.7e9, 1.7e9 + 3), 1, 0).gradient(row)[0], TOLERANCE);
    }

    @Example
    void linearModelsGiveTheirCoefficients() {
        double[] beta = {2, -3, 5};
        FeatureMap identity = IdentityMap.of(3);
        assertArrayEquals(beta, RidgeModel.of(identity, beta, 1, range(3)).gradient(QUERY));
        assertArrayEquals(beta, exact(Kernel.linear(), Matrix.identity(3), beta).gradient(new double[3]));
    }

    @Example
    void aKinkCountsWithTheMeanOfItsSlopes() {
        Matrix origin = Matrix.zeros(1, 2);
        assertClose(new double[2], exact(Kernel.matern12(1), origin, 1).gradient(new double[2]), 0);
        assertClose(
                new double[] {0, -1 / Math.E},
                exact(Kernel.laplacian(1), origin, 1).gradient(new double[] {0, 1}),
                4 * EPSILON);
    }

    @Example
    void aRowOfNoLengthOrFarAwayHasNoSlope() {
        double[] zero = new double[3];
        assertClose(zero, exact(Kernel.linear().normalized(), POINTS, ALPHA).gradient(zero), 0);
        FeatureMap unit = RowNormalizedMap.of(IdentityMap.of(3));
        assertClose(zero, RidgeModel.of(unit, QUERY, 0, range(3)).gradient(zero), 0);
        for (KernelCase each : KernelCase.stationary(3, 1)) {
            assertClose(zero, exact(each.kernel(), POINTS, ALPHA).gradient(new double[] {1e300, -1e300, 1e300}), 0);
        }
    }

    @Example
    void badRowsAndOverflowAreRefused() {
        Predictor model = exact(Kernel.laplacian(1e-300), points(0), 1e300);
        assertRejected(() -> model.gradient(new double[2]), "2 columns");
        assertRejected(() -> model.gradient(new double[] {Double.NaN}), "row[0] is NaN");
        assertRejected(() -> model.gradient(new double[] {1e-300}), "column 0", "overflows");
    }

    private static List<FeatureSpec> specs() {
        Nystrom nystrom = Nystrom.of(Kernel.matern32(1), Landmarks.uniform(37)).standardized();
        StationaryKernel full = Kernel.gaussian(matrix(3, 3, (i, j) -> i == j ? 2 + i : 1));
        StationaryKernel mixed = full.times(Kernel.gaussian(2).onColumns(2, 0)).plus(Kernel.matern52(3));
        RandomFourier fourier = RandomFourier.of(mixed, 301).standardized();
        List<FeatureSpec> specs = new ArrayList<>(List.of(
                nystrom,
                nystrom.normalization(Normalization.rank(5)),
                Nystrom.of(Kernel.polynomial(2, 0.5, 1), 10).standardized(),
                fourier,
                fourier.phase(),
                Concatenation.of(nystrom, fourier, RowNormalization.of(nystrom)).weights(2, 0.5, 3),
                KernelPca.of(nystrom, 4),
                KernelPca.of(Concatenation.of(nystrom, fourier), 4),
                ExactKernelPca.of(Kernel.matern52(2), 3)));
        for (Frequencies frequencies :
                List.of(Frequencies.fastfood(), Frequencies.structuredOrthogonal(), Frequencies.leverage(1))) {
            specs.add(fourier.frequencies(frequencies));
        }
        return specs;
    }

    private static void checkKernel(Kernel kernel, KernelFunction closedForm, Matrix points, double unit) {
        double[] query = Arrays.stream(QUERY).map(value -> value * unit).toArray();
        double size = IntStream.range(0, ALPHA.length)
                .mapToDouble(i -> Math.abs(ALPHA[i] * closedForm.value(query, points.row(i))))
                .sum();
        ToDoubleFunction<double[]> f = row -> IntStream.range(0, ALPHA.length)
                .mapToDouble(i -> ALPHA[i] * closedForm.value(row, points.row(i)))
                .sum();
        assertArrayEquals(
                extrapolated(f, query, unit),
                exact(kernel, points, ALPHA).gradient(query),
                TOLERANCE * size / unit,
                () -> kernel + " in units of " + unit);
    }

    /** Richardson's (4D(h/2) − D(h))/3 of central differences D, whose truncation error is O(h⁴). */
    private static double[] extrapolated(ToDoubleFunction<double[]> f, double[] x, double unit) {
        return IntStream.range(0, x.length)
                .mapToDouble(k -> (4 * central(f, x, k, STEP * unit / 2) - central(f, x, k, STEP * unit)) / 3)
                .toArray();
    }

    private static double central(ToDoubleFunction<double[]> f, double[] x, int k, double h) {
        double[] above = x.clone();
        double[] below = x.clone();
        above[k] += h;
        below[k] -= h;
        return (f.applyAsDouble(above) - f.applyAsDouble(below)) / (2 * h);
    }

    private static Predictor exact(Kernel kernel, Matrix points, double... alpha) {
        return KernelRidgeModel.of(kernel, points, alpha, 7, range(points.columns()));
    }

    private static InputRange range(int columns) {
        return InputRange.of(new double[columns], new double[columns]);
    }

    private static Matrix onGrid(Matrix x) {
        return matrix(x.rows(), x.columns(), (i, j) -> Math.rint(16 * x.get(i, j)) / 16);
    }
}
