package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.mercer.features.RefinedMap;
import dev.mercer.io.ModelFile;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The losses and the refinement of {@code fit}. */
class LossOptionsTest {
    private static final int ROW_COUNT = 600;

    @TempDir
    Path directory;

    private final Random random = new Random(1);

    /** With noise uniform on [0, 1], the 0.9 quantile is x + 0.9. Three standard errors of 100 nearby rows are 0.09. */
    @Test
    void aQuantileFitPredictsTheQuantile() throws IOException {
        writeTable(i -> {
            double x = random.nextDouble();
            return x + "," + (x + random.nextDouble());
        });
        Map<String, Object> summary = fitAsJson("--quantile 0.9");
        assertEquals(1.4, readModel().predict(new double[] {0.5}), 0.09);
        assertEquals("quantile", summary.get("loss"));
        assertEquals(0.9, summary.get("quantileLevel"));
        assertEquals("pinball_loss", summary.get("measure"));
    }

    /** The outliers raise the mean by 1000/50 = 20. The tolerance is the standard deviation of the other rows' noise. */
    @Test
    void aHuberFitIgnoresOutliers() throws IOException {
        writeTable(i -> {
            double x = random.nextDouble();
            return x + "," + (10 * x + 0.3 * random.nextGaussian() + (i % 50 == 0 ? 1000 : 0));
        });
        Map<String, Object> summary = fitAsJson("--huber");
        assertEquals(5, readModel().predict(new double[] {0.5}), 0.3);
        // The 0.9 quantile of all rows is the 0.92 quantile of |noise|, 1.75 × 0.3. The small model's own error, at
        // most
        // that of the noise, raises it by up to √2. The target's robust deviation is 3.7.
        double threshold = (Double) summary.get("huberThreshold");
        assertTrue(threshold > 0.8 * 0.525 && threshold < Math.sqrt(2) * 0.525, "threshold " + threshold);
        assertEquals("huber_loss", summary.get("measure"));
        String text = runFit("--huber-threshold 0.125 --refinement-steps 0").out();
        assertTrue(text.contains("threshold of 0.1250") && text.contains("validation Huber loss"), text);
    }

    @Test
    void theThresholdIsPositiveWhereTheResidualsVanish() throws IOException {
        writeTable(i -> random.nextDouble() + ",7");
        assertEquals(0.01, fitAsJson("--huber").get("huberThreshold"));
        assertEquals(7, readModel().predict(new double[] {0.5}), 1e-12);
    }

    @Test
    void theRobustDeviationIsPositiveAndFiniteForAnyTargets() {
        assertEquals(1.4826 * 1.5, HuberThreshold.estimateDeviation(new double[] {1, 2, 3, 4, 1e9}), 1e-5);
        assertEquals(1.4826 * 5, HuberThreshold.estimateDeviation(new double[] {0, 0, 0, 0, 0, 0, 4, 5, 1e9}), 1e-4);
        assertEquals(1, HuberThreshold.estimateDeviation(new double[] {7, 7, 7}));
        assertTrue(Double.isFinite(HuberThreshold.estimateDeviation(new double[] {-1.7e308, -1.7e308, 1.7e308})));
    }

    /** Four landmarks cannot follow five periods, but a piecewise-linear transform can. */
    @Test
    void theSummarySaysWhetherTheMapIsRefined() throws IOException {
        writeTable(i -> {
            double x = random.nextDouble();
            return x + "," + StrictMath.sin(30 * x);
        });
        assertTrue(runFit("--refinement-steps 300").out().contains("a refined Nyström map"));
        assertTrue(readModel().map() instanceof RefinedMap);
        assertEquals(false, fitAsJson("--refinement-steps 0").get("refined"));
        assertFalse(readModel().map() instanceof RefinedMap);
    }

    @Test
    void conflictingOptionsAreRejected() throws IOException {
        writeTable(i -> i % 7 + "," + (i % 2 == 0 ? "up" : "down"));
        runFit("--quantile 0.5 --huber").assertFails(2, "--quantile and --huber select different losses");
        runFit("--quantile 0.5 --huber-threshold 1").assertFails(2, "--quantile and --huber-threshold");
        runFit("--huber --classify").assertFails(2, "--huber applies to regression");
        runFit("--quantile 90").assertFails(2, "--quantile: the quantile level is 90.0");
        runFit("--huber-threshold 0").assertFails(2, "--huber-threshold: the Huber threshold is 0");
        runFit("--refinement-steps 5 --map fourier").assertFails(2, "--map excludes");
        runFit("--refinement-steps -1").assertFails(1, "refinement steps is -1");
        runFit("--quantile 0.5").assertFails(1, "--quantile requires a numeric target, but 'y' holds classes");
    }

    private void writeTable(IntFunction<String> row) throws IOException {
        Files.writeString(
                directory.resolve("table.csv"),
                IntStream.range(0, ROW_COUNT).mapToObj(row).collect(Collectors.joining("\n", "x,y\n", "\n")));
    }

    private Run runFit(String options) {
        return Run.inDirectory(directory, "fit @table.csv --target y --features 4 --out @model " + options);
    }

    private Map<String, Object> fitAsJson(String options) throws IOException {
        Run run = runFit(options + " --json");
        assertEquals(0, run.status(), run.err());
        return JSON.std.mapFrom(run.out());
    }

    private RidgeModel readModel() throws IOException {
        return ModelFile.read(directory.resolve("model"), RidgeModel.class);
    }
}
