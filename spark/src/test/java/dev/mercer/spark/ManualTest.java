package dev.mercer.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.io.ModelFile;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.ml.tuning.ParamGridBuilder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of docs/spark.md, and checks that the page has these very lines. */
class ManualTest {
    @Test
    void theExamplesRun(@TempDir Path directory) throws IOException {
        Examples data = Examples.of(400);
        Dataset<Row> orders = data.frame(2).withColumnRenamed("label", "cost");
        String path = directory.resolve("saved").toString();
        Path file = directory.resolve("cost.mercer");

        KernelRidgeRegression ridge = new KernelRidgeRegression()
                .setLabelCol("cost")
                .setStandardization(true)
                .setLengthScale(1.5)
                .setNumFeatures(128);
        KernelRidgeRegressionModel model = ridge.fit(orders);
        Dataset<Row> scored = model.transform(orders);

        // The noise is uniform within ±0.1, so its deviation is 0.058; the target's is 0.8.
        assertTrue(new RegressionEvaluator().setLabelCol("cost").evaluate(scored) < 0.1);

        FourierFeatures fourier =
                new FourierFeatures().setOutputCol("z").setStandardization(true).setNumFeatures(64);
        LinearRegression lasso = new LinearRegression().setFeaturesCol("z").setLabelCol("cost");
        lasso.setRegParam(0.001).setElasticNetParam(1);
        Pipeline pipeline = new Pipeline().setStages(new PipelineStage[] {fourier, lasso});
        Dataset<Row> estimates = pipeline.fit(orders).transform(orders);

        assertTrue(new RegressionEvaluator().setLabelCol("cost").evaluate(estimates) < 0.4);

        ParamMap[] grid = new ParamGridBuilder()
                .addGrid(ridge.lengthScale(), new double[] {0.1, 2})
                .build();
        CrossValidatorModel search = new CrossValidator()
                .setEstimator(ridge)
                .setEstimatorParamMaps(grid)
                .setEvaluator(new RegressionEvaluator().setLabelCol("cost"))
                .setNumFolds(2)
                .fit(orders);
        KernelRidgeRegressionModel best = (KernelRidgeRegressionModel) search.bestModel();

        assertEquals(2, best.getLengthScale());

        Dataset<Row> outcomes = data.withLabels(0, 1).frame(2).withColumnRenamed("label", "filled");

        KernelLogisticRegression classifier = new KernelLogisticRegression()
                .setLabelCol("filled")
                .setNumFeatures(32)
                .setTuningRows(20_000);
        Dataset<Row> classified = classifier.fit(outcomes).transform(outcomes);

        // The noise changes about one label in five.
        assertTrue(new BinaryClassificationEvaluator().setLabelCol("filled").evaluate(classified) > 0.8);

        model.write().overwrite().save(path);
        KernelRidgeRegressionModel loaded = KernelRidgeRegressionModel.load(path);

        ModelFile.write(loaded.ridgeModel(), file);
        RidgeModel served = ModelFile.read(file, RidgeModel.class); // in a service, without Spark

        assertArrayEquals(Examples.numbers(scored, "prediction"), served.predict(data.x()));
    }

    @Test
    void thePageShowsOnlyThoseExamples() throws IOException {
        String source = withoutSpace(Files.readString(Path.of("src/test/java/dev/mercer/spark/ManualTest.java")));
        List<String> blocks = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs/spark.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertEquals(5, blocks.size());
        blocks.forEach(block -> assertTrue(source.contains(withoutSpace(block)), block));
    }

    private static String withoutSpace(String code) {
        return code.replaceAll("\\s", "");
    }
}
