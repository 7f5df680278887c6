package dev.mercer.evaluation.tuning;

import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.statistics.TrainingData;

/**
 * Corrects the level of a quantile fit for overfitting. A flexible model has smaller residuals on its training rows than
 * on new ones, so its 0.9 quantile can cover only 86% of new rows. The level is moved outwards by that difference in log odds.
 */
final class QuantileCalibration {
    /** The largest correction, in log odds. Beyond it the difference is due to drift, which a level cannot correct. */
    private static final double MAX_SHIFT = 0.7;

    private final Coverage training = new Coverage();
    private final Coverage validation = new Coverage();

    /** Adds the predictions of one fold's model for its training and validation rows. */
    void addFold(TrainingData trainingRows, Matrix fitted, TrainingData validationRows, Matrix predicted) {
        training.add(trainingRows, fitted);
        validation.add(validationRows, predicted);
    }

    /** Returns the loss to fit, so that new rows are covered at the level of {@code requested}. */
    Loss calibrate(Loss requested) {
        double level = requested.parameter();
        double outwards = Math.signum(level - 0.5);
        double shift = outwards * (training.computeLogOdds() - validation.computeLogOdds());
        // A difference within one standard error is as likely to be chance.
        if (shift <= Math.sqrt(1 / (validation.rowCount * level * (1 - level)))) {
            return requested;
        }
        double odds = level / (1 - level) * StrictMath.exp(outwards * Math.min(shift, MAX_SHIFT));
        return Loss.quantile(odds / (1 + odds));
    }

    /** The weight of the targets on either side of their predictions. */
    private static final class Coverage {
        private double coveredWeight;
        private double totalWeight;
        private int rowCount;

        void add(TrainingData rows, Matrix predictions) {
            for (int i = 0; i < rows.getRowCount(); i++) {
                coveredWeight += rows.getTarget(i, 0) <= predictions.get(i, 0) ? rows.getWeight(i) : 0;
            }
            totalWeight += rows.getTotalWeight();
            rowCount += rows.getRowCount();
        }

        /** Half a row on each side keeps the log odds finite. */
        double computeLogOdds() {
            double coveredCount = coveredWeight / totalWeight * rowCount;
            return StrictMath.log((coveredCount + 0.5) / (rowCount - coveredCount + 0.5));
        }
    }
}
