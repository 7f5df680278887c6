package dev.mercer.cli.csv;

import java.util.List;
import java.util.Optional;

/** A sequence of rows. A read error is an {@link java.io.UncheckedIOException}. */
interface RowSource {
    /** The next row, or empty at the end. */
    Optional<Row> next();

    /** A clause for each kind of row that was skipped so far. */
    default List<String> describeSkippedRows() {
        return List.of();
    }
}
