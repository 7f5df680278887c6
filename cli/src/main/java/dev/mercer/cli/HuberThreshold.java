package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import dev.mercer.cli.data.RowSampler;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.Spread;
import dev.mercer.evaluation.Tuner;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import java.util.Arrays;

/**
 * The default threshold of {@code --huber}: a high quantile of a small robust model's absolute residuals. Nine rows in ten
 * then count as under the squared loss, even where the noise is skewed or heteroscedastic. The target's own deviation is
 * too large a threshold where the inputs explain most of it, since an outlier still acts as an error of that size.
 */
final class HuberThreshold {
    private static final double RESIDUAL_QUANTILE = 0.9;

    /** In robust deviations of the target. Keeps the threshold positive where the residuals vanish. */
    private static final double MIN_THRESHOLD = 0.01;

    /** In robust deviations of the target. Applies where more than a tenth of the rows are outliers. */
    private static final double MAX_THRESHOLD = 2;

    /** 1/Φ⁻¹(¾): the standard deviation of a normal distribution over its median absolute deviation. */
    private static final double NORMAL_MAD_FACTOR = 1.482602218505602;

    private static final int MAX_PILOT_ROWS = 4000;
    private static final int PILOT_FEATURES = 64;
    private static final int PILOT_REFINEMENT_STEPS = 300;

    private HuberThreshold() {}

    /** Returns a positive, finite threshold from a sample of the rows. */
    static double estimateThreshold(Examples examples) {
        Matrix x = RowSampler.sampleRows(examples.inputs(), MAX_PILOT_ROWS);
        double[] y = RowSampler.sampleRows(examples.target(), MAX_PILOT_ROWS).column(0);
        double deviation = estimateDeviation(y);
        double[] predictions = Tuner.of(PILOT_FEATURES)
                .kernel(KernelFamily.GAUSSIAN)
                .loss(Loss.huber(deviation))
                .refinementSteps(PILOT_REFINEMENT_STEPS)
                .reportSeeds(1)
                .exactRows(0)
                .fit(x, y)
                .model()
                .predict(x);
        double[] residuals = new double[y.length];
        Arrays.setAll(residuals, i -> Math.min(Math.abs(y[i] - predictions[i]), MAX_THRESHOLD * deviation));
        return Math.max(MIN_THRESHOLD * deviation, Spread.of(residuals).quantile(RESIDUAL_QUANTILE));
    }

    /**
     * Returns 1.4826 times the median of the nonzero |yᵢ − median(y)|, or 1 if there is none. Omitting the zeros keeps it
     * positive where most targets are tied.
     */
    static double estimateDeviation(double[] targets) {
        double median = Spread.of(targets).median();
        double[] deviations = Arrays.stream(targets)
                .map(target -> Math.min(Math.abs(target - median), Double.MAX_VALUE / 4))
                .filter(deviation -> deviation > 0)
                .toArray();
        return deviations.length == 0
                ? 1
                : NORMAL_MAD_FACTOR * Spread.of(deviations).median();
    }
}
