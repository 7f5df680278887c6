package dev.mercer.cli;

import dev.mercer.cli.csv.CsvOptions;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.data.RowEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A saved model and a table with its inputs, for every command that reads both. */
final class InputOptions {
    @Parameters(index = "0", paramLabel = "MODEL", description = "A model file.")
    Path model;

    @Parameters(index = "1", paramLabel = "FILE", description = "A CSV file with the model's inputs, in any order.")
    Path file;

    @Option(
            names = "--columns",
            split = ",",
            paramLabel = "COLUMN",
            description = "A column for each of the model's inputs, in order. Default: by name.")
    List<String> chosen = new ArrayList<>();

    @Option(names = "--drop-missing", description = "Leave out rows that lack a required value.")
    boolean dropMissing;

    @Option(names = "--drop-unseen", description = "Leave out rows with a category that the model has not seen.")
    boolean dropUnseen;

    @Mixin
    CsvOptions csv = new CsvOptions();

    /** Opens the table, passes its reader to {@code work}, and closes it. */
    <T> T readTable(SavedModel saved, Function<CsvReader, T> work) {
        return CsvReader.read(file, csv, chosen.isEmpty() ? saved.schema().inputs() : chosen, work);
    }

    /** Creates an encoder for one thread. */
    RowEncoder createEncoder(CsvReader reader, SavedModel saved) {
        // Column lookups build their indexes lazily.
        synchronized (this) {
            return new RowEncoder(reader, saved.schema(), chosen);
        }
    }
}
