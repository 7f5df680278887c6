package dev.mercer.linalg.eigen;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;

/**
 * The eigenpairs of a tridiagonal T by Cuppen's method (1981). Taking out the entry β that links two halves leaves
 *
 * <pre>T = diag(T₁, T₂) + |β|·uuᵀ,   u = (0, …, 0, 1, sign β, 0, …, 0),</pre>
 *
 * <p>where T₁ and T₂ have each lost |β| from the diagonal entry at the cut. In the basis of their eigenvectors, T is a
 * diagonal matrix plus one of rank one, D + ρzzᵀ. {@link Deflation} sets aside the eigenpairs that the link leaves as
 * they are, {@link SecularEquation} finds the others, and a product takes them back to the original basis.
 */
final class DivideAndConquer {
    /** Up to this order, {@link ShiftedQr} is faster than dividing further. */
    private static final int SMALL = 32;

    private final double[] values;
    private final double[] links;
    /** Each solved part keeps its eigenvectors in the rows of its own square on the diagonal. */
    private final MatrixView vectors;

    private final MatrixView basisSpace;
    private final MatrixView coordinateSpace;

    private DivideAndConquer(double[] diagonal, double[] offDiagonal) {
        int n = diagonal.length;
        values = diagonal;
        links = offDiagonal;
        vectors = MatrixView.zeros(n, n);
        vectors.addToDiagonal(1);
        basisSpace = MatrixView.zeros(n, n);
        coordinateSpace = MatrixView.zeros(n, n);
    }

    /** Overwrites the diagonal with the eigenvalues. T is scaled to a norm of about 1. */
    static Eigenpairs solve(double[] diagonal, double[] offDiagonal) {
        DivideAndConquer solver = new DivideAndConquer(diagonal, offDiagonal);
        solver.solve(0, diagonal.length);
        return new Eigenpairs(solver.values, solver.vectors);
    }

    private void solve(int from, int to) {
        if (to - from <= SMALL) {
            double[] d = Arrays.copyOfRange(values, from, to);
            ShiftedQr.solve(d, Arrays.copyOfRange(links, from, to - 1), vectors.square(from, to));
            System.arraycopy(d, 0, values, from, d.length);
            return;
        }
        int middle = (from + to) >>> 1;
        double beta = links[middle - 1];
        values[middle - 1] -= Math.abs(beta);
        values[middle] -= Math.abs(beta);
        solve(from, middle);
        solve(middle, to);
        double[] d = Arrays.copyOfRange(values, from, to);
        merge(d, vectors.square(from, to), middle - from, beta);
        System.arraycopy(d, 0, values, from, d.length);
    }

    /** Turns the eigenpairs (d, rows of Q) of two halves into those of the whole. */
    private void merge(double[] d, MatrixView q, int half, double beta) {
        // z = Qu/√2 has unit length, so ρ = 2|β|.
        double[] z = new double[d.length];
        for (int i = 0; i < d.length; i++) {
            z[i] = Math.sqrt(0.5) * (i < half ? q.get(i, half - 1) : Math.copySign(1, beta) * q.get(i, half));
        }
        double rho = 2 * Math.abs(beta);
        Deflation deflation = new Deflation(d, z, rho, q, half);
        int[] coupled = deflation.coupled();
        int k = coupled.length;
        if (k == 0) {
            return;
        }
        SecularEquation equation = new SecularEquation(RowOps.select(d, coupled), RowOps.select(z, coupled), rho);

        int[] grouping = deflation.grouping();
        MatrixView coordinates = coordinateSpace.square(0, k);
        equation.eigenvectors(grouping, coordinates);
        MatrixView basis = basisSpace.rowRange(0, k).columnRange(0, d.length);
        for (int i = 0; i < k; i++) {
            RowOps.copy(q, coupled[grouping[i]], basis, i);
        }
        vacateLeadingRows(d, q, coupled);
        for (int i = 0; i < k; i++) {
            d[i] = equation.eigenvalue(i);
        }

        // Most rows of the basis are zero in one half. Leaving those out halves the work.
        MatrixView merged = q.rowRange(0, k);
        multiplyPart(coordinates, basis, 0, k - deflation.onlyInSecondHalf(), 0, half, merged);
        multiplyPart(coordinates, basis, deflation.onlyInFirstHalf(), k, half, d.length, merged);
    }

    /** Moves the finished eigenpairs among the first k to the places of coupled ones further down. */
    private static void vacateLeadingRows(double[] d, MatrixView q, int[] coupled) {
        boolean[] free = new boolean[d.length];
        for (int i : coupled) {
            free[i] = true;
        }
        for (int i = 0, target = coupled.length; i < coupled.length; i++) {
            if (!free[i]) {
                while (!free[target]) {
                    target++;
                }
                d[target] = d[i];
                RowOps.copy(q, i, q, target++);
            }
        }
    }

    /** Columns {@code left} to {@code right − 1} of C = AB, where only rows {@code top} to {@code bottom − 1} of B count. */
    private static void multiplyPart(
            MatrixView a, MatrixView b, int top, int bottom, int left, int right, MatrixView c) {
        BlockedGemm.multiply(
                a.columnRange(top, bottom),
                b.rowRange(top, bottom).columnRange(left, right),
                c.columnRange(left, right));
    }
}
