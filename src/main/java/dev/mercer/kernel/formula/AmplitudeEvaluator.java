package dev.mercer.kernel.formula;

import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.FloatBasis;
import dev.mercer.pipeline.Stage;
import java.util.List;

/** a·k(x, y). */
record AmplitudeEvaluator(double amplitude, KernelEvaluator operand) implements KernelEvaluator {
    @Override
    public double value(double[] x, double[] y) {
        return MatrixChecks.noOverflow(amplitude * operand.value(x, y));
    }

    @Override
    public Stage createStage(MatrixView points) {
        return new Amplified(amplitude, operand.createStage(points));
    }

    @Override
    public void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch) {
        operand.computeDiagonal(x, out, scratch);
        out.scale(amplitude);
    }

    @Override
    public void addDiagonalGradient(double[] x, double weight, MatrixView points, double[] g) {
        operand.addDiagonalGradient(x, weight * amplitude, points, g);
    }

    @Override
    public KernelEvaluator equilibrate(MatrixView points) {
        return new AmplitudeEvaluator(amplitude, operand.equilibrate(points));
    }

    @Override
    public List<KernelEvaluator> getOperands() {
        return List.of(operand);
    }

    @Override
    public Spectrum spectrum() {
        return operand.spectrum();
    }

    private record Amplified(double amplitude, Stage inner) implements Stage.Decorator {
        @Override
        public Stage dot(double[] weights, double intercept) {
            return inner.dot(Stage.product(weights, amplitude), intercept);
        }

        @Override
        public List<FloatBasis> getFloatBases() {
            return inner.getFloatBases().stream()
                    .map(basis -> basis.scale(amplitude))
                    .toList();
        }

        @Override
        public void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
            inner.apply(x, out, scratch);
            out.scale(amplitude);
            MatrixChecks.noOverflow(out);
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            inner.addGradient(x, Stage.product(v, amplitude), g);
        }
    }
}
