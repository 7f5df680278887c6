package dev.mercer.evaluation.refinement;

import dev.mercer.features.Scaling;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/**
 * The mean and standard deviation of one column, whose variance may overflow or underflow a double.
 *
 * @param deviation 1 for a constant column, as in {@link Scaling}
 */
public record ColumnMoments(double mean, double deviation) {
    /** Computes the moments of one or more finite values in units of a power of two, which adds no rounding error. */
    public static ColumnMoments of(double[] values) {
        int exponent = Math.getExponent(MatrixView.row(values).largestMagnitude());
        double[] scaled =
                Arrays.stream(values).map(value -> Math.scalb(value, -exponent)).toArray();
        Scaling scaling = Scaling.fit(Matrix.wrap(scaled, scaled.length, 1));
        double deviation = scaling.deviations()[0];
        DoubleSummaryStatistics range = Arrays.stream(scaled).summaryStatistics();
        boolean isConstant = deviation > range.getMax() - range.getMin();
        return new ColumnMoments(
                Math.scalb(scaling.means()[0], exponent),
                isConstant ? 1 : Math.max(Double.MIN_VALUE, Math.scalb(deviation, exponent)));
    }
}
