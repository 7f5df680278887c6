package dev.mercer.model.ridge;

import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.InputRange;
import dev.mercer.features.Normalization;
import dev.mercer.features.NystromMap;
import dev.mercer.internal.Indices;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.formula.RankCheck;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.Intercept;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Applies {@link RankCheck} to a ridge fit on Nyström maps, unless they standardize or truncate. */
public final class PolynomialRankCheck {
    /** Rows that are checked beyond the rank, which leave room to estimate the noise. */
    private static final int EXTRA_ROWS = 512;

    private PolynomialRankCheck() {}

    /** Accepts lost terms that would not have improved this fit. */
    public static void checkFit(RidgeCoefficients fit, TrainingData data, Intercept intercept) {
        for (NystromMap map : findPolynomialMaps(fit.map())) {
            TrainingData sample = data.selectRows(Indices.spread(data.getRowCount(), map.outputs() + EXTRA_ROWS));
            MatrixView residuals = MatrixView.of(sample.copyTargets(0, sample.getRowCount()));
            residuals.addToRows(-1, fit.intercepts().toMatrix().array());
            BlockedGemm.multiplyAdd(-1, MatrixView.of(fit.map().transform(sample.x())), fit.beta(), residuals);
            check(map, sample.x(), intercept, Optional.of(residuals));
        }
    }

    /** Statistics keep no rows, so this rejects any term that is lost on random rows of their range. */
    public static void checkRange(FeatureMap whole, InputRange range, Intercept intercept) {
        for (NystromMap map : findPolynomialMaps(whole)) {
            Matrix points = Matrix.zeros(map.outputs() + EXTRA_ROWS, map.inputs());
            double[] lowest = range.lowest();
            double[] highest = range.highest();
            RandomStream random = new RandomStream(0);
            Arrays.setAll(points.array(), k -> {
                double u = random.uniform();
                return (1 - u) * lowest[k % lowest.length] + u * highest[k % lowest.length];
            });
            check(map, points, intercept, Optional.empty());
        }
    }

    private static void check(NystromMap map, Matrix points, Intercept intercept, Optional<MatrixView> residuals) {
        boolean fitted = intercept == Intercept.FITTED;
        String alternative = fitted ? "Normalization.truncated to accept the loss" : "Intercept.FITTED";
        RankCheck.check(map.exactKernel(), points, OptionalInt.of(map.outputs()), fitted, residuals, alternative);
    }

    private static List<NystromMap> findPolynomialMaps(FeatureMap map) {
        if (map instanceof ConcatenatedMap whole) {
            return whole.blocks().stream()
                    .flatMap(block -> findPolynomialMaps(block).stream())
                    .toList();
        }
        return map instanceof NystromMap nystrom
                        && nystrom.kernel().equals(map.exactKernel())
                        && map.exactKernel().contains(KernelKind.POLYNOMIAL)
                        && List.of(Normalization.cholesky(), Normalization.pseudoinverse())
                                .contains(nystrom.normalization())
                ? List.of(nystrom)
                : List.of();
    }
}
