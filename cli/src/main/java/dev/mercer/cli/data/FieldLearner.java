package dev.mercer.cli.data;

import dev.mercer.cli.output.Text;
import dev.mercer.io.InputField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Chooses the encoding of each input from the training rows alone, and describes its choices. */
final class FieldLearner {
    private static final String MISSING = "(missing)";
    private static final String POOLED = "(other)";

    /** A category is rare below 1% of the rows, but at least 2 and at most this many. */
    private static final int MAX_RARE_THRESHOLD = 10;

    private static final int MIN_ROWS_FOR_POOLING = 20;
    private static final int MAX_ONE_HOT_WIDTH = 64;
    /** On more rows than {@link #LARGE_ROW_COUNT}, the one-hot columns of one input are limited to this. */
    private static final int MAX_LARGE_ONE_HOT_WIDTH = 32;

    private static final int LARGE_ROW_COUNT = 100_000;
    /** Beyond this fraction of the rows, pooling loses too much of a column with many categories. */
    private static final double MAX_POOLED_FRACTION = 0.1;
    /** The names and values of all target means together, which keeps them within the limit of a manifest. */
    private static final int MAX_STORED_ENTRIES = 200_000;

    private final Table table;
    private final int[] rows;
    private final TableEncoder.Tolerance tolerance;
    private final int rareThreshold;
    private final int maxOneHotWidth;
    private final int maxStoredCategories;
    private final Map<String, List<String>> detailsByHeading = new LinkedHashMap<>();

    /** An input's encoding, and its target means if it has them. */
    record Learned(InputField field, Optional<TargetMeans> means) {}

    FieldLearner(Table table, int[] trainingRows, TableEncoder.Tolerance tolerance) {
        this.table = table;
        this.rows = trainingRows;
        this.tolerance = tolerance;
        this.rareThreshold = rows.length < MIN_ROWS_FOR_POOLING
                ? 1
                : Math.max(2, Math.min(MAX_RARE_THRESHOLD, (rows.length + 99) / 100));
        this.maxOneHotWidth = rows.length > LARGE_ROW_COUNT ? MAX_LARGE_ONE_HOT_WIDTH : MAX_ONE_HOT_WIDTH;
        int wideCount = (int) table.inputs.stream()
                .filter(column -> column.categories().size() > maxOneHotWidth)
                .count();
        this.maxStoredCategories =
                MAX_STORED_ENTRIES / Math.max(1, wideCount) / (1 + TargetMeans.countColumns(table.getClasses()));
    }

    Learned learnField(ColumnValues column) {
        double[] present = Arrays.stream(rows)
                .mapToDouble(i -> column.values()[i])
                .filter(value -> !Double.isNaN(value))
                .toArray();
        return column.categories().isEmpty()
                ? new Learned(learnNumber(column.name(), present), Optional.empty())
                : learnCategories(column, present);
    }

