package dev.mercer.cli.data;

import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Encodes a category by the mean of the target in its rows, shrunk towards the overall mean μ: μ + Σ w·(y − μ)/(Σ w + m).
 * That is the posterior mean of a random effect for m = σ²/τ², the ratio of the variances within and between categories.
 * For classes the targets are the 0/1 indicators of the most frequent ones.
 */
final class TargetMeans {
    private static final int MAX_COLUMNS = 8;
    private static final int FOLD_COUNT = 5;
    /** The bounds on m, in rows. The upper one applies where the categories do not differ. */
    private static final double MIN_PRIOR_WEIGHT = 0.1;

    private static final double MAX_PRIOR_WEIGHT = 1000;

    private final int[] categories;
    private final int categoryCount;
    private final double[] targets;
    /** The class of each column; empty for a regression. */
    private final int[] classes;
    /** Their mean is 1, so that a sum of weights counts rows. */
    private final double[] weights;

    /** Takes the category index of each of the table's rows. Only {@code trainingRows} choose the classes. */
    TargetMeans(Table table, int[] categories, int categoryCount, int[] trainingRows) {
        this.categories = categories;
        this.categoryCount = categoryCount;
        this.targets = table.target.values();
        this.classes = selectClasses(table, trainingRows);
        double meanWeight = table.weights
                .map(all -> Arrays.stream(all).map(w -> w / all.length).sum())
                .orElse(1.0);
        this.weights = new double[targets.length];
        Arrays.setAll(weights, i -> table.weights.isPresent() ? table.weights.get()[i] / meanWeight : 1);
    }

    /** Returns the number of columns for a target with these classes, or with none. */
    static int countColumns(List<String> classes) {
        return classes.size() <= 2 ? 1 : Math.min(MAX_COLUMNS, classes.size());
    }

    /** Returns a row for each category, from the targets of the listed rows alone. */
    Matrix computeMeans(int[] rows) {
        Matrix means = Matrix.zeros(categoryCount, Math.max(1, classes.length));
        for (int k = 0; k < means.columns(); k++) {
            computeColumn(rows, means, k);
        }
        return means;
    }

    /**
     * Overwrites the columns of x from {@code offset}, where row i of x is row {@code order[i]} of the table. Each of the
     * first {@code fitCount} rows gets the means of the other folds among those, and each later row up to {@code
     * endIndex} the means of all of those. So no row's encoding depends on its own target or on a validation target.
     */
    void writeCrossFitted(Matrix x, int offset, int[] order, int fitCount, int endIndex) {
        int[] folds = new Random(0).ints(fitCount, 0, FOLD_COUNT).toArray();
        // Fold number FOLD_COUNT stands for the validation rows.
        for (int fold = 0; fold <= FOLD_COUNT; fold++) {
            int excluded = fold;
            Matrix means = computeMeans(IntStream.range(0, fitCount)
                    .filter(i -> folds[i] != excluded)
                    .map(i -> order[i])
                    .toArray());
            for (int i = 0; i < endIndex; i++) {
                if ((i < fitCount ? folds[i] : FOLD_COUNT) == fold) {
                    for (int k = 0; k < means.columns(); k++) {
                        x.set(i, offset + k, means.get(categories[order[i]], k));
                    }
                }
            }
        }
    }

    private void computeColumn(int[] rows, Matrix means, int k) {
        double[] y = Arrays.stream(rows)
                .mapToDouble(i -> classes.length == 0 ? targets[i] : targets[i] == classes[k] ? 1 : 0)
                .toArray();
        // In units of the largest target, no square overflows.
        double unit = Math.max(
                Double.MIN_NORMAL, Arrays.stream(y).map(Math::abs).max().orElse(0));
        double totalWeight = Arrays.stream(rows).mapToDouble(i -> weights[i]).sum();
        double mean = IntStream.range(0, rows.length)
                .mapToDouble(i -> weights[rows[i]] / totalWeight * (y[i] / unit))
                .sum();
        double[] sums = new double[categoryCount];
        double[] counts = new double[categoryCount];
        double totalSquares = 0;
        for (int i = 0; i < rows.length; i++) {
            double deviation = y[i] / unit - mean;
            sums[categories[rows[i]]] += weights[rows[i]] * deviation;
            counts[categories[rows[i]]] += weights[rows[i]];
            totalSquares += weights[rows[i]] * deviation * deviation;
        }
        double priorWeight = estimatePriorWeight(sums, counts, totalSquares, totalWeight);
        for (int c = 0; c < categoryCount; c++) {
            means.set(c, k, unit * (mean + sums[c] / (counts[c] + priorWeight)));
        }
    }

    /** By one-way analysis of variance over g groups: E[between] = (g − 1)σ² + (n − Σ count²/n)τ². */
    private static double estimatePriorWeight(double[] sums, double[] counts, double totalSquares, double n) {
        double between = 0;
        double squaredCounts = 0;
        int groupCount = 0;
        for (int c = 0; c < sums.length; c++) {
            if (counts[c] > 0) {
                between += sums[c] * sums[c] / counts[c];
                squaredCounts += counts[c] * counts[c];
                groupCount++;
            }
        }
        double withinVariance = (totalSquares - between) / Math.max(1, n - groupCount);
        double betweenVariance = (between - (groupCount - 1) * withinVariance) / (n - squaredCounts / n);
        return betweenVariance > 0
                ? Math.max(MIN_PRIOR_WEIGHT, Math.min(MAX_PRIOR_WEIGHT, withinVariance / betweenVariance))
                : MAX_PRIOR_WEIGHT;
    }

    private static int[] selectClasses(Table table, int[] rows) {
        int[] counts = new int[table.getClasses().size()];
        if (counts.length <= 2) {
            return counts.length == 0 ? new int[0] : new int[] {1};
        }
        for (int row : rows) {
            counts[(int) table.target.values()[row]]++;
        }
        return IntStream.range(0, counts.length)
                .boxed()
                .sorted(Comparator.comparingInt(label -> -counts[label]))
                .limit(countColumns(table.getClasses()))
                .mapToInt(Integer::intValue)
                .sorted()
                .toArray();
    }
}
