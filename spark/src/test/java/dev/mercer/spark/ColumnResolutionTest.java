package dev.mercer.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Model;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How each stage resolves its input columns and preserves the other columns. */
class ColumnResolutionTest {
    private static final Examples DATA = Examples.of(20);

    private static Estimator<?> createStage(String kind, String inputName, String outputName) {
        return switch (kind) {
            case "nystrom" ->
                new NystromFeatures().setNumFeatures(4).setInputCol(inputName).setOutputCol(outputName);
            case "fourier" ->
                new FourierFeatures().setNumFeatures(4).setInputCol(inputName).setOutputCol(outputName);
            default -> createRegression().setFeaturesCol(inputName).setPredictionCol(outputName);
        };
    }

    private static KernelRidgeRegression createRegression() {
        return new KernelRidgeRegression().setNumFeatures(4);
    }

    private static Dataset<Row> fitAndTransform(Estimator<?> stage, Dataset<Row> frame) {
        Model<?> model = stage.fit(frame);
        Dataset<Row> output = model.transform(frame);
        assertEquals(model.transformSchema(frame.schema()), output.schema());
        return output;
    }

    private static List<Row> collectOutput(String kind, String inputName, Dataset<Row> frame) {
        return fitAndTransform(createStage(kind, inputName, "out"), frame)
                .select("out")
                .collectAsList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"nystrom", "fourier", "ridge"})
    void transformPreservesColumnReferencesAndAliases(String kind) {
        Dataset<Row> frame = DATA.frame(1).as("o");
        List<Row> expected = frame.select("id").collectAsList();

        Dataset<Row> output = fitAndTransform(createStage(kind, "features", "out"), frame);

        assertEquals(expected, output.select(frame.col("id")).collectAsList());
        assertEquals(expected, output.select("o.id").collectAsList());
    }

    /** 1582-10-10 is absent from the hybrid calendar of java.sql.Date, so a round trip through Row changes it. */
    @ParameterizedTest
    @ValueSource(strings = {"nystrom", "fourier", "ridge"})
    void transformPreservesProlepticDates(String kind) {
        Dataset<Row> frame = DATA.frame(1).withColumn("day", expr("DATE'1582-10-10'"));

        Dataset<Row> output = fitAndTransform(createStage(kind, "features", "out"), frame);

        assertEquals(
                "1582-10-10",
                output.select(col("day").cast("string"), col("out")).first().getString(0));
    }

    @ParameterizedTest
    @CsvSource({"nystrom, s.t.features", "fourier, S.t.FEATURES", "ridge, s.t.features", "fourier, s.`a.b`"})
    void nestedInputEqualsTopLevelInput(String kind, String inputName) {
        Dataset<Row> frame = DATA.frame(1);
        Dataset<Row> nested = frame.select(
                col("label"),
                struct(struct("features").as("t"), col("features").as("a.b")).as("s"));

        assertEquals(collectOutput(kind, "features", frame), collectOutput(kind, inputName, nested));
    }

    @Test
    void nestedLabelAndWeightEqualTopLevelColumns() {
        Dataset<Row> frame = DATA.frame(1);
        // With the alias s, Spark alone would resolve s.label to the constant top-level column.
        Dataset<Row> nested = frame.select(
                        col("features"), struct("label", "weight").as("s"), lit(0).as("label"))
                .as("s");
        KernelRidgeRegression topLevelStage = createRegression().setWeightCol("weight");
        KernelRidgeRegression nestedStage =
                createRegression().setLabelCol("s.label").setWeightCol("s.weight");

        assertArrayEquals(
                Packed.bytesOf(topLevelStage.fit(frame).ridgeModel()),
                Packed.bytesOf(nestedStage.fit(nested).ridgeModel()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.absent", "label.features", "s.`features", "s..features", ""})
    void unresolvedNameIsRejected(String inputName) {
        Dataset<Row> frame = DATA.frame(1).withColumn("s", struct("features"));
        Estimator<?> stage = createStage("fourier", inputName, "out");

        String message = assertThrows(IllegalArgumentException.class, () -> stage.fit(frame))
                .getMessage();

        assertTrue(message.startsWith("column '" + inputName + "' does not exist"), message);
    }

    @Test
    void emptyPredictionNameAddsNoColumn() {
        Dataset<Row> frame = DATA.frame(1);
        Estimator<?> stage = createRegression().setPredictionCol("");

        assertEquals(frame.schema(), stage.transformSchema(frame.schema()));
        assertEquals(frame.schema(), fitAndTransform(stage, frame).schema());
    }
}
