package dev.mercer.evaluation.refinement;

import dev.mercer.model.Loss;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Keeps outlying targets away from those steps of a robust fit that are based on squared errors. */
public final class TargetOutliers {
    private static final double TAIL_FRACTION = 0.025;

    private TargetOutliers() {}

    /** Removes the outlying rows under the Huber and quantile losses, and none under the others. */
    public static TrainingData remove(TrainingData data, Loss loss) {
        return data.isLabelled() || loss.equals(Loss.squared()) ? data : data.selectRows(findInliers(data));
    }

    /**
     * Returns the indices of all rows but those whose targets lie outside the central 95% by more than half its width, which
     * is 4σ from the mean of a normal distribution. If only the tails vary, no row is an outlier.
     */
    public static int[] findInliers(TrainingData data) {
        double[] y = data.y().column(0);
        double[] sorted = Arrays.stream(y).sorted().toArray();
        int tail = (int) (TAIL_FRACTION * y.length);
        double lowest = sorted[tail];
        double highest = sorted[y.length - 1 - tail];
        double margin = highest / 2 - lowest / 2;
        return IntStream.range(0, y.length)
                .filter(i -> margin == 0 || (y[i] >= lowest - margin && y[i] <= highest + margin))
                .toArray();
    }
}
