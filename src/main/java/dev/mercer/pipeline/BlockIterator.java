package dev.mercer.pipeline;

import static dev.mercer.simd.PanelOps.MR;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Applies a stage to the rows of a source, one block at a time, and passes each block of outputs to a consumer. Block
 * and segment boundaries depend only on the row count, so results are bit-identical on any number of threads. It does
 * not validate the rows. It checks for interruption between blocks.
 *
 * @param blockRows the maximum number of rows in a block
 * @param paddingRows extra rows below each block's outputs, for the consumer's own use
 * @param paddingColumns extra columns to the right of each block's outputs, for the consumer's own use
 * @param consumerFlops the consumer's approximate work per row, which counts towards the number of threads
 */
public record BlockIterator(
        Stage stage, RowSource rows, int blockRows, int paddingRows, int paddingColumns, double consumerFlops) {
    /** A multiple of MR that, with one padding row, fits one depth pass of the packed product. */
    public static final int DEFAULT_BLOCK_ROWS = 252;

    /** The maximum number of segments in a reduction. */
    public static final int MAX_SEGMENTS = 16;

    /** The minimum number of blocks in a segment, which amortizes its merge. */
    public static final int MIN_SEGMENT_BLOCKS = 4;

    /** Receives blocks of outputs. */
    @FunctionalInterface
    public interface BlockConsumer {
        /** Consumes the outputs of the rows from {@code firstRow} on, with any padding. It may overwrite them. */
        void accept(int firstRow, MatrixView block);
    }

    /** One thread's partial result in a reduction. */
    public interface SegmentReducer extends BlockConsumer {
        /** Merges the partial result into the total and resets it. Runs on the calling thread, in segment order. */
        void mergeSegment();
    }

    /** Creates an iterator without padding, for a consumer of negligible cost. */
    public BlockIterator(Stage stage, RowSource rows, int blockRows) {
        this(stage, rows, blockRows, 0, 0, 0);
    }

    /** Passes the blocks in row order, on the calling thread, in one reused buffer. */
    public void forEachBlock(BlockConsumer consumer) {
        iterateRange(0, rows.getRowCount(), createBuffer(), consumer);
    }

    /** Passes the blocks in any order, on several threads. Each is newly allocated, so the consumer may keep it. */
    public void forEachBlockInParallel(BlockConsumer consumer) {
        int rowCount = rows.getRowCount();
        Parallel.forEach(IntMath.ceilDiv(rowCount, blockRows), estimateFlops(rowCount), () -> index -> {
            int from = index * blockRows;
            int count = Math.min(blockRows, rowCount - from);
            Matrix buffer = Matrix.zeros(count + paddingRows, stage.outputs() + paddingColumns);
            iterateRange(from, from + count, MatrixView.of(buffer), consumer);
        });
    }

    /** Returns the number of segments into which {@link #reduceBlocks} splits the rows: a power of two. */
    public int getSegmentCount() {
        int count = rows.getRowCount() / blockRows / MIN_SEGMENT_BLOCKS;
        return Integer.highestOneBit(Math.max(1, Math.min(MAX_SEGMENTS, count)));
    }

    /** Reduces each segment on one thread, and merges the segments in order. Creates one reducer for each thread. */
    public void reduceBlocks(Supplier<? extends SegmentReducer> reducerFactory) {
        int segmentCount = getSegmentCount();
        double flops = estimateFlops(rows.getRowCount());
        int threads = Parallel.threadsFor(segmentCount, flops);
        SegmentReducer[] reducers = new SegmentReducer[threads];
        MatrixView[] buffers = new MatrixView[threads];
        Arrays.setAll(reducers, t -> reducerFactory.get());
        Arrays.setAll(buffers, t -> createBuffer());
        for (int merged = 0; merged < segmentCount; merged += threads) {
            int first = merged;
            int active = Math.min(threads, segmentCount - merged);
            Parallel.forEach(active, flops, () -> t -> {
                int segment = first + t;
                iterateRange(getSegmentStart(segment), getSegmentStart(segment + 1), buffers[t], reducers[t]);
            });
            for (int t = 0; t < active; t++) {
                reducers[t].mergeSegment();
            }
        }
    }

    private int getSegmentStart(int segment) {
        return (int) ((long) rows.getRowCount() * segment / getSegmentCount());
    }

    private MatrixView createBuffer() {
        return MatrixView.zeros(
                Math.min(blockRows, rows.getRowCount()) + paddingRows, stage.outputs() + paddingColumns);
    }

    private double estimateFlops(int rowCount) {
        return (2.0 * stage.coefficients() + 40.0 * stage.widest() + consumerFlops) * rowCount;
    }

    private void iterateRange(int from, int to, MatrixView buffer, BlockConsumer consumer) {
        StageExecutor executor = new StageExecutor(rows.getColumnCount(), stage);
        while (from < to) {
            Parallel.checkInterrupted();
            int count = Math.min(blockRows, to - from);
            computeBlock(executor, from, buffer.rowRange(0, count).columnRange(0, stage.outputs()));
            consumer.accept(from, buffer.rowRange(0, count + paddingRows));
            from += count;
        }
    }

    /** Splits the block among as many threads as the consumer will use, so that they are already running for it. */
    private void computeBlock(StageExecutor executor, int firstRow, MatrixView out) {
        double flops = estimateFlops(out.rows());
        int threads = Parallel.threadsFor(IntMath.ceilDiv(out.rows(), MR), flops);
        int taskRows = IntMath.roundUp(IntMath.ceilDiv(out.rows(), threads), MR);
        Parallel.forEach(IntMath.ceilDiv(out.rows(), taskRows), flops, () -> task -> {
            int from = task * taskRows;
            int to = Math.min(out.rows(), from + taskRows);
            executor.run(rows.readBlock(firstRow + from, firstRow + to), out.rowRange(from, to));
        });
    }
}
