package dev.mercer.model.ridge;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.InputRange;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.FitMetadata;

/** The solution of a ridge regression: weights β with a column for each target, and a row of intercepts. */
public record RidgeCoefficients(
        FeatureMap map, MatrixView beta, MatrixView intercepts, InputRange range, FitMetadata metadata) {}
