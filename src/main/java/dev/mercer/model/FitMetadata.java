package dev.mercer.model;

import dev.mercer.internal.Checks;
import java.util.Objects;
import java.util.Optional;

/**
 * How the weights of a model were fitted. A model file stores it.
 *
 * @param loss the loss that was minimized
 * @param penalty λ, finite and at least 0
 * @param intercept how the intercept was fitted
 * @param targetDeviation the weighted standard deviation of the training target, the least among several, and 1 for
 *     logits. It is finite and at least 0, and sets the tolerance of float32 arithmetic.
 * @param scoringLoss the loss by which to score predictions on new rows, of the same kind as {@code loss}. The two differ
 *     where {@code Tuner} corrected a quantile's level for overfitting; this one then has the requested level.
 */
public record FitMetadata(Loss loss, double penalty, Intercept intercept, double targetDeviation, Loss scoringLoss) {
    /** Validates the components. */
    public FitMetadata {
        Objects.requireNonNull(loss, "loss");
        Objects.requireNonNull(intercept, "intercept");
        Checks.nonNegative("the penalty", penalty);
        Checks.nonNegative("the target's standard deviation", targetDeviation);
        if (scoringLoss.kind() != loss.kind()) {
            throw new IllegalArgumentException(
                    "scoringLoss is " + scoringLoss + "; it must be of the same kind as loss, " + loss);
        }
    }

    /** Creates metadata whose {@code scoringLoss} is {@code loss}. */
    public FitMetadata(Loss loss, double penalty, Intercept intercept, double targetDeviation) {
        this(loss, penalty, intercept, targetDeviation, loss);
    }

    /** Returns 0, which selects double arithmetic, if the metadata are absent. */
    static double getTargetDeviation(Optional<FitMetadata> metadata) {
        return metadata.map(FitMetadata::targetDeviation).orElse(0.0);
    }
}
