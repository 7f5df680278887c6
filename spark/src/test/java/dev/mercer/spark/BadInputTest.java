package dev.mercer.spark;

import static org.apache.spark.sql.functions.lit;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkException;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class BadInputTest {
    private static final Examples DATA = Examples.of(20);
    private static final Vector GOOD = Vectors.dense(1, 2, 3);

    private static KernelRidgeRegression regression() {
        return new KernelRidgeRegression().setNumFeatures(4).setWeightCol("weight");
    }

    /** Good rows, and this one last. */
    private static Dataset<Row> with(Vector x, Double y, Double weight) {
        List<Row> rows = new ArrayList<>(DATA.rows());
        rows.add(RowFactory.create(-1, x, y, weight));
        return LocalSpark.frame(rows, Examples.SCHEMA, 2);
    }

    private static void assertRejected(String expected, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(expected), message);
    }

    @Test
    void badVectorsAreRefusedByFitAndTransform() {
        Dataset<Row> good = DATA.frame(1);
        List<Model<?>> models = List.of(
                regression().fit(good), new FourierFeatures().setNumFeatures(4).fit(good));
        assertVectorRefused(models, null, "holds a null");
        assertVectorRefused(models, Vectors.dense(1, Double.NaN, 3), "holds NaN at index 1");
        assertVectorRefused(
                models,
                Vectors.sparse(3, new int[] {2}, new double[] {Double.NEGATIVE_INFINITY}),
                "holds -Infinity at index 2");
        assertVectorRefused(
                models, Vectors.sparse(4, new int[0], new double[0]), "holds a vector of size 4 where 3 is expected");
    }

    private static void assertVectorRefused(List<Model<?>> models, Vector x, String fault) {
        String expected = "column 'features' " + fault;
        Dataset<Row> frame = with(x, 1.0, 1.0);
        assertRejected(expected, () -> regression().fit(frame));
        for (Model<?> model : models) {
            Throwable failure = assertThrows(
                    SparkException.class, () -> model.transform(frame).collectAsList());
            assertRejected(expected, () -> {
                throw failure.getCause();
            });
        }
    }

    @Test
    void badLabelsAndWeightsAreRefused() {
        assertRejected("column 'label' holds a null", () -> regression().fit(with(GOOD, null, 1.0)));
        assertRejected("column 'label' holds NaN", () -> regression().fit(with(GOOD, Double.NaN, 1.0)));
        assertRejected("column 'weight' holds a null", () -> regression().fit(with(GOOD, 1.0, null)));
        assertRejected("column 'weight' holds NaN", () -> regression().fit(with(GOOD, 1.0, Double.NaN)));
        assertRejected("column 'weight' holds -1.0", () -> regression().fit(with(GOOD, 1.0, -1.0)));
        assertRejected(
                "column 'weight' is 0 in every row",
                () -> regression().fit(DATA.frame(2).withColumn("weight", lit(0))));
    }

    @Test
    void unsuitableColumnsAreRefusedBeforeAPass() {
        Dataset<Row> frame = DATA.frame(1);
        assertRejected(
                "column 'y' does not exist", () -> regression().setLabelCol("y").fit(frame));
        assertRejected(
                "column 'id' has the type int",
                () -> new NystromFeatures().setInputCol("id").fit(frame));
        assertRejected(
                "column 'features' has the type vector",
                () -> regression().setLabelCol("features").fit(frame));
        assertRejected(
                "column 'ID' exists already",
                () -> regression().setPredictionCol("ID").fit(frame));
        assertRejected("column 'label' exists twice", () -> regression().fit(frame.withColumnRenamed("id", "label")));
        assertRejected("column 'features' has no rows", () -> regression().fit(frame.limit(0)));
        assertRejected(
                "lengthScales has 2 values",
                () -> regression().setLengthScales(1, 2).fit(frame));
        assertRejected("of size 0", () -> regression().fit(oneRowOfSize(0)));
        assertRejected("of size 262144, too wide", () -> regression().fit(oneRowOfSize(1 << 18)));
    }

    private static Dataset<Row> oneRowOfSize(int size) {
        Row row = RowFactory.create(0, Vectors.sparse(size, new int[0], new double[0]), 1.0, 1.0);
        return LocalSpark.frame(List.of(row), Examples.SCHEMA, 1);
    }

    @Test
    void badParamsAreRefusedWhenSet() {
        assertRejected("[gaussian, matern12,", () -> regression().setKernel("rbf"));
        assertRejected("[nystrom, fourier]", () -> regression().setMapKind("exact"));
        assertRejected("[mean, fitted, none]", () -> regression().setIntercept("true"));
        assertRejected("lengthScale", () -> regression().setLengthScale(0));
        assertRejected("lengthScales", () -> regression().setLengthScales(1, Double.NaN));
        assertRejected("numFeatures", () -> regression().setNumFeatures(KernelParams.MAX_FEATURES + 1));
        assertRejected("outputCol", () -> new FourierFeatures().setOutputCol(""));
        assertRejected("penalty", () -> regression().setPenalty(Double.POSITIVE_INFINITY));
    }
}
