package dev.mercer.model.statistics;

import dev.mercer.features.InputRange;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;

/** The moments of the targets and the range of the inputs, over batches of rows. Mutable. */
public final class TargetSummary {
    private double weight;
    private double[] means;
    private double[] variances;
    private double[] magnitudes;
    private InputRange range;
    private Matrix firstRow;

    /** Adds a batch of one or more rows, by the update of Chan, Golub and LeVeque. Returns this. */
    public TargetSummary add(TrainingData data) {
        double added = data.getTotalWeight();
        double[] addedMeans = data.computeTargetMeans();
        double[] deviations = data.computeTargetDeviations();
        if (weight == 0) {
            means = addedMeans;
            variances = new double[means.length];
            magnitudes = new double[means.length];
            range = data.getSummary().range();
            firstRow = data.x().selectRows(0);
        }
        weight = Checks.finite("the total weight", weight + added);
        double fraction = added / weight;
        for (int t = 0; t < means.length; t++) {
            double gap = addedMeans[t] - means[t];
            for (int i = 0; i < data.getRowCount(); i++) {
                magnitudes[t] = Math.max(magnitudes[t], Math.abs(data.getTarget(i, t)));
            }
            means[t] += fraction * gap;
            variances[t] += fraction * (deviations[t] * deviations[t] - variances[t] + (1 - fraction) * gap * gap);
        }
        range = range.union(data.getSummary().range());
        return this;
    }

    /** Returns the total weight. */
    public double getWeight() {
        return weight;
    }

    /** Returns the weighted mean of each target, without copying them. */
    public double[] getMeans() {
        return means;
    }

    /** Returns the weighted standard deviation of each target, which is not finite if its variance overflows. */
    public double[] getDeviations() {
        return Arrays.stream(variances).map(Math::sqrt).toArray();
    }

    /** Returns a positive scale for each target: its deviation, or its largest magnitude if that is 0 or overflows. */
    public double[] getScales() {
        double[] scales = getDeviations();
        Arrays.setAll(
                scales,
                t -> scales[t] > 0 && Double.isFinite(scales[t])
                        ? scales[t]
                        : Math.max(Double.MIN_NORMAL, magnitudes[t]));
        return scales;
    }

    /** Returns the range of the inputs. */
    public InputRange getRange() {
        return range;
    }

    /** Returns a copy of the first row of inputs. */
    public Matrix getFirstRow() {
        return firstRow;
    }
}
