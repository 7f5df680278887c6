package dev.mercer.pipeline;

import static dev.mercer.simd.Simd.FLOAT_NR;
import static dev.mercer.simd.Simd.FLOAT_OPS;

import dev.mercer.internal.IntMath;
import dev.mercer.linalg.buffer.Conversions;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.FloatScratchStack;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.linalg.gemm.FloatPackedMatrix;
import dev.mercer.linalg.gemm.PackedMatrix;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;

/**
 * Computes c(x), c(x)·B or b + c(x)·w in float32, for a {@link FloatBasis} c. A row whose coordinates are beyond the range
 * of the error model is computed by the double stage instead.
 */
public final class FloatStage implements Stage.Decorator {
    /** Smaller weights, relative to the largest, are set to 0, so that no product is subnormal. */
    private static final double MIN_RELATIVE_WEIGHT = 0x1p-40;

    /** The fewest separate sums in a float32 dot product, on any processor. */
    private static final int MIN_DOT_CHAINS = 16;

    /** The roundings of a sum beside those in its chains: of the weights, and of the sums of the chains. */
    private static final int OTHER_ROUNDINGS = 8;

    /** The largest error on about a hundred probes is 2.5 standard deviations, so the tolerance is at least 10. */
    private static final double PROBE_MARGIN = 4;

    private final Stage exact;
    /** Null if the input rows are the coordinates. */
    private final Stage coordinates;

    private final double maxSquaredNorm;
    private final FloatBasis.Function function;
    private final int outputs;
    private final double intercept;

    private FloatStage(Stage exact, FloatBasis basis, FloatBasis.Function function, double intercept) {
        this.exact = exact;
        this.coordinates = basis.coordinates().orElse(null);
        this.maxSquaredNorm = basis.maxSquaredNorm();
        this.function = function;
        this.outputs = exact.outputs();
        this.intercept = intercept;
    }

    /** Returns the float32 form of the stage that {@code basis} describes. The caller has checked its error. */
    public static Stage of(Stage exact, FloatBasis basis) {
        return new FloatStage(exact, basis, basis.functionFactory().apply(exact.outputs()), 0);
    }

    /** Returns the float32 form of {@code exact} = b + c(x)·w, if its bound is within the tolerance. */
    static Optional<Stage> ofDot(Stage exact, FloatBasis basis, Dot dot, double tolerance) {
        int count = dot.weights().columns();
        // Padding to whole panels leaves no scalar remainder in any routine.
        int width = IntMath.roundUp(count, FLOAT_NR);
        double additionVariance = count / (2.0 * MIN_DOT_CHAINS) + OTHER_ROUNDINGS;
        return convertWeights(basis, dot.weights().copy(), additionVariance, tolerance, row -> {
                    float[] weights = Arrays.copyOf(row.toMatrix().array(), width);
                    FloatBasis.Function inner = basis.functionFactory().apply(width);
                    return (u, out, scratch) -> {
                        FloatMatrixView c = scratch.push(u.rows(), width);
                        inner.apply(u, c, scratch);
                        for (int i = 0; i < u.rows(); i++) {
                            out.set(i, 0, FLOAT_OPS.dot(width, c.array(), c.getIndex(i), weights, 0));
                        }
                        scratch.pop();
                    };
                })
                .map(sum -> new FloatStage(exact, basis, sum, dot.intercept()));
    }

    /** Returns the float32 form of {@code exact} = c(x)·B, if the bound of every column is within the tolerance. */
    static Optional<Stage> ofProduct(Stage exact, FloatBasis basis, PackedMatrix b, double tolerance) {
        // The partial sums of a chain average half of its final variance.
        double additionVariance = Float32.countProductRoundings(b.rows()) / 2 + OTHER_ROUNDINGS;
        return convertWeights(basis, b.unpack().transposed().copy(), additionVariance, tolerance, rows -> {
                    FloatPackedMatrix weights = b.isTriangular()
                            ? FloatPackedMatrix.ofUpperTriangular(rows.transposed())
                            : FloatPackedMatrix.of(rows.transposed());
                    FloatBasis.Function inner = basis.functionFactory().apply(b.rows());
                    return (u, out, scratch) -> {
                        FloatMatrixView c = scratch.push(u.rows(), weights.rows());
                        inner.apply(u, c, scratch);
                        weights.multiply(c, out, scratch);
                        scratch.pop();
                    };
                })
                .map(product -> new FloatStage(exact, basis, product, 0));
    }

