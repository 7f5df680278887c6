package dev.mercer.simd;

import static dev.mercer.simd.PolynomialCoefficients.UNDERFLOW;
import static dev.mercer.simd.ScalarMath.fma;
import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.NR;

/** The scalar implementations of {@link ArrayOps}, which follow the vector code's order of summation. */
@SuppressWarnings("serial")
final class ScalarArrayOps extends InliningBarrier {
    private ScalarArrayOps() {}

    static double dot(int n, double[] x, int xOffset, double[] y, int yOffset) {
        int whole = n & -NR;
        double sum = whole > 0 ? lanesOfDot(LANES, whole, x, xOffset, y, yOffset) : 0;
        return finishDot(sum, n - whole, x, xOffset + whole, y, yOffset + whole);
    }

    /** The sum of the first {@code count} lanes, added in pairs. */
    private static double lanesOfDot(int count, int n, double[] x, int xOffset, double[] y, int yOffset) {
        if (count > 1) {
            int half = count / 2;
            return lanesOfDot(half, n, x, xOffset, y, yOffset)
                    + lanesOfDot(half, n, x, xOffset + half, y, yOffset + half);
        }
        double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
        for (int i = 0; i < n; i += 4 * LANES) {
            s0 = fma(x[xOffset + i], y[yOffset + i], s0);
            s1 = fma(x[xOffset + i + LANES], y[yOffset + i + LANES], s1);
            s2 = fma(x[xOffset + i + 2 * LANES], y[yOffset + i + 2 * LANES], s2);
            s3 = fma(x[xOffset + i + 3 * LANES], y[yOffset + i + 3 * LANES], s3);
        }
        return (s0 + s1) + (s2 + s3);
    }

    /** Adds the terms that do not fill a panel, in four chains that run side by side. */
    static double finishDot(double sum, int n, double[] x, int xOffset, double[] y, int yOffset) {
        double s1 = 0, s2 = 0, s3 = 0;
        int i = 0;
        for (; i != (n & -4); i += 4) {
            sum = fma(x[xOffset + i], y[yOffset + i], sum);
            s1 = fma(x[xOffset + i + 1], y[yOffset + i + 1], s1);
            s2 = fma(x[xOffset + i + 2], y[yOffset + i + 2], s2);
            s3 = fma(x[xOffset + i + 3], y[yOffset + i + 3], s3);
        }
        for (; i < n; i++) {
            sum = fma(x[xOffset + i], y[yOffset + i], sum);
        }
        return (sum + s1) + (s2 + s3);
    }

    static void copy(int rows, int n, double[] x, int xOffset, int xStride, double[] y, int yOffset, int yStride) {
        // A call of arraycopy costs more than moving less than a vector.
        for (int i = 0; n >= LANES && i != rows; i++) {
            System.arraycopy(x, xOffset + i * xStride, y, yOffset + i * yStride, n);
        }
        for (int j = 0; n < LANES && j != n; j++) {
            for (int i = 0, p = xOffset + j, q = yOffset + j; i != rows; i++, p += xStride, q += yStride) {
                y[q] = x[p];
            }
        }
    }

    static void axpy(int n, double alpha, double[] x, int xOffset, double[] y, int yOffset) {
        for (int i = 0; i < n; i++) {
            y[yOffset + i] = fma(x[xOffset + i], alpha, y[yOffset + i]);
        }
    }

    static void multiply(int n, double[] x, int xOffset, double[] y, int yOffset) {
        for (int i = 0; i < n; i++) {
            y[yOffset + i] *= x[xOffset + i];
        }
    }

    static void cosPi(int n, double amplitude, double[] t, int tOffset, double[] y, int yOffset) {
        for (int i = 0; i < n; i++) {
            y[yOffset + i] = ScalarMath.cosPi(amplitude, t[tOffset + i]);
        }
    }

    static void sinPi(int n, double amplitude, double[] t, int tOffset, double[] y, int yOffset) {
        for (int i = 0; i < n; i++) {
            y[yOffset + i] = ScalarMath.sinPi(amplitude, t[tOffset + i]);
        }
    }

    static void expNegativeAbs(int n, double shift, double[] v, int offset) {
        for (int i = 0; i < n; i++) {
            v[offset + i] = ScalarMath.expNegativeAbs(v[offset + i] + shift);
        }
    }

    static void computeMatern(int n, double shift, double linear, double quadratic, double[] v, int offset) {
        for (int i = offset; i < offset + n; i++) {
            double t = Math.sqrt(Math.abs(v[i] + shift));
            v[i] = t < UNDERFLOW ? ScalarMath.expNegativeAbs(t) * fma(fma(t, quadratic, linear), t, 1) : 0;
        }
    }

