package dev.mercer.cli;

import dev.mercer.cli.Batches.Batch;
import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.CsvText;
import dev.mercer.cli.output.OutputFile;
import dev.mercer.cli.output.Progress;
import dev.mercer.cli.output.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code predict} and {@code transform} share: they write a line of CSV for each row of a table. */
final class StreamOptions {
    @Option(
            names = "--keep",
            split = ",",
            paramLabel = "COLUMN",
            description = "Columns to copy in front of the results, such as ids.")
    List<String> kept = new ArrayList<>();

    @Option(names = "--out", paramLabel = "FILE", description = "Where to write. Default: standard output.")
    Optional<Path> out = Optional.empty();

    @Mixin
    InputOptions input;

    void run(CommandLine command, Function<SavedModel, Results> resultsOf) {
        out.ifPresent(path -> OutputFile.check(path, input.file, input.model));
        SavedModel saved = SavedModel.read(input.model);
        Results results = resultsOf.apply(saved);
        VectorWarmUp.startCompilation(saved, input.file, results.compute());
        List<String> notes = new ArrayList<>();
        if (out.isPresent()) {
            OutputFile.write(out.get(), writer -> notes.addAll(printResults(saved, results, writer)));
        } else {
            notes.addAll(printResults(saved, results, command.getOut()));
        }
        notes.forEach(note -> Text.tell(command.getErr(), note));
    }

    private List<String> printResults(SavedModel saved, Results results, PrintWriter writer) {
        try (Progress progress = Progress.reading(input.file, out.isEmpty())) {
            return input.readTable(saved, reader -> {
                List<Column> columns = kept.stream().map(reader.columns()::find).toList();
                // The header is printed with the first batch, so that an early failure prints nothing.
                CsvText header = formatHeader(columns, results);
                List<String> notes = new Batches(reader, saved, input, Optional.empty(), progress)
                        .process(
                                columns.size() + results.names().size(),
                                batch -> formatBatch(batch, columns, results),
                                text -> {
                                    header.moveTo(writer);
                                    text.moveTo(writer);
                                });
                header.moveTo(writer);
                return notes;
            });
        }
    }

    private static CsvText formatHeader(List<Column> keptColumns, Results results) {
        CsvText text = new CsvText();
        List<String> labels = keptColumns.stream().map(Column::label).toList();
        labels.forEach(text::add);
        results.names().forEach(name -> text.add(makeUnique(name, labels)));
        text.endRow();
        return text;
    }

    private static CsvText formatBatch(Batch batch, List<Column> keptColumns, Results results) {
        Results.Cells cells = results.compute().apply(batch.inputs());
        CsvText text = new CsvText();
        for (int i = 0; i < batch.rows().size(); i++) {
            for (int k = 0; k < keptColumns.size(); k++) {
                text.add(batch.rows().get(i).cell(keptColumns.get(k)));
            }
            cells.print(i, text);
            text.endRow();
        }
        return text;
    }

    /** Appends underscores until the name is not among {@code taken}. */
    private static String makeUnique(String name, List<String> taken) {
        return taken.contains(name) ? makeUnique(name + "_", taken) : name;
    }
}
