package dev.mercer.kernel.formula;

import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.List;

/** k(x, y)/√(k(x, x)·k(y, y)), and 0 where either row has k(x, x) = 0. */
record NormalizedEvaluator(KernelEvaluator operand) implements KernelEvaluator {
    @Override
    public double value(double[] x, double[] y) {
        if (Arrays.equals(x, y)) {
            return Math.signum(inverseRoot(operand.value(x, x)));
        }
        double a = inverseRoot(operand.value(x, x));
        double b = inverseRoot(operand.value(y, y));
        // In order of size, so that swapping the rows keeps the bits.
        return MatrixChecks.noOverflow(operand.value(x, y) * Math.min(a, b) * Math.max(a, b));
    }

    @Override
    public Stage createStage(MatrixView points) {
        double[] factors = new double[points.rows()];
        operand.computeDiagonal(points, MatrixView.column(factors), new ScratchStack());
        Arrays.setAll(factors, j -> inverseRoot(factors[j]));
        return new Cosines(operand.createStage(points), operand, MatrixView.row(factors), points.copy());
    }

    @Override
    public void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch) {
        operand.computeDiagonal(x, out, scratch);
        for (int i = 0; i < x.rows(); i++) {
            out.set(i, 0, Math.signum(out.get(i, 0)));
        }
    }

    @Override
    public KernelEvaluator equilibrate(MatrixView points) {
        return new NormalizedEvaluator(operand.equilibrate(points));
    }

    @Override
    public List<KernelEvaluator> getOperands() {
        return List.of(operand);
    }

    @Override
    public Spectrum spectrum() {
        return operand.spectrum();
    }

    private static double inverseRoot(double own) {
        if (MatrixChecks.noOverflow(own) < 0) {
            throw new IllegalArgumentException("the kernel is not positive semidefinite: k(x, x) is " + own
                    + "; use a kernel that is an inner product");
        }
        return own == 0 ? 0 : 1 / Math.sqrt(own);
    }

    private record Cosines(Stage inner, KernelEvaluator operand, MatrixView pointFactors, MatrixView points)
            implements Stage.Decorator {
        @Override
        public void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
            inner.apply(x, out, scratch);
            MatrixView own = scratch.push(x.rows(), 1);
            operand.computeDiagonal(x, own, scratch);
            for (int i = 0; i < x.rows(); i++) {
                out.scaleRow(i, inverseRoot(own.get(i, 0)));
            }
            scratch.pop();
            out.scaleColumns(pointFactors.array());
            MatrixChecks.noOverflow(out);
        }

        /** The cosine c has the gradient ∇k(x, p)/√(k(x, x)·k(p, p)) − c·∇k(x, x)/(2k(x, x)). */
        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            double own = operand.computeDiagonal(x);
            if (inverseRoot(own) > 0) {
                inner.addGradient(x, Stage.product(Stage.product(v, pointFactors.array()), inverseRoot(own)), g);
                operand.addDiagonalGradient(
                        x, -MatrixView.row(apply(x)).dot(0, MatrixView.row(v), 0) / own / 2, points, g);
            }
        }
    }
}
