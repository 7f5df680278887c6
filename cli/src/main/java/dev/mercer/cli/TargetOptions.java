package dev.mercer.cli;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.output.Progress;
import dev.mercer.cli.output.Text;
import java.util.Optional;
import java.util.function.BiFunction;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code evaluate} and {@code refit} share: a saved model, and a table with its inputs and its target. */
final class TargetOptions {
    @Option(
            names = "--target",
            paramLabel = "COLUMN",
            description = "The column with the true values. Default: the model's target, by name.")
    Optional<String> target = Optional.empty();

    @Option(names = "--weights", paramLabel = "COLUMN", description = "A weight of 0 or more for each row.")
    Optional<String> weights = Optional.empty();

    @Mixin
    InputOptions input;

    /** Opens the table, passes its batches and the reader of its targets to {@code work}, and closes it. */
    <T> T readBatches(SavedModel saved, BiFunction<Batches, TargetReader, T> work) {
        if (target.isEmpty() && saved.schema().target().isEmpty()) {
            throw new IllegalArgumentException(saved.file() + " has no name for its target; pass --target COLUMN");
        }
        try (Progress progress = Progress.reading(input.file, false)) {
            return input.readTable(saved, reader -> {
                TargetReader targets =
                        new TargetReader(reader, saved, findTarget(reader, saved), weights.map(reader.columns()::find));
                return work.apply(new Batches(reader, saved, input, Optional.of(targets), progress), targets);
            });
        }
    }

    /** Returns the exception for a table of which no row remains. */
    static IllegalArgumentException createNoRowsException() {
        return new IllegalArgumentException("it has no rows of data, other than dropped rows and rows of weight 0");
    }

    private Column findTarget(CsvReader reader, SavedModel saved) {
        Column column = target.map(reader.columns()::find).orElseGet(() -> {
            String name = saved.schema().target().orElseThrow();
            return reader.columns()
                    .labelled(name)
                    .orElseThrow(() -> new IllegalArgumentException("the model's target is '" + name
                            + "', but the columns are " + reader.columns() + "; pass --target COLUMN"));
        });
        if (input.createEncoder(reader, saved).getColumns().contains(column)) {
            throw new IllegalArgumentException("the target, " + column + ", is also one of the model's inputs ("
                    + Text.listed(saved.schema().inputs()) + "); pass --target or --columns");
        }
        return column;
    }
}
