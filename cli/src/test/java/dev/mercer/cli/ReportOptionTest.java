package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportOptionTest {
    @TempDir
    Path directory;

    private final StringWriter err = new StringWriter();

    /** With constant inputs and target every error is 0, which no logarithmic axis can show. */
    @Test
    void replacesAnEarlierReportEvenOnConstantData() throws IOException {
        Path data = Files.writeString(directory.resolve("data.csv"), "<i>x</i>,y\n" + "1,2\n".repeat(10));
        Path report = Files.writeString(directory.resolve("report.html"), "earlier");
        assertEquals(0, compare(data, report), err.toString());
        Document page = Jsoup.parse(report);
        assertTrue(page.select("#description").text().contains("<i>x</i>"));
        assertEquals(7, page.select(".chart").size());
        assertTrue(page.select("#effects").text().contains("No column changes"));
        assertEquals(Set.of(data, report), files());
    }

    @Test
    void aBadPathIsRefusedBeforeTheDataIsRead() throws IOException {
        Path data = Files.writeString(directory.resolve("empty.csv"), "");
        for (Path report :
                Set.of(directory, directory.resolve("absent/r.html"), directory.resolve("r".repeat(300)), data)) {
            err.getBuffer().setLength(0);
            assertEquals(1, compare(data, report));
            assertTrue(err.toString().startsWith("mercer: cannot write " + report), err.toString());
        }
        assertEquals(Set.of(data), files());
    }

    @Test
    void aFailedRunChangesNoFile() throws IOException {
        Path report = Files.writeString(directory.resolve("report.html"), "earlier");
        assertEquals(1, compare(directory.resolve("absent.csv"), report));
        assertEquals(1, compare(directory.resolve("absent.csv"), directory.resolve("new.html")));
        assertEquals("earlier", Files.readString(report));
        assertEquals(Set.of(report), files());
    }

    private int compare(Path data, Path report) {
        String[] args = {"compare", data.toString(), "--target", "y", "--features", "4", "--report", report.toString()};
        return Main.run(new PrintWriter(new StringWriter()), new PrintWriter(err), args);
    }

    private Set<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.collect(Collectors.toSet());
        }
    }
}
