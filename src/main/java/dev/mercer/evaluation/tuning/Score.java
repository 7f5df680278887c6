package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.TuningReport.Measure;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.Loss;
import dev.mercer.model.loss.LossFunction;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;

/**
 * The loss of a model on some rows.
 *
 * @param weight the total weight of the rows
 * @param rms the root of the weighted mean loss ℓ, which for the squared loss is the root mean square error
 * @param wrong the weight of the rows that were given a wrong label
 */
public record Score(double weight, double rms, double wrong, Measure measure) {
    /** The probability that counts for a label which the model has never seen. It is the same for every candidate. */
    private static final double UNKNOWN_CLASS_PROBABILITY = 1e-6;

    /** Scores {@code predictions}, which it overwrites, from a model of {@code modelClasses} on the rows of {@code data}. */
    public static Score of(TrainingData data, Matrix predictions, int[] modelClasses, Loss loss) {
        MatrixView scores = MatrixView.of(predictions);
        double wrong = 0;
        for (int i = 0; data.isLabelled() && i < scores.rows(); i++) {
            int best = DoubleArrays.argmax(scores.array(), scores.getIndex(i), scores.columns());
            wrong += modelClasses[best] == data.y().get(i, 0) ? 0 : data.getWeight(i);
        }
        double rms = loss.kind() == Loss.Kind.LOGISTIC
                ? computeLogisticRms(data, scores, modelClasses)
                : computeResidualRms(data, scores, modelClasses, loss);
        return new Score(data.getTotalWeight(), rms, wrong, selectMeasure(loss, data.isLabelled()));
    }

    /** The value of the measure. ℓ is twice the log loss, and twice the pinball loss. */
    public double error() {
        return switch (measure) {
            case ERROR_RATE -> wrong / weight;
            case RMSE, HUBER_LOSS -> rms;
            case LOG_LOSS, PINBALL_LOSS -> rms * rms / 2;
        };
    }

    /** An error rate moves in steps, so ties go to the better scores. */
    boolean beats(Score other) {
        return error() < other.error() || (error() == other.error() && rms < other.rms);
    }

    /** The score on the rows of both. */
    Score plus(Score other) {
        double total = weight + other.weight;
        double pooled = StrictMath.hypot(rms * Math.sqrt(weight / total), other.rms * Math.sqrt(other.weight / total));
        return new Score(total, pooled, wrong + other.wrong, measure);
    }

    private static Measure selectMeasure(Loss loss, boolean isLabelled) {
        return switch (loss.kind()) {
            case SQUARED -> isLabelled ? Measure.ERROR_RATE : Measure.RMSE;
            case HUBER -> Measure.HUBER_LOSS;
            case QUANTILE -> Measure.PINBALL_LOSS;
            case LOGISTIC -> Measure.LOG_LOSS;
        };
    }

    private static double computeLogisticRms(TrainingData data, MatrixView scores, int[] modelClasses) {
        LossFunction softmax = new LossFunction.Softmax(modelClasses.length);
        double total = data.getTotalWeight();
        double mean = 0;
        for (int i = 0; i < scores.rows(); i++) {
            int index = Arrays.binarySearch(modelClasses, (int) data.y().get(i, 0));
            double value = index < 0
                    ? -2 * StrictMath.log(UNKNOWN_CLASS_PROBABILITY)
                    : softmax.computeValue(index, scores.array(), scores.getIndex(i));
            mean += data.getWeight(i) / total * value;
        }
        return Math.sqrt(mean);
    }

    private static double computeResidualRms(TrainingData data, MatrixView errors, int[] modelClasses, Loss loss) {
        for (int i = 0; i < errors.rows(); i++) {
            for (int t = 0; t < errors.columns(); t++) {
                errors.set(i, t, errors.get(i, t) - data.getTarget(i, t, modelClasses));
            }
        }
        // In units of a power of two, no square overflows.
        double unit = Math.scalb(1.0, Math.getExponent(errors.largestMagnitude()));
        errors.scale(1 / unit);
        LossFunction function = LossFunction.inUnitsOf(loss, 0, unit);
        double total = data.getTotalWeight();
        double mean = 0;
        for (int i = 0; i < errors.rows(); i++) {
            for (int t = 0; t < errors.columns(); t++) {
                mean += data.getWeight(i) / total * function.computeValue(0, errors.array(), errors.getIndex(i, t));
            }
        }
        return Math.sqrt(mean) * (loss.kind() == Loss.Kind.QUANTILE ? Math.sqrt(unit) : unit);
    }
}
