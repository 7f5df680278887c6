package dev.mercer.evaluation.tuning;

import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Detects rows that are sorted by the target or grouped by class, and so are not in time order. */
final class RowOrder {
    private static final int MAX_SAMPLE_ROWS = 1 << 14;
    /** Correlations of target and row index are relative to that of an exact sort. Above this one, a sort is evident. */
    private static final double SORTED_CORRELATION = 0.98;
    /** A sort with displaced rows reaches this correlation, but so does a trend. */
    private static final double MIN_CORRELATION = 0.75;
    /** Steps against the trend, relative to shuffled rows: near 1 for a noisy series or a random walk. */
    private static final double MAX_REVERSAL_RATIO = 0.4;

    private final Matrix x;
    private final int[] rows;
    private final boolean labelled;
    /** For each sampled row, the index of its target among the ascending distinct targets. */
    private final int[] levels;

    private final int[] levelCounts;
    private final int n;

    /** Examines a sample of the listed rows, which are ascending. */
    RowOrder(TrainingData data, int[] allRows) {
        x = data.x();
        labelled = data.isLabelled();
        rows = FoldEvaluator.sample(allRows, MAX_SAMPLE_ROWS, new RandomStream(0));
        n = rows.length;
        double[] y =
                Arrays.stream(rows).mapToDouble(i -> data.y().get(i, 0) + 0.0).toArray();
        double[] distinct = Arrays.stream(y).sorted().distinct().toArray();
        levels = Arrays.stream(y)
                .mapToInt(value -> Arrays.binarySearch(distinct, value))
                .toArray();
        levelCounts = new int[distinct.length];
        for (int level : levels) {
            levelCounts[level]++;
        }
    }

    /** Whether the target, and not time, determines the order. */
    boolean followsTarget() {
        if (levelCounts.length < 2) {
            return false;
        }
        boolean discrete = labelled || levelCounts.length <= Math.sqrt(n);
        boolean exactlyGrouped = labelled && countSteps(1) + countSteps(-1) == levelCounts.length - 1;
        return ((!labelled && isSorted()) || (discrete && isGrouped())) && (exactlyGrouped || !hasTimeColumn());
    }

    /**
     * Whether an input is monotonic with many values, as a timestamp or a day number is. An exact sort by the target also
     * sorts any input that the target is a monotonic function of, so in that case the input must be evenly spaced as well.
     */
    boolean hasTimeColumn() {
        boolean exactSort = countSteps(1) == 0 || countSteps(-1) == 0;
        return IntStream.range(0, x.columns()).anyMatch(j -> {
            double[] steps = IntStream.range(1, n)
                    .mapToDouble(i -> computeIncrement(i, j))
                    .filter(step -> step != 0)
                    .toArray();
            return steps.length >= (exactSort ? n - 1 : Math.sqrt(n))
                    && Arrays.stream(steps)
                            .map(step -> step / steps[0])
                            .allMatch(ratio -> exactSort ? Math.abs(ratio - 1) < 0.25 : ratio > 0);
        });
    }

    private double computeIncrement(int i, int column) {
        return (x.get(rows[i], column) - x.get(rows[i - 1], column)) / (rows[i] - rows[i - 1]);
    }

    /** By Spearman's ρ, with mid-ranks for ties. On shuffled rows (n − 1)ρ² is about χ² with one degree of freedom. */
    private boolean isSorted() {
        double[] centredRanks = new double[levelCounts.length];
        double below = 0;
        double tieProbability = 0;
        for (int level = 0; level < levelCounts.length; level++) {
            centredRanks[level] = below + (levelCounts[level] - n) / 2.0;
            below += levelCounts[level];
            tieProbability += (double) levelCounts[level] * levelCounts[level] / n / n;
        }
        double covariance = 0;
        for (int i = 0; i < n; i++) {
            covariance += centredRanks[levels[i]] * (i - (n - 1) / 2.0);
        }
        double correlation = Math.abs(covariance) / computeSortedSumOfSquares();
        double reversalRatio = countSteps(covariance > 0 ? -1 : 1) / (n * (1 - tieProbability) / 2);
        return isSignificant(correlation * Math.abs(covariance), 1)
                && (correlation >= SORTED_CORRELATION
                        || (correlation >= MIN_CORRELATION && reversalRatio <= MAX_REVERSAL_RATIO));
    }

    /** By the between-class sum of squares of the row index, which does not depend on the order of the classes. */
    private boolean isGrouped() {
        double[] indexSums = new double[levelCounts.length];
        for (int i = 0; i < n; i++) {
            indexSums[levels[i]] += i - (n - 1) / 2.0;
        }
        double between = 0;
        for (int level = 0; level < indexSums.length; level++) {
            between += indexSums[level] * indexSums[level] / levelCounts[level];
        }
        return isSignificant(between, levelCounts.length - 1)
                && between >= MIN_CORRELATION * MIN_CORRELATION * computeSortedSumOfSquares();
    }

    /** The sum of squares of the row index that the target explains after an exact sort: (n³ − Σ count³)/12. */
    private double computeSortedSumOfSquares() {
        long cubes = Arrays.stream(levelCounts)
                .mapToLong(count -> (long) count * count * count)
                .sum();
        return ((long) n * n * n - cubes) / 12.0;
    }

    /** Whether an explained sum of squares lies five standard deviations above its χ² mean on shuffled rows. */
    private boolean isSignificant(double sumOfSquares, int degreesOfFreedom) {
        return 12 * sumOfSquares / n / (n + 1) >= degreesOfFreedom + 5 * Math.sqrt(2.0 * degreesOfFreedom);
    }

    private long countSteps(int sign) {
        return IntStream.range(1, n)
                .filter(i -> Integer.signum(levels[i] - levels[i - 1]) == sign)
                .count();
    }
}
