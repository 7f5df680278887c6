package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.Validation;
import dev.mercer.model.statistics.TrainingData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Chooses a {@link Validation} that suits the rows, and applies one so that no row is scored against its own copy. */
public final class Splitter {
    /** Below this many distinct rows, one validation quarter is too noisy to select a model by. */
    private static final int MIN_ROWS_FOR_FULL_SEARCH = 100;

    private static final int MAX_LEAVE_ONE_OUT_ROWS = 50;
    private static final int SMALL_SAMPLE_FOLDS = 10;
    private static final int SORTED_FOLDS = 4;

    private final TrainingData data;
    private final int[] originals;
    /** The rows that are not copies, ascending. */
    private final int[] distinctRows;

    private final List<String> notes = new ArrayList<>();

    /** Finds the copies among the rows. */
    public Splitter(TrainingData data) {
        this.data = data;
        this.originals = Duplicates.findOriginals(data);
        this.distinctRows = removeCopies(IntStream.range(0, data.getRowCount()).toArray());
        if (distinctRows.length < data.getRowCount()) {
            notes.add(String.format(
                    Locale.ROOT,
                    "Copies of earlier rows: %,d of %,d. No row is scored by a model that was fitted on a copy of it.",
                    data.getRowCount() - distinctRows.length,
                    data.getRowCount()));
        }
    }

    /** The row indices of one fold, ascending. */
    @SuppressWarnings("ArrayRecordComponent") // never compared or hashed
    public record Split(int[] training, int[] validation) {}

    /** A sentence for each finding so far that changed the split. */
    public List<String> getNotes() {
        return List.copyOf(notes);
    }

    boolean hasFewRows() {
        return distinctRows.length < MIN_ROWS_FOR_FULL_SEARCH;
    }

    int countDistinctRows() {
        return distinctRows.length;
    }

    int[] removeCopies(int[] rows) {
        return Arrays.stream(rows).filter(i -> originals[i] == i).toArray();
    }

    /** The default validation of a search. */
    Validation chooseValidation() {
        int n = distinctRows.length;
        if (n < 2) {
            return Validation.lastQuarter();
        }
        if (!hasFewRows()) {
            return stratifyIfSorted(Validation.lastQuarter(), SORTED_FOLDS);
        }
        boolean timeOrdered = n > 2 * SMALL_SAMPLE_FOLDS && new RowOrder(data, distinctRows).hasTimeColumn();
        if (n <= MAX_LEAVE_ONE_OUT_ROWS && !timeOrdered) {
            notes.add("With only " + n + " rows, validation is leave-one-out.");
            return stratifyIfSorted(Validation.shuffled(n), n);
        }
        notes.add("With only " + n + " rows, validation uses " + SMALL_SAMPLE_FOLDS + " folds.");
        return stratifyIfSorted(
                timeOrdered ? Validation.walkForward(SMALL_SAMPLE_FOLDS) : Validation.stratified(SMALL_SAMPLE_FOLDS),
                SMALL_SAMPLE_FOLDS);
    }

    /** Stratified folds if the order of the rows follows the target, and the given validation otherwise. */
    public Validation stratifyIfSorted(Validation validation, int foldCount) {
        if (distinctRows.length < foldCount || !new RowOrder(data, distinctRows).followsTarget()) {
            return validation;
        }
        notes.add("The rows are " + (data.isLabelled() ? "grouped by class" : "sorted by the target")
                + ", so the split is stratified and shuffled, not in time order.");
        return Validation.stratified(foldCount);
    }

    /**
     * One fold. A fold in time order keeps its boundaries, and drops the validation rows that copy earlier ones. If
     * that drops most of them, as in a file appended to itself, or if the folds are shuffled, then the
     * distinct rows are split, and copies of training rows join them.
     */
    public Split split(Validation validation, int index, long seed) {
        if (!validation.isShuffled() && !dropsMostRows(validation)) {
            Validation.Fold fold = validation.fold(index, data.getRowCount(), seed);
            int[] rows = fold.validation();
            // The significance test on few rows needs independent errors.
            return new Split(fold.training(), hasFewRows() ? removeCopies(rows) : removeCopiesOfEarlierRows(rows));
        }
        int[] order = validation.isStratified() ? sortByTarget() : distinctRows;
        Validation.Fold fold = validation.fold(index, order.length, seed);
        boolean[] inTraining = new boolean[data.getRowCount()];
        for (int position : fold.training()) {
            inTraining[order[position]] = true;
        }
        return new Split(
                IntStream.range(0, data.getRowCount())
                        .filter(i -> inTraining[originals[i]])
                        .toArray(),
                Arrays.stream(fold.validation()).map(i -> order[i]).sorted().toArray());
    }

    /** Whether in any fold most validation rows are copies of rows before it. */
    private boolean dropsMostRows(Validation validation) {
        return distinctRows.length < data.getRowCount()
                && IntStream.range(0, validation.folds()).anyMatch(index -> {
                    int[] rows = validation.fold(index, data.getRowCount(), 0).validation();
                    return 2L * removeCopiesOfEarlierRows(rows).length < rows.length;
                });
    }

    private int[] removeCopiesOfEarlierRows(int[] rows) {
        return Arrays.stream(rows).filter(i -> originals[i] >= rows[0]).toArray();
    }

    private int[] sortByTarget() {
        return Arrays.stream(distinctRows)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> data.y().get(i, 0)))
                .mapToInt(Integer::intValue)
                .toArray();
    }
}
