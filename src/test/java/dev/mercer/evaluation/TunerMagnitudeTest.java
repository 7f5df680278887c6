package dev.mercer.evaluation;

import static dev.mercer.evaluation.Generated.rows;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tuning on targets and columns of extreme magnitude. */
class TunerMagnitudeTest {
    private static final int N = 280;
    private static final Tuner TUNER = Tuner.of(12)
            .kernel(KernelFamily.GAUSSIAN)
            .exactRows(0)
            .reportSeeds(1)
            .refinementSteps(20);

    private final Matrix x = rows(N, 2).copy();

    @ParameterizedTest
    @ValueSource(doubles = {1e-300, 1e300})
    void targetVarianceMayOverflowOrUnderflow(double unit) {
        // A duplicate row makes the search for copies read the deviation of the targets.
        System.arraycopy(x.array(), 0, x.array(), 2, 2);
        assertFitsSine(Loss.squared(), unit);
        assertFitsSine(Loss.huber(unit), unit);
        assertFitsSine(Loss.quantile(0.5), unit);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e9, 1e100})
    void huberThresholdMayBeFarBelowTheTargets(double unit) {
        assertFitsSine(Loss.huber(1), unit);
    }

    @Test
    void centralVarianceOfAColumnMayUnderflow() {
        for (int i = 0; i < N; i++) {
            x.set(i, 1, i == 7 ? 1 : 1e-200 * x.get(i, 1));
        }
        assertFitsSine(Loss.squared(), 1);
    }

    @Test
    void aColumnWhoseMeanOverflowsIsNamed() {
        for (int i = 0; i < N; i++) {
            x.set(i, 1, i % 2 == 0 ? 1e308 : -1e308);
        }
        String message = assertThrows(IllegalArgumentException.class, () -> TUNER.fit(x, x.column(0)))
                .getMessage();
        assertTrue(message.startsWith("column 1 ranges from -1.0E308 to 1.0E308"), message);
    }

    /** The target has no noise and is symmetric about 0, so a fit must have a small fraction of the error of 0. */
    private void assertFitsSine(Loss loss, double unit) {
        double[] expected = Arrays.stream(x.column(0)).map(StrictMath::sin).toArray();
        double[] y = Arrays.stream(expected).map(value -> unit * value).toArray();
        double[] predictions = TUNER.loss(loss).fit(x, y).model().predict(x);
        double relativeError = IntStream.range(0, N)
                        .mapToDouble(i -> Math.abs(predictions[i] / unit - expected[i]))
                        .sum()
                / Arrays.stream(expected).map(Math::abs).sum();
        assertTrue(relativeError < 0.1, loss + " has the relative error " + relativeError);
    }
}
