package dev.mercer.model.loss;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FourierMap;
import dev.mercer.features.spi.CompiledMap;
import dev.mercer.internal.Checks;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.linalg.gemm.FloatBlockedGemm;
import dev.mercer.model.Intercept;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.Batches;
import dev.mercer.model.statistics.MomentAccumulator;
import dev.mercer.model.statistics.TargetSummary;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.pipeline.Float32;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;
import java.util.Optional;

/**
 * Ridge regression by mixed-precision iterative refinement. The scatter, which costs O(nr²), is multiplied in float32 and
 * accumulated in double. Its Cholesky factor then turns each exact gradient, which costs O(nr) beside the features, into a
 * correction of β.
 *
 * <p>If the scatter errs by E, a correction leaves at most ρ = ‖E‖/λ of the error in β. So the method applies only where ρ
 * is small, and it stops once ρ/(1 − ρ) times the last correction is within the tolerance, usually after one.
 */
public final class MixedPrecisionRidge {
    /** The rows of one product, and the products that are added in float32 before their sum is added in double. */
    private static final int BLOCK_ROWS = 252;

    private static final int FLOAT_BLOCK_COUNT = 8;

    /** The bounds on the parts of ρ from the products and from the features. */
    private static final double MAX_PRODUCT_CONTRACTION = 0.25;

    private static final double FEATURE_CONTRACTION = 0.02;

    private static final int MAX_CORRECTIONS = 4;

    /** The bound on the error that remains in a prediction, in standard deviations of the target. */
    private static final double TOLERANCE = Float32.PREDICTION_TOLERANCE / 4;

    private final FeatureMap map;
    private final TrainingData data;
    private final Intercept intercept;
    private final double penalty;
    private final TargetSummary targets;
    private final RidgeSystem system;
    private final double maxWeight;
    private final int r;

    private MixedPrecisionRidge(FeatureMap map, TrainingData data, double penalty, Intercept intercept) {
        this.map = map;
        this.data = data;
        this.intercept = intercept;
        this.penalty = penalty;
        this.targets = new TargetSummary().add(data);
        this.system = new RidgeSystem(map, Batches.of(data), targets, penalty, intercept);
        this.maxWeight =
                Arrays.stream(data.copyWeights(0, data.getRowCount())).max().orElseThrow();
        this.r = map.outputs();
    }

    /** Returns empty if the double solver is as fast, or if this one cannot show its accuracy. */
    public static Optional<RidgeCoefficients> solve(
            FeatureMap map, TrainingData data, double penalty, Intercept intercept) {
        int r = map.outputs();
        // A correction computes the features again, which only a Fourier map does at a small part of the scatter's
        // cost.
        boolean isFaster = map instanceof FourierMap
                && r >= 256 + 8 * (map.inputs() + data.getTargetCount())
                && data.getRowCount() >= 2 * r;
        if (!isFaster) {
            return Optional.empty();
        }
        Checks.requireSize("x", data.x().columns(), map.inputs(), "columns");
        MomentAccumulator.checkSize("ridge regression", r, data.getTargetCount());
        return new MixedPrecisionRidge(map, data, penalty, intercept).solve();
    }

