package dev.mercer.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.model.RidgeModel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A row of weight 0 is equivalent to a removed row. */
class ZeroWeightTest {
    private static final List<Row> SINE_ROWS = IntStream.range(0, 7)
            .mapToObj(i -> RowFactory.create(i, Vectors.dense(i), StrictMath.sin(i), 1.0))
            .toList();

    private static RidgeModel fitSine(String mapKind, Row... leadingRows) {
        List<Row> rows = new ArrayList<>(List.of(leadingRows));
        rows.addAll(SINE_ROWS);
        return new KernelRidgeRegression()
                .setMapKind(mapKind)
                .setNumFeatures(8)
                .setStandardization(true)
                .setPenalty(1e-6)
                .setWeightCol("weight")
                .fit(LocalSpark.frame(rows, Examples.SCHEMA, 1))
                .ridgeModel();
    }

    @ParameterizedTest
    @ValueSource(strings = {"nystrom", "fourier"})
    void outlierAffectsNeitherScalingNorLandmarksNorRange(String mapKind) {
        RidgeModel model = fitSine(mapKind, RowFactory.create(-1, Vectors.dense(-9999), 5.0, 0.0));

        assertArrayEquals(new double[] {0}, model.range().lowest());
        assertEquals(3, model.map().scaling().means()[0], 8 * Math.ulp(3.0));
        assertArrayEquals(Packed.bytesOf(fitSine(mapKind)), Packed.bytesOf(model));
    }

    @Test
    void valuesOfZeroWeightRowsAreIgnored() {
        RidgeModel model = fitSine(
                "nystrom",
                RowFactory.create(-1, Vectors.dense(1, 2), Double.NaN, 0.0),
                RowFactory.create(-2, null, null, -0.0));

        // sin 2 = 0.909 to three decimals.
        assertEquals(0.909, model.predict(new double[] {2}), 5e-4);
    }
}
