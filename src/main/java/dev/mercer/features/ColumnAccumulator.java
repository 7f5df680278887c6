package dev.mercer.features;

import static dev.mercer.simd.ArrayOps.SUMMARY_ROWS;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.Checks;
import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;

/**
 * One pass over the rows, for each column's range and its sums of x − c and (x − c)² about a centre c. Several short rows
 * are taken as one long one, so that whole vectors serve any width: lane j belongs to column j mod d.
 */
final class ColumnAccumulator {
    private static final int LANES = 256;
    /** So many rows of any width make whole vectors. */
    private static final int ROW_GROUP = 8;

    /** Threads share out segments of at least so many values. Their number depends on the shape alone, as the sums then do. */
    private static final int SEGMENT = 1 << 20;

    private static final int MAX_SEGMENTS = 16;

    private int rows;
    private final int columns;
    private final double[] sums;
    private final double[] squares;
    private final double[] lowest;
    private final double[] highest;

    /** The centre lies within the rows' range. */
    static ColumnAccumulator of(Matrix x, double[] centre) {
        int n = x.rows();
        int size = n * x.columns();
        int height = IntMath.ceilDiv(n, Math.max(1, Math.min(MAX_SEGMENTS, size / SEGMENT)));
        ColumnAccumulator[] parts = new ColumnAccumulator[IntMath.ceilDiv(n, height)];
        Parallel.forEach(parts.length, Parallel.FLOPS_PER_ACCESS * size, () -> i -> {
            int top = i * height;
            parts[i] = new ColumnAccumulator(x.rowRange(top, top + Math.min(height, n - top)), centre);
        });
        for (int i = 1; i < parts.length; i++) {
            parts[0].add(parts[i]);
        }
        return parts[0];
    }

    private ColumnAccumulator(Matrix x, double[] centre) {
        rows = x.rows();
        columns = x.columns();
        int joined = columns > LANES / 2 ? 1 : ROW_GROUP * IntMath.ceilDiv(LANES / ROW_GROUP, columns);
        int n = columns * Math.min(joined, IntMath.ceilDiv(rows, SUMMARY_ROWS));
        double[] centres = repeat(centre, n);
        double[] laneSums = new double[n];
        double[] laneSquares = new double[n];
        double[] low = centres.clone();
        double[] high = centres.clone();
        // A band takes a row from each sixth of x: a core reads six long streams twice as fast as one.
        int apart = rows * columns / SUMMARY_ROWS / n * n;
        for (int at = x.offset(); at < x.offset() + apart; at += n) {
            OPS.summarize(n, x.array(), at, apart, centres, laneSums, laneSquares, low, high);
        }
        int at = x.offset() + SUMMARY_ROWS * apart;
        int end = x.offset() + rows * columns;
        if (at < end) {
            // Copies of the centre fill the last band, and count for nothing.
            double[] last = repeat(centre, Checks.arraySize(SUMMARY_ROWS, n));
            System.arraycopy(x.array(), at, last, 0, end - at);
            OPS.summarize(n, last, 0, n, centres, laneSums, laneSquares, low, high);
        }
        sums = gather(laneSums, Double::sum);
        squares = gather(laneSquares, Double::sum);
        lowest = gather(low, Math::min);
        highest = gather(high, Math::max);
    }

    private void add(ColumnAccumulator other) {
        rows += other.rows;
        for (int j = 0; j < columns; j++) {
            sums[j] += other.sums[j];
            squares[j] += other.squares[j];
            lowest[j] = Math.min(lowest[j], other.lowest[j]);
            highest[j] = Math.max(highest[j], other.highest[j]);
        }
    }

    /** The mean, less the centre. It is not finite if an entry is not. */
    double[] offset() {
        return Arrays.stream(sums).map(sum -> sum / rows).toArray();
    }

    InputRange range() {
        return InputRange.of(lowest, highest);
    }

    /** Σ (x − mean)² = Σ (x − c)² − n·(mean − c)². */
    double[] scatter() {
        double[] scatter = squares.clone();
        for (int j = 0; j < columns; j++) {
            if (Double.isFinite(squares[j])) {
                scatter[j] = Math.max(0, squares[j] - sums[j] * (sums[j] / rows));
            }
        }
        return scatter;
    }

    /** Whether that subtraction loses over six bits, as it does for a centre eight deviations from a column's mean. */
    boolean cancels() {
        for (int j = 0; j < columns; j++) {
            if (!(sums[j] * (sums[j] / rows) <= (1 - 0x1p-6) * squares[j] && Double.isFinite(squares[j]))) {
                return true;
            }
        }
        return false;
    }

    private static double[] repeat(double[] row, int length) {
        double[] lanes = new double[length];
        for (int j = 0; j < length; j += row.length) {
            System.arraycopy(row, 0, lanes, j, row.length);
        }
        return lanes;
    }

    private double[] gather(double[] lanes, DoubleBinaryOperator combine) {
        double[] row = Arrays.copyOf(lanes, columns);
        for (int first = columns; first < lanes.length; first += columns) {
            for (int j = 0; j < columns; j++) {
                row[j] = combine.applyAsDouble(row[j], lanes[first + j]);
            }
        }
        return row;
    }
}
