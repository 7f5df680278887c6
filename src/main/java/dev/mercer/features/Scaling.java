package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.formula.AffineColumnTransform;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;

/** Standardization of inputs: column j becomes (xⱼ − meanⱼ)/deviationⱼ. Immutable. */
public final class Scaling {
    private final double[] means;
    private final double[] deviations;

    private Scaling(double[] means, double[] deviations) {
        Checks.requireSize(
                "deviations", deviations.length, Checks.requirePositive("the number of means", means.length), "values");
        this.means = Checks.finite("means", means);
        this.deviations = deviations;
        for (int j = 0; j < deviations.length; j++) {
            if (!(deviations[j] > 0 && Double.isFinite(deviations[j]))) {
                Checks.positive("the standard deviation of column " + j, deviations[j]);
            }
        }
    }

    /** The scaling with these means and positive deviations. */
    public static Scaling of(double[] means, double[] deviations) {
        return new Scaling(means.clone(), deviations.clone());
    }

    /** The scaling that {@link ColumnSummary#scaling()} learns from x. */
    public static Scaling fit(Matrix x) {
        return ColumnSummary.of(x).scaling();
    }

    /** The scaling that changes nothing. */
    public static Scaling none(int columns) {
        Checks.requirePositive("the number of columns", columns);
        return new Scaling(new double[columns], DoubleArrays.ones(columns));
    }

    /** The number of columns. */
    public int columns() {
        return means.length;
    }

    /** What is subtracted from each column. */
    public double[] means() {
        return means.clone();
    }

    /** What each column is then divided by. */
    public double[] deviations() {
        return deviations.clone();
    }

    /** The rows of x, standardized. A value that overflows is refused. */
    public Matrix transform(Matrix x) {
        Matrix standardized = new StageExecutor(columns(), AffineColumnTransform.of(means, deviations)).run(x);
        return MatrixChecks.requireFiniteNonEmpty("x, once standardized,", standardized);
    }

    /** The kernel on raw rows that equals the given one on standardized rows. */
    public Kernel onRawRows(Kernel kernel) {
        return equals(none(columns())) ? kernel : kernel.onRescaled(means, deviations);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Scaling that
                && Arrays.equals(means, that.means)
                && Arrays.equals(deviations, that.deviations);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(means) + Arrays.hashCode(deviations);
    }

    @Override
    public String toString() {
        return "means " + Arrays.toString(means) + ", deviations " + Arrays.toString(deviations);
    }
}
