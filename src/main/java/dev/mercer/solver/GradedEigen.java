package dev.mercer.solver;

import static dev.mercer.internal.Precision.EPSILON;
import static dev.mercer.internal.Precision.ROOT_EPSILON;

import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.linalg.buffer.EigenvectorSign;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.decomposition.PivotedCholesky;
import dev.mercer.linalg.eigen.OneSidedJacobi;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;
import java.util.Optional;

/**
 * The eigenbasis of a graded A = FᵀF, whose columns differ widely in scale. A normwise decomposition errs by ε‖A‖, which
 * can exceed the whole contribution of a small column.
 *
 * <p>The rank is determined with every column at unit length, which gives A = GᵀG for a G of full row rank. Orthogonal
 * maps of G's rows perturb each column only relative to its own length. Once the rows are orthogonal, their squared
 * lengths are the eigenvalues and their directions the eigenvectors. The basis omits the null space.
 */
public final class GradedEigen {
    /** A cautious bound on the factor by which a Gram–Schmidt pass shrinks a projection. */
    private static final double PASS_REDUCTION = 1e-13;

    private GradedEigen() {}

    /** The eigenbasis of the symmetric A. Empty if A is not graded, or not positive semidefinite. */
    static Optional<Eigenbasis> ofGram(MatrixView a, double noise) {
        double[] diagonal = new double[a.rows()];
        Arrays.setAll(diagonal, i -> a.get(i, i));
        if (!isGraded(diagonal, noise)) {
            return Optional.empty();
        }
        double cutoff = computeCutoff(a.rows());
        double[] scales = computeScales(diagonal, noise / cutoff);
        MatrixView scaled = a.copy();
        scaled.scaleSymmetrically(scales);
        PivotedCholesky factor = PivotedCholesky.inPlace(scaled, cutoff);
        if (factor.rank() == 0 || !(factor.largestRemainder() <= ROOT_EPSILON)) {
            return Optional.empty();
        }
        MatrixView g = MatrixView.zeros(factor.rank(), scales.length);
        MatrixView upper = factor.upper();
        int[] order = factor.order();
        for (int i = 0; i < g.rows(); i++) {
            for (int j = i; j < order.length; j++) {
                g.set(i, order[j], scales[order[j]] > 0 ? upper.get(i, j) / scales[order[j]] : 0);
            }
        }
        return Optional.of(decompose(g, noise));
    }

    /** The eigenbasis of FᵀF, in O(k²r) time for k rows of r columns. Empty if the columns are not graded. */
    public static Optional<Eigenbasis> ofRows(MatrixView f, double noise) {
        double[] diagonal = new double[f.columns()];
        for (int i = 0; i < f.rows(); i++) {
            for (int j = 0; j < diagonal.length; j++) {
                diagonal[j] += f.get(i, j) * f.get(i, j);
            }
        }
        if (!isGraded(diagonal, noise)) {
            return Optional.empty();
        }
        double cutoff = computeCutoff(f.rows());
        MatrixView scaled = f.copy();
        scaled.scaleColumns(computeScales(diagonal, noise / cutoff));
        SymmetricEigen eigen =
                SymmetricEigen.of(BlockedGemm.gram(scaled.transposed()).toMatrix());
        double[] values = eigen.values();
        int rank =
                (int) Arrays.stream(values).filter(e -> e > cutoff * values[0]).count();
        MatrixView range = MatrixView.of(eigen.vectors()).columnRange(0, rank);
        return Optional.of(decompose(BlockedGemm.times(range.transposed(), f), noise));
    }

    /** Whether an error of ε‖A‖ could exceed 2e-6 of a diagonal entry that is above the noise. */
    private static boolean isGraded(double[] diagonal, double noise) {
        double trace = Arrays.stream(diagonal).sum();
        return Double.isFinite(trace)
                && Arrays.stream(diagonal)
                        .anyMatch(d -> d > noise + Double.MIN_NORMAL && d < RegularizedSolver.SMALLEST_PIVOT * trace);
    }

    /** The rounding error of a pivot at unit diagonal: that of the entries' sums, and that of the elimination. */
    private static double computeCutoff(int order) {
        return (32 + order) * EPSILON;
    }

    /** 1/√(dⱼ + floor), or 0 for a column of zeros. */
    private static double[] computeScales(double[] diagonal, double floor) {
        return Arrays.stream(diagonal)
                .map(d -> d >= Double.MIN_NORMAL ? 1 / Math.sqrt(d + floor) : 0)
                .toArray();
    }

    private static Eigenbasis decompose(MatrixView g, double noise) {
        OneSidedJacobi.orthogonalize(g, g.columns());
        MatrixView vectors = RowOps.select(g, RowOps.descending(RowOps.squaredNorms(g)));
        reorthogonalize(vectors);
        double[] values = RowOps.squaredNorms(vectors);
        for (int j = 0; j < values.length; j++) {
            double sign = EigenvectorSign.ofLargest(vectors.rowRange(j, j + 1));
            vectors.scaleRow(j, values[j] > 0 ? sign / Math.sqrt(values[j]) : 0);
        }
        return new Eigenbasis(values, vectors.transposed().copy(), noise, noise);
    }

    /**
     * A rotation leaves ε of a long row in a short one, and a large column would magnify that in every
     * coordinate. Each Gram–Schmidt pass shrinks it by a factor of about ε, until it is ε·eⱼ/e₀.
     */
    private static void reorthogonalize(MatrixView g) {
        double[] squares = new double[g.rows()];
        for (int j = 0; j < squares.length; j++) {
            squares[j] = g.squaredNorm(j);
            for (double excess = 1; j > 0 && excess * squares[0] > squares[j]; excess *= PASS_REDUCTION) {
                for (int i = 0; i < j; i++) {
                    g.addToRow(j, squares[i] > 0 ? -g.dot(j, g, i) / squares[i] : 0, g, i);
                }
                squares[j] = g.squaredNorm(j);
            }
        }
    }
}
