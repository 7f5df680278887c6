package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import dev.mercer.cli.data.Table;
import dev.mercer.cli.data.TableEncoder;
import dev.mercer.cli.model.Task;
import dev.mercer.cli.model.TunedModel;
import dev.mercer.cli.output.OutputFile;
import dev.mercer.cli.output.Progress;
import dev.mercer.cli.output.Text;
import dev.mercer.cli.output.Unchecked;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.evaluation.Tuner;
import dev.mercer.evaluation.TuningProgress;
import dev.mercer.evaluation.Validation;
import dev.mercer.io.ModelFile;
import dev.mercer.model.Loss;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code mercer fit}. */
@Command(
        name = "fit",
        description = "Tunes a regression or classification model on a file, and saves it.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  mercer fit orders.csv --target cost --out cost.mercer",
            "  mercer fit orders.csv --target cost --time date --ignore id --out cost.mercer",
            "  mercer fit orders.csv --target cost --quantile 0.9 --out p90.mercer",
            "  mercer fit wine.csv --target grade --classify --shuffle --out grade.mercer",
            "  mercer fit no-header.csv --target 9 --kernel matern52,cauchy --out best.mercer"
        })
final class FitCommand implements Runnable {
    private static final int MIN_ROWS = 8;
    private static final int SHUFFLED_FOLDS = 4;

    @Spec
    CommandSpec command;

    @Mixin
    DatasetOptions data;

    @Option(names = "--out", required = true, paramLabel = "MODEL", description = "The model file to write.")
    Path out;

    @Mixin
    LossOptions loss;

    @Option(names = "--weights", paramLabel = "COLUMN", description = "A weight of 0 or more for each row.")
    Optional<String> weights = Optional.empty();

    @Option(names = "--shuffle", description = "Validate on four random folds, whatever the order of the rows.")
    boolean shuffle;

    @Option(
            names = "--accept-missing",
            description = "Let the model accept a missing value in every input, even where no training row has one.")
    boolean acceptMissing;

    @Option(
            names = "--accept-unseen",
            description = "Let the model accept a new category in every input, even where none is rare in training.")
    boolean acceptUnseen;

    @Option(
            names = "--kernel",
            split = ",",
            paramLabel = "NAME",
            description = "gaussian, matern12, matern32, matern52, laplacian or cauchy; of several, the best is kept."
                    + " Default: gaussian,matern32.")
    List<KernelFamily> kernels = new ArrayList<>();

    @Option(
            names = "--map",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "nystrom",
            description = "nystrom (default), fourier, or both.")
    List<MapKind> maps;

    @Option(names = "--features", paramLabel = "R", description = "The size of the map. Default: ${DEFAULT-VALUE}.")
    int features = 512;

    @Option(
            names = "--refinement-steps",
            paramLabel = "N",
            description = "The maximum number of gradient steps that refine a Nyström map; 0 keeps it plain.")
    Optional<Integer> refinementSteps = Optional.empty();

    @Option(names = "--seed", paramLabel = "N", description = "Draws landmarks, frequencies and folds. Default: 0.")
    long seed;

    @Option(names = "--json", description = "Print the summary as JSON.")
    boolean json;

    @Override
    public void run() {
        checkOptions();
        Tuner tuner = createTuner();
        OutputFile.check(out, data.file);
        PrintWriter printer = OutputFile.isStandardOutput(out)
                ? command.commandLine().getErr()
                : command.commandLine().getOut();
        Examples examples = readExamples();
        Optional<Loss> requestedLoss = loss.createLoss(examples);
        tuner = requestedLoss.map(tuner::loss).orElse(tuner);
        tuner = examples.validation().map(tuner::validation).orElse(tuner);
        List<String> warnings =
                DatasetOptions.printWarnings(examples, command.commandLine().getErr());

        TunedModel tuned;
        Optional<ValidationErrorRate> errorRate;
        try (Progress progress = Progress.stages("tuning", TuningProgress.Phase.values().length)) {
            tuned = Task.of(examples.schema())
                    .tuneModel(
                            tuner.listener(progress::reach),
                            examples.inputs(),
                            examples.target().column(0),
                            examples.weights().map(column -> column.column(0)));
            errorRate = ValidationErrorRate.compute(examples, tuned.report());
        }
        try {
            ModelFile.write(tuned.model(), examples.schema(), out);
        } catch (IOException e) {
            throw Unchecked.failure(out.toString(), e);
        }
        FitSummary summary = new FitSummary(
                examples,
                requestedLoss.orElse(tuned.report().choice().loss()),
                tuned.report(),
                errorRate,
                warnings,
                out);
        if (json) {
            Text.json(printer, summary.facts());
        } else {
            summary.print(printer);
        }
    }

    private void checkOptions() {
        if (shuffle && data.time.isPresent()) {
            throw new ParameterException(command.commandLine(), "--shuffle would undo --time; pass one of them");
        }
        if (refinementSteps.orElse(0) > 0 && !maps.contains(MapKind.NYSTROM)) {
            throw new ParameterException(
                    command.commandLine(), "--refinement-steps applies to a Nyström map, which --map excludes");
        }
        loss.checkOptions(command.commandLine(), data.classify);
    }

    private Tuner createTuner() {
        Tuner tuner = Tuner.of(features).seed(seed).map(maps.toArray(MapKind[]::new));
        tuner = refinementSteps.map(tuner::refinementSteps).orElse(tuner);
        return kernels.isEmpty() ? tuner : tuner.kernel(kernels.toArray(KernelFamily[]::new));
    }

    private Examples readExamples() {
        Table table = data.readTable(weights);
        if (table.getRowCount() < MIN_ROWS) {
            throw new IllegalArgumentException(
                    data.file + ": a fit needs at least " + MIN_ROWS + " rows of data, but has " + table.getRowCount());
        }
        Optional<Validation> validation = shuffle
                ? Optional.of(Validation.shuffled(SHUFFLED_FOLDS))
                : table.getTimeBoundaries().map(times -> times.createValidation(table.getRowCount()));
        return TableEncoder.encodeAll(table, validation, new TableEncoder.Tolerance(acceptMissing, acceptUnseen));
    }
}
