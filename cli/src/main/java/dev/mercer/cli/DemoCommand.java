package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code mercer demo}. */
@Command(
        name = "demo",
        description = "Compares the methods on generated orders and their execution costs.",
        footerHeading = "%nExamples:%n",
        footer = {"  mercer demo --report demo.html", "  mercer demo --features 128 --seed 7"})
final class DemoCommand implements Runnable {
    private static final int ORDERS = 5000;
    /** The orders stay the same under {@code --seed}, so that it shows the spread of the maps alone. */
    private static final long ORDER_SEED = 1;

    @Spec
    CommandSpec command;

    @Mixin
    ComparisonOptions options;

    @Mixin
    ReportOption report;

    @Override
    public void run() {
        Consumer<Comparison> reporter = report.prepare();
        Examples orders = Orders.generate(ORDERS, ORDER_SEED);
        Comparison comparison = Comparison.of(ComparisonSplit.of(orders), options);
        ComparisonPrinter.print(comparison, options.json, report.selectTableWriter(command.commandLine()));
        reporter.accept(comparison);
    }
}
