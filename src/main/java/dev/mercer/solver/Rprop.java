package dev.mercer.solver;

import java.util.Arrays;
import java.util.function.ToDoubleBiFunction;

/**
 * Resilient descent within a box: iRprop⁻ (Igel and Hüsken 2000). Each coordinate moves against the sign of its slope,
 * by a step of its own that grows while the sign holds and shrinks when it turns. The slopes of length scales differ by
 * orders of magnitude between columns, which signs ignore, and no evaluation is spent on a line search.
 */
public final class Rprop {
    private static final double FIRST_STEP = 0.4;
    private static final double LONGEST_STEP = 1;
    private static final double GROWTH = 1.3;
    private static final double SHRINKAGE = 0.5;

    private Rprop() {}

    /** The least of so many points. {@code function} takes a point and an array for its gradient, and gives the value. */
    public static double[] minimize(
            ToDoubleBiFunction<double[], double[]> function,
            double[] start,
            double[] lowest,
            double[] highest,
            int evaluations) {
        double[] point = start.clone();
        double[] slopes = new double[point.length];
        double[] signs = new double[point.length];
        double[] steps = new double[point.length];
        Arrays.fill(steps, FIRST_STEP);
        double[] best = start;
        double least = Double.POSITIVE_INFINITY;
        for (int evaluation = 0; evaluation < evaluations; evaluation++) {
            double value = function.applyAsDouble(point, slopes);
            if (value < least) {
                least = value;
                best = point.clone();
            }
            for (int j = 0; j < point.length; j++) {
                double sign = Math.signum(slopes[j]);
                if (sign * signs[j] < 0) {
                    steps[j] *= SHRINKAGE;
                    sign = 0;
                } else if (sign * signs[j] > 0) {
                    steps[j] = Math.min(LONGEST_STEP, steps[j] * GROWTH);
                }
                signs[j] = sign;
                point[j] = Math.max(lowest[j], Math.min(highest[j], point[j] - sign * steps[j]));
            }
        }
        return best;
    }
}
