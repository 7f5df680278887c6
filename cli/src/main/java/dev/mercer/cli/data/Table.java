package dev.mercer.cli.data;

import dev.mercer.cli.model.Task;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.Validation;
import dev.mercer.linalg.Matrix;
import java.util.List;
import java.util.Optional;

/** The columns of a file before encoding, in time order if it has a time column. {@link TableEncoder} encodes them. */
public final class Table {
    /** Multiplying codes by about 0.618 of this prime, modulo it, keeps a grouped column from resembling a timestamp. */
    private static final int CODE_MODULUS = 16_777_213;

    private static final long CODE_MULTIPLIER = 10_368_888;

    final String description;
    final List<ColumnValues> inputs;
    /** Its categories are the classes, ascending. */
    final ColumnValues target;

    final Optional<double[]> weights;
    final Remarks remarks;
    private final Optional<TimeBoundaries> timeBoundaries;

    Table(
            String description,
            List<ColumnValues> inputs,
            ColumnValues target,
            Optional<double[]> weights,
            Optional<TimeBoundaries> timeBoundaries,
            Remarks remarks) {
        this.description = description;
        this.inputs = inputs;
        this.target = target;
        this.weights = weights;
        this.timeBoundaries = timeBoundaries;
        this.remarks = remarks;
    }

    /** Returns the number of rows. */
    public int getRowCount() {
        return target.values().length;
    }

    /** Returns the class labels, or none if the target is a number. */
    public List<String> getClasses() {
        return target.categories();
    }

    /** Returns the rows at which the time changes, if there is a time column. */
    public Optional<TimeBoundaries> getTimeBoundaries() {
        return timeBoundaries;
    }

    /**
     * Splits the listed rows by the rules of {@link Holdout}, before anything is learned from them. The result's indices
     * are positions in {@code rows}, and its matrices hold category codes, which are no input for a model.
     */
    public Holdout splitRows(int[] rows, double fraction, Optional<Validation> validation) {
        Matrix codes = Matrix.zeros(rows.length, inputs.size());
        for (int j = 0; j < inputs.size(); j++) {
            ColumnValues column = inputs.get(j);
            for (int i = 0; i < rows.length; i++) {
                double value = column.values()[rows[i]];
                if (!Double.isNaN(value)) {
                    boolean numeric = column.categories().isEmpty();
                    codes.set(i, j, numeric ? value : (double) (((long) value + 1) * CODE_MULTIPLIER % CODE_MODULUS));
                }
            }
        }
        Task task = getClasses().isEmpty() ? Task.REGRESSION : Task.CLASSIFICATION;
        return task.splitRows(fraction, validation, codes, ColumnValues.select(target.values(), rows));
    }

    /** Returns a hash of a row's inputs, rounded to float32 as copies may be. */
    long hashInputs(int row) {
        long hash = 0;
        for (ColumnValues column : inputs) {
            hash = hash * 0x9E3779B97F4A7C15L + Float.floatToIntBits((float) column.values()[row]);
        }
        return hash;
    }
}
