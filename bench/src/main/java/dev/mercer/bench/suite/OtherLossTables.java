package dev.mercer.bench.suite;

import dev.mercer.bench.Report;
import dev.mercer.evaluation.Tuner;
import dev.mercer.model.Loss;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The coverage of tuned quantile models, and the error of tuned Huber models with outliers among the targets. */
final class OtherLossTables {
    private static final List<SuiteSet> QUANTILE_SETS = List.of(SuiteSet.BIKE, SuiteSet.PROTEIN);
    private static final double QUANTILE_LEVEL = 0.9;
    private static final int BIN_COUNT = 5;

    private static final List<SuiteSet> HUBER_SETS =
            List.of(SuiteSet.CCPP, SuiteSet.CONCRETE, SuiteSet.BIKE, SuiteSet.KIN40K);
    private static final double OUTLIER_FRACTION = 0.01;
    private static final double SHIFT_IN_DEVIATIONS = 20;

    private OtherLossTables() {}

    /** Prints the percentage of test targets at or below the prediction, in each fifth of the sorted predictions. */
    static void printQuantileCoverage(SuiteFiles files, List<SuiteSet> sets) throws IOException {
        Report.header(
                "Coverage of the " + QUANTILE_LEVEL + " quantile",
                "Lowest fifth",
                "Second",
                "Third",
                "Fourth",
                "Highest fifth",
                "All rows");
        for (SuiteSet set : QUANTILE_SETS.stream().filter(sets::contains).toList()) {
            SuiteCase data = files.readCase(set, "");
            double[] targets = data.test().y();
            double[] predictions = tuneModel(data, data.train().y(), Loss.quantile(QUANTILE_LEVEL))
                    .predict(data.test().x());
            List<Boolean> covered = IntStream.range(0, targets.length)
                    .boxed()
                    .sorted(Comparator.comparingDouble(i -> predictions[i]))
                    .map(i -> targets[i] <= predictions[i])
                    .toList();
            List<String> cells = new ArrayList<>(List.of(data.name()));
            for (int bin = 0; bin < BIN_COUNT; bin++) {
                cells.add(formatCoverage(
                        covered.subList(bin * targets.length / BIN_COUNT, (bin + 1) * targets.length / BIN_COUNT)));
            }
            cells.add(formatCoverage(covered));
            Report.row(cells.toArray(String[]::new));
        }
    }

    /** Prints the test RMSE of fits to shifted targets, and its ratio to that of the squared loss on clean targets. */
    static void printHuberError(SuiteFiles files, List<SuiteSet> sets) throws IOException {
        Report.header("Test RMSE", "Squared loss, clean", "Huber, shifted", "Ratio", "Squared loss, shifted", "Ratio");
        for (SuiteSet set : HUBER_SETS.stream().filter(sets::contains).toList()) {
            SuiteCase data = files.readCase(set, "");
            double[] clean = data.train().y();
            double deviation = computeStandardDeviation(clean);
            double[] shifted = shiftTargets(clean, SHIFT_IN_DEVIATIONS * deviation);
            double cleanError = data.computeTestLoss(tuneModel(data, clean, Loss.squared()));
            double huberError = data.computeTestLoss(tuneModel(data, shifted, Loss.huber(deviation)));
            double squaredError = data.computeTestLoss(tuneModel(data, shifted, Loss.squared()));
            Report.row(
                    data.name(),
                    Report.number(cleanError, 4),
                    Report.number(huberError, 4),
                    Report.number(huberError / cleanError),
                    Report.number(squaredError, 4),
                    Report.number(squaredError / cleanError));
        }
    }

    private static RidgeModel tuneModel(SuiteCase data, double[] targets, Loss loss) {
        return Tuner.of(Suite.LARGE_FEATURE_COUNT)
                .loss(loss)
                .fit(data.train().x(), targets)
                .model();
    }

    /** Returns a copy of {@code targets} with {@code shift} added to a seeded sample of them. */
    private static double[] shiftTargets(double[] targets, double shift) {
        double[] shifted = targets.clone();
        new Random(0)
                .ints(0, targets.length)
                .distinct()
                .limit(Math.round(OUTLIER_FRACTION * targets.length))
                .forEach(i -> shifted[i] += shift);
        return shifted;
    }

    private static double computeStandardDeviation(double[] values) {
        double mean = Arrays.stream(values).average().orElseThrow();
        return Math.sqrt(Arrays.stream(values)
                .map(value -> (value - mean) * (value - mean))
                .average()
                .orElseThrow());
    }

    private static String formatCoverage(List<Boolean> covered) {
        return Report.number(
                        100.0 * covered.stream().filter(Boolean::booleanValue).count() / covered.size()) + "%";
    }
}
