package dev.mercer.kernel.formula;

import static dev.mercer.internal.Precision.ROOT_EPSILON;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.PivotedCholesky;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Detects polynomial terms that are lost to rounding. A column at c ± s enters a kernel of degree p with a term of
 * relative size (s/c)²ᵖ or less, which rounding makes indistinguishable from a true rank deficiency. Centring and
 * scaling the columns keeps the dimension of the polynomials, so the kernel on such columns reveals the true rank.
 */
public final class RankCheck {
    /** The pivot, relative to k(x, x), below which a direction has fewer than four digits and Nyström drops it. */
    private static final double LOST_PIVOT = 1e-12;
    /** A direction counts towards the true rank only with a pivot this far clear of rounding. */
    private static final double RESOLVED_PIVOT = 1e-6;

    private RankCheck() {}

    /**
     * Rejects points on which the kernel has lost rank to the offset or the scale of a column, unless a fit shows that
     * the lost terms do not matter.
     *
     * @param featureCount the size of an approximating map, which is accepted if that size is what limits its rank; empty
     *     for the exact kernel
     * @param intercept whether a fitted intercept supplies the constant term
     * @param residuals those of a fit at these points, with a column for each target
     * @param alternative a remedy other than standardization, for the message
     */
    public static void check(
            Kernel kernel,
            Matrix points,
            OptionalInt featureCount,
            boolean intercept,
            Optional<MatrixView> residuals,
            String alternative) {
        KernelEvaluator formula = KernelEvaluator.of(kernel, points.columns());
        KernelEvaluator reference = formula.equilibrate(MatrixView.of(points));
        if (reference.equals(formula)) {
            return;
        }
        int rank = computeRank(computeMatrix(formula, points), intercept && featureCount.isEmpty(), LOST_PIVOT);
        // A pivot near the cut-off may be counted on these points and dropped on the landmarks.
        if (rank > featureCount.orElse(rank) + 1) {
            return;
        }
        if (intercept && featureCount.isPresent()) {
            rank = Math.min(rank, countDimensionsBesidesConstant(computeMatrix(formula, points)));
        }
        int trueRank = computeRank(computeMatrix(reference, points), intercept, RESOLVED_PIVOT);
        if (rank < trueRank
                && (residuals.isEmpty()
                        || explainsResiduals(computeMatrix(reference, points).toMatrix(), residuals.get()))) {
            throw new IllegalArgumentException("a column's offset or scale is too large for " + kernel
                    + ": rounding leaves its matrix a rank of " + rank + " where it should have at least " + trueRank
                    + "; use standardized(), or " + alternative);
        }
    }

    /**
     * Whether the range of K, of dimension p, holds more of the residuals than noise of their variance σ² would put there:
     * σ²·(p + 6√(2p)), six deviations above the mean of χ². It is also true on too few rows for that test to have power.
     */
    private static boolean explainsResiduals(Matrix k, MatrixView residuals) {
        MatrixView projection = MatrixView.of(k.times(k.pseudoinverse(RESOLVED_PIVOT * RESOLVED_PIVOT)));
        double p = projection.sumOfSquares();
        double explained = BlockedGemm.times(projection, residuals).sumOfSquares();
        double allowance = p + 6 * Math.sqrt(2 * p);
        return 4 * allowance > k.rows()
                || explained > allowance * (residuals.sumOfSquares() - explained) / (k.rows() - p);
    }

    private static MatrixView computeMatrix(KernelEvaluator formula, Matrix points) {
        return MatrixView.of(
                new StageExecutor(points.columns(), formula.createStage(MatrixView.of(points))).run(points));
    }

    /** An intercept adds a dimension only if K's factor does not span the constant already. Overwrites K. */
    private static int countDimensionsBesidesConstant(MatrixView k) {
        double[] scales = computeScales(k);
        PivotedCholesky factor = factorScaled(k, scales, PolynomialEvaluator.SMALLEST_SHARE);
        // Forward substitution removes the factor's rows from the constant, in the same scaling and order.
        MatrixView constant = MatrixView.row(
                Arrays.stream(factor.order()).mapToDouble(i -> scales[i]).toArray());
        double size = constant.largestMagnitude();
        MatrixView u = factor.upper();
        for (int i = 0; i < factor.rank(); i++) {
            constant.addToRow(0, -constant.get(0, i) / u.get(i, i), u, i);
        }
        return factor.rank() - (constant.largestMagnitude() <= ROOT_EPSILON * size ? 1 : 0);
    }

    /** Overwrites K. */
    private static int computeRank(MatrixView k, boolean centred, double cutoff) {
        int n = k.rows();
        double[] scales = computeScales(k);
        if (centred) {
            // Features are measured from the shortest, so that each entry's rounding stays relative to its own size.
            int origin = 0;
            for (int i = 1; i < n; i++) {
                origin = scales[i] > scales[origin] ? i : origin;
            }
            double[] row = k.rowRange(origin, origin + 1).toMatrix().array();
            k.addToRows(-1, row);
            MatrixView ones = MatrixView.row(DoubleArrays.ones(n));
            for (int i = 0; i < n; i++) {
                k.addToRow(i, -k.get(i, origin), ones, 0);
            }
        }
        return factorScaled(k, scales, cutoff).rank();
    }

    private static double[] computeScales(MatrixView k) {
        double[] scales = new double[k.rows()];
        Arrays.setAll(scales, i -> 1 / Math.sqrt(Math.max(k.get(i, i), Double.MIN_NORMAL)));
        return scales;
    }

    private static PivotedCholesky factorScaled(MatrixView k, double[] scales, double cutoff) {
        k.scaleSymmetrically(scales);
        return PivotedCholesky.inPlace(k, cutoff);
    }
}
