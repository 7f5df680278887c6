package dev.mercer.linalg.decomposition;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Optional;

/** A = UᵀU for a positive-definite A, with U upper triangular. */
public final class Cholesky {
    /** Rows of U that are finished together, between two updates of the rest by a product. */
    static final int BLOCK = 96;

    private final MatrixView u;

    private Cholesky(MatrixView u) {
        this.u = u;
    }

    /** Overwrites A with U, reading only its upper triangle. Empty if a pivot is not positive. */
    public static Optional<Cholesky> inPlace(MatrixView a) {
        if (!factor(a, BLOCK)) {
            return Optional.empty();
        }
        a.clearLower();
        return Optional.of(new Cholesky(a));
    }

    /** U. */
    public MatrixView upper() {
        return u;
    }

    /** B ← A⁻¹B. */
    public void solve(MatrixView b) {
        TriangularSolver.solveTransposed(u, b);
        TriangularSolver.solve(u, b);
    }

    /** U₁₁ = chol(A₁₁), U₁₂ = U₁₁⁻ᵀA₁₂, and what remains to be factored is A₂₂ − U₁₂ᵀU₁₂. */
    private static boolean factor(MatrixView a, int block) {
        for (int first = 0; first < a.rows(); first += block) {
            MatrixView rest = a.square(first, a.rows());
            int size = Math.min(block, rest.rows());
            MatrixView u11 = rest.square(0, size);
            if (!(block == BLOCK ? factor(u11, BLOCK / 8) : factorByRows(u11))) {
                return false;
            }
            MatrixView u12 = TriangularSolver.corner(rest, size);
            TriangularSolver.solveTransposed(u11, u12);
            BlockedGemm.addGramUpper(-1, u12, rest.square(size, rest.rows()));
        }
        return true;
    }

    private static boolean factorByRows(MatrixView a) {
        for (int j = 0; j < a.rows(); j++) {
            MatrixView columns = a.columnRange(j, a.columns());
            for (int k = 0; k < j; k++) {
                columns.addToRow(j, -a.get(k, j), columns, k);
            }
            double pivot = a.get(j, j);
            if (!(pivot > 0)) {
                return false;
            }
            columns.scaleRow(j, 1 / Math.sqrt(pivot));
        }
        return true;
    }
}
