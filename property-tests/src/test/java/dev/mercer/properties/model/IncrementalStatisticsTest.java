package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.IdentityMap;
import dev.mercer.io.ModelFile;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeStatistics;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Results and exceptions depend on the rows and their weights, and not on the sequence of add, merge and decay. */
class IncrementalStatisticsTest {
    private static final IdentityMap MAP = IdentityMap.of(2);
    private static final Matrix X = normal(200, 2, 1);
    private static final double[] Y = X.times(points(1, -2)).array();
    private static final Matrix OUTLIER_X = Matrix.of(new double[][] {{1e10, 1e10}});
    private static final double[] OUTLIER_Y = {-1e10};
    private static final double[] QUERY = {1, -1};
    /** Sums of 200 terms in well-conditioned equations, for a result of 3. */
    private static final double TOLERANCE = 3 * 200 * EPSILON;

    private static final IdentityMap LINE_MAP = IdentityMap.of(1);
    private static final Matrix LINE_X = points(0, 1, 2);
    private static final double[] LINE_Y = {1, 2, 3};

    @Test
    void outlierIsRejectedInAnyBatchAndOrder() throws IOException {
        RidgeStatistics rowByRow = createOutlierStatistics();
        for (int i = 0; i < X.rows(); i++) {
            rowByRow.add(X.rowRange(i, i + 1), new double[] {Y[i]});
        }
        for (RidgeStatistics statistics : List.of(
                rowByRow,
                createNormalStatistics().add(OUTLIER_X, OUTLIER_Y),
                createOutlierStatistics().add(X, Y),
                createNormalStatistics().merge(createOutlierStatistics()),
                createOutlierStatistics().merge(createNormalStatistics()).decay(1e-30),
                createNormalStatistics().decay(1e-3).add(OUTLIER_X, OUTLIER_Y),
                copyThroughFile(createNormalStatistics()).add(OUTLIER_X, OUTLIER_Y),
                copyThroughFile(createOutlierStatistics()).add(X, Y),
                copyThroughFile(createNormalStatistics().add(OUTLIER_X, OUTLIER_Y)))) {
            assertRejected(() -> statistics.solve(1e-6), "lost to rounding");
            assertRejected(() -> statistics.solveAll(1e-6), "lost to rounding");
            assertRejected(statistics::path, "lost to rounding");
        }
    }

    @Test
    void outlierIsRejectedAfterPartsWithoutAHistogram() {
        RidgeStatistics parts = createNormalStatistics();
        RidgeStatistics rebuilt = RidgeStatistics.of(
                MAP,
                parts.count(),
                parts.weight(),
                parts.origin(),
                parts.offset(),
                parts.scatter(),
                parts.range().orElseThrow());
        assertRejected(() -> rebuilt.add(OUTLIER_X, OUTLIER_Y).solve(1e-6), "lost to rounding");
    }

    @Test
    void outlierIsRejectedAloneInTheLastChunkOfAStream() {
        Matrix x = normal(16_128, 2, 2);
        assertRejected(
                () -> Ridge.of(MAP, 1e-6).fit(sink -> {
                    sink.accept(x, x.times(points(1, -2)).array());
                    sink.accept(OUTLIER_X, OUTLIER_Y);
                }),
                "lost to rounding");
    }

    @Test
    void outlierIsRejectedAfterManyLargeRowsHaveDecayed() {
        RidgeStatistics statistics = RidgeStatistics.over(MAP)
                .add(affine(normal(1000, 2, 2), 1e10, 0), new double[1000])
                .decay(1e-60)
                .add(X, Y);
        assertEquals(3, statistics.solve(0).predict(QUERY), TOLERANCE);
        assertRejected(() -> statistics.add(OUTLIER_X, OUTLIER_Y).solve(0), "lost to rounding");
    }

    /** The first batch alone has an outlier, but its largest row is typical of the whole. */
    @Test
    void batchOfMostlySmallRowsIsAccepted() {
        Matrix x = Matrix.of(new double[][] {{1e-9, 0}, {0, 1e-9}, {1e-9, 1e-9}, {1, 1}});
        RidgeStatistics statistics =
                RidgeStatistics.over(MAP).add(x, x.times(points(1, -2)).array());
        assertEquals(3, statistics.add(X, Y).solve(0).predict(QUERY), TOLERANCE);
    }

    @Test
    void rowsOfNegligibleWeightAreAccepted() {
        RidgeStatistics decayed = createOutlierStatistics().add(X, Y).decay(1e-40);
        assertEquals(3, decayed.add(X, Y).solve(0).predict(QUERY), TOLERANCE);
        RidgeStatistics small = RidgeStatistics.over(MAP).add(affine(normal(1000, 2, 2), 1e-10, 0), new double[1000]);
        assertEquals(3, small.decay(1e-40).add(X, Y).solve(0).predict(QUERY), TOLERANCE);
    }

