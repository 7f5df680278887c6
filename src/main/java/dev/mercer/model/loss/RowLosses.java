package dev.mercer.model.loss;

import dev.mercer.internal.Checks;
import dev.mercer.internal.Indices;
import java.util.Arrays;

/**
 * The scores of the training rows, and the loss's value, gradient and curvature there. Nothing here evaluates a feature,
 * so a line search costs no pass. Arrays are n × t in row-major order, or have one value for each row. Mutable.
 *
 * <p>The Huber and quantile losses have no curvature outside their quadratic zone |u| ≤ h, so a plain Newton step
 * overshoots wherever few rows are in the zone. As in a primal-dual method, each row therefore keeps an estimate v of
 * clamp(u/h) at the optimum. Outside the zone its curvature is that of the zone times (1 − v·sign u)·h/|u|. That is
 * reweighted least squares for v = 0, and Newton's method once v has converged.
 */
final class RowLosses {
    private static final int QUANTILE_SAMPLE_SIZE = 1024;

    private final double[] targets;
    private final double[] weights;
    private final int scoreCount;
    private final double[] scores;
    private final double[] gradients;
    private final double[] values;
    /** The trace of each row's Hessian, without its weight. */
    private final double[] curvatures;

    private final double[] duals;
    private LossFunction function;
    /** The half-width h of the quadratic zone, or 0 for the logistic loss. */
    private double halfWidth;

    /** Starts every row at {@code initialScores}. */
    RowLosses(double[] targets, double[] weights, double[] initialScores) {
        this.targets = targets;
        this.weights = weights;
        this.scoreCount = initialScores.length;
        this.scores = new double[Checks.arraySize(targets.length, scoreCount)];
        Arrays.setAll(scores, index -> initialScores[index % scoreCount]);
        this.gradients = new double[scores.length];
        this.values = new double[targets.length];
        this.curvatures = new double[targets.length];
        this.duals = new double[targets.length];
    }

    int getScoreCount() {
        return scoreCount;
    }

    /** Returns dℓ/df without the weights, and without copying it. */
    double[] getGradients() {
        return gradients;
    }

    /** Returns the result of {@link #updateCurvatures}, without copying it. */
    double[] getCurvatures() {
        return curvatures;
    }

    double getWeight(int row) {
        return weights[row];
    }

    private boolean isLogistic() {
        return halfWidth == 0;
    }

    /** Replaces the loss, and evaluates it at the current scores. */
    void setFunction(LossFunction function) {
        this.function = function;
        this.halfWidth = function instanceof LossFunction.Huber huber
                ? huber.threshold()
                : function instanceof LossFunction.Quantile quantile ? quantile.smoothing() : 0;
        evaluateRows();
    }

    /** Replaces the scores and the loss. No earlier step is known, so each dual is taken to have converged. */
    void setScores(double[] newScores, LossFunction newFunction) {
        System.arraycopy(newScores, 0, scores, 0, scores.length);
        Arrays.setAll(duals, i -> Math.signum(targets[i] - scores[i]));
        setFunction(newFunction);
    }

    /** Returns the derivative of Σ w·ℓ(f + step·direction) by the step. */
    double computeSlope(double[] direction, double step) {
        double[] gradient = new double[scoreCount];
        double slope = 0;
        for (int i = 0, offset = 0; i < targets.length; i++, offset += scoreCount) {
            if (step == 0) {
                System.arraycopy(gradients, offset, gradient, 0, scoreCount);
            } else {
                for (int k = 0; k < scoreCount; k++) {
                    gradient[k] = scores[offset + k] + step * direction[offset + k];
                }
                function.computeGradient(targets[i], gradient, 0, gradient, 0);
            }
            for (int k = 0; k < scoreCount; k++) {
                slope += weights[i] * gradient[k] * direction[offset + k];
            }
        }
        return slope;
    }

    /** Adds step·direction to the scores. The duals take the full step of their linearization. */
    void applyStep(double[] direction, double step) {
        for (int i = 0; i < targets.length && !isLogistic(); i++) {
            double u = targets[i] - scores[i];
            double dual = u / Math.max(halfWidth, Math.abs(u))
                    - curvatures[i] / getZoneCurvature() / halfWidth * direction[i];
            duals[i] = Math.max(-1, Math.min(1, dual));
        }
        for (int index = 0; index < scores.length; index++) {
            scores[index] += step * direction[index];
        }
        evaluateRows();
    }

