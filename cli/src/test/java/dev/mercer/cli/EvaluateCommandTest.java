package dev.mercer.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.mercer.features.Fitted;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The regression model predicts x, and the classifier has the scores 0 and x, so every measure has a closed form. */
class EvaluateCommandTest {
    private static final double TOLERANCE = 1e-14;
    private static final InputRange RANGE = InputRange.of(new double[] {0}, new double[] {1});
    private static final Schema SCHEMA = Schema.of("x").withTarget("y");
    /** The residuals are 1, −2, 0 and 5. */
    private static final String TABLE = "y,x,w\n1,0,1\n2,4,3\n3,3,0\n10,5,0\n";

    @TempDir
    Path directory;

    private Map<String, Object> result;

    @Test
    void squaredLossIsScoredByWeightedRmse() throws IOException {
        saveRegression(Loss.squared());
        evaluateTable(TABLE, "");
        assertScore("rmse", Math.sqrt(30 / 4.0), Math.sqrt(50 / 4.0));
        assertEquals(List.of("RMSE", "2.73861", "3.53553"), runTable(TABLE, "").cells("RMSE"));
        evaluateTable(TABLE, " --weights w");
        assertScore("rmse", Math.sqrt(13 / 4.0), Math.sqrt(3 / 16.0));
        assertEquals(2, result.get("rows"));
    }

    @Test
    void quantileLossIsScoredByPinballLossAndCoverage() throws IOException {
        saveRegression(Loss.quantile(0.7));
        evaluateTable(TABLE, "");
        assertEquals("pinball_loss", result.get("measure"));
        // The 0.7 quantile of the targets is 3.
        assertScore("pinball_loss", (0.7 * 6 + 0.3 * 2) / 4, (0.3 * 3 + 0.7 * 7) / 4);
        assertEquals(0.5, getValue("model", "coverage"));
        evaluateTable(TABLE, " --quantile 0.5");
        assertScore("pinball_loss", 0.5 * 8 / 4, 0.5 * 10 / 4);
    }

    @Test
    void correctedQuantileIsScoredAtTheRequestedLevelAlsoAfterARefit() throws IOException {
        FitMetadata metadata = new FitMetadata(Loss.quantile(0.8), 1, Intercept.FITTED, 1, Loss.quantile(0.7));
        saveModel(RidgeModel.of(IdentityMap.of(1), new double[] {1}, 0, RANGE, Optional.of(metadata)), SCHEMA);
        evaluateTable(TABLE, "");
        assertScore("pinball_loss", (0.7 * 6 + 0.3 * 2) / 4, (0.3 * 3 + 0.7 * 7) / 4);

        assertEquals(
                0,
                Run.inDirectory(directory, "refit @model @table --out @model").status());
        FitMetadata refitted = ModelFile.read(directory.resolve("model"), RidgeModel.class)
                .metadata()
                .orElseThrow();
        assertEquals(Loss.quantile(0.8), refitted.loss());
        assertEquals(Loss.quantile(0.7), refitted.scoringLoss());
    }

    @Test
    void huberLossIsLinearBeyondItsThreshold() throws IOException {
        saveRegression(Loss.huber(2));
        evaluateTable(TABLE, "");
        // The best constant c solves (1 − c) + (2 − c) + (3 − c) + 2 = 0.
        double c = 8 / 3.0;
        assertScore("huber_loss", Math.sqrt(21 / 4.0), Math.sqrt((30 / 9.0 + 4 * (10 - c) - 4) / 4));
    }

    /** The median of 0 to n − 1 has a pinball loss of n/8. Merged bins span at most 2 values, so the error is below 1/n. */
    @Test
    void baselineHoldsBeyondTheHistogramCapacity() throws IOException {
        int rowCount = 40_000;
        saveRegression(Loss.quantile(0.5));
        evaluateTable(IntStream.range(0, rowCount).mapToObj(i -> "0," + i).collect(joining("\n", "x,y\n", "")), "");
        assertEquals(rowCount / 8.0, getValue("constant", "pinball_loss"), 1.0 / rowCount);
    }

