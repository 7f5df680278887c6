package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.BatchSource;
import dev.mercer.model.Intercept;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.Solver;
import dev.mercer.model.loss.IterativeRidge;
import dev.mercer.model.statistics.Batches;
import dev.mercer.model.statistics.TrainingData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Conjugate gradients against the direct solver. */
class SolverTest {
    private static final int N = 1500;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Matrix x = Float32Properties.createRows(random, N, 4, 0, 1);
    private final double[] y = IntStream.range(0, N)
            .mapToDouble(i -> 50 + Math.sin(2 * x.get(i, 0)) + x.get(i, 1) * x.get(i, 2) + 0.3 * random.nextGaussian())
            .toArray();
    private final double[] weights =
            random.doubles(N).map(u -> u < 0.1 ? 0 : 3 * u).toArray();
    private final FeatureSpec matern = Nystrom.of(Kernel.matern32(2), 100);

    @ParameterizedTest
    @EnumSource
    void reachesTheDirectSolution(Intercept intercept) {
        assertReachesDirectSolution(intercept, 1e-5, 1e-12);
    }

    /**
     * The objective is quadratic, so its excess is at least the weighted sum of squared differences from the optimal
     * predictions. The stop estimates that excess through the preconditioner, which is within a factor of 10 here.
     */
    private void assertReachesDirectSolution(Intercept intercept, double... tolerances) {
        for (FeatureSpec spec :
                List.of(matern, RandomFourier.of(Kernel.gaussian(2), 60), Nystrom.of(Kernel.gaussian(9), 80))) {
            Ridge ridge = Ridge.of(spec, 1e-3).intercept(intercept);
            RidgeModel direct = ridge.solver(Solver.direct()).fit(x, y, weights);
            double[] expected = direct.predict(x);
            double objective = computeSquaredError(expected, y)
                    + 1e-3 * Arrays.stream(direct.weights()).map(b -> b * b).sum();
            for (double tolerance : tolerances) {
                RidgeModel model = ridge.solver(Solver.conjugateGradient().tolerance(tolerance))
                        .fit(x, y, weights);
                assertEquals(0, computeSquaredError(expected, model.predict(x)), 10 * tolerance * objective);
                assertEquals(direct.range(), model.range());
                assertEquals(
                        direct.metadata().orElseThrow().targetDeviation(),
                        model.metadata().orElseThrow().targetDeviation(),
                        1e-12);
            }
        }
    }

    /** A sample that missed the heavy row, and was scaled to the total weight, would make every residual look small. */
    @ParameterizedTest
    @EnumSource
    void oneHeavyRowDoesNotStopTheIterationEarly(Intercept intercept) {
        weights[N / 2] = 1e9;
        assertReachesDirectSolution(intercept, 1e-5);
    }

    @Test
    void fitsRareClassesAndConstantTargets() {
        int[] labels =
                IntStream.range(0, N).map(i -> i == 700 ? 9 : y[i] > 50 ? 1 : 0).toArray();
        Ridge ridge = Ridge.of(RandomFourier.of(Kernel.gaussian(2), 30), 0.1);
        Ridge iterative = ridge.solver(Solver.conjugateGradient().tolerance(1e-20));
        assertClose(
                ridge.fitClassifier(x, labels).scores().predict(x),
                iterative.fitClassifier(x, labels).scores().predict(x),
                1e-7);
        double[] constant = DoubleStream.generate(() -> 7).limit(N).toArray();
        assertClose(constant, iterative.fit(x, constant).predict(x), 1e-12);
    }

    @Test
    void targetsWhoseSquaresUnderflowScaleTheSolution() {
        Ridge ridge = Ridge.of(matern, 0.1).solver(Solver.conjugateGradient().tolerance(1e-12));
        double[] tiny = ridge.fit(
                        x, Arrays.stream(y).map(v -> (v - 50) * 1e-200).toArray())
                .predict(x);
        // The excess is below 10·1e-12 of an objective below N, which bounds each error by its root.
        assertClose(
                ridge.solver(Solver.direct()).fit(x, y).predict(x),
                Arrays.stream(tiny).map(v -> 50 + v * 1e200).toArray(),
                Math.sqrt(1e-11 * N));
    }

