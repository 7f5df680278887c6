package dev.mercer.model.loss;

import static dev.mercer.model.loss.ConjugateGradient.dot;

import dev.mercer.linalg.buffer.MatrixView;

/**
 * Inexact Newton steps on Σ w·ℓ + λ‖β‖². Each solves HΔ = −g by preconditioned conjugate gradients, with H = XᵀDX + 2λI,
 * and then searches along Δ. It keeps its parameters between calls, as a warm start. The weights must have a mean of 1,
 * and regression targets a spread of about 1.
 */
final class NewtonIteration {
    static final double INITIAL_DAMPING = 0.01;

    private static final int MAX_NEWTON_STEPS = 300;
    private static final int MAX_CG_STEPS = 50;

    /**
     * The lower bound on a feature's penalty, relative to its sum of squares. It is near the rounding error of H, and gives
     * separable classes and dependent features a finite optimum at λ = 0.
     */
    private static final double MIN_RELATIVE_PENALTY = 1e-13;

    /** A larger penalty also gives β = 0 to rounding, and could overflow. */
    private static final double MAX_PENALTY = 1e150;

    /** A step that changes no score by more than this is rounding error. */
    private static final double MIN_SCORE_CHANGE = 1e-13;

    private final TrainingRows rows;
    private final RowObjective losses;
    private final MatrixView parameters;
    /** 2λ for each feature, and 0 for the intercept. */
    private final double[] penaltyCurvatures;

    private double penalty;
    /** Grows after a step that had to be shortened, and decays after a full one. */
    private double damping = INITIAL_DAMPING;

    /** Starts from β = 0 and the given intercepts, one for each score. It fits one encoded column of the targets. */
    NewtonIteration(TrainingRows rows, int targetIndex, TargetEncoder encoder, double[] intercepts) {
        this.rows = rows;
        this.parameters = rows.getDesign().createParameters(intercepts);
        this.losses = rows.createObjective(targetIndex, encoder, intercepts);
        this.penaltyCurvatures = new double[parameters.columns()];
    }

    static IllegalArgumentException createOverflowException() {
        return new IllegalArgumentException(
                "a sum of squares in the Newton solver overflows a double; rescale the inputs or the kernel");
    }

    /** Returns Θ, with a row (β, b) for each score, without copying it. */
    MatrixView getParameters() {
        return parameters;
    }

    RowObjective getLosses() {
        return losses;
    }

    /** Returns the objective, with {@linkplain RowLosses#computeCap capped losses}. */
    double computeObjective() {
        return losses.computeCappedTotal() + dot(parameters, multiplyByPenalty(parameters)) / 2;
    }

    /**
     * Takes steps until one predicts and achieves a relative decrease of at most {@code tolerance}.
     *
     * @return the relative decrease of the last step
     */
    double minimize(LossFunction function, double penalty, double tolerance) {
        this.penalty = Math.min(penalty, MAX_PENALTY);
        double[] variances = rows.getDesign().getFeatureVariances();
        for (int j = 0; j < variances.length; j++) {
            penaltyCurvatures[j] = 2 * Math.max(this.penalty, MIN_RELATIVE_PENALTY * rows.getRowCount() * variances[j]);
        }
        losses.setFunction(function);
        double decrease = 1;
        for (int count = 0; count < MAX_NEWTON_STEPS; count++) {
            double objective = computeObjective();
            if (objective == 0) {
                return 0;
            }
            decrease = takeStep(Math.sqrt(decrease)) / objective;
            if (decrease <= tolerance) {
                return decrease;
            }
        }
        throw new ArithmeticException("the Newton solver did not converge in " + MAX_NEWTON_STEPS
                + " steps: the relative decrease is " + decrease + " and the tolerance " + tolerance
                + "; increase the penalty");
    }

    /**
     * Returns the larger of the predicted and the achieved decrease, or 0 if only rounding error remains.
     *
     * @param accuracy the relative error that is acceptable in the direction; it shrinks near the optimum
     */
    private double takeStep(double accuracy) {
        MatrixView gradient = losses.computeGradient();
        gradient.add(1, multiplyByPenalty(parameters));
        losses.prepareHessian(damping, accuracy, penalty, penaltyCurvatures);
        MatrixView direction = solveNewtonSystem(gradient, accuracy);
        losses.setDirection(direction);
        double linear = dot(direction, multiplyByPenalty(parameters));
        double quadratic = dot(direction, multiplyByPenalty(direction));
        double slope = losses.computeSlope(0) + linear;
        if (!Double.isFinite(slope)) {
            throw createOverflowException();
        }
        if (slope >= 0) {
            return 0;
        }
        double step = LineSearch.findStep(s -> losses.computeSlope(s) + linear + s * quadratic, slope);
        parameters.add(step, direction);
        double scoreChange = losses.applyStep(step);
        damping = step < 0.5 ? Math.min(1, Math.max(4 * damping, 1e-4)) : step > 0.8 ? damping / 4 : damping;
        double length = Math.max(1, step);
        return length * scoreChange < MIN_SCORE_CHANGE ? 0 : -length * slope / 2;
    }

    /** Returns Δ, and overwrites the gradient. */
    private MatrixView solveNewtonSystem(MatrixView gradient, double accuracy) {
        gradient.scale(-1);
        ConjugateGradient iteration = new ConjugateGradient(gradient, losses::precondition);
        double decrease = 0;
        for (int count = 1; count <= MAX_CG_STEPS && iteration.getNorm() > 0; count++) {
            MatrixView search = iteration.getSearch();
            double norm = iteration.getNorm();
            MatrixView product = losses.multiplyByHessian(search);
            product.add(1, multiplyByPenalty(search));
            double curvature = dot(search, product);
            // Without curvature the line search finds the length.
            double length = curvature > 0 ? norm / curvature : count == 1 ? 1 : 0;
            iteration.advance(length, product);
            losses.recordSearchLength(length);
            decrease += length * norm / 2;
            // The next iteration would decrease the quadratic model by about length times the new norm, over 2.
            // A length far below 1 comes from an outlying eigenvalue, and says nothing about the other eigenvalues.
            double remaining = count * Math.max(length, 1) * iteration.getNorm() / 2;
            if (!(curvature > 0) || remaining <= Math.min(0.5, Math.max(3 * accuracy, 0.01)) * decrease) {
                break;
            }
        }
        if (!Double.isFinite(iteration.getNorm())) {
            throw createOverflowException();
        }
        return iteration.getSolution();
    }

    /** Returns the penalty's Hessian times Θ, which is also its gradient at Θ. */
    private MatrixView multiplyByPenalty(MatrixView theta) {
        MatrixView product = theta.copy();
        product.scaleColumns(penaltyCurvatures);
        return product;
    }
}
