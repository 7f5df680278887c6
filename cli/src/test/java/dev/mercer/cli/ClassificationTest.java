package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Classifiers in {@code predict}, {@code inspect}, {@code fit} and {@code compare}. */
class ClassificationTest {
    @TempDir
    Path directory;

    private final Random random = new Random(1);

    /** At x = 1 the scores are ln 1, ln 2 and ln 5, so the probabilities are 1/8, 2/8 and 5/8. */
    @Test
    void probabilitiesAreTheLastColumnsInTheOrderOfTheClasses() throws IOException {
        saveClassifier(Loss.logistic());
        writeTable("id,x", 1, i -> "r,1");
        List<String> lines = run("predict @model @table --probabilities --scores --keep id")
                .out()
                .lines()
                .toList();
        assertEquals(
                "id,prediction,score_a,\"score_b,c\",score_=d,probability_a,\"probability_b,c\",probability_=d",
                lines.get(0));
        List<String> cells = List.of(lines.get(1).split(",", -1));
        assertEquals(List.of("r", "'=d"), cells.subList(0, 2));
        double[] expected = {0.125, 0.25, 0.625};
        for (int k = 0; k < expected.length; k++) {
            assertEquals(expected[k], Double.parseDouble(cells.get(5 + k)), 1e-15);
        }
        assertEquals(List.of("loss", "logistic"), run("inspect @model").cells("loss"));
    }

    @Test
    void probabilitiesRequireALogisticClassifier() throws IOException {
        writeTable("x", 1, i -> "1");
        MultiRidgeModel scores = saveClassifier(Loss.squared());
        run("predict @model @table --probabilities").assertFails(1, "holds a squared-loss classifier");
        assertEquals(List.of("loss", "squared"), run("inspect @model").cells("loss"));
        ModelFile.write(scores.target(0), Schema.of("x"), directory.resolve("model"));
        run("predict @model @table --probabilities").assertFails(1, "holds no classifier; omit --probabilities");
    }

    /**
     * The classes are far apart. Of the 50 validation rows, 5 have the other class's label and a weight of 3, so the rate
     * is 15/(15 + 45). The 40 last rows have weight 0, and do not move the fold.
     */
    @Test
    void fitReportsTheWeightedErrorRateOfTheValidationRows() throws IOException {
        writeTable("x,w,y", 240, i -> {
            boolean flipped = i >= 150 && i % 10 == 0;
            int weight = i >= 200 ? 0 : flipped ? 3 : 1;
            return (10 * (i % 2) + random.nextDouble()) + "," + weight + ","
                    + ((i % 2 == 0) == flipped ? "up" : "down");
        });
        Run fit = run("fit @table --target y --weights w --features 8 --out @model --json");
        Map<String, Object> summary = JSON.std.mapFrom(fit.out());
        assertEquals(0.25, summary.get("errorRate"), fit.out());
        assertEquals("log_loss", summary.get("measure"));
        assertEquals("logistic", summary.get("loss"));
    }

    /** The class is whether |x| > 1, which no line separates. A row within 0.2 of the boundary is left out. */
    @Test
    void compareScoresClassifiersAndWritesTheirReport() throws IOException {
        writeTable("x,<b>kind</b>,y", 200, i -> {
            double magnitude = 1.2 * (i % 2) + 0.8 * random.nextDouble();
            return (random.nextBoolean() ? magnitude : -magnitude) + (random.nextBoolean() ? ",<b>p," : ",q,") + i % 2;
        });
        Run compare = run("compare @table --target y --classify --features 16 --report @report.html");
        assertEquals(0, compare.status(), compare.err());
        assertEquals(
                List.of("held-out log loss", "error rate"),
                compare.cells("method").subList(1, 3));
        assertTrue(compare.parseLoss("linear") > 0.9 * StrictMath.log(2), compare.out());
        for (String method : List.of("Nyström", "refined", "Fourier")) {
            assertTrue(compare.parseLoss(method) < 0.25 * StrictMath.log(2), compare.out());
            assertEquals("0", compare.cells(method).get(2), compare.out());
        }
        Document page = Jsoup.parse(directory.resolve("report.html"));
        assertEquals(List.of(), page.select("b"));
        assertEquals("x", page.select("#effects h3").get(0).text());
        assertTrue(page.select("#calibration .chart").attr("data-chart").contains("observed frequency"));
        String latencyChart = page.select("#size .chart").attr("data-chart");
        assertTrue(latencyChart.matches(".*\"refined\".*\"label\":\"4\".*\"label\":\"16\".*"), latencyChart);
    }

    /** The training rows have one class, so every model is wrong on the one held-out row of the other. */
    @Test
    void compareAcceptsAClassThatOccursOnlyInHeldOutRows() throws IOException {
        writeTable("x,y", 20, i -> random.nextDouble() + (i == 18 ? ",rare" : ",common"));
        Run compare = run("compare @table --target y --features 4 --json --report @report.html");
        assertEquals(0, compare.status(), compare.err());
        for (Object method : (List<?>) JSON.std.mapFrom(compare.out()).get("methods")) {
            assertEquals(0.25, ((Map<?, ?>) method).get("errorRate"));
        }
    }

    private MultiRidgeModel saveClassifier(Loss loss) throws IOException {
        MultiRidgeModel scores = MultiRidgeModel.of(
                IdentityMap.of(1),
                Matrix.of(new double[][] {{0, StrictMath.log(2), StrictMath.log(5)}}),
                new double[3],
                InputRange.of(new double[] {0}, new double[] {1}));
        ModelFile.write(
                RidgeClassifier.of(scores, new int[] {0, 1, 2}, loss),
                Schema.of("x").withTarget("y").withClasses(List.of("a", "b,c", "=d")),
                directory.resolve("model"));
        return scores;
    }

    private void writeTable(String header, int rowCount, IntFunction<String> row) throws IOException {
        Files.writeString(
                directory.resolve("table"),
                IntStream.range(0, rowCount).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n")));
    }

    private Run run(String line) {
        return Run.inDirectory(directory, line);
    }
}
