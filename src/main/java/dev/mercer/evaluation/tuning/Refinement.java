package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.refinement.Refiner;
import dev.mercer.features.Normalization;
import dev.mercer.features.RefinedMap;
import java.util.List;

/**
 * The result of refining a candidate on every fold.
 *
 * @param maps the refined map of each fold
 * @param lastRefiner the state of the last fold, from which the refit continues
 * @param overfitsEarly whether the last fold's validation loss began to rise after few steps
 */
record Refinement(List<RefinedMap> maps, Refiner lastRefiner, boolean transformsColumns, boolean overfitsEarly) {
    Refinement withNormalization(Normalization normalization) {
        List<RefinedMap> normalized = maps.stream()
                .map(map -> Refiner.assembleMap(
                        map.provenance(),
                        map.piecewiseLinear(),
                        map.nystrom().kernel(),
                        map.nystrom().landmarks(),
                        normalization))
                .toList();
        return new Refinement(normalized, lastRefiner, transformsColumns, overfitsEarly);
    }
}
