package dev.mercer.kernel.formula;

import dev.mercer.internal.Checks;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelFunction;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;

/**
 * The kernel k(e(x), e(y)) for a stage e. In an expression it is a {@code FUNCTION} node, but its evaluator embeds each
 * row once instead of once for each pair, has an exact gradient, and allocates nothing.
 */
public final class EmbeddedKernel implements KernelFunction {
    private final int inputs;
    private final Stage embedding;
    private final KernelEvaluator inner;
    private final Object definition;

    /**
     * The kernel on rows of {@code inputs} columns.
     *
     * @param definition a value that determines the embedding and the kernel, for {@link #equals}
     */
    public EmbeddedKernel(int inputs, Stage embedding, Kernel kernel, Object definition) {
        this.inputs = inputs;
        this.embedding = embedding;
        this.inner = KernelEvaluator.of(kernel, embedding.outputs());
        this.definition = definition;
    }

    @Override
    public double value(double[] x, double[] y) {
        return Kernel.of(this).value(x, y);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof EmbeddedKernel that && definition.equals(that.definition);
    }

    @Override
    public int hashCode() {
        return definition.hashCode();
    }

    KernelEvaluator createEvaluator(AffineColumnTransform coordinates) {
        Checks.requireSize("a row of the refined kernel", coordinates.outputs(), inputs, "columns");
        return new Evaluator(coordinates.then(embedding), inner);
    }

    private record Evaluator(Stage embedding, KernelEvaluator inner) implements KernelEvaluator {
        @Override
        public double value(double[] x, double[] y) {
            return inner.value(embedding.apply(x), embedding.apply(y));
        }

        @Override
        public Stage createStage(MatrixView points) {
            return embedding.then(inner.createStage(embedPoints(points)));
        }

        @Override
        public void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch) {
            MatrixView embedded = scratch.push(x.rows(), embedding.outputs());
            embedding.apply(x, embedded, scratch);
            inner.computeDiagonal(embedded, out, scratch);
            scratch.pop();
        }

        @Override
        public void addDiagonalGradient(double[] x, double weight, MatrixView points, double[] g) {
            double[] slopes = new double[embedding.outputs()];
            inner.addDiagonalGradient(embedding.apply(x), weight, embedPoints(points), slopes);
            embedding.addGradient(x, slopes, g);
        }

        private MatrixView embedPoints(MatrixView points) {
            MatrixView embedded = MatrixView.zeros(points.rows(), embedding.outputs());
            embedding.apply(points, embedded, new ScratchStack());
            return embedded;
        }
    }
}
