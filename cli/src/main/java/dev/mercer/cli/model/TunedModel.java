package dev.mercer.cli.model;

import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.TuningReport;
import dev.mercer.evaluation.TuningReport.Trial;
import dev.mercer.features.Fitted;
import java.util.Comparator;
import java.util.Optional;

/**
 * The result of a tuner, for either {@link Task}.
 *
 * @param model the choice, fitted on all the tuner's rows
 * @param report the report of the search
 */
public record TunedModel(Fitted model, TuningReport report) {
    /** Whether the tuner chose a refined map. */
    public boolean isRefined() {
        return report.choice().refinedMap().isPresent();
    }

    /** Returns the choice if it is refined, or else the best refined trial; empty if no map was refined. */
    public Optional<Choice> findRefinedChoice() {
        return isRefined() ? Optional.of(report.choice()) : findBestTrial(true);
    }

    /** Returns the trial with the lowest validation error, among either the refined or the plain ones. */
    public Optional<Choice> findBestTrial(boolean refined) {
        return report.trials().stream()
                .filter(trial -> trial.choice().refinedMap().isPresent() == refined)
                .min(Comparator.comparingDouble(Trial::error))
                .map(Trial::choice);
    }
}
