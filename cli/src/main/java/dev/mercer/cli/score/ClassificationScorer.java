package dev.mercer.cli.score;

import dev.mercer.evaluation.TuningReport.Measure;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.RidgeClassifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Accumulates the weighted errors of a classifier, in memory that grows only with the number of classes. */
public final class ClassificationScorer {
    /** The probability of a class that the training rows lack, as in the library's validation. */
    public static final double ABSENT_CLASS_PROBABILITY = 1e-6;

    private final int[] classes;
    private final boolean logistic;
    private final Map<Integer, Double> classWeights = new TreeMap<>();
    private double totalWeight;
    private double errorWeight;
    private double logLossSum;
    private long unseenCount;

    /** Creates a scorer for the classes and the loss of this classifier. */
    public ClassificationScorer(RidgeClassifier classifier) {
        this.classes = classifier.classes();
        this.logistic = classifier.loss().equals(Loss.logistic());
    }

    /** Adds rows, each with its true label, a score for each of the classifier's classes, and a positive weight. */
    public void addRows(int[] labels, Matrix scores, double[] weights) {
        for (int i = 0; i < labels.length; i++) {
            double[] row = scores.row(i);
            int predicted = 0;
            for (int k = 1; k < row.length; k++) {
                predicted = row[k] > row[predicted] ? k : predicted;
            }
            int expected = Arrays.binarySearch(classes, labels[i]);
            classWeights.merge(labels[i], weights[i], Double::sum);
            totalWeight += weights[i];
            errorWeight += predicted == expected ? 0 : weights[i];
            unseenCount += expected < 0 ? 1 : 0;
            if (logistic) {
                logLossSum += weights[i] * computeLogLoss(row, row[predicted], expected);
            }
        }
    }

    /** Returns the number of rows whose class the classifier lacks. */
    public long getUnseenCount() {
        return unseenCount;
    }

    /** Returns the log loss of a logistic classifier, and the error rate. At least one row must have been added. */
    public List<Score> computeScores() {
        Score errorRate = Score.of(
                Measure.ERROR_RATE,
                errorWeight / totalWeight,
                1 - Collections.max(classWeights.values()) / totalWeight);
        if (!logistic) {
            return List.of(errorRate);
        }
        double entropy = 0;
        for (double weight : classWeights.values()) {
            entropy -= weight / totalWeight * StrictMath.log(weight / totalWeight);
        }
        return List.of(Score.of(Measure.LOG_LOSS, logLossSum / totalWeight, entropy), errorRate);
    }

    /** −ln p = ln Σ exp(fₖ − max f) + max f − f_expected, which is finite even if p underflows. */
    private static double computeLogLoss(double[] scores, double maxScore, int expected) {
        if (expected < 0) {
            return -StrictMath.log(ABSENT_CLASS_PROBABILITY);
        }
        double sum = 0;
        for (double score : scores) {
            sum += StrictMath.exp(score - maxScore);
        }
        return StrictMath.log(sum) + (maxScore - scores[expected]);
    }
}
