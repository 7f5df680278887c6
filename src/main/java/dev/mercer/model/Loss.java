package dev.mercer.model;

import dev.mercer.internal.Checks;
import java.util.Locale;

/**
 * The loss ℓ in the objective Σ wᵢ·ℓ(yᵢ, fᵢ) + λ‖β‖², where fᵢ = b + z(xᵢ)·β. Below, u = y − f. An immutable value.
 *
 * <pre>{@code
 * RidgeModel p90 = Ridge.of(features, 0.1).loss(Loss.quantile(0.9)).fit(x, y);
 * }</pre>
 */
public final class Loss {
    /** The family of a loss. Model files store these names. */
    public enum Kind {
        /** See {@link Loss#squared()}. */
        SQUARED,
        /** See {@link Loss#huber}. */
        HUBER,
        /** See {@link Loss#quantile}. */
        QUANTILE,
        /** See {@link Loss#logistic()}. */
        LOGISTIC
    }

    private final Kind kind;
    private final double parameter;

    private Loss(Kind kind, double parameter) {
        this.kind = kind;
        this.parameter = parameter;
    }

    /** Returns ℓ = u², which estimates the conditional mean. */
    public static Loss squared() {
        return new Loss(Kind.SQUARED, 0);
    }

    /**
     * Creates the Huber loss, which limits the influence of outliers among the targets.
     *
     * @param threshold δ, in the target's units, finite and above 0
     * @return ℓ = u² for |u| ≤ δ, and 2δ|u| − δ² otherwise
     * @throws IllegalArgumentException if {@code threshold} is not finite and positive
     */
    public static Loss huber(double threshold) {
        return new Loss(Kind.HUBER, Checks.positive("the Huber threshold", threshold));
    }

    /**
     * Creates the quantile (pinball) loss, which estimates a conditional quantile.
     *
     * @param level τ, above 0 and below 1
     * @return ℓ = 2·max(τu, (τ − 1)u)
     * @throws IllegalArgumentException if {@code level} is not strictly between 0 and 1
     */
    public static Loss quantile(double level) {
        if (!(level > 0 && level < 1)) {
            throw new IllegalArgumentException("the quantile level is " + level + "; it must be above 0 and below 1");
        }
        return new Loss(Kind.QUANTILE, level);
    }

    /**
     * Returns ℓ = −2·log p(y), for classifiers. p is the sigmoid of f for two classes, and otherwise the softmax of one f
     * for each class. scikit-learn's {@code C} is 1/λ.
     */
    public static Loss logistic() {
        return new Loss(Kind.LOGISTIC, 0);
    }

    /** Returns the family of this loss. */
    public Kind kind() {
        return kind;
    }

    /** Returns the Huber threshold δ or the quantile level τ, and 0 for the losses without a parameter. */
    public double parameter() {
        return parameter;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Loss loss && kind == loss.kind && Double.compare(parameter, loss.parameter) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * kind.name().hashCode() + Double.hashCode(parameter);
    }

    /** Returns the factory call without its class, such as {@code quantile(0.9)} or {@code logistic()}. */
    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + "(" + (parameter == 0 ? "" : parameter) + ")";
    }
}
