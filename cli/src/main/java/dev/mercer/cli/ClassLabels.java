package dev.mercer.cli;

import dev.mercer.cli.csv.Row;
import dev.mercer.io.InputField;
import dev.mercer.io.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Maps the cells of a target column to the labels 0, 1, 2… of a schema's classes, and then of new classes. */
final class ClassLabels {
    /** The tuner's limit. More suggests the wrong column. */
    private static final int MAX_NEW_CLASSES = 1024;

    private final InputField savedClasses;
    private final Map<String, Integer> newLabels = new HashMap<>();
    private final List<String> names;

    ClassLabels(Schema schema) {
        names = new ArrayList<>(schema.classes());
        savedClasses = InputField.ofCategories("class", schema.classes());
    }

    /** Returns the label of one of the schema's classes, under any spelling of that category or, failing that, with a final period added or removed. Thread-safe. */
    OptionalInt findSavedLabel(String cell) {
        int label = savedClasses.findCategory(cell);
        if (label < 0) {
            label = savedClasses.findCategory(cell.endsWith(".") ? cell.substring(0, cell.length() - 1) : cell + ".");
        }
        return label < 0 ? OptionalInt.empty() : OptionalInt.of(label);
    }

    /** Returns the label of a class that the schema lacks. Labels are assigned in the order of the first calls. */
    int getNewLabel(String cell) {
        return newLabels.computeIfAbsent(InputField.normalizeCategory(cell), key -> {
            if (newLabels.size() == MAX_NEW_CLASSES) {
                throw new IllegalArgumentException("the target has more than " + MAX_NEW_CLASSES
                        + " classes that the model lacks, such as " + Row.quote(cell) + "; check --target");
            }
            names.add(cell);
            return names.size() - 1;
        });
    }

    /** Returns the name of each label: the schema's classes, and then the new ones. */
    List<String> getNames() {
        return List.copyOf(names);
    }
}
