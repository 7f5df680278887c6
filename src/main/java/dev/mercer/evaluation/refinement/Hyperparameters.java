package dev.mercer.evaluation.refinement;

import static dev.mercer.evaluation.refinement.Backpropagation.BLOCK_ROWS;

/**
 * The settings of a refinement, which follow from the size of the problem. A rate is the step that Adam takes where a
 * gradient keeps its sign. More rows support a more local kernel and larger steps.
 *
 * @param classCount 0 for regression
 * @param transformsColumns whether the columns get many knots and a learned warp, or stay close to linear
 */
record Hyperparameters(int rowCount, int classCount, boolean transformsColumns) {
    static final double LOG_SCALE_RATE = 0.01;
    static final double PROJECTION_RATE = 0.01;
    static final double CURVE_RATE = 0.004;
    static final double LANDMARK_RATE = 0.03;
    static final double INTERCEPT_RATE = 0.01;

    /** The rate of the additive terms H, relative to that of the curves E. */
    static final float ADDITIVE_FACTOR = 2;

    double getWarpRate() {
        return transformsColumns ? 0.01 : 0;
    }

    /** A logit spans more than a standardized target, and those of a softmax span the most. */
    double getWeightRate() {
        return interpolate(0.006, 0.02) * (classCount == 0 ? 1 : classCount == 2 ? 3 : 8);
    }

    /** The initial root mean square distance of the embedded rows from their mean, under the kernel exp(−D). */
    double getRadius() {
        return interpolate(1.5, 3);
    }

    /** The rows of one thread's part of a minibatch. */
    int getSegmentRows() {
        return BLOCK_ROWS * Math.min(3, 1 + rowCount / 4000);
    }

    int getMaxLandmarks() {
        return Math.max(1, rowCount / 3);
    }

    /** With an additive term for each class of a softmax, the exact solve for the weights overfits. */
    int getAdditiveWidth() {
        return classCount <= 2 ? 1 : 0;
    }

    /** Linear in log(rowCount), from the first value at 500 rows to the second at 8,000. */
    private double interpolate(double onFewRows, double onManyRows) {
        double position = StrictMath.log(rowCount / 500.0) / StrictMath.log(16);
        return onFewRows + Math.max(0, Math.min(1, position)) * (onManyRows - onFewRows);
    }
}
