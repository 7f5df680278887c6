package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How {@code fit} and {@code compare} split duplicated, sorted and small files. */
class SplitsTest {
    private static final double NOISE = 0.3;

    @TempDir
    Path directory;

    @Test
    void aDoubledFileIsScoredOnTheSameRowsAsTheOriginal() throws IOException {
        List<double[]> rows = generateRows(200);
        double clean = runCommand("compare", rows).parseLoss("Nyström");
        Run doubled = runCommand(
                "compare", Stream.concat(rows.stream(), rows.stream()).toList());
        assertEquals(clean, doubled.parseLoss("Nyström"), 0.1 * clean);
        assertTrue(doubled.out().contains("first 320 rows, scored on the last 40"), doubled.out());
    }

    /** The RMSE of 80 noise values has a relative deviation of 1/√160; three are allowed, and 10% for the fit. */
    @Test
    void aSortedFileIsStratifiedUnlessTimeIsSpecified() throws IOException {
        List<double[]> rows = generateRows(400);
        rows.sort(Comparator.comparingDouble(row -> row[2]));
        Path report = directory.resolve("report.html");
        Run compare = runCommand("compare", rows, "--report", report.toString());
        assertEquals(NOISE, compare.parseLoss("Nyström"), NOISE * (0.1 + 3 / Math.sqrt(160)));
        assertTrue(compare.out().contains("sorted by the target"), compare.out());
        assertTrue(Jsoup.parse(report).select("caption").text().contains("stratified sample of 80"));
        Run fit = runCommand("fit", rows, "--out", getModelPath());
        assertEquals(NOISE, fit.parseLoss("chosen"), NOISE * (0.1 + 3 / Math.sqrt(800)));
        assertTrue(fit.out().contains("sorted by the target"), fit.out());
        assertFalse(runCommand("compare", rows, "--time", "y").out().contains("stratified"));
        assertFalse(runCommand("fit", rows, "--time", "y", "--out", getModelPath())
                .out()
                .contains("stratified"));
    }

    /** Each time has 7 of the 100 rows, so the boundary nearest to row 80 is row 77. */
    @Test
    void comparePutsNoTimeOnBothSides() throws IOException {
        List<double[]> rows = generateRows(100);
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i)[0] = Math.floorDiv(i, 7);
        }
        Collections.reverse(rows);
        Run compare = runCommand("compare", rows, "--time", "a");
        assertTrue(compare.out().contains("first 77 rows, scored on the last 23"), compare.out());
    }

    @Test
    void compareAcceptsTrainingRowsOfOneTime() throws IOException {
        List<double[]> rows = generateRows(20);
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i)[0] = i < 12 ? 1 : 2;
        }
        Run compare = runCommand("compare", rows, "--time", "a");
        assertTrue(compare.out().contains("first 12 rows, scored on the last 8"), compare.out());
    }

    /** The three targets select the kernel model, the linear model and the mean. Each passes through a model file. */
    @Test
    void aConstantColumnHasNoEffectOnAnySavedModel() throws IOException {
        Path newRows = Files.writeString(directory.resolve("new.csv"), "a,b\n2024,3\n2025,3\n2027,3\n");
        List<String> models = List.of("Nyström features", "the linear model", "the mean");
        List<String> kernels = List.of("gaussian", "linear", "constant");
        for (int k = 0; k < models.size(); k++) {
            List<double[]> rows = new ArrayList<>();
            for (int i = 0; i < 24; i++) {
                int hour = 7 * i % 24;
                double noise = hour % 2 - 0.5;
                double[] targets = {5 * StrictMath.sin(hour / 2.0), hour + noise, i * i % 5};
                rows.add(new double[] {2024, hour, targets[k]});
            }
            Run fit = runCommand("fit", rows, "--out", getModelPath());
            Run predict = Run.of("predict", getModelPath(), newRows.toString());
            assertEquals(1, predict.out().lines().skip(1).distinct().count(), predict.out());
            assertTrue(predict.err().contains("2 of 3 rows lay outside"), predict.err());
            assertTrue(fit.out().contains(models.get(k)) && fit.out().contains("not used: a."), fit.out());
            Run inspect = Run.of("inspect", getModelPath());
            assertEquals(List.of("kernel", kernels.get(k)), inspect.cells("kernel"));
            if (k == 0) {
                assertEquals(List.of("lengthScales", "b: " + fit.cells("b ").get(1)), inspect.cells("lengthScales"));
            } else if (k == 1) {
                assertEquals(List.of("columns", "b"), inspect.cells("columns"));
            }
        }
    }

    private static List<double[]> generateRows(int rowCount) {
        Random random = new Random(1);
        List<double[]> rows = new ArrayList<>();
        for (int i = 0; i < rowCount; i++) {
            double a = random.nextDouble(-3, 3);
            double b = random.nextDouble(-3, 3);
            rows.add(new double[] {a, b, StrictMath.tanh(a) + StrictMath.sin(b) + NOISE * random.nextGaussian()});
        }
        return rows;
    }

    private String getModelPath() {
        return directory.resolve("model.mercer").toString();
    }

    private Run runCommand(String command, List<double[]> rows, String... options) throws IOException {
        StringBuilder text = new StringBuilder("a,b,y\n");
        rows.forEach(row -> text.append(row[0] + "," + row[1] + "," + row[2] + "\n"));
        Path file = Files.writeString(directory.resolve("table.csv"), text);
        List<String> arguments =
                new ArrayList<>(List.of(command, file.toString(), "--target", "y", "--features", "64"));
        arguments.addAll(List.of(options));
        Run run = Run.of(arguments.toArray(String[]::new));
        assertEquals(0, run.status(), run.err());
        return run;
    }
}
