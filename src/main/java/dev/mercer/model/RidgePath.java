package dev.mercer.model;

import static dev.mercer.internal.Precision.ROOT_EPSILON;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.ridge.EigenbasisProjection;
import dev.mercer.model.ridge.LeaveOneOut;
import dev.mercer.model.ridge.NormalEquations;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.solver.Eigenbasis;

/**
 * Ridge regression for every penalty, from {@link RidgeStatistics#path()}. Immutable.
 *
 * <p>The normal equations (A + λI)β = c are decomposed once, as A = VEVᵀ. Then β = V(E + λI)⁻¹Vᵀc costs O(r²) for each
 * penalty, and generalized cross-validation O(r). Errors are weighted means of squares, summed over the targets. Both
 * kinds of cross-validation take the map as fixed and the rows as independent; for rows in time order, validate on
 * later rows instead.
 */
public final class RidgePath {
    private final NormalEquations equations;
    private final Eigenbasis basis;
    /** Vᵀc. */
    private final MatrixView targets;
    /** Vᵀz̄. */
    private final MatrixView mean;
    /**
     * Whether the features fit every row at λ = 0. The residuals and n less the degrees of freedom are then O(λ), and are
     * summed from the factors λ/(eⱼ + λ), since a difference would cancel.
     */
    private final boolean saturated;

    RidgePath(NormalEquations equations) {
        this.equations = equations;
        this.basis = equations.eigenbasis();
        this.targets = basis.coordinates(equations.c);
        this.mean = basis.coordinates(equations.featureMean.transposed());
        int rank = equations.intercept == Intercept.FITTED ? 1 : 0;
        for (int j = 0; j < basis.size(); j++) {
            rank += basis.inverse(j, 0) > 0 ? 1 : 0;
        }
        // A decayed count can equal the rank by coincidence, so the loss must vanish too.
        this.saturated = rank == equations.count && subtractExplainedLoss(0) <= ROOT_EPSILON * equations.initialLoss;
    }

    /** The model of the one target at this penalty. */
    public RidgeModel model(double penalty) {
        return RidgeModel.from(solve(penalty));
    }

    /** The model of all targets at this penalty. */
    public MultiRidgeModel multiModel(double penalty) {
        return MultiRidgeModel.from(solve(penalty));
    }

    /** The trace of the matrix that takes targets to fitted values: Σ eⱼ/(eⱼ + λ), plus the intercept's share. */
    public double degreesOfFreedom(double penalty) {
        Checks.nonNegative("the penalty", penalty);
        double trace = equations.intercept == Intercept.NONE ? 0 : 1;
        for (int j = 0; j < basis.size(); j++) {
            trace += (basis.value(j) - computeOverlap(j)) * basis.inverse(j, penalty);
        }
        return trace;
    }

    /** The mean squared error on the training rows, to within about r·ε of that at β = 0. */
    public double trainingError(double penalty) {
        Checks.nonNegative("the penalty", penalty);
        if (!saturated) {
            return subtractExplainedLoss(penalty) / equations.weight;
        }
        double loss = 0;
        for (int j = 0; j < basis.size(); j++) {
            double shrinkage = penalty * basis.inverse(j, penalty);
            loss += targets.squaredNorm(j) * basis.inverse(j, 0) * shrinkage * shrinkage;
        }
        return loss / equations.weight;
    }

    /** Where the intercept is the mean, the features fit part of that constant a second time. */
    private double computeOverlap(int j) {
        return equations.intercept == Intercept.MEAN ? equations.weight * mean.squaredNorm(j) : 0;
    }

    private double subtractExplainedLoss(double penalty) {
        double loss = equations.initialLoss;
        for (int j = 0; j < basis.size(); j++) {
            // −2β·c + βᵀAβ, one direction at a time
            double inverse = basis.inverse(j, penalty);
            loss -= targets.squaredNorm(j) * inverse * (2 - basis.value(j) * inverse);
        }
        return Math.max(0, loss);
    }

    /**
     * The training error over (1 − degrees of freedom/n)² (Golub, Heath and Wahba 1979), which estimates the error on
     * new rows without another pass over the old. It is infinite where the model interpolates.
     */
    public double generalizedCrossValidation(double penalty) {
        double free = freeShare(penalty);
        return free > 0 ? trainingError(penalty) / (free * free) : Double.POSITIVE_INFINITY;
    }

    /**
     * For each penalty, the mean squared error in predicting each row from all the others. It is exact, and costs one
     * pass over the rows, which must be those of the statistics, or two if a leverage is near 1. It is infinite where the
     * penalty is 0, or lost in rounding, and the model interpolates a row.
     */
    public double[] leaveOneOut(Matrix x, double[] y, double[] penalties) {
        return leaveOneOut(TrainingData.of(x, y), penalties);
    }

    /** As {@link #leaveOneOut(Matrix, double[], double[])}, with the weights that the statistics were given. */
    public double[] leaveOneOut(Matrix x, double[] y, double[] weights, double[] penalties) {
        return leaveOneOut(TrainingData.of(x, y).withWeights(weights), penalties);
    }

    /** As {@link #leaveOneOut(Matrix, double[], double[])}, with a column of y for each target. */
    public double[] leaveOneOut(Matrix x, Matrix y, double[] penalties) {
        return leaveOneOut(TrainingData.of(x, y), penalties);
    }

    /** The uncertainty of {@link #model} at this penalty, which is above 0. */
    public PredictiveVariance variance(double penalty) {
        Checks.requireSize("a predictive variance's statistics", targets.columns(), 1, "targets");
        double free = freeShare(Checks.positive("the penalty", penalty));
        if (free <= 0) {
            throw new IllegalArgumentException("at a penalty of " + penalty
                    + " the model interpolates, so its noise is unknown; raise the penalty");
        }
        double noise = trainingError(penalty) * equations.weight / (free * equations.count);
        return new PredictiveVariance(new EigenbasisProjection(equations, basis), penalty, noise);
    }

    private double[] leaveOneOut(TrainingData data, double[] penalties) {
        return new LeaveOneOut(new EigenbasisProjection(equations, basis), targets, mean, penalties).errors(data);
    }

    /** 1 − degrees of freedom/n, or 0 if that is only rounding. */
    private double freeShare(double penalty) {
        if (!saturated) {
            double free = 1 - degreesOfFreedom(penalty) / equations.count;
            return free > ROOT_EPSILON ? free : 0;
        }
        Checks.nonNegative("the penalty", penalty);
        double free = 0;
        for (int j = 0; j < basis.size(); j++) {
            free += (basis.value(j) - computeOverlap(j)) * basis.inverse(j, 0) * penalty * basis.inverse(j, penalty);
        }
        // The training error is O(free²), which must not underflow.
        return free * free >= Double.MIN_NORMAL ? free / equations.count : 0;
    }

    private RidgeCoefficients solve(double penalty) {
        return equations.withIntercepts(basis.solve(Checks.nonNegative("the penalty", penalty), targets), penalty);
    }
}
