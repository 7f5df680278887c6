package dev.mercer.features.landmarks;

import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;

/** Rows that stand for the training rows. The factories draw them uniformly, and merge and count duplicates. */
final class WeightedRowSample {
    final Matrix rows;
    /** cᵢ, the number of rows that row i stands for. */
    final double[] counts;

    WeightedRowSample(Matrix rows, double[] counts) {
        this.rows = rows;
        this.counts = counts;
    }

    /**
     * Draws {@code size} rows, at least 2m, and goes on until 2m of them differ. So a sample of m rows or fewer holds
     * every different row of x.
     */
    static WeightedRowSample draw(Matrix x, Kernel kernel, int m, int size, RandomStream random) {
        DistinctRows distinct = new DistinctRows(x, kernel, size);
        fill(distinct, x.rows(), m, size, random);
        return new WeightedRowSample(distinct.rows(), distinct.counts());
    }

    /** Draws as {@link #draw} does, and adds the rows that attain the {@link ColumnExtremes}. */
    static WeightedRowSample drawWithExtremes(Matrix x, Kernel kernel, int m, int size, RandomStream random) {
        DistinctRows distinct = new DistinctRows(x, kernel, (int) Math.min(x.rows(), size + 2L * x.columns()));
        if (fill(distinct, x.rows(), m, size, random) < x.rows()) {
            for (int i : findExtremeRows(x)) {
                if (!distinct.isFull()) {
                    distinct.add(i);
                }
            }
        }
        return new WeightedRowSample(distinct.rows(), distinct.counts());
    }

    int size() {
        return counts.length;
    }

    /**
     * Returns the number of rows drawn. It may have to visit all n, so its order takes no memory: a counter goes through
     * a random bijection of the integers below a power of two, and those from n up are skipped.
     */
    private static int fill(DistinctRows distinct, int n, int m, int size, RandomStream random) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(n);
        long mask = (1L << bits) - 1;
        long[] keys = {random.nextLong(), random.nextLong(), random.nextLong(), random.nextLong()};
        int drawn = 0;
        for (long counter = 0; drawn < n && (drawn < size || distinct.size() < 2 * m); counter++) {
            long i = counter;
            for (long key : keys) {
                i = (i * (key | 1) + (key >>> 32)) & mask;
                i ^= i >>> ((bits + 1) / 2);
            }
            if (i < n) {
                distinct.add((int) i);
                drawn++;
            }
        }
        return drawn;
    }

    private static int[] findExtremeRows(Matrix x) {
        ColumnExtremes extremes = new ColumnExtremes(x.row(0));
        int[] rowIndices = new int[2 * x.columns()];
        for (int i = 1; i < x.rows(); i++) {
            int rowIndex = i;
            extremes.addRow(x.array(), x.offset() + i * x.columns(), extreme -> rowIndices[extreme] = rowIndex);
        }
        return rowIndices;
    }
}
