package dev.mercer.model.loss;

import dev.mercer.features.FeatureMap;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.Cholesky;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.Loss;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.Batches;
import dev.mercer.model.statistics.TargetSummary;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The normal equations of ridge regression, as passes over the rows. The parameters Θ have a row (β, δb) for each target.
 * They fit (y − origin)/unit, and δb is 0 unless the intercept is free. Not thread-safe.
 */
final class RidgeSystem {
    private final FeatureMap map;
    private final Batches batches;
    private final DesignMatrix design;
    private final double penalty;
    private final Intercept intercept;
    private final TargetSummary targets;
    private final double[] origins;
    private final double[] units;
    private double objective;

    RidgeSystem(FeatureMap map, Batches batches, TargetSummary targets, double penalty, Intercept intercept) {
        this.map = map;
        this.batches = batches;
        this.penalty = penalty;
        this.intercept = intercept;
        this.targets = targets;
        this.design = new DesignMatrix(map, targets.getFirstRow(), intercept == Intercept.FITTED);
        this.origins = intercept == Intercept.NONE ? new double[targets.getMeans().length] : targets.getMeans();
        this.units = targets.getScales();
    }

    /** Returns target t of a row, as the parameters fit it. */
    double standardize(TrainingData data, int row, int t) {
        return (data.getTarget(row, t) - origins[t]) / units[t];
    }

    /** Converts a solution in the units of the targets. */
    MatrixView toParameters(MatrixView beta, MatrixView intercepts) {
        int r = map.outputs();
        MatrixView parameters = MatrixView.zeros(units.length, r + 1);
        parameters.columnRange(0, r).copyFrom(beta.transposed());
        for (int t = 0; t < units.length; t++) {
            parameters.set(t, r, intercept == Intercept.FITTED ? intercepts.get(0, t) - origins[t] : 0);
            parameters.scaleRow(t, 1 / units[t]);
        }
        return parameters;
    }

    /** Returns Xᵀw(y − XΘᵀ) − λβ, which is minus half the gradient, and sets {@link #getObjective()}. */
    MatrixView computeResidual(MatrixView parameters) {
        MatrixView total = multiplyByPenalty(parameters);
        objective = ConjugateGradient.dot(parameters, total);
        total.scale(-1);
        batches.forEach(data -> {
            double[] losses = new double[data.getRowCount()];
            total.add(
                    1, design.multiplyNormal(new RowSubset(data.x(), i -> true), parameters, (row, values, offset) -> {
                        for (int t = 0; t < units.length; t++) {
                            double error = standardize(data, row, t) - values[offset + t];
                            values[offset + t] = data.getWeight(row) * error;
                            losses[row] += values[offset + t] * error;
                        }
                    }));
            objective += Arrays.stream(losses).sum();
        });
        return total;
    }

    /** Returns the objective at the parameters of the last residual, summed over the targets. */
    double getObjective() {
        return objective;
    }

    /** Returns (XᵀwX + λI) times a direction, with no penalty on the intercept. */
    MatrixView multiply(MatrixView direction) {
        MatrixView total = multiplyByPenalty(direction);
        batches.forEach(data -> total.add(
                1, design.multiplyNormal(new RowSubset(data.x(), i -> true), direction, (row, values, offset) -> {
                    for (int t = 0; t < units.length; t++) {
                        values[offset + t] *= data.getWeight(row);
                    }
                })));
        return total;
    }

    /**
     * Returns the inverse of an approximation to the matrix, or empty if that is not positive definite.
     *
     * @param scatter approximates the upper triangle of ZᵀwZ, centred if the intercept is free; it is overwritten
     * @param featureMean the centre, as one row
     */
    Optional<UnaryOperator<MatrixView>> createPreconditioner(MatrixView scatter, MatrixView featureMean) {
        int r = map.outputs();
        scatter.addToDiagonal(penalty);
        return Cholesky.inPlace(scatter).map(factor -> residual -> {
            // Eliminating the intercept centres the features. Where it is not free, its residual is 0.
            MatrixView step = residual.copy();
            MatrixView beta = step.columnRange(0, r);
            BlockedGemm.multiplyAdd(-1, residual.columnRange(r, r + 1), featureMean, beta);
            for (int t = 0; t < units.length; t++) {
                HessianFactors.substituteForward(factor.upper(), step.array(), step.getIndex(t));
                HessianFactors.substituteBackward(factor.upper(), step.array(), step.getIndex(t));
                double change = residual.get(t, r) / targets.getWeight() - beta.dot(t, featureMean, 0);
                step.set(t, r, intercept == Intercept.FITTED ? change : 0);
            }
            return step;
        });
    }

    RidgeCoefficients toCoefficients(MatrixView parameters) {
        int r = map.outputs();
        MatrixView columns = parameters.transposed().copy();
        columns.scaleColumns(units);
        columns.rowRange(r, r + 1).addToRows(1, origins);
        return new RidgeCoefficients(
                map,
                columns.rowRange(0, r),
                columns.rowRange(r, r + 1),
                targets.getRange(),
                new FitMetadata(
                        Loss.squared(), penalty, intercept, TrainingData.findMinDeviation(targets.getDeviations())));
    }

    private MatrixView multiplyByPenalty(MatrixView parameters) {
        MatrixView product = MatrixView.zeros(parameters.rows(), parameters.columns());
        product.columnRange(0, map.outputs()).add(penalty, parameters.columnRange(0, map.outputs()));
        return product;
    }
}
