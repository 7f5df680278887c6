package dev.mercer.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * What a {@link Tuner} chose, and what to judge it by. Every error is weighted, and taken over the same validation rows
 * of all folds together.
 *
 * @param choice what was chosen
 * @param measure what the errors are
 * @param validationError the choice's error; as the least of many, it flatters the model a little. Below
 *     100 distinct rows it is corrected for that
 * @param meanError the error of the best constant for the training rows, such as their mean or commonest class
 * @param linearError the error of linear ridge regression, with a penalty of its own
 * @param exactError the error of the chosen kernel without approximation or refinement, with a penalty of its own; empty if a fold
 *     has more training rows than {@link Tuner#exactRows}
 * @param overSeeds the choice's error under the tuner's seed, and then under the seeds that follow it
 * @param edges the chosen values that lie at an end of their range
 * @param trials each map that was tried, in order, at its best penalty
 * @param validation how the rows were divided
 * @param trainingRows how many rows the last fold's candidates were fitted on
 * @param validationRows how many rows scored them, over all folds
 * @param notes a sentence for each property of the rows that changed the validation or the model
 */
public record TuningReport(
        Choice choice,
        Measure measure,
        double validationError,
        double meanError,
        double linearError,
        OptionalDouble exactError,
        Spread overSeeds,
        List<Edge> edges,
        List<Trial> trials,
        Validation validation,
        int trainingRows,
        int validationRows,
        List<String> notes) {
    /** What an error is. */
    public enum Measure {
        /** √(Σ wᵢ(ŷᵢ − yᵢ)²/Σ wᵢ). */
        RMSE("RMSE"),
        /** The share of the weight that lies on rows given a wrong label. */
        ERROR_RATE("error rate"),
        /** The weighted mean of −ln p, where p is the probability given to the true class. */
        LOG_LOSS("log loss"),
        /** The root of the weighted mean Huber loss, without rows of outlying targets. It is the RMSE if no error exceeds the threshold. */
        HUBER_LOSS("Huber loss"),
        /** The weighted mean of max(τu, (τ − 1)u), with u = y − ŷ. */
        PINBALL_LOSS("pinball loss");

        private final String label;

        Measure(String label) {
            this.label = label;
        }

        /** The name of the measure, as it appears within a sentence. */
        public String label() {
            return label;
        }
    }

    /**
     * A candidate and its score.
     *
     * @param choice the candidate, with the length scales of the last fold
     * @param error its validation error
     */
    public record Trial(Choice choice, double error) {}

    /**
     * A chosen value at an end of its range, beyond which a better one may lie. The highest length scale means that the
     * model all but ignores the column, or is close to linear in it.
     *
     * @param setting which value it is
     * @param column the column of a length scale that is not shared, counted from 0
     * @param highest whether it is the highest of its range, and not the lowest
     */
    public record Edge(Setting setting, OptionalInt column, boolean highest) {
        /** The values that have a range. */
        public enum Setting {
            /** ℓ. */
            LENGTH_SCALE,
            /** λ. */
            PENALTY,
            /** r, under {@link Tuner#fewerFeatures}. */
            FEATURE_COUNT,
            /** The threshold, rank or η, among several given to {@link Tuner#normalization}. */
            NORMALIZATION
        }

        @Override
        public String toString() {
            return (highest ? "highest " : "lowest ")
                    + setting.name().toLowerCase(Locale.ROOT).replace('_', ' ')
                    + (column.isPresent() ? " for column " + column.getAsInt() : "");
        }
    }

    /** Copies the lists. */
    public TuningReport {
        edges = List.copyOf(edges);
        trials = List.copyOf(trials);
        notes = List.copyOf(notes);
    }

    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        lines.add(choice.toString());
        lines.add(Character.toUpperCase(measure.label().charAt(0))
                + measure.label().substring(1) + " on " + validation + ", " + validationRows + " rows against "
                + trainingRows + " to train on:");
        lines.add(line("chosen", validationError));
        if (overSeeds.values().length > 1) {
            lines.add(line(overSeeds.values().length + " seeds", overSeeds.lowest())
                    + String.format(Locale.ROOT, " to %.4g", overSeeds.highest()));
        }
        exactError.ifPresent(error -> lines.add(line("exact kernel", error)));
        lines.add(line("linear", linearError));
        lines.add(line(
                measure == Measure.RMSE ? "mean" : measure == Measure.ERROR_RATE ? "commonest" : "constant",
                meanError));
        if (!edges.isEmpty()) {
            lines.add("On the edge of the range: "
                    + String.join(", ", edges.stream().map(Edge::toString).toList()));
        }
        lines.addAll(notes);
        return String.join("\n", lines);
    }

    private static String line(String name, double error) {
        return String.format(Locale.ROOT, "  %-13s %.4g", name, error);
    }
}
