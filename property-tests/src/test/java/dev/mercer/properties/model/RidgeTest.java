package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Inputs.targets;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Frequencies;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.Predictor;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.DataSet;
import dev.mercer.properties.Plain;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Small inputs on which the obvious ridge regression goes wrong. */
class RidgeTest {
    private static final StationaryKernel GAUSSIAN = Kernel.gaussianGamma(1);

    /** Two ways to the same model. */
    enum Route {
        ALL_ROWS_AS_LANDMARKS,
        EXACT;

        Predictor fit(Kernel k, double penalty, Matrix x, double... y) {
            return this == EXACT
                    ? KernelRidge.of(k, penalty).fit(x, y)
                    : Ridge.of(Nystrom.of(k, Landmarks.given(x)), penalty).fit(x, y);
        }

        Predictor fitWeighted(Kernel k, double penalty, Matrix x, double[] y, double[] w) {
            return this == EXACT
                    ? KernelRidge.of(k, penalty).fit(x, y, w)
                    : Ridge.of(Nystrom.of(k, Landmarks.given(x)), penalty).fit(x, y, w);
        }
    }

    @ParameterizedTest
    @EnumSource
    void constantTargetsArePredictedEverywhere(Route route) {
        Predictor model = route.fit(GAUSSIAN, 1, points(0, 1), 100, 100);
        assertClose(new double[] {100, 100, 100}, model.predict(points(0, 0.5, 1e6)), 100 * EPSILON);
    }

    /** The slope is 4/(2 + λ), which is 1e-9 short of 2. */
    @ParameterizedTest
    @EnumSource
    void aLinearKernelFitsItsIntercept(Route route) {
        Matrix x = points(1, 2, 3);
        assertClose(
                new double[] {2 + 1e-9, 4, 6 - 1e-9},
                route.fit(Kernel.linear(), 1e-9, x, 2, 4, 6).predict(x),
                1e-12);
    }

    @ParameterizedTest
    @EnumSource
    void farFromItsRowsAModelGivesTheMean(Route route) {
        assertEquals(3, route.fit(GAUSSIAN, 1e-3, points(0, 1, 2), 1, 2, 6).predict(new double[] {1e3}), 8 * EPSILON);
    }

    @ParameterizedTest
    @EnumSource
    void oneRowGivesItsTarget(Route route) {
        for (Kernel k : List.of(GAUSSIAN, Kernel.linear())) {
            for (double penalty : new double[] {0, 1}) {
                assertClose(
                        new double[] {7, 7}, route.fit(k, penalty, points(3), 7).predict(points(3, 4)), 0);
            }
        }
    }

    /** Only the rounding of the intercept and of each prediction, at 1e9, may differ. */
    @ParameterizedTest
    @EnumSource
    void targetsNearABillionLoseNothing(Route route) {
        Matrix x = normal(300, 2, 1);
        Matrix large = affine(points(targets(x, 1)), 1, 1e9);
        for (Kernel k : List.of(GAUSSIAN, Kernel.polynomial(2, 1, 1))) {
            double[] small =
                    route.fit(k, 0.1, x, affine(large, 1, -1e9).array()).predict(x);
            double[] shifted = route.fit(k, 0.1, x, large.array()).predict(x);
            assertClose(points(small), affine(points(shifted), 1, -1e9), 4 * Math.ulp(1e9));
        }
    }

    /** The rows are whole multiples of 1/64, so they move exactly. The condition number is below 60/λ. */
    @ParameterizedTest
    @EnumSource
    void unitsOriginsAndConstantColumnsMakeNoDifference(Route route) {
        Matrix x = matrix(60, 1, (i, j) -> i * i % 251 / 64.0);
        double[] y = targets(x, 1);
        double[] expected = route.fit(Kernel.gaussian(1), 0.1, x, y).predict(x);
        for (double unit : new double[] {1e-8, 1, 1e8}) {
            Matrix moved = matrix(60, 2, (i, j) -> j == 1 ? 1e8 : unit == 1 ? 1.7e9 + x.get(i, 0) : unit * x.get(i, 0));
            // Landmarks that add under 1e-12 are dropped, and rounding may decide which.
            assertClose(
                    expected, route.fit(Kernel.gaussian(unit), 0.1, moved, y).predict(moved), 600 * 1e-12);
        }
    }

    @ParameterizedTest
    @EnumSource
    void duplicatesWithLittleOrNoPenaltyGiveTheirMean(Route route) {
        for (double penalty : new double[] {0, 1e-300, 1e-15}) {
            Predictor model = route.fit(GAUSSIAN, penalty, points(0, 0, 1, 1, 1), 1, 3, 4, 5, 9);
            assertClose(new double[] {2, 6}, model.predict(points(0, 1)), 1e-13);
        }
    }

    /** Of all β with β₁ + 2β₂ = 5, the shortest is (1, 2). */
    @ParameterizedTest
    @EnumSource
    void noPenaltyGivesTheSolutionOfLeastNorm(Route route) {
        Matrix x = Matrix.of(new double[][] {{1, 2}, {2, 4}, {4, 8}});
        Predictor model = route.fit(Kernel.linear(), 0, x, 6, 11, 21);
        assertClose(new double[] {2, 3}, model.predict(Matrix.identity(2)), 1e-13);
    }

