package dev.mercer.solver;

import java.util.Arrays;

/**
 * An array of float32 parameters under Adam (Kingma and Ba 2015), which divides a moving average of each gradient by its root
 * mean square. It also averages the iterates, which removes most of their noise. Not thread-safe.
 */
public final class Adam {
    private static final float MEAN_DECAY = 0.9f;
    private static final float SQUARE_DECAY = 0.99f;

    /** Keeps the moments of a zero gradient out of the subnormal range, and their quotient negligible. */
    private static final float MIN_MOMENT = 1e-30f;

    /** The learning rate rises linearly over this many steps, while the moments are still poor estimates. */
    private static final double WARM_UP_STEPS = 20;

    /** Iterate s enters the average with the weight 10/s, so the average spans about the last tenth of the steps. */
    private static final double AVERAGING_RATE = 10;

    /** The current parameters. */
    public final float[] values;

    /** The gradient for the next step, which the caller writes. */
    public final float[] gradient;

    private final float[] averages;
    private final float[] means;
    private final float[] squares;
    private final double learningRate;
    private int stepCount;

    /** Starts from {@code values}, which it updates in place. */
    public Adam(float[] values, double learningRate) {
        this.values = values;
        this.gradient = new float[values.length];
        this.averages = values.clone();
        this.means = new float[values.length];
        this.squares = new float[values.length];
        this.learningRate = learningRate;
    }

    /** Returns the average of the recent iterates, without copying it. */
    public float[] getAverages() {
        return averages;
    }

    /** Discards the moments and the average, and starts again from the current values. */
    public void restart() {
        stepCount = 0;
        Arrays.fill(means, 0);
        Arrays.fill(squares, 0);
        System.arraycopy(values, 0, averages, 0, values.length);
    }

    /** Takes one step at {@code rateFactor} times the learning rate. */
    public void step(double rateFactor) {
        stepCount++;
        double biasCorrection =
                Math.sqrt(1 - StrictMath.pow(SQUARE_DECAY, stepCount)) / (1 - StrictMath.pow(MEAN_DECAY, stepCount));
        float stepSize = (float) (rateFactor * learningRate * Math.min(1, stepCount / WARM_UP_STEPS) * biasCorrection);
        float averagingWeight = (float) Math.min(1, AVERAGING_RATE / stepCount);
        // C2 vectorizes only short loop bodies.
        for (int i = 0; i < means.length; i++) {
            means[i] = MEAN_DECAY * means[i] + (1 - MEAN_DECAY) * gradient[i] + MIN_MOMENT;
        }
        for (int i = 0; i < squares.length; i++) {
            squares[i] = SQUARE_DECAY * squares[i] + (1 - SQUARE_DECAY) * gradient[i] * gradient[i] + MIN_MOMENT;
        }
        for (int i = 0; i < values.length; i++) {
            values[i] -= stepSize * means[i] / (float) Math.sqrt(squares[i]);
        }
        for (int i = 0; i < averages.length; i++) {
            averages[i] += averagingWeight * (values[i] - averages[i]);
        }
    }
}
