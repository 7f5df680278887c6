package dev.mercer.cli.data;

import dev.mercer.cli.data.FieldLearner.Learned;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.Validation;
import dev.mercer.io.InputField;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Learns a {@link Schema} from a table's training rows, and encodes the rows with it.
 *
 * <p>Target means must not see the targets that validate a model. With them the validation is therefore one split, which
 * is made here: the validation rows follow the other training rows, and are encoded from those alone.
 */
public final class TableEncoder {
    private static final double VALIDATION_FRACTION = 0.25;

    private final Table table;
    private final List<Learned> learned;
    private final List<String> notes;
    /** The training rows in the order of the result. Those from {@link #fitCount} validate target means. */
    private int[] trainingRows;

    private int fitCount;
    private Optional<Validation> validation;

    /**
     * What the schema accepts even if no training row has it.
     *
     * @param missing a missing value, as the median or the most frequent category
     * @param unseen a new category, as the most frequent one
     */
    public record Tolerance(boolean missing, boolean unseen) {}

    private TableEncoder(Table table, int[] trainingRows, Optional<Validation> validation, Tolerance tolerance) {
        FieldLearner learner = new FieldLearner(table, trainingRows, tolerance);
        this.table = table;
        this.learned = table.inputs.stream().map(learner::learnField).toList();
        this.notes = new ArrayList<>(table.remarks.notes());
        this.notes.addAll(learner.getNotes());
        if (table.getClasses().isEmpty() && isBinary(table.target.values())) {
            notes.add("The target is 0 or 1 and is fitted as a number; --classify fits class probabilities instead.");
        }
        this.trainingRows = trainingRows;
        this.validation = validation;
        if (learned.stream().anyMatch(input -> input.means().isPresent())) {
            separateValidationRows();
        }
    }

    /** Encodes all rows for training. {@code validation} is empty if the tuner may choose the folds. */
    public static Examples encodeAll(Table table, Optional<Validation> validation, Tolerance tolerance) {
        int[] rows = IntStream.range(0, table.getRowCount()).toArray();
        return new TableEncoder(table, rows, validation, tolerance).encodeRows(new int[0]);
    }

    /** Encodes the split's training rows and then its held-out rows, which influence nothing and are never rejected. */
    public static Examples encodeSplit(Table table, Holdout split) {
        int[] rows = split.trainingIndices();
        Optional<Validation> validation = table.getTimeBoundaries().map(times -> times.createValidation(rows.length));
        return new TableEncoder(table, rows, validation, new Tolerance(true, true)).encodeRows(split.heldOutIndices());
    }

    private void separateValidationRows() {
        int[] rows = trainingRows;
        Holdout split = table.splitRows(rows, VALIDATION_FRACTION, validation);
        boolean[] validates = new boolean[rows.length];
        Set<Long> validationHashes = Arrays.stream(split.heldOutIndices())
                .mapToObj(i -> table.hashInputs(rows[i]))
                .collect(Collectors.toSet());
        // A row in neither part is a copy, and joins its original.
        for (int i = 0; i < rows.length; i++) {
            validates[i] = validationHashes.contains(table.hashInputs(rows[i]));
        }
        for (int i : split.trainingIndices()) {
            validates[i] = false;
        }
        int[] fitPositions =
                IntStream.range(0, rows.length).filter(i -> !validates[i]).toArray();
        fitCount = fitPositions.length;
        trainingRows = IntStream.concat(
                        Arrays.stream(fitPositions),
                        IntStream.range(0, rows.length).filter(i -> validates[i]))
                .map(i -> rows[i])
                .toArray();
        validation = Optional.of(Validation.last(TimeBoundaries.computeFraction(fitCount, rows.length)));
        if (split.validation().isStratified()) {
            notes.add("The order of the rows follows the target, so the validation rows are a stratified sample.");
        }
        if (split.validation().isShuffled()) {
            notes.add("Target means need a single validation split, so one random fold was moved to the end.");
        }
    }

    private Examples encodeRows(int[] heldOutRows) {
        int[] order = IntStream.concat(Arrays.stream(trainingRows), Arrays.stream(heldOutRows))
                .toArray();
        Schema schema =
                Schema.ofFields(learned.stream().map(Learned::field).toList()).withTarget(table.target.name());
        Matrix x = Matrix.zeros(order.length, schema.width());
        int offset = 0;
        for (int j = 0; j < learned.size(); j++) {
            Learned input = learned.get(j);
            encodeColumn(input.field(), table.inputs.get(j), order, x, offset);
            if (input.means().isPresent()) {
                input.means().get().writeCrossFitted(x, offset, order, fitCount, trainingRows.length);
            }
            offset += input.field().width();
        }
        return new Examples(
                table.description,
                table.getClasses().isEmpty() ? schema : schema.withClasses(table.getClasses()),
                x,
                selectColumn(table.target.values(), order),
                table.weights.map(weights -> selectColumn(weights, order)),
                validation,
                new Remarks(List.copyOf(notes), table.remarks.warnings(), table.remarks.omittedColumns()));
    }

    private static boolean isBinary(double[] targets) {
        return Arrays.stream(targets).allMatch(y -> y == 0 || y == 1)
                && Arrays.stream(targets).anyMatch(y -> y != targets[0]);
    }

    private static void encodeColumn(InputField field, ColumnValues column, int[] order, Matrix x, int offset) {
        boolean numeric = column.categories().isEmpty();
        for (int i = 0; i < order.length; i++) {
            if (numeric) {
                field.encodeInto(column.values()[order[i]], x.array(), i * x.columns() + offset);
            } else {
                field.encodeInto(column.getCategory(order[i]), x.array(), i * x.columns() + offset);
            }
        }
    }

    private static Matrix selectColumn(double[] values, int[] rows) {
        return Matrix.wrap(ColumnValues.select(values, rows), rows.length, 1);
    }
}
