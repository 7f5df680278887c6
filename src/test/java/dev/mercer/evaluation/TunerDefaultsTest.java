package dev.mercer.evaluation;

import static dev.mercer.evaluation.Generated.pick;
import static dev.mercer.evaluation.Generated.rows;
import static dev.mercer.evaluation.Generated.targets;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.RidgeModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Duplicated, sorted, small, wide and constant data under the tuner's default settings. */
class TunerDefaultsTest {
    private static final int N = 160;
    private static final double NOISE = 0.5;
    /** The first N rows train, and the others test. */
    private static final Matrix X = rows(1200, 3);

    private static final double[] Y = targets(X, NOISE, row -> row[0] + StrictMath.sin(row[1]));
    private static final Tuner TUNER = Tuner.of(128).reportSeeds(1).exactRows(0);

    static Stream<Tuner> listTuners() {
        return Stream.of(
                TUNER,
                TUNER.validation(Validation.lastQuarter()),
                TUNER.validation(Validation.walkForward(2).gap(3)),
                TUNER.validation(Validation.shuffled(3)));
    }

    /** The RMSE of 40 noise values has a relative deviation of 1/√80; three are allowed. */
    @ParameterizedTest
    @MethodSource("listTuners")
    void doubledRowsGiveTheLossOfTheOriginals(Tuner tuner) {
        TuningResult doubled = fitRows(tuner, IntStream.range(0, 2 * N).map(i -> i % N));
        double clean = computeTestError(fitRows(tuner, IntStream.range(0, N)).model());
        assertEquals(clean, computeTestError(doubled.model()), 0.1 * clean);
        assertEquals(clean, doubled.report().validationError(), 3 * clean / Math.sqrt(80));
        assertTrue(doubled.report().toString().contains("Copies of earlier rows: 160 of 320"));
    }

    @Test
    void roundedCopiesAreDetected() {
        Matrix x = X.selectRows(IntStream.range(0, 2 * N).map(i -> i % N).toArray());
        double[] y = IntStream.range(0, 2 * N)
                .mapToDouble(i -> i < N ? Y[i] : Math.rint(100 * Y[i - N]) / 100)
                .toArray();
        Arrays.setAll(x.array(), k -> k < 3 * N ? x.array()[k] : (float) x.array()[k]);
        assertTrue(TUNER.fit(x, y).report().toString().contains("Copies of earlier rows: 160 of 320"));
    }

    /** A random walk with drift, whose day column repeats each value for several rows. */
    @ParameterizedTest
    @ValueSource(ints = {45, 400})
    void aDriftingSeriesWithTiedTimesStaysInTimeOrder(int rowCount) {
        Random random = new Random(5);
        Matrix x = X.rowRange(0, rowCount).copy();
        double[] y = new double[rowCount];
        for (int i = 1; i < rowCount; i++) {
            x.set(i, 0, Math.floorDiv(i, 4));
            y[i] = y[i - 1] + 0.5 + random.nextGaussian();
        }
        x.set(0, 0, 0);
        assertFalse(TUNER.fit(x, y).report().validation().isShuffled());
    }

