package dev.mercer.linalg.gemm;

import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.NR;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;

/**
 * The blocked loop nest of GEMM, in the names of BLIS. The microkernel keeps an MR × NR tile of C in registers. The loops
 * keep an MR × KC sliver of A in the level 1 cache, and a KC × NC block of B in level 2. A model packs its
 * whole B once, and runs all four loops. {@link BlockedGemm} packs one block at a time, and calls the nest for each.
 */
final class GemmMacrokernel {
    /** The terms of each sum that one call of the microkernel adds. */
    static final int KC = 256;

    /**
     * The columns of B that stay in cache together, at a depth of KC. They take 512 KiB with 512-bit vectors, whose
     * processors have at least 1 MiB of level 2 cache, and otherwise 256 KiB.
     */
    static final int NC = Math.max(8 * NR, 1024 / Double.BYTES);

    private GemmMacrokernel() {}

    /**
     * C = S + α·A·B, where S is C itself, or one row that is added to every row. Entries (i, j) with j &lt; i + {@code
     * diagonal} may be skipped. A must be as {@link #pushRowMajor} returns it.
     *
     * <p>This method is over 325 bytes of bytecode, so C2 does not inline it. Inlined into a stage, the nest takes up to a
     * second to compile, and the SIMD routines wait behind it.
     */
    static void multiply(
            MatrixView s,
            double alpha,
            MatrixView a,
            PackedMatrix b,
            MatrixView c,
            int diagonal,
            ScratchStack scratch) {
        int m = a.rows();
        int n = b.columns();
        int nc = getBlockWidth(b.rows());
        // A B narrower than one tile takes more rows in each step: 1.2 times as fast at 1,000,000 × 17 → 3.
        int mr = n >= NR ? MR : MR * Math.max(1, KC / (b.rows() + LANES));
        MatrixView edgeTile = scratch.push(Math.min(mr, m), NR);
        // Blocks of NC columns of B and C
        for (int jc = 0; jc < n; jc += nc) {
            int jEnd = Math.min(n, jc + nc);
            // Blocks of KC terms. The first is added to S, and the later ones to C.
            for (int pc = 0; pc < b.getHeight(jEnd - 1); pc += KC) {
                MatrixView addend = pc == 0 ? s : c;
                // Slivers of MR rows of A and C
                for (int ir = 0; ir < m; ir += mr) {
                    // Panels of NR columns
                    int jr = Math.max(jc, findFirstPanel(b, pc, ir + diagonal));
                    for (; ir + MR <= m && jr + NR <= jEnd; jr += NR) {
                        OPS.multiplyTile(
                                b.getDepth(pc, jr),
                                alpha,
                                a.array(),
                                a.getIndex(ir, pc),
                                a.getRowStride(),
                                b.array(),
                                b.getIndex(pc, jr),
                                b.getRowStride(),
                                addend.array(),
                                addend.getIndex(0, jr) + ir * getAddendStride(addend),
                                getAddendStride(addend),
                                c.array(),
                                c.getIndex(ir, jr),
                                c.getRowStride());
                    }
                    // What does not fill a tile
                    int wholeEnd = jEnd & -NR;
                    if (jr < wholeEnd) {
                        GemmEdge.multiplyRows(addend, alpha, a, b, c, ir, pc, jr, wholeEnd);
                    }
                    if (jr <= wholeEnd && wholeEnd < jEnd) {
                        GemmEdge.multiplyColumns(addend, alpha, a, b, c, ir, Math.min(mr, m - ir), pc, edgeTile);
                    }
                }
            }
        }
        scratch.pop();
    }

    /** Whether A must be copied for a B of n columns: the tile reads each row of A consecutively, and the edges need not. */
    static boolean needsRowMajorCopy(MatrixView a, int n) {
        return a.getColumnStride() != 1 && a.rows() >= MR && n >= NR;
    }

    /** Pushes a block, and returns A, copied into that block if {@link #needsRowMajorCopy}. */
    static MatrixView pushRowMajor(MatrixView a, int n, ScratchStack scratch) {
        boolean copies = needsRowMajorCopy(a, n);
        MatrixView copy = scratch.push(copies ? a.rows() : 0, a.columns());
        if (copies) {
            copy.copyFrom(a);
        }
        return copies ? copy : a;
    }

    /** Skips the panels that lie left of C's first needed column, and those in which a triangular B is zero from row pc on. */
    private static int findFirstPanel(PackedMatrix b, int pc, int firstNeededColumn) {
        return Math.max(firstNeededColumn, b.isTriangular() ? pc : 0) / NR * NR;
    }

    /** NC for a B of this many rows. A shallow B fits in wider blocks: 1.1 times as fast at 4,096 × 16 → 4,096. */
    static int getBlockWidth(int depth) {
        return NC * Math.max(1, Math.min(16, KC / Math.max(1, depth)));
    }

    /** 0 if S is one row, which then serves for all. */
    static int getAddendStride(MatrixView s) {
        return s.rows() == 1 ? 0 : s.getRowStride();
    }
}
