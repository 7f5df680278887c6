package dev.mercer.features.landmarks;

import java.util.function.IntConsumer;

/**
 * The running minimum and maximum of each of d columns, for samples that keep the first row to attain each. A column that
 * is rarely nonzero is a whole direction to a linear kernel, and a uniform sample may miss it.
 */
public final class ColumnExtremes {
    private final double[] minima;
    private final double[] maxima;

    /** Starts from the first row, which attains all 2d extremes. */
    public ColumnExtremes(double[] firstRow) {
        minima = firstRow.clone();
        maxima = firstRow.clone();
    }

    /** Adds the row at {@code offset}. The listener receives j for a new minimum of column j, and d + j for a maximum. */
    public void addRow(double[] values, int offset, IntConsumer listener) {
        for (int j = 0; j < minima.length; j++) {
            double value = values[offset + j];
            if (value < minima[j]) {
                minima[j] = value;
                listener.accept(j);
            } else if (value > maxima[j]) {
                maxima[j] = value;
                listener.accept(minima.length + j);
            }
        }
    }
}
