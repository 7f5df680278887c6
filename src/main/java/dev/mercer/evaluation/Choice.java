package dev.mercer.evaluation;

import dev.mercer.evaluation.tuning.ConstantColumns;
import dev.mercer.evaluation.tuning.LinearFeatures;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RefinedMap;
import dev.mercer.internal.Checks;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import dev.mercer.model.ridge.FixedMapSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One setting of all that a {@link Tuner} chooses.
 *
 * @param family the kind of kernel
 * @param lengthScales ℓ for each column, in that column's standard deviations
 * @param map the kind of map
 * @param features r, as asked of the map; a Nyström map may keep fewer
 * @param normalization that of a Nyström map; a Fourier map ignores it
 * @param penalty λ
 * @param seed the tuner's own, which is given and never chosen
 * @param model the model to fit. Unless it is the kernel model, the penalty is that of the simpler model, and the other
 *     settings describe the best kernel model, which was not used
 * @param constantColumns the indices of the columns that were constant in training, which the kernel does not read
 * @param loss the loss that the weights minimize. The level of a quantile includes any correction for overfitting
 * @param refinedMap the refined map, if one was chosen. The length scales are then those from which refinement started
 */
public record Choice(
        KernelFamily family,
        List<Double> lengthScales,
        MapKind map,
        int features,
        Normalization normalization,
        double penalty,
        long seed,
        Model model,
        List<Integer> constantColumns,
        Loss loss,
        Optional<RefinedMap> refinedMap) {
    /** The models that a tuner can return. It returns the last two only on few rows. */
    public enum Model {
        /** Ridge regression on the kernel's features. */
        KERNEL,
        /** Ridge regression on the standardized columns. */
        LINEAR,
        /** A constant, such as the mean or the commonest class. */
        MEAN
    }

    /** A kernel model on a plain map that reads every column, under the squared loss. */
    public Choice(
            KernelFamily family,
            List<Double> lengthScales,
            MapKind map,
            int features,
            Normalization normalization,
            double penalty,
            long seed) {
        this(
                family,
                lengthScales,
                map,
                features,
                normalization,
                penalty,
                seed,
                Model.KERNEL,
                List.of(),
                Loss.squared(),
                Optional.empty());
    }

    /** Checks the parts, and copies the lists. */
    public Choice {
        Objects.requireNonNull(family, "family");
        Objects.requireNonNull(map, "map");
        Objects.requireNonNull(normalization, "normalization");
        lengthScales = List.copyOf(lengthScales);
        Checks.requirePositive("the number of length scales", lengthScales.size());
        lengthScales.forEach(scale -> Checks.positive("a length scale", scale));
        Checks.requirePositive("the number of features", features);
        Checks.nonNegative("the penalty", penalty);
        Objects.requireNonNull(model, "model");
        Objects.requireNonNull(loss, "loss");
        Objects.requireNonNull(refinedMap, "refinedMap");
        constantColumns = List.copyOf(constantColumns);
        for (int column : constantColumns) {
            Checks.requireInRange("an index in constantColumns", column, 0, lengthScales.size() - 1);
        }
    }

    /** Whether all columns have the same length scale. */
    public boolean sharesLengthScale() {
        return lengthScales.stream().distinct().count() == 1;
    }

    /** The kernel on standardized rows. */
    public StationaryKernel kernel() {
        int[] columns = ConstantColumns.findVarying(lengthScales.size(), constantColumns);
        if (columns.length == 0) {
            return ConstantColumns.CONSTANT_KERNEL;
        }
        StationaryKernel kernel = family.kernel(
                Arrays.stream(columns).mapToDouble(lengthScales::get).toArray());
        return constantColumns.isEmpty() ? kernel : kernel.onColumns(columns);
    }

    /** The spec of the map, which standardizes. That of a refined map returns the same map for any rows. */
    public FeatureSpec spec() {
        if (model != Model.KERNEL) {
            return model == Model.LINEAR ? new LinearFeatures() : ConstantColumns.CONSTANT_FEATURE;
        }
        if (refinedMap.isPresent()) {
            return new FixedMapSpec(refinedMap.get());
        }
        return switch (map) {
            case NYSTROM ->
                Nystrom.of(kernel(), features)
                        .normalization(normalization)
                        .standardized()
                        .seed(seed);
            case FOURIER -> RandomFourier.of(kernel(), features).standardized().seed(seed);
        };
    }

    /** The spec of the model, to fit on any rows without another search. */
    public Ridge ridge() {
        return Ridge.of(spec(), penalty).loss(loss);
    }

    @Override
    public String toString() {
        if (model != Model.KERNEL) {
            return model == Model.LINEAR
                    ? String.format(Locale.ROOT, "linear model, penalty %.2g", penalty)
                    : "constant model";
        }
        if (refinedMap.isPresent()) {
            return String.format(
                    Locale.ROOT,
                    "refined map of %d landmarks, %s kernel, penalty %.2g",
                    refinedMap.get().nystrom().landmarks().rows(),
                    family.name().toLowerCase(Locale.ROOT),
                    penalty);
        }
        String scales = lengthScales.stream()
                .limit(sharesLengthScale() ? 1 : Long.MAX_VALUE)
                .map(scale -> String.format(Locale.ROOT, "%.3g", scale))
                .collect(Collectors.joining(", "));
        return String.format(
                Locale.ROOT,
                "%d %s features, %s kernel, penalty %.2g, length scale%s %s",
                features,
                map == MapKind.NYSTROM ? "Nyström " + normalization : "Fourier",
                family.name().toLowerCase(Locale.ROOT),
                penalty,
                sharesLengthScale() ? "" : "s",
                scales);
    }
}
