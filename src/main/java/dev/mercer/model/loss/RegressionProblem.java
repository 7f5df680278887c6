package dev.mercer.model.loss;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.Loss;
import java.util.Arrays;

/**
 * One target under the Huber or quantile loss. The target is centred and scaled to a median deviation of 1. Newton's
 * method is slow if few rows are in the loss's quadratic zone, so the zone starts at that half-width and shrinks in stages,
 * each a warm start for the next.
 */
final class RegressionProblem {
    private static final double SHRINK_FACTOR = 4;
    private static final double STAGE_TOLERANCE = 1e-2;

    /** A narrower zone would be comparable to the rounding error of the scores. */
    private static final double MIN_HALF_WIDTH = 1e-11;

    /** The lower bound on the relative excess of the smoothed objective that a tolerance can require. */
    private static final double MIN_REQUIRED_EXCESS = 1e-4;

    /** A relative excess that is acceptable even if tied targets keep many rows in the zone. */
    private static final double NEGLIGIBLE_EXCESS = 1e-7;

    private final TrainingRows rows;
    private final Loss loss;
    private final double centre;
    /** The median of the nonzero deviations from the centre; 0 for a constant target. */
    private final double scale;

    private final NewtonIteration iteration;
    private double halfWidth = 1;
    private double previousPenalty = Double.POSITIVE_INFINITY;

    RegressionProblem(TrainingRows rows, int targetIndex, Loss loss) {
        double[] targets = rows.getTargets().column(targetIndex);
        this.rows = rows;
        this.loss = loss;
        double level = loss.kind() == Loss.Kind.QUANTILE ? loss.parameter() : 0.5;
        this.centre = rows.getDesign().hasIntercept() ? computeQuantile(targets.clone(), level) : 0;
        double[] deviations = Arrays.stream(targets)
                .map(y -> Checks.finite("the range of y", Math.abs(y - centre)))
                .filter(deviation -> deviation > 0)
                .toArray();
        this.scale = deviations.length == 0 ? 0 : computeQuantile(deviations, 0.5);
        this.iteration = new NewtonIteration(rows, targetIndex, TargetEncoder.ofScale(centre, scale), new double[1]);
    }

    /** Returns the row (β, b), in the target's units. */
    MatrixView solve(double penalty, double tolerance) {
        if (scale > 0 && loss.kind() == Loss.Kind.QUANTILE) {
            // The loss is linear in the scale, and the penalty quadratic.
            solveQuantile(penalty * scale, tolerance);
        } else if (scale > 0) {
            solveHuber(penalty, tolerance);
        }
        MatrixView parameters = iteration.getParameters().copy();
        parameters.scale(scale);
        int r = rows.getDesign().getFeatureCount();
        parameters.set(0, r, parameters.get(0, r) + centre);
        return parameters;
    }

    private void solveHuber(double penalty, double tolerance) {
        double threshold = loss.kind() == Loss.Kind.HUBER ? loss.parameter() / scale : Double.POSITIVE_INFINITY;
        // The slope outside the zone is proportional to its width, so each stage scales the penalty to match.
        double finalWidth = Math.max(MIN_HALF_WIDTH, threshold);
        for (; halfWidth > 2 * finalWidth; halfWidth /= SHRINK_FACTOR) {
            iteration.minimize(new LossFunction.Huber(halfWidth), penalty * halfWidth / threshold, STAGE_TOLERANCE);
        }
        double finalPenalty = finalWidth == threshold ? penalty : penalty * finalWidth / threshold;
        iteration.minimize(new LossFunction.Huber(finalWidth), finalPenalty, tolerance);
    }

    private void solveQuantile(double penalty, double tolerance) {
        if (penalty > previousPenalty) {
            // The residuals grow with the penalty.
            halfWidth = Math.min(1, halfWidth * Math.max(SHRINK_FACTOR, Math.sqrt(penalty / previousPenalty)));
        }
        previousPenalty = penalty;
        while (true) {
            LossFunction smoothed = LossFunction.of(loss, 0, halfWidth);
            double decrease = iteration.minimize(smoothed, penalty, Math.max(tolerance, STAGE_TOLERANCE));
            if (decrease > tolerance && isZoneNarrow(tolerance)) {
                iteration.minimize(smoothed, penalty, tolerance);
            }
            if (isZoneNarrow(tolerance)) {
                return;
            }
            halfWidth /= SHRINK_FACTOR;
        }
    }

    /**
     * Smoothing must add little to the objective. That alone would ignore a region of low noise, so the zone must also
     * hold few rows: half of the smaller tail, beyond the r + 1 rows that the exact solution can interpolate.
     */
    private boolean isZoneNarrow(double tolerance) {
        RowObjective losses = iteration.getLosses();
        double excess = losses.computeSmoothingExcess() / iteration.computeObjective();
        double tail = Math.min(loss.parameter(), 1 - loss.parameter());
        double maxZoneRows = tail / 2 * rows.getRowCount() + rows.getDesign().getFeatureCount() + 1;
        return halfWidth <= MIN_HALF_WIDTH
                || excess <= NEGLIGIBLE_EXCESS
                || (excess <= Math.max(MIN_REQUIRED_EXCESS, 10 * tolerance) && losses.countZoneRows() <= maxZoneRows);
    }

    /** Sorts the values in place. */
    private static double computeQuantile(double[] values, double level) {
        Arrays.sort(values);
        return values[(int) (level * (values.length - 1))];
    }
}