    /**
     * Rounds the weights, which have a row for each output, and returns the function that the factory makes of them. It is
     * empty if the bound of an output, or the error on a probe, is too large. Overwrites the weights.
     */
    private static Optional<FloatBasis.Function> convertWeights(
            FloatBasis basis,
            MatrixView weights,
            double additionVariance,
            double tolerance,
            Function<FloatMatrixView, FloatBasis.Function> factory) {
        weights.scale(basis.factor());
        double largest = weights.largestMagnitude();
        for (int k = 0; k < weights.rows(); k++) {
            double[] row = weights.rowRange(k, k + 1).toMatrix().array();
            if (!Float32.isModerate(largest)
                    || !Float32.isWithin(basis.errorModel().computeVariance(row, additionVariance), tolerance)) {
                return Optional.empty();
            }
            for (int j = 0; j < row.length; j++) {
                weights.set(k, j, Math.abs(row[j]) < MIN_RELATIVE_WEIGHT * largest ? 0 : row[j]);
            }
        }
        FloatBasis.Function function = factory.apply(Conversions.narrow(weights));
        double measured = basis.probes()
                .map(probes -> measureError(function, probes, weights))
                .orElse(0.0);
        return PROBE_MARGIN * measured <= tolerance ? Optional.of(function) : Optional.empty();
    }

    private static double measureError(FloatBasis.Function function, FloatBasis.Probes probes, MatrixView weights) {
        FloatMatrixView outputs = FloatMatrixView.zeros(probes.values().rows(), weights.rows());
        function.apply(Conversions.narrow(probes.coordinates()), outputs, new FloatScratchStack());
        MatrixView errors = MatrixView.zeros(outputs.rows(), outputs.columns());
        Conversions.widen(outputs, errors);
        BlockedGemm.multiplyAdd(-1, probes.values(), weights.transposed(), errors);
        return errors.largestMagnitude();
    }

    @Override
    public Stage inner() {
        return exact;
    }

    @Override
    public int outputs() {
        return outputs;
    }

    @Override
    public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
        FloatMatrixView u = pushCoordinates(in, scratch);
        FloatMatrixView values = scratch.floats.push(in.rows(), outputs);
        function.apply(u, values, scratch.floats);
        Conversions.widen(values, out);
        for (int i = 0; i < in.rows(); i++) {
            if (isInRange(u, i)) {
                out.set(i, 0, intercept + out.get(i, 0));
            } else {
                RowOps.copy(computeExactRow(in, i, scratch), 0, out, i);
            }
        }
        scratch.floats.pop();
        scratch.floats.pop();
    }

    /** Only maps have float32 outputs, and they have no intercept. */
    @Override
    public void applyToFloats(MatrixView in, FloatMatrixView out, ScratchStack scratch) {
        FloatMatrixView u = pushCoordinates(in, scratch);
        function.apply(u, out, scratch.floats);
        for (int i = 0; i < in.rows(); i++) {
            if (!isInRange(u, i)) {
                // A SIMD routine would start its probe here, which a warm-up does not reach.
                MatrixView row = computeExactRow(in, i, scratch);
                for (int j = 0; j < outputs; j++) {
                    out.set(i, j, (float) row.get(0, j));
                }
            }
        }
        scratch.floats.pop();
    }

    private FloatMatrixView pushCoordinates(MatrixView in, ScratchStack scratch) {
        MatrixView u = in;
        if (coordinates != null) {
            u = scratch.push(in.rows(), coordinates.outputs());
            coordinates.apply(in, u, scratch);
            scratch.pop();
        }
        FloatMatrixView rounded = scratch.floats.push(u.rows(), u.columns());
        Conversions.narrow(u, rounded);
        return rounded;
    }

    private boolean isInRange(FloatMatrixView u, int i) {
        return maxSquaredNorm == Double.POSITIVE_INFINITY || u.squaredNorm(i) <= maxSquaredNorm;
    }

    /** Returns the outputs of row i, in a block that is valid until the next push. */
    private MatrixView computeExactRow(MatrixView in, int i, ScratchStack scratch) {
        MatrixView row = scratch.push(1, in.columns());
        MatrixView result = scratch.push(1, outputs);
        RowOps.copy(in, i, row, 0);
        exact.apply(row, result, scratch);
        scratch.pop();
        scratch.pop();
        return result;
    }
}
