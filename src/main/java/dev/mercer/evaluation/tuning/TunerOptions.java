package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.evaluation.TuningProgress;
import dev.mercer.evaluation.Validation;
import dev.mercer.features.Normalization;
import dev.mercer.model.Loss;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** The options of a {@code Tuner}, with their defaults. A tuner changes only a copy that nothing else has seen. */
public final class TunerOptions {
    public final int features;
    public long seed;
    /** Empty if the validation is to be chosen from the rows. */
    public Optional<Validation> validation = Optional.empty();

    public List<KernelFamily> families = List.of(KernelFamily.GAUSSIAN, KernelFamily.MATERN32);
    public List<MapKind> maps = List.of(MapKind.NYSTROM);
    public List<Normalization> normalizations = List.of(Normalization.cholesky());
    /** Present if the feature count is to be chosen. */
    public OptionalDouble tolerance = OptionalDouble.empty();

    public boolean perColumn = true;
    public boolean kernelOnly;
    public int refinementSteps = 2000;
    /** Empty if the loss is to be squared for targets, and logistic for labels. */
    public Optional<Loss> loss = Optional.empty();
    /** Empty if the count is to depend on the choice. */
    public OptionalInt reportSeeds = OptionalInt.empty();

    /** Empty if the limit is to depend on the loss. */
    public OptionalInt exactRows = OptionalInt.empty();

    public Consumer<? super TuningProgress> listener = progress -> {};

    /** The defaults, for r features. */
    public TunerOptions(int features) {
        this.features = features;
    }

    /** The same options, to be changed. */
    public TunerOptions copy() {
        TunerOptions copy = new TunerOptions(features);
        copy.seed = seed;
        copy.validation = validation;
        copy.families = families;
        copy.maps = maps;
        copy.normalizations = normalizations;
        copy.tolerance = tolerance;
        copy.perColumn = perColumn;
        copy.kernelOnly = kernelOnly;
        copy.refinementSteps = refinementSteps;
        copy.loss = loss;
        copy.reportSeeds = reportSeeds;
        copy.exactRows = exactRows;
        copy.listener = listener;
        return copy;
    }
}
