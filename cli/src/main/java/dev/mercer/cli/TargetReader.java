package dev.mercer.cli;

import dev.mercer.cli.Batches.Batch;
import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.csv.Row;
import dev.mercer.io.Schema;
import dev.mercer.model.RidgeClassifier;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/** Reads the target and the weight of a row for a saved model. The methods that take a {@link Row} are thread-safe. */
final class TargetReader {
    private final CsvReader reader;
    private final Column target;
    private final Optional<Column> weight;
    private final Schema schema;
    /** The classifier's labels, ascending; none in regression. */
    private final int[] classes;
    /** Present if the classes have names. Otherwise a label is the integer in the cell. */
    private final Optional<ClassLabels> namedClasses;

    TargetReader(CsvReader reader, SavedModel saved, Column target, Optional<Column> weight) {
        this.reader = reader;
        this.target = target;
        this.weight = weight;
        this.schema = saved.schema().withTarget(saved.schema().target().orElse(target.label()));
        this.classes = saved.fitted() instanceof RidgeClassifier classifier ? classifier.classes() : new int[0];
        this.namedClasses = classes.length == 0 || schema.classes().isEmpty()
                ? Optional.empty()
                : Optional.of(new ClassLabels(schema));
    }

    /** Whether the row lacks its target or its weight. */
    boolean isIncomplete(Row row) {
        return isTargetMissing(row) || (weight.isPresent() && row.isMissing(weight.get()));
    }

    /** Whether the row has a class that the classifier lacks. */
    boolean hasUnseen(Row row) {
        if (classes.length == 0 || isTargetMissing(row)) {
            return false;
        }
        double label = readTarget(row);
        return Double.isNaN(label) || Arrays.binarySearch(classes, (int) label) < 0;
    }

    /** Returns the row's weight, which is 1 without a weight column. */
    double readWeight(Row row) {
        double value = weight.isPresent() ? readNumber(row, weight.get()) : 1;
        if (value < 0) {
            throw row.fault(weight.get(), "is a negative weight; it must be 0 or more");
        }
        return value;
    }

    /** Returns the target or the class label. It is NaN for a name that the schema lacks: see {@link #resolveLabels}. */
    double readTarget(Row row) {
        if (namedClasses.isPresent()) {
            if (isTargetMissing(row)) {
                throw row.missing(target);
            }
            OptionalInt label = namedClasses.get().findSavedLabel(row.cell(target));
            return label.isPresent() ? label.getAsInt() : Double.NaN;
        }
        double value = readNumber(row, target);
        if (classes.length > 0 && value != (int) value) {
            throw row.fault(target, "is not an integer, as the model's class labels are; correct it");
        }
        return value;
    }

    /** Returns the class label of each row. Call it in the table's order, since it assigns the labels of new classes. */
    int[] resolveLabels(Batch batch) {
        int[] labels = new int[batch.rows().size()];
        for (int i = 0; i < labels.length; i++) {
            double label = batch.targets().get(i, 0);
            labels[i] = Double.isNaN(label)
                    ? namedClasses.orElseThrow().getNewLabel(batch.rows().get(i).cell(target))
                    : (int) label;
        }
        return labels;
    }

    /** Returns the model's schema, with a name for the target and with the new classes so far. */
    Schema getSchema() {
        return namedClasses.map(labels -> schema.withClasses(labels.getNames())).orElse(schema);
    }

    private double readNumber(Row row, Column column) {
        if (row.isMissing(column)) {
            throw row.missing(column);
        }
        return reader.number(row, column);
    }

    /** A class may have a name such as None. */
    private boolean isTargetMissing(Row row) {
        return row.isMissing(target)
                && (namedClasses.isEmpty()
                        || namedClasses.get().findSavedLabel(row.cell(target)).isEmpty());
    }
}
