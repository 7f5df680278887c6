package dev.mercer.cli;

import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code mercer compare}. */
@Command(
        name = "compare",
        description = "Compares linear, Nyström, refined, Fourier and exact models on a held-out 20%% of a file.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  mercer compare orders.csv --target cost --report orders.html",
            "  mercer compare orders.csv --target cost --ignore id,date --features 1024",
            "  mercer compare wine.csv --target grade --classify",
            "  mercer compare no-header.csv --target 9 --columns 2,3,4"
        })
final class CompareCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    DatasetOptions data;

    @Mixin
    ComparisonOptions options;

    @Mixin
    ReportOption report;

    @Override
    public void run() {
        Consumer<Comparison> reporter = report.prepare(data.file);
        ComparisonSplit rows = ComparisonSplit.of(data.readTable(Optional.empty()));
        DatasetOptions.printWarnings(rows.data(), command.commandLine().getErr());
        Comparison comparison = Comparison.of(rows, options);
        ComparisonPrinter.print(comparison, options.json, report.selectTableWriter(command.commandLine()));
        reporter.accept(comparison);
    }
}
