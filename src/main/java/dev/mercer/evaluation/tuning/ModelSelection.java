package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.Choice.Model;
import dev.mercer.evaluation.TuningReport.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Selects among the mean, the linear model and the kernel model on few rows, where the lowest validation error is often
 * due to chance. A model replaces a simpler one only if it is significantly better.
 */
final class ModelSelection {
    /** The paired t statistic of the squared errors that counts as significant. */
    private static final double MIN_T_STATISTIC = 2;
    /** Squared errors are so skewed that on 8 rows even an exact model has t ≈ 2, so this RMSE ratio also counts. */
    private static final double MAX_RMSE_RATIO = 0.5;

    /** On n rows, a pinball loss must also fall by this many times 1/n of itself. */
    private static final double MIN_PINBALL_GAIN = 3;

    /** For each model, each setting that was tried, with its score on each validation row. */
    private final Map<Model, List<List<Score>>> rowScores;

    private final int[] allRows;

    private record Selection(Model model, List<Score> scores) {}

    ModelSelection(Map<Model, List<List<Score>>> rowScores) {
        this.rowScores = rowScores;
        this.allRows =
                IntStream.range(0, rowScores.get(Model.KERNEL).get(0).size()).toArray();
    }

    Model selectModel() {
        return selectOnRows(allRows).model;
    }

    /** Scores each row under the model and setting that the other rows select, which removes the selection bias. */
    double estimateError() {
        return Arrays.stream(allRows)
                .mapToObj(row -> {
                    int[] others = Arrays.stream(allRows).filter(i -> i != row).toArray();
                    return selectOnRows(others.length > 0 ? others : allRows)
                            .scores
                            .get(row);
                })
                .reduce(Score::plus)
                .orElseThrow()
                .error();
    }

    private Selection selectOnRows(int[] rows) {
        Selection selected = null;
        for (Model model : List.of(Model.MEAN, Model.LINEAR, Model.KERNEL)) {
            if (rowScores.containsKey(model)) {
                List<Score> best = rowScores.get(model).stream()
                        .reduce((a, b) -> poolScores(b, rows).beats(poolScores(a, rows)) ? b : a)
                        .orElseThrow();
                if (selected == null || isSignificantlyBetter(best, selected.scores, rows)) {
                    selected = new Selection(model, best);
                }
            }
        }
        return selected;
    }

    /** A classifier is significantly better by its squared score errors or by its error rate. */
    private static boolean isSignificantlyBetter(List<Score> candidate, List<Score> simpler, int[] rows) {
        Score pooled = poolScores(candidate, rows);
        Score baseline = poolScores(simpler, rows);
        // Leaving a row out moves a sample quantile away from it, so the constant loses slightly on almost every row.
        double minGain = pooled.measure() == Measure.PINBALL_LOSS ? MIN_PINBALL_GAIN / rows.length : 0;
        if (pooled.error() >= (1 - minGain) * baseline.error()) {
            return false;
        }
        double[] squareGains = new double[rows.length];
        double[] labelGains = new double[rows.length];
        for (int k = 0; k < rows.length; k++) {
            Score before = simpler.get(rows[k]);
            Score after = candidate.get(rows[k]);
            squareGains[k] = before.weight()
                    / baseline.weight()
                    * ((before.rms() - after.rms()) / baseline.rms())
                    * ((before.rms() + after.rms()) / baseline.rms());
            labelGains[k] = (before.wrong() - after.wrong()) / baseline.weight();
        }
        return pooled.rms() < MAX_RMSE_RATIO * baseline.rms() || isPositive(squareGains) || isPositive(labelGains);
    }

    /** A one-sided t test of the mean. */
    private static boolean isPositive(double[] gains) {
        int n = gains.length;
        double mean = Arrays.stream(gains).sum() / n;
        double squares =
                Arrays.stream(gains).map(gain -> (gain - mean) * (gain - mean)).sum();
        return n > 1 && mean > MIN_T_STATISTIC * Math.sqrt(squares / (n - 1) / n);
    }

    private static Score poolScores(List<Score> scores, int[] rows) {
        return Arrays.stream(rows).mapToObj(scores::get).reduce(Score::plus).orElseThrow();
    }
}
