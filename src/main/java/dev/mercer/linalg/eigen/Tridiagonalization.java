package dev.mercer.linalg.eigen;

import static dev.mercer.simd.ArrayOps.BAND_ROWS;
import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.NR;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.IntMath;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.Householder;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;

/**
 * A = QTQᵀ with T tridiagonal. Step j takes the reflection H = I − vvᵀ that clears row j beyond its neighbour of the
 * diagonal, and applies it from both sides:
 *
 * <pre>HAH = A − vwᵀ − wvᵀ,   w = Av − ½(vᵀAv)·v.</pre>
 *
 * <p>The subtractions are put off for a block of steps and then done as one product (Dongarra, Hammarling and Sorensen
 * 1989). In between, the true matrix is A − LᵀR, where L has the rows v₀, w₀, v₁, w₁… and R has w₀, v₀, w₁, v₁…
 */
final class Tridiagonalization {
    /** Steps between two updates of A. Each step pays for all that are pending, so a few are faster than many. */
    private static final int BLOCK = 8;

    private final int n;
    /** n rounded up to whole panels. The rest is zeros, which spares every loop its ragged end. */
    private final int padded;
    /** The upper triangle of A. Step j leaves its v in row j. */
    private final MatrixView a;

    private final double[] diagonal;
    private final double[] offDiagonal;

    private final MatrixView left;
    private final MatrixView right;
    /** The rows of L and R in use. */
    private int pending;

    private final double[] v;
    private final double[] w;
    private final double[] coefficients = new double[2 * BLOCK];
    private final double[] sums = new double[NR];

    /** Reduces a copy of the upper triangle. */
    Tridiagonalization(MatrixView symmetric) {
        n = symmetric.rows();
        padded = IntMath.roundUp(n, NR);
        a = MatrixView.zeros(padded, padded);
        for (int i = 0; i < n; i++) {
            System.arraycopy(symmetric.array(), symmetric.getIndex(i, i), a.array(), a.getIndex(i, i), n - i);
        }
        diagonal = new double[n];
        offDiagonal = new double[n - 1];
        left = MatrixView.zeros(2 * BLOCK, padded);
        right = MatrixView.zeros(2 * BLOCK, padded);
        v = new double[padded];
        w = new double[padded];
        for (int j = 0; j < n; j++) {
            if (pending == left.rows()) {
                subtractPending(j);
            }
            step(j);
        }
    }

    /** T's diagonal. */
    double[] diagonal() {
        return diagonal.clone();
    }

    /** The n − 1 entries beside T's diagonal. */
    double[] offDiagonal() {
        return offDiagonal.clone();
    }

    /** X ← XQᵀ. No reflection touches the first coordinate. */
    void timesQTransposed(MatrixView x) {
        Householder.timesTransposed(x.columnRange(1, n), a.rowRange(0, n - 1).columnRange(1, n));
    }

    private void step(int j) {
        // Row j of A − LᵀR
        int first = j & -NR;
        System.arraycopy(a.array(), a.getIndex(j), v, 0, padded);
        for (int k = 0; k < pending; k++) {
            coefficients[k] = left.get(k, j);
        }
        subtractRowsOfR(v, first);
        diagonal[j] = v[j];
        if (j == n - 1) {
            return;
        }
        Arrays.fill(v, 0, j + 1, 0);
        offDiagonal[j] = Householder.annihilate(MatrixView.row(v).columnRange(j + 1, padded));
        store(v, a, j);

        // w = (A − LᵀR)v, less half of its part along v
        multiplyByA(j + 1);
        for (int k = 0; k < pending; k++) {
            coefficients[k] = OPS.dot(padded - first, left.array(), left.getIndex(k, first), v, first);
        }
        subtractRowsOfR(w, first);
        Arrays.fill(w, 0, j + 1, 0);
        OPS.axpy(padded - first, -0.5 * OPS.dot(padded - first, w, first, v, first), v, first, w, first);

        store(v, left, pending);
        store(w, right, pending++);
        store(w, left, pending);
        store(v, right, pending++);
    }

    /** w = Av = Uv + Uᵀv − diag(U)·v for the upper triangle U, where v is zero before entry {@code from}. */
    private void multiplyByA(int from) {
        Arrays.fill(w, 0);
        for (int i = from & -BAND_ROWS; i < n; i += BAND_ROWS) {
            int column = i & -LANES;
            OPS.multiplySymmetricBand(
                    padded - column, a.array(), a.getIndex(i, column), a.getRowStride(), v, w, i, column, sums);
            for (int r = 0; r < BAND_ROWS; r++) {
                double sum = -a.get(i + r, i + r) * v[i + r];
                for (int lane = 0; lane < LANES; lane++) {
                    sum += sums[r * LANES + lane];
                }
                w[i + r] += sum;
            }
        }
    }

    /** x ← x − Rᵀ·coefficients, from a panel's first column on. */
    private void subtractRowsOfR(double[] x, int first) {
        OPS.multiplyRow(
                padded - first,
                pending,
                -1,
                coefficients,
                0,
                1,
                right.array(),
                right.getIndex(0, first),
                right.getRowStride(),
                NR,
                x,
                first,
                NR,
                x,
                first);
    }

    /** A ← A − LᵀR from row j on. The product spills below the diagonal, where {@link #multiplyByA} needs zeros. */
    private void subtractPending(int j) {
        BlockedGemm.multiplyAddUpper(
                -1,
                left.columnRange(j, n).transposed(),
                right.columnRange(j, padded),
                a.rowRange(j, n).columnRange(j, padded));
        for (int i = j; i < n; i++) {
            Arrays.fill(a.array(), a.getIndex(i, i & -NR), a.getIndex(i, i), 0);
        }
        pending = 0;
    }

    private static void store(double[] values, MatrixView block, int i) {
        System.arraycopy(values, 0, block.array(), block.getIndex(i), values.length);
    }
}
