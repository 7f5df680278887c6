package dev.mercer.cli.score;

import dev.mercer.evaluation.TuningReport.Measure;
import dev.mercer.model.Loss;
import java.util.List;
import java.util.OptionalDouble;

/** Accumulates the weighted errors of a regression model, in bounded memory. */
public final class RegressionScorer {
    private final Loss loss;
    private final WeightedMoments targets = new WeightedMoments();
    private final TargetHistogram histogram = new TargetHistogram();
    private double squaredErrorSum;
    private double lossSum;
    private double coveredWeight;

    /** Creates a scorer for a squared, Huber or quantile loss. */
    public RegressionScorer(Loss loss) {
        this.loss = loss;
    }

    /** Adds a row of positive weight. */
    public void addRow(double target, double prediction, double weight) {
        double residual = target - prediction;
        targets.addValue(target, weight);
        squaredErrorSum += weight * residual * residual;
        if (loss.kind() != Loss.Kind.SQUARED) {
            histogram.addValue(target, weight);
            lossSum += weight * computeLoss(residual);
            coveredWeight += residual <= 0 ? weight : 0;
        }
    }

    /** Returns the measure of the loss, and then the others. At least one row must have been added. */
    public List<Score> computeScores() {
        double weight = targets.weight;
        Score rmse = Score.of(Measure.RMSE, Math.sqrt(squaredErrorSum / weight), Math.sqrt(targets.scatter / weight));
        if (loss.kind() == Loss.Kind.SQUARED) {
            return List.of(rmse);
        }
        double model = lossSum / weight;
        double constant = histogram.minimizeLoss(this::computeLoss, this::computeDerivative) / weight;
        if (loss.kind() == Loss.Kind.HUBER) {
            return List.of(Score.of(Measure.HUBER_LOSS, Math.sqrt(model), Math.sqrt(constant)), rmse);
        }
        Score coverage = new Score("coverage", "coverage", coveredWeight / weight, OptionalDouble.empty());
        return List.of(Score.of(Measure.PINBALL_LOSS, model, constant), coverage, rmse);
    }

    /** With g = {@link #computeDerivative}, the pinball loss is g·u, and the Huber loss is g·(u − g/4). */
    private double computeLoss(double residual) {
        double derivative = computeDerivative(residual);
        return derivative * (loss.kind() == Loss.Kind.HUBER ? residual - derivative / 4 : residual);
    }

    private double computeDerivative(double residual) {
        double parameter = loss.parameter();
        if (loss.kind() == Loss.Kind.HUBER) {
            return 2 * Math.max(-parameter, Math.min(parameter, residual));
        }
        return residual > 0 ? parameter : parameter - 1;
    }
}
