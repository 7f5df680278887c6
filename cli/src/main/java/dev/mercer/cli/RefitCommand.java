package dev.mercer.cli;

import dev.mercer.cli.model.AbsentClasses;
import dev.mercer.cli.output.OutputFile;
import dev.mercer.cli.output.Text;
import dev.mercer.cli.output.Unchecked;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code mercer refit}. */
@Command(
        name = "refit",
        description = "Fits a saved model's weights on new rows, with its map, loss and penalty and no search.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  mercer refit cost.mercer last-90-days.csv --out today.mercer",
            "  mercer refit cost.mercer last-90-days.csv --weights recency --out cost.mercer"
        })
final class RefitCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "MODEL",
            description = "The model file to write. It may be MODEL, which is then replaced atomically.")
    Path out;

    @Option(names = "--penalty", paramLabel = "LAMBDA", description = "The L2 penalty. Default: the model's.")
    Optional<Double> penalty = Optional.empty();

    @Option(names = "--json", description = "Print the summary as JSON.")
    boolean json;

    @Mixin
    TargetOptions data;

    private final List<String> notes = new ArrayList<>();

    /** All rows of the table. The schema includes the classes that are new in them. */
    private record TrainingRows(Matrix inputs, Matrix targets, Matrix weights, Schema schema) {}

    @Override
    public void run() {
        if (penalty.filter(value -> !(value >= 0 && Double.isFinite(value))).isPresent()) {
            throw new ParameterException(
                    command.commandLine(), "--penalty is " + penalty.get() + "; it must be finite and at least 0");
        }
        // MODEL is not checked: it is read completely before a successful fit replaces it.
        OutputFile.check(out, data.input.file);
        PrintWriter printer = OutputFile.isStandardOutput(out)
                ? command.commandLine().getErr()
                : command.commandLine().getOut();
        SavedModel saved = SavedModel.read(data.input.model).requireOneTarget();
        Ridge ridge = createRidge(saved);
        TrainingRows rows = data.readBatches(saved, (batches, targets) -> readRows(saved, batches, targets));
        Fitted model = fitModel(saved, ridge, rows);
        try {
            ModelFile.write(model, rows.schema(), out);
        } catch (IOException e) {
            throw Unchecked.failure(out.toString(), e);
        }
        printSummary(printer, saved, ridge, rows);
        notes.forEach(note -> Text.tell(command.commandLine().getErr(), note));
    }

    private Ridge createRidge(SavedModel saved) {
        FeatureMap map = saved.map()
                .orElseThrow(() -> new IllegalArgumentException(
                        saved.file() + " holds an exact kernel model, which has no map to keep; use 'mercer fit'"));
        Optional<FitMetadata> metadata = saved.getMetadata();
        double lambda = penalty.or(() -> metadata.map(FitMetadata::penalty))
                .orElseThrow(() -> new IllegalArgumentException(saved.file() + " does not store its penalty; pass"
                        + " --penalty with the value that the fit used (alpha, for scikit-learn's ridge models)"));
        Ridge ridge = Ridge.of(map, lambda).loss(saved.getLoss());
        return metadata.map(FitMetadata::intercept).map(ridge::intercept).orElse(ridge);
    }

    private TrainingRows readRows(SavedModel saved, Batches batches, TargetReader targetReader) {
        List<Matrix> inputs = new ArrayList<>();
        List<Matrix> targets = new ArrayList<>();
        List<Matrix> weights = new ArrayList<>();
        notes.addAll(batches.process(0, Function.identity(), batch -> {
            inputs.add(batch.inputs());
            weights.add(batch.weights());
            if (saved.fitted() instanceof RidgeClassifier) {
                int[] labels = targetReader.resolveLabels(batch);
                targets.add(Matrix.wrap(Arrays.stream(labels).asDoubleStream().toArray(), labels.length, 1));
            } else {
                targets.add(batch.targets());
            }
        }));
        if (inputs.isEmpty()) {
            throw TargetOptions.createNoRowsException();
        }
        return new TrainingRows(stackRows(inputs), stackRows(targets), stackRows(weights), targetReader.getSchema());
    }

    private static Matrix stackRows(List<Matrix> parts) {
        Matrix all = Matrix.zeros(
                parts.stream().mapToInt(Matrix::rows).sum(), parts.get(0).columns());
        int offset = 0;
        for (Matrix part : parts) {
            int length = part.rows() * part.columns();
            System.arraycopy(part.array(), part.offset(), all.array(), offset, length);
            offset += length;
        }
        return all;
    }

    private Fitted fitModel(SavedModel saved, Ridge ridge, TrainingRows rows) {
        double[] weights = rows.weights().array();
        if (saved.fitted() instanceof RidgeClassifier previous) {
            return fitClassifier(previous, ridge, rows);
        }
        MultiRidgeModel model =
                ridge.fit(rows.inputs(), rows.targets(), weights).withScoringLoss(saved.getScoringLoss());
        return saved.fitted() instanceof MultiRidgeModel ? model : model.target(0);
    }

    private RidgeClassifier fitClassifier(RidgeClassifier previous, Ridge ridge, TrainingRows rows) {
        int[] labels = Arrays.stream(rows.targets().array())
                .mapToInt(label -> (int) label)
                .toArray();
        SavedModel names = new SavedModel(out, previous, rows.schema());
        if (Arrays.stream(labels).allMatch(label -> label == labels[0])) {
            throw new IllegalArgumentException(data.input.file + ": the target is '" + names.label(labels[0])
                    + "' in every row; it must have at least 2 classes");
        }
        RidgeClassifier fitted =
                ridge.fitClassifier(rows.inputs(), labels, rows.weights().array());
        List<String> added = listDifference(fitted.classes(), previous.classes(), names);
        if (!added.isEmpty()) {
            notes.add("added new classes: " + Text.listed(added) + "; --drop-unseen leaves their rows out instead");
        }
        List<String> absent = listDifference(previous.classes(), fitted.classes(), names);
        if (!absent.isEmpty()) {
            notes.add("classes with no rows, which the model keeps but no longer predicts: " + Text.listed(absent));
        }
        return AbsentClasses.addClasses(fitted, previous.classes());
    }

    /** Returns the names of the labels that are not in {@code excluded}, which is ascending. */
    private static List<String> listDifference(int[] labels, int[] excluded, SavedModel names) {
        return Arrays.stream(labels)
                .filter(label -> Arrays.binarySearch(excluded, label) < 0)
                .mapToObj(names::label)
                .toList();
    }

    private void printSummary(PrintWriter printer, SavedModel saved, Ridge ridge, TrainingRows rows) {
        if (!json) {
            printer.printf(
                    "Refitted the weights on %s, under %s and a penalty of %s.%nSaved to %s.%n",
                    Text.count(rows.inputs().rows(), "row"),
                    LossText.describeLoss(saved.getScoringLoss()),
                    Text.exactly(ridge.penalty()),
                    out);
            return;
        }
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("file", out.toString());
        facts.put("target", rows.schema().target().orElseThrow());
        facts.put("rows", rows.inputs().rows());
        facts.put("penalty", ridge.penalty());
        LossText.addFacts(facts, saved.getScoringLoss());
        facts.put("notes", notes);
        Text.json(printer, facts);
    }
}
