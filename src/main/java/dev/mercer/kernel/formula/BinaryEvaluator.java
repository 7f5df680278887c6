package dev.mercer.kernel.formula;

import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.SumStage;
import java.util.List;

/** The sum or the product of two kernels on rows of {@code inputs} columns. */
record BinaryEvaluator(boolean product, KernelEvaluator first, KernelEvaluator second, int inputs)
        implements KernelEvaluator {
    private static final int ROWS_COMPARED = 15;

    @Override
    public double value(double[] x, double[] y) {
        double a = first.value(x, y);
        double b = second.value(x, y);
        return MatrixChecks.noOverflow(product ? a * b : a + b);
    }

    @Override
    public Stage createStage(MatrixView points) {
        return new Both(product, first.createStage(points), second.createStage(points));
    }

    @Override
    public void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch) {
        first.computeDiagonal(x, out, scratch);
        MatrixView other = scratch.push(x.rows(), 1);
        second.computeDiagonal(x, other, scratch);
        combine(product, other, out);
        scratch.pop();
    }

    @Override
    public void addDiagonalGradient(double[] x, double weight, MatrixView points, double[] g) {
        first.addDiagonalGradient(x, product ? weight * second.computeDiagonal(x) : weight, points, g);
        second.addDiagonalGradient(x, product ? weight * first.computeDiagonal(x) : weight, points, g);
    }

    @Override
    public KernelEvaluator equilibrate(MatrixView points) {
        return new BinaryEvaluator(product, first.equilibrate(points), second.equilibrate(points), inputs);
    }

    @Override
    public List<KernelEvaluator> getOperands() {
        return List.of(first, second);
    }

    @Override
    public void checkColumnPrecision(MatrixView points) {
        KernelEvaluator.super.checkColumnPrecision(points);
        if (!product && (swamps(first, second, points) || swamps(second, first, points))) {
            throw new IllegalArgumentException(
                    "a linear or polynomial term of the sum is so large on these rows that the other"
                            + " term would be lost to rounding; use standardized()");
        }
    }

    /** Whether the first term dwarfs the second on most rows through their size, which leaves its k(x, x) uneven. */
    private static boolean swamps(KernelEvaluator large, KernelEvaluator small, MatrixView points) {
        int count = Math.min(points.rows(), ROWS_COMPARED);
        int swamped = 0;
        double firstSize = 0;
        boolean uneven = false;
        for (int i = 0; i < count; i++) {
            double[] row = points.rowRange(i, i + 1).toMatrix().array();
            double size = large.value(row, row);
            double other = small.value(row, row);
            firstSize = i == 0 ? size : firstSize;
            uneven |= size != firstSize;
            swamped += other > 0 && other < PolynomialEvaluator.SMALLEST_SHARE * size ? 1 : 0;
        }
        return uneven && 2 * swamped > count;
    }

    /** A product adds one frequency from each spectrum; a sum picks a spectrum in proportion to its κ(0). */
    @Override
    public Spectrum spectrum() {
        Spectrum a = first.spectrum();
        Spectrum b = second.spectrum();
        if (product) {
            return Spectrum.ofProduct(a, b);
        }
        double[] origin = new double[inputs];
        double share = first.value(origin, origin) / value(origin, origin);
        return Spectrum.ofSum(a, b, share);
    }

    private static void combine(boolean product, MatrixView other, MatrixView out) {
        if (product) {
            out.multiplyEntries(other);
        } else {
            out.add(1, other);
        }
    }

    private record Both(boolean product, Stage inner, Stage second) implements Stage.Decorator {
        @Override
        public long coefficients() {
            return inner.coefficients() + second.coefficients();
        }

        /** The weights apply to each term of a sum separately, so each can run in float32. */
        @Override
        public Stage dot(double[] weights, double intercept) {
            return product
                    ? Decorator.super.dot(weights, intercept)
                    : new SumStage(List.of(inner.dot(weights, intercept), second.dot(weights, 0)));
        }

        @Override
        public void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
            inner.apply(x, out, scratch);
            MatrixView other = scratch.push(out.rows(), out.columns());
            second.apply(x, other, scratch);
            combine(product, other, out);
            scratch.pop();
            MatrixChecks.noOverflow(out);
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            inner.addGradient(x, product ? Stage.product(v, second.apply(x)) : v, g);
            second.addGradient(x, product ? Stage.product(v, inner.apply(x)) : v, g);
        }
    }
}
