package dev.mercer.pipeline;

import dev.mercer.linalg.buffer.Conversions;
import dev.mercer.linalg.buffer.FloatMatrixChecks;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import java.util.List;
import java.util.Optional;

/**
 * A function of rows, applied to a block of them at a time. Every map and model is a chain of stages, so its
 * intermediate values exist only for one block, in cache.
 *
 * <p>A stage is immutable. It treats each row alone, so that a row gets the same bits in any batch, and it takes all
 * temporary memory from the scratch stack, so that it allocates nothing once warm (a view of a block is an allocation).
 */
public interface Stage {
    /** The width of an output row. */
    int outputs();

    /** The width of the widest row that exists on the way to the output. */
    default int widest() {
        return outputs();
    }

    /** About how many stored numbers one row is multiplied by, which sets block sizes and thread counts. */
    default long coefficients() {
        return 0;
    }

    /** Overwrites {@code out}, which has as many rows as {@code in}. It leaves {@code in} as it is. */
    void apply(MatrixView in, MatrixView out, ScratchStack scratch);

    /** As {@link #apply(MatrixView, MatrixView, ScratchStack)}, with the outputs rounded to floats. */
    default void applyToFloats(MatrixView in, FloatMatrixView out, ScratchStack scratch) {
        MatrixView exact = scratch.push(in.rows(), out.columns());
        apply(in, exact, scratch);
        Conversions.narrow(exact, out);
        FloatMatrixChecks.noOverflow(out);
        scratch.pop();
    }

    /**
     * Returns a stage that does this one's work, or a part of it, in float32. It is empty unless the bound of {@link
     * Float32} shows every output to stay within {@code tolerance} of this stage's.
     */
    default Optional<Stage> toFloat(double tolerance) {
        return Optional.empty();
    }

    /** Returns the float32 implementations of this stage that weights may follow, the fastest first. */
    default List<FloatBasis> getFloatBases() {
        return List.of();
    }

    /** The output for one row, in a new array. */
    default double[] apply(double[] x) {
        double[] out = new double[outputs()];
        apply(MatrixView.row(x), MatrixView.row(out), new ScratchStack());
        return out;
    }

    /**
     * Reverse-mode differentiation: adds to g the gradient at the row x of Σ vⱼ·outputⱼ. It leaves x and v as they are,
     * and may allocate. Every stage of a map or of a prediction has it.
     */
    default void addGradient(double[] x, double[] v, double[] g) {
        throw new IllegalStateException("the stage has no gradient");
    }

    /** The entries vⱼ·factorⱼ, in a new array. */
    static double[] product(double[] v, double[] factors) {
        double[] product = v.clone();
        MatrixView.row(product).scaleColumns(factors);
        return product;
    }

    /** The entries vⱼ·factor, in a new array. */
    static double[] product(double[] v, double factor) {
        double[] product = v.clone();
        MatrixView.row(product).scale(factor);
        return product;
    }

    /** This stage, and then the next on its output. */
    default Stage then(Stage next) {
        return new Chain(this, next);
    }

    /** This stage's output times a matrix. */
    default Stage times(PackedMatrix matrix) {
        return then(new MultiplyStage(matrix));
    }

    /** This stage's output plus a constant row, which it keeps. */
    default Stage plus(double[] constants) {
        return new AddBiasStage(this, MatrixView.row(constants));
    }

    /** One output: the intercept plus the dot product of this stage's output with the weights, which it keeps. */
    default Stage dot(double[] weights, double intercept) {
        return then(new Dot(MatrixView.row(weights), intercept));
    }

    /** One output: the reduction of each row of this stage's output. It has no gradient. */
    default Stage reduceRows(RowReduction reduction) {
        return then(reduction);
    }

    /** A linear stage, which runs in float32 together with the stage before it. */
    interface Weights extends Stage {
        /** Returns the float32 form of {@code whole}, which is the basis and then this stage: see {@link Stage#toFloat}. */
        Optional<Stage> toFloat(Stage whole, FloatBasis basis, double tolerance);
    }

    /** A stage with one output for each column of a packed matrix. */
    interface PackedMatrixStage extends Stage {
        /** The matrix. */
        PackedMatrix panels();

        @Override
        default int outputs() {
            return panels().columns();
        }

        @Override
        default long coefficients() {
            return (long) panels().rows() * panels().columns();
        }
    }

    /** A stage that goes on with another's work, and has its shape. */
    interface Decorator extends Stage {
        /** The other stage. */
        Stage inner();

        @Override
        default int outputs() {
            return inner().outputs();
        }

        @Override
        default int widest() {
            return inner().widest();
        }

        @Override
        default long coefficients() {
            return inner().coefficients();
        }
    }

    /** See {@link #times}. */
    record MultiplyStage(PackedMatrix panels) implements PackedMatrixStage, Weights {
        @Override
        public Optional<Stage> toFloat(Stage whole, FloatBasis basis, double tolerance) {
            return FloatStage.ofProduct(whole, basis, panels, tolerance);
        }

        @Override
        public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            panels.multiply(in, out, scratch);
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            panels.addTimes(v, g);
        }
    }

    /** A stage without coefficients that reduces each row to one value. */
    @FunctionalInterface
    interface RowReduction extends Stage {
        /** Returns the output for row i of {@code in}. */
        double reduceRow(MatrixView in, int i);

        @Override
        default int outputs() {
            return 1;
        }

        @Override
        default void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            for (int i = 0; i < in.rows(); i++) {
                out.set(i, 0, reduceRow(in, i));
            }
        }
    }

    /** See {@link #plus}. */
    record AddBiasStage(Stage inner, MatrixView constants) implements Decorator {
        @Override
        public Optional<Stage> toFloat(double tolerance) {
            return inner.toFloat(tolerance).map(stage -> new AddBiasStage(stage, constants));
        }

        @Override
        public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            inner.apply(in, out, scratch);
            for (int i = 0; i < out.rows(); i++) {
                out.addToRow(i, 1, constants, 0);
            }
            MatrixChecks.noOverflow(out);
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            inner.addGradient(x, v, g);
        }
    }

    /** See {@link #dot}. */
    record Dot(MatrixView weights, double intercept) implements Weights {
        @Override
        public Optional<Stage> toFloat(Stage whole, FloatBasis basis, double tolerance) {
            return FloatStage.ofDot(whole, basis, this, tolerance);
        }

        @Override
        public int outputs() {
            return 1;
        }

        @Override
        public long coefficients() {
            return weights.columns();
        }

        @Override
        public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            for (int i = 0; i < in.rows(); i++) {
                out.set(i, 0, MatrixChecks.noOverflow(intercept + in.dot(i, weights, 0)));
            }
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            MatrixView.row(g).add(v[0], weights);
        }
    }
}
