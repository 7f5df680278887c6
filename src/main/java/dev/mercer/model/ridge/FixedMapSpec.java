package dev.mercer.model.ridge;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.linalg.Matrix;

/** The spec of a map that stays as it is, whatever the rows and the seed. */
public record FixedMapSpec(FeatureMap map) implements FeatureSpec {
    @Override
    public FeatureMap fit(Matrix x) {
        return map;
    }

    @Override
    public FeatureMap fit(Matrix sample, ColumnSummary summary) {
        return map;
    }

    @Override
    public FeatureSpec seed(long seed) {
        return this;
    }

    @Override
    public String toString() {
        return map.toString();
    }
}
