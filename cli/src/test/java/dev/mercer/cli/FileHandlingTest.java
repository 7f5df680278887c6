package dev.mercer.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mercer.features.IdentityMap;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Output files, and the size limits of input files. */
class FileHandlingTest {
    private static final String EXPECTED_OUTPUT = "z1\n2.0\n";

    @TempDir
    Path directory;

    private Path input;
    private Path output;

    @BeforeEach
    void writeFiles() throws IOException {
        ModelFile.write(IdentityMap.of(1), Schema.of("x"), directory.resolve("model"));
        input = Files.writeString(directory.resolve("input.csv"), "x\n2\n");
        output = directory.resolve("output.csv");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void redirectedStandardOutputIsAppendedTo() throws IOException, InterruptedException {
        Files.writeString(output, "earlier\n");
        runWithSmallHeap(0, "--out", "/dev/stdout");
        assertEquals("earlier\n" + EXPECTED_OUTPUT, Files.readString(output));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void danglingLinkIsFollowed() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), output);
        assertEquals(0, runTransform("--out", link.toString()).status());
        assertTrue(Files.isSymbolicLink(link));
        assertEquals(EXPECTED_OUTPUT, Files.readString(output));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void ownerAndGroupArePreserved() throws IOException {
        Files.createFile(output);
        assumeTrue(Files.getAttribute(output, "unix:uid").equals(0), "only root can change the owner");
        Files.setAttribute(output, "unix:uid", 1234);
        Files.setAttribute(output, "unix:gid", 5678);
        assertEquals(0, runTransform("--out", output.toString()).status());
        assertEquals(1234, Files.getAttribute(output, "unix:uid"));
        assertEquals(5678, Files.getAttribute(output, "unix:gid"));
    }

    /** Quadratic backtracking takes about an hour on this cell. */
    @Test
    void longCellOfDigitsDoesNotHang() throws IOException {
        Files.writeString(
                input, "x,y\n" + "1".repeat(1_000_000) + "x,1\n" + "2024-01-01,2\n2024-01-02,3\n$1,4\n$2,5\n");
        assertTimeoutPreemptively(
                        Duration.ofMinutes(1),
                        () -> Run.of("fit", input.toString(), "--target", "y", "--out", output.toString()))
                .assertFails(1, "may be an id");
    }

    @Test
    void oversizedRowsAreRejectedUnderSmallHeap() throws IOException, InterruptedException {
        assertRejected(
                "x,y\n1," + "1".repeat(50_000_000),
                "line 2 exceeds the limit of 65,536 columns or 2,097,152 characters");
        assertRejected("1,".repeat(25_000_000), "line 1 exceeds the limit of 65,536 columns");
        assertRejected(
                "x,y\n1,2\n3,\"4\n" + "5,6\n".repeat(12_000_000), "after line 2 has a quote that does not close");
    }

    @Test
    void invalidHeaderIsReportedWithItsCause() throws IOException {
        Files.writeString(input, createWideTable(100_000));
        runTransform().assertFails(1, "line 1 exceeds the limit of 65,536 columns");
        Files.writeString(input, "x,\"y\n1,2\n3,4\n");
        runTransform().assertFails(1, "has a quote that does not close");
    }

    @Test
    void maximumColumnCountIsAcceptedUnderSmallHeap() throws IOException, InterruptedException {
        Files.writeString(input, createWideTable(65_536));
        runWithSmallHeap(0);
        assertEquals(EXPECTED_OUTPUT + "2.0\n2.0\n", Files.readString(output));
    }

    @Test
    void blankAndSkippedLinesAreNotLimited() throws IOException {
        Files.writeString(input, "t".repeat(3_000_000) + "\r\nx\n2\n" + "\n".repeat(2_200_000));
        assertEquals(EXPECTED_OUTPUT, runTransform("--skip-lines", "1").out());
    }

    @Test
    void modelInputsResolveTheLayout() throws IOException {
        Files.writeString(input, "7:8\ny:x\n1:2\n");
        assertEquals(EXPECTED_OUTPUT, runTransform().out());
        ModelFile.write(IdentityMap.of(2), Schema.of("f1", "f3"), directory.resolve("model"));
        Files.writeString(input, "9 1:2\n");
        assertEquals("z1,z2\n2.0,0.0\n", runTransform().out());
    }

    private static String createWideTable(int columnCount) {
        String header = IntStream.range(1, columnCount)
                .mapToObj(j -> ",measurement_number_" + j)
                .collect(joining());
        return "x" + header + ("\n2" + ",-1.2345678901234567e-100".repeat(columnCount - 1)).repeat(3);
    }

    private void assertRejected(String text, String expectedMessage) throws IOException, InterruptedException {
        Files.writeString(input, text);
        String message = runWithSmallHeap(1);
        assertTrue(message.contains(expectedMessage), message);
    }

    private List<String> createArguments(String... options) {
        List<String> arguments =
                new ArrayList<>(List.of("transform", directory.resolve("model").toString(), input.toString()));
        arguments.addAll(List.of(options));
        return arguments;
    }

    private Run runTransform(String... options) {
        return Run.of(createArguments(options).toArray(String[]::new));
    }

    /** Runs a new JVM whose standard output is appended to {@code output}, and returns its standard error. */
    private String runWithSmallHeap(int expectedStatus, String... options) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(
                List.of(java, "-Xmx64m", "-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(createArguments(options));
        Path errorFile = directory.resolve("stderr");
        int status = new ProcessBuilder(command)
                .redirectOutput(Redirect.appendTo(output.toFile()))
                .redirectError(errorFile.toFile())
                .start()
                .waitFor();
        String message = Files.readString(errorFile);
        assertEquals(expectedStatus, status, message);
        return message;
    }
}