    /** Returns a sentence for each kind of encoding that was chosen. */
    List<String> getNotes() {
        return detailsByHeading.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + Text.listed(entry.getValue()) + ".")
                .toList();
    }

    private InputField learnNumber(String name, double[] present) {
        InputField field = InputField.ofNumber(name);
        int missingCount = rows.length - present.length;
        if (missingCount == 0 && !tolerance.missing()) {
            return field;
        }
        Arrays.sort(present);
        int n = present.length;
        double median = n == 0 ? 0 : present[(n - 1) / 2] / 2 + present[n / 2] / 2;
        if (missingCount == 0) {
            return field.withFill(median);
        }
        addNote(
                "Filled missing numbers with the median, and added an indicator column",
                name,
                Text.count(missingCount, "row") + ", median " + Text.exactly(median));
        return field.withFill(median).withMissingIndicator();
    }

    private Learned learnCategories(ColumnValues column, double[] present) {
        int[] counts = new int[column.categories().size()];
        for (double code : present) {
            counts[(int) code]++;
        }
        List<Integer> seen = IntStream.range(0, counts.length)
                .filter(code -> counts[code] > 0)
                .boxed()
                .sorted(Comparator.comparingInt((Integer code) -> -counts[code])
                        .thenComparing(column.categories()::get))
                .toList();
        List<Integer> rare =
                seen.stream().filter(code -> counts[code] < rareThreshold).toList();
        boolean oneHot = seen.size() <= maxOneHotWidth
                || (seen.size() - rare.size() <= maxOneHotWidth
                        && rare.stream().mapToInt(code -> counts[code]).sum() <= MAX_POOLED_FRACTION * rows.length);
        // Shrinkage protects a target mean, so there only single rows are pooled.
        int minCount = oneHot ? rareThreshold : 2;
        List<String> retained = new ArrayList<>();
        List<String> pooled = new ArrayList<>();
        for (int code : seen) {
            String name = column.categories().get(code);
            // A category such as NA would be read as missing if it were pooled.
            if ((counts[code] >= minCount && (oneHot || retained.size() < maxStoredCategories))
                    || InputField.isMissing(name)) {
                retained.add(name);
            } else {
                pooled.add(name);
            }
        }
        int missingCount = rows.length - present.length;
        String pooledName = pooled.size() == 1 ? pooled.get(0) : POOLED;
        addCategoryNotes(column.name(), missingCount, pooled.size(), pooledName);
        // A category with no rows has the overall target mean, but as a one-hot column it would be untrained.
        boolean hasPooled = !pooled.isEmpty() || (!oneHot && (!rare.isEmpty() || tolerance.unseen()));
        InputField field = createField(
                column.name(),
                retained,
                missingCount > 0 || (!oneHot && tolerance.missing()),
                hasPooled ? Optional.of(pooledName) : Optional.empty());
        if (oneHot) {
            return new Learned(field, Optional.empty());
        }
        addNote(
                "Encoded by shrunk, cross-fitted target means",
                column.name(),
                Text.count(seen.size(), "distinct value"));
        return addTargetMeans(field, column);
    }

    private void addCategoryNotes(String name, int missingCount, int pooledCount, String pooledName) {
        if (missingCount > 0) {
            addNote("Gave missing values the category " + MISSING, name, Text.count(missingCount, "row"));
        }
        if (pooledCount > 0) {
            addNote(
                    "Pooled rare values in one category, which new values join",
                    name,
                    pooledCount == 1 ? pooledName : Text.count(pooledCount, "distinct value"));
        }
    }

    /** The most frequent category, which is first in {@code retained}, replaces a tolerated value that has none. */
    private InputField createField(String name, List<String> retained, boolean hasMissing, Optional<String> pooled) {
        Set<String> categories = new LinkedHashSet<>(Categories.sortNames(retained));
        pooled.ifPresent(categories::add);
        if (hasMissing) {
            categories.add(MISSING);
        }
        InputField field = InputField.ofCategories(name, List.copyOf(categories));
        String mode = (retained.isEmpty() ? field.categories() : retained).get(0);
        if (hasMissing || tolerance.missing()) {
            field = field.withMissingCategory(hasMissing ? MISSING : mode);
        }
        return pooled.isPresent() || tolerance.unseen() ? field.withPooledCategory(pooled.orElse(mode)) : field;
    }

    private Learned addTargetMeans(InputField field, ColumnValues column) {
        int missingIndex = field.findCategory(MISSING);
        int pooledIndex = field.pooledCategory().map(field::findCategory).orElse(-1);
        int[] indicesByCode = column.categories().stream()
                .mapToInt(field::findCategory)
                .map(index -> index < 0 ? pooledIndex : index)
                .toArray();
        int[] indices = Arrays.stream(column.values())
                .mapToInt(code -> Double.isNaN(code) ? missingIndex : indicesByCode[(int) code])
                .toArray();
        TargetMeans means = new TargetMeans(table, indices, field.categories().size(), rows);
        return new Learned(field.withCategoryValues(means.computeMeans(rows)), Optional.of(means));
    }

    private void addNote(String heading, String name, String detail) {
        detailsByHeading.computeIfAbsent(heading, key -> new ArrayList<>()).add(name + " (" + detail + ")");
    }
}