    static void combineRows(int n, int termCount, int[] offsets, double[] weights, double[] table, double[] y) {
        for (int j = 0; j < n; j += 4) {
            int next = Math.min(2, n - j - 2);
            double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
            for (int t = 0; t != termCount; t++) {
                int p = offsets[t] + j;
                s0 = fma(table[p], weights[t], s0);
                s1 = fma(table[p + 1], weights[t], s1);
                s2 = fma(table[p + next], weights[t], s2);
                s3 = fma(table[p + next + 1], weights[t], s3);
            }
            y[j] = s0;
            y[j + 1] = s1;
            y[j + next] = s2;
            y[j + next + 1] = s3;
        }
    }

    // begin float64

    /** Columns {@code from} to n − 1, as in {@link #summarize}. */
    static void rescale(
            int from,
            int n,
            double[] x,
            int xOffset,
            double[] origin,
            int originOffset,
            double[] scale,
            double[] y,
            int yOffset) {
        for (int j = from; j < n; j++) {
            y[yOffset + j] = (x[xOffset + j] - origin[originOffset + j]) * scale[j];
        }
    }

    static void summarize(
            int from,
            int n,
            double[] x,
            int xOffset,
            int xStride,
            double[] centre,
            double[] sums,
            double[] squares,
            double[] lowest,
            double[] highest) {
        for (int j = from; j < n; j++) {
            double c = centre[j], low = lowest[j], high = highest[j], sum = 0, square = 0;
            for (int i = 0, p = xOffset + j; i < ArrayOps.SUMMARY_ROWS; i++, p += xStride) {
                low = Math.min(x[p], low);
                high = Math.max(x[p], high);
                double d = x[p] - c;
                sum += d;
                square = fma(d, d, square);
            }
            lowest[j] = low;
            highest[j] = high;
            sums[j] += sum;
            squares[j] += square;
        }
    }

    static void rotate(int n, double sine, double halfTangent, double[] x, int xOffset, double[] y, int yOffset) {
        for (int i = 0; i < n; i++) {
            double xi = x[xOffset + i];
            double yi = y[yOffset + i];
            x[xOffset + i] = fma(fma(xi, halfTangent, yi), -sine, xi);
            y[yOffset + i] = fma(fma(yi, -halfTangent, xi), sine, yi);
        }
    }

    static void hadamard(int n, double[] diagonal, int diagonalOffset, double[] x, double[] y) {
        for (int i = 0; i < n; i++) {
            y[i] = x[i] * diagonal[diagonalOffset + i];
        }
        for (int h = 1; h < n; h *= 2) {
            for (int i = 0; i < n / 2; i++) {
                int p = i + (i & -h);
                double a = y[p];
                double b = y[p + h];
                y[p] = a + b;
                y[p + h] = a - b;
            }
        }
    }

    static void multiplySymmetricBand(
            int n, double[] a, int aOffset, int aStride, double[] x, double[] y, int row, int column, double[] sums) {
        double x0 = x[row], x1 = x[row + 1], x2 = x[row + 2], x3 = x[row + 3];
        for (int lane = 0; lane < LANES; lane++) {
            double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
            for (int j = lane; j < n; j += LANES) {
                double b0 = a[aOffset + j];
                double b1 = a[aOffset + aStride + j];
                double b2 = a[aOffset + 2 * aStride + j];
                double b3 = a[aOffset + 3 * aStride + j];
                double xj = x[column + j];
                s0 = fma(b0, xj, s0);
                s1 = fma(b1, xj, s1);
                s2 = fma(b2, xj, s2);
                s3 = fma(b3, xj, s3);
                y[column + j] = fma(b3, x3, fma(b2, x2, fma(b1, x1, fma(b0, x0, y[column + j]))));
            }
            sums[lane] = s0;
            sums[LANES + lane] = s1;
            sums[2 * LANES + lane] = s2;
            sums[3 * LANES + lane] = s3;
        }
    }

    static void widen(int n, float[] x, int xOffset, double[] y, int yOffset) {
        for (int i = 0; i < n; i++) {
            y[yOffset + i] = x[xOffset + i];
        }
    }

    static void narrow(int n, double[] x, int xOffset, float[] y, int yOffset) {
        for (int i = 0; i < n; i++) {
            y[yOffset + i] = (float) x[xOffset + i];
        }
    }

    // end float64
}
