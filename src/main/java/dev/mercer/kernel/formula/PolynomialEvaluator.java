package dev.mercer.kernel.formula;

import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;

/** (scale·x·y + offset)^degree. */
record PolynomialEvaluator(int degree, double scale, double offset, AffineColumnTransform coordinates)
        implements KernelEvaluator {
    /** Ten times the cut-off below which a Nyström map takes a direction for rounding noise. */
    static final double SMALLEST_SHARE = 1e-11;

    /** A column is centred if its median is this many spreads from 0, and rescaled if its spread is this many units. */
    private static final double MAX_BALANCED_RATIO = 8;

    @Override
    public double value(double[] x, double[] y) {
        double dot = MatrixView.row(coordinates.convert(x)).dot(0, MatrixView.row(coordinates.convert(y)), 0);
        return MatrixChecks.noOverflow(StrictMath.pow(scale * dot + offset, degree));
    }

    @Override
    public Stage createStage(MatrixView points) {
        MatrixView offsets = MatrixView.zeros(1, points.rows());
        offsets.fill(offset);
        return coordinates.then(new Powers(this, coordinates.pack(points), offsets));
    }

    @Override
    public void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch) {
        MatrixView u = scratch.push(x.rows(), coordinates.outputs());
        coordinates.apply(x, u, scratch);
        for (int i = 0; i < x.rows(); i++) {
            double base = scale * u.squaredNorm(i) + offset;
            double power = base;
            for (int exponent = 1; exponent < degree; exponent++) {
                power *= base;
            }
            out.set(i, 0, power);
        }
        scratch.pop();
    }

    /** k is symmetric, so its two arguments add the same gradient. */
    @Override
    public void addDiagonalGradient(double[] x, double weight, MatrixView points, double[] g) {
        createStage(MatrixView.row(x)).addGradient(x, new double[] {2 * weight}, g);
    }

    /** The kernel sees a column only through the share of scale·‖x‖² + offset that its variation makes up. */
    @Override
    public void checkColumnPrecision(MatrixView points) {
        MatrixView p = coordinates.convert(points);
        double[] sizes = new double[p.rows()];
        Arrays.setAll(sizes, i -> p.squaredNorm(i) + offset / scale);
        for (int k = 0; k < p.columns(); k++) {
            double[] column = p.columnRange(k, k + 1).toMatrix().array();
            double centre = median(column.clone(), column.length);
            double[] shares = new double[column.length];
            int varying = 0;
            for (int i = 0; i < column.length; i++) {
                if (column[i] != centre) {
                    shares[varying++] = (column[i] - centre) * (column[i] - centre) / sizes[i];
                }
            }
            if (varying > 0 && median(shares, varying) < SMALLEST_SHARE) {
                throw new IllegalArgumentException(
                        "column " + coordinates.column(k) + " varies too little beside the size of"
                                + " the rows, so a linear or polynomial kernel would lose it to rounding; use standardized(), and an offset near the scale");
            }
        }
    }

    /**
     * The unit is √(offset/scale), at which all degrees are of one size, or without an offset the least spread. No
     * column is enlarged: terms that are small because of the scale parameter are the user's choice.
     */
    @Override
    public KernelEvaluator equilibrate(MatrixView points) {
        MatrixView p = coordinates.convert(points);
        int d = p.columns();
        double[] centres = new double[d];
        double[] spreads = new double[d];
        for (int k = 0; k < d; k++) {
            double[] column = p.columnRange(k, k + 1).toMatrix().array();
            double centre = median(column, column.length);
            double[] deviations = Arrays.stream(column)
                    .map(v -> Math.abs(v - centre))
                    .filter(v -> v > 0)
                    .toArray();
            centres[k] = centre;
            spreads[k] = deviations.length > 0 ? median(deviations, deviations.length) : 0;
        }
        double unit = offset > 0
                ? Math.sqrt(offset / scale)
                : Arrays.stream(spreads).filter(s -> s > 0).min().orElse(1);
        double[] originsThenUnits = new double[2 * d];
        boolean changed = false;
        for (int k = 0; k < d; k++) {
            boolean large = spreads[k] > MAX_BALANCED_RATIO * unit;
            boolean shifted =
                    Math.abs(centres[k]) > MAX_BALANCED_RATIO * Math.min(spreads[k], offset > 0 ? unit : spreads[k]);
            originsThenUnits[k] = shifted ? centres[k] : 0;
            originsThenUnits[d + k] = large ? spreads[k] / unit : 1;
            changed |= large || shifted;
        }
        return changed ? new PolynomialEvaluator(degree, scale, offset, coordinates.rescaled(originsThenUnits)) : this;
    }

    private static double median(double[] values, int count) {
        Arrays.sort(values, 0, count);
        return values[count / 2];
    }

    private record Powers(PolynomialEvaluator formula, PackedMatrix panels, MatrixView offsets)
            implements Stage.PackedMatrixStage {
        @Override
        public void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
            panels.multiplyAdd(offsets, formula.scale, x, out, scratch);
            if (formula.degree > 1) {
                MatrixView base = scratch.push(out.rows(), out.columns());
                base.copyFrom(out);
                for (int power = 1; power < formula.degree; power++) {
                    out.multiplyEntries(base);
                }
                scratch.pop();
            }
            MatrixChecks.noOverflow(out);
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            double[] slopes = new double[v.length];
            panels.multiplyAdd(offsets, formula.scale, MatrixView.row(x), MatrixView.row(slopes), new ScratchStack());
            Arrays.setAll(
                    slopes, j -> v[j] * formula.degree * formula.scale * StrictMath.pow(slopes[j], formula.degree - 1));
            panels.addTimes(slopes, g);
        }
    }
}
