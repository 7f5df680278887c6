package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.Choice.Model;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.Spread;
import dev.mercer.evaluation.TuningProgress;
import dev.mercer.evaluation.TuningProgress.Phase;
import dev.mercer.evaluation.TuningReport;
import dev.mercer.evaluation.refinement.Refiner;
import dev.mercer.evaluation.tuning.Search.Outcome;
import dev.mercer.features.ColumnSummary;
import dev.mercer.features.RefinedMap;
import dev.mercer.internal.Parallel;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.loss.NewtonSolver;
import dev.mercer.model.statistics.TrainingData;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One run of a {@code Tuner}, through its phases. */
public final class TuningRun {
    /** On few rows, a length scale is learnt for each column only with this many rows for each. */
    private static final int MIN_ROWS_PER_LENGTH_SCALE = 4;

    /** The search holds a target for each class on each row of its sample. */
    private static final int MAX_CLASSES = 1024;

    private static final int DEFAULT_REPORT_SEEDS = 3;
    private static final int DEFAULT_EXACT_ROWS = 2000;
    private static final int DEFAULT_ITERATIVE_EXACT_ROWS = 500;

    private final TrainingData data;
    private final TunerOptions settings;
    private final Loss loss;
    private final FoldEvaluator folds;
    private final List<Integer> constantColumns;
    private Phase phase = Phase.LENGTH_SCALES;
    private int steps;

    /** Divides the rows into folds. */
    public TuningRun(TrainingData data, TunerOptions settings) {
        data.getTotalWeight(); // throws if it is 0 or overflows
        if (data.getClasses().length > MAX_CLASSES) {
            throw new IllegalArgumentException(
                    "there are " + data.getClasses().length + " different labels; tune on at most " + MAX_CLASSES);
        }
        this.data = data;
        this.settings = settings.copy();
        this.loss = settings.loss.orElse(data.isLabelled() ? Loss.logistic() : Loss.squared());
        if (!loss.equals(Loss.squared())) {
            NewtonSolver.checkLoss(loss, data.isLabelled());
        }
        this.folds = new FoldEvaluator(data, loss, settings.validation, settings.features, settings.seed, this::step);
        this.constantColumns = ConstantColumns.find(data.getSummary());
        int varyingCount = data.x().columns() - constantColumns.size();
        if (folds.hasFewRows() && folds.getSplitter().countDistinctRows() / MIN_ROWS_PER_LENGTH_SCALE < varyingCount) {
            this.settings.perColumn = false;
        }
    }

    /** The choice fitted on all rows, and the report of the search. */
    public record Result(MultiRidgeModel model, TuningReport report) {}

    /** Makes the choice, scores it beside its baselines, and fits it on all rows. */
    public Result run() {
        Map<KernelFamily, List<LengthScales>> learnt = new EnumMap<>(KernelFamily.class);
        for (KernelFamily family : settings.families) {
            learnt.put(
                    family,
                    IntStream.rangeClosed(0, folds.last())
                            .mapToObj(f -> LengthScales.learn(
                                    family, folds.selectLikelihoodRows(f, settings.features), settings, this::step))
                            .toList());
        }
        begin(Phase.REFINEMENT);
        Search search = new Search(folds, settings);
        List<Candidate> candidates = search.createCandidates(learnt);
        Optional<Outcome> refined = search.refineFirst(candidates);

        begin(Phase.VALIDATION);
        Outcome best = search.run(candidates, refined);

        begin(Phase.BASELINES);
        Function<Optional<RefinedMap>, TuningReport> reporter = scoreBaselines(search, best);

        begin(Phase.REFIT);
        TuningReport report = reporter.apply(best.candidate().refinement().map(refinement -> {
            Refiner refiner = refinement.lastRefiner();
            refiner.finish(data, this::step);
            return refiner.createMap(data, best.candidate().normalization());
        }));
        Choice choice = report.choice();
        MultiRidgeModel model = ModelFactories.fit(choice.spec(), data, choice.loss(), choice.penalty(), this::step);
        return new Result(choice.loss().equals(loss) ? model : model.withScoringLoss(loss), report);
    }