    /** β = Zᵀ(ZZᵀ)⁻¹y. The rows are far apart, so ZZᵀ is close to I. */
    @Test
    void moreFeaturesThanRowsAndNoPenaltyGiveTheInterpolantOfLeastNorm() {
        Matrix x = points(0, 3, 6, 9, 12);
        double[] y = targets(x, 1);
        FeatureMap map = RandomFourier.of(GAUSSIAN, 48)
                .frequencies(Frequencies.independent())
                .fit(x);
        Matrix z = map.transform(x);
        double[] alpha = Plain.solve(Plain.gram(z), 0, y);
        double[] expected = IntStream.range(0, 48)
                .mapToDouble(j -> Plain.dot(z.column(j), alpha))
                .toArray();
        assertClose(
                expected, Ridge.of(map, 0).intercept(Intercept.NONE).fit(x, y).weights(), 1e-13);
    }

    @ParameterizedTest
    @EnumSource
    void aRowWithoutWeightMayHoldAnyTarget(Route route) {
        Matrix x = points(100, 0, 1);
        Predictor masked = route.fitWeighted(GAUSSIAN, 1, x, new double[] {1e18, 1, 2}, new double[] {0, 1, 1});
        assertClose(route.fit(GAUSSIAN, 1, points(0, 1), 1, 2).predict(x), masked.predict(x), 16 * EPSILON);
    }

    /** The rows are too far apart to interact, so each is shrunk towards the mean, 0, by w/(w + λ). */
    @Test
    void oneHeavyRowDoesNotHideTheOthersFromKernelRidge() {
        Matrix x = points(0, 100, 200);
        Predictor model = KernelRidge.of(GAUSSIAN, 1).fit(x, new double[] {0, 2, -2}, new double[] {1e18, 1, 1});
        assertClose(new double[] {0, 1, -1}, model.predict(x), 8 * EPSILON);
    }

    @ParameterizedTest
    @EnumSource
    void thePenaltyDoesNotMaskAnIndefiniteKernel(Route route) {
        Kernel tanh = Kernel.of((x, y) -> StrictMath.tanh(x[0] * y[0])).withAmplitude(2);
        assertRejected(() -> route.fit(tanh, 10, points(1, 2), 1, 2), "not positive semidefinite");
    }

    @ParameterizedTest
    @EnumSource
    void badInputIsRefused(Route route) {
        Matrix x = points(0, 1);
        double[] y = {1, 2};
        assertRejected(() -> route.fit(GAUSSIAN, -1, x, y), "penalty is -1");
        assertRejected(() -> route.fit(GAUSSIAN, Double.NaN, x, y), "penalty is NaN");
        assertRejected(() -> route.fit(GAUSSIAN, 1, x, 1, 2, 3), "y has 3", "needs 2");
        assertRejected(() -> route.fit(GAUSSIAN, 1, x, 1, Double.NaN), "y[1] is NaN");
        assertRejected(() -> route.fit(GAUSSIAN, 1, points(0, Double.NaN), y), "row 1, column 0");
        assertRejected(() -> route.fit(GAUSSIAN, 1, Matrix.zeros(0, 1)), "no rows");
        assertRejected(() -> route.fitWeighted(GAUSSIAN, 1, x, y, new double[] {1, -1}), "weights[1] is -1");
        assertRejected(() -> route.fitWeighted(GAUSSIAN, 1, x, y, new double[2]), "weight above 0");
        Predictor model = route.fit(GAUSSIAN, 1, x, y);
        assertRejected(() -> model.predict(new double[2]), "2 columns", "needs 1");
        assertRejected(() -> model.predict(new double[] {Double.NaN}), "column 0", "NaN");
        assertRejected(() -> model.predict(new double[2], 2), "offset 2");
        assertRejected(() -> model.predict(new double[2], -1), "offset -1");
    }

    @Test
    void tooManyRowsForTheExactModelAreRefused() {
        int n = KernelRidge.MAX_ROWS + 1;
        assertRejected(() -> KernelRidge.of(GAUSSIAN, 1).fit(Matrix.zeros(n, 1), new double[n]), "use Ridge");
    }

    /** Linear ridge gives 4.66. */
    @Test
    void bothMapsLearnThePowerPlant() {
        DataSet data = DataSet.powerPlant();
        DataSet training = data.training();
        StationaryKernel k = Kernel.gaussian(1);
        for (FeatureSpec spec : List.of(
                Nystrom.of(k, 512).standardized(), RandomFourier.of(k, 512).standardized())) {
            RidgeModel model = Ridge.of(spec, 0.01).fit(training.x(), training.y());
            double rmse =
                    Plain.rmse(data.heldOut().y(), model.predict(data.heldOut().x()));
            assertTrue(rmse < 4.1, spec + " gives " + rmse);
        }
    }
}
