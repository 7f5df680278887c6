package dev.mercer.evaluation.refinement;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.Loss;
import dev.mercer.model.loss.LossFunction;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;

/** A loss on standardized targets, or on class indices, so that one set of learning rates suits all data. */
final class Objective {
    /** Limits a standardized target, so that the square of a gradient cannot overflow. */
    private static final double MAX_TARGET = 1e9;

    final LossFunction function;

    private final Loss loss;
    private final int[] classes;
    private final double mean;
    private final double deviation;

    /** Takes the classes, or the mean and standard deviation of the targets, from these rows. */
    Objective(Loss loss, TrainingData training) {
        ColumnMoments moments =
                ColumnMoments.of(TargetOutliers.remove(training, loss).y().column(0));
        this.loss = loss;
        this.classes = training.getClasses();
        this.mean = moments.mean();
        this.deviation = moments.deviation();
        this.function = LossFunction.inUnitsOf(loss, classes.length, deviation);
    }

    /** Under the Huber loss outliers still pull on a flexible map, so they are left to the final solve for the weights. */
    TrainingRows encodeForTraining(TrainingData data) {
        return encode(loss.kind() == Loss.Kind.HUBER ? TargetOutliers.remove(data, loss) : data);
    }

    TrainingRows encode(TrainingData data) {
        double meanWeight = data.getTotalWeight() / data.getRowCount();
        double[] targets = data.y().column(0);
        double[] weights = new double[targets.length];
        for (int i = 0; i < targets.length; i++) {
            weights[i] = data.getWeight(i) / meanWeight;
            if (data.isLabelled()) {
                int index = Arrays.binarySearch(classes, (int) targets[i]);
                targets[i] = Math.max(0, index);
                weights[i] *= index < 0 ? 0 : 1;
            } else {
                targets[i] = Math.max(-MAX_TARGET, Math.min(MAX_TARGET, (targets[i] - mean) / deviation));
            }
        }
        return new TrainingRows(MatrixView.of(data.x()), targets, weights);
    }

    /** Returns the initial intercepts: 0 for regression, and the log odds or log frequencies of the classes. */
    double[] computeIntercepts(TrainingRows rows) {
        if (classes.length == 0) {
            return new double[1];
        }
        double[] logarithms = new double[classes.length];
        for (int i = 0; i < rows.targets().length; i++) {
            logarithms[(int) rows.targets()[i]] += rows.weights()[i];
        }
        Arrays.setAll(logarithms, c -> StrictMath.log1p(logarithms[c]));
        return classes.length == 2 ? new double[] {logarithms[1] - logarithms[0]} : logarithms;
    }
}
