package dev.mercer.cli.score;

import dev.mercer.evaluation.TuningReport.Measure;
import java.util.Locale;
import java.util.OptionalDouble;

/**
 * One measure of a model on a table.
 *
 * @param key the measure's name in JSON
 * @param label its name in a table
 * @param model the model's value
 * @param constant the least value that a constant prediction attains on the same rows; empty if the measure is no error
 */
public record Score(String key, String label, double model, OptionalDouble constant) {
    /** Rejects a value that has overflowed. */
    public Score {
        if (!Double.isFinite(model) || !Double.isFinite(constant.orElse(0))) {
            throw new IllegalArgumentException(
                    "the " + label + " overflows a double; rescale the targets or the weights");
        }
    }

    static Score of(Measure measure, double model, double constant) {
        return new Score(measure.name().toLowerCase(Locale.ROOT), measure.label(), model, OptionalDouble.of(constant));
    }
}
