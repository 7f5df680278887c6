package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.refinement.ColumnMoments;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Finds copies: rows that equal an earlier row in every input and in the target, where chance does not explain it.
 *
 * <p>In a table of few discrete columns, equal rows are independent observations, and new rows will equal them too.
 * Equal rows among n count as independent if any of these holds:
 *
 * <ul>
 *   <li>independent columns would produce the row at least ½ times: n·Π pⱼ ≥ ½, where pⱼ is the frequency of its value
 *       in column j or in the target;
 *   <li>it occurs at least √(n/2) times, which is the same bound for a row whose columns all determine each other;
 *   <li>its inputs also occur with another target, and its own target is a frequent value, with p ≥ 1/√n.
 * </ul>
 */
final class Duplicates {
    private static final double MIN_EXPECTED_COUNT = 0.5;

    /** In standard deviations. A target this close to that of the first row with its inputs may be a rounded copy. */
    private static final double TARGET_TOLERANCE = 0.05;

    private Duplicates() {}

    /** For each row, the index of the row that it is a copy of, or its own index. */
    static int[] findOriginals(TrainingData data) {
        Matrix x = roundToFloat(data);
        double[] y = data.y().column(0);
        int n = y.length;
        long[] hashes = new long[n];
        Arrays.setAll(hashes, i -> hashRow(x, i));
        int[] sameInputs = findFirstEqual(
                hashes, (a, b) -> IntStream.range(0, x.columns()).allMatch(j -> x.get(a, j) == x.get(b, j)));
        if (IntStream.range(0, n).allMatch(i -> sameInputs[i] == i)) {
            return sameInputs;
        }
        double tolerance =
                data.isLabelled() ? 0 : TARGET_TOLERANCE * ColumnMoments.of(y).deviation();
        Arrays.setAll(y, i -> Math.abs(y[i] - y[sameInputs[i]]) <= tolerance ? y[sameInputs[i]] : y[i]);
        Arrays.setAll(hashes, i -> addToHash(hashes[i], y[i]));
        int[] originals = findFirstEqual(hashes, (a, b) -> sameInputs[a] == sameInputs[b] && y[a] == y[b]);
        int[] counts = new int[n];
        boolean[] hasOtherTarget = new boolean[n];
        for (int i = 0; i < n; i++) {
            counts[originals[i]]++;
            hasOtherTarget[sameInputs[i]] |= y[i] != y[sameInputs[i]];
        }
        int[] repeated = IntStream.range(0, n).filter(i -> counts[i] > 1).toArray();
        double[] expectedCounts = new double[n];
        Arrays.fill(expectedCounts, n);
        int[] plausible = multiplyByFrequencies(y, repeated, expectedCounts);
        boolean[] independent = new boolean[n];
        for (int i : repeated) {
            independent[i] = (double) counts[i] * counts[i] >= MIN_EXPECTED_COUNT * n
                    || (hasOtherTarget[sameInputs[i]] && expectedCounts[i] >= Math.sqrt(n));
        }
        for (int j = 0; j < x.columns() && plausible.length > 0; ) {
            double[] values = x.column(j);
            j = mergeOneHotColumns(x, j, values);
            plausible = multiplyByFrequencies(values, plausible, expectedCounts);
        }
        for (int i : plausible) {
            independent[i] = true;
        }
        Arrays.setAll(originals, i -> independent[originals[i]] ? i : originals[i]);
        return originals;
    }

    /** The rows as a float32 export holds them. A column that would lose its variation, as timestamps can, is left exact. */
    private static Matrix roundToFloat(TrainingData data) {
        Matrix x = data.x().copy();
        double[] lowest = data.getSummary().range().lowest();
        double[] highest = data.getSummary().range().highest();
        Arrays.setAll(x.array(), k -> {
            double value = x.array()[k];
            int j = k % lowest.length;
            return Math.ulp((float) value) <= 1e-4 * (highest[j] - lowest[j]) ? (float) value : value;
        });
        return x;
    }

    /** Scales each listed row's expected count by the frequency of its value. Returns the rows still above the bound. */
    private static int[] multiplyByFrequencies(double[] values, int[] rows, double[] expectedCounts) {
        Map<Double, Integer> counts = new HashMap<>();
        for (int i : rows) {
            counts.put(values[i] + 0.0, 0);
        }
        for (double value : values) {
            counts.computeIfPresent(value + 0.0, (key, count) -> count + 1);
        }
        for (int i : rows) {
            expectedCounts[i] *= (double) counts.get(values[i] + 0.0) / values.length;
        }
        return Arrays.stream(rows)
                .filter(i -> expectedCounts[i] >= MIN_EXPECTED_COUNT)
                .toArray();
    }

    /**
     * Adjacent, mutually exclusive 0/1 columns encode one variable. Overwrites the first column's values with a code
     * for that variable, and returns the index of the next column.
     */
    private static int mergeOneHotColumns(Matrix x, int first, double[] codes) {
        int next = first + 1;
        if (Arrays.stream(codes).allMatch(value -> value == 0 || value == 1)) {
            for (; next < x.columns(); next++) {
                double[] column = x.column(next);
                if (!IntStream.range(0, codes.length)
                        .allMatch(i -> column[i] == 0 || (column[i] == 1 && codes[i] == 0))) {
                    break;
                }
                for (int i = 0; i < codes.length; i++) {
                    codes[i] += column[i] * (next + 1);
                }
            }
        }
        return next;
    }

    /** For each row, the first row equal to it, from an open-addressing hash table of row indices. */
    private static int[] findFirstEqual(long[] hashes, BiPredicate<Integer, Integer> equal) {
        int[] table = new int[(int) Math.min(Integer.MAX_VALUE - 8, 2L * hashes.length)];
        Arrays.fill(table, -1);
        int[] first = new int[hashes.length];
        for (int i = 0; i < hashes.length; i++) {
            int slot = Math.floorMod(hashes[i], table.length);
            while (table[slot] >= 0 && !(hashes[table[slot]] == hashes[i] && equal.test(table[slot], i))) {
                slot = (slot + 1) % table.length;
            }
            if (table[slot] < 0) {
                table[slot] = i;
            }
            first[i] = table[slot];
        }
        return first;
    }

    private static long hashRow(Matrix x, int row) {
        long hash = 0;
        for (int j = 0; j < x.columns(); j++) {
            hash = addToHash(hash, x.get(row, j));
        }
        return hash;
    }

    /** Adding 0.0 turns −0.0 into 0.0. */
    private static long addToHash(long hash, double value) {
        return RandomStream.mix(hash + 1 + Double.doubleToLongBits(value + 0.0));
    }
}