    @Test
    void classifierIsScoredByLogLossAndErrorRate() throws IOException {
        saveClassifier(SCHEMA.withClasses(List.of("None", "up")), Loss.logistic());
        String table = "x,y\n1,up\n2,None\n-1000,up\n0,flat\n";
        double knownLoss = Math.log1p(Math.exp(-1)) + Math.log1p(Math.exp(2)) + 1000;
        evaluateTable(table, "");
        assertScore("log_loss", (knownLoss - Math.log(1e-6)) / 4, 1.5 * Math.log(2));
        assertScore("error_rate", 0.75, 0.5);
        assertTrue(result.get("notes").toString().contains("1 row of a class that the model lacks"));
        evaluateTable(table + "1,\n", " --drop-unseen --drop-missing");
        assertScore("log_loss", knownLoss / 3, Math.log(3) - 2 * Math.log(2) / 3);
        runTable(table + "1,\n", "").assertFails(1, "line 6");
    }

    @Test
    void classLabelsMatchAsCategoriesDo() throws IOException {
        saveClassifier(SCHEMA.withClasses(List.of("2", "TRUE")), Loss.squared());
        evaluateTable("x,y\n1,True\n-1,2.0\n-1,2\n1,7\n1,7.0\n1,7.00\n", "");
        // The three spellings of the new class make it the commonest.
        assertScore("error_rate", 0.5, 0.5);
    }

    @Test
    void classLabelsMatchWithOrWithoutAFinalPeriod() throws IOException {
        saveClassifier(SCHEMA.withClasses(List.of("low.", "high")), Loss.squared());
        evaluateTable("x,y\n1,high.\n-1,low\n", "");
        assertScore("error_rate", 0, 0.5);
        evaluateTable("x,y\n1,high\n1,medium\n", "");
        assertTrue(result.get("notes").toString().contains("the model lacks (medium)"));
    }

    @Test
    void unnamedTargetNeedsTheOption() throws IOException {
        saveClassifier(Schema.of("x"), Loss.squared());
        runTable("x,y\n1,1\n", "").assertFails(1, "pass --target");
        evaluateTable("x,y\n1,1.0\n1,0\n-1,0\n", " --target y");
        assertEquals("error_rate", result.get("measure"));
        assertScore("error_rate", 1 / 3.0, 1 / 3.0);
        runTable("x,y\n1,0.5\n", " --target y").assertFails(1, "is not an integer");
    }

    @Test
    void invalidInputIsRejected() throws IOException {
        saveRegression(Loss.squared());
        runTable("x,z\n1,2\n", "").assertFails(1, "the model's target is 'y'");
        runTable(TABLE, " --target x").assertFails(1, "is also one of the model's inputs");
        runTable("x,y\n1,2\n1,\n", "").assertFails(1, "line 3");
        runTable("x,y,w\n1,2,0\n", " --weights w").assertFails(1, "no rows");
        runTable("x,y,w\n1,2,-1\n", " --weights w").assertFails(1, "negative weight");
        runTable("x,y\n1,1e200\n", "").assertFails(1, "overflows");
        runTable(TABLE, " --quantile 1").assertFails(2, "--quantile");
        saveModel(IdentityMap.of(1), SCHEMA);
        runTable(TABLE, "").assertFails(1, "requires a classifier or a model of one target");
    }

    private void saveRegression(Loss loss) throws IOException {
        Optional<FitMetadata> metadata = Optional.of(new FitMetadata(loss, 1, Intercept.FITTED, 1));
        saveModel(RidgeModel.of(IdentityMap.of(1), new double[] {1}, 0, RANGE, metadata), SCHEMA);
    }

    private void saveClassifier(Schema schema, Loss loss) throws IOException {
        Matrix weights = Matrix.of(new double[][] {{0, 1}});
        MultiRidgeModel scores = MultiRidgeModel.of(IdentityMap.of(1), weights, new double[2], RANGE);
        saveModel(RidgeClassifier.of(scores, new int[] {0, 1}, loss), schema);
    }

    private void saveModel(Fitted model, Schema schema) throws IOException {
        ModelFile.write(model, schema, directory.resolve("model"));
    }

    private Run runTable(String table, String options) throws IOException {
        Files.writeString(directory.resolve("table"), table);
        return Run.inDirectory(directory, "evaluate @model @table" + options);
    }

    private void evaluateTable(String table, String options) throws IOException {
        Run run = runTable(table, options + " --json");
        assertEquals(0, run.status(), run.err());
        result = JSON.std.mapFrom(run.out());
    }

    private double getValue(String predictor, String measure) {
        return ((Number) ((Map<?, ?>) result.get(predictor)).get(measure)).doubleValue();
    }

    private void assertScore(String measure, double model, double constant) {
        assertEquals(model, getValue("model", measure), TOLERANCE * model);
        assertEquals(constant, getValue("constant", measure), TOLERANCE * constant);
    }
}
