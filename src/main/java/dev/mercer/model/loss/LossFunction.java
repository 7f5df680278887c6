package dev.mercer.model.loss;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.Checks;
import dev.mercer.model.Loss;
import java.io.Serializable;

/**
 * Evaluates a {@link Loss} ℓ(y, f) and its derivatives by the scores f of one row. Immutable, and no method allocates.
 * For the logistic loss the target y is the index of the class.
 */
public sealed interface LossFunction extends Serializable {
    /**
     * Creates the evaluator of a loss.
     *
     * @param classCount the number of classes; only the logistic loss uses it
     * @param smoothing the half-width of the quantile loss's quadratic zone, in the target's units; 0 gives the exact loss
     */
    static LossFunction of(Loss loss, int classCount, double smoothing) {
        return switch (loss.kind()) {
            case SQUARED -> new Huber(Double.POSITIVE_INFINITY);
            case HUBER -> new Huber(loss.parameter());
            case QUANTILE -> new Quantile(loss.parameter(), Checks.nonNegative("smoothing", smoothing));
            case LOGISTIC ->
                classCount == 2 ? new Sigmoid() : new Softmax(Checks.requirePositive("classCount", classCount));
        };
    }

    /** Creates the evaluator of the exact loss on targets and scores that have been divided by {@code unit}. */
    static LossFunction inUnitsOf(Loss loss, int classCount, double unit) {
        return loss.kind() == Loss.Kind.HUBER ? new Huber(loss.parameter() / unit) : of(loss, classCount, 0);
    }

    /** Returns the number of scores in a row: 1 for regression and for two classes, otherwise the number of classes. */
    default int getScoreCount() {
        return 1;
    }

    /** Returns ℓ for the scores that start at {@code offset}. */
    double computeValue(double target, double[] scores, int offset);

    /** Writes dℓ/df and returns ℓ. {@code gradient} may be {@code scores}, at the same offset. */
    double computeGradient(double target, double[] scores, int offset, double[] gradient, int gradientOffset);

    /** ℓ = u² for |u| ≤ δ, and 2δ|u| − δ² otherwise, with u = y − f. An infinite δ gives the squared loss. */
    record Huber(double threshold) implements LossFunction {
        @Override
        public double computeValue(double target, double[] scores, int offset) {
            double magnitude = Math.abs(target - scores[offset]);
            return magnitude <= threshold ? magnitude * magnitude : threshold * (2 * magnitude - threshold);
        }

        @Override
        public double computeGradient(
                double target, double[] scores, int offset, double[] gradient, int gradientOffset) {
            double value = computeValue(target, scores, offset);
            gradient[gradientOffset] = -2 * Math.max(-threshold, Math.min(threshold, target - scores[offset]));
            return value;
        }
    }

    /** ℓ = |u| + (2τ − 1)u, with |u| replaced by (u²/h + h)/2 for |u| &lt; h, where h is the smoothing. */
    record Quantile(double level, double smoothing) implements LossFunction {
        @Override
        public double computeValue(double target, double[] scores, int offset) {
            double u = target - scores[offset];
            double magnitude = Math.abs(u) < smoothing ? (u / smoothing * u + smoothing) / 2 : Math.abs(u);
            return magnitude + (2 * level - 1) * u;
        }

        @Override
        public double computeGradient(
                double target, double[] scores, int offset, double[] gradient, int gradientOffset) {
            double value = computeValue(target, scores, offset);
            double u = target - scores[offset];
            gradient[gradientOffset] = 1 - 2 * level - (Math.abs(u) < smoothing ? u / smoothing : Math.signum(u));
            return value;
        }
    }

    /** ℓ = 2·log(1 + exp(−m)), where the margin m is f for class 1 and −f for class 0. */
    record Sigmoid() implements LossFunction {
        @Override
        public double computeValue(double target, double[] scores, int offset) {
            double margin = (2 * target - 1) * scores[offset];
            return 2 * (StrictMath.log1p(StrictMath.exp(-Math.abs(margin))) - Math.min(margin, 0));
        }

        @Override
        public double computeGradient(
                double target, double[] scores, int offset, double[] gradient, int gradientOffset) {
            double sign = 2 * target - 1;
            double margin = sign * scores[offset];
            gradient[gradientOffset] = margin;
            OPS.expNegativeAbs(1, 0, gradient, gradientOffset);
            double odds = gradient[gradientOffset];
            gradient[gradientOffset] = -2 * sign * (margin < 0 ? 1 : odds) / (1 + odds);
            return 2 * (StrictMath.log1p(odds) - Math.min(margin, 0));
        }
    }

    /**
     * ℓ = 2·(log Σ exp(fₖ) − f_y). The largest term, which is 1 after shifting the scores by their maximum, stays out of
     * the sum, so that a small loss keeps its relative accuracy.
     */
    record Softmax(int classCount) implements LossFunction {
        @Override
        public int getScoreCount() {
            return classCount;
        }

        @Override
        public double computeValue(double target, double[] scores, int offset) {
            int largest = findLargestIndex(scores, offset);
            double maximum = scores[offset + largest];
            double remainder = 0;
            for (int k = 0; k < classCount; k++) {
                remainder += k == largest ? 0 : StrictMath.exp(scores[offset + k] - maximum);
            }
            return 2 * (StrictMath.log1p(remainder) + (maximum - scores[offset + (int) target]));
        }

        @Override
        public double computeGradient(
                double target, double[] scores, int offset, double[] gradient, int gradientOffset) {
            int label = (int) target;
            int largest = findLargestIndex(scores, offset);
            double maximum = scores[offset + largest];
            double deficit = maximum - scores[offset + label];
            System.arraycopy(scores, offset, gradient, gradientOffset, classCount);
            OPS.expNegativeAbs(classCount, -maximum, gradient, gradientOffset);
            double remainder = 0;
            for (int k = 0; k < classCount; k++) {
                remainder += k == largest ? 0 : gradient[gradientOffset + k];
            }
            double factor = 2 / (1 + remainder);
            for (int k = 0; k < classCount; k++) {
                gradient[gradientOffset + k] *= factor;
            }
            gradient[gradientOffset + label] =
                    label == largest ? -remainder * factor : gradient[gradientOffset + label] - 2;
            return 2 * (StrictMath.log1p(remainder) + deficit);
        }

        private int findLargestIndex(double[] scores, int offset) {
            int largest = 0;
            for (int k = 1; k < classCount; k++) {
                if (scores[offset + k] > scores[offset + largest]) {
                    largest = k;
                }
            }
            return largest;
        }
    }
}
