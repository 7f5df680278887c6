package dev.mercer.cli;

import dev.mercer.cli.model.Method;
import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import dev.mercer.cli.output.Text;
import dev.mercer.linalg.Execution;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** Prints a {@link Comparison} as a table, or as JSON. */
final class ComparisonPrinter {
    private static final String COST_FORMAT = "%12s  %9s  %10s  %10s  %8s  %11s  %7s%n";

    private ComparisonPrinter() {}

    static void print(Comparison comparison, boolean json, PrintWriter out) {
        if (json) {
            Text.json(out, facts(comparison));
        } else {
            table(comparison, out);
        }
    }

    private static Map<String, Object> facts(Comparison comparison) {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("task", comparison.getTask().name().toLowerCase(Locale.ROOT));
        facts.put("trainingRows", comparison.rows().holdout().trainingRows().rows());
        facts.put("heldOutRows", comparison.rows().holdout().heldOutRows().rows());
        facts.put("notes", comparison.rows().getAllNotes());
        facts.put("vectorBits", Execution.activeVectorBits());
        facts.put(
                "methods",
                comparison.results().stream().map(ComparisonPrinter::facts).toList());
        facts.put("preferredMethod", comparison.preferredMethod().getLabel());
        comparison.exactObstacle().ifPresent(reason -> facts.put("exactLeftOut", reason));
        return facts;
    }

    private static Map<String, Object> facts(MethodResult result) {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("method", result.method().getLabel());
        facts.put(result.errorRate().isPresent() ? "logLoss" : "rmse", result.loss());
        result.errorRate().ifPresent(rate -> facts.put("errorRate", rate));
        result.kernelError().ifPresent(error -> facts.put("kernelError", error));
        facts.put("fitNanos", result.fitTime().toNanos());
        facts.put("predictionNanos", result.predictionNanos());
        facts.put("bytes", result.bytes());
        facts.put("features", result.features());
        facts.put("lengthScales", result.lengthScales());
        facts.put("penalty", result.penalty());
        return facts;
    }

    private static void table(Comparison comparison, PrintWriter out) {
        out.println(comparison.rows().data().description());
        out.printf(
                Locale.ROOT,
                "%s Ran on the %s.%n%n",
                comparison.rows().describeSplit(),
                Execution.activeVectorBits() > 0
                        ? "vector path (" + Execution.activeVectorBits() + " bits)"
                        : "scalar path");
        Task task = comparison.getTask();
        printLosses(out, task, "method", "held-out " + task.getMeasure().label(), "error rate");
        out.printf(
                COST_FORMAT,
                "kernel error",
                "fit time",
                "prediction",
                "model size",
                "features",
                "least scale",
                "penalty");
        for (MethodResult result : comparison.results()) {
            printLosses(
                    out,
                    task,
                    result.method().getLabel(),
                    format("%.4g", result.loss()),
                    format("%.4g", result.errorRate()));
            out.printf(
                    COST_FORMAT,
                    format("%.2g", result.kernelError()),
                    withUnit((double) result.fitTime().toNanos(), "ns", "µs", "ms", "s"),
                    withUnit(result.predictionNanos(), "ns", "µs", "ms", "s"),
                    withUnit((double) result.bytes(), "B", "kB", "MB", "GB"),
                    String.valueOf(result.features()),
                    format(
                            "%.3g",
                            result.lengthScales().stream()
                                    .mapToDouble(Double::doubleValue)
                                    .min()),
                    format("%.1e", result.penalty()));
        }
        if (!comparison.choices().containsKey(Method.REFINED)) {
            out.printf("%nNo map was refined: the training rows have too few distinct values.%n");
        } else if (comparison.preferredMethod() != Method.REFINED) {
            out.printf("%nValidation preferred the plain Nyström map to the refined one.%n");
        }
        comparison.exactObstacle().ifPresent(reason -> out.printf("%nExact kernel ridge was left out: %s.%n", reason));
        out.flush();
    }

    private static void printLosses(PrintWriter out, Task task, String method, String loss, String errorRate) {
        out.printf("%-7s  ", method);
        if (task == Task.CLASSIFICATION) {
            out.printf("%17s  %10s  ", loss, errorRate);
        } else {
            out.printf("%13s  ", loss);
        }
    }

    /** About three digits, in the largest of the units, each a thousand times the last, that keeps the value above 1. */
    private static String withUnit(double value, String... units) {
        double scaled = value;
        int unit = 0;
        for (; scaled >= 999.5 && unit < units.length - 1; unit++) {
            scaled /= 1000;
        }
        return format(unit == 0 || scaled >= 100 ? "%.0f" : "%.3g", scaled) + " " + units[unit];
    }

    private static String format(String pattern, OptionalDouble value) {
        return value.isPresent() ? format(pattern, value.getAsDouble()) : "-";
    }

    private static String format(String pattern, double value) {
        return value == 0 ? "0" : String.format(Locale.ROOT, pattern, value);
    }
}
