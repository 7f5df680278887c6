package dev.mercer.cli;

import dev.mercer.cli.output.Text;
import dev.mercer.features.FourierMap;
import dev.mercer.features.InputRange;
import dev.mercer.features.NystromMap;
import dev.mercer.features.Predictor;
import dev.mercer.features.RefinedMap;
import dev.mercer.io.InputField;
import dev.mercer.io.Schema;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.model.KernelRidgeModel;
import dev.mercer.model.RidgeClassifier;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code mercer inspect}. */
@Command(
        name = "inspect",
        description = "Checks a model file, and prints what it holds.",
        footerHeading = "%nExamples:%n",
        footer = {"  mercer inspect cost.mercer", "  mercer inspect cost.mercer --json"})
final class InspectCommand implements Runnable {
    /** The tuner's model of the mean has a length scale above this, at which k(x, y) rounds to 1. */
    private static final double MIN_CONSTANT_LENGTH_SCALE = 1e50;

    @Spec
    CommandSpec command;

    @Parameters(paramLabel = "MODEL", description = "A model file.")
    Path model;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public void run() {
        SavedModel saved = SavedModel.read(model);
        Map<String, Object> facts = facts(saved);
        List<Map<String, Object>> inputs = inputs(saved);
        PrintWriter out = command.commandLine().getOut();
        if (json) {
            facts.put("inputs", inputs);
            Text.json(out, facts);
            return;
        }
        Text.table(
                out,
                facts.entrySet().stream()
                        .map(fact -> List.of(fact.getKey(), cell(fact.getValue())))
                        .toList());
        out.println();
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("input", "lowest", "highest", "categories", "encoding"));
        for (int i = 0; i < inputs.size(); i++) {
            List<String> cells = new ArrayList<>();
            for (String key : List.of("name", "lowest", "highest", "categories")) {
                cells.add(cell(inputs.get(i).getOrDefault(key, "")));
            }
            cells.add(FieldFacts.describeEncoding(saved.schema().fields().get(i)));
            table.add(cells);
        }
        Text.table(out, table);
    }

    private static Map<String, Object> facts(SavedModel saved) {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("type", saved.fitted().getClass().getSimpleName());
        saved.schema().target().ifPresent(target -> facts.put("target", target));
        if (saved.fitted() instanceof RidgeClassifier classifier) {
            facts.put("classes", saved.classes());
            facts.put("loss", classifier.loss().kind().name().toLowerCase(Locale.ROOT));
        }
        saved.map().ifPresent(map -> {
            facts.put("map", map.getClass().getSimpleName());
            facts.put("features", map.outputs());
            facts.put("seed", map.provenance().seed());
        });
        List<String> columns = saved.schema().columns();
        if (saved.map().orElse(null) instanceof RefinedMap refined) {
            describeRefinedMap(refined, columns, facts);
        } else {
            kernel(saved).ifPresent(kernel -> describeKernel(kernel, columns, facts));
        }
        if (saved.fitted() instanceof Predictor predictor) {
            facts.put("intercept", predictor.intercept());
        }
        facts.put("bytes", saved.file().toFile().length());
        return facts;
    }

    /** The kernel sees the embedding, so it has no length scale for an input column. */
    private static void describeRefinedMap(RefinedMap map, List<String> columns, Map<String, Object> facts) {
        NystromMap nystrom = map.nystrom();
        Kernel kernel = nystrom.kernel();
        double[][] knots = map.piecewiseLinear().knots();
        facts.put("kernel", isIsotropic(kernel) ? kernel.kind().name().toLowerCase(Locale.ROOT) : kernel.toString());
        facts.put("landmarks", nystrom.landmarks().rows());
        facts.put("embeddingColumns", nystrom.inputs());
        facts.put("additiveFeatures", map.outputs() - nystrom.outputs());
        facts.put(
                "knots", Arrays.stream(knots).mapToInt(column -> column.length).sum());
        facts.put(
                "columns",
                IntStream.range(0, knots.length)
                        .filter(j -> knots[j].length > 0)
                        .mapToObj(columns::get)
                        .toList());
    }

    /** Names the kernels that {@code fit} produces, with the length scales of the columns that they read. */
    private static void describeKernel(Kernel kernel, List<String> columns, Map<String, Object> facts) {
        boolean selectsColumns = kernel.kind() == KernelKind.COLUMNS;
        Kernel operand = selectsColumns ? kernel.operands().get(0) : kernel;
        List<String> used = selectsColumns
                ? Arrays.stream(kernel.parameters())
                        .mapToObj(j -> columns.get((int) j))
                        .toList()
                : columns;
        if (operand.equals(Kernel.linear())) {
            facts.put("kernel", "linear");
            facts.put("columns", used);
        } else if (isIsotropic(operand) && operand.parameters()[0] >= MIN_CONSTANT_LENGTH_SCALE) {
            facts.put("kernel", "constant");
        } else if (operand.kind() == KernelKind.RESCALED
                && isIsotropic(operand.operands().get(0))) {
            Kernel unit = operand.operands().get(0);
            double[] originsThenUnits = operand.parameters();
            Map<String, Double> scales = new LinkedHashMap<>();
            for (int j = 0; j < used.size(); j++) {
                scales.put(used.get(j), originsThenUnits[used.size() + j] * unit.parameters()[0]);
            }
            facts.put("kernel", unit.kind().name().toLowerCase(Locale.ROOT));
            facts.put("lengthScales", scales);
        } else {
            facts.put("kernel", kernel.toString());
        }
    }

    /** Whether the kernel's only parameter is one length scale. */
    private static boolean isIsotropic(Kernel kernel) {
        return kernel instanceof StationaryKernel && kernel.operands().isEmpty() && kernel.parameters().length == 1;
    }

    /** The kernel as it was chosen, which is on standardized columns if the map standardizes. */
    private static Optional<Kernel> kernel(SavedModel saved) {
        if (saved.fitted() instanceof KernelRidgeModel exact) {
            return Optional.of(exact.kernel());
        }
        return saved.map().map(map -> {
            if (map instanceof NystromMap nystrom) {
                return nystrom.kernel();
            }
            return map instanceof FourierMap fourier ? fourier.kernel() : map.exactKernel();
        });
    }

    private static List<Map<String, Object>> inputs(SavedModel saved) {
        Schema schema = saved.schema();
        Optional<double[]> lowest = saved.range().map(InputRange::lowest);
        Optional<double[]> highest = saved.range().map(InputRange::highest);
        List<Map<String, Object>> inputs = new ArrayList<>();
        int column = 0;
        for (InputField field : schema.fields()) {
            Map<String, Object> input = FieldFacts.describeField(field);
            int j = column;
            if (field.categories().isEmpty()) {
                lowest.map(ends -> ends[j]).filter(Double::isFinite).ifPresent(end -> input.put("lowest", end));
                highest.map(ends -> ends[j]).filter(Double::isFinite).ifPresent(end -> input.put("highest", end));
            }
            inputs.add(input);
            column += field.width();
        }
        return inputs;
    }

    private static String cell(Object value) {
        if (value instanceof Map<?, ?> scales) {
            return Text.listed(scales.entrySet().stream()
                    .map(scale -> String.format(Locale.ROOT, "%s: %.4g", scale.getKey(), (Double) scale.getValue()))
                    .toList());
        }
        if (value instanceof List<?> names) {
            return Text.listed(names.stream().map(String::valueOf).toList());
        }
        return value instanceof Double number ? Text.exactly(number) : value.toString();
    }
}
