package dev.mercer.evaluation.tuning;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.Scaling;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;

/**
 * The exact features of the linear kernel on the standardized columns that vary. With a landmark one deviation along
 * each axis, W = I and z(x) is the standardized row. With fewer rows than columns the ridge solution lies in the span of
 * the rows, so they are the landmarks and no d × d matrix is formed.
 */
public final class LinearFeatures implements FeatureSpec {
    @Override
    public FeatureMap fit(Matrix x) {
        return fit(x, ColumnSummary.of(x));
    }

    @Override
    public FeatureMap fit(Matrix sample, ColumnSummary summary) {
        int[] columns = ConstantColumns.findVarying(sample.columns(), ConstantColumns.find(summary));
        if (columns.length == 0) {
            return ConstantColumns.CONSTANT_FEATURE.fit(sample, summary);
        }
        Kernel kernel = columns.length == sample.columns()
                ? Kernel.linear()
                : Kernel.linear().onColumns(columns);
        boolean wide = sample.rows() == summary.count() && sample.rows() < columns.length;
        Matrix landmarks = wide ? sample : createAxes(summary.scaling(), columns);
        return Nystrom.of(kernel, Landmarks.given(landmarks)).standardized().fit(sample, summary);
    }

    /** The map draws no random numbers. */
    @Override
    public FeatureSpec seed(long seed) {
        return this;
    }

    @Override
    public String toString() {
        return "standardized columns";
    }

    private static Matrix createAxes(Scaling scaling, int[] columns) {
        double[] deviations = scaling.deviations();
        return Matrix.of(Arrays.stream(columns)
                .mapToObj(j -> {
                    double[] axis = scaling.means();
                    axis[j] += deviations[j];
                    return axis;
                })
                .toArray(double[][]::new));
    }
}
