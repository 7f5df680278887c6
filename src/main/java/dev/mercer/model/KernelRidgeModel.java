package dev.mercer.model;

import dev.mercer.features.InputRange;
import dev.mercer.features.Predictor;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.util.Optional;

/** A fitted {@link KernelRidge} regression: b + Σ αᵢ·k(x, xᵢ). Its {@link #weights()} are α. */
public final class KernelRidgeModel extends Predictor {
    private final Kernel kernel;
    private final Matrix points;
    private final Optional<FitMetadata> metadata;

    private KernelRidgeModel(
            Kernel kernel,
            Matrix points,
            double[] weights,
            double intercept,
            InputRange range,
            Optional<FitMetadata> metadata) {
        super(kernel, points, weights, intercept, range, FitMetadata.getTargetDeviation(metadata));
        this.metadata = metadata;
        this.kernel = kernel;
        this.points = points;
    }

    /** The model with these parts: a kernel on raw rows, and a weight for each point. */
    public static KernelRidgeModel of(
            Kernel kernel, Matrix points, double[] weights, double intercept, InputRange range) {
        return of(kernel, points, weights, intercept, range, Optional.empty());
    }

    /** The model with these parts and {@link #metadata()}. Without those, float32 input is computed in double. */
    public static KernelRidgeModel of(
            Kernel kernel,
            Matrix points,
            double[] weights,
            double intercept,
            InputRange range,
            Optional<FitMetadata> metadata) {
        return new KernelRidgeModel(kernel, points.copy(), weights, intercept, range, metadata);
    }

    /** The kernel on raw rows: any standardization is part of it. */
    public Kernel kernel() {
        return kernel;
    }

    /** The training rows. */
    public Matrix points() {
        return points.copy();
    }

    /** How the weights were fitted; empty for a model that was built from its parts, or read from a file without them. */
    public Optional<FitMetadata> metadata() {
        return metadata;
    }

    @Override
    public String toString() {
        return "exact kernel ridge model with intercept " + intercept() + " on " + points.rows() + " rows";
    }
}
