package dev.mercer.cli.model;

import dev.mercer.evaluation.Baselines;
import dev.mercer.evaluation.ClassifierTuningResult;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.Tuner;
import dev.mercer.evaluation.TuningReport.Measure;
import dev.mercer.evaluation.TuningResult;
import dev.mercer.evaluation.Validation;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.Predictor;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.util.Arrays;
import java.util.Optional;

/** The operations that differ between regression and classification. A class is passed as a target equal to its index. */
public enum Task {
    /** Models are {@link Predictor}s. */
    REGRESSION,
    /** Models are logistic {@link RidgeClassifier}s. */
    CLASSIFICATION;

    /** Returns the task of the schema's target. */
    public static Task of(Schema schema) {
        return schema.classes().isEmpty() ? REGRESSION : CLASSIFICATION;
    }

    /** Returns the measure of {@link #computeLoss}. */
    public Measure getMeasure() {
        return this == REGRESSION ? Measure.RMSE : Measure.LOG_LOSS;
    }

    /** Holds out a fraction of the rows, or the last fold of the validation if it is present. */
    public Holdout splitRows(double fraction, Optional<Validation> validation, Matrix x, double[] y) {
        if (this == REGRESSION) {
            return validation.map(folds -> Holdout.of(folds, x, y)).orElseGet(() -> Holdout.of(fraction, x, y));
        }
        int[] labels = toLabels(y);
        return validation
                .map(folds -> Holdout.of(folds, x, labels, 0))
                .orElseGet(() -> Holdout.of(fraction, x, labels));
    }

    /** Runs the tuner on the rows. */
    public TunedModel tuneModel(Tuner tuner, Matrix x, double[] y, Optional<double[]> weights) {
        if (this == REGRESSION) {
            TuningResult result = weights.isPresent() ? tuner.fit(x, y, weights.get()) : tuner.fit(x, y);
            return new TunedModel(result.model(), result.report());
        }
        int[] labels = toLabels(y);
        ClassifierTuningResult result =
                weights.isPresent() ? tuner.fitClassifier(x, labels, weights.get()) : tuner.fitClassifier(x, labels);
        return new TunedModel(result.model(), result.report());
    }

    /** Runs the tuner on the split's training rows. */
    public TunedModel tuneModel(Tuner tuner, Holdout split) {
        return tuneModel(tuner, split.trainingRows(), split.trainingTargets(), Optional.empty());
    }

    /** Returns the linear model's spec, with the penalty that validates best within the split's training rows. */
    public Ridge tuneLinearModel(Holdout split, Validation validation) {
        return this == REGRESSION
                ? Baselines.linear(split.trainingRows(), split.trainingTargets(), validation)
                : Baselines.linear(split.trainingRows(), split.trainingLabels(), validation);
    }

    /** Fits the spec on the split's training rows. */
    public Fitted fitModel(Ridge ridge, Holdout split) {
        return this == REGRESSION
                ? ridge.fit(split.trainingRows(), split.trainingTargets())
                : ridge.fitClassifier(split.trainingRows(), split.trainingLabels());
    }

    /** Returns the model's RMSE or log loss on the held-out rows. */
    public double computeLoss(Fitted model, Holdout split) {
        return this == REGRESSION ? split.rmse((Predictor) model) : split.logLoss((RidgeClassifier) model);
    }

    /** Returns one column of predictions, or a column of probabilities for each of the model's classes. */
    public Matrix predictOutputs(Fitted model, Matrix x) {
        return this == REGRESSION
                ? Matrix.wrap(((Predictor) model).predict(x), x.rows(), 1)
                : ((RidgeClassifier) model).predictProbabilities(x);
    }

    /** Returns the map of a model from {@link #fitModel}. */
    public FeatureMap getMap(Fitted model) {
        return this == REGRESSION
                ? ((RidgeModel) model).map()
                : ((RidgeClassifier) model).scores().map();
    }

    private static int[] toLabels(double[] targets) {
        return Arrays.stream(targets).mapToInt(target -> (int) target).toArray();
    }
}
