package dev.mercer.bench.suite;

import dev.mercer.bench.Report;
import dev.mercer.bench.Stopwatch;
import dev.mercer.evaluation.Tuner;
import dev.mercer.features.Fitted;
import dev.mercer.io.ModelFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** The test loss and tuning time of {@code Tuner}'s defaults beside LightGBM's. The two alternate on all cores. */
final class LossTables {
    private LossTables() {}

    private record Comparison(String caseName, FitResult trees, FitResult large, FitResult small) {
        double getLossRatio(Function<Comparison, FitResult> model) {
            return model.apply(this).loss() / trees.loss();
        }
    }

    /** Prints a row for each set, and saves the models for {@link LatencyTable}. */
    static void printSets(SuiteFiles files, List<SuiteSet> sets) throws IOException {
        Report.header(
                "Set",
                "LightGBM's loss",
                "Loss with 512",
                "Ratio",
                "Loss with 128",
                "Ratio",
                "LightGBM's time",
                "Time with 512",
                "Time with 128");
        List<Comparison> results = new ArrayList<>();
        for (SuiteSet set : sets) {
            Comparison result = compareFits(files, files.readCase(set, ""));
            results.add(result);
            Report.row(
                    result.caseName,
                    Report.number(result.trees.loss(), 4),
                    Report.number(result.large.loss(), 4),
                    Report.number(result.getLossRatio(Comparison::large)),
                    Report.number(result.small.loss(), 4),
                    Report.number(result.getLossRatio(Comparison::small)),
                    Report.time(result.trees.seconds()),
                    Report.time(result.large.seconds()),
                    Report.time(result.small.seconds()));
        }
        Report.row(
                "Geometric mean, total time",
                "",
                "",
                formatMeanRatio(results, Comparison::large),
                "",
                formatMeanRatio(results, Comparison::small),
                Report.time(sumSeconds(results, Comparison::trees)),
                formatTotalTime(results, Comparison::large),
                formatTotalTime(results, Comparison::small));
    }

    /** Prints a summary of the variants with few rows, and of those with noise columns. */
    static void printVariants(SuiteFiles files, List<SuiteSet> sets) throws IOException {
        Report.header(
                "Variant", "Features", "Loss ratio, geometric mean", "Sets below 1", "Highest ratio", "Total time");
        printVariant(files, sets, "small");
        printVariant(files, sets.stream().filter(SuiteSet::hasNoiseVariant).toList(), "noise");
    }

    private static void printVariant(SuiteFiles files, List<SuiteSet> sets, String variant) throws IOException {
        List<Comparison> results = new ArrayList<>();
        for (SuiteSet set : sets) {
            results.add(compareFits(files, files.readCase(set, "-" + variant)));
        }
        if (!results.isEmpty()) {
            printSummary(variant, Suite.LARGE_FEATURE_COUNT, results, Comparison::large);
            printSummary(variant, Suite.SMALL_FEATURE_COUNT, results, Comparison::small);
        }
    }

    private static void printSummary(
            String variant, int featureCount, List<Comparison> results, Function<Comparison, FitResult> model) {
        Comparison worst = Collections.max(results, Comparator.comparingDouble(result -> result.getLossRatio(model)));
        Report.row(
                variant,
                Integer.toString(featureCount),
                formatMeanRatio(results, model),
                results.stream()
                                .filter(result -> result.getLossRatio(model) < 1)
                                .count() + " of " + results.size(),
                Report.number(worst.getLossRatio(model)) + " (" + worst.caseName + ")",
                formatTotalTime(results, model));
    }

    private static Comparison compareFits(SuiteFiles files, SuiteCase data) throws IOException {
        return new Comparison(
                data.name(),
                files.trainTrees(data),
                tuneModel(files, data, Suite.LARGE_FEATURE_COUNT),
                tuneModel(files, data, Suite.SMALL_FEATURE_COUNT));
    }

    private static FitResult tuneModel(SuiteFiles files, SuiteCase data, int featureCount) throws IOException {
        Tuner tuner = Tuner.of(featureCount);
        SuiteCase.Rows train = data.train();
        Stopwatch<Fitted> run = Stopwatch.bestOf(
                1,
                () -> data.isClassification()
                        ? tuner.fitClassifier(train.x(), train.getLabels()).model()
                        : tuner.fit(train.x(), train.y()).model());
        ModelFile.write(run.result(), files.getModelPath(data.name(), featureCount));
        return new FitResult(data.computeTestLoss(run.result()), run.seconds());
    }

    private static String formatMeanRatio(List<Comparison> results, Function<Comparison, FitResult> model) {
        return Report.number(
                Suite.computeGeometricMean(results.stream().mapToDouble(result -> result.getLossRatio(model))));
    }

    /** Formats the total time of {@code model}, followed by its ratio to LightGBM's. */
    private static String formatTotalTime(List<Comparison> results, Function<Comparison, FitResult> model) {
        double seconds = sumSeconds(results, model);
        return Report.time(seconds) + " (" + Report.ratio(seconds / sumSeconds(results, Comparison::trees)) + ")";
    }

    private static double sumSeconds(List<Comparison> results, Function<Comparison, FitResult> model) {
        return results.stream().map(model).mapToDouble(FitResult::seconds).sum();
    }
}
