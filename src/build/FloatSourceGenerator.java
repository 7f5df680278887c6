import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Derives the float32 classes from their double sources, so that each routine is written once. The class X becomes FloatX
 * in the same package. Lines from a {@code begin float64} comment to an {@code end float64} comment are omitted.
 *
 * <pre>java FloatSourceGenerator.java SOURCE_DIRECTORY OUTPUT_DIRECTORY</pre>
 */
public final class FloatSourceGenerator {
    /** The double sources, relative to {@code dev/mercer}. */
    private static final List<String> TEMPLATES = List.of(
            "simd/ArrayOps",
            "simd/PanelOps",
            "simd/ProbeCalls",
            "simd/ScalarArrayOps",
            "simd/ScalarDistances",
            "simd/ScalarMath",
            "simd/ScalarMicrokernel",
            "simd/Species",
            "simd/VectorArithmetic",
            "simd/VectorColumnOps",
            "simd/VectorCos",
            "simd/VectorDistances",
            "simd/VectorEdgeMicrokernels",
            "simd/VectorExp",
            "simd/VectorMatern",
            "simd/VectorMicrokernel",
            "simd/VectorSin",
            "linalg/Matrix",
            "linalg/buffer/MatrixChecks",
            "linalg/buffer/MatrixView",
            "linalg/buffer/ScratchPool",
            "linalg/buffer/ScratchStack",
            "linalg/buffer/Transposition",
            "linalg/gemm/BlockedGemm",
            "linalg/gemm/CheckedGemm",
            "linalg/gemm/DotProductGemm",
            "linalg/gemm/GemmEdge",
            "linalg/gemm/GemmMacrokernel",
            "linalg/gemm/GemmStrategy",
            "linalg/gemm/PackedMatrix",
            "kernel/formula/DistanceBasis",
            "features/fourier/Sinusoids");

    /** The float32 counterpart of each word, other than the names of the templates. */
    private static final Map<String, String> WORDS = Map.ofEntries(
            Map.entry("double", "float"),
            Map.entry("doubles", "floats"),
            Map.entry("Double", "Float"),
            Map.entry("DOUBLES", "FLOATS"),
            Map.entry("DoubleVector", "FloatVector"),
            Map.entry("Long", "Integer"),
            Map.entry("LongVector", "IntVector"),
            Map.entry("reinterpretAsDoubles", "reinterpretAsFloats"),
            Map.entry("reinterpretAsLongs", "reinterpretAsInts"),
            Map.entry("doubleToRawLongBits", "floatToRawIntBits"),
            Map.entry("longBitsToDouble", "intBitsToFloat"),
            Map.entry("LANES", "FLOAT_LANES"),
            Map.entry("NR", "FLOAT_NR"),
            Map.entry("OPS", "FLOAT_OPS"),
            Map.entry("PolynomialCoefficients", "FloatPolynomialCoefficients"));

    private static final Pattern WORD = Pattern.compile("\\w+");
    private static final Pattern FLOAT64_ONLY = Pattern.compile("(?s) *// begin float64\\R.*?// end float64\\R");
    private static final Pattern COMMENT_LINE = Pattern.compile(" *(/\\*|\\*|//).*");

    private FloatSourceGenerator() {}

    public static void main(String[] arguments) throws IOException {
        Map<String, String> words = new HashMap<>(WORDS);
        for (String template : TEMPLATES) {
            String name = Path.of(template).getFileName().toString();
            words.put(name, "Float" + name);
        }
        for (String template : TEMPLATES) {
            Path path = Path.of("dev", "mercer", template + ".java");
            String source = Files.readString(Path.of(arguments[0]).resolve(path));
            writeIfChanged(
                    Path.of(arguments[1]).resolve(path).resolveSibling("Float" + path.getFileName()),
                    "// Generated from " + path.getFileName() + " by FloatSourceGenerator.\n" + convert(source, words));
        }
    }

    private static String convert(String source, Map<String, String> words) {
        String shared = FLOAT64_ONLY.matcher(source).replaceAll("");
        return WORD.matcher(shared)
                .replaceAll(word -> Matcher.quoteReplacement(words.getOrDefault(word.group(), word.group())))
                .lines()
                .map(line -> COMMENT_LINE.matcher(line).matches() ? line : convertExpressions(line))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private static String convertExpressions(String line) {
        return line.replaceAll("\\b(\\d+\\.\\d+)\\b", "$1f")
                .replaceAll("\\bSimdRoutine\\.(?=[A-Z])", "SimdRoutine.FLOAT_")
                .replace("Math.sqrt(", "(float) Math.sqrt(")
                .replace("long.class", "int.class");
    }

    /** An unchanged file keeps its time stamp, so that the compiler does not rebuild the module. */
    private static void writeIfChanged(Path path, String content) throws IOException {
        if (!Files.exists(path) || !Files.readString(path).equals(content)) {
            Files.createDirectories(path.getParent());
            Files.writeString(path, content);
        }
    }
}
