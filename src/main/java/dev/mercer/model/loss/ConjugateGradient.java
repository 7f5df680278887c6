package dev.mercer.model.loss;

import dev.mercer.linalg.buffer.MatrixView;
import java.util.function.UnaryOperator;

/**
 * The state of preconditioned conjugate gradients on Hx = c, for a positive-definite H. The caller multiplies by H, and
 * decides when to stop. A block of several rows counts as one vector. Not thread-safe.
 */
final class ConjugateGradient {
    private final UnaryOperator<MatrixView> preconditioner;
    private final MatrixView solution;
    private final MatrixView residual;
    private MatrixView search;
    private double norm;

    /** Starts from x = 0. It overwrites c with the residual. The preconditioner returns M⁻¹r in a new block. */
    ConjugateGradient(MatrixView c, UnaryOperator<MatrixView> preconditioner) {
        this.preconditioner = preconditioner;
        this.solution = MatrixView.zeros(c.rows(), c.columns());
        this.residual = c;
        this.search = preconditioner.apply(c);
        this.norm = dot(c, search);
    }

    MatrixView getSolution() {
        return solution;
    }

    /** Returns the search direction p. */
    MatrixView getSearch() {
        return search;
    }

    /** Returns rᵀM⁻¹r. If M is close to H, that is how far xᵀHx − 2cᵀx is above its minimum. */
    double getNorm() {
        return norm;
    }

    /** Moves this far along p, given Hp, and makes the next direction conjugate to p. The best length is norm/(pᵀHp). */
    void advance(double length, MatrixView product) {
        solution.add(length, search);
        residual.add(-length, product);
        MatrixView next = preconditioner.apply(residual);
        double nextNorm = dot(residual, next);
        next.add(nextNorm / norm, search);
        search = next;
        norm = nextNorm;
    }

    static double dot(MatrixView a, MatrixView b) {
        double sum = 0;
        for (int k = 0; k < a.rows(); k++) {
            sum += a.dot(k, b, k);
        }
        return sum;
    }
}
