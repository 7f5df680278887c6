package dev.mercer.linalg.eigen;

import dev.mercer.linalg.buffer.MatrixView;

/** Eigenpairs in three steps: A = QTQᵀ with T tridiagonal, then T = ZΛZᵀ, and so V = QZ. Errors are relative to ‖A‖. */
public final class TridiagonalEigen {
    /** Up to this order, Jacobi's method needs so few rotations that it is used alone. */
    public static final int SMALL = 4;

    private TridiagonalEigen() {}

    /** Reads the upper triangle of A, whose largest entry is scaled to about 1. */
    public static Eigenpairs of(MatrixView a) {
        Tridiagonalization reduction = new Tridiagonalization(a);
        Eigenpairs pairs = DivideAndConquer.solve(reduction.diagonal(), reduction.offDiagonal());
        // The vectors are rows: Vᵀ = ZᵀQᵀ.
        reduction.timesQTransposed(pairs.vectors());
        return pairs;
    }
}
