package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.features.Normalization;
import dev.mercer.model.Loss;
import java.util.List;
import java.util.Optional;

/**
 * A way to make a map on any fold, from the length scales that the fold learnt for itself.
 *
 * @param learnt the scales of each fold
 * @param perColumn whether it takes the scales of each column, or the shared one
 * @param index the half octaves by which it lengthens them
 * @param refinement present if the map is refined; a change of scales or features removes it
 */
record Candidate(
        KernelFamily family,
        List<LengthScales> learnt,
        boolean perColumn,
        int index,
        MapKind map,
        int features,
        Normalization normalization,
        Optional<Refinement> refinement) {

    Candidate withSharedScale() {
        return new Candidate(family, learnt, false, index, map, features, normalization, Optional.empty());
    }

    Candidate withIndex(int other) {
        return new Candidate(family, learnt, perColumn, other, map, features, normalization, Optional.empty());
    }

    Candidate withFeatures(int other) {
        return new Candidate(family, learnt, perColumn, index, map, other, normalization, Optional.empty());
    }

    Candidate withNormalization(Normalization other) {
        Optional<Refinement> normalized = refinement.map(refined -> refined.withNormalization(other));
        return new Candidate(family, learnt, perColumn, index, map, features, other, normalized);
    }

    Candidate withRefinement(Refinement other) {
        return new Candidate(family, learnt, perColumn, index, map, features, normalization, Optional.of(other));
    }

    /** The length scales of a fold, in its standard deviations. */
    List<Double> getLengthScales(int fold) {
        return learnt.get(fold).at(perColumn, index);
    }

    Choice on(int fold, double penalty, long seed, Loss loss) {
        return new Choice(
                family,
                getLengthScales(fold),
                map,
                features,
                normalization,
                penalty,
                seed,
                Choice.Model.KERNEL,
                learnt.get(fold).constantColumns(),
                loss,
                refinement.map(refined -> refined.maps().get(fold)));
    }
}
