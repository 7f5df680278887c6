package dev.mercer.cli.model;

import dev.mercer.cli.score.ClassificationScorer;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Keeps the outputs of a refitted classifier aligned with those of its predecessor, when some classes had no rows. */
public final class AbsentClasses {
    private AbsentClasses() {}

    /**
     * Returns the classifier with a score for each of {@code labels} too. An added score is the mean of the fitted
     * scores minus a margin, so it is never the highest. A logistic margin of −ln p bounds the probability by p. Under
     * the squared loss the mean of k scores is 2/k − 1, so a margin of 2/k gives the target of an absent class, −1.
     */
    public static RidgeClassifier addClasses(RidgeClassifier classifier, int[] labels) {
        int[] fitted = classifier.classes();
        int[] all = IntStream.concat(IntStream.of(fitted), IntStream.of(labels))
                .distinct()
                .sorted()
                .toArray();
        if (all.length == fitted.length) {
            return classifier;
        }
        double margin = classifier.loss().equals(Loss.logistic())
                ? -StrictMath.log(ClassificationScorer.ABSENT_CLASS_PROBABILITY)
                : 2.0 / fitted.length;
        int[] indices = IntStream.of(all)
                .map(label -> Arrays.binarySearch(fitted, label))
                .toArray();
        MultiRidgeModel scores = classifier.scores();
        double[][] weights = Arrays.stream(scores.weights().toArray())
                .map(row -> expandRow(row, indices, 0))
                .toArray(double[][]::new);
        double[] intercepts = expandRow(scores.intercepts(), indices, margin);
        return RidgeClassifier.of(
                MultiRidgeModel.of(scores.map(), Matrix.of(weights), intercepts, scores.range(), scores.metadata()),
                all,
                classifier.loss());
    }

    /** Returns the value at each index, or for a negative index the mean of the values minus the margin. */
    private static double[] expandRow(double[] values, int[] indices, double margin) {
        double added = Arrays.stream(values).average().orElseThrow() - margin;
        return IntStream.of(indices)
                .mapToDouble(index -> index < 0 ? added : values[index])
                .toArray();
    }
}
