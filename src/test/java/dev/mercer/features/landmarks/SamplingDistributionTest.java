package dev.mercer.features.landmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The blocked rules against the laws of drawing one row at a time. Each frequency may miss by five standard deviations,
 * and there are under 500 of them, so a fresh seed would raise a false alarm about once in a thousand runs.
 */
class SamplingDistributionTest {
    private static final int TRIALS = 20_000;
    private static final Kernel KERNEL = Kernel.gaussian(1);
    private static final double[] VALUES = {0, 1, 1, 1.7, 2.5, 4};
    private static final Matrix X = Matrix.wrap(VALUES, VALUES.length, 1);

    @Test
    void seedsFollowTheSquaredDistance() {
        assertLaw(
                random -> KMeans.seeds(X, KERNEL, 3, random),
                (chosen, x) -> chosen.stream()
                        .mapToDouble(c -> (x - c) * (x - c))
                        .min()
                        .orElse(1));
    }

    @Test
    void pivotsFollowTheResidual() {
        assertLaw(
                random -> CholeskyLandmarkSelector.toTolerance(X, KERNEL, 3, 0, random),
                (chosen, x) -> chosen.contains(x) ? 0 : residual(chosen, x, x));
    }

    @Test
    void weightedDrawsFollowTheWeights() {
        assertLaw(
                random -> RandomLandmarkSelector.weighted(X, KERNEL, 3, row -> 1 + row[0], random),
                (chosen, x) -> chosen.contains(x) ? 0 : 1 + x);
    }

    @Test
    void aSampleHoldsEveryPairOfRowsEquallyOften() {
        int n = 21;
        Matrix x = Matrix.zeros(n, 1);
        Arrays.setAll(x.array(), i -> i);
        int[][] together = new int[n][n];
        RandomStream random = new RandomStream(0);
        for (int trial = 0; trial < TRIALS; trial++) {
            double[] drawn =
                    WeightedRowSample.draw(x, KERNEL, 1, 7, random).rows.array();
            for (double a : drawn) {
                for (double b : drawn) {
                    together[(int) a][(int) b]++;
                }
            }
        }
        for (int a = 0; a < n; a++) {
            for (int b = 0; b <= a; b++) {
                assertFrequency(a == b ? 7.0 / n : 7.0 * 6 / (n * (n - 1)), together[a][b], a + " and " + b);
            }
        }
    }

    /** With every row a pivot the estimate is exact. K + λI has a condition number below 20. */
    @Test
    void leverageScoresAreTheDiagonalOfTheSmoother() {
        double lambda = 0.3;
        Matrix k = KERNEL.gram(X);
        Matrix shifted = k.copy();
        MatrixView.of(shifted).addToDiagonal(lambda);
        Matrix smoother = k.times(shifted.pseudoinverse());
        RandomStream random = new RandomStream(0);
        WeightedRowSample sample = WeightedRowSample.draw(X, KERNEL, 5, 10, random);
        RandomlyPivotedCholesky factor = new RandomlyPivotedCholesky(sample, KERNEL, 5);
        factor.drawUntil(0, random);
        double[] scores = CholeskyLandmarkSelector.leverage(sample, factor, lambda);
        for (int s = 0; s < scores.length; s++) {
            double expected = 0;
            for (int i = 0; i < VALUES.length; i++) {
                expected += VALUES[i] == sample.rows.get(s, 0) ? smoother.get(i, i) : 0;
            }
            assertEquals(expected, scores[s], 1e-13);
        }
    }

    /** The Schur complement of the Gaussian kernel, one pivot at a time. */
    private static double residual(List<Double> pivots, double x, double y) {
        if (pivots.isEmpty()) {
            return Math.exp(-(x - y) * (x - y) / 2);
        }
        double p = pivots.get(0);
        List<Double> rest = pivots.subList(1, pivots.size());
        return residual(rest, x, y) - residual(rest, x, p) * residual(rest, p, y) / residual(rest, p, p);
    }

    private static void assertLaw(
            Function<RandomStream, Matrix> rule, ToDoubleBiFunction<List<Double>, Double> weight) {
        Map<List<Double>, Integer> seen = new HashMap<>();
        RandomStream random = new RandomStream(0);
        for (int trial = 0; trial < TRIALS; trial++) {
            seen.merge(Arrays.stream(rule.apply(random).column(0)).boxed().toList(), 1, Integer::sum);
        }
        Map<List<Double>, Double> law = new HashMap<>();
        enumerate(List.of(), 1, weight, law);
        law.forEach((order, p) -> assertFrequency(p, seen.getOrDefault(order, 0), order.toString()));
    }

    private static void enumerate(
            List<Double> chosen,
            double chance,
            ToDoubleBiFunction<List<Double>, Double> weight,
            Map<List<Double>, Double> law) {
        if (chosen.size() == 3) {
            law.merge(chosen, chance, Double::sum);
            return;
        }
        double total =
                Arrays.stream(VALUES).map(x -> weight.applyAsDouble(chosen, x)).sum();
        for (double x : VALUES) {
            double share = weight.applyAsDouble(chosen, x) / total;
            if (share > 0) {
                enumerate(Stream.concat(chosen.stream(), Stream.of(x)).toList(), chance * share, weight, law);
            }
        }
    }

    private static void assertFrequency(double p, int count, String outcome) {
        assertEquals(p * TRIALS, count, 5 * Math.sqrt(TRIALS * p * (1 - p)), outcome);
    }
}
