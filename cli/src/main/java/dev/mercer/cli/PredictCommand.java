package dev.mercer.cli;

import dev.mercer.features.MultiPredictor;
import dev.mercer.features.Predictor;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.RidgeClassifier;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code mercer predict}. */
@Command(
        name = "predict",
        description = "Writes a model's prediction for each row of a file, as CSV.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  mercer predict cost.mercer new-orders.csv",
            "  mercer predict cost.mercer new-orders.csv --keep id --out costs.csv",
            "  gunzip -c wines.csv.gz | mercer predict grade.mercer /dev/stdin --probabilities"
        })
final class PredictCommand implements Runnable {
    private static final String PREDICTION = "prediction";
    private static final Results.Cells NO_CELLS = (row, text) -> {};

    @Spec
    CommandSpec command;

    @Mixin
    StreamOptions stream;

    @Option(names = "--scores", description = "Add a classifier's score for each class. They are not probabilities.")
    boolean scores;

    @Option(
            names = "--probabilities",
            description = "Add a classifier's probability for each class, as the last columns.")
    boolean probabilities;

    @Override
    public void run() {
        stream.run(command.commandLine(), this::results);
    }

    private Results results(SavedModel saved) {
        if (saved.fitted() instanceof RidgeClassifier classifier) {
            return classes(saved, classifier);
        }
        if (scores || probabilities) {
            throw new IllegalArgumentException(
                    saved.file() + " holds no classifier; omit " + (probabilities ? "--probabilities" : "--scores"));
        }
        if (saved.fitted() instanceof Predictor model) {
            return Results.numbers(List.of(PREDICTION), x -> Matrix.wrap(model.predict(x), x.rows(), 1));
        }
        if (saved.fitted() instanceof MultiPredictor model) {
            return Results.numbers(SavedModel.numbered(PREDICTION, model.outputs()), model::predict);
        }
        throw new IllegalArgumentException(saved.file() + " holds no model, but " + saved.fitted()
                + (saved.map().isPresent() ? "; use 'mercer transform'" : "; solve and save them first"));
    }

    private Results classes(SavedModel saved, RidgeClassifier classifier) {
        if (probabilities && !classifier.loss().equals(Loss.logistic())) {
            throw new IllegalArgumentException(saved.file() + " holds a squared-loss classifier, which has no"
                    + " probabilities; pass --scores, or fit a logistic one with 'mercer fit'");
        }
        List<String> names = new ArrayList<>(List.of(PREDICTION));
        if (scores) {
            saved.classes().forEach(label -> names.add("score_" + label));
        }
        if (probabilities) {
            saved.classes().forEach(label -> names.add("probability_" + label));
        }
        return new Results(names, x -> {
            int[] labels = classifier.predict(x);
            Results.Cells scoreCells =
                    scores ? Results.cells(classifier.scores().predict(x)) : NO_CELLS;
            Results.Cells probabilityCells =
                    probabilities ? Results.cells(classifier.predictProbabilities(x)) : NO_CELLS;
            return (row, text) -> {
                text.add(saved.label(labels[row]));
                scoreCells.print(row, text);
                probabilityCells.print(row, text);
            };
        });
    }
}
