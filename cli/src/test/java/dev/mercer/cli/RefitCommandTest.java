package dev.mercer.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.features.Fitted;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.features.Normalization;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefitCommandTest {
    private static final double TOLERANCE = 1e-12;
    private static final Schema SCHEMA = Schema.of("x").withTarget("y");
    private static final Matrix INPUTS = Matrix.wrap(new double[] {0, 1, 2, 3, 4, 5}, 6, 1);
    private static final double[] TARGETS = {1, 0, 2, 5, 3, 4};

    @TempDir
    Path directory;

    /** Without an intercept, β = Σ w·x·y/(Σ w·x² + λ). */
    @Test
    void penaltyAndInterceptAreKept() throws IOException {
        saveModel(Ridge.of(IdentityMap.of(1), 3).intercept(Intercept.NONE).fit(INPUTS, TARGETS), SCHEMA);
        RidgeModel model = refitModel("y,x,w\n4,1,1\n3,2,2\n9,9,0\n", " --weights w", RidgeModel.class);
        assertEquals(16 / 12.0, model.predict(new double[] {1}), TOLERANCE);
        assertEquals(0, model.intercept());
        assertEquals(SCHEMA, ModelFile.readSchema(directory.resolve("new")).orElseThrow());
    }

    @Test
    void everyTunedModelKeepsItsMapAndLoss() throws IOException {
        double[] newTargets = {7, 9, 8, 12, 10, 30};
        String table =
                IntStream.range(0, 6).mapToObj(i -> i + "," + newTargets[i]).collect(joining("\n", "x,y\n", ""));
        for (Choice.Model kind : Choice.Model.values()) {
            for (Loss loss : List.of(Loss.squared(), Loss.quantile(0.75), Loss.huber(1))) {
                RidgeModel previous = new Choice(
                                KernelFamily.GAUSSIAN,
                                List.of(1.0),
                                MapKind.NYSTROM,
                                3,
                                Normalization.cholesky(),
                                0.5,
                                0,
                                kind,
                                List.of(),
                                loss,
                                Optional.empty())
                        .ridge()
                        .fit(INPUTS, TARGETS);
                saveModel(previous, SCHEMA);
                RidgeModel model = refitModel(table, "", RidgeModel.class);
                RidgeModel expected = Ridge.of(previous.map(), 0.5).loss(loss).fit(INPUTS, newTargets);
                assertEquals(previous.map(), model.map());
                assertEquals(expected.metadata(), model.metadata());
                assertArrayEquals(expected.predict(INPUTS), model.predict(INPUTS), TOLERANCE);
            }
        }
    }

    @Test
    void modelWithoutMetadataNeedsThePenalty() throws IOException {
        InputRange range = InputRange.of(new double[] {0}, new double[] {1});
        saveModel(RidgeModel.of(IdentityMap.of(1), new double[] {1}, 0, range), SCHEMA);
        String table = "x,y\n-1,0\n1,4\n";
        runRefit(table, " --out @new").assertFails(1, "pass --penalty");
        runRefit(table, " --out @new --penalty -1").assertFails(2, "--penalty is -1.0");
        assertEquals(3, refitModel(table, " --penalty 2", RidgeModel.class).predict(new double[] {1}), TOLERANCE);
    }

    @Test
    void absentClassesKeepTheirOutputsAndNewClassesAreAppended() throws IOException {
        String table = "x,y\n0,c\n1,c\n2,a\n3,a\n4,A new one\n5,A new one\n";
        for (Loss loss : List.of(Loss.logistic(), Loss.squared())) {
            Ridge ridge = Ridge.of(IdentityMap.of(1), 0.1).loss(loss);
            saveModel(
                    ridge.fitClassifier(INPUTS, new int[] {0, 0, 1, 1, 2, 2}),
                    SCHEMA.withClasses(List.of("a", "b", "c")));
            RidgeClassifier model = refitModel(table, "", RidgeClassifier.class);
            RidgeClassifier expected = ridge.fitClassifier(INPUTS, new int[] {2, 2, 0, 0, 3, 3});
            assertEquals(
                    List.of("a", "b", "c", "A new one"),
                    ModelFile.readSchema(directory.resolve("new")).orElseThrow().classes());
            assertArrayEquals(new int[] {0, 1, 2, 3}, model.classes());
            assertArrayEquals(expected.predict(INPUTS), model.predict(INPUTS));
            boolean logistic = loss.equals(Loss.logistic());
            for (double value : (logistic
                            ? model.predictProbabilities(INPUTS)
                            : model.scores().predict(INPUTS))
                    .column(1)) {
                assertEquals(logistic ? 0 : -1, value, logistic ? 1e-6 : TOLERANCE);
            }
        }
        String notes = runRefit(table, " --out @new").err();
        assertTrue(notes.contains("new classes: A new one") && notes.contains("no longer predicts: b"), notes);
        assertEquals(
                3, refitModel(table, " --drop-unseen", RidgeClassifier.class).classes().length);
        runRefit("x,y\n0,c\n1,c\n", " --out @new").assertFails(1, "at least 2 classes");
    }

    @Test
    void onlyASuccessfulRefitReplacesTheModelAndNoneTheTable() throws IOException {
        saveModel(Ridge.of(IdentityMap.of(1), 2).fit(INPUTS, TARGETS), SCHEMA);
        Path file = directory.resolve("model");
        byte[] before = Files.readAllBytes(file);
        runRefit("x,y\n-1,0\n1,\n", " --out @model").assertFails(1, "line 3");
        runRefit("x,y\n-1,0\n1,4\n", " --out @./table").assertFails(1, "it is the input");
        assertArrayEquals(before, Files.readAllBytes(file));
        assertEquals(0, runRefit("x,y\n-1,0\n1,4\n", " --out @model").status());
        assertEquals(3, ModelFile.read(file, RidgeModel.class).predict(new double[] {1}), TOLERANCE);
    }

    private void saveModel(Fitted model, Schema schema) throws IOException {
        ModelFile.write(model, schema, directory.resolve("model"));
    }

    private Run runRefit(String table, String options) throws IOException {
        Files.writeString(directory.resolve("table"), table);
        return Run.inDirectory(directory, "refit @model @table" + options);
    }

    private <T extends Fitted> T refitModel(String table, String options, Class<T> type) throws IOException {
        Run run = runRefit(table, options + " --out @new");
        assertEquals(0, run.status(), run.err());
        return ModelFile.read(directory.resolve("new"), type);
    }
}
