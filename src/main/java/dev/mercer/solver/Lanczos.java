package dev.mercer.solver;

import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;

/**
 * ‖A‖₂ for a symmetric A, by Lanczos's iteration with full reorthogonalization.
 *
 * <p>In an orthonormal basis q₀, q₁, … of the vectors q₀, Aq₀, A²q₀, …, A is a tridiagonal T with diagonal α and
 * off-diagonal β, whose outermost eigenvalues approach A's within a few dozen steps. An eigenpair (θ, s) of T lies
 * within |β·s| of an eigenvalue of A, taking the last β and the last entry of s.
 *
 * <p>Where the outermost eigenvalues crowd together, as for rows on a grid, θ settles long before that bound shows it.
 * So the steps are limited: whatever the spectrum, k of them miss an end by more than the share e of its width with a
 * probability below 1.65·√n·exp(−(2k − 1)·√e) (Kuczyński and Woźniakowski 1992). For n ≤ 2¹⁴ and e = 0.002 that is 3e-8.
 */
public final class Lanczos {
    private static final double TOLERANCE = 1e-6;
    private static final int MAX_STEPS = 256;
    /** The steps before the first test of convergence. Each later test comes half as many steps again. */
    private static final int FIRST_TEST = 16;

    private Lanczos() {}

    /** Returns the spectral norm of the symmetric matrix a. */
    public static double norm(MatrixView a) {
        double largest = a.largestMagnitude();
        if (largest == 0) {
            return 0;
        }
        // Each product is divided by this, so that no squared length overflows or underflows.
        double unit = Math.max(largest, Double.MIN_NORMAL);
        int steps = Math.min(a.rows(), MAX_STEPS);
        MatrixView q = MatrixView.zeros(steps + 1, a.rows());
        double[] alpha = new double[steps];
        double[] beta = new double[steps];
        start(q);
        for (int j = 0, test = FIRST_TEST; ; j++) {
            for (int i = 0; i < a.rows(); i++) {
                q.set(j + 1, i, a.dot(i, q, j) / unit);
            }
            alpha[j] = q.dot(j + 1, q, j);
            beta[j] = orthogonalize(q, j + 1);
            // As ‖A‖₂ is at least its largest entry, a β this small means that A maps the basis into itself.
            boolean last = j + 1 == steps || beta[j] <= TOLERANCE * TOLERANCE * (largest / unit);
            if (last || j + 1 == test) {
                SymmetricEigen t = SymmetricEigen.of(tridiagonal(alpha, beta, j + 1));
                double norm = Math.max(t.values()[0], -t.values()[j]);
                if (last || Math.max(reach(t, 0, beta[j]), reach(t, j, beta[j])) <= (1 + TOLERANCE) * norm) {
                    return norm * unit;
                }
                test += test / 2;
            }
            q.scaleRow(j + 1, 1 / beta[j]);
        }
    }

    /** A random direction has a part along every eigenvector. */
    private static void start(MatrixView q) {
        RandomStream random = new RandomStream(0);
        double[] first = new double[q.columns()];
        Arrays.setAll(first, i -> random.normal());
        q.addToRow(0, 1 / Math.sqrt(MatrixView.row(first).squaredNorm(0)), MatrixView.row(first), 0);
    }

    /** Takes the earlier rows out of row j, twice as rounding leaves some, and returns the length that remains. */
    private static double orthogonalize(MatrixView q, int j) {
        for (int pass = 0; pass < 2; pass++) {
            for (int k = 0; k < j; k++) {
                q.addToRow(j, -q.dot(j, q, k), q, k);
            }
        }
        return Math.sqrt(q.squaredNorm(j));
    }

    private static Matrix tridiagonal(double[] alpha, double[] beta, int size) {
        Matrix t = Matrix.zeros(size, size);
        for (int j = 0; j < size; j++) {
            t.set(j, j, alpha[j]);
            if (j > 0) {
                t.set(j, j - 1, beta[j - 1]);
                t.set(j - 1, j, beta[j - 1]);
            }
        }
        return t;
    }

    /** |θ| + |β·s|: how large the eigenvalue of A that T's k-th approximates can be. */
    private static double reach(SymmetricEigen t, int k, double beta) {
        Matrix s = t.vectors();
        return Math.abs(t.values()[k]) + Math.abs(beta * s.get(s.rows() - 1, k));
    }
}
