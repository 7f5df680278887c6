package dev.mercer.cli;

import dev.mercer.cli.output.OutputFile;
import dev.mercer.cli.report.Findings;
import dev.mercer.cli.report.Report;
import dev.mercer.linalg.Matrix;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code --report}, which {@code compare} and {@code demo} share. */
final class ReportOption {
    /** Short, since the comparison has already warmed the code that is timed. */
    private static final Duration TIMING = Duration.ofMillis(50);

    @Option(names = "--report", paramLabel = "FILE.html", description = "Also write a page of charts.")
    Path path;

    /** Rejects a path that cannot be written, before any work, and returns what writes the report, if one is asked. */
    Consumer<Comparison> prepare(Path... inputs) {
        if (path == null) {
            return comparison -> {};
        }
        OutputFile.check(path, inputs);
        return comparison -> {
            Matrix rows = comparison.rows().holdout().heldOutRows();
            String html =
                    Report.html(createFindings(comparison), model -> ServingCost.measureLatency(model, rows, TIMING));
            OutputFile.write(path, writer -> writer.print(html));
        };
    }

    /** The writer for the comparison's table: standard error if the report goes to standard output. */
    PrintWriter selectTableWriter(CommandLine command) {
        return path != null && OutputFile.isStandardOutput(path) ? command.getErr() : command.getOut();
    }

    private static Findings createFindings(Comparison comparison) {
        return new Findings(
                comparison.rows().data(),
                comparison.rows().holdout(),
                comparison.rows().describeSplit(),
                comparison.validation(),
                comparison.choices(),
                comparison.preferredMethod(),
                comparison.results());
    }
}
