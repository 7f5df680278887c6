package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelPca;
import dev.mercer.model.PredictiveVariance;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgePath;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A column counts in full, however large the others are. */
class GradedColumnsTest {
    private static final double PENALTY = 1e-3;
    /** At unit diagonal the condition numbers are below 1e4, and sums have under 100 terms of size up to 10. */
    private static final double TOLERANCE = 1e4 * 100 * 10 * Plain.EPSILON;

    private static final double[] Y = {1, -1, 1, -1};

    /** The rows (±1e9, ±1), followed by copies of column 0. */
    private static Matrix createCorners(int columns) {
        return Inputs.matrix(4, columns, (i, j) -> j == 1 ? Y[i] : i < 2 ? 1e9 : -1e9);
    }

    /** The widths cover a regular A, a singular one, fewer rows than features, and statistics that keep the rows. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 6, 20})
    void orthogonalColumnsFollowTheClosedForms(int columns) {
        Matrix x = createCorners(columns);
        FeatureMap map = IdentityMap.of(columns);
        double[] query = new double[columns];
        query[1] = 1;
        double slope = 4 / (4 + PENALTY);
        RidgeStatistics statistics = RidgeStatistics.over(map).add(x, Y);
        RidgePath path = statistics.path();
        assertEquals(slope, path.model(PENALTY).predict(query), TOLERANCE);
        assertEquals(slope, statistics.solve(PENALTY).predict(query), TOLERANCE);
        assertEquals(slope, Ridge.of(map, PENALTY).fit(x, Y).predict(query), TOLERANCE);
        assertEquals(1, Ridge.of(map, 0).fit(x, Y).predict(query), TOLERANCE);
        assertEquals(2 + slope, path.degreesOfFreedom(PENALTY), TOLERANCE);
        double leftOut = (1 - slope) / (0.5 - slope / 4);
        assertEquals(leftOut, Math.sqrt(path.leaveOneOut(x, Y, new double[] {PENALTY})[0]), TOLERANCE);
        PredictiveVariance variance = path.variance(1);
        assertEquals(4 * 0.2 * 0.2 / 1.2, variance.noise(), TOLERANCE);
        assertEquals(variance.noise() * (0.25 + 0.2), variance.at(query), TOLERANCE);
        assertEquals(4, KernelPca.of(map, 2).fit(x).eigenvalues()[1], TOLERANCE);
    }

    @ParameterizedTest
    @CsvSource({"30, 7", "8, 12", "8, 40"})
    void randomColumnsAgreeWithDecimalArithmetic(int n, int columns) {
        for (Intercept intercept : Intercept.values()) {
            Matrix normal = Inputs.normal(n + 3, columns, n);
            // Column 4 repeats column 1. The others of the first five have scales of their own.
            double[] scales = {1, 1e9, 1e-2, 1e5, 1e9};
            Matrix all =
                    Inputs.matrix(n + 3, columns, (i, j) -> normal.get(i, j == 4 ? 1 : j) * (j < 5 ? scales[j] : 1));
            Matrix x = all.rowRange(0, n);
            double[] y = Inputs.targets(normal.rowRange(0, n), 1);
            double[] expected = DecimalRidge.linear(PENALTY, intercept).predict(x, y, all);
            FeatureMap map = IdentityMap.of(columns);
            RidgePath path = RidgeStatistics.over(map).add(x, y).path(intercept);
            assertClose(expected, path.model(PENALTY).predict(all), TOLERANCE);
            assertClose(
                    expected,
                    Ridge.of(map, PENALTY).intercept(intercept).fit(x, y).predict(all),
                    TOLERANCE);
        }
    }

    @Test
    void aLargeMeanHidesNoOtherColumn() {
        Matrix x = Inputs.matrix(4, 2, (i, j) -> j == 1 ? Y[i] : 1.7e18);
        assertClose(Y, Ridge.of(IdentityMap.of(2), 0).fit(x, Y).predict(x), TOLERANCE);
    }
}
