package dev.mercer.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A model or a report that is written to standard output is the only content of that stream. */
@EnabledOnOs(OS.LINUX)
class StandardOutputTest {
    @TempDir
    Path directory;

    private Path table;

    @BeforeEach
    void writeTable() throws IOException {
        String rows = IntStream.range(0, 12)
                .mapToObj(i -> 5 * i % 12 + "," + i % 5 + "\n")
                .collect(joining());
        table = Files.writeString(directory.resolve("table.csv"), "x,y\n" + rows);
    }

    @Test
    void pipedModelEqualsSavedModel() throws IOException, InterruptedException {
        Path model = directory.resolve("model");
        Run saved = Run.of("fit", table.toString(), "--target", "y", "--features", "4", "--out", model.toString());
        assertTrue(saved.out().contains("validation RMSE"), saved.out());
        assertArrayEquals(Files.readAllBytes(model), runProcess("fit", "--out", "validation RMSE"));
    }

    @Test
    void pipedReportHasNoTableBeforeIt() throws IOException, InterruptedException {
        String html = new String(runProcess("compare", "--report", "held-out RMSE"), StandardCharsets.UTF_8);
        assertTrue(html.regionMatches(true, 0, "<!doctype html>", 0, 15), html.substring(0, 100));
    }

    /** Runs a new JVM with {@code option} set to /dev/stdout, and returns its standard output. */
    private byte[] runProcess(String command, String option, String expectedSummary)
            throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> arguments =
                new ArrayList<>(List.of(java, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
        arguments.addAll(List.of(command, table.toString(), "--target", "y", "--features", "4", option, "/dev/stdout"));
        Path errorFile = directory.resolve("stderr");
        Process process =
                new ProcessBuilder(arguments).redirectError(errorFile.toFile()).start();
        byte[] output = process.getInputStream().readAllBytes();
        int status = process.waitFor();
        String errorText = Files.readString(errorFile);
        assertEquals(0, status, errorText);
        assertTrue(errorText.contains(expectedSummary), errorText);
        return output;
    }
}
