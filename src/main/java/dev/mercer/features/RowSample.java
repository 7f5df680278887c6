package dev.mercer.features;

import dev.mercer.features.landmarks.ColumnExtremes;
import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;

/**
 * A bounded sample of any number of rows, for {@link FeatureSpec#fit(Matrix, ColumnSummary)}. Mutable, and not
 * thread-safe. A call that is refused changes nothing.
 *
 * <p>Each row draws a uniform key, and the rows with the least keys stay. That is a uniform sample without replacement,
 * which does not depend on how the rows were cut into batches, and samples of separate parts merge into a uniform
 * sample of the whole. The up to 2d rows where a column is first least or greatest stay as well: a column that is rarely
 * anything but zero is a whole direction to a linear kernel, and a uniform sample may miss it.
 */
public final class RowSample {
    /** The most landmarks that a map may have, so that no rule runs short of rows. */
    public static final int DEFAULT_CAPACITY = Landmarks.MAX_LANDMARKS;

    private final int capacity;
    private final RandomStream random;
    /** The greatest key is at the head. */
    private final Queue<Member> drawn = new PriorityQueue<>(Comparator.comparingDouble((Member member) -> -member.key));

    private ColumnExtremes extremes;
    /** The rows with each column's minimum, then those with each maximum. */
    private Member[] extremeRows = {};

    private int columns;
    private long arrivals;

    private RowSample(int capacity, long seed) {
        this.capacity = Checks.requirePositive("the sample's capacity", capacity);
        this.random = new RandomStream(seed);
    }

    /** An empty sample that will draw up to {@code capacity} rows. Give samples that will merge different seeds. */
    public static RowSample of(int capacity, long seed) {
        return new RowSample(capacity, seed);
    }

    /** The sample with these {@link #rows()} and {@link #keys()}. The seed is for rows added later: give a new one. */
    public static RowSample of(int capacity, long seed, Matrix rows, double[] keys) {
        RowSample sample = new RowSample(capacity, seed);
        MatrixChecks.requireFiniteNonEmpty("rows", rows);
        Checks.requireSize("keys", keys.length, rows.rows(), "values");
        for (int i = 0; i < keys.length; i++) {
            sample.offer(rows.row(i), Checks.requireFraction("keys[" + i + "]", keys[i]));
        }
        return sample;
    }

    /** Offers each row of x, in O(d) time, and returns this. */
    public RowSample add(Matrix x) {
        MatrixChecks.requireFiniteNonEmpty("x", x, arrivals == 0 ? x.columns() : columns);
        for (int i = 0; i < x.rows(); i++) {
            offer(x.row(i), random.uniform());
        }
        return this;
    }

    /** Takes in a sample of the same capacity, as if its rows had come after these, and returns this. */
    public RowSample merge(RowSample other) {
        Checks.requireSize("the other sample", other.capacity, capacity, "places");
        if (arrivals > 0 && other.arrivals > 0) {
            Checks.requireSize("the other sample", other.columns, columns, "columns");
        }
        other.members().forEach(member -> offer(member.row, member.key));
        return this;
    }

    /** The number of rows that are drawn uniformly, once there are as many. */
    public int capacity() {
        return capacity;
    }

    /** The rows, in the order in which they came. Up to {@link #capacity()} rows, these are all of them. */
    public Matrix rows() {
        double[][] rows = members().stream().map(member -> member.row).toArray(double[][]::new);
        return rows.length == 0 ? Matrix.zeros(0, 0) : Matrix.of(rows);
    }

    /** The key of each of the {@link #rows()}, from 0 to below 1. */
    public double[] keys() {
        return members().stream().mapToDouble(member -> member.key).toArray();
    }

    private void offer(double[] row, double key) {
        Member member = new Member(row, key, arrivals++);
        if (member.arrival == 0) {
            columns = row.length;
            extremes = new ColumnExtremes(row);
            extremeRows = new Member[2 * columns];
            Arrays.fill(extremeRows, member);
        }
        extremes.addRow(row, 0, extreme -> extremeRows[extreme] = member);
        if (drawn.size() == capacity && key < drawn.element().key) {
            drawn.remove();
        }
        if (drawn.size() < capacity) {
            drawn.add(member);
        }
    }

    private List<Member> members() {
        return Stream.concat(drawn.stream(), Arrays.stream(extremeRows))
                .distinct()
                .sorted(Comparator.comparingLong(member -> member.arrival))
                .toList();
    }

    @SuppressWarnings("ArrayRecordComponent") // members that are equal share one array
    private record Member(double[] row, double key, long arrival) {}
}
