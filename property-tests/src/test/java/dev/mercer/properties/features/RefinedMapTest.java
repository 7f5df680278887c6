package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Inputs.targets;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.mercer.evaluation.KernelError;
import dev.mercer.features.ColumnSummary;
import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.Provenance;
import dev.mercer.features.RefinedMap;
import dev.mercer.features.RowNormalizedMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelPca;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefinedMapTest {
    private static final double MAX = Double.MAX_VALUE;
    /** For sums of some tens of terms of order 1, under a well-conditioned whitening. */
    private static final double TOLERANCE = 1e-11;

    private static final double[][] KNOTS = {
        {-1, -0.4, 0, 0.1, 0.9, 1.5}, {}, {0, 1}, {-2, 0, 1}, {-1, 0.5}, {-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2}
    };

    /** Normal rows, many of which are beyond the knots, and rows on each knot. */
    private final Matrix x = insertKnotRows(normal(60, KNOTS.length, 1));

    @ParameterizedTest
    @CsvSource({"1, 0", "3, 1", "8, 0", "16, 5"})
    void featuresKernelAndResidualsMatchTheDefinition(int p, int additiveCount) {
        RefinedMap map = createMap(p, additiveCount);
        Matrix z = map.transform(x);
        Matrix gram = map.exactKernel().gram(x);
        double[] residuals = map.residuals(x);
        double[] first = interpolate(map, x.row(0));
        for (int i = 0; i < x.rows(); i++) {
            double[] outputs = interpolate(map, x.row(i));
            double[] features = map.nystrom().transform(Arrays.copyOf(outputs, p));
            double[] expected = Arrays.copyOf(features, features.length + additiveCount);
            System.arraycopy(outputs, p, expected, features.length, additiveCount);
            assertArrayEquals(expected, z.row(i), TOLERANCE);
            assertArrayEquals(z.row(i), map.transform(x.row(i)));
            assertEquals(1 - Plain.dot(features, features), residuals[i], TOLERANCE);
            double t = Math.sqrt(3
                    * IntStream.range(0, p)
                            .mapToDouble(k -> Math.pow(outputs[k] - first[k], 2))
                            .sum());
            double kernel = (1 + t) * Math.exp(-t)
                    + IntStream.range(p, outputs.length)
                            .mapToDouble(k -> outputs[k] * first[k])
                            .sum();
            assertEquals(kernel, gram.get(i, 0), TOLERANCE);
            assertEquals(kernel, map.exactKernel().value(x.row(i), x.row(0)), TOLERANCE);
        }
    }

    @ParameterizedTest
    @CsvSource({"2, 0", "3, 1", "5, 4"})
    void foldedModelsMatchTheirFeaturesAndWeights(int p, int additiveCount) {
        RefinedMap map = createMap(p, additiveCount);
        RidgeModel model = Ridge.of(map, 0.1).fit(x, targets(x, 1));
        MultiRidgeModel multi = Ridge.of(map, 0.1).fit(x, normal(x.rows(), 3, 2));
        double[] predictions = model.predict(x);
        Matrix scores = multi.predict(x);
        for (int i = 0; i < x.rows(); i++) {
            double[] z = map.transform(x.row(i));
            assertEquals(model.intercept() + Plain.dot(z, model.weights()), predictions[i], TOLERANCE);
            assertEquals(predictions[i], model.predict(x.row(i)));
            assertArrayEquals(scores.row(i), multi.predict(x.row(i)));
            for (int k = 0; k < 3; k++) {
                double expected =
                        multi.intercepts()[k] + Plain.dot(z, multi.weights().column(k));
                assertEquals(expected, scores.get(i, k), TOLERANCE);
            }
        }
    }

    /** At a knot a central difference tends to the mean of the one-sided slopes, with an error of order step. */
    @Test
    void gradientsMatchCentralDifferences() {
        double step = 1e-7;
        RefinedMap map = createMap(3, 2);
        for (FeatureMap wrapped : List.of(map, RowNormalizedMap.of(map), ConcatenatedMap.of(map, createMap(2, 0)))) {
            RidgeModel model = Ridge.of(wrapped, 0.1).fit(x, targets(x, 1));
            for (double[] row : x.rowRange(0, 20).toArray()) {
                double[] gradient = model.gradient(row);
                for (int j = 0; j < row.length; j++) {
                    double[] shifted = row.clone();
                    shifted[j] = row[j] + step;
                    double above = model.predict(shifted);
                    shifted[j] = row[j] - step;
                    assertEquals((above - model.predict(shifted)) / (2 * step), gradient[j], 100 * step);
                }
            }
        }
    }

    /** 1,200 rows are enough for the statistics to defer the whitening. */
    @Test
    void statisticsAndPcaMatchThoseOfExplicitFeatures() {
        RefinedMap map = createMap(3, 2);
        Matrix rows = normal(1200, KNOTS.length, 3);
        double[] y = targets(rows, 4);
        Matrix z = map.transform(rows);
        FeatureMap identity = IdentityMap.of(map.outputs());
        RidgeModel expected =
                Ridge.of(identity, 0.1).intercept(Intercept.FITTED).fit(z, y);
        RidgeStatistics merged = RidgeStatistics.over(map)
                .add(rows.rowRange(0, 50), Arrays.copyOf(y, 50))
                .merge(RidgeStatistics.over(createMap(3, 2))
                        .add(rows.rowRange(50, 1200), Arrays.copyOfRange(y, 50, 1200)));
        for (RidgeModel actual : List.of(Ridge.of(map, 0.1).fit(rows, y), merged.solve(0.1))) {
            assertArrayEquals(expected.weights(), actual.weights(), 1e-9);
            assertEquals(expected.intercept(), actual.intercept(), 1e-9);
        }
        double[] eigenvalues = KernelPca.of(identity, 3).fit(z).eigenvalues();
        assertArrayEquals(eigenvalues, KernelPca.of(map, 3).fit(rows).eigenvalues(), TOLERANCE * eigenvalues[0]);
        // K − ZZᵀ is positive semidefinite, so its largest entry is the largest residual.
        assertEquals(
                Arrays.stream(map.residuals(x)).max().orElseThrow()
                        / Plain.largest(map.exactKernel().gram(x)),
                KernelError.of(map, x).largest(),
                TOLERANCE);
    }

    @Test
    void distantRowsLeaveTheLandmarksAndKeepTheOuterAdditiveValues() {
        RefinedMap map = createMap(3, 1);
        RidgeModel model = Ridge.of(map, 0.1).fit(x, targets(x, 1));
        for (double distance : new double[] {1e6, -1e150, 1e200, MAX, -MAX}) {
            double[] row = {distance, distance, -distance, distance, 0.2, 0.3};
            double[] nearer =
                    Arrays.stream(row).map(v -> Math.max(-9, Math.min(9, v))).toArray();
            double expected = model.intercept() + interpolate(map, nearer)[3] * model.weights()[map.outputs() - 1];
            assertEquals(expected, model.predict(row), TOLERANCE);
            assertArrayEquals(new double[] {1}, map.residuals(Matrix.of(new double[][] {row})));
            assertEquals(0, model.gradient(row)[0], 0);
        }
    }

    /** The embedding is 2⁴⁰·(x₀ − x₁), whose terms have no rounding error, but overflow. */
    @Test
    void hugeValuesCancelOnlyIfTheyAreEqual() {
        RefinedMap map = createSingleLandmarkMap(new double[][] {{0, 0x1p-40}, {0, 0x1p-40}}, points(0, 1, 0, -1));
        assertEquals(1, map.transform(new double[] {MAX, MAX})[0], 1e-15);
        assertEquals(0, map.transform(new double[] {MAX, 1e300})[0]);
    }

    /** The embedding is 0 at the left knot and 1 at the right one, and the only feature is exp(−v²/2). */
    @ParameterizedTest
    @CsvSource({
        "1.7e18, 1700000000000001024, 1700000000000000256, 0.25",
        "1, 1.0000000000000002, 1.0000000000000004, 2",
        "0, 4.9e-324, 4.9e-324, 1",
        "0, 4.9e-324, -1e-323, -2",
        "-1.6e308, 1.6e308, 0.8e308, 0.75",
        "-1e308, 1e308, 1.5e308, 1.25",
        "-1.5e308, -0.5e308, 1.5e308, 3"
    })
    void extremeKnotsAreAccurate(double left, double right, double value, double embedding) {
        RefinedMap map = createSingleLandmarkMap(new double[][] {{left, right}}, points(0, 1));
        assertEquals(Math.exp(-embedding * embedding / 2), map.transform(new double[] {value})[0], 1e-15);
    }

    @Test
    void mapsAreImmutableValues() {
        RefinedMap map = createMap(3, 1);
        double[][] knots = map.piecewiseLinear().knots();
        Matrix values = map.piecewiseLinear().values();
        RefinedMap copy = RefinedMap.of(map.provenance(), PiecewiseLinear.of(knots, values), map.nystrom());
        knots[0][0] = -7;
        assertNotEquals(map, RefinedMap.of(map.provenance(), PiecewiseLinear.of(knots, values), map.nystrom()));
        values.set(0, 0, 7);
        assertEquals(map, copy);
        assertEquals(map.hashCode(), copy.hashCode());
        assertEquals(map.exactKernel(), copy.exactKernel());
        assertNotEquals(map.exactKernel(), createMap(2, 2).exactKernel());
    }

    @Test
    void incompatiblePartsAreRejected() {
        RefinedMap map = createMap(3, 1);
        NystromMap linear = Nystrom.of(Kernel.linear(), 2).fit(normal(9, 3, 1));
        assertRejected(() -> RefinedMap.of(map.provenance(), map.piecewiseLinear(), linear), "must be stationary");
        assertRejected(() -> RefinedMap.of(linear.provenance(), map.piecewiseLinear(), map.nystrom()), "input columns");
        assertRejected(() -> map.exactKernel().value(new double[2], new double[2]), "has 2 columns");
    }

    private static Matrix insertKnotRows(Matrix rows) {
        return matrix(
                rows.rows(),
                rows.columns(),
                (i, j) -> i < 9 && KNOTS[j].length > 0 ? KNOTS[j][i % KNOTS[j].length] : rows.get(i, j));
    }

    private RefinedMap createMap(int p, int additiveCount) {
        return RefinedMap.of(
                Provenance.of(ColumnSummary.of(x), false, 0),
                PiecewiseLinear.of(KNOTS, affine(normal(22, p + additiveCount, 2), 0.4 / Math.sqrt(p), 0)),
                Nystrom.of(Kernel.matern32(1), 7).fit(affine(normal(40, p, 3), 1 / Math.sqrt(p), 0)));
    }

    private static RefinedMap createSingleLandmarkMap(double[][] knots, Matrix values) {
        return RefinedMap.of(
                IdentityMap.of(knots.length).provenance(),
                PiecewiseLinear.of(knots, values),
                Nystrom.of(Kernel.gaussian(1), 1).fit(points(0)));
    }

    /** (v(x), a(x)) from the definition, by linear search. */
    private static double[] interpolate(RefinedMap map, double[] row) {
        Matrix values = map.piecewiseLinear().values();
        double[] sums = new double[values.columns()];
        for (int j = 0, first = 0; j < row.length; first += KNOTS[j++].length) {
            double[] knots = KNOTS[j];
            int last = knots.length - 1;
            for (int k = 0; k < sums.length && last > 0; k++) {
                double[] column = Arrays.copyOfRange(values.column(k), first, first + knots.length);
                double clamped = Math.max(knots[0], Math.min(knots[last], row[j]));
                int s = 0;
                while (knots[s + 1] < clamped) {
                    s++;
                }
                sums[k] += column[s] + (clamped - knots[s]) * (column[s + 1] - column[s]) / (knots[s + 1] - knots[s]);
                if (k < map.nystrom().inputs()) {
                    sums[k] += (row[j] - clamped) * (column[last] - column[0]) / (knots[last] - knots[0]);
                }
            }
        }
        return sums;
    }
}
