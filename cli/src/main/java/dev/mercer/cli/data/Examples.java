package dev.mercer.cli.data;

import dev.mercer.evaluation.Validation;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import java.util.Optional;

/**
 * A table as a model sees it, in time order if it has a time column.
 *
 * @param description a sentence that tells the user what was read
 * @param inputs the rows, as the schema encodes them
 * @param target one column of numbers, or of indices among the schema's classes
 * @param validation the folds of a search within the training rows; empty if the tuner is to choose them
 */
public record Examples(
        String description,
        Schema schema,
        Matrix inputs,
        Matrix target,
        Optional<Matrix> weights,
        Optional<Validation> validation,
        Remarks remarks) {
    /** Unweighted rows that need no encoding, as generated ones are. */
    public Examples(String description, Schema schema, Matrix inputs, Matrix target) {
        this(description, schema, inputs, target, Optional.empty(), Optional.empty(), Remarks.NONE);
    }

    /** Whether the target is a class. */
    public boolean classifies() {
        return !schema.classes().isEmpty();
    }

    /** Returns the weight of a row, which is 1 if there is no weight column. */
    public double getWeight(int row) {
        return weights.isPresent() ? weights.get().get(row, 0) : 1;
    }

    /** The class of each row. */
    public int[] labels() {
        return Arrays.stream(target.column(0)).mapToInt(label -> (int) label).toArray();
    }
}
