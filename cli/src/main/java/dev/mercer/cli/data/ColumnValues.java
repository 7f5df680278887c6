package dev.mercer.cli.data;

import java.util.Arrays;
import java.util.List;

/**
 * The cells of one input column.
 *
 * @param values for each row, its number or the index of its category, or NaN if the cell is missing
 * @param categories empty for a numeric column
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or hashed
record ColumnValues(String name, double[] values, List<String> categories) {
    ColumnValues selectRows(int[] rows) {
        return new ColumnValues(name, select(values, rows), categories);
    }

    static double[] select(double[] values, int[] rows) {
        return Arrays.stream(rows).mapToDouble(i -> values[i]).toArray();
    }

    /** Returns the category of a row, or null if it is missing. */
    String getCategory(int row) {
        return Double.isNaN(values[row]) ? null : categories.get((int) values[row]);
    }
}
