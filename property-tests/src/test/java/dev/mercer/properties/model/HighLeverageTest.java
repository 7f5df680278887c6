package dev.mercer.properties.model;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.IdentityMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.RidgePath;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Cross-validation where a leverage is so near 1 that 1 − h cancels. */
class HighLeverageTest {
    /** The relative error. Leverages err by about 100ε here, and no difference below 1e-4 is used. */
    private static final double TOLERANCE = 2 * 100 * Plain.EPSILON / 1e-4;

    /** Each row is predicted by the mean of the other two, whatever the penalty. All leverages are equal. */
    @ParameterizedTest
    @CsvSource({"1e-8, 1", "0.01, 1e6", "1e-7, 1", "1e-14, 1"})
    void unitVectorsFollowTheClosedForm(double penalty, double weight) {
        Matrix x = Matrix.identity(3);
        double[] y = {0, 3, 6};
        double[] weights = {weight, weight, weight};
        RidgePath path =
                RidgeStatistics.over(IdentityMap.of(3)).add(x, y, weights).path();
        assertEquals(13.5, path.leaveOneOut(x, y, weights, new double[] {penalty})[0], 13.5 * TOLERANCE);
        assertEquals(13.5, path.generalizedCrossValidation(penalty), 13.5 * TOLERANCE);
        assertEquals(1, path.variance(penalty).noise() / (9 * weight * penalty / (weight + penalty)), TOLERANCE);
    }

    @ParameterizedTest
    @EnumSource
    void fewerRowsThanFeaturesAgreeWithRefitting(Intercept intercept) {
        assertAgreesWithRefitting(Inputs.normal(6, 9, 1), intercept, TOLERANCE);
        assertAgreesWithRefitting(Inputs.normal(6, 30, 2), intercept, TOLERANCE);
    }

    @ParameterizedTest
    @EnumSource
    void aColumnThatOneRowDominatesAgreesWithRefitting(Intercept intercept) {
        Matrix normal = Inputs.normal(9, 3, 3);
        // The other rows' residuals are of size 1, so an error of ε in that column moves the result by ε/λ.
        for (double others : new double[] {0, 1e-5}) {
            assertAgreesWithRefitting(
                    Inputs.matrix(9, 3, (i, j) -> normal.get(i, j) * (j == 0 && i != 4 ? others : 1)),
                    intercept,
                    10 * Plain.EPSILON / 1e-10);
        }
    }

    @Test
    void aPenaltyThatIsLostInRoundingGivesNoFiniteEstimate() {
        Matrix normal = Inputs.normal(9, 3, 3);
        Matrix x = Inputs.matrix(9, 3, (i, j) -> j == 0 && i != 4 ? 0 : normal.get(i, j));
        double[] y = Inputs.targets(x, 4);
        RidgePath path = RidgeStatistics.over(IdentityMap.of(3)).add(x, y).path();
        for (double error : path.leaveOneOut(x, y, new double[] {0, 1e-20})) {
            assertEquals(Double.POSITIVE_INFINITY, error);
        }
    }

    private static void assertAgreesWithRefitting(Matrix x, Intercept intercept, double tolerance) {
        double[] y = Inputs.targets(x, 4);
        double[] weights = new double[y.length];
        Arrays.setAll(weights, i -> 1 + i % 3);
        double[] penalties = {1e-10, 1e-6, 1};
        double[] errors = RidgeStatistics.over(IdentityMap.of(x.columns()))
                .add(x, y, weights)
                .path(intercept)
                .leaveOneOut(x, y, weights, penalties);
        for (int l = 0; l < penalties.length; l++) {
            double expected = DecimalRidge.linear(penalties[l], intercept).leaveOneOut(x, y, weights);
            assertEquals(1, errors[l] / expected, tolerance, "at the penalty " + penalties[l]);
        }
    }
}
