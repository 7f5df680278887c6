package dev.mercer.cli.data;

import dev.mercer.linalg.Matrix;
import java.util.stream.IntStream;

/** Systematic samples of rows. They bound the cost of a measurement on a large file. */
public final class RowSampler {
    private static final double GOLDEN_FRACTION = (Math.sqrt(5) - 1) / 2;

    private RowSampler() {}

    /**
     * Returns at most {@code maxCount} of the indices, one from each of as many equal segments. The offset in the segment
     * advances by the golden ratio, since a fixed stride would see only a few hours of an hourly series.
     */
    public static int[] sampleIndices(int[] indices, int maxCount) {
        if (indices.length <= maxCount) {
            return indices;
        }
        return IntStream.range(0, maxCount)
                .map(i -> {
                    int start = (int) ((long) i * indices.length / maxCount);
                    int end = (int) ((i + 1L) * indices.length / maxCount);
                    return indices[start + (int) (i * GOLDEN_FRACTION % 1 * (end - start))];
                })
                .toArray();
    }

    /** Returns a copy of the rows that {@link #sampleIndices} selects. */
    public static Matrix sampleRows(Matrix x, int maxCount) {
        return x.selectRows(sampleIndices(IntStream.range(0, x.rows()).toArray(), maxCount));
    }
}
