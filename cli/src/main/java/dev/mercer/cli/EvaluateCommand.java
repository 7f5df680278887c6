package dev.mercer.cli;

import dev.mercer.cli.Batches.Batch;
import dev.mercer.cli.output.Text;
import dev.mercer.cli.score.ClassificationScorer;
import dev.mercer.cli.score.RegressionScorer;
import dev.mercer.cli.score.Score;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.RidgeClassifier;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code mercer evaluate}. */
@Command(
        name = "evaluate",
        description = "Scores a saved model on labelled rows, beside the best constant.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  mercer evaluate cost.mercer today.csv",
            "  mercer evaluate cost.mercer today.csv --target realized --weights shares --json"
        })
final class EvaluateCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Option(
            names = "--quantile",
            paramLabel = "LEVEL",
            description = "Score the predictions as this quantile. Default: the model's own loss.")
    Optional<Double> quantileLevel = Optional.empty();

    @Option(names = "--json", description = "Print the scores as JSON.")
    boolean json;

    @Mixin
    TargetOptions data;

    private final List<String> notes = new ArrayList<>();
    private long rowCount;

    @Override
    public void run() {
        Optional<Loss> requestedLoss = createRequestedLoss();
        SavedModel saved = SavedModel.read(data.input.model).requireOneTarget();
        if (requestedLoss.isPresent() && saved.fitted() instanceof RidgeClassifier) {
            throw new IllegalArgumentException(saved.file() + " holds a classifier; omit --quantile");
        }
        Loss loss = requestedLoss.orElseGet(saved::getScoringLoss);
        VectorWarmUp.startCompilation(saved, data.input.file, saved::predictScores);
        List<Score> scores = data.readBatches(
                saved,
                (batches, targets) -> saved.fitted() instanceof RidgeClassifier
                        ? scoreClassifier(saved, batches, targets)
                        : scoreRegression(saved, loss, batches));
        PrintWriter out = command.commandLine().getOut();
        if (json) {
            Text.json(out, collectFacts(saved, loss, scores));
        } else {
            printScores(out, loss, scores);
        }
        notes.forEach(note -> Text.tell(command.commandLine().getErr(), note));
    }

    private Optional<Loss> createRequestedLoss() {
        try {
            return quantileLevel.map(Loss::quantile);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), "--quantile: " + e.getMessage(), e);
        }
    }

    private List<Score> scoreRegression(SavedModel saved, Loss loss, Batches batches) {
        RegressionScorer scorer = new RegressionScorer(loss);
        predictBatches(saved, batches, (batch, predictions) -> {
            for (int i = 0; i < predictions.rows(); i++) {
                scorer.addRow(
                        batch.targets().get(i, 0),
                        predictions.get(i, 0),
                        batch.weights().get(i, 0));
            }
        });
        return scorer.computeScores();
    }

    private List<Score> scoreClassifier(SavedModel saved, Batches batches, TargetReader targets) {
        ClassificationScorer scorer = new ClassificationScorer((RidgeClassifier) saved.fitted());
        predictBatches(
                saved,
                batches,
                (batch, scores) -> scorer.addRows(
                        targets.resolveLabels(batch), scores, batch.weights().column(0)));
        if (scorer.getUnseenCount() > 0) {
            List<String> classes = targets.getSchema().classes();
            List<String> unseen = classes.subList(saved.schema().classes().size(), classes.size());
            notes.add("counted as misclassified: " + Text.count(scorer.getUnseenCount(), "row")
                    + " of a class that the model lacks" + (unseen.isEmpty() ? "" : " (" + Text.listed(unseen) + ")")
                    + "; --drop-unseen leaves such rows out");
        }
        return scorer.computeScores();
    }

    private void predictBatches(SavedModel saved, Batches batches, BiConsumer<Batch, Matrix> sink) {
        int outputCount = Math.max(1, saved.classes().size());
        notes.addAll(
                batches.process(outputCount, batch -> Map.entry(batch, saved.predictScores(batch.inputs())), result -> {
                    rowCount += result.getValue().rows();
                    sink.accept(result.getKey(), result.getValue());
                }));
        if (rowCount == 0) {
            throw TargetOptions.createNoRowsException();
        }
    }

    private void printScores(PrintWriter out, Loss loss, List<Score> scores) {
        out.printf("Scored %s under %s.%n%n", Text.count(rowCount, "row"), LossText.describeLoss(loss));
        List<List<String>> table = new ArrayList<>(List.of(List.of("measure", "model", "best constant")));
        for (Score score : scores) {
            String constant =
                    score.constant().isPresent() ? formatScore(score.constant().getAsDouble()) : "";
            table.add(List.of(score.label(), formatScore(score.model()), constant));
        }
        Text.table(out, table);
    }

    private Map<String, Object> collectFacts(SavedModel saved, Loss loss, List<Score> scores) {
        Map<String, Double> model = new LinkedHashMap<>();
        Map<String, Double> constant = new LinkedHashMap<>();
        for (Score score : scores) {
            model.put(score.key(), score.model());
            score.constant().ifPresent(value -> constant.put(score.key(), value));
        }
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("task", saved.fitted() instanceof RidgeClassifier ? "classification" : "regression");
        facts.put("target", data.target.or(saved.schema()::target).orElseThrow());
        facts.put("rows", rowCount);
        LossText.addFacts(facts, loss);
        facts.put("measure", scores.get(0).key());
        facts.put("model", model);
        facts.put("constant", constant);
        facts.put("notes", notes);
        return facts;
    }

    private static String formatScore(double value) {
        return String.format(Locale.ROOT, "%.6g", value);
    }
}
