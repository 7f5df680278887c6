package dev.mercer.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.IdentityMap;
import dev.mercer.model.Intercept;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

/** Partitions of very different magnitudes, whose statistics are serialized and then merged. */
class PartitionMergeTest {
    private static final double PENALTY = 1e-9;

    private static Row createRow(double label, double weight, double... x) {
        return RowFactory.create(0, Vectors.dense(x), label, weight);
    }

    private static RidgeStatistics mergePartitions(int columnCount, List<Row> first, List<Row> second) {
        Dataset<Row> frame =
                LocalSpark.frame(first, Examples.SCHEMA, 1).union(LocalSpark.frame(second, Examples.SCHEMA, 1));
        return Examples.collectStatistics(IdentityMap.of(columnCount), frame, "weight");
    }

    @Test
    void negligibleFirstPartitionDoesNotSetTheOrigin() {
        List<Row> outlier = List.of(createRow(9.2e18, 0x1p-300, 0));
        List<Row> line = List.of(createRow(1, 1, 0), createRow(2, 1, 1), createRow(3, 1, 2));

        RidgeModel model = mergePartitions(1, outlier, line).solve(PENALTY, Intercept.FITTED);

        // The slope is 2/(2 + λ), so the prediction at x = 2 is within λ/2 of 3.
        assertEquals(3, model.predict(new double[] {2}), PENALTY);
    }

    @Test
    void outlierInAnotherPartitionIsRejected() {
        Random random = new Random(1);
        List<Row> plane = Stream.generate(() -> new double[] {random.nextGaussian(), random.nextGaussian()})
                .limit(200)
                .map(x -> createRow(x[0] - 2 * x[1], 1, x))
                .toList();
        List<Row> outlier = List.of(createRow(-1e10, 1, 1e10, 1e10));

        RidgeStatistics statistics = mergePartitions(2, plane, outlier);

        String message = assertThrows(IllegalArgumentException.class, () -> statistics.solve(PENALTY, Intercept.FITTED))
                .getMessage();
        assertTrue(message.contains("lost to rounding"), message);
    }
}
