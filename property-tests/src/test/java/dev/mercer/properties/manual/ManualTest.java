package dev.mercer.properties.manual;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs every Java snippet in the README and the manual, checks their {@link StatedValues}, and follows every
 * link between the pages.
 */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern SNIPPET = Pattern.compile("^```java\\R(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern IMPORT = Pattern.compile("^import .*;$", Pattern.MULTILINE);
    private static final Pattern PROGRAM = Pattern.compile("^class (\\w+)", Pattern.MULTILINE);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]+)[^)]*\\)");
    private static final Pattern CLASS_NAME = Pattern.compile("`([A-Z][a-z]\\w*)[`.(]");
    private static final Pattern TYPE_DECLARATION = Pattern.compile("(?:class|interface|record|enum) ([A-Z]\\w*)");
    private static final int TIMEOUT_MINUTES = 10;
    private static final String IMPORTS = Stream.of(
                    "dev.mercer.evaluation",
                    "dev.mercer.features",
                    "dev.mercer.io",
                    "dev.mercer.kernel",
                    "dev.mercer.linalg",
                    "dev.mercer.model",
                    "java.nio.file",
                    "java.util")
            .map(name -> "import " + name + ".*;\n")
            .collect(Collectors.joining());

    @Test
    void everySnippetRuns(@TempDir Path directory) throws IOException, InterruptedException {
        assertSnippetsRun(pages(), directory);
    }

    @Test
    void wrongStatedValueFails(@TempDir Path directory) throws IOException {
        Path page = Files.writeString(directory.resolve("page.md"), "```java\ndouble sum = 1 + 1; // = 2.1\n```\n");
        AssertionError error = assertThrows(AssertionError.class, () -> assertSnippetsRun(List.of(page), directory));
        assertTrue(error.getMessage().contains("sum is stated as 2.1, but is [2.0]"), error.getMessage());
    }

    @Test
    void everyClassInTheArchitecturePageExists() throws IOException {
        Set<String> declared = new HashSet<>();
        for (String module : List.of("src", "cli", "spark", "bench", "property-tests")) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(module))) {
                for (Path file :
                        files.filter(path -> path.toString().endsWith(".java")).toList()) {
                    TYPE_DECLARATION
                            .matcher(Files.readString(file))
                            .results()
                            .forEach(type -> declared.add(type.group(1)));
                }
            }
        }
        List<String> missing = CLASS_NAME
                .matcher(Files.readString(ROOT.resolve("docs/architecture.md")))
                .results()
                .map(name -> name.group(1))
                // Object.class resolves a relative resource name in java.lang.
                .filter(name -> !declared.contains(name) && Object.class.getResource(name + ".class") == null)
                .toList();
        assertEquals(List.of(), missing, "classes that architecture.md names and no source file declares");
    }

    /** The snippets write files, so they run in a separate JVM whose working directory is {@code directory}. */
    private static void assertSnippetsRun(List<Path> pages, Path directory) throws IOException, InterruptedException {
        StringBuilder calls = new StringBuilder();
        StringBuilder imports = new StringBuilder(IMPORTS);
        for (Path page : pages) {
            // The Spark module runs its own page.
            if (!page.endsWith("spark.md")) {
                calls.append("// ").append(page.getFileName()).append('\n').append(nested(page, imports));
            }
        }
        Files.writeString(
                directory.resolve("Snippets.java"),
                imports + "public class Snippets {\npublic static void main(String[] unused) throws Exception {\n"
                        + calls + "}}");
        Path log = directory.resolve("log");
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dfile.encoding=UTF-8",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "Snippets.java")
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean exited = java.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES);
            String output = Files.readString(log);
            assertTrue(exited, "the snippets exceeded the timeout of " + TIMEOUT_MINUTES + " minutes:\n" + output);
            assertEquals(0, java.exitValue(), output);
        } finally {
            java.destroyForcibly();
        }
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Path page : pages()) {
            for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
                assertTrue(Files.exists(page.resolveSibling(link.group(1))), page + " links to " + link.group(1));
            }
        }
    }

    /** Each snippet sits in a class inside the one before, so it sees earlier variables and may declare them again. */
    private static String nested(Path page, StringBuilder imports) throws IOException {
        StringBuilder opening =
                new StringBuilder("new " + Given.class.getName() + "() { void page() throws Exception {\n");
        StringBuilder closing = new StringBuilder("}}.page();\n");
        for (Matcher snippet = SNIPPET.matcher(Files.readString(page)); snippet.find(); ) {
            Matcher lines = IMPORT.matcher(snippet.group(1));
            lines.results().forEach(line -> imports.append(line.group()).append('\n'));
            opening.append("new Object() { void snippet() throws Exception {\n")
                    .append(StatedValues.insertAssertions(lines.replaceAll("")));
            // A whole program becomes a local class, and is started.
            PROGRAM.matcher(snippet.group(1))
                    .results()
                    .forEach(name -> opening.append(name.group(1)).append(".main(new String[0]);\n"));
            closing.insert(0, "}}.snippet();\n");
        }
        return opening.append(closing).toString();
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(ROOT.resolve("README.md")));
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
        }
        return pages;
    }
}