    @Test
    void extremeFirstRowDecays() throws IOException {
        for (double[] first : new double[][] {{0, 9.2e18}, {9.2e18, 0}, {-9.2e18, 9.2e18}}) {
            RidgeStatistics added = RidgeStatistics.over(LINE_MAP).add(points(first[0]), new double[] {first[1]});
            RidgeStatistics merged = copyThroughFile(added);
            for (int round = 0; round < 300; round++) {
                added.decay(0.5).add(LINE_X, LINE_Y);
                merged.decay(0.5).merge(RidgeStatistics.over(LINE_MAP).add(LINE_X, LINE_Y));
            }
            assertFitsLine(added);
            assertFitsLine(merged);
        }
    }

    @Test
    void extremeRowOfTinyWeightHasNoEffectInEitherOrder() {
        RidgeStatistics line = RidgeStatistics.over(LINE_MAP).add(LINE_X, LINE_Y);
        RidgeStatistics extreme =
                RidgeStatistics.over(LINE_MAP).add(points(9.2e18), new double[] {-9.2e18}, new double[] {1e-80});
        assertFitsLine(RidgeStatistics.over(LINE_MAP).merge(extreme).merge(line));
        assertFitsLine(RidgeStatistics.over(LINE_MAP).merge(line).merge(extreme));
        assertFitsLine(extreme.add(LINE_X, LINE_Y));
    }

    /** The first chunk has only rows of tiny weight. */
    @Test
    void extremeTargetsOfTinyWeightHaveNoEffectInOneFit() {
        Matrix x = Matrix.zeros(303, 1);
        double[] y = new double[303];
        double[] weights = new double[303];
        Arrays.setAll(x.array(), i -> i % 3);
        Arrays.setAll(y, i -> i < 300 ? 9.2e18 : LINE_Y[i % 3]);
        Arrays.setAll(weights, i -> i < 300 ? 1e-80 : 1);
        assertClose(LINE_Y, Ridge.of(LINE_MAP, 0).fit(x, y, weights).predict(LINE_X), 32 * EPSILON);
    }

    /** The weights 1, 1/2, 1/4… sum to 2, and the scatter of 0, 1, 2 is 2. */
    @Test
    void extremeFirstRowDecaysInKernelPca() {
        KernelPcaStatistics statistics = KernelPcaStatistics.over(LINE_MAP).add(points(9.2e18));
        for (int round = 0; round < 300; round++) {
            statistics.decay(0.5).add(LINE_X);
        }
        assertEquals(4, statistics.solve(1).eigenvalues()[0], 32 * EPSILON);
        assertEquals(1, statistics.origin()[0] + statistics.offset()[0], 8 * EPSILON);
    }

    /** The scatter would take 12.8 GB. */
    @Test
    void streamOfFewRowsNeedsNoScatter() {
        Matrix x = normal(3, 40_000, 1);
        Ridge ridge = Ridge.of(IdentityMap.of(x.columns()), 1);
        assertArrayEquals(
                ridge.fit(x, LINE_Y).weights(),
                ridge.fit(sink -> sink.accept(x, LINE_Y)).weights());
    }

    /** At this width a chunk has 252 rows, so the second chunk overwrites the memory of the first. */
    @Test
    void bufferedChunksAreCopied() {
        Matrix x = normal(260, 4200, 1);
        double[] y = x.column(0);
        Ridge ridge = Ridge.of(IdentityMap.of(x.columns()), 1);
        assertArrayEquals(
                ridge.fit(x, y).weights(), ridge.fit(sink -> sink.accept(x, y)).weights());
    }

    /** A few roundings in each of the sums, whose earlier errors decay, for values up to 3. */
    private static void assertFitsLine(RidgeStatistics statistics) {
        assertClose(LINE_Y, statistics.solve(0).predict(LINE_X), 32 * EPSILON);
    }

    private static RidgeStatistics createNormalStatistics() {
        return RidgeStatistics.over(MAP).add(X, Y);
    }

    private static RidgeStatistics createOutlierStatistics() {
        return RidgeStatistics.over(MAP).add(OUTLIER_X, OUTLIER_Y);
    }

    private static RidgeStatistics copyThroughFile(RidgeStatistics statistics) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ModelFile.write(statistics, out);
        return ModelFile.read(new ByteArrayInputStream(out.toByteArray()), RidgeStatistics.class);
    }
}
