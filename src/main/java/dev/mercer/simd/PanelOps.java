package dev.mercer.simd;

import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.NR;

/** The routines of {@link ArrayOps} that read <em>panels</em>, which are matrices of {@link Simd#NR} columns. */
@SuppressWarnings("serial")
public abstract class PanelOps extends InliningBarrier {
    /** MR, the rows of one GEMM tile. */
    public static final int MR = 6;

    /** Null if only scalar code may run. */
    private final VectorActivation activation;

    PanelOps(VectorActivation activation) {
        this.activation = activation;
    }

    final boolean selectVector(SimdRoutine routine, long operationCount) {
        return activation != null && activation.selectVector(routine, operationCount);
    }

    /**
     * The GEMM microkernel: C = S + α·A·B, where A is MR × depth, B is a panel of {@code depth} rows, and S and C are
     * MR × NR. Each entry of A·B is summed from zero in the order of k. S may be C
     * itself, or with a stride of 0 one row that serves for all.
     */
    public void multiplyTile(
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
        if (!selectVector(SimdRoutine.TILE, (long) depth * MR * NR)) {
            ScalarMicrokernel.multiplyTile(
                    depth, alpha, a, aOffset, aStride, b, bOffset, bStride, s, sOffset, sStride, c, cOffset, cStride);
            return;
        }
        for (int j = 0; j < NR; j += VectorMicrokernel.WIDE ? NR : 2 * LANES) {
            VectorMicrokernel.multiplyTile(
                    depth,
                    alpha,
                    a,
                    aOffset,
                    aStride,
                    b,
                    bOffset + j,
                    bStride,
                    s,
                    sOffset + j,
                    sStride,
                    c,
                    cOffset + j,
                    cStride);
        }
    }

    /** The first NR/4 columns of {@link #multiplyTile}, for any number of rows, bit-identical. The columns of A are {@code aStep} apart. */
    public void multiplyNarrowTile(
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
        if (selectVector(SimdRoutine.NARROW_TILE, (long) depth * rows * LANES)) {
            VectorEdgeMicrokernels.multiplyNarrowTile(
                    rows, depth, alpha, a, aOffset, aStride, aStep, b, bOffset, bStride, s, sOffset, sStride, c,
                    cOffset, cStride);
        } else {
            ScalarMicrokernel.multiplyNarrowTile(
                    rows, depth, alpha, a, aOffset, aStride, aStep, b, bOffset, bStride, s, sOffset, sStride, c,
                    cOffset, cStride);
        }
    }

    /**
     * One row of {@link #multiplyTile}, with the same bits, for the n/NR panels that start {@code bNext} apart in B and {@code
     * sNext} apart in S.
     */
    public void multiplyRow(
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
        int paired = bStride == NR ? n & -(2 * NR) : 0;
        if (paired > 0) {
            if (selectVector(SimdRoutine.ROW_BY_PANEL_PAIRS, (long) depth * paired)) {
                VectorEdgeMicrokernels.multiplyRowByPanelPairs(
                        paired, depth, alpha, a, aOffset, aStep, b, bOffset, bNext, s, sOffset, sNext, c, cOffset);
            } else {
                ScalarMicrokernel.multiplyRow(
                        paired, depth, alpha, a, aOffset, aStep, b, bOffset, bStride, bNext, s, sOffset, sNext, c,
                        cOffset);
            }
            bOffset += paired / NR * bNext;
            sOffset += paired / NR * sNext;
            cOffset += paired;
            n -= paired;
        }
        if (n > 0 && selectVector(SimdRoutine.ROW, (long) depth * n)) {
            VectorEdgeMicrokernels.multiplyRow(
                    n, depth, alpha, a, aOffset, aStep, b, bOffset, bStride, bNext, s, sOffset, sNext, c, cOffset);
        } else if (n > 0) {
            ScalarMicrokernel.multiplyRow(
                    n, depth, alpha, a, aOffset, aStep, b, bOffset, bStride, bNext, s, sOffset, sNext, c, cOffset);
        }
    }

    /** For each column j of the packed panel B, folds δₖ = (xₖ − Bₖⱼ)·scaleₖ over all k into outⱼ. */
    public void computeDistances(
            DistanceMetric metric,
            double[] x,
            int xOffset,
            double[] scale,
            double[] b,
            int bOffset,
            double[] out,
            int outOffset) {
        if (!selectVector(getRoutine(metric), 3L * scale.length * NR)) {
            ScalarDistances.computeDistances(metric, x, xOffset, scale, b, bOffset, out, outOffset);
        } else if (metric == DistanceMetric.SQUARED) {
            VectorDistances.squared(scale.length, x, xOffset, scale, b, bOffset, out, outOffset);
        } else if (metric == DistanceMetric.ABSOLUTE) {
            VectorDistances.absolute(scale.length, x, xOffset, scale, b, bOffset, out, outOffset);
        } else if (metric == DistanceMetric.PRODUCT) {
            VectorDistances.product(scale.length, x, xOffset, scale, b, bOffset, out, outOffset);
        } else {
            VectorDistances.chiSquared(scale.length, x, xOffset, scale, b, bOffset, out, outOffset);
        }
    }

    private static SimdRoutine getRoutine(DistanceMetric metric) {
        return switch (metric) {
            case SQUARED -> SimdRoutine.SQUARED;
            case ABSOLUTE -> SimdRoutine.ABSOLUTE;
            case PRODUCT -> SimdRoutine.PRODUCT;
            case CHI_SQUARED -> SimdRoutine.CHI_SQUARED;
        };
    }
}
