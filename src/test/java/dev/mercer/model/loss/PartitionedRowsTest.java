package dev.mercer.model.loss;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.Loss;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the objective that partitioned rows reach with the one that the same rows reach in memory. */
class PartitionedRowsTest {
    private static final int COLUMN_COUNT = 2;

    @ParameterizedTest
    @CsvSource({
        "LOGISTIC, 2, 3000, 20, 1e-2", "LOGISTIC, 2, 40, 60, 1e-4", "LOGISTIC, 4, 1500, 20, 1e-2",
                "LOGISTIC, 12, 1500, 20, 1e-1",
        "HUBER, 0.05, 3000, 70, 1e-3", "HUBER, 0.01, 40, 20, 1e-3", "QUANTILE, 0.9, 3000, 20, 1e-2",
                "QUANTILE, 0.5, 40, 20, 1e-3"
    })
    void objectiveEqualsThatOfAFitInMemory(
            Loss.Kind kind, double parameter, int rowCount, int featureCount, double penalty) {
        boolean isLabelled = kind == Loss.Kind.LOGISTIC;
        Loss loss = isLabelled
                ? Loss.logistic()
                : kind == Loss.Kind.HUBER ? Loss.huber(parameter) : Loss.quantile(parameter);
        SplittableRandom random = new SplittableRandom(rowCount);
        Matrix x = Matrix.wrap(
                random.doubles((long) rowCount * COLUMN_COUNT, -2, 2).toArray(), rowCount, COLUMN_COUNT);
        double[] weights = random.doubles(rowCount, 0.5, 3).toArray();
        double[] y = new double[rowCount];
        Arrays.setAll(y, i -> 100 + StrictMath.sin(2 * x.get(i, 0)) + x.get(i, 1) + random.nextDouble(0.3));
        int[] labels = Arrays.stream(y)
                .mapToInt(value -> isLabelled ? (int) (value * parameter / 3) % (int) parameter : 0)
                .toArray();
        TrainingData data =
                (isLabelled ? TrainingData.ofLabels(x, labels) : TrainingData.of(x, y)).withWeights(weights);
        FeatureMap map = (featureCount > 50
                        ? RandomFourier.of(Kernel.gaussian(1), featureCount)
                        : Nystrom.of(Kernel.gaussian(1), featureCount))
                .fit(x);

        List<RowBlock> blocks = IntStream.range(0, 7)
                .mapToObj(k -> data.selectRows(IntStream.range(rowCount * k / 7, rowCount * (k + 1) / 7)
                        .toArray()))
                .map(part -> new RowBlock(
                        part.x().array(), part.y().array(), part.copyWeights(0, part.getRowCount()), random.nextLong()))
                .toList();
        RidgeCoefficients actual = new PartitionedRows(
                        createRunner(map, blocks), map, data, data.getSummary().range(), true)
                .solve(loss, penalty);
        RidgeCoefficients expected = new NewtonSolver(map, data, loss).solve(penalty, NewtonSolver.DEFAULT_TOLERANCE);

        // Smoothing may add 1e-4 to a quantile's objective, and the fits need not end at the same width.
        double tolerance = kind == Loss.Kind.QUANTILE ? 1e-4 : 2 * NewtonSolver.DEFAULT_TOLERANCE;
        assertEquals(1, computeObjective(actual, data) / computeObjective(expected, data), tolerance);
        assertEquals(
                expected.metadata().targetDeviation(), actual.metadata().targetDeviation(), rowCount * Math.ulp(1.0));
    }

    /** A far outlier pulls with the constant slope 2δ, so the location m of 50 rows around 0 solves 50·2m = 2δ. */
    @Test
    void outlierInItsOwnBlockDoesNotStopTheIteration() {
        FeatureMap map = IdentityMap.of(1);
        double[] y = new double[51];
        Arrays.setAll(y, i -> i == 50 ? 1e30 : 1e-3 * (i - 24.5));
        TrainingData data = TrainingData.of(Matrix.zeros(51, 1), y);
        List<RowBlock> blocks = Arrays.stream(y)
                .mapToObj(target -> new RowBlock(new double[1], new double[] {target}, new double[] {1}, 0))
                .toList();

        RidgeCoefficients fit = new PartitionedRows(
                        createRunner(map, blocks), map, data, data.getSummary().range(), true)
                .solve(Loss.huber(0.1), 1);

        // The capped objective is below 1 and has a curvature of 100, so an excess of 1e-9 moves m by under 1e-5.
        assertEquals(0.1 / 50, fit.intercepts().get(0, 0), 1e-5);
    }

    private static BlockReduction.Runner createRunner(FeatureMap map, List<RowBlock> blocks) {
        return reduction -> blocks.stream()
                .map(block -> reduction.reduceBlock(map, block))
                .reduce(BlockReduction::merge)
                .orElseThrow();
    }

    /** Two classes have the scores ∓f/2, and the penalty applies to the weights of f. */
    private static double computeObjective(RidgeCoefficients fit, TrainingData data) {
        MatrixView scores = BlockedGemm.times(MatrixView.of(fit.map().transform(data.x())), fit.beta());
        scores.addToRows(1, fit.intercepts().toMatrix().array());
        int t = scores.columns();
        LossFunction function = data.isLabelled()
                ? new LossFunction.Softmax(t)
                : LossFunction.of(fit.metadata().loss(), 0, 0);
        double total = (t == 2 ? 2 : 1) * fit.metadata().penalty() * fit.beta().sumOfSquares();
        for (int i = 0; i < scores.rows(); i++) {
            total += data.getWeight(i) * function.computeValue(data.y().get(i, 0), scores.array(), scores.getIndex(i));
        }
        return total;
    }
}
