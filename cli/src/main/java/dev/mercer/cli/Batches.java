package dev.mercer.cli;

import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.csv.Row;
import dev.mercer.cli.data.RangeCount;
import dev.mercer.cli.data.RowEncoder;
import dev.mercer.cli.output.Progress;
import dev.mercer.cli.output.Text;
import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Encodes a table for a model a batch at a time, on several threads, in memory that does not grow with the table's
 * length. The batches depend only on the table and the model, so no result depends on the thread count.
 */
final class Batches {
    private static final int MAX_ROWS = 1024;
    /** A batch holds at most this many cells, encoded inputs and outputs, or else one row. */
    private static final int MAX_VALUES = 1 << 16;
    /** A batch ends once its rows have this many characters. */
    private static final int MAX_CHARACTERS = 1 << 20;
    /** Reading is serial, and limits the gain from more threads. */
    private static final int MAX_THREADS = 16;
    /** The heap for one thread's batch and its output, with a margin. */
    private static final long BYTES_PER_THREAD = 32 << 20;

    private final CsvReader reader;
    private final SavedModel model;
    private final InputOptions options;
    private final Optional<TargetReader> targetReader;
    private final Progress progress;
    private final RangeCount range;
    private boolean exhausted;
    private long incompleteCount;
    private long unseenCount;

    /**
     * At least one row, without those that were dropped.
     *
     * @param inputs the encoded rows
     * @param targets a value from {@link TargetReader#readTarget} for each row; zeros if there is no target
     * @param weights a positive weight for each row
     */
    record Batch(List<Row> rows, Matrix inputs, Matrix targets, Matrix weights) {}

    /** Consecutive rows, and the reader's exception if one followed them. */
    private record ParsedRows(List<Row> rows, Optional<RuntimeException> failure) {}

    Batches(
            CsvReader reader,
            SavedModel model,
            InputOptions options,
            Optional<TargetReader> targetReader,
            Progress progress) {
        this.reader = reader;
        this.model = model;
        this.options = options;
        this.targetReader = targetReader;
        this.progress = progress;
        this.range = new RangeCount(model.range().orElseThrow(), model.schema());
    }

    /**
     * Processes the rest of the table, and returns notes about its rows for the user.
     *
     * @param outputCount the number of values that {@code compute} creates for a row
     * @param compute called on several threads at once
     * @param sink receives the results one at a time, in the table's order
     */
    <T> List<String> process(int outputCount, Function<Batch, T> compute, Consumer<T> sink) {
        int valueCount = reader.columns().all().size() + model.schema().width() + outputCount;
        int capacity = Math.max(1, Math.min(MAX_ROWS, MAX_VALUES / valueCount));
        long threadCount = Math.min(MAX_THREADS, Runtime.getRuntime().maxMemory() / BYTES_PER_THREAD);
        VectorWarmUp.awaitCompilation(options.file);
        new OrderedPipeline<ParsedRows, Runnable>(() -> readRows(capacity), Runnable::run)
                .run((int) Math.max(1, threadCount), () -> {
                    RowEncoder encoder = options.createEncoder(reader, model);
                    return rows -> processRows(rows, encoder, compute, sink);
                });
        List<String> notes = new ArrayList<>(List.of(range.toString()));
        notes.addAll(reader.columns().getWarnings());
        notes.addAll(reader.describeSkippedRows());
        if (options.dropMissing) {
            notes.add("dropped " + Text.count(incompleteCount, "row") + " with missing values");
        }
        if (options.dropUnseen) {
            notes.add("dropped " + Text.count(unseenCount, "row") + " with unseen categories");
        }
        return notes;
    }

    private Optional<ParsedRows> readRows(int capacity) {
        if (exhausted) {
            return Optional.empty();
        }
        List<Row> rows = new ArrayList<>(capacity);
        try {
            for (long characterCount = 0; rows.size() < capacity && characterCount < MAX_CHARACTERS; ) {
                Optional<Row> row = reader.next();
                if (row.isEmpty()) {
                    exhausted = true;
                    break;
                }
                rows.add(row.get());
                characterCount += row.get().getCharacterCount();
            }
        } catch (IllegalArgumentException e) {
            exhausted = true;
            return Optional.of(new ParsedRows(rows, Optional.of(e)));
        }
        progress.reach(reader.position());
        return Optional.of(new ParsedRows(rows, Optional.empty()));
    }

    /** Does the parallel work, and returns the action that must run in the table's order. */
    private <T> Runnable processRows(
            ParsedRows parsed, RowEncoder encoder, Function<Batch, T> compute, Consumer<T> sink) {
        BatchBuilder builder = new BatchBuilder(encoder, parsed.rows().size());
        parsed.rows().forEach(builder::addRow);
        if (parsed.failure().isPresent()) {
            throw parsed.failure().get();
        }
        Optional<T> result = builder.build().map(compute);
        return () -> {
            builder.addCounts();
            result.ifPresent(sink);
        };
    }

    /** Encodes the rows of one batch, and counts those that it drops. */
    private final class BatchBuilder {
        private final RowEncoder encoder;
        private final int width = model.schema().width();
        private final List<Row> rows;
        private final double[] inputs;
        private final double[] targets;
        private final double[] weights;
        private int incompleteRows;
        private int unseenRows;

        BatchBuilder(RowEncoder encoder, int capacity) {
            this.encoder = encoder;
            this.rows = new ArrayList<>(capacity);
            this.inputs = new double[capacity * width];
            this.targets = new double[capacity];
            this.weights = new double[capacity];
        }

        void addRow(Row row) {
            boolean labelled = targetReader.isPresent();
            if (options.dropMissing
                    && (encoder.isIncomplete(row)
                            || (labelled && targetReader.get().isIncomplete(row)))) {
                incompleteRows++;
            } else if (options.dropUnseen
                    && (encoder.hasUnseen(row)
                            || (labelled && targetReader.get().hasUnseen(row)))) {
                unseenRows++;
            } else {
                int index = rows.size();
                weights[index] = labelled ? targetReader.get().readWeight(row) : 1;
                if (weights[index] > 0) {
                    encoder.encodeInto(row, inputs, index * width);
                    targets[index] = labelled ? targetReader.get().readTarget(row) : 0;
                    rows.add(row);
                }
            }
        }

        Optional<Batch> build() {
            return rows.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Batch(rows, wrapRows(inputs, width), wrapRows(targets, 1), wrapRows(weights, 1)));
        }

        /** Adds this batch to the table's counts. */
        void addCounts() {
            incompleteCount += incompleteRows;
            unseenCount += unseenRows;
            double[] row = new double[width];
            for (int i = 0; i < rows.size(); i++) {
                System.arraycopy(inputs, i * width, row, 0, width);
                range.add(row);
            }
        }

        private Matrix wrapRows(double[] values, int columnCount) {
            int length = rows.size() * columnCount;
            return Matrix.wrap(
                    length == values.length ? values : Arrays.copyOf(values, length), rows.size(), columnCount);
        }
    }
}
