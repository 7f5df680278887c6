package dev.mercer.features;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.solver.EquilibratedCholesky;
import java.util.Arrays;

/** The two methods that compute, from W, an R with RᵀWR = I. */
final class WhiteningSolver {
    private WhiteningSolver() {}

    /** With W + ηI = GᵀG on the pivots of its Cholesky factorization, R = G⁻¹. */
    static Normalization.Result solveByCholesky(Normalization normalization, Matrix w, double eta) {
        if (eta > 0) {
            EquilibratedCholesky.requirePositiveSemidefinite(w); // η could mask an indefinite W
        }
        EquilibratedCholesky cholesky = EquilibratedCholesky.factorize(w, eta);
        int[] pivots = cholesky.getPivots();
        if (pivots.length == 0) {
            return createZeroWhitening(normalization, cholesky.getCutoff());
        }
        int[] kept = Arrays.stream(pivots).sorted().toArray();
        int[] order = Arrays.stream(pivots)
                .map(pivot -> Arrays.binarySearch(kept, pivot))
                .toArray();
        return new Normalization.Result(
                kept, new Whitening(normalization, cholesky.getCutoff(), order, cholesky.computeInverseFactor()));
    }

    /** With W = UΛUᵀ, R = U₊Λ₊^(−1/2) over the eigenvalues above the threshold, or the {@code maxRank} largest. */
    static Normalization.Result solveByEigenvectors(
            Normalization normalization, Matrix w, double threshold, int maxRank) {
        EquilibratedCholesky.requireSymmetric(w);
        int m = w.rows();
        SymmetricEigen eigen = SymmetricEigen.jacobi(w);
        double[] lambda = eigen.values();
        if (lambda[m - 1] < -EquilibratedCholesky.SEMIDEFINITE_TOLERANCE * Math.max(lambda[0], Double.MIN_NORMAL)) {
            throw EquilibratedCholesky.createIndefiniteError("has the eigenvalue " + lambda[m - 1]);
        }
        double cutoff = Math.max(threshold, m * EPSILON);
        int rank = 0;
        while (rank < Math.min(m, maxRank) && lambda[rank] > cutoff * Math.max(lambda[0], Double.MIN_NORMAL)) {
            rank++;
        }
        if (rank == 0) {
            return createZeroWhitening(normalization, cutoff);
        }
        double[] inverseRoots = new double[rank];
        Arrays.setAll(inverseRoots, j -> 1 / Math.sqrt(lambda[j]));
        MatrixView r = MatrixView.of(eigen.vectors()).columnRange(0, rank);
        r.scaleColumns(inverseRoots);
        double largestDropped = rank < m ? lambda[rank] / lambda[0] : 0;
        return new Normalization.Result(
                RowOps.inOrder(m), Whitening.of(normalization, Math.max(cutoff, largestDropped), r.toMatrix()));
    }

    /** W = 0, as under a linear kernel on rows of zeros: one feature, always 0. */
    private static Normalization.Result createZeroWhitening(Normalization normalization, double cutoff) {
        return new Normalization.Result(new int[] {0}, Whitening.of(normalization, cutoff, Matrix.zeros(1, 1)));
    }
}