    /** Six one-hot variables give 64 cells. The label is their first two's XOR, with one label in 10 flipped. */
    @Test
    void equalRowsOfADiscreteTableAreIndependent() {
        Random random = new Random(3);
        Matrix x = Matrix.zeros(800, 12);
        int[] labels = new int[800];
        for (int i = 0; i < 800; i++) {
            for (int j = 0; j < 12; j += 2) {
                x.set(i, j + random.nextInt(2), 1);
            }
            labels[i] = (x.get(i, 0) != x.get(i, 2)) != (random.nextInt(10) == 0) ? 1 : 0;
        }
        TuningReport report =
                TUNER.loss(Loss.squared()).fitClassifier(x, labels).report();
        assertEquals(200, report.validationRows());
        assertEquals(0.1, report.validationError(), 3 * Math.sqrt(0.1 * 0.9 / 200));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8})
    void sortedRowsGetStratifiedFolds(int swapCount) {
        int[] order = sortByTarget(swapCount);
        TuningResult sorted = fitRows(TUNER, IntStream.of(order));
        assertTrue(sorted.report().toString().contains("sorted by the target"));
        // The unsorted rows get the same folds, so that only the order differs.
        Tuner stratified = TUNER.validation(sorted.report().validation());
        double clean =
                computeTestError(fitRows(stratified, IntStream.range(0, N)).model());
        assertTrue(sorted.report().validation().isStratified());
        assertEquals(clean, computeTestError(sorted.model()), 0.1 * clean);
        assertEquals(clean, sorted.report().validationError(), 3 * clean / Math.sqrt(2 * N));
        Validation explicit = Validation.lastQuarter();
        assertEquals(
                explicit,
                fitRows(TUNER.validation(explicit), IntStream.of(order))
                        .report()
                        .validation());
    }

    /** The four classes are intervals of one column, and appear in the order 0, 3, 2, 1. */
    @ParameterizedTest
    @ValueSource(ints = {0, 8})
    void groupedClassesGetStratifiedFolds(int swapCount) {
        int[] order = sortByTarget(swapCount);
        int[] sorted = sortByTarget(0);
        int[] classOfRow = new int[N];
        IntStream.range(0, N).forEach(i -> classOfRow[sorted[i]] = 3 * (4 * i / N) % 4);
        TuningReport report = TUNER.fitClassifier(
                        Matrix.wrap(pick(Y, order), N, 1),
                        IntStream.of(order).map(i -> classOfRow[i]).toArray())
                .report();
        assertTrue(report.toString().contains("grouped by class"), report.toString());
        assertTrue(report.validationError() < 0.1, report.toString());
    }

    /** A trend with a rank correlation near 0.9, and a monotonic series with a timestamp among its inputs. */
    @Test
    void aTrendStaysInTimeOrder() {
        Matrix x = X.rowRange(0, N).copy();
        double[] noisy = IntStream.range(0, N).mapToDouble(i -> Y[i] + 0.08 * i).toArray();
        assertEquals(Validation.lastQuarter(), TUNER.fit(x, noisy).report().validation());
        IntStream.range(0, N).forEach(i -> x.set(i, 2, 1.7e9 + 3600 * i));
        double[] cumulative = IntStream.range(0, N).mapToDouble(i -> i * i).toArray();
        assertEquals(Validation.lastQuarter(), TUNER.fit(x, cumulative).report().validation());
    }

    /**
     * On pure noise each of two t tests passes in about 4% of the samples, so 3 of 40 are expected and 8 is three
     * deviations more. The mean of 40 ratios of 8-row RMSEs has a deviation of 0.04, and a bias of about −0.05.
     */
    @Test
    void tinyNoisyDataIsRarelyWorseThanTheMean() {
        int worseCount = 0;
        double meanRatio = 0;
        for (int seed = 0; seed < 40; seed++) {
            double[] y = new Random(seed * 7919L).doubles(8, -1, 1).toArray();
            Matrix x = X.rowRange(N + 8 * seed, N + 8 * seed + 8);
            TuningResult result = TUNER.fit(x, y);
            double mean = Arrays.stream(y).average().orElseThrow();
            // New targets have mean 0 and variance 1/3, so a prediction p has the expected squared error p² + 1/3.
            double squares = Arrays.stream(result.model().predict(X.rowRange(0, N)))
                    .map(p -> p * p)
                    .average()
                    .orElseThrow();
            worseCount += squares > mean * mean + 1e-12 ? 1 : 0;
            meanRatio += result.report().validationError() / Math.sqrt(squares + 1.0 / 3) / 40;
            assertArrayEquals(
                    result.model().predict(x), result.ridge().fit(x, y).predict(x), 1e-9);
        }
        assertTrue(worseCount <= 8, worseCount + " of 40 models are worse than the mean");
        assertEquals(1, meanRatio, 0.05 + 3 * 0.04);
    }

    /** A linear model extrapolates, with a standard error of 0.1·30/(√12·√3) = 0.5 at x = 30. */
    @Test
    void tinyLinearDataGivesTheLinearModel() {
        Matrix x = rows(12, 1);
        double[] y = targets(x, 0.1, row -> 5 + 2 * row[0]);
        assertEquals(65, TUNER.fit(x, y).model().predict(new double[] {30}), 1.5);
    }

    @ParameterizedTest
    @EnumSource
    void aConstantColumnHasNoEffect(MapKind kind) {
        for (int n : new int[] {8, 24, N}) {
            Matrix x = X.rowRange(0, n).copy();
            IntStream.range(0, n).forEach(i -> x.set(i, 2, 2024));
            TuningResult result = TUNER.map(kind).fit(x, Arrays.copyOf(Y, n));
            for (RidgeModel model : List.of(result.model(), result.ridge().fit(x, Arrays.copyOf(Y, n)))) {
                double expected = model.predict(new double[] {1, 1, 2024});
                assertEquals(expected, model.predict(new double[] {1, 1, 2025}));
                assertEquals(expected, model.predict(new double[] {1, 1, -1e300}));
                assertFalse(Double.isNaN(expected));
            }
        }
    }

    /** One 10,000 × 10,000 matrix takes 800 MB; the linear baseline must have no more features than rows. */
    @Test
    void wideDataNeedsNoSquareMatrixOfColumns() {
        Matrix x = rows(20, 10_000);
        double[] y = targets(x, 0.1, row -> row[0]);
        assertTrue(Baselines.linear(x, y).fit(x, y).map().outputs() <= 20);
        assertTrue(Double.isFinite(
                Tuner.of(8).reportSeeds(1).exactRows(0).fit(x, y).model().predict(x.row(0))));
    }

    private static int[] sortByTarget(int swapCount) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, N).boxed().toList());
        order.sort(Comparator.comparingDouble(i -> Y[i]));
        Random random = new Random(4);
        for (int k = 0; k < swapCount; k++) {
            Collections.swap(order, random.nextInt(N), random.nextInt(N));
        }
        return order.stream().mapToInt(Integer::intValue).toArray();
    }

    private static TuningResult fitRows(Tuner tuner, IntStream indices) {
        int[] order = indices.toArray();
        return tuner.fit(X.selectRows(order), pick(Y, order));
    }

    private static double computeTestError(RidgeModel model) {
        double[] predictions = model.predict(X);
        return Math.sqrt(IntStream.range(N, Y.length)
                .mapToDouble(i -> (predictions[i] - Y[i]) * (predictions[i] - Y[i]))
                .average()
                .orElseThrow());
    }
}