    /** Scores the baselines, and returns the report as a function of the final refined map, which does not exist yet. */
    private Function<Optional<RefinedMap>, TuningReport> scoreBaselines(Search search, Outcome best) {
        Map<Model, List<List<Score>>> rowScores = new EnumMap<>(Model.class);
        rowScores.put(Model.KERNEL, folds.drainRowScores());
        FoldEvaluator.Scored mean =
                new FoldEvaluator.Scored(folds.getPenalties().getHighest(), folds.mean());
        rowScores.put(Model.MEAN, folds.drainRowScores());
        FoldEvaluator.Scored linear = folds.linear();
        rowScores.put(Model.LINEAR, folds.drainRowScores());
        if (settings.kernelOnly) {
            rowScores.keySet().retainAll(List.of(Model.KERNEL));
        }
        Optional<ModelSelection> selection =
                folds.hasFewRows() ? Optional.of(new ModelSelection(rowScores)) : Optional.empty();
        Model model = selection.map(ModelSelection::selectModel).orElse(Model.KERNEL);
        FoldEvaluator.Scored chosen =
                switch (model) {
                    case KERNEL -> new FoldEvaluator.Scored(best.penalty(), best.score());
                    case LINEAR -> linear;
                    case MEAN -> mean;
                };
        double error = Math.max(
                chosen.score().error(),
                selection.map(ModelSelection::estimateError).orElse(0.0));
        double selectionBias = error - chosen.score().error();
        List<String> notes = new ArrayList<>(folds.getSplitter().getNotes());
        if (model != Model.KERNEL) {
            notes.add("The kernel model, with an error of "
                    + String.format(Locale.ROOT, "%.4g", best.score().error())
                    + ", is not significantly better on so few rows, so a simpler model was chosen.");
        }
        Loss refitLoss = model == Model.KERNEL
                ? folds.calibrateLoss(
                        f -> best.candidate()
                                .on(f, best.penalty(), settings.seed, loss)
                                .spec(),
                        best.penalty())
                : loss;
        if (!refitLoss.equals(loss)) {
            notes.add(String.format(
                    Locale.ROOT,
                    "Validation rows lay beyond the quantile more often than training rows, so the model is fitted at"
                            + " level %.4g to reach level %s on new rows.",
                    refitLoss.parameter(),
                    loss.parameter()));
        }
        OptionalDouble exactError = exactError(best);
        Spread overSeeds = Spread.overSeeds(
                settings.reportSeeds.orElse(best.candidate().refinement().isPresent() ? 1 : DEFAULT_REPORT_SEEDS),
                k -> k == 0 || model != Model.KERNEL
                        ? error
                        : search.computeError(best, settings.seed + k) + selectionBias);
        Choice kernel = search.choice(best);
        return refinedMap -> new TuningReport(
                new Choice(
                        kernel.family(),
                        convertLengthScales(kernel),
                        kernel.map(),
                        kernel.features(),
                        kernel.normalization(),
                        chosen.penalty(),
                        kernel.seed(),
                        model,
                        constantColumns,
                        refitLoss,
                        refinedMap),
                chosen.score().measure(),
                error,
                mean.score().error(),
                linear.score().error(),
                exactError,
                overSeeds,
                model == Model.KERNEL ? search.edges(kernel) : List.of(),
                search.trials(),
                folds.getValidation(),
                folds.trainingRows(folds.last()),
                folds.validationRows(),
                notes);
    }

    /**
     * The refit standardizes by all rows. Where an outlier or a trend among the later ones moves a column's deviation by
     * more than the search's own step of √2, the length scale is converted, so that it stays the one that was validated.
     */
    private List<Double> convertLengthScales(Choice choice) {
        ColumnSummary training = folds.training(folds.last()).getSummary();
        double[] lowest = training.range().lowest();
        double[] highest = training.range().highest();
        double[] before = training.scaling().deviations();
        double[] after = data.getSummary().scaling().deviations();
        List<Double> scales = new ArrayList<>(choice.lengthScales());
        for (int j = 0; j < scales.size(); j++) {
            double ratio = before[j] / after[j];
            if (lowest[j] < highest[j] && Math.max(ratio, 1 / ratio) > Math.sqrt(2)) {
                scales.set(j, ratio * scales.get(j));
            }
        }
        return scales;
    }

    private OptionalDouble exactError(Outcome best) {
        int maxRows = settings.exactRows.orElse(
                loss.equals(Loss.squared()) ? DEFAULT_EXACT_ROWS : DEFAULT_ITERATIVE_EXACT_ROWS);
        if (folds.mostTrainingRows() > maxRows) {
            return OptionalDouble.empty();
        }
        FoldEvaluator.Scored exact = folds.exact(
                f -> best.candidate().on(f, best.penalty(), settings.seed, loss).kernel(), best.penalty());
        return OptionalDouble.of(exact.score().error());
    }

    private void begin(Phase next) {
        phase = next;
        steps = 0;
    }

    private void step() {
        settings.listener.accept(new TuningProgress(phase, steps++));
        Parallel.checkInterrupted();
    }
}
