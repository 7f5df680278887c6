package dev.mercer.pipeline;

import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.FloatScratchStack;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * A stage c(x) that has a float32 implementation, with the model of its rounding errors. The outputs are {@code
 * factor·function(coordinates(x))}, and the coordinates are computed in double.
 *
 * @param coordinates the stage that centres and scales a row; empty if the row needs neither
 * @param maxSquaredNorm the error model holds for coordinates up to this squared length
 * @param functionFactory takes a width of at least the stage's, and pads the function with arbitrary finite outputs
 */
public record FloatBasis(
        Optional<Stage> coordinates,
        double factor,
        double maxSquaredNorm,
        IntFunction<Function> functionFactory,
        ErrorModel errorModel,
        Optional<Probes> probes) {
    /**
     * Rows on which the error is also measured, since repeated points or values make errors correlated.
     *
     * @param coordinates one row for each probe
     * @param values the outputs of the function for those rows, in double
     */
    public record Probes(MatrixView coordinates, MatrixView values) {}

    /** A function of row blocks in float32. It treats each row alone, and allocates nothing. */
    @FunctionalInterface
    public interface Function {
        /** Overwrites {@code out} with the outputs for the coordinates u. */
        void apply(FloatMatrixView u, FloatMatrixView out, FloatScratchStack scratch);
    }

    /** Bounds variances in the unit of {@link Float32}. */
    @FunctionalInterface
    public interface ErrorModel {
        /**
         * Bounds the variance of the error in Σ wⱼ·functionⱼ, over all coordinates. The additions of that sum contribute
         * {@code additionVariance} times its squared magnitude.
         */
        double computeVariance(double[] weights, double additionVariance);
    }

    /** Returns the basis of {@code first} followed by this stage. */
    public FloatBasis after(Stage first) {
        Stage chain = coordinates.map(first::then).orElse(first);
        return new FloatBasis(Optional.of(chain), factor, maxSquaredNorm, functionFactory, errorModel, probes);
    }

    /** Returns the basis of this stage times a number. */
    public FloatBasis scale(double multiplier) {
        return new FloatBasis(coordinates, factor * multiplier, maxSquaredNorm, functionFactory, errorModel, probes);
    }
}
