package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.InputRange;
import dev.mercer.features.MultiPredictor;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ridge.RidgeCoefficients;
import java.util.Optional;

/** A fitted {@link Ridge} regression of several targets on one map: b + z(x)·B. */
public final class MultiRidgeModel extends MultiPredictor {
    private final Optional<FitMetadata> metadata;

    private MultiRidgeModel(
            FeatureMap map, Matrix weights, double[] intercepts, InputRange range, Optional<FitMetadata> metadata) {
        super(map, weights, intercepts, range, FitMetadata.getTargetDeviation(metadata));
        this.metadata = metadata;
    }

    /** The model with these parts: a row of weights for each feature, and a column and an intercept for each target. */
    public static MultiRidgeModel of(FeatureMap map, Matrix weights, double[] intercepts, InputRange range) {
        return of(map, weights, intercepts, range, Optional.empty());
    }

    /** The model with these parts and {@link #metadata()}. Without those, float32 input is computed in double. */
    public static MultiRidgeModel of(
            FeatureMap map, Matrix weights, double[] intercepts, InputRange range, Optional<FitMetadata> metadata) {
        return new MultiRidgeModel(map, weights, intercepts, range, metadata);
    }

    static MultiRidgeModel from(RidgeCoefficients solution) {
        double[] intercepts = solution.intercepts().toMatrix().array();
        return of(
                solution.map(),
                solution.beta().toMatrix(),
                intercepts,
                solution.range(),
                Optional.of(solution.metadata()));
    }

    /** The model of one target alone, counted from 0. */
    public RidgeModel target(int index) {
        Checks.requireInRange("the target index", index, 0, outputs() - 1);
        return RidgeModel.of(map(), weights().column(index), intercepts()[index], range(), metadata);
    }

    /** How the weights were fitted; empty for a model that was built from its parts, or read from a file without them. */
    public Optional<FitMetadata> metadata() {
        return metadata;
    }

    /** Returns a copy with this {@link FitMetadata#scoringLoss()} in its metadata, if it has any. */
    public MultiRidgeModel withScoringLoss(Loss scoringLoss) {
        return of(
                map(),
                weights(),
                intercepts(),
                range(),
                metadata.map(fit -> new FitMetadata(
                        fit.loss(), fit.penalty(), fit.intercept(), fit.targetDeviation(), scoringLoss)));
    }

    @Override
    public String toString() {
        return "ridge model of " + outputs() + " targets on a " + map();
    }
}
