package dev.mercer.linalg.eigen;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.PowerOfTwoScaling;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;

/**
 * {@link CyclicJacobi} for many rows, with the same stopping rule. Read that class first.
 *
 * <p>A = GGᵀ only chooses the rotations. They act on G, and any orthogonal map of the rows disturbs each column only relative
 * to its own length, so a poor choice costs time and never accuracy. Two such choices turn most of the work into
 * matrix products:
 *
 * <ul>
 *   <li>The first map is the eigenvectors of A from {@link TridiagonalEigen}, which leaves mostly small angles.
 *   <li>Rotations through angles below √ε commute to working precision. A sweep does them all at once, as I + Θ with
 *       their tangents in the antisymmetric Θ. Only the other pairs are rotated one by one.
 * </ul>
 */
public final class OneSidedJacobi {
    /** Up to this many rows, the plain sweeps take microseconds. */
    private static final int MAX_CYCLIC_ROWS = 16;

    /** Rows are comparable down to this ratio of squared lengths, which spans the factor of any unit-diagonal matrix. */
    private static final double COMPARABLE = 0x1p-56;

    private final MatrixView rows;
    private final MatrixView g;
    private final int m;
    private final double tolerance;
    /** Tangents up to this keep each entry of (I + Θ)ᵀ(I + Θ) − I = ΘᵀΘ below ε. */
    private final double smallTangent;

    /** The upper triangle of A, which a sweep turns into Θ. */
    private final MatrixView a;
    /** The rows as they were before a product overwrote them. */
    private final MatrixView before;
    /** The rows that are in a pair at a large angle. */
    private final boolean[] marked;

    private OneSidedJacobi(MatrixView rows, int width) {
        this.rows = rows;
        g = rows.columnRange(0, width);
        m = rows.rows();
        tolerance = CyclicJacobi.computeTolerance(width);
        smallTangent = Math.sqrt(EPSILON / m);
        a = MatrixView.zeros(m, m);
        marked = new boolean[m];
        before = MatrixView.zeros(m, rows.columns());
    }

    /** Makes the rows orthogonal in their first {@code width} columns. Any other columns are rotated along. */
    public static void orthogonalize(MatrixView rows, int width) {
        if (rows.rows() <= MAX_CYCLIC_ROWS) {
            CyclicJacobi.orthogonalize(rows, width);
        } else {
            new OneSidedJacobi(rows, width).iterate();
        }
    }

    private void iterate() {
        precondition();
        for (int sweep = 0; sweep < CyclicJacobi.MAX_SWEEPS; sweep++) {
            boolean smallAnglesDone = rotateTogether();
            if (!CyclicJacobi.sweep(rows, g.columns(), findMarkedRows()) && smallAnglesDone) {
                return;
            }
        }
        throw CyclicJacobi.createConvergenceError();
    }

    /**
     * Sorts the rows by length and maps each run of comparable ones to VᵀG, for that run's A ≈ VΛVᵀ. One map for all
     * would add errors of order ε times the largest row norm to the smallest rows, which takes many sweeps to remove.
     */
    private void precondition() {
        double[] squares = RowOps.squaredNorms(g);
        int[] order = RowOps.descending(squares);
        for (int i = 0; i < m; i++) {
            RowOps.copy(rows, order[i], before, i);
        }
        for (int from = 0, to = 0; from < m; from = to) {
            while (to < m && squares[order[to]] >= COMPARABLE * squares[order[from]]) {
                to++;
            }
            MatrixView run = before.rowRange(from, to);
            MatrixView gram = formA(run.columnRange(0, g.columns()));
            PowerOfTwoScaling.scaleToExponent(gram, 0);
            Eigenpairs pairs = TridiagonalEigen.of(gram);
            MatrixView map = RowOps.select(pairs.vectors(), RowOps.descending(pairs.values()));
            BlockedGemm.multiply(map, run, rows.rowRange(from, to));
        }
    }

    /**
     * G ← (I + Θ)G for the pairs at small angles, and marks the rows of the others. Returns whether the former are now orthogonal:
     * if no row moves towards another by more than δ of its own length, the cosines that remain are about m·δ².
     */
    private boolean rotateTogether() {
        formA(g);
        Arrays.fill(marked, false);
        double[] squares = new double[m];
        double[] lengths = new double[m];
        for (int p = 0; p < m; p++) {
            squares[p] = a.get(p, p);
            lengths[p] = Math.sqrt(squares[p]);
            a.set(p, p, 0);
        }
        boolean needed = false;
        boolean settled = true;
        for (int p = 0; p < m; p++) {
            for (int q = p + 1; q < m; q++) {
                // Jacobi's tangent, where it is small. It moves the shorter row by |t| times the longer.
                double t = a.get(p, q) / (squares[q] - squares[p]);
                double shorter = Math.min(lengths[p], lengths[q]);
                double move = Math.abs(t) * Math.max(lengths[p], lengths[q]);
                boolean small = Math.abs(t) <= smallTangent && m * move <= shorter;
                if (CyclicJacobi.needsRotation(a.get(p, q), lengths[p], lengths[q], tolerance)) {
                    needed |= small;
                    marked[p] |= !small;
                    marked[q] |= !small;
                }
                settled &= !small || move <= smallTangent * shorter;
                a.set(p, q, small ? -t : 0);
                a.set(q, p, small ? t : 0);
            }
        }
        if (needed) {
            before.copyFrom(rows);
            BlockedGemm.multiplyAdd(1, a, before, rows);
        }
        return settled || !needed;
    }

    /** The marked rows, longest first. In that order a sweep over rows of very different lengths is Gram–Schmidt. */
    private int[] findMarkedRows() {
        int[] order = RowOps.descending(RowOps.squaredNorms(g));
        int count = 0;
        for (int p : order) {
            if (marked[p]) {
                order[count++] = p;
            }
        }
        return Arrays.copyOf(order, count);
    }

    /** Puts the upper triangle of XXᵀ in A's leading square, and returns that square. */
    private MatrixView formA(MatrixView x) {
        MatrixView square = a.square(0, x.rows());
        square.fill(0);
        BlockedGemm.multiplyAddUpper(1, x, x.transposed(), square);
        return square;
    }
}
