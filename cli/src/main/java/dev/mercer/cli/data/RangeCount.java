package dev.mercer.cli.data;

import dev.mercer.cli.output.Text;
import dev.mercer.features.InputRange;
import dev.mercer.io.InputField;
import dev.mercer.io.Schema;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Counts the rows that lie outside a model's training range, in all and by column. */
public final class RangeCount {
    private final List<String> names;
    private final double[] lowest;
    private final double[] highest;
    private final long[] byColumn;
    private long rows;
    private long outside;

    /** The range has the schema's columns. A category is never outside it, even if its target mean is. */
    public RangeCount(InputRange range, Schema schema) {
        this.names = schema.columns();
        this.lowest = range.lowest();
        this.highest = range.highest();
        this.byColumn = new long[lowest.length];
        int offset = 0;
        for (InputField field : schema.fields()) {
            if (field.categoryValues().isPresent()) {
                Arrays.fill(lowest, offset, offset + field.width(), Double.NEGATIVE_INFINITY);
                Arrays.fill(highest, offset, offset + field.width(), Double.POSITIVE_INFINITY);
            }
            offset += field.width();
        }
    }

    /** Counts one row. */
    public void add(double[] row) {
        boolean any = false;
        for (int j = 0; j < row.length; j++) {
            if (row[j] < lowest[j] || row[j] > highest[j]) {
                byColumn[j]++;
                any = true;
            }
        }
        rows++;
        outside += any ? 1 : 0;
    }

    @Override
    public String toString() {
        List<String> columns = IntStream.range(0, byColumn.length)
                .filter(j -> byColumn[j] > 0)
                .boxed()
                .sorted(Comparator.comparingLong(j -> -byColumn[j]))
                .map(j -> String.format(Locale.ROOT, "%s: %,d", names.get(j), byColumn[j]))
                .toList();
        return String.format(Locale.ROOT, "%,d of %s lay outside the training range", outside, Text.count(rows, "row"))
                + (columns.isEmpty() ? "" : " (" + Text.listed(columns) + ")");
    }
}
