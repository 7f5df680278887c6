package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.InputRange;
import dev.mercer.features.Predictor;
import dev.mercer.model.ridge.RidgeCoefficients;
import java.util.Optional;

/** A fitted {@link Ridge} regression: b + z(x)·β. */
public final class RidgeModel extends Predictor {
    private final FeatureMap map;
    private final Optional<FitMetadata> metadata;

    private RidgeModel(
            FeatureMap map, double[] weights, double intercept, InputRange range, Optional<FitMetadata> metadata) {
        super(map, weights, intercept, range, FitMetadata.getTargetDeviation(metadata));
        this.metadata = metadata;
        this.map = map;
    }

    /** The model with these parts: a weight for each of the map's features. */
    public static RidgeModel of(FeatureMap map, double[] weights, double intercept, InputRange range) {
        return of(map, weights, intercept, range, Optional.empty());
    }

    /** The model with these parts and {@link #metadata()}. Without those, float32 input is computed in double. */
    public static RidgeModel of(
            FeatureMap map, double[] weights, double intercept, InputRange range, Optional<FitMetadata> metadata) {
        return new RidgeModel(map, weights, intercept, range, metadata);
    }

    /** Creates the model of a solution that has one target. */
    static RidgeModel from(RidgeCoefficients solution) {
        if (solution.beta().columns() != 1) {
            throw new IllegalArgumentException(
                    "there are " + solution.beta().columns() + " targets; ask for the model of all of them");
        }
        double[] weights = solution.beta().toMatrix().array();
        return of(
                solution.map(),
                weights,
                solution.intercepts().get(0, 0),
                solution.range(),
                Optional.of(solution.metadata()));
    }

    /** The map z. */
    public FeatureMap map() {
        return map;
    }

    /** How the weights were fitted; empty for a model that was built from its parts, or read from a file without them. */
    public Optional<FitMetadata> metadata() {
        return metadata;
    }

    @Override
    public String toString() {
        return "ridge model with intercept " + intercept() + " on a " + map;
    }
}