    private Optional<RidgeCoefficients> solve() {
        double[] origin = new double[map.inputs()];
        double kappa0 = map.exactKernel().value(origin, origin);
        double n = data.getRowCount();
        // Each of the n/BLOCK_ROWS chains errs by about u·BLOCK_ROWS^(3/2)·κ(0)/(4r), and ‖E‖ is 2√r times an entry.
        double productContraction =
                Float32.UNIT_ROUNDOFF * BLOCK_ROWS / 2 * Math.sqrt(n / r) * kappa0 * maxWeight / penalty;
        if (!(productContraction <= MAX_PRODUCT_CONTRACTION
                && Float32.isModerate(kappa0)
                && TrainingData.findMinDeviation(targets.getDeviations()) > 0)) {
            return Optional.empty();
        }
        // Features that err by e, as a standard deviation, add 2e·(√n + √r)/√λ.
        double featureTolerance = Float32.DEVIATIONS
                * FEATURE_CONTRACTION
                * Math.sqrt(penalty / maxWeight)
                / (2 * (Math.sqrt(n) + Math.sqrt(r)));
        Stage exact = CompiledMap.of(map).getFeatureStage();
        MatrixView sums = accumulateProducts(exact.toFloat(featureTolerance).orElse(exact));
        MatrixView mean = sums.rowRange(0, r).columnRange(r, r + 1).transposed().copy();
        mean.scale(intercept == Intercept.FITTED ? 1 / data.getTotalWeight() : 0);
        MatrixView residual = sums.rowRange(0, r + 1)
                .columnRange(r + 1, sums.columns())
                .transposed()
                .copy();
        MatrixView scatter = sums.square(0, r);
        BlockedGemm.addGramUpper(-data.getTotalWeight(), mean, scatter);
        double contraction = productContraction + FEATURE_CONTRACTION;
        // A step δβ changes a prediction by (z − z̄)·δβ.
        double maxStep = TOLERANCE * (1 - contraction) / contraction / (2 * Math.sqrt(kappa0));
        return system.createPreconditioner(scatter, mean).flatMap(inverse -> {
            MatrixView parameters = inverse.apply(residual);
            for (int count = 0; count < MAX_CORRECTIONS; count++) {
                MatrixView step = inverse.apply(system.computeResidual(parameters));
                parameters.add(1, step);
                if (Arrays.stream(RowOps.squaredNorms(step.columnRange(0, r)))
                        .allMatch(norm -> norm <= maxStep * maxStep)) {
                    return Optional.of(system.toCoefficients(parameters));
                }
            }
            return Optional.empty();
        });
    }

    /** Returns the upper triangle of Σ wᵢvᵢvᵢᵀ, for the rows v = (z, 1, (y − b)/σ). */
    private MatrixView accumulateProducts(Stage features) {
        int columnCount = r + 1 + data.getTargetCount();
        StageExecutor executor = new StageExecutor(map.inputs(), features);
        MatrixView total = MatrixView.zeros(columnCount, columnCount);
        FloatMatrixView partial = FloatMatrixView.zeros(columnCount, columnCount);
        FloatMatrixView buffer = FloatMatrixView.zeros(BLOCK_ROWS, columnCount);
        for (int from = 0, blockCount = 1; from < data.getRowCount(); blockCount++) {
            Parallel.checkInterrupted();
            int to = from + Math.min(BLOCK_ROWS, data.getRowCount() - from);
            FloatMatrixView block = buffer.rowRange(0, to - from);
            executor.runToFloats(MatrixView.of(data.x()).rowRange(from, to), block.columnRange(0, r));
            completeRows(block, from);
            FloatBlockedGemm.addGramUpper(1, block, partial);
            if (blockCount % FLOAT_BLOCK_COUNT == 0 || to == data.getRowCount()) {
                moveUpperTriangle(partial, total);
            }
            from = to;
        }
        total.scale(maxWeight);
        return total;
    }

    private void completeRows(FloatMatrixView block, int firstRow) {
        for (int i = 0; i < block.rows(); i++) {
            block.set(i, r, 1);
            for (int t = 0; t < data.getTargetCount(); t++) {
                block.set(i, r + 1 + t, (float) system.standardize(data, firstRow + i, t));
            }
            if (data.getWeight(firstRow + i) != maxWeight) {
                block.scaleRow(i, (float) Math.sqrt(data.getWeight(firstRow + i) / maxWeight));
            }
        }
    }

    private static void moveUpperTriangle(FloatMatrixView partial, MatrixView total) {
        float[] source = partial.array();
        double[] target = total.array();
        for (int i = 0; i < total.rows(); i++) {
            for (int j = i, p = partial.getIndex(i), q = total.getIndex(i); j < total.columns(); j++) {
                target[q + j] += source[p + j];
            }
        }
        partial.fill(0);
    }
}
