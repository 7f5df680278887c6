package dev.mercer.model.loss;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mercer.model.Loss;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The losses against their closed forms, and their derivatives against central differences. */
class LossFunctionTest {
    /** The differences have a truncation error of about STEP² and a rounding error of about 10ε/STEP = 2e-9. */
    private static final double STEP = 1e-6;

    private static final double DIFFERENCE_TOLERANCE = 1e-7;

    @Test
    void valuesEqualTheirClosedForms() {
        assertEquals(9, computeValue(Loss.squared(), 0, 4, 1));
        assertEquals(0.25, computeValue(Loss.huber(2), 0, 1.5, 1));
        assertEquals(16, computeValue(Loss.huber(2), 0, -4, 1));
        assertEquals(4.5, computeValue(Loss.quantile(0.75), 0, 4, 1));
        assertEquals(1.5, computeValue(Loss.quantile(0.75), 0, 1, 4));
        assertEquals(-2 * Math.log(0.75), computeValue(Loss.logistic(), 2, 1, Math.log(3)), 1e-15);
        assertEquals(-2 * Math.log(0.25), computeValue(Loss.logistic(), 3, 0, 0, 0, Math.log(2)), 1e-15);
    }

    @Test
    void extremeScoresKeepTheirRelativeAccuracy() {
        assertEquals(4000, computeValue(Loss.logistic(), 2, 0, 2000));
        assertEquals(4000, computeValue(Loss.logistic(), 3, 0, -1000, 0, 1000));
        assertEquals(1, computeValue(Loss.logistic(), 2, 1, 100) / (2 * Math.exp(-100)), 1e-15);
        assertEquals(1, computeValue(Loss.logistic(), 3, 2, 0, 0, 100) / (4 * Math.exp(-100)), 1e-15);
    }

    @Test
    void gradientsAndHessiansMatchCentralDifferences() {
        SplittableRandom random = new SplittableRandom(1);
        for (LossFunction function : List.of(
                LossFunction.of(Loss.squared(), 0, 0),
                LossFunction.of(Loss.huber(0.7), 0, 0),
                LossFunction.of(Loss.quantile(0.9), 0, 0.8),
                LossFunction.of(Loss.logistic(), 2, 0),
                LossFunction.of(Loss.logistic(), 11, 0))) {
            for (int trial = 0; trial < 20; trial++) {
                checkDerivatives(
                        function,
                        trial % 2,
                        random.doubles(function.getScoreCount(), -2, 2).toArray());
            }
        }
    }

    @Test
    void lossIsAValidatedValue() {
        assertEquals(Loss.quantile(0.9), Loss.quantile(0.9));
        assertEquals(Loss.quantile(0.9).hashCode(), Loss.quantile(0.9).hashCode());
        assertNotEquals(Loss.quantile(0.9), Loss.huber(0.9));
        assertNotEquals(Loss.quantile(0.9), Loss.quantile(0.1));
        assertEquals(
                "[huber(2.0), logistic()]",
                List.of(Loss.huber(2), Loss.logistic()).toString());
        for (double invalid : new double[] {0, -1, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertThrows(IllegalArgumentException.class, () -> Loss.huber(invalid));
            assertThrows(IllegalArgumentException.class, () -> Loss.quantile(invalid));
        }
        assertThrows(IllegalArgumentException.class, () -> Loss.quantile(1));
    }

    private static void checkDerivatives(LossFunction function, double target, double[] scores) {
        double[] gradient = scores.clone();
        double value = function.computeGradient(target, gradient, 0, gradient, 0);
        assertEquals(function.computeValue(target, scores, 0), value, 1e-14);
        RowLosses losses = new RowLosses(new double[] {target}, new double[] {1}, scores);
        losses.setFunction(function);
        // A step of zero makes the dual estimate exact, so the curvature is the second derivative.
        losses.applyStep(new double[scores.length], 0);
        losses.updateCurvatures(0);
        for (int k = 0; k < scores.length; k++) {
            double[] above = scores.clone();
            double[] below = scores.clone();
            above[k] += STEP;
            below[k] -= STEP;
            double difference = function.computeGradient(target, above, 0, above, 0)
                    - function.computeGradient(target, below, 0, below, 0);
            assertEquals(difference / (2 * STEP), gradient[k], DIFFERENCE_TOLERANCE, function.toString());
            double[] expected = new double[scores.length];
            Arrays.setAll(expected, j -> (above[j] - below[j]) / (2 * STEP));
            double[] column = new double[scores.length];
            column[k] = 1;
            losses.multiplyByHessian(0, 0, column, 0);
            assertArrayEquals(expected, column, DIFFERENCE_TOLERANCE, function.toString());
        }
    }

    private static double computeValue(Loss loss, int classCount, double target, double... scores) {
        return LossFunction.of(loss, classCount, 0).computeValue(target, scores, 0);
    }
}
