package dev.mercer.evaluation.tuning;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.statistics.TrainingData;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantileCalibrationTest {
    private static final int N = 10_000;

    /** Odds of 9 in training and 17/3 in validation give 9·9/(17/3) = 243/17. Half a row changes that by under 1e-4. */
    @ParameterizedTest
    @CsvSource({
        "0.9, 9000, 8500, 0.93462",
        "0.1, 1000, 1500, 0.06538",
        "0.9, 9000, 8990, 0.9", // within a standard error
        "0.9, 9000, 9500, 0.9", // never inwards
        "0.9, 5000, 5000, 0.9", // tied targets, which the model covers equally on both sides
        "0.5, 5000, 3000, 0.5",
        "0.9, 9000, 1000, 0.94771" // at most a factor of exp(0.7) in the odds
    })
    void levelMovesOutwardsByTheDifferenceInLogOdds(
            double level, int coveredInTraining, int coveredInValidation, double expected) {
        TrainingData rows = TrainingData.of(Matrix.zeros(N, 1), new double[N]);
        QuantileCalibration calibration = new QuantileCalibration();
        calibration.addFold(rows, createPredictions(coveredInTraining), rows, createPredictions(coveredInValidation));
        assertEquals(expected, calibration.calibrate(Loss.quantile(level)).parameter(), 1e-4);
    }

    private static Matrix createPredictions(int coveredCount) {
        return Matrix.wrap(
                IntStream.range(0, N)
                        .mapToDouble(i -> i < coveredCount ? 1 : -1)
                        .toArray(),
                N,
                1);
    }
}
