package dev.mercer.linalg.eigen;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.internal.Parallel;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;

/**
 * The textbook one-sided Jacobi method (Hestenes 1958): rotate pairs of rows of G until all are orthogonal. That is
 * Jacobi's method on A = GGᵀ, whose entry a_pq is the dot product of rows p and q. {@link JacobiEigen} applies it to
 * a factor of the caller's matrix GᵀG, which has the same nonzero eigenvalues.
 *
 * <p>G is the first {@code width} columns of {@code rows}. Any further columns are rotated along, which records the
 * rotations.
 */
final class CyclicJacobi {
    /** A row with a smaller squared length has lost digits to underflow. It counts as zero, and is left as it is. */
    static final double SMALLEST_SQUARE = Double.MIN_NORMAL;

    /** A row that depends on far longer ones loses at most 16 of its 300 decades in a sweep. */
    static final int MAX_SWEEPS = 200;

    private CyclicJacobi() {}

    /** Sweeps until no pair needs a rotation. With the longest rows first, a sweep resembles Gram–Schmidt. */
    static void orthogonalize(MatrixView rows, int width) {
        for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
            if (!sweep(rows, width, RowOps.descending(RowOps.squaredNorms(rows.columnRange(0, width))))) {
                return;
            }
        }
        throw createConvergenceError();
    }

    /** Makes each pair of the listed rows orthogonal in turn. Returns whether it rotated any. */
    static boolean sweep(MatrixView rows, int width, int[] indices) {
        MatrixView g = rows.columnRange(0, width);
        double[] diagonal = RowOps.squaredNorms(g);
        boolean rotated = false;
        for (int i = 0; i < indices.length; i++) {
            Parallel.checkInterrupted();
            for (int j = i + 1; j < indices.length; j++) {
                int p = indices[i];
                int q = indices[j];
                double apq = g.dot(p, g, q);
                if (needsRotation(apq, Math.sqrt(diagonal[p]), Math.sqrt(diagonal[q]), computeTolerance(width))) {
                    double t = Rotation.jacobiTangent(diagonal[p], diagonal[q], apq);
                    Rotation.ofTangent(t).apply(rows, p, q);
                    diagonal[p] = g.squaredNorm(p);
                    diagonal[q] = g.squaredNorm(q);
                    rotated = true;
                }
            }
        }
        return rotated;
    }

    /** The stopping rule: a pair is orthogonal if |a_pq| ≤ tolerance·√a_pp·√a_qq. */
    static boolean needsRotation(double apq, double lengthP, double lengthQ, double tolerance) {
        return Math.abs(apq) > tolerance * lengthP * lengthQ
                && Math.min(lengthP, lengthQ) >= Math.sqrt(SMALLEST_SQUARE);
    }

    /** √n·ε, the rounding error of a dot product of n terms. */
    static double computeTolerance(int width) {
        return Math.sqrt(Math.max(width, 4)) * EPSILON;
    }

    static ArithmeticException createConvergenceError() {
        return new ArithmeticException("Jacobi's method did not converge in " + MAX_SWEEPS + " sweeps");
    }
}
