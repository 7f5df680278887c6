package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.Frequencies;
import dev.mercer.features.InputRange;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.Scaling;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Plain;
import dev.mercer.properties.kernel.KernelCase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScalingTest {
    @ParameterizedTest
    @ValueSource(doubles = {0, 1e9, -1.7e12})
    void aShiftedColumnIsStandardizedLikeAnyOther(double shift) {
        Matrix x = points(shift, shift + 1, shift + 2);
        assertClose(points(-Math.sqrt(1.5), 0, Math.sqrt(1.5)), Scaling.fit(x).transform(x), 4 * EPSILON);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-100, 1e-8, 1e8, 1e100})
    void unitsMakeNoDifference(double unit) {
        Matrix x = points(0, unit, 2 * unit);
        assertClose(points(-Math.sqrt(1.5), 0, Math.sqrt(1.5)), Scaling.fit(x).transform(x), 8 * EPSILON);
    }

    @Test
    void aColumnThatIsConstantButForRoundingIsOnlyCentred() {
        Matrix sumsOfShares = matrix(40, 1, (i, j) -> {
            double sum = 0;
            for (int share = 0; share <= i; share++) {
                sum += 1.0 / (i + 1);
            }
            return sum;
        });
        for (Matrix x : List.of(points(0, 0), points(7), points(0.1, 0.1, 0.1), points(1e8, 1e8), sumsOfShares)) {
            assertArrayEquals(new double[] {1}, Scaling.fit(x).deviations());
            assertClose(Matrix.zeros(x.rows(), 1), Scaling.fit(x).transform(x), 16 * EPSILON);
        }
    }

    /** The integers from 0 to n − 1 have the variance (n² − 1)/12. */
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 99})
    void mergedSummariesDescribeAllRows(int cut) {
        Matrix x = matrix(100, 1, (i, j) -> 1e9 + i * 37 % 100);
        ColumnSummary merged = ColumnSummary.of(x.rowRange(0, cut)).merge(ColumnSummary.of(x.rowRange(cut, 100)));
        assertEquals(100, merged.count());
        assertEquals(1e9 + 49.5, merged.means()[0], Math.ulp(1e9));
        assertEquals(Math.sqrt(9999 / 12.0), merged.scaling().deviations()[0], 100 * 29 * EPSILON);
        assertEquals(InputRange.of(new double[] {1e9}, new double[] {1e9 + 99}), merged.range());
    }

    /** Column j holds j + 0, …, j + n − 1 in some order. Sums of small integers are exact. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 17, 128, 129, 300})
    void everyColumnIsSummarizedAtAnyShape(int d) {
        for (int n : new int[] {1, 2, 5, 64, 1031}) {
            Matrix x = matrix(n + 2, d, (i, j) -> i == 0 || i > n ? Double.NaN : j + (37 * i + j) % n)
                    .rowRange(1, n + 1);
            ColumnSummary summary = ColumnSummary.of(x);
            for (int j = 0; j < d; j++) {
                assertEquals(j, summary.range().lowest()[j]);
                assertEquals(j + n - 1, summary.range().highest()[j]);
                assertEquals(j + (n - 1) / 2.0, summary.means()[j], (j + n) * EPSILON);
                double squares = n * (n * n - 1.0) / 12;
                assertEquals(squares, summary.squares()[j], 8 * EPSILON * squares);
            }
        }
    }

    /** Enough values for three segments of unequal height. Each column is a permutation, so the sums are exact. */
    @Test
    void aSummaryInSegmentsCoversEveryRowOnAnyThreads() {
        int n = 10_007;
        Matrix x = matrix(n, 330, (i, j) -> j + (37 * i + j) % n);
        ColumnSummary summary = ColumnSummary.of(x);
        double squares = n * ((double) n * n - 1) / 12;
        for (int j = 0; j < x.columns(); j += 47) {
            assertEquals(j, summary.range().lowest()[j]);
            assertEquals(j + n - 1, summary.range().highest()[j]);
            assertEquals(j + (n - 1) / 2.0, summary.means()[j], (j + n) * EPSILON);
            assertEquals(squares, summary.squares()[j], 8 * EPSILON * squares);
        }
        assertEquals(Execution.withThreads(1, () -> Scaling.fit(x)), summary.scaling());
        x.set(n - 1, 5, Double.NaN);
        assertRejected(() -> ColumnSummary.of(x), "row 10006, column 5");
    }

    /**
     * One row at t and n − 1 at 0 have the scatter t²(n − 1)/n. Each of 256 lanes adds under n/1,024 nearly equal groups of squares.
     * Squares about that first row would be n times as large, and their rounding with them.
     */
    @Test
    void anOutlierInTheFirstRowCostsNoDigits() {
        int n = 100_000;
        double t = Math.PI;
        ColumnSummary summary = ColumnSummary.of(matrix(n, 1, (i, j) -> i == 0 ? t : 0));
        assertEquals(t * t * (n - 1) / n, summary.squares()[0], (256 + n / 1024.0) * EPSILON * t * t);
    }

    /** The two routes round coordinates differently, and whitening amplifies that by at most 1e6. */
    @Test
    void aStandardizedMapIsThePlainMapOfStandardizedRows() {
        Matrix noise = normal(30, 3, 1);
        Matrix x = matrix(30, 3, (i, j) -> j == 0 ? 1.7e9 + 60 * i : j == 1 ? 1e-8 * noise.get(i, j) : noise.get(i, j));
        Matrix u = Scaling.fit(x).transform(x);
        for (KernelCase k : KernelCase.all(3, 1)) {
            Nystrom spec = Nystrom.of(k.kernel(), Landmarks.atRows(3, 9, 27));
            NystromMap map = spec.standardized().fit(x);
            double tolerance = 1e6 * EPSILON * Plain.largest(k.gram(u, u));
            assertClose(k.gram(u, u), map.exactKernel().gram(x), tolerance);
            assertClose(Plain.gram(spec.fit(u).transform(u)), Plain.gram(map.transform(x)), tolerance);
            assertEquals(x.selectRows(3, 9, 27), map.landmarks());
            if (k.kernel() instanceof StationaryKernel stationary) {
                RandomFourier fourier = RandomFourier.of(stationary, 16).frequencies(Frequencies.independent());
                assertClose(
                        fourier.fit(u).transform(u),
                        fourier.standardized().fit(x).transform(x),
                        tolerance);
            }
        }
    }

    @Test
    void aRangeFindsTheFirstValueOutsideIt() {
        InputRange range = InputRange.of(new double[] {0, 10}, new double[] {1, 20});
        assertTrue(range.contains(new double[] {0, 20}));
        assertEquals(1, range.firstOutside(new double[] {1, 21}));
        assertEquals(0, range.firstOutside(new double[] {Double.NaN, 21}));
        assertEquals(InputRange.of(new double[] {-0.5, 5}, new double[] {1.5, 25}), range.widened(0.5));
    }

    @Test
    void whatADoubleCannotHoldIsRefused() {
        assertRejected(() -> Scaling.fit(points(-1e200, 1e200)), "column 0", "units");
        assertRejected(() -> Scaling.fit(points(0, 1e-200)), "column 0", "units");
        assertRejected(() -> Scaling.fit(points(0, 1e-100)).transform(points(0, 1e300)), "row 1, column 0", "Infinity");
        assertRejected(() -> Scaling.of(new double[1], new double[1]), "deviation of column 0");
        assertRejected(() -> InputRange.of(new double[] {2}, new double[] {1}), "column 0");
    }
}
