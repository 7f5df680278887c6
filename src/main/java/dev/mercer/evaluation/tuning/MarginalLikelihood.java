package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.Cholesky;
import dev.mercer.linalg.decomposition.TriangularSolver;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * How unlikely the targets are under a Nyström model, as a function of θ = (log ℓ₁, …, log ℓ_d, log λ). Not thread-safe.
 *
 * <p>Each centred target is taken as normal with covariance a·(ZZᵀ + λI), where Z = C·R and RRᵀ = (W + ηI)⁻¹, and row
 * i of Z and y is multiplied by √wᵢ. With the likeliest amplitude a, minus twice the log likelihood of one value is, up
 * to a constant,
 *
 * <pre>
 * f = log S + (log det B − m·log λ)/n     B = ZᵀZ + λI,  β = B⁻¹Zᵀy,  e = y − Zβ,  S = ‖e‖² + λ‖β‖²
 * </pre>
 *
 * <p>This is the subset-of-regressors likelihood (Rasmussen and Williams 2006, chapter 8). Its derivatives are
 *
 * <pre>
 * ∂f/∂C     = (2ZB⁻¹/n − 2eβᵀ/S)·Rᵀ
 * ∂f/∂W     = R·(λββᵀ/S − (I − λB⁻¹)/n)·Rᵀ
 * ∂f/∂log λ = λ‖β‖²/S + (λ·trace B⁻¹ − m)/n
 * </pre>
 *
 * so f and all d + 1 slopes cost about 4nm² + 6nmd operations, in matrix products.
 */
final class MarginalLikelihood {
    /** η, which keeps f smooth where W is close to singular. */
    private static final double JITTER = 1e-7;

    private final KernelFamily family;
    private final MatrixView x;
    private final MatrixView landmarks;
    private final MatrixView y;
    private final double[] rootWeights;
    private final int n;
    private final int m;

    private final MatrixView c;
    private final MatrixView z;
    private final MatrixView byC;
    private final MatrixView w;

    /** The columns of y are centred, and not all zero. The weights have a mean of 1. */
    MarginalLikelihood(KernelFamily family, Matrix x, Matrix landmarks, Matrix y, double[] weights) {
        this.family = family;
        this.x = MatrixView.of(x);
        this.landmarks = MatrixView.of(landmarks);
        this.rootWeights = Arrays.stream(weights).map(Math::sqrt).toArray();
        this.n = x.rows();
        this.m = landmarks.rows();
        this.y = weigh(MatrixView.of(y).copy());
        this.c = MatrixView.zeros(n, m);
        this.z = MatrixView.zeros(n, m);
        this.byC = MatrixView.zeros(n, m);
        this.w = MatrixView.zeros(m, m);
    }

    /** f as a function of λ, at the length scales of θ. It holds until the next call of either method. */
    DoubleUnaryOperator atScales(double[] theta) {
        Features features = features(theta);
        return penalty -> new Point(features, penalty).value();
    }

    /** f(θ). */
    double value(double[] theta) {
        return atScales(theta).applyAsDouble(StrictMath.exp(theta[x.columns()]));
    }

    /** f(θ), with its gradient written to {@code slopes}. */
    double value(double[] theta, double[] slopes) {
        Point point = new Point(features(theta), StrictMath.exp(theta[x.columns()]));
        point.differentiate(slopes);
        return point.value();
    }

    /** Overwrites C, Z and W. */
    private Features features(double[] theta) {
        double[] scales =
                Arrays.stream(theta, 0, x.columns()).map(StrictMath::exp).toArray();
        StageExecutor kernel = new StageExecutor(
                x.columns(),
                KernelEvaluator.of(family.kernel(scales), x.columns()).createStage(landmarks));
        kernel.run(x, c);
        kernel.run(landmarks, w);
        MatrixView r = TriangularSolver.inverse(factor(w, JITTER).upper());
        new StageExecutor(m, new Stage.MultiplyStage(PackedMatrix.ofUpperTriangular(r))).run(c, z);
        weigh(z);
        return new Features(
                new LengthScaleGradient(family, scales, landmarks),
                r,
                BlockedGemm.gram(z),
                BlockedGemm.times(y.transposed(), z).transposed());
    }

    private MatrixView weigh(MatrixView rows) {
        for (int i = 0; i < n; i++) {
            if (rootWeights[i] != 1) {
                rows.scaleRow(i, rootWeights[i]);
            }
        }
        return rows;
    }

    /** The factor of A + shift·I, for a positive semidefinite A and a shift far above its rounding. */
    private static Cholesky factor(MatrixView a, double shift) {
        MatrixView shifted = a.copy();
        shifted.addToDiagonal(shift);
        return Cholesky.inPlace(shifted).orElseThrow();
    }

    /** All that does not depend on λ: the kernel's chain rule, R, ZᵀZ and Zᵀy. */
    private record Features(LengthScaleGradient kernel, MatrixView r, MatrixView gram, MatrixView projections) {}

    /** The model at one θ. */
    private final class Point {
        private final Features features;
        private final double penalty;
        private final Cholesky b;
        private final MatrixView beta;
        private final MatrixView e;
        private final double s;

        Point(Features features, double penalty) {
            this.features = features;
            this.penalty = penalty;
            b = factor(features.gram, penalty);
            beta = features.projections.copy();
            b.solve(beta);
            e = y.copy();
            BlockedGemm.multiplyAdd(-1, z, beta, e);
            s = e.sumOfSquares() + penalty * beta.sumOfSquares();
        }

        double value() {
            double logRatio = 0;
            for (int k = 0; k < m; k++) {
                double pivot = b.upper().get(k, k);
                logRatio += StrictMath.log(pivot * pivot / penalty);
            }
            return StrictMath.log(s) + logRatio / n;
        }

        void differentiate(double[] slopes) {
            MatrixView r = features.r;
            MatrixView root = TriangularSolver.inverse(b.upper());
            MatrixView inverse = BlockedGemm.gram(root.transposed());
            MatrixView inverseTimesRt = BlockedGemm.times(inverse, r.transposed());
            MatrixView folded = BlockedGemm.times(r, beta);

            inverseTimesRt.scale(2.0 / n);
            BlockedGemm.multiply(z, inverseTimesRt, byC);
            BlockedGemm.multiplyAdd(-2 / s, e, folded.transposed(), byC);

            inverse.scale(penalty / n);
            inverse.addToDiagonal(-1.0 / n);
            MatrixView byW = BlockedGemm.times(r, BlockedGemm.times(inverse, r.transposed()));
            BlockedGemm.multiplyAdd(penalty / s, folded, folded.transposed(), byW);

            Arrays.fill(slopes, 0);
            features.kernel.add(x, c, weigh(byC), slopes);
            features.kernel.add(landmarks, w, byW, slopes);
            slopes[x.columns()] = penalty * beta.sumOfSquares() / s + (penalty * root.sumOfSquares() - m) / n;
        }
    }
}
