package dev.mercer.cli;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.Columns;
import dev.mercer.cli.csv.CsvOptions;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.data.ExampleReader;
import dev.mercer.cli.data.ExampleReader.DropPolicy;
import dev.mercer.cli.data.Examples;
import dev.mercer.cli.data.Roles;
import dev.mercer.cli.data.Table;
import dev.mercer.cli.data.Warnings;
import dev.mercer.cli.output.Progress;
import dev.mercer.cli.output.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Names a file and the columns to learn from, and loads them. */
final class DatasetOptions {
    @Parameters(paramLabel = "FILE", description = "A CSV file.")
    Path file;

    @Option(
            names = "--target",
            required = true,
            paramLabel = "COLUMN",
            description = "The column to predict, by name or by number from 1.")
    String target;

    @Option(names = "--classify", description = "Take a target of numbers as classes, as one of text always is.")
    boolean classify;

    @Option(names = "--columns", split = ",", paramLabel = "COLUMN", description = "The inputs. Default: all others.")
    List<String> chosen = new ArrayList<>();

    @Option(names = "--ignore", split = ",", paramLabel = "COLUMN", description = "Columns to leave out.")
    List<String> ignored = new ArrayList<>();

    @Option(
            names = "--categories",
            split = ",",
            paramLabel = "COLUMN",
            description = "Columns to take as categories, whatever they look like.")
    List<String> categories = new ArrayList<>();

    @Option(
            names = "--time",
            paramLabel = "COLUMN",
            description = "Numbers or ISO dates to order the rows by. Default: the file's order.")
    Optional<String> time = Optional.empty();

    @Option(names = "--drop-missing", description = "Leave out rows that lack a value. Default: fill missing inputs.")
    boolean dropMissing;

    @Option(names = "--drop-missing-target", description = "Leave out only the rows that lack the target.")
    boolean dropMissingTarget;

    @Mixin
    CsvOptions csv = new CsvOptions();

    /** Reads the rows, and rejects a target with only one class. */
    Table readTable(Optional<String> weights) {
        Table table = read(columns -> roles(columns, weights));
        if (table.getClasses().size() == 1) {
            throw new IllegalArgumentException(file + ": the target is '"
                    + table.getClasses().get(0) + "' in every row; it must have at least 2 classes");
        }
        return table;
    }

    /** Prints the warnings about the data, and returns them. */
    static List<String> printWarnings(Examples examples, PrintWriter err) {
        List<String> warnings = Warnings.aboutInputs(examples);
        warnings.forEach(warning -> Text.tell(err, "warning: " + warning));
        return warnings;
    }

    private Table read(Function<Columns, Roles> roles) {
        DropPolicy policy = dropMissing ? DropPolicy.ANY : dropMissingTarget ? DropPolicy.TARGET : DropPolicy.NONE;
        try (Progress progress = Progress.reading(file, false)) {
            return CsvReader.read(
                    file, csv, reader -> ExampleReader.read(reader, roles.apply(reader.columns()), policy, progress));
        }
    }

    private Roles roles(Columns columns, Optional<String> weights) {
        if (columns.all().size() < 2) {
            throw new IllegalArgumentException(
                    "it has one column, but needs inputs and a target; if it has more, give --delimiter");
        }
        Column output = columns.find(target);
        Optional<Column> times = time.map(columns::find);
        Optional<Column> weighing = weights.map(columns::find);
        Set<Column> asked = new HashSet<>(categories.stream().map(columns::find).toList());
        if (classify && !output.text()) {
            asked.add(output);
        }
        Set<Column> inputs = new LinkedHashSet<>(
                chosen.isEmpty()
                        ? columns.all()
                        : chosen.stream().map(columns::find).toList());
        if (inputs.remove(output) && !chosen.isEmpty()) {
            throw new IllegalArgumentException(
                    "the target, " + output + ", is also an input; take it out of --columns");
        }
        if (chosen.isEmpty()) {
            times.ifPresent(inputs::remove);
            weighing.ifPresent(inputs::remove);
        }
        ignored.forEach(name -> inputs.remove(columns.find(name)));
        if (inputs.isEmpty()) {
            throw new IllegalArgumentException("no input column is left; ignore fewer");
        }
        return new Roles(List.copyOf(inputs), !chosen.isEmpty(), output, asked, times, weighing);
    }
}
