package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import dev.mercer.cli.data.Table;
import dev.mercer.cli.data.TableEncoder;
import dev.mercer.cli.data.TimeBoundaries;
import dev.mercer.cli.model.Task;
import dev.mercer.cli.output.Text;
import dev.mercer.evaluation.Holdout;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The encoded rows of a comparison, divided into 80% to train on and 20% to score on.
 *
 * @param stratified whether the held-out rows are a stratified sample instead of the last ones
 * @param notes a sentence for each property of the rows that changed the split
 */
record ComparisonSplit(Examples data, Holdout holdout, boolean stratified, List<String> notes) {
    private static final double HELD_OUT_FRACTION = 0.2;
    private static final int MIN_ROWS = 10;

    /** Splits the table before it is encoded, so that the encoding is learned from the training rows alone. */
    static ComparisonSplit of(Table table) {
        int rowCount = table.getRowCount();
        if (rowCount < MIN_ROWS) {
            throw new IllegalArgumentException(
                    "a comparison needs at least " + MIN_ROWS + " rows of data, but has " + rowCount);
        }
        Holdout split = table.splitRows(
                IntStream.range(0, rowCount).toArray(),
                HELD_OUT_FRACTION,
                table.getTimeBoundaries().map(times -> times.createValidation(rowCount, HELD_OUT_FRACTION)));
        Examples data = TableEncoder.encodeSplit(table, split);
        double fraction = TimeBoundaries.computeFraction(
                split.trainingRows().rows(), data.inputs().rows());
        Holdout holdout = Holdout.ofLast(fraction, data.inputs(), data.target().column(0));
        return new ComparisonSplit(data, holdout, split.validation().isShuffled(), split.notes());
    }

    /** Splits rows that need no encoding. */
    static ComparisonSplit of(Examples data) {
        Holdout split = Task.of(data.schema())
                .splitRows(
                        HELD_OUT_FRACTION,
                        Optional.empty(),
                        data.inputs(),
                        data.target().column(0));
        return new ComparisonSplit(data, split, split.validation().isShuffled(), split.notes());
    }

    /** Returns sentences that say how the rows were encoded, which were held out, and why. */
    String describeSplit() {
        String sizes = String.format(
                Locale.ROOT,
                stratified
                        ? "Tuned and fitted on %,d rows, scored on a stratified sample of %,d others."
                        : "Tuned and fitted on the first %,d rows, scored on the last %,d.",
                holdout.trainingRows().rows(),
                holdout.heldOutRows().rows());
        return Text.oneLine(sizes + " " + String.join(" ", getAllNotes())).strip();
    }

    /** Returns the notes on the split, and then those on the columns. */
    List<String> getAllNotes() {
        return Stream.concat(notes.stream(), data.remarks().notes().stream())
                .distinct()
                .toList();
    }
}
