package dev.mercer.model;

import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.pipeline.BlockIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * One reading of a {@link BatchSource}. It checks the batches and cuts their rows anew into chunks of one size, so that
 * neither the speed nor the bits of a fit depend on the source's own cuts, or on its rows of weight 0.
 */
final class RebatchingSink implements BatchSource.Sink {
    /** Enough for {@link BlockIterator} to give every segment its full length. */
    private static final int MAX_ROWS =
            BlockIterator.MAX_SEGMENTS * BlockIterator.MIN_SEGMENT_BLOCKS * BlockIterator.DEFAULT_BLOCK_ROWS;
    /** Enough to repay an update of the scatter. */
    private static final int MIN_ROWS = BlockIterator.DEFAULT_BLOCK_ROWS;
    /** 8 MiB. */
    private static final int CHUNK_VALUES = 1 << 20;

    private final Consumer<TrainingData> consumer;
    private Matrix x = Matrix.zeros(0, 0);
    private double[] y = {};
    private double[] weights = {};
    private int filled;

    /** The number of rows read, including those of weight 0. */
    private long sourceRowCount;
    /** The index in the source of the chunk's first row. */
    private long chunkSourceIndex;
    /** The number of rows of positive weight. */
    private long count;
    /** The sum of a hash of each row, which their order does not change. */
    private long fingerprint;

    private final int sampleCapacity;
    /** The index in the source of each row, while a sample could hold them all. */
    private final LongStream.Builder sourceIndices = LongStream.builder();

    private RebatchingSink(Consumer<TrainingData> consumer, int sampleCapacity) {
        this.sampleCapacity = sampleCapacity;
        this.consumer = consumer;
    }

    /** Replays the source to a consumer that keeps no chunk, and draws a sample of {@code sampleCapacity} ≥ 0 rows. */
    static RebatchingSink over(BatchSource source, Consumer<TrainingData> consumer, int sampleCapacity) {
        RebatchingSink pass = new RebatchingSink(consumer, sampleCapacity);
        try {
            source.replay(pass);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        pass.flush();
        return pass;
    }

    /** The index in the source of each row of positive weight, up to the size of the sample. Call it once. */
    long[] buildSourceIndices() {
        return sourceIndices.build().toArray();
    }

    /** The number of rows of positive weight. */
    long getRowCount() {
        return count;
    }

    void checkHasRows() {
        if (count == 0) {
            throw new IllegalArgumentException(
                    "the source has no rows with a weight above 0; it must have at least one");
        }
    }

    void checkRepeats(RebatchingSink first) {
        if (count != first.count || fingerprint != first.fingerprint) {
            throw new IllegalArgumentException("the source gave " + first.count + " rows, and on replay "
                    + (count == first.count ? "as many with other values" : count)
                    + "; make each replay start afresh and give the same rows");
        }
    }

    @Override
    public void accept(Matrix x, double[] y) {
        if (x.rows() > 0 || y.length > 0) {
            take(x.rows(), () -> TrainingData.of(x, y));
        }
    }

    @Override
    public void accept(Matrix x, double[] y, double[] weights) {
        if (x.rows() > 0 || y.length > 0 || weights.length > 0) {
            take(x.rows(), () -> TrainingData.of(x, y).withWeights(weights));
        }
    }

    /** Synchronized, since a source may read its parts on several threads. */
    private synchronized void take(int rowCount, Supplier<TrainingData> unchecked) {
        TrainingData batch = check(unchecked);
        Matrix rows = batch.x();
        int d = rows.columns();
        if (sourceRowCount == 0) {
            x = Matrix.zeros(Math.max(MIN_ROWS, Math.min(MAX_ROWS, CHUNK_VALUES / d)), d);
            y = new double[x.rows()];
            weights = new double[x.rows()];
        }
        for (int i = 0; i < rows.rows(); i++) {
            if (filled == 0) {
                chunkSourceIndex = sourceRowCount + batch.getSourceIndex(i);
            }
            // A sample also keeps up to 2d extreme rows.
            if (count < sampleCapacity + 2L * d) {
                sourceIndices.add(sourceRowCount + batch.getSourceIndex(i));
            }
            System.arraycopy(rows.array(), rows.offset() + i * d, x.array(), filled * d, d);
            y[filled] = batch.getTarget(i, 0);
            weights[filled] = batch.getWeight(i);
            fingerprint += hash(filled);
            count++;
            if (++filled == x.rows()) {
                flush();
            }
        }
        sourceRowCount += rowCount;
    }

    private TrainingData check(Supplier<TrainingData> unchecked) {
        try {
            TrainingData batch = unchecked.get();
            if (sourceRowCount > 0) {
                Checks.requireSize("x", batch.x().columns(), x.columns(), "columns");
            }
            return batch;
        } catch (IllegalArgumentException e) {
            throw countingFrom(sourceRowCount, e);
        }
    }

    private synchronized void flush() {
        int n = filled;
        filled = 0;
        try {
            if (n > 0) {
                consumer.accept(
                        TrainingData.of(x.rowRange(0, n), Arrays.copyOf(y, n)).withWeights(Arrays.copyOf(weights, n)));
            }
        } catch (IllegalArgumentException e) {
            throw countingFrom(chunkSourceIndex, e);
        }
    }

    private static IllegalArgumentException countingFrom(long row, IllegalArgumentException e) {
        return new IllegalArgumentException("counting from row " + row + " of the source, " + e.getMessage(), e);
    }

    private long hash(int row) {
        long hash = stir(stir(0, y[row]), weights[row]);
        for (int j = 0; j < x.columns(); j++) {
            hash = stir(hash, x.get(row, j));
        }
        return RandomStream.mix(hash);
    }

    private static long stir(long hash, double value) {
        return Long.rotateLeft((hash ^ Double.doubleToRawLongBits(value)) * 0x9e3779b97f4a7c15L, 31);
    }
}
