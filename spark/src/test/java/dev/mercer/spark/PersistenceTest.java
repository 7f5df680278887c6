package dev.mercer.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.Tuner;
import dev.mercer.features.RefinedMap;
import dev.mercer.io.ModelFile;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.Params;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PersistenceTest {
    private static final Examples DATA = Examples.of(200);

    @TempDir
    Path directory;

    private static Pipeline pipeline() {
        return new Pipeline().setStages(new PipelineStage[] {
            new NystromFeatures()
                    .setOutputCol("z")
                    .setNumFeatures(12)
                    .setLengthScales(1, 10, 0.5)
                    .setKernel("cauchy"),
            new FourierFeatures().setInputCol("z").setNumFeatures(10).setSeed(Long.MIN_VALUE),
            new KernelRidgeRegression()
                    .setFeaturesCol("z")
                    .setNumFeatures(16)
                    .setPenalty(0.25)
                    .setIntercept("fitted")
        });
    }

    private static void assertSameParams(PipelineStage[] expected, PipelineStage[] actual) {
        assertEquals(expected.length, actual.length);
        for (int s = 0; s < expected.length; s++) {
            assertEquals(expected[s].uid(), actual[s].uid());
            assertArrayEquals(values(expected[s]), values(actual[s]));
        }
    }

    private static Object[] values(Params stage) {
        return Stream.of(stage.params())
                .map(param -> new Object[] {param.name(), stage.isSet(param), stage.getOrDefault(param)})
                .toArray();
    }

    @Test
    void aPipelineAndItsModelLoadAsTheyWereSaved() throws IOException {
        Dataset<Row> frame = DATA.frame(2);
        String path = directory.resolve("saved").toString();
        Pipeline pipeline = pipeline();
        pipeline.save(path);
        Pipeline loaded = Pipeline.load(path);
        assertSameParams(pipeline.getStages(), loaded.getStages());

        PipelineModel model = loaded.fit(frame);
        assertThrows(IOException.class, () -> model.save(path));
        model.write().overwrite().save(path);
        PipelineModel loadedModel = PipelineModel.load(path);

        assertSameParams(pipeline.getStages(), loadedModel.stages());
        assertArrayEquals(
                Examples.numbers(model.transform(frame), "prediction"),
                Examples.numbers(loadedModel.transform(frame), "prediction"));
    }

    @Test
    void aSavedModelHoldsAnOrdinaryModelFile() throws IOException {
        Dataset<Row> frame = DATA.frame(2);
        KernelRidgeRegressionModel model =
                new KernelRidgeRegression().setNumFeatures(16).fit(frame);
        Path saved = directory.resolve("saved");
        model.save(saved.toString());

        RidgeModel served = ModelFile.read(saved.resolve("model.mercer"), RidgeModel.class);

        assertArrayEquals(Examples.numbers(model.transform(frame), "prediction"), served.predict(DATA.x()));
        assertThrows(IllegalArgumentException.class, () -> KernelFeaturesModel.load(saved.toString()));
        Files.delete(saved.resolve("model.mercer"));
        String message = assertThrows(
                        UncheckedIOException.class, () -> KernelRidgeRegressionModel.load(saved.toString()))
                .getMessage();
        assertTrue(message.contains("model.mercer"), message);
    }

    @Test
    void aRefinedModelRunsOnSparkAndIsExportedUnchanged() throws IOException {
        Dataset<Row> frame = DATA.frame(2);
        RidgeModel refined = Tuner.of(8)
                .refinementSteps(20)
                .fit(DATA.x(), DATA.y())
                .report()
                .trials()
                .get(0)
                .choice()
                .ridge()
                .fit(DATA.x(), DATA.y());
        assertTrue(refined.map() instanceof RefinedMap);
        Path saved = directory.resolve("saved");
        KernelRidgeRegressionModel.of(refined).save(saved.toString());
        KernelFeaturesModel.of(refined.map()).save(directory.resolve("map").toString());

        Dataset<Row> predicted =
                KernelRidgeRegressionModel.load(saved.toString()).transform(frame);
        assertArrayEquals(refined.predict(DATA.x()), Examples.numbers(predicted, "prediction"));
        assertEquals(
                refined.map(),
                ModelFile.read(saved.resolve("model.mercer"), RidgeModel.class).map());
        assertEquals(
                refined.map(),
                KernelFeaturesModel.load(directory.resolve("map").toString()).map());
        KernelFeaturesModel features = KernelFeaturesModel.of(refined.map());
        Vector first = features.transform(frame).first().getAs(features.getOutputCol());
        assertArrayEquals(refined.map().transform(DATA.x().row(0)), first.toArray());
    }

    @Test
    void aCopyTakesExtraParamsAndLeavesTheOriginal() {
        KernelRidgeRegression estimator = new KernelRidgeRegression().setNumFeatures(8);
        KernelRidgeRegression copy =
                estimator.copy(new ParamMap().put(estimator.penalty().w(2.0)));
        assertEquals(List.of(estimator.uid(), 8, 2.0), List.of(copy.uid(), copy.getNumFeatures(), copy.getPenalty()));
        assertEquals(1e-3, estimator.getPenalty());

        KernelRidgeRegressionModel model = copy.fit(DATA.frame(1));
        KernelRidgeRegressionModel renamed =
                model.copy(new ParamMap().put(model.predictionCol().w("cost")));
        assertEquals("cost", renamed.getPredictionCol());
        assertEquals("prediction", model.getPredictionCol());
        assertSame(copy, renamed.parent());
        assertSame(model.ridgeModel(), renamed.ridgeModel());
    }
}
