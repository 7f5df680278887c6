package dev.mercer.model.loss;

import dev.mercer.linalg.buffer.MatrixView;

/**
 * The term Σ w·ℓ of an objective, at parameters that move with a {@link NewtonIteration}. The weights have a mean of 1.
 * One Newton step calls the methods from {@link #computeGradient} to {@link #applyStep} in their order here. Mutable.
 */
interface RowObjective {
    /** Replaces the loss. */
    void setFunction(LossFunction function);

    /** Returns Σ w·ℓ, with {@linkplain RowLosses#computeCap capped losses}. */
    double computeCappedTotal();

    /** Returns the amount by which Σ w·ℓ exceeds its value under the quantile loss without smoothing. */
    double computeSmoothingExcess();

    /** Returns the number of rows in the loss's quadratic zone. */
    double countZoneRows();

    /** Returns the gradient by the parameters, in a new block. */
    MatrixView computeGradient();

    /**
     * Fixes H = XᵀDX and its preconditioner for this step.
     *
     * @param damping see {@link RowLosses#updateCurvatures}
     * @param accuracy the relative error that is acceptable in the direction
     * @param penaltyCurvatures the diagonal that the penalty adds to H
     */
    void prepareHessian(double damping, double accuracy, double penalty, double[] penaltyCurvatures);

    /** Returns the approximate solution of the Newton system for this right-hand side, in a new block. */
    MatrixView precondition(MatrixView residual);

    /** Returns H times a search direction, in a new block. */
    MatrixView multiplyByHessian(MatrixView search);

    /** Reports that the last search direction enters Δ with this factor, from which XΔᵀ may follow without a pass. */
    default void recordSearchLength(double length) {}

    /** Sets Δ. */
    void setDirection(MatrixView direction);

    /** Returns the derivative of Σ w·ℓ at Θ + step·Δ by the step. */
    double computeSlope(double step);

    /** Adds step·Δ to Θ, and returns the approximate maximum of |XΔᵀ|. */
    double applyStep(double step);
}
