package dev.mercer.simd;

import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.ScalarMath.fma;
import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.NR;

/** The scalar implementation of {@link VectorMicrokernel} and {@link VectorEdgeMicrokernels}: the same sums, a few at a time. */
final class ScalarMicrokernel {
    private ScalarMicrokernel() {}

    /** 3 × 4 entries at a time, whose sums fit in 16 registers beside their operands. */
    static void multiplyTile(
            int depth,
            double alpha,
            double[] a,
            int aOffset,
            int aStride,
            double[] b,
            int bOffset,
            int bStride,
            double[] s,
            int sOffset,
            int sStride,
            double[] c,
            int cOffset,
            int cStride) {
        for (int j = 0; j < NR; j += 4) {
            for (int i = 0; i < MR; i += 3) {
                double c00 = 0, c01 = 0, c02 = 0, c03 = 0;
                double c10 = 0, c11 = 0, c12 = 0, c13 = 0;
                double c20 = 0, c21 = 0, c22 = 0, c23 = 0;
                for (int k = 0; k < depth; k++) {
                    int p = aOffset + i * aStride + k;
                    int q = bOffset + j + k * bStride;
                    double a0 = a[p], a1 = a[p + aStride], a2 = a[p + 2 * aStride];
                    double b0 = b[q];
                    c00 = fma(a0, b0, c00);
                    c10 = fma(a1, b0, c10);
                    c20 = fma(a2, b0, c20);
                    double b1 = b[q + 1];
                    c01 = fma(a0, b1, c01);
                    c11 = fma(a1, b1, c11);
                    c21 = fma(a2, b1, c21);
                    double b2 = b[q + 2];
                    c02 = fma(a0, b2, c02);
                    c12 = fma(a1, b2, c12);
                    c22 = fma(a2, b2, c22);
                    double b3 = b[q + 3];
                    c03 = fma(a0, b3, c03);
                    c13 = fma(a1, b3, c13);
                    c23 = fma(a2, b3, c23);
                }
                int from = sOffset + i * sStride + j;
                int to = cOffset + i * cStride + j;
                store(alpha, c00, c01, c02, c03, s, from, c, to);
                store(alpha, c10, c11, c12, c13, s, from + sStride, c, to + cStride);
                store(alpha, c20, c21, c22, c23, s, from + 2 * sStride, c, to + 2 * cStride);
            }
        }
    }

    /** 2 × 2 entries at a time. An odd last row is computed twice. */
    static void multiplyNarrowTile(
            int rows,
            int depth,
            double alpha,
            double[] a,
            int aOffset,
            int aStride,
            int aStep,
            double[] b,
            int bOffset,
            int bStride,
            double[] s,
            int sOffset,
            int sStride,
            double[] c,
            int cOffset,
            int cStride) {
        for (int i = 0; i < rows; i += 2) {
            int next = Math.min(1, rows - 1 - i);
            for (int j = 0; j < LANES; j += 2) {
                double c00 = 0, c01 = 0, c10 = 0, c11 = 0;
                for (int k = 0, p = aOffset + i * aStride, q = bOffset + j; k < depth; k++, p += aStep, q += bStride) {
                    c00 = fma(a[p], b[q], c00);
                    c01 = fma(a[p], b[q + 1], c01);
                    c10 = fma(a[p + next * aStride], b[q], c10);
                    c11 = fma(a[p + next * aStride], b[q + 1], c11);
                }
                int from = sOffset + i * sStride + j;
                int to = cOffset + i * cStride + j;
                double s10 = s[from + next * sStride], s11 = s[from + next * sStride + 1];
                c[to] = fma(c00, alpha, s[from]);
                c[to + 1] = fma(c01, alpha, s[from + 1]);
                c[to + next * cStride] = fma(c10, alpha, s10);
                c[to + next * cStride + 1] = fma(c11, alpha, s11);
            }
        }
    }

    /** 8 entries at a time: enough independent sums to hide the latency of fma. */
    static void multiplyRow(
            int n,
            int depth,
            double alpha,
            double[] a,
            int aOffset,
            int aStep,
            double[] b,
            int bOffset,
            int bStride,
            int bNext,
            double[] s,
            int sOffset,
            int sNext,
            double[] c,
            int cOffset) {
        for (int j = 0; j != n; j += 8) {
            double c0 = 0, c1 = 0, c2 = 0, c3 = 0, c4 = 0, c5 = 0, c6 = 0, c7 = 0;
            for (int k = 0, p = aOffset, q = bOffset + j / NR * bNext + j % NR;
                    k < depth;
                    k++, p += aStep, q += bStride) {
                c0 = fma(a[p], b[q], c0);
                c1 = fma(a[p], b[q + 1], c1);
                c2 = fma(a[p], b[q + 2], c2);
                c3 = fma(a[p], b[q + 3], c3);
                c4 = fma(a[p], b[q + 4], c4);
                c5 = fma(a[p], b[q + 5], c5);
                c6 = fma(a[p], b[q + 6], c6);
                c7 = fma(a[p], b[q + 7], c7);
            }
            int from = sOffset + j / NR * sNext + j % NR;
            store(alpha, c0, c1, c2, c3, s, from, c, cOffset + j);
            store(alpha, c4, c5, c6, c7, s, from + 4, c, cOffset + j + 4);
        }
    }

    private static void store(
            double alpha,
            double c0,
            double c1,
            double c2,
            double c3,
            double[] s,
            int sOffset,
            double[] c,
            int cOffset) {
        c[cOffset] = fma(c0, alpha, s[sOffset]);
        c[cOffset + 1] = fma(c1, alpha, s[sOffset + 1]);
        c[cOffset + 2] = fma(c2, alpha, s[sOffset + 2]);
        c[cOffset + 3] = fma(c3, alpha, s[sOffset + 3]);
    }
}
