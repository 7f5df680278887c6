package dev.mercer.linalg.gemm;

import static dev.mercer.simd.PanelOps.MR;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.concurrent.atomic.AtomicBoolean;

/** The product of a caller's matrices, with the checks of its operands and its result. */
public final class CheckedGemm {
    /** The values in a row block: a fraction of the level 2 cache. */
    private static final int ROW_BLOCK_VALUES = 16 * 1024;

    private CheckedGemm() {}

    /** Overwrites {@code out} with a·b. */
    public static void multiply(Matrix a, Matrix b, Matrix out) {
        MatrixChecks.notEmpty("a", a);
        MatrixChecks.notEmpty("b", b);
        MatrixChecks.shape("b", b, a.columns(), b.columns());
        MatrixChecks.shape("out", out, a.rows(), b.columns());
        MatrixChecks.requireNoOverlap(a, out);
        MatrixChecks.requireNoOverlap(b, out);
        // NaN or infinity in an input always reaches the product, so checking either side will do.
        if (!multiplyAndCheck(MatrixView.of(a), MatrixView.of(b), MatrixView.of(out))) {
            MatrixChecks.finite("a", a);
            MatrixChecks.finite("b", b);
            if (!MatrixChecks.isFinite(out)) {
                throw new IllegalArgumentException("the product overflows a double; scale the inputs down");
            }
        }
    }

    /** C = A·B. Returns true if a sum of squares, over whatever is cheapest to read, shows that C is finite. */
    private static boolean multiplyAndCheck(MatrixView a, MatrixView b, MatrixView c) {
        if (size(b) <= ROW_BLOCK_VALUES && size(c) > ROW_BLOCK_VALUES) {
            return multiplyInRowBlocks(a, b, c);
        }
        return multiplyWhole(a, b, c);
    }

    private static boolean multiplyWhole(MatrixView a, MatrixView b, MatrixView c) {
        BlockedGemm.multiply(a, b, c);
        // No entry of C exceeds ‖A‖·‖B‖.
        return Double.isFinite(
                size(a) + size(b) < size(c) ? 2 * a.sumOfSquares() * b.sumOfSquares() : c.sumOfSquares());
    }

    /** Checks each row block while it is still in cache: 1.14 times as fast at 100,000 × 64 → 64. */
    private static boolean multiplyInRowBlocks(MatrixView a, MatrixView b, MatrixView c) {
        int height = IntMath.ceilDiv(ROW_BLOCK_VALUES, Math.max(b.rows(), b.columns()) * MR) * MR;
        AtomicBoolean finite = new AtomicBoolean(true);
        Parallel.forEach(IntMath.ceilDiv(a.rows(), height), 2.0 * a.rows() * size(b), () -> block -> {
            int top = block * height;
            int bottom = top + Math.min(height, a.rows() - top);
            if (!multiplyWhole(a.rowRange(top, bottom), b, c.rowRange(top, bottom))) {
                finite.set(false);
            }
        });
        return finite.get();
    }

    private static long size(MatrixView block) {
        return (long) block.rows() * block.columns();
    }
}
