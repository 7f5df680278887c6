package dev.mercer.bench.suite;

import dev.mercer.features.Fitted;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The encoded rows of a data set or of one of its variants. */
record SuiteCase(String name, boolean isClassification, Rows train, Rows test) {
    /** The lower bound on a probability in the log loss, as in {@code boosting.py}. */
    private static final double MIN_PROBABILITY = 1e-15;

    /** Inputs, and targets or class indices. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Rows(Matrix x, double[] y) {
        /** Splits off the last column of {@code table} as the targets. */
        static Rows of(double[][] table) {
            int columnCount = table[0].length - 1;
            return new Rows(
                    Matrix.of(Arrays.stream(table)
                            .map(row -> Arrays.copyOf(row, columnCount))
                            .toArray(double[][]::new)),
                    Arrays.stream(table).mapToDouble(row -> row[columnCount]).toArray());
        }

        int[] getLabels() {
            return Arrays.stream(y).mapToInt(label -> (int) label).toArray();
        }
    }

    /** Returns the log loss of a classifier, or the RMSE of a regression model, on the test rows. */
    double computeTestLoss(Fitted model) {
        IntStream rows = IntStream.range(0, test.y.length);
        if (model instanceof RidgeClassifier classifier) {
            Matrix probabilities = classifier.predictProbabilities(test.x);
            int[] classes = classifier.classes();
            return rows.mapToDouble(i -> {
                        // The column is negative for a class without training rows.
                        int column = Arrays.binarySearch(classes, (int) test.y[i]);
                        return -Math.log(Math.max(MIN_PROBABILITY, column < 0 ? 0 : probabilities.get(i, column)));
                    })
                    .average()
                    .orElseThrow();
        }
        double[] predictions = ((RidgeModel) model).predict(test.x);
        return Math.sqrt(rows.mapToDouble(i -> Math.pow(predictions[i] - test.y[i], 2))
                .average()
                .orElseThrow());
    }
}
