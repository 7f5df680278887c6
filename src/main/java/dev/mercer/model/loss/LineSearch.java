package dev.mercer.model.loss;

import dev.mercer.internal.Parallel;
import java.util.function.DoubleUnaryOperator;

/** Minimizes a convex function of a step from its derivative alone, which stays accurate where values would cancel. */
final class LineSearch {
    /** Bounds the step where the function decreases for ever, as with separable classes and no penalty. */
    private static final double MAX_STEP = 16;

    private static final double SLOPE_REDUCTION = 0.1;
    private static final int MAX_EVALUATIONS = 60;

    private LineSearch() {}

    /** Returns a step at which the slope is small, or else the largest one found at which it is still negative. */
    static double findStep(DoubleUnaryOperator slopeAt, double initialSlope) {
        double low = 0;
        double lowSlope = initialSlope;
        double high = Double.POSITIVE_INFINITY;
        double highSlope = 0;
        double step = 1;
        for (int evaluation = 0; evaluation < MAX_EVALUATIONS && low < MAX_STEP; evaluation++) {
            Parallel.checkInterrupted();
            double slope = slopeAt.applyAsDouble(step);
            // A slope that has levelled off above 0 can hide an increase, unless the minimum is known to be close.
            boolean isSafe = slope <= 0 || slope * (step - low) <= -lowSlope * low || slope <= -1e-3 * initialSlope;
            if (Math.abs(slope) <= -SLOPE_REDUCTION * initialSlope && isSafe) {
                return step;
            }
            if (slope < 0) {
                low = step;
                lowSlope = slope;
            } else {
                high = step;
                highSlope = slope;
            }
            if (high == Double.POSITIVE_INFINITY) {
                step *= 2;
            } else {
                // The secant's root, kept inside the bracket. Later evaluations at least halve it from above.
                double fraction = lowSlope / (lowSlope - highSlope);
                step = low + (high - low) * (fraction > 0.1 ? Math.min(fraction, evaluation < 2 ? 0.99 : 0.5) : 0.1);
            }
        }
        return low;
    }
}
