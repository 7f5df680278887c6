package dev.mercer.model.loss;

import dev.mercer.features.FeatureMap;
import dev.mercer.internal.Checks;
import dev.mercer.internal.HeapChecks;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.statistics.KernelDiagonalCheck;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;

/** Training rows that are all in memory. */
final class InMemoryRows implements TrainingRows {
    /** The number of n × t arrays that a solve holds. */
    private static final int SCORE_ARRAY_COUNT = 5;

    private final TrainingData data;
    private final DesignMatrix design;
    private final Totals totals;

    /** Divided by their mean. */
    private final double[] weights;

    InMemoryRows(FeatureMap map, TrainingData data, boolean hasIntercept) {
        double meanWeight = data.getTotalWeight() / data.getRowCount();
        Checks.requireSize("x", data.x().columns(), map.inputs(), "columns");
        KernelDiagonalCheck.check(map.exactKernel(), data);
        HeapChecks.checkMatrices(
                "the Newton solver", SCORE_ARRAY_COUNT, data.getRowCount(), data.getTargetCount(), "use fewer rows");
        this.data = data;
        this.design = new DesignMatrix(map, data.x(), hasIntercept);
        this.weights = new double[data.getRowCount()];
        Arrays.setAll(weights, i -> data.getWeight(i) / meanWeight);
        int[] classes = data.getClasses();
        double[] classWeights = new double[classes.length];
        for (int i = 0; i < weights.length && data.isLabelled(); i++) {
            classWeights[Arrays.binarySearch(classes, (int) data.y().get(i, 0))] += weights[i];
        }
        double deviation = data.isLabelled() ? 1 : data.computeMinTargetDeviation();
        this.totals = new Totals(meanWeight, data.getSummary().range(), deviation, classes, classWeights);
    }

    @Override
    public long getRowCount() {
        return data.getRowCount();
    }

    @Override
    public Totals getTotals() {
        return totals;
    }

    @Override
    public DesignMatrix getDesign() {
        return design;
    }

    @Override
    public Matrix getTargets() {
        return data.y();
    }

    @Override
    public RowObjective createObjective(int targetIndex, TargetEncoder encoder, double[] intercepts) {
        double[] targets =
                Arrays.stream(data.y().column(targetIndex)).map(encoder::encode).toArray();
        return new InMemoryObjective(design, targets, weights, intercepts);
    }
}
