package dev.mercer.kernel.formula;

import dev.mercer.internal.HeapChecks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.StageExecutor;

/** The blocking of kernel matrices: which operand is packed, and how much of a symmetric matrix is computed. */
public final class GramMatrix {
    /** From this many columns, packing a row of y costs more than evaluating it against a few rows of x. */
    private static final int MIN_SWAP_COLUMNS = 64;

    /** The columns of a symmetric K that are computed together. */
    private static final int BAND_COLUMNS = 256;

    private GramMatrix() {}

    /** The matrix of k(xᵢ, yⱼ). The operands may be swapped only if the kernel is known to be {@code symmetric}. */
    public static Matrix compute(KernelEvaluator evaluator, Matrix x, Matrix y, boolean symmetric) {
        // Packing a few wide rows of x, and transposing the result, is 3.8 times as fast for 7 × 784 against 20,000
        // rows.
        boolean swapped =
                symmetric && x.columns() >= MIN_SWAP_COLUMNS && 2L * x.rows() <= Math.min(x.columns(), y.rows());
        HeapChecks.checkMatrices(
                "the kernel's matrix", swapped ? 2 : 1, x.rows(), y.rows(), "pass fewer rows at a time");
        return swapped
                ? createExecutor(evaluator, MatrixChecks.requireFiniteNonEmpty("x", x))
                        .run("y", y)
                        .transpose()
                : createExecutor(evaluator, MatrixChecks.requireFiniteNonEmpty("y", y))
                        .run(x);
    }

    /** The upper triangle of K, one band of columns at a time, for finite rows. */
    public static Matrix computeUpper(KernelEvaluator evaluator, Matrix x) {
        int n = x.rows();
        HeapChecks.checkMatrices("the kernel's matrix", 1, n, n, "pass fewer rows at a time");
        Matrix gram = Matrix.zeros(n, n);
        for (int left = 0; left < n; left += BAND_COLUMNS) {
            int right = Math.min(n, left + BAND_COLUMNS);
            MatrixView band = MatrixView.of(gram).rowRange(0, right).columnRange(left, right);
            createExecutor(evaluator, x.rowRange(left, right))
                    .run(MatrixView.of(x).rowRange(0, right), band);
        }
        return gram;
    }

    private static StageExecutor createExecutor(KernelEvaluator evaluator, Matrix points) {
        return new StageExecutor(points.columns(), evaluator.createStage(MatrixView.of(points)));
    }
}
