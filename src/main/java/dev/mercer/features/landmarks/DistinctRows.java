package dev.mercer.features.landmarks;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.formula.KernelMetric;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;

/**
 * A set of rows of x that a kernel can tell apart, each with the number of times that it was offered. A duplicate would
 * waste a landmark, and so would a row that differs only in columns which the kernel does not read.
 */
final class DistinctRows {
    /** The room for copies grows by this factor, twice at most. So little is copied again, and little is left unused. */
    private static final int GROWTH = 8;

    private final Matrix x;
    private final int[] columns;
    /** An odd multiplier for each column. */
    private final long[] keys;

    /** Copies of the members. An offered row is copied first, which reads memory faster than hashing it would. */
    private Matrix rows;

    private final double[] counts;
    /** A hash table with linear probing, at most half full, of positions in {@link #rows} counted from 1. */
    private final int[] slots;

    private int size;

    DistinctRows(Matrix x, Kernel kernel, int capacity) {
        this.x = x;
        this.columns = new KernelMetric(kernel, x.columns()).columns();
        this.keys = new long[columns.length];
        Arrays.setAll(keys, k -> RandomStream.mix(k + 1L) | 1);
        this.counts = new double[Math.min(capacity, x.rows())];
        this.rows = Matrix.zeros(IntMath.ceilDiv(counts.length, GROWTH * GROWTH), x.columns());
        this.slots = new int[4 * Integer.highestOneBit(counts.length)];
    }

    /** Offers row i to a set that is not full, and tells whether it was new. */
    boolean add(int i) {
        int d = x.columns();
        if (size == rows.rows()) {
            Matrix larger = Matrix.zeros(Math.min(counts.length, GROWTH * size), d);
            System.arraycopy(rows.array(), 0, larger.array(), 0, size * d);
            rows = larger;
        }
        System.arraycopy(x.array(), x.offset() + i * d, rows.array(), size * d, d);
        int slot = hash(size * d) & (slots.length - 1);
        while (slots[slot] != 0 && !same(size * d, (slots[slot] - 1) * d)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        boolean isNew = slots[slot] == 0;
        if (isNew) {
            slots[slot] = ++size;
        }
        counts[slots[slot] - 1]++;
        return isNew;
    }

    int size() {
        return size;
    }

    boolean isFull() {
        return size == counts.length;
    }

    /** The rows, in the order of their first offers. */
    Matrix rows() {
        return rows.rowRange(0, size);
    }

    /** How often each was offered. */
    double[] counts() {
        return Arrays.copyOf(counts, size);
    }

    private int hash(int at) {
        double[] values = rows.array();
        long hash = 0;
        for (int k = 0; k < columns.length; k++) {
            // −0 becomes 0. Round numbers differ only in their high bits, which a product alone would lose.
            long bits = Double.doubleToRawLongBits(values[at + columns[k]] + 0.0);
            hash += (bits ^ (bits >>> 32)) * keys[k];
        }
        return (int) RandomStream.mix(hash);
    }

    private boolean same(int at, int otherAt) {
        double[] values = rows.array();
        for (int j : columns) {
            if (values[at + j] != values[otherAt + j]) {
                return false;
            }
        }
        return true;
    }
}
