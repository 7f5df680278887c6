package dev.mercer.pipeline;

import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One stage, and then another on its output. */
record Chain(Stage first, Stage second) implements Stage {
    @Override
    public int outputs() {
        return second.outputs();
    }

    @Override
    public int widest() {
        return Math.max(first.widest(), second.widest());
    }

    @Override
    public long coefficients() {
        return first.coefficients() + second.coefficients();
    }

    @Override
    public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
        MatrixView between = scratch.push(in.rows(), first.outputs());
        first.apply(in, between, scratch);
        second.apply(between, out, scratch);
        scratch.pop();
    }

    @Override
    public Stage dot(double[] weights, double intercept) {
        return first.then(second.dot(weights, intercept));
    }

    @Override
    public Optional<Stage> toFloat(double tolerance) {
        return toFloatAfter(UnaryOperator.identity(), this, tolerance);
    }

    /** Finds the last stage of {@code whole}, which holds the weights. All before it make up the basis. */
    private Optional<Stage> toFloatAfter(UnaryOperator<Stage> prefix, Stage whole, double tolerance) {
        Stage head = prefix.apply(first);
        if (second instanceof Chain tail) {
            return tail.toFloatAfter(head::then, whole, tolerance);
        }
        if (!(second instanceof Weights weights)) {
            return second.toFloat(tolerance).map(head::then);
        }
        return head.getFloatBases().stream()
                .flatMap(basis -> weights.toFloat(whole, basis, tolerance).stream())
                .findFirst();
    }

    @Override
    public void applyToFloats(MatrixView in, FloatMatrixView out, ScratchStack scratch) {
        MatrixView between = scratch.push(in.rows(), first.outputs());
        first.apply(in, between, scratch);
        second.applyToFloats(between, out, scratch);
        scratch.pop();
    }

    @Override
    public List<FloatBasis> getFloatBases() {
        return second.getFloatBases().stream().map(basis -> basis.after(first)).toList();
    }

    @Override
    public void addGradient(double[] x, double[] v, double[] g) {
        double[] between = new double[first.outputs()];
        second.addGradient(first.apply(x), v, between);
        first.addGradient(x, between, g);
    }
}
