package dev.mercer.evaluation;

import dev.mercer.evaluation.tuning.Score;
import dev.mercer.evaluation.tuning.Splitter;
import dev.mercer.evaluation.tuning.Splitter.Split;
import dev.mercer.features.Predictor;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rows split into a part to train on and a part to score on. The held-out targets are not shown, so they cannot reach a
 * fit. A part of consecutive rows shares them with x, as {@link Matrix#rowRange} does.
 */
public final class Holdout {
    private final Matrix trainingRows;
    private final Matrix heldOutRows;
    private final double[] y;
    private final Split split;
    private final Validation validation;
    private final List<String> notes;

    private Holdout(Matrix x, double[] y, Split split, Validation validation, List<String> notes) {
        this.trainingRows = selectRows(x, split.training());
        this.heldOutRows = selectRows(x, split.validation());
        this.y = y.clone();
        this.split = split;
        this.validation = validation;
        this.notes = notes;
    }

    /**
     * Holds out the last rows, or a stratified random sample if the rows are sorted by the target. No held-out row is a
     * copy of a training row. The rules are those of a {@link Tuner}.
     *
     * @param fraction above 0 and below 1; a stratified sample takes the nearest 1/k, for k from 2 to 100
     * @throws IllegalArgumentException if the data is not finite, or either part would be empty
     */
    public static Holdout of(double fraction, Matrix x, double[] y) {
        return splitFraction(fraction, TrainingData.of(x, y));
    }

    /** As {@link #of(double, Matrix, double[])} for class labels, where rows grouped by class count as sorted. */
    public static Holdout of(double fraction, Matrix x, int[] labels) {
        return splitFraction(fraction, TrainingData.ofLabels(x, labels));
    }

    /** Holds out the last fold of this validation, whatever the order of the rows, without copies of training rows. */
    public static Holdout of(Validation validation, Matrix x, double[] y) {
        TrainingData data = TrainingData.of(x, y);
        return splitLastFold(data, new Splitter(data), validation, 0);
    }

    /** As {@link #of(Validation, Matrix, double[])} for class labels, with the shuffle of a {@link Tuner} of this seed. */
    public static Holdout of(Validation validation, Matrix x, int[] labels, long seed) {
        TrainingData data = TrainingData.ofLabels(x, labels);
        return splitLastFold(data, new Splitter(data), validation, seed);
    }

    private static Holdout splitFraction(double fraction, TrainingData data) {
        Splitter splitter = new Splitter(data);
        int foldCount = (int) Math.max(2, Math.min(Validation.MAX_FOLDS, Math.rint(1 / fraction)));
        return splitLastFold(data, splitter, splitter.stratifyIfSorted(Validation.last(fraction), foldCount), 0);
    }

    private static Holdout splitLastFold(TrainingData data, Splitter splitter, Validation validation, long seed) {
        Split split = splitter.split(validation, validation.folds() - 1, seed);
        return new Holdout(data.x(), data.y().column(0), split, validation, splitter.getNotes());
    }

    /**
     * Holds out the last ⌈share·n⌉ of the n rows, whatever they contain.
     *
     * @throws IllegalArgumentException if the data is not finite, or either part would be empty
     */
    public static Holdout ofLast(double share, Matrix x, double[] y) {
        checkShare(share);
        int cut = cut(share, TrainingData.of(x, y).getRowCount());
        if (cut == 0) {
            throw new IllegalArgumentException(
                    "holding out " + share + " of " + x.rows() + " rows leaves none to train on; give more rows");
        }
        Split split = new Split(
                IntStream.range(0, cut).toArray(),
                IntStream.range(cut, y.length).toArray());
        return new Holdout(x, y, split, Validation.last(share), List.of());
    }

    static double checkShare(double share) {
        return Checks.requireFraction("the held-out share", Checks.positive("the held-out share", share));
    }

    /** The first of the last ⌈share·n⌉ rows. */
    static int cut(double share, int n) {
        // 0.28 × 25 rounds to just above 7, which must not become 8.
        return n - (int) Math.ceil(share * n * (1 - 0x1p-50));
    }

    /** The rows to fit on. */
    public Matrix trainingRows() {
        return trainingRows;
    }

    /** The targets of the training rows. */
    public double[] trainingTargets() {
        return selectTargets(split.training());
    }

    /**
     * The targets of the training rows, as class labels.
     *
     * @throws IllegalArgumentException if a target is not an {@code int}
     */
    public int[] trainingLabels() {
        return selectLabels(split.training());
    }

    /** The rows to score on. */
    public Matrix heldOutRows() {
        return heldOutRows;
    }

    /** The indices in x of the training rows, ascending. */
    public int[] trainingIndices() {
        return split.training().clone();
    }

    /** The indices in x of the held-out rows, ascending. */
    public int[] heldOutIndices() {
        return split.validation().clone();
    }

    /** The validation whose last fold this is. */
    public Validation validation() {
        return validation;
    }

    /** A sentence for each property of the rows that changed the split. */
    public List<String> notes() {
        return notes;
    }

    /** The root mean squared error √(Σ (ŷᵢ − yᵢ)²/n) over the n held-out rows, summed so that no square overflows. */
    public double rmse(Predictor model) {
        TrainingData heldOut = TrainingData.of(heldOutRows, selectTargets(split.validation()));
        Matrix predictions = Matrix.wrap(model.predict(heldOutRows), heldOutRows.rows(), 1);
        return Score.of(heldOut, predictions, heldOut.getClasses(), Loss.squared())
                .error();
    }

    /**
     * The mean of −ln p over the held-out rows, where p is the probability of the row's label, or 1e-6 for a label that
     * is not among the model's classes.
     *
     * @throws IllegalArgumentException if the model's loss is not logistic, or a target is not an {@code int}
     */
    public double logLoss(RidgeClassifier model) {
        if (!model.loss().equals(Loss.logistic())) {
            throw new IllegalArgumentException(
                    "the model's loss is " + model.loss() + "; a log loss requires Loss.logistic()");
        }
        return scoreClassifier(model).error();
    }

    /**
     * The fraction of the held-out rows for which the model predicts a wrong label.
     *
     * @throws IllegalArgumentException if a target is not an {@code int}
     */
    public double errorRate(RidgeClassifier model) {
        Score score = scoreClassifier(model);
        return score.wrong() / score.weight();
    }

    private Score scoreClassifier(RidgeClassifier model) {
        TrainingData heldOut = TrainingData.ofLabels(heldOutRows, selectLabels(split.validation()));
        return Score.of(heldOut, model.scores().predict(heldOutRows), model.classes(), model.loss());
    }

    private int[] selectLabels(int[] rows) {
        int[] labels = new int[rows.length];
        for (int k = 0; k < rows.length; k++) {
            labels[k] = (int) y[rows[k]];
            if (labels[k] != y[rows[k]]) {
                throw new IllegalArgumentException(
                        "the target of row " + rows[k] + " is " + y[rows[k]] + "; a class label must be an int");
            }
        }
        return labels;
    }

    private double[] selectTargets(int[] rows) {
        return Arrays.stream(rows).mapToDouble(i -> y[i]).toArray();
    }

    private static Matrix selectRows(Matrix x, int[] rows) {
        int end = rows[rows.length - 1] + 1;
        return end - rows[0] == rows.length ? x.rowRange(rows[0], end) : x.selectRows(rows);
    }
}
