package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Missing values, categories and column roles, from {@code fit} to {@code predict}. */
class ColumnEncodingTest {
    @TempDir
    Path directory;

    @Test
    void missingAndRareValuesPredictAsInJava() throws IOException {
        // The sizes are 2 to 24, whose median is 13.
        writeTable(
                "size,venue,cost",
                i -> (i == 0 ? "" : i + 1) + "," + (i < 2 ? "rare" + i : i < 5 ? "?" : i % 2 == 0 ? "lit" : "dark")
                        + "," + (i * 7 % 24 + i % 2 * 30));
        List<Map<String, Object>> expected = List.of(
                Map.of("name", "size", "fill", 13.0, "missingIndicator", true),
                Map.of(
                        "name", "venue",
                        "categories", List.of("dark", "lit", "(other)", "(missing)"),
                        "missingCategory", "(missing)",
                        "pooledCategory", "(other)"));
        Map<String, Object> summary = JSON.std.mapFrom(fitModel(" --json").out());
        assertEquals(expected, summary.get("inputs"));
        assertEquals(24, summary.get("rows"));
        assertContains(summary.get("notes").toString(), "size (1 row, median 13)", "venue (3 rows)");
        assertContains(run("inspect @model").out(), "missing as 13, with an indicator", "new as (other)");

        List<List<String>> records =
                List.of(List.of("NA", "lit"), List.of("3", ""), List.of("3", "rare0"), List.of("3", "new"));
        double[] predictions = predictRows(
                "size,venue", records.stream().map(row -> String.join(",", row)).toArray(String[]::new));
        var saved = ModelFile.readWithSchema(directory.resolve("model"), RidgeModel.class);
        Schema schema = saved.schema().orElseThrow();
        assertArrayEquals(
                records.stream()
                        .mapToDouble(row -> saved.fitted().predict(schema.encode(row)))
                        .toArray(),
                predictions);
        assertEquals(predictions[2], predictions[3]);
    }

    @Test
    void theOptionThatARejectionNamesAcceptsTheValue() throws IOException {
        writeTable("size,venue,cost", i -> i % 5 + "," + (i % 3 == 0 ? "dark" : "lit") + "," + (i % 5 + 9 * (i % 3)));
        fitModel("");
        for (String[] rejection : new String[][] {
            {",lit", "(size)", "--accept-missing"},
            {"1,", "(venue)", "--accept-missing"},
            {"1,new", "(venue)", "--accept-unseen"}
        }) {
            Files.writeString(directory.resolve("new"), "size,venue\n" + rejection[0]);
            Run rejected = run("predict @model @new");
            rejected.assertFails(1, rejection[1]);
            rejected.assertFails(1, rejection[2]);
        }
        fitModel(" --accept-missing --accept-unseen");
        double[] predictions = predictRows("size,venue", "2,lit", ",lit", "2,", "2,new");
        assertEquals(1, Arrays.stream(predictions).distinct().count());
    }

    @Test
    void mergesEquivalentLabelsAndWarnsAboutLetterCase() throws IOException {
        List<String> venues = List.of("Dark", "Lit", "Caf\u00e9", "Cafe\u0301");
        writeTable("size,venue,cost", i -> i % 7 + "," + (i == 3 ? "DARK" : venues.get(i % 4)) + "," + i * 5 % 11);
        assertContains(fitModel("").err(), "DARK and Dark");
        assertEquals(List.of("Cafe\u0301", "Dark", "Lit", "DARK"), readSchema().categories("venue"));
    }

    @Test
    void matchesBooleansAndNumericCodesInAnySpelling() throws IOException {
        writeTable(
                "grade,urgent,cost",
                i -> (1 + i % 3)
                        + (i < 20 ? ".0," : ",")
                        + (i % 2 == 0 ? "True," : "False,")
                        + (i % 3 + i % 2 * 5 + i % 5));
        fitModel(" --categories grade");
        assertEquals(3, readSchema().categories("grade").size());
        double[] predictions = predictRows("grade,urgent", "2.0,True", "2,TRUE", "2.00,true");
        assertEquals(1, Arrays.stream(predictions).distinct().count());
    }

    @Test
    void aConstantColumnHasNoWeight() throws IOException {
        writeTable("year,hour,cost", i -> "2024," + i * 7 % 24 + "," + (10 + 5 * Math.sin(i * 7 % 24 / 4.0)));
        fitModel("");
        double[] predictions = predictRows("year,hour", "2024,3", "2025,3", "2027,3");
        assertEquals(1, Arrays.stream(predictions).distinct().count());
        assertContains(run("predict @model @new").err(), "year: 2");
    }

    @Test
    void leavesOutIndicesIdsTextAndDates() throws IOException {
        writeTable(
                ",OrderId,comment,date,blank,size,valid,cost",
                i -> i + "," + i * 7 % 24 + "," + (i == 3 ? "" : "note " + i) + ",2024-01-" + (10 + i / 2) + ",,"
                        + i % 7 + "," + i * 5 % 24 + "," + i % 2);
        String summary = fitModel(" --drop-missing").out();
        assertContains(summary, "24 rows", "column 1, which is an unnamed row index", "--time 4", "--classify");
        assertEquals(List.of("size", "valid"), readSchema().inputs());
    }

