package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.TuningReport;
import java.util.Arrays;
import java.util.Optional;

/**
 * The weighted error rate of a tuned classifier on the last validation fold. The saved model has seen those rows, so the
 * rate is that of the chosen trial, whose map and weights are fitted on the fold's training rows alone.
 */
record ValidationErrorRate(double value, int rowCount) {
    /** Below this many validation rows, the standard error of a rate can exceed 0.1. */
    private static final int MIN_ROWS = 25;

    /** Returns the rate; empty for a regression, and where the fold is too small or a simpler model was chosen. */
    static Optional<ValidationErrorRate> compute(Examples examples, TuningReport report) {
        if (!examples.classifies() || report.choice().model() != Choice.Model.KERNEL) {
            return Optional.empty();
        }
        return report.trials().stream()
                .filter(trial -> trial.error() == report.validationError())
                .findFirst()
                .flatMap(trial -> scoreLastFold(trial.choice(), examples, report));
    }

    private static Optional<ValidationErrorRate> scoreLastFold(Choice trial, Examples examples, TuningReport report) {
        int[] labels = examples.labels();
        Holdout fold = Holdout.of(report.validation(), examples.inputs(), labels, trial.seed());
        int[] training = fold.trainingIndices();
        int[] heldOut = fold.heldOutIndices();
        if (heldOut.length < MIN_ROWS) {
            return Optional.empty();
        }
        double[] trainingWeights =
                Arrays.stream(training).mapToDouble(examples::getWeight).toArray();
        int[] predictions = trial.ridge()
                .fitClassifier(fold.trainingRows(), fold.trainingLabels(), trainingWeights)
                .predict(fold.heldOutRows());
        double wrongWeight = 0;
        double totalWeight = 0;
        for (int k = 0; k < heldOut.length; k++) {
            totalWeight += examples.getWeight(heldOut[k]);
            wrongWeight += predictions[k] == labels[heldOut[k]] ? 0 : examples.getWeight(heldOut[k]);
        }
        return Optional.of(new ValidationErrorRate(wrongWeight / totalWeight, heldOut.length));
    }
}
