package dev.mercer.pipeline;

import static dev.mercer.simd.PanelOps.MR;

import dev.mercer.internal.Checks;
import dev.mercer.internal.HeapChecks;
import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.Conversions;
import dev.mercer.linalg.buffer.FloatMatrixChecks;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchPool;
import dev.mercer.linalg.buffer.ScratchStack;

/**
 * Validates a batch of rows and runs a stage on it, in row blocks on several threads. Thread-safe. The subclass {@code
 * features.RowExecutor} adds single rows.
 */
public class StageExecutor {
    /** Coefficients that stay in the level 2 cache. Up to here, short blocks keep the rows in level 1. */
    private static final int CACHED_COEFFICIENTS = 48 * 1024;
    /** The values in a short block. */
    private static final int SHORT_BLOCK_VALUES = 6 * 1024;
    /** The rows of a tall block: enough to amortize fetching the coefficients from memory. */
    private static final int TALL_BLOCK_ROWS = 32 * MR;
    /** The most values in a tall block, were its rows very wide. */
    private static final int MAX_BLOCK_VALUES = 1 << 19;

    private final int inputs;
    private final Stage stage;
    private final int blockRows;

    /** Runs the stage on rows of the given width. */
    public StageExecutor(int inputs, Stage stage) {
        this.inputs = inputs;
        this.stage = stage;
        int width = Math.max(inputs, stage.widest());
        int budget = stage.coefficients() <= CACHED_COEFFICIENTS ? SHORT_BLOCK_VALUES : MAX_BLOCK_VALUES;
        this.blockRows = Math.max(1, Math.min(TALL_BLOCK_ROWS, budget / width) / MR) * MR;
    }

    /** The width of an input row. */
    public final int inputs() {
        return inputs;
    }

    /** The stage that this executor runs. */
    public final Stage stage() {
        return stage;
    }

    /** The outputs for all rows of x. */
    public Matrix run(Matrix x) {
        return run("x", x);
    }

    /** The outputs for all rows of x, which error messages call {@code name}. */
    public Matrix run(String name, Matrix x) {
        MatrixChecks.notEmpty(name, x);
        checkBatch(name, x.rows(), x.columns());
        Matrix out = Matrix.zeros(x.rows(), stage.outputs());
        // The result is discarded on failure, so each block is validated as it enters the cache.
        forEachBlock(x.rows(), (from, to, scratch) -> {
            Matrix block = x.rowRange(from, to);
            if (!MatrixChecks.isFinite(block)) {
                MatrixChecks.finite(name, x);
            }
            stage.apply(MatrixView.of(block), MatrixView.of(out).rowRange(from, to), scratch);
        });
        return out;
    }

    /** The outputs for all rows of x. */
    public Matrix run(FloatMatrix x) {
        FloatMatrixChecks.notEmpty("x", x);
        checkBatch("x", x.rows(), x.columns());
        Matrix out = Matrix.zeros(x.rows(), stage.outputs());
        forEachBlock(
                x.rows(),
                (from, to, scratch) -> stage.apply(
                        pushBlock(x, from, to, scratch), MatrixView.of(out).rowRange(from, to), scratch));
        return out;
    }

    /** The outputs for all rows of x, rounded to floats. */
    public FloatMatrix runToFloats(FloatMatrix x) {
        FloatMatrixChecks.notEmpty("x", x);
        checkBatch("x", x.rows(), x.columns());
        FloatMatrix out = FloatMatrix.zeros(x.rows(), stage.outputs());
        runToFloats(x, FloatMatrixView.of(out));
        return out;
    }

    /** Overwrites {@code out} with the outputs for all rows of x, rounded to floats. */
    public void runToFloats(FloatMatrix x, FloatMatrix out) {
        FloatMatrixChecks.requireFiniteNonEmpty("x", x, inputs);
        FloatMatrixChecks.shape("out", out, x.rows(), stage.outputs());
        FloatMatrixChecks.requireNoOverlap(x, out);
        runToFloats(x, FloatMatrixView.of(out));
    }

    /** Overwrites {@code out} with the outputs, rounded to floats, for rows that the caller has checked. */
    public void runToFloats(MatrixView x, FloatMatrixView out) {
        forEachBlock(
                x.rows(),
                (from, to, scratch) -> stage.applyToFloats(x.rowRange(from, to), out.rowRange(from, to), scratch));
    }

    /** Overwrites {@code out} with the outputs for all rows of x. */
    public void run(Matrix x, Matrix out) {
        checkRows(x);
        MatrixChecks.shape("out", out, x.rows(), stage.outputs());
        MatrixChecks.requireNoOverlap(x, out);
        run(MatrixView.of(x), MatrixView.of(out));
    }

    /** Throws unless x has at least one row, the input width, and only finite values. */
    public void checkRows(Matrix x) {
        MatrixChecks.requireFiniteNonEmpty("x", x, inputs);
    }

    /** Overwrites {@code out} with the outputs for rows that the caller has checked. */
    public void run(MatrixView x, MatrixView out) {
        forEachBlock(
                x.rows(), (from, to, scratch) -> stage.apply(x.rowRange(from, to), out.rowRange(from, to), scratch));
    }

    private void runToFloats(FloatMatrix x, FloatMatrixView out) {
        forEachBlock(
                x.rows(),
                (from, to, scratch) ->
                        stage.applyToFloats(pushBlock(x, from, to, scratch), out.rowRange(from, to), scratch));
    }

    /** Validates rows {@code from} to {@code to − 1}, and pushes them as doubles. */
    private static MatrixView pushBlock(FloatMatrix x, int from, int to, ScratchStack scratch) {
        FloatMatrix block = x.rowRange(from, to);
        if (!FloatMatrixChecks.isFinite(block)) {
            FloatMatrixChecks.finite("x", x);
        }
        MatrixView widened = scratch.push(to - from, x.columns());
        Conversions.widen(FloatMatrixView.of(block), widened);
        return widened;
    }

    private void checkBatch(String name, int rowCount, int columnCount) {
        Checks.requireSize(name, columnCount, inputs, "columns");
        HeapChecks.checkMatrices("the result", 1, rowCount, stage.outputs(), "pass fewer rows at a time");
    }

    private interface BlockTask {
        void run(int from, int to, ScratchStack scratch);
    }

    private void forEachBlock(int rowCount, BlockTask blockTask) {
        double flops = (2.0 * stage.coefficients() + 40.0 * stage.widest()) * rowCount;
        // Tasks are of equal size, and as many for each thread. A row gets the same bits however they are cut.
        int threads = Parallel.threadsFor(IntMath.ceilDiv(rowCount, MR), flops);
        int tasks = threads * IntMath.ceilDiv(rowCount, threads * (TALL_BLOCK_ROWS / blockRows * blockRows));
        int taskRows = IntMath.roundUp(IntMath.ceilDiv(rowCount, Math.max(1, tasks)), MR);
        Parallel.forEach(IntMath.ceilDiv(rowCount, Math.max(1, taskRows)), flops, () -> task -> {
            ScratchStack scratch = ScratchPool.FOR_BLOCKS.borrow();
            int from = task * taskRows;
            int to = from + Math.min(taskRows, rowCount - from);
            while (from < to) {
                int end = from + Math.min(blockRows, to - from);
                blockTask.run(from, end, scratch);
                scratch.clear();
                from = end;
            }
            ScratchPool.FOR_BLOCKS.release(scratch);
        });
    }
}
