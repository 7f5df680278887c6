package dev.mercer.spark;

import dev.mercer.features.FeatureMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeStatistics;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Seeded rows with a smooth target, for the library and for Spark. Every other vector is sparse. */
@SuppressWarnings("ArrayRecordComponent") // never compared or changed
record Examples(Matrix x, double[] y, double[] weights) {
    static final StructType SCHEMA = new StructType()
            .add("id", DataTypes.IntegerType)
            .add("features", SQLDataTypes.VectorType())
            .add("label", DataTypes.DoubleType)
            .add("weight", DataTypes.DoubleType);

    /** Three columns of unlike scales, the last mostly 0; weights of 0, 1 or 2. */
    static Examples of(int n) {
        SplittableRandom random = new SplittableRandom(n);
        double[][] x = new double[n][];
        double[] y = new double[n];
        double[] weights = new double[n];
        for (int i = 0; i < n; i++) {
            x[i] = new double[] {
                random.nextDouble(-2, 2), random.nextDouble(90, 110), i % 3 == 0 ? random.nextDouble() : 0
            };
            y[i] = 5 + StrictMath.sin(2 * x[i][0]) + x[i][1] / 20 + x[i][2] + random.nextDouble(-0.1, 0.1);
            weights[i] = random.nextInt(3);
        }
        return new Examples(Matrix.of(x), y, weights);
    }

    Row row(int i) {
        Vector dense = Vectors.dense(x.row(i));
        return RowFactory.create(i, i % 2 == 0 ? dense : dense.toSparse(), y[i], weights[i]);
    }

    List<Row> rows() {
        return IntStream.range(0, y.length).mapToObj(this::row).toList();
    }

    Dataset<Row> frame(int partitions) {
        return LocalSpark.frame(rows(), SCHEMA, partitions);
    }

    static RidgeStatistics collectStatistics(FeatureMap map, Dataset<Row> frame, String weightName) {
        TrainingColumns columns =
                new TrainingColumns(new VectorColumn("features", map.inputs()), "label", weightName, false);
        return Packed.withBroadcast(map, frame, broadcast -> new RidgeFit(broadcast).over(columns.readBlocks(frame)));
    }

    /** Replaces each target by one of the labels, from its integer part and seeded noise. */
    Examples withLabels(int... labels) {
        SplittableRandom random = new SplittableRandom(labels.length);
        double[] targets = Arrays.stream(y)
                .map(value -> labels[(int) (value + random.nextDouble(0.3)) % labels.length])
                .toArray();
        return new Examples(x, targets, weights);
    }

    int[] getLabels() {
        return Arrays.stream(y).mapToInt(value -> (int) value).toArray();
    }

    static double[] numbers(Dataset<Row> frame, String column) {
        return frame.select(column).collectAsList().stream()
                .mapToDouble(row -> row.getDouble(0))
                .toArray();
    }

    static double[][] vectors(Dataset<Row> frame, String column) {
        return frame.select(column).collectAsList().stream()
                .map(row -> ((Vector) row.get(0)).toArray())
                .toArray(double[][]::new);
    }
}
