package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import dev.mercer.cli.output.Text;
import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.MapKind;
import dev.mercer.evaluation.TuningReport;
import dev.mercer.model.Loss;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What {@code fit} chose and how it scored, with columns under their names.
 *
 * @param loss as requested; the level of a quantile in the report's choice may be corrected for overfitting
 */
record FitSummary(
        Examples data,
        Loss loss,
        TuningReport report,
        Optional<ValidationErrorRate> errorRate,
        List<String> warnings,
        Path file) {
    void print(PrintWriter out) {
        out.println(data.description());
        getNotes().forEach(note -> out.println(Text.oneLine(note)));
        out.printf("Chose %s, validated on %s.%n", describeModel(), describeValidation());
        out.printf("%s%n%n", describeLoss());
        List<List<String>> errors = new ArrayList<>();
        errors.add(List.of("model", "validation " + report.measure().label()));
        errors.add(List.of("chosen", digits(report.validationError())));
        if (report.overSeeds().values().length > 1) {
            errors.add(List.of(
                    "over " + report.overSeeds().values().length + " seeds",
                    digits(report.overSeeds().lowest()) + " to "
                            + digits(report.overSeeds().highest())));
        }
        report.exactError().ifPresent(error -> errors.add(List.of("exact kernel", digits(error))));
        errors.add(List.of("linear", digits(report.linearError())));
        errors.add(List.of(getConstantName(), digits(report.meanError())));
        Text.table(out, errors);
        out.println();
        errorRate.ifPresent(rate -> out.printf(
                "The error rate is %s, on %s.%n%n",
                digits(rate.value()),
                report.validation().folds() > 1
                        ? "the " + Text.count(rate.rowCount(), "row") + " of the last fold"
                        : Text.count(rate.rowCount(), "validation row")));
        if (report.choice().model() == Choice.Model.KERNEL) {
            List<List<String>> scales = new ArrayList<>();
            scales.add(List.of("column", (isRefined() ? "initial " : "") + "length scale, in standard deviations"));
            lengthScales().forEach((column, scale) -> scales.add(List.of(column, digits(scale))));
            Text.table(out, scales);
            out.println();
        }
        if (!getConstantColumns().isEmpty()) {
            out.println(Text.oneLine("Constant, and so not used: " + Text.listed(getConstantColumns()) + "."));
        }
        if (!report.edges().isEmpty()) {
            out.println(Text.oneLine("At an end of the range searched: " + Text.listed(edges()) + "."));
        }
        out.println("Fitted on all rows and saved to " + file + ".");
    }

    Map<String, Object> facts() {
        Map<String, Object> errors = new LinkedHashMap<>();
        errors.put("chosen", report.validationError());
        errors.put("seeds", report.overSeeds().values());
        report.exactError().ifPresent(error -> errors.put("exact", error));
        errors.put("linear", report.linearError());
        errors.put("constant", report.meanError());
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("file", file.toString());
        facts.put("task", data.classifies() ? "classification" : "regression");
        facts.put("target", data.schema().target().orElseThrow());
        facts.put("rows", data.inputs().rows());
        facts.put("validationRows", report.validationRows());
        facts.put("validation", report.validation().toString());
        facts.put("model", name(report.choice().model()));
        facts.put("map", name(report.choice().map()));
        facts.put("refined", isRefined());
        facts.put("kernel", name(report.choice().family()));
        facts.put("features", report.choice().features());
        facts.put("penalty", report.choice().penalty());
        facts.put("seed", report.choice().seed());
        facts.put("lengthScales", lengthScales());
        facts.put("loss", name(loss.kind()));
        if (loss.kind() == Loss.Kind.QUANTILE) {
            facts.put("quantileLevel", loss.parameter());
        } else if (loss.kind() == Loss.Kind.HUBER) {
            facts.put("huberThreshold", loss.parameter());
        }
        facts.put("measure", name(report.measure()));
        facts.put("errors", errors);
        errorRate.ifPresent(rate -> facts.put("errorRate", rate.value()));
        facts.put("edges", edges());
        facts.put("constantColumns", getConstantColumns());
        facts.put("omittedColumns", data.remarks().omittedColumns());
        facts.put(
                "inputs",
                data.schema().fields().stream().map(FieldFacts::describeField).toList());
        facts.put("notes", getNotes());
        facts.put("warnings", warnings);
        return facts;
    }

    private List<String> getNotes() {
        return Stream.concat(data.remarks().notes().stream(), report.notes().stream())
                .distinct()
                .toList();
    }

    private String describeModel() {
        Choice choice = report.choice();
        return switch (choice.model()) {
            case KERNEL ->
                String.format(
                        Locale.ROOT,
                        "%s, a %s kernel and a penalty of %.2g",
                        describeMap(),
                        name(choice.family()),
                        choice.penalty());
            case LINEAR -> String.format(Locale.ROOT, "the linear model and a penalty of %.2g", choice.penalty());
            case MEAN -> "the " + getConstantName();
        };
    }

    private String describeMap() {
        Choice choice = report.choice();
        if (isRefined()) {
            int landmarkCount =
                    choice.refinedMap().orElseThrow().nystrom().landmarks().rows();
            return "a refined Nyström map of " + Text.count(landmarkCount, "landmark");
        }
        return Text.count(
                choice.features(), choice.map() == MapKind.NYSTROM ? "plain Nyström feature" : "Fourier feature");
    }

    private String describeLoss() {
        return switch (loss.kind()) {
            case SQUARED -> "The loss is squared, so the model predicts the mean.";
            case HUBER -> "The loss is Huber's, with a threshold of " + digits(loss.parameter()) + ".";
            case QUANTILE ->
                "The loss is the pinball loss, so the model predicts the " + loss.parameter() + " quantile.";
            case LOGISTIC -> "The loss is logistic, so 'mercer predict --probabilities' applies.";
        };
    }

    /** The name of the best model that reads no input. */
    private String getConstantName() {
        return switch (report.choice().loss().kind()) {
            case SQUARED -> "mean";
            case HUBER, QUANTILE -> "constant";
            case LOGISTIC -> "class frequencies";
        };
    }

    private boolean isRefined() {
        return report.choice().refinedMap().isPresent();
    }

    private String describeValidation() {
        return (report.validation().folds() > 1 ? report.validation() + " of " : "the last ")
                + Text.count(report.validationRows(), "row");
    }

    private List<String> getConstantColumns() {
        return report.choice().constantColumns().stream()
                .map(data.schema().columns()::get)
                .toList();
    }

    private Map<String, Double> lengthScales() {
        List<String> columns = data.schema().columns();
        Map<String, Double> scales = new LinkedHashMap<>();
        for (int j = 0; j < columns.size(); j++) {
            scales.put(columns.get(j), report.choice().lengthScales().get(j));
        }
        getConstantColumns().forEach(scales::remove);
        return scales;
    }

    private List<String> edges() {
        List<String> columns = data.schema().columns();
        return report.edges().stream()
                .map(edge -> (edge.highest() ? "highest " : "lowest ")
                        + name(edge.setting()).replace('_', ' ')
                        + (edge.column().isPresent()
                                ? " for " + columns.get(edge.column().getAsInt())
                                : ""))
                .toList();
    }

    private static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String digits(double value) {
        return String.format(Locale.ROOT, "%.4g", value);
    }
}
