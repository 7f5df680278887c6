package dev.mercer.kernel.formula;

import dev.mercer.kernel.KernelFunction;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.ToDoubleFunction;

/** A user's own function. It gets fresh copies of both rows for each call, so it cannot damage a fitted map. */
record FunctionEvaluator(KernelFunction function, AffineColumnTransform coordinates) implements KernelEvaluator {
    /** Rounding and truncation balance at ∛ε = 6e-6 length scales, and the points span several of those. */
    private static final double STEP = 1e-6;

    @Override
    public double value(double[] x, double[] y) {
        return call(function, coordinates.convert(x), coordinates.convert(y));
    }

    @Override
    public Stage createStage(MatrixView points) {
        return coordinates.then(new Calls(function, coordinates.convert(points)));
    }

    @Override
    public void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch) {
        for (int i = 0; i < x.rows(); i++) {
            double[] row = x.rowRange(i, i + 1).toMatrix().array();
            out.set(i, 0, value(row, row));
        }
    }

    @Override
    public void addDiagonalGradient(double[] x, double weight, MatrixView points, double[] g) {
        double[] slopes = differences(
                u -> weight * call(function, u.clone(), u.clone()),
                coordinates.convert(x),
                coordinates.convert(points));
        coordinates.addGradient(x, slopes, g);
    }

    /**
     * Central differences. The points' range gives each column its scale, or max(1, |uₖ|) where they are all alike. The
     * divisor is the step as it was rounded.
     */
    private static double[] differences(ToDoubleFunction<double[]> f, double[] u, MatrixView points) {
        double[] slopes = new double[u.length];
        double[] moved = u.clone();
        for (int k = 0; k < u.length; k++) {
            DoubleSummaryStatistics column = Arrays.stream(
                            points.columnRange(k, k + 1).toMatrix().array())
                    .summaryStatistics();
            double range = column.getMax() - column.getMin();
            double step = Math.max(Math.ulp(u[k]), STEP * (range > 0 ? range : Math.max(1, Math.abs(u[k]))));
            moved[k] = u[k] + step;
            double above = f.applyAsDouble(moved);
            moved[k] = u[k] - step;
            slopes[k] = (above - f.applyAsDouble(moved)) / ((u[k] + step) - moved[k]);
            moved[k] = u[k];
        }
        return slopes;
    }

    private static double call(KernelFunction function, double[] x, double[] y) {
        double value = function.value(x, y);
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException("the kernel function gave " + value + " for " + Arrays.toString(x)
                    + " and " + Arrays.toString(y) + "; make it finite for all rows");
        }
        return value;
    }

    private record Calls(KernelFunction function, MatrixView points) implements Stage {
        @Override
        public int outputs() {
            return points.rows();
        }

        @Override
        public long coefficients() {
            return (long) points.rows() * points.columns();
        }

        @Override
        public void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
            double[] row = new double[points.columns()];
            double[] point = new double[points.columns()];
            for (int i = 0; i < x.rows(); i++) {
                for (int j = 0; j < points.rows(); j++) {
                    System.arraycopy(x.array(), x.getIndex(i), row, 0, row.length);
                    System.arraycopy(points.array(), points.getIndex(j), point, 0, point.length);
                    out.set(i, j, call(function, row, point));
                }
            }
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            MatrixView.row(g)
                    .addToRows(1, differences(u -> MatrixView.row(apply(u)).dot(0, MatrixView.row(v), 0), x, points));
        }
    }
}
