package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.ridge.EigenbasisProjection;
import java.util.Arrays;

/**
 * The uncertainty of a ridge prediction, from {@link RidgePath#variance}. Immutable and thread-safe.
 *
 * <p>Ridge regression is the posterior mean of a Gaussian process with the covariance σ²k/λ, observed through noise of
 * variance σ²/w. That process's variance at x is σ²·(z(x)ᵀ(A + λI)⁻¹z(x) + residual(x)/λ), where A is the features'
 * weighted Gram matrix. Without the map's {@link FeatureMap#residuals residual}, a Nyström model would be surest where it
 * is furthest from its data. A row costs O(r²).
 */
public final class PredictiveVariance {
    private final EigenbasisProjection features;
    private final double penalty;
    private final double noise;
    private final double[] inverses;

    PredictiveVariance(EigenbasisProjection features, double penalty, double noise) {
        this.features = features;
        this.penalty = penalty;
        this.noise = noise;
        this.inverses = new double[features.basis().size()];
        Arrays.setAll(inverses, j -> 1 / (features.basis().value(j) + penalty));
    }

    /**
     * σ², the variance of a target of weight 1 about the true function: the training rows' weighted sum of squared
     * errors, over n less the degrees of freedom. Add it to {@link #at} for the variance of a new observation.
     */
    public double noise() {
        return noise;
    }

    /** The variance of the true function's value at one row. */
    public double at(double[] row) {
        return at(Matrix.wrap(row, 1, row.length))[0];
    }

    /** The variance of the true function's value at each row. */
    public double[] at(Matrix x) {
        double[] variances = features.equations().map.residuals(x);
        features.forEachChunk(x, (first, z, p) -> {
            if (p.columns() < z.columns()) {
                // A is 0 in the directions that its basis leaves out, so z's part in them counts as a residual does.
                BlockedGemm.multiplyAdd(-1, p, features.basis().vectors().transposed(), z);
                for (int i = 0; i < z.rows(); i++) {
                    variances[first + i] += z.squaredNorm(i);
                }
            }
            p.multiplyEntries(p);
            for (int i = 0; i < p.rows(); i++) {
                double leverage = p.dot(i, MatrixView.row(inverses), 0) + features.interceptLeverage();
                variances[first + i] = noise * (leverage + variances[first + i] / penalty);
            }
        });
        return variances;
    }
}
