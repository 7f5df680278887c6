package dev.mercer.linalg.eigen;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.linalg.buffer.MatrixView;

/**
 * The eigenpairs of a small tridiagonal T, by the implicit QR iteration with Wilkinson's shift μ (Golub and Van Loan,
 * section 8.3). A step rotates the first column of T − μI onto e₀, which puts a bulge outside the band, and chases that
 * down and out with more rotations. The last entry beside the diagonal falls about cubically, until T splits there.
 */
final class ShiftedQr {
    /** The most steps for one eigenvalue, which usually takes two. */
    private static final int MAX_STEPS = 60;

    /** T's diagonal, and the entries beside it. */
    private final double[] d;

    private final double[] e;
    private final MatrixView q;

    private ShiftedQr(double[] d, double[] e, MatrixView q) {
        this.d = d;
        this.e = e;
        this.q = q;
    }

    /** Overwrites d with the eigenvalues, and rotates the rows of Q = I into the eigenvectors. ‖T‖ is at most about 1. */
    static void solve(double[] d, double[] e, MatrixView q) {
        ShiftedQr t = new ShiftedQr(d, e, q);
        double size =
                Math.max(MatrixView.row(d).largestMagnitude(), MatrixView.row(e).largestMagnitude());
        double tolerance = Math.max(EPSILON / 2 * size, Deflation.NEGLIGIBLE);
        for (int last = d.length - 1; last > 0; last--) {
            for (int steps = 0; Math.abs(e[last - 1]) > tolerance; steps++) {
                if (steps == MAX_STEPS) {
                    throw new ArithmeticException("the QR iteration did not converge in " + MAX_STEPS + " steps");
                }
                int first = last - 1;
                while (first > 0 && Math.abs(e[first - 1]) > tolerance) {
                    first--;
                }
                t.step(first, last);
            }
        }
    }

    /** Of the last 2 × 2 block's eigenvalues, the nearer to its last entry. */
    private double shift(int last) {
        double half = (d[last - 1] - d[last]) / 2;
        double square = e[last - 1] * e[last - 1];
        return d[last] - square / (half + Math.copySign(Math.sqrt(half * half + square), half));
    }

    /** Each rotation takes (x, bulge) to (r, 0). */
    private void step(int first, int last) {
        if (first > 0) {
            e[first - 1] = 0;
        }
        double x = d[first] - shift(last);
        double bulge = e[first];
        for (int k = first; k < last; k++) {
            double r = Math.copySign(Math.sqrt(x * x + bulge * bulge), x);
            if (Math.abs(r) < Deflation.NEGLIGIBLE) {
                return; // T has split, and the bulge is gone
            }
            double c = x / r;
            double s = bulge / r;
            new Rotation(c, -s).apply(q, k, k + 1);
            if (k > first) {
                e[k - 1] = r;
            }
            double t = s * (d[k + 1] - d[k]) + 2 * c * e[k];
            d[k] += s * t;
            d[k + 1] -= s * t;
            e[k] = c * t - e[k];
            x = e[k];
            if (k + 1 < last) {
                bulge = s * e[k + 1];
                e[k + 1] *= c;
            }
        }
    }
}
