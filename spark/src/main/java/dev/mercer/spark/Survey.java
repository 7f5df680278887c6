package dev.mercer.spark;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.InputRange;
import dev.mercer.features.RowSample;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.loss.RowBlock;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;

/**
 * The pass that a map is fitted from: the summary of all rows, and a sample of them.
 *
 * @param capacity the number of rows to sample, or 0 for none
 */
record Survey(VectorColumn column, int capacity, long seed) implements Aggregation<Survey.Part> {
    /** 1 GiB: the most values in a sample or in a map's frequencies, each of which travels as one array of bytes. */
    static final long MAX_VALUES = 1 << 27;

    /** Returns the most values in a sample, which also keeps the extreme rows of each column. */
    static long countSampleValues(int capacity, int columnCount) {
        return (capacity + 2L * columnCount) * columnCount;
    }

    record Part(ColumnSummary summary, Optional<RowSample> sample) {
        /** The sample, or else the first row. */
        Matrix rows() {
            return sample.map(RowSample::rows).orElseGet(() -> Matrix.of(new double[][] {summary.origin()}));
        }
    }

    Part over(Dataset<?> dataset) {
        return over(TrainingColumns.of(column).readBlocks(dataset));
    }

    @Override
    public Part gather(int partition, Iterator<RowBlock> blocks) {
        // Each partition has keys of its own, and the same ones on a retry.
        Optional<RowSample> sample = capacity == 0
                ? Optional.empty()
                : Optional.of(RowSample.of(capacity, Long.rotateLeft(seed, Integer.SIZE) + partition + 1));
        ColumnSummary summary = null;
        while (blocks.hasNext()) {
            Matrix x = blocks.next().getInputs();
            ColumnSummary added = ColumnSummary.of(x);
            summary = summary == null ? added : summary.merge(added);
            sample.ifPresent(drawn -> drawn.add(x));
        }
        return new Part(summary, sample);
    }

    @Override
    public Part merge(Part first, Part second) {
        return new Part(
                first.summary.merge(second.summary),
                first.sample.map(drawn -> drawn.merge(second.sample.orElseThrow())));
    }

    /** The count, the number of sampled rows, the summary's five arrays, the sampled rows and their keys. */
    @Override
    public byte[] pack(Part part) {
        ColumnSummary summary = part.summary;
        double[] keys = part.sample.map(RowSample::keys).orElse(new double[0]);
        List<double[]> arrays = List.of(
                summary.origin(),
                summary.offset(),
                summary.squares(),
                summary.range().lowest(),
                summary.range().highest(),
                part.sample.map(drawn -> drawn.rows().array()).orElse(new double[0]),
                keys);
        int values = arrays.stream().mapToInt(array -> array.length).sum();
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES + Integer.BYTES + values * Double.BYTES);
        DoubleBuffer out = bytes.putLong(summary.count()).putInt(keys.length).asDoubleBuffer();
        arrays.forEach(out::put);
        return bytes.array();
    }

    @Override
    public Part unpack(byte[] packed) {
        ByteBuffer bytes = ByteBuffer.wrap(packed);
        long count = bytes.getLong();
        int sampled = bytes.getInt();
        DoubleBuffer in = bytes.asDoubleBuffer();
        int d = column.size();
        ColumnSummary summary =
                ColumnSummary.of(count, take(in, d), take(in, d), take(in, d), InputRange.of(take(in, d), take(in, d)));
        if (sampled == 0) {
            return new Part(summary, Optional.empty());
        }
        Matrix rows = Matrix.wrap(take(in, sampled * d), sampled, d);
        return new Part(summary, Optional.of(RowSample.of(capacity, seed, rows, take(in, sampled))));
    }

    private static double[] take(DoubleBuffer in, int count) {
        double[] values = new double[count];
        in.get(values);
        return values;
    }
}