    @Test
    void leavesOutADamagedRowNumberAndCountsNoCategoryAsOutOfRange() throws IOException {
        writeTable(
                "instant,zip,cost",
                400,
                i -> (i == 160 ? "x61" : i + 1) + ",z" + i % 80 + "," + (i % 80 + 30 * Math.sin(i)));
        assertContains(fitModel("").out(), "numbers the rows", "target means: zip (80 distinct values)");
        assertContains(run("predict @model @table").err(), "0 of 400 rows lay outside");
    }

    @Test
    void systematicTextAmongNumbersIsACategory() throws IOException {
        writeTable("doors,cost", i -> (i % 4 == 3 ? "5more" : "0" + i % 4) + "," + i * 5 % 11);
        fitModel("");
        assertEquals(List.of("00", "01", "02", "5more"), readSchema().categories("doors"));
    }

    @Test
    void oneRunReportsEveryColumnWithAdviceThatWorks() throws IOException {
        writeTable(
                "a,b,c,d,cost",
                i -> (i == 3 ? "x" : i) + "," + (i == 9 ? "<1" : i) + "," + i % 5 + "," + (i == 5 ? "" : i % 3) + ","
                        + (i == 7 ? "" : i * 5 % 11));
        Run rejected = run("fit @table --target cost --out @model");
        for (String part : List.of("line 5, column 1", "line 11, column 2", "line 9, column 5", "--ignore 1,2")) {
            rejected.assertFails(1, part);
        }
        assertContains(fitModel(" --ignore 1,2 --drop-missing").out(), "22 rows");
        assertContains(fitModel(" --ignore 1,2 --drop-missing-target").out(), "23 rows");
    }

    @Test
    void aDotIsAMissingNumber() throws IOException {
        writeTable("date,rate,cost", i -> "2024-01-" + (31 - i) + "," + (i == 9 ? "." : 0.5 * i) + "," + i * 5 % 11);
        String command = "fit @table --target cost --time date --features 4 --kernel gaussian --out @model";
        assertContains(run(command).out(), "24 rows", "rate (1 row");
        assertContains(run(command + " --drop-missing").out(), "23 rows", "Dropped 1 row");
    }

    @Test
    void aTotalRowIsReportedBeforeItsMissingCells() throws IOException {
        writeTable("desk,venue,size,cost", i -> i == 23 ? "Total,,99,99" : "a,Lit," + i + "," + i % 5);
        run("fit @table --target cost --out @model").assertFails(1, "line 25 is a row of totals");
    }

    @Test
    void fitAndPredictReportSkippedRows() throws IOException {
        writeTable("size,cost\nkg,USD", i -> i + "," + i * 5 % 11);
        assertContains(fitModel("").out(), "Skipped 1 row as units");
        assertContains(run("predict @model @table").err(), "skipped 1 row as units");
    }

    @Test
    void warnsAboutANameThatIsAlsoAColumnNumber() throws IOException {
        writeTable(",0,1,cost", i -> "2024-01-" + (31 - i) + "," + i % 5 + "," + i % 7 + "," + i * 5 % 11);
        Run fit = fitModel(" --header --ignore 1");
        assertContains(fit.err(), "'1' is a name in the header, so it selects column 3 (1) and not column 1");
        assertContains(fit.out(), "--time '' orders");
        assertEquals(
                0,
                run("fit @table --target cost --header --features 4 --time  --out @model")
                        .status());
    }

    @Test
    void warnsAboutIntegersWithLeadingZeros() throws IOException {
        writeTable("zip,cost", i -> (i % 3 == 1 ? "02134," : "94110,") + i * 5 % 11);
        assertContains(fitModel("").err(), "'02134' has a leading zero", "--categories 1");
        assertEquals("", fitModel(" --categories 1").err());
    }

    private static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), text);
        }
    }

    private void writeTable(String header, IntFunction<String> row) throws IOException {
        writeTable(header, 24, row);
    }

    private void writeTable(String header, int rowCount, IntFunction<String> row) throws IOException {
        Files.writeString(
                directory.resolve("table"),
                IntStream.range(0, rowCount).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n")));
    }

    private Run fitModel(String options) {
        Run fit = run(
                "fit @table --target cost --features 4 --kernel gaussian --refinement-steps 0 --shuffle --out @model"
                        + options);
        assertEquals(0, fit.status(), fit.err());
        return fit;
    }

    private Schema readSchema() throws IOException {
        return ModelFile.readSchema(directory.resolve("model")).orElseThrow();
    }

    private double[] predictRows(String header, String... rows) throws IOException {
        Files.writeString(directory.resolve("new"), header + "\n" + String.join("\n", rows));
        Run predict = run("predict @model @new");
        assertEquals(rows.length + 1, predict.out().lines().count(), predict.err());
        return predict.out().lines().skip(1).mapToDouble(Double::parseDouble).toArray();
    }

    private Run run(String line) {
        return Run.inDirectory(directory, line);
    }
}