    /** Computes each row's curvature. {@code damping} is a lower bound on 1 − v·sign u. */
    void updateCurvatures(double damping) {
        for (int i = 0; i < targets.length; i++) {
            if (isLogistic()) {
                curvatures[i] = 0;
                for (int k = 0; k < scoreCount; k++) {
                    curvatures[i] += getDiagonalCurvature(i, k);
                }
            } else {
                double u = targets[i] - scores[i];
                double factor = Math.abs(u) <= halfWidth
                        ? 1
                        : Math.max(damping, 1 - duals[i] * Math.signum(u)) * halfWidth / Math.abs(u);
                curvatures[i] = factor * getZoneCurvature();
            }
        }
    }

    /** Returns each row's weight times its mean curvature in the scores {@code first}, {@code first + stride}, … */
    double[] computeMeanCurvature(int first, int stride) {
        int count = (scoreCount - first + stride - 1) / stride;
        double[] mean = new double[targets.length];
        for (int i = 0; i < mean.length; i++) {
            for (int k = first; k < scoreCount; k += stride) {
                mean[i] += weights[i] * (isLogistic() ? getDiagonalCurvature(i, k) : curvatures[i]) / count;
            }
        }
        return mean;
    }

    /** Returns 2w·pⱼ·pₖ for each row of a softmax. */
    double[] computePairCurvature(int j, int k) {
        double[] curvature = new double[targets.length];
        Arrays.setAll(curvature, i -> 2 * weights[i] * getProbability(i, j) * getProbability(i, k));
        return curvature;
    }

    /** Multiplies t values by the row's weighted Hessian, rescaled to a trace of at least {@code threshold}. */
    void multiplyByHessian(int row, double threshold, double[] vector, int offset) {
        double trace = weights[row] * Math.max(curvatures[row], threshold);
        if (scoreCount == 1) {
            vector[offset] *= trace;
            return;
        }
        // H = 2(diag(p) − ppᵀ) ignores a shift, and this one avoids cancellation as p_y → 1.
        double shift = vector[offset + (int) targets[row]];
        double mean = 0;
        for (int k = 0; k < scoreCount; k++) {
            mean += getProbability(row, k) * (vector[offset + k] - shift);
        }
        double factor = curvatures[row] > 0 ? trace / curvatures[row] : 0;
        for (int k = 0; k < scoreCount; k++) {
            vector[offset + k] = 2 * factor * getProbability(row, k) * (vector[offset + k] - shift - mean);
        }
    }

    /**
     * Returns the cap on each ℓ in the reference for relative tolerances. In regression it is 100 times the 90th
     * percentile, or else one outlier could make every change look negligible.
     */
    double computeCap() {
        double[] sample = Arrays.stream(Indices.spread(values.length, QUANTILE_SAMPLE_SIZE))
                .mapToDouble(i -> values[i])
                .filter(value -> value > 0)
                .sorted()
                .toArray();
        return isLogistic() || sample.length == 0 ? Double.MAX_VALUE : 100 * sample[(sample.length - 1) * 9 / 10];
    }

    /** Returns Σ w·min(ℓ, cap). */
    double computeCappedTotal(double cap) {
        double total = 0;
        for (int i = 0; i < values.length; i++) {
            total += weights[i] * Math.min(values[i], cap);
        }
        return total;
    }

    /** Returns the number of rows in the quadratic zone. */
    int countZoneRows() {
        int count = 0;
        for (int i = 0; i < targets.length; i++) {
            count += Math.abs(targets[i] - scores[i]) < halfWidth ? 1 : 0;
        }
        return count;
    }

    /** Returns the amount by which Σ w·ℓ exceeds its value without smoothing, which is 0 but for the quantile loss. */
    double computeSmoothingExcess() {
        double excess = 0;
        if (function instanceof LossFunction.Quantile smoothed) {
            LossFunction exact = new LossFunction.Quantile(smoothed.level(), 0);
            for (int i = 0; i < targets.length; i++) {
                excess += weights[i] * (values[i] - exact.computeValue(targets[i], scores, i));
            }
        }
        return excess;
    }

    private void evaluateRows() {
        for (int i = 0; i < targets.length; i++) {
            values[i] = function.computeGradient(targets[i], scores, i * scoreCount, gradients, i * scoreCount);
        }
    }

    /** Inverts the softmax's dℓ/df = 2(p − onehot). */
    private double getProbability(int row, int score) {
        return Math.max(0, gradients[row * scoreCount + score] / 2 + (score == (int) targets[row] ? 1 : 0));
    }

    private double getZoneCurvature() {
        return function instanceof LossFunction.Quantile ? 1 / halfWidth : 2;
    }

    /** Returns 2p(1 − p) for the logistic loss, where |dℓ/df|/2 is either p or 1 − p. */
    private double getDiagonalCurvature(int row, int score) {
        double magnitude = Math.abs(gradients[row * scoreCount + score]);
        return Math.max(0, magnitude * (1 - magnitude / 2));
    }
}
