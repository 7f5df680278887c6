package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One run of the command line, in this JVM. */
record Run(int status, String out, String err) {
    static Run of(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(new PrintWriter(out), new PrintWriter(err), args);
        return new Run(status, out.toString(), err.toString());
    }

    static Run inDirectory(Path directory, String line) {
        return of(parseArguments(directory, line));
    }

    /** Splits the line at spaces. A word that starts with @ is a file in the directory. */
    static String[] parseArguments(Path directory, String line) {
        return Arrays.stream(line.split(" ", -1))
                .map(word -> word.startsWith("@")
                        ? directory.resolve(word.substring(1)).toString()
                        : word)
                .toArray(String[]::new);
    }

    List<String> cells(String method) {
        String line =
                out.lines().filter(text -> text.startsWith(method)).findFirst().orElseThrow();
        return List.of(line.split(" {2,}", -1));
    }

    double parseLoss(String method) {
        return Double.parseDouble(cells(method).get(1));
    }

    void assertFails(int expected, String part) {
        assertEquals(expected, status, err);
        assertEquals("", out);
        assertEquals(1, err.lines().count(), err);
        assertTrue(err.startsWith("mercer: ") && err.contains(part), err);
    }
}
