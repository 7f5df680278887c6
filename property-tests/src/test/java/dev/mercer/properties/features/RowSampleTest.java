package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.InputRange;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RowSample;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.util.List;
import net.jqwik.api.Example;

class RowSampleTest {
    /** Each count is binomial, and five deviations raise a false alarm for one of the 38 with a chance of 2e-5. */
    @Example
    void unequalPartsMergeIntoAUniformSampleWithTheExtremes() {
        int trials = 2000;
        Matrix x = matrix(40, 1, (i, j) -> i);
        int[] counts = new int[40];
        for (int trial = 0; trial < trials; trial++) {
            RowSample head = RowSample.of(8, 2L * trial).add(x.rowRange(0, 10));
            Matrix rows = head.merge(RowSample.of(8, 2L * trial + 1).add(x.rowRange(10, 40)))
                    .rows();
            assertTrue(rows.rows() >= 8 && rows.rows() <= 10);
            for (double value : rows.array()) {
                counts[(int) value]++;
            }
        }
        assertEquals(trials, counts[0]);
        assertEquals(trials, counts[39]);
        for (int i = 1; i < 39; i++) {
            assertEquals(0.2 * trials, counts[i], 5 * Math.sqrt(trials * 0.2 * 0.8));
        }
    }

    @Example
    void aSampleWithRoomHoldsEveryRowInOrder() {
        Matrix x = normal(30, 3, 0);
        RowSample merged = RowSample.of(30, 0)
                .merge(RowSample.of(30, 1).add(x.rowRange(0, 11)))
                .merge(RowSample.of(30, 2))
                .merge(RowSample.of(30, 3).add(x.rowRange(11, 30)));
        assertEquals(x, merged.rows());
    }

    @Example
    void aSampleAndASummaryAreRebuiltFromTheirParts() {
        Matrix x = affine(normal(500, 3, 0), 1, 1e9);
        RowSample sample = RowSample.of(20, 0).add(x);
        RowSample rebuilt = RowSample.of(sample.capacity(), 1, sample.rows(), sample.keys());
        RowSample other = RowSample.of(20, 2).add(normal(500, 3, 1));
        assertEquals(sample.merge(other).rows(), rebuilt.merge(other).rows());
        assertArrayEquals(sample.keys(), rebuilt.keys());

        ColumnSummary summary = ColumnSummary.of(x);
        ColumnSummary copy = ColumnSummary.of(
                summary.count(), summary.origin(), summary.offset(), summary.squares(), summary.range());
        assertEquals(summary.merge(summary).scaling(), copy.merge(summary).scaling());
    }

    @Example
    void badPartsAreRefused() {
        double[] one = {1};
        InputRange range = InputRange.of(one, one);
        assertRejected(() -> ColumnSummary.of(0, one, one, one, range), "count is 0");
        assertRejected(() -> ColumnSummary.of(1, one, one, new double[] {-1}, range), "squares[0]");
        assertRejected(() -> ColumnSummary.of(1, one, new double[2], one, range), "offset");
        assertRejected(() -> RowSample.of(5, 0, points(1), new double[] {Double.NaN}), "keys[0]");
        RowSample sample = RowSample.of(5, 0).add(points(1));
        assertRejected(() -> sample.add(normal(1, 2, 0)), "2 columns");
        assertRejected(() -> sample.add(points(2, Double.NaN)), "row 1");
        assertRejected(() -> sample.merge(RowSample.of(4, 1)), "4 places");
        assertRejected(() -> sample.merge(RowSample.of(5, 1).add(normal(1, 2, 0))), "2 columns");
        assertEquals(points(1), sample.rows());
    }

    @Example
    void aSampleMustSuitItsSummary() {
        ColumnSummary summary = ColumnSummary.of(points(1, 2));
        for (FeatureSpec spec : List.of(Nystrom.of(Kernel.gaussian(1), 2), RandomFourier.of(Kernel.gaussian(1), 2))) {
            assertRejected(() -> spec.fit(points(1, 2, 3), summary), "3 rows", "only 2");
            assertRejected(() -> spec.fit(normal(1, 2, 0), summary), "2 columns");
            assertRejected(() -> spec.fit(points(Double.NaN), summary), "NaN");
            assertEquals(
                    summary.range(), spec.fit(points(1), summary).provenance().range());
        }
    }
}
