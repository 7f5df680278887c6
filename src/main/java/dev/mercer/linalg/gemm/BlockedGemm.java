package dev.mercer.linalg.gemm;

import static dev.mercer.linalg.gemm.GemmMacrokernel.KC;
import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Simd.NR;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchPool;
import dev.mercer.linalg.buffer.ScratchStack;

/**
 * Products of matrix views. Threads divide C into rectangles, and each packs B one KC × NC block at a time for the loop nest
 * in {@link GemmMacrokernel}. Each entry is summed in the same order however C is divided. A and B may be transposed views.
 */
public final class BlockedGemm {
    /** The rows of a transposed A that one task copies: enough to amortize packing B for them. */
    private static final int MAX_COPIED_ROWS = 60 * MR;

    private static final int NO_DIAGONAL = Integer.MIN_VALUE;

    private BlockedGemm() {}

    /** C = A·B. */
    public static void multiply(MatrixView a, MatrixView b, MatrixView c) {
        computeProduct(false, 1, a, b, c, false);
    }

    /** C += α·A·B. */
    public static void multiplyAdd(double alpha, MatrixView a, MatrixView b, MatrixView c) {
        computeProduct(true, alpha, a, b, c, false);
    }

    /** C += α·A·B on and above the diagonal, in half the time. Entries below it are left arbitrary. */
    public static void multiplyAddUpper(double alpha, MatrixView a, MatrixView b, MatrixView c) {
        computeProduct(true, alpha, a, b, c, true);
    }

    /** C += α·ZᵀZ on and above the diagonal. Entries below it are left arbitrary. */
    public static void addGramUpper(double alpha, MatrixView z, MatrixView c) {
        multiplyAddUpper(alpha, z.transposed(), z, c);
    }

    /** A new matrix A·B. */
    public static MatrixView times(MatrixView a, MatrixView b) {
        MatrixView c = MatrixView.zeros(a.rows(), b.columns());
        multiply(a, b, c);
        return c;
    }

    /** A new matrix ZᵀZ, exactly symmetric. */
    public static MatrixView gram(MatrixView z) {
        MatrixView c = MatrixView.zeros(z.columns(), z.columns());
        addGramUpper(1, z, c);
        c.mirrorUpper();
        return c;
    }

    /** C = α·A·B, plus C itself if {@code add}; only on and above the diagonal if {@code upper}. */
    private static void computeProduct(
            boolean add, double alpha, MatrixView a, MatrixView b, MatrixView c, boolean upper) {
        if (a.columns() == 0 && !add) {
            c.fill(0);
        }
        double flops = (upper ? 1.0 : 2.0) * c.rows() * c.columns() * a.columns();
        if (flops == 0) {
            return;
        }
        GemmStrategy strategy = GemmStrategy.select(a, b);
        if (strategy == GemmStrategy.DOT_PRODUCTS) {
            MatrixView column =
                    b.getRowStride() == 1 ? b.transposed() : b.transposed().copy();
            DotProductGemm.run(add ? c : PackedMatrix.ZERO, alpha, a, column, c);
            return;
        }
        int threads = Parallel.threadsFor(Integer.MAX_VALUE, flops);
        // Each cut across the rows packs B once more, so there are only enough to balance the load.
        // A triangle needs more, because its parts are unequal.
        int minTasks = threads == 1 ? 1 : (upper ? 4 : 2) * threads;
        // A task copies its rows of a transposed A, so it takes few of them, and as many columns as it can.
        boolean copiesA = GemmMacrokernel.needsRowMajorCopy(a, b.columns());
        int minCuts = copiesA ? IntMath.ceilDiv(c.rows(), MAX_COPIED_ROWS) : 1;
        int blockWidth = GemmMacrokernel.getBlockWidth(b.rows());
        int width = copiesA
                ? IntMath.roundUp(IntMath.ceilDiv(c.columns(), IntMath.ceilDiv(minTasks, minCuts)), blockWidth)
                : blockWidth;
        int across = IntMath.ceilDiv(c.columns(), width);
        int cuts = Math.max(minCuts, IntMath.ceilDiv(minTasks, across));
        int height = IntMath.ceilDiv(c.rows(), cuts * MR) * MR;
        int down = IntMath.ceilDiv(c.rows(), height);
        Parallel.forEach(across * down, flops, () -> task -> {
            // From the right, where a triangle's columns are tallest.
            int left = (across - 1 - task / down) * width;
            int right = Math.min(c.columns(), left + width);
            int top = task % down * height;
            int bottom = Math.min(Math.min(c.rows(), top + height), upper ? right : Integer.MAX_VALUE);
            if (top < bottom) {
                MatrixView part = c.rowRange(top, bottom).columnRange(left, right);
                int diagonal = upper ? top - left : NO_DIAGONAL;
                multiplyRectangle(
                        add, alpha, a.rowRange(top, bottom), b.columnRange(left, right), part, diagonal, strategy);
            }
        });
    }

    private static void multiplyRectangle(
            boolean add, double alpha, MatrixView a, MatrixView b, MatrixView c, int diagonal, GemmStrategy strategy) {
        ScratchStack scratch = ScratchPool.FOR_BLOCKS.borrow();
        int blockWidth = GemmMacrokernel.getBlockWidth(b.rows());
        for (int pc = 0; pc < b.rows(); pc += KC) {
            int end = Math.min(b.rows(), pc + KC);
            MatrixView left = GemmMacrokernel.pushRowMajor(a.columnRange(pc, end), b.columns(), scratch);
            // The panels left of the diagonal are skipped.
            for (int jc = Math.max(0, diagonal) / NR * NR; jc < b.columns(); jc += blockWidth) {
                int right = Math.min(b.columns(), jc + blockWidth);
                int bottom = diagonal == NO_DIAGONAL ? c.rows() : Math.min(c.rows(), right - diagonal);
                MatrixView block = b.rowRange(pc, end).columnRange(jc, right);
                PackedMatrix panels = strategy == GemmStrategy.IN_PLACE && PackedMatrix.fitsInPlace(block)
                        ? PackedMatrix.inPlace(block)
                        : PackedMatrix.onScratch(block, scratch);
                MatrixView part = c.rowRange(0, bottom).columnRange(jc, right);
                GemmMacrokernel.multiply(
                        add || pc > 0 ? part : PackedMatrix.ZERO,
                        alpha,
                        left.rowRange(0, bottom),
                        panels,
                        part,
                        diagonal == NO_DIAGONAL ? diagonal : diagonal - jc,
                        scratch);
                if (!panels.isInPlace()) {
                    scratch.pop();
                }
            }
            scratch.clear();
        }
        ScratchPool.FOR_BLOCKS.release(scratch);
    }
}