    @Test
    void aSourceGivesTheResultOfItsRowsOnAnyThreadCount() {
        FeatureMap map = matern.fit(x);
        Ridge ridge = Ridge.of(map, 0.1).solver(Solver.conjugateGradient());
        BatchSource source = sink -> {
            for (int from = 0; from < N; from += 100) {
                sink.accept(x.rowRange(from, from + 100), Arrays.copyOfRange(y, from, from + 100));
            }
        };
        assertArrayEquals(ridge.fit(x, y).weights(), ridge.fit(source).weights());
        assertArrayEquals(
                ridge.fit(x, y).weights(),
                Execution.withThreads(1, () -> ridge.fit(x, y)).weights());
        int[] passCount = {0};
        assertRejected(
                () -> ridge.fit(sink -> sink.accept(
                        x.rowRange(0, passCount[0]++ < 3 ? N : 10), Arrays.copyOf(y, passCount[0] <= 3 ? N : 10))),
                "on replay");
    }

    /** A source is read in chunks of 16,128 rows, whose moments and products must merge. */
    @Test
    void aLongSortedSourceReachesTheDirectSolution() {
        Matrix rows =
                Matrix.wrap(IntStream.range(0, 40_000).mapToDouble(i -> i / 1e4).toArray(), 40_000, 1);
        double[] targets = Arrays.stream(rows.array())
                .map(v -> 1e6 + v * v + random.nextGaussian())
                .toArray();
        Ridge ridge = Ridge.of(Nystrom.of(Kernel.gaussian(1), 8).fit(rows), 0.1);
        RidgeModel expected = ridge.fit(rows, targets);
        RidgeModel actual =
                ridge.solver(Solver.conjugateGradient().tolerance(1e-20)).fit(sink -> sink.accept(rows, targets));
        assertClose(expected.predict(rows), actual.predict(rows), 1e-7);
        assertEquals(
                expected.metadata().orElseThrow().targetDeviation(),
                actual.metadata().orElseThrow().targetDeviation(),
                1e-9);
    }

    @Test
    void reportsProgressUntilTheTolerance() {
        List<Solver.Progress> reports = new ArrayList<>();
        Ridge.of(matern, 0.1)
                .solver(Solver.conjugateGradient().listener(reports::add))
                .fit(x, y);
        assertTrue(reports.size() > 2);
        for (int k = 0; k < reports.size(); k++) {
            assertEquals(k, reports.get(k).iteration());
            assertEquals(k == reports.size() - 1, reports.get(k).relativeExcess() <= 1e-5);
        }
        reports.clear();
        Ridge.of(matern, 0.1).solver(Solver.automatic().listener(reports::add)).fit(x, y);
        assertEquals(List.of(), reports);
    }

    @Test
    void theAutomaticSolverIteratesOnlyOnLargeFits() {
        FeatureMap map = RandomFourier.of(Kernel.gaussian(2), 2000).fit(x);
        assertTrue(new IterativeRidge(map, 1_000_000, 1).isSelected(Solver.automatic(), 0.1, false));
        assertFalse(new IterativeRidge(map, 1_000_000, 1).isSelected(Solver.automatic(), 0, false));
        assertFalse(new IterativeRidge(map, 1_000_000, 1000).isSelected(Solver.automatic(), 0.1, false));
        assertFalse(new IterativeRidge(map, 10_000, 1).isSelected(Solver.automatic(), 0.1, false));
    }

    /** No residual reaches this tolerance within the iterations that cost as much as a direct solve. */
    @Test
    void theAutomaticSolverGivesUpWhereConjugateGradientsThrow() {
        Solver unreachable = Solver.automatic().tolerance(Double.MIN_VALUE);
        assertEquals(
                Optional.empty(),
                new IterativeRidge(matern.fit(x), N, 1)
                        .solve(Batches.of(TrainingData.of(x, y)), 0.1, Intercept.MEAN, unreachable));
        Ridge ridge = Ridge.of(matern, 0.1).solver(Solver.conjugateGradient().maxIterations(1));
        assertTrue(assertThrows(ArithmeticException.class, () -> ridge.fit(x, y))
                .getMessage()
                .contains("did not converge"));
    }

    @Test
    void rejectsWhatConjugateGradientsCannotSolve() {
        Solver solver = Solver.conjugateGradient();
        assertRejected(() -> Ridge.of(matern, 0).solver(solver).fit(x, y), "penalty is 0.0", "Solver.direct()");
        assertRejected(
                () -> Ridge.of(Nystrom.of(Kernel.linear(), 4), 1).solver(solver).fit(x, y), "polynomial");
        assertRejected(() -> solver.tolerance(0), "tolerance is 0.0");
    }

    private double computeSquaredError(double[] a, double[] b) {
        return IntStream.range(0, N)
                .mapToDouble(i -> weights[i] * (a[i] - b[i]) * (a[i] - b[i]))
                .sum();
    }
}
