package dev.mercer.model.ridge;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.spi.CompiledMap;
import dev.mercer.internal.Checks;
import dev.mercer.internal.HeapChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.Loss;
import dev.mercer.model.statistics.KernelDiagonalCheck;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.pipeline.StageExecutor;
import dev.mercer.solver.GradedEigen;
import dev.mercer.solver.RegularizedSolver;

/**
 * Ridge regression on fewer rows than features. Since (ZᵀZ + λI)⁻¹Zᵀ = Zᵀ(ZZᵀ + λI)⁻¹, an n × n system gives the same β
 * in O(n²r) time, and Z is then smaller than the r × r scatter would be.
 */
public final class DualRidge {
    private DualRidge() {}

    /** Fits every target of {@code data} under the map. */
    public static RidgeCoefficients solve(FeatureMap map, TrainingData data, double penalty, Intercept intercept) {
        Checks.requireSize("x", data.x().columns(), map.inputs(), "columns");
        KernelDiagonalCheck.check(map.exactKernel(), data);
        long n = data.getRowCount();
        // Z, ZZᵀ and its factor.
        HeapChecks.check("ridge regression", n * (map.outputs() + 2 * n), "use fewer features");
        double weight = data.getTotalWeight();
        MatrixView z = MatrixView.zeros(data.getRowCount(), map.outputs());
        new StageExecutor(map.inputs(), CompiledMap.of(map).getFeatureStage()).run(MatrixView.of(data.x()), z);
        MatrixView y = MatrixView.of(data.copyTargets(0, data.getRowCount()));
        MatrixView b = intercept == Intercept.NONE ? MatrixView.zeros(1, y.columns()) : data.centre(y);
        MatrixView featureMean = intercept == Intercept.FITTED ? data.centre(z) : MatrixView.zeros(1, z.columns());
        data.scaleByRootWeights(z);
        data.scaleByRootWeights(y);
        double noise = NormalEquations.noise(map, weight, featureMean);
        // ZZᵀ sums over the columns, so it would lose a small one in the rounding of a large one.
        MatrixView beta = GradedEigen.ofRows(z, noise)
                .map(basis -> RegularizedSolver.checkFinite(
                        basis.solve(penalty, basis.coordinates(BlockedGemm.times(z.transposed(), y)))))
                .orElseGet(() -> BlockedGemm.times(
                        z.transposed(),
                        RegularizedSolver.normwise(BlockedGemm.gram(z.transposed()), noise)
                                .solve(penalty, y)));
        BlockedGemm.multiplyAdd(-1, featureMean, beta, b);
        return new RidgeCoefficients(
                map,
                beta,
                b,
                data.getSummary().range(),
                new FitMetadata(Loss.squared(), penalty, intercept, data.computeMinTargetDeviation()));
    }
}
