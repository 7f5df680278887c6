package dev.mercer.io;

import static dev.mercer.io.FieldText.formatList;

import dev.mercer.features.Fitted;
import dev.mercer.internal.Checks;
import dev.mercer.model.RidgeClassifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.RandomAccess;

/**
 * What a model's columns mean: its inputs in order, and perhaps its target's name and its class labels. Immutable and
 * thread-safe. Each input is an {@link InputField}, which defines its columns and its treatment of missing and new values.
 *
 * <pre>{@code
 * Schema schema = Schema.of("size", "venue").withCategories("venue", List.of("lit", "dark"));
 * double[] row = schema.encode(Map.of("size", 250, "venue", "dark"));   // {250, 0, 1}
 * schema.encodeField("size", 300, row);                                 // {300, 0, 1}
 * }</pre>
 *
 * <p>{@code encodeInto} and {@code encodeField} allocate nothing for numbers, plain decimal text of up to 15 digits,
 * missing values, and categories passed as a string, number, boolean or enum constant. A new numeric category, or text
 * that needs stripping or Unicode normalization, may allocate. After an exception the row is partly written.
 */
public final class Schema {
    private final List<InputField> fields;
    private final List<String> inputs;
    private final Map<String, Integer> inputIndices;
    /** The index of each input's first column, and then the width. */
    private final int[] offsets;

    private final Optional<String> target;
    private final List<String> classes;

    private Schema(List<InputField> fields, Optional<String> target, List<String> classes) {
        this.fields = List.copyOf(fields);
        this.inputs = this.fields.stream().map(InputField::name).toList();
        this.inputIndices = CategoryIndex.indexNames("inputs", inputs);
        this.offsets = new int[inputs.size() + 1];
        for (int i = 0; i < inputs.size(); i++) {
            offsets[i + 1] = offsets[i] + this.fields.get(i).width();
        }
        this.target = target;
        this.classes = classes;
    }

    /** Numeric inputs with these names: at least one, and all different. */
    public static Schema of(String... inputs) {
        return of(List.of(inputs));
    }

    /** As {@link #of(String...)}. */
    public static Schema of(List<String> inputs) {
        return ofFields(inputs.stream().map(InputField::ofNumber).toList());
    }

    /** Inputs with these names, of which those in the map have its categories and the rest are numeric. */
    public static Schema of(List<String> inputs, Map<String, List<String>> categories) {
        Schema numeric = of(inputs);
        List<InputField> fields = new ArrayList<>(numeric.fields);
        categories.forEach((name, levels) -> fields.set(numeric.indexOf(name), InputField.ofCategories(name, levels)));
        return ofFields(fields);
    }

    /** These inputs: at least one, and all with different names. */
    public static Schema ofFields(List<InputField> fields) {
        return new Schema(fields, Optional.empty(), List.of());
    }

    /** This schema, with one of its inputs taking these categories: at least one, and all different. */
    public Schema withCategories(String input, List<String> categories) {
        return withField(InputField.ofCategories(input, categories));
    }

    /** This schema, with the field replacing the input of the same name. */
    public Schema withField(InputField field) {
        List<InputField> replaced = new ArrayList<>(fields);
        replaced.set(indexOf(field.name()), field);
        return new Schema(replaced, target, classes);
    }

    /** This schema, with the name of what the model predicts. */
    public Schema withTarget(String name) {
        return new Schema(fields, Optional.of(name), classes);
    }

    /** This schema, with a different label for each of a classifier's classes 0, 1, 2… */
    public Schema withClasses(List<String> labels) {
        List<String> copy = List.copyOf(labels);
        CategoryIndex.indexNames("class labels", copy);
        return new Schema(fields, target, copy);
    }

    /** The names of a record's fields, in order. */
    public List<String> inputs() {
        return inputs;
    }

    /** The inputs, in the order of their columns. */
    public List<InputField> fields() {
        return fields;
    }

    /** The input with this name. */
    public InputField field(String input) {
        return fields.get(indexOf(input));
    }

    /** The categories of an input, in order. Empty if it is numeric. */
    public List<String> categories(String input) {
        return field(input).categories();
    }

    /** The name of what the model predicts. */
    public Optional<String> target() {
        return target;
    }

    /** The class labels, or none. {@code classes().get(classifier.predict(row))} names a prediction. */
    public List<String> classes() {
        return classes;
    }

    /** The number of columns in an encoded row. */
    public int width() {
        return offsets[fields.size()];
    }

    /** A name for each column of an encoded row: {@code size} for a number, and {@code venue=dark} for a category. */
    public List<String> columns() {
        return fields.stream().flatMap(field -> field.columns().stream()).toList();
    }

    /** The row for a record whose fields are found by name, as {@link #encode(List)}. Other fields are ignored. */
    public double[] encode(Map<String, ?> record) {
        double[] row = new double[width()];
        encodeInto(record, row);
        return row;
    }

    /**
     * Encodes a record as a new row.
     *
     * @param values a value for each input, in order, or null where it is missing. A number is a {@link Number}, or text
     *     such as {@code -1.5e3} in any locale. A category is any object whose {@code toString()} is one of the input's,
     *     or else is {@linkplain InputField#normalizeCategory equivalent} to exactly one
     * @return a row of {@link #width()} columns
     * @throws IllegalArgumentException for an invalid number, or a missing value or new category that its input rejects
     */
    public double[] encode(List<?> values) {
        double[] row = new double[width()];
        encodeInto(values, row);
        return row;
    }

    /** As {@link #encode(Map)}, into an array of length {@link #width()}. */
    public void encodeInto(Map<String, ?> record, double[] out) {
        checkWidth(out.length);
        for (int i = 0; i < fields.size(); i++) {
            writeValue(i, record.get(inputs.get(i)), out);
        }
    }

    /** As {@link #encodeInto(Map, double[])}, rounded to float32. */
    public void encodeInto(Map<String, ?> record, float[] out) {
        checkWidth(out.length);
        for (int i = 0; i < fields.size(); i++) {
            writeValue(i, record.get(inputs.get(i)), out);
        }
    }

    /** As {@link #encode(List)}, into an array of length {@link #width()}. */
    public void encodeInto(List<?> values, double[] out) {
        List<?> record = checkRecord(values, out.length);
        for (int i = 0; i < fields.size(); i++) {
            writeValue(i, record.get(i), out);
        }
    }

    /** As {@link #encodeInto(List, double[])}, rounded to float32. */
    public void encodeInto(List<?> values, float[] out) {
        List<?> record = checkRecord(values, out.length);
        for (int i = 0; i < fields.size(); i++) {
            writeValue(i, record.get(i), out);
        }
    }

    /** Sets one input's columns in a row of length {@link #width()}, without boxing. NaN is a missing value. */
    public void encodeField(String input, double value, double[] out) {
        checkWidth(out.length);
        int i = indexOf(input);
        fields.get(i).encodeInto(value, out, offsets[i]);
    }

    /** As {@link #encodeField(String, double, double[])}, rounded to float32. */
    public void encodeField(String input, double value, float[] out) {
        checkWidth(out.length);
        int i = indexOf(input);
        fields.get(i).writeColumns(fields.get(i).resolveNumber(value), out, offsets[i]);
    }

    /** Sets one input's columns in a row of length {@link #width()}, from a value as in {@link #encode(List)}. */
    public void encodeField(String input, Object value, double[] out) {
        checkWidth(out.length);
        writeValue(indexOf(input), value, out);
    }

    /** As {@link #encodeField(String, Object, double[])}, rounded to float32. */
    public void encodeField(String input, Object value, float[] out) {
        checkWidth(out.length);
        writeValue(indexOf(input), value, out);
    }

    /**
     * Checks that rows built by another schema suit this one's model: the same inputs, categories, columns and category
     * values, all in the same order. Replacements of missing and new values, targets and class labels are not compared.
     *
     * @throws IllegalArgumentException that names the first difference
     */
    public void checkInputs(Schema expected) {
        checkSame("input", inputs, expected.inputs);
        for (InputField field : fields) {
            InputField other = expected.field(field.name());
            checkSame("'" + field.name() + "' category", field.categories(), other.categories());
            checkSame("'" + field.name() + "' column", field.columns(), other.columns());
            checkSame(
                    "'" + field.name() + "' value row",
                    SchemaFormat.formatValues(field),
                    SchemaFormat.formatValues(other));
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Schema that
                && fields.equals(that.fields)
                && target.equals(that.target)
                && classes.equals(that.classes);
    }

    @Override
    public int hashCode() {
        return Objects.hash(fields, target, classes);
    }

    @Override
    public String toString() {
        return "columns " + formatList(columns())
                + target.map(name -> "; target '" + name + "'").orElse("")
                + (classes.isEmpty() ? "" : "; classes " + formatList(classes));
    }

    /** Returns this schema, if it describes the model's rows and names all of its classes. */
    Schema checkSuits(Fitted fitted) {
        Checks.requireSize("the schema", width(), fitted.inputs(), "columns, counting one for each category");
        if (fitted instanceof RidgeClassifier classifier && !classes.isEmpty()) {
            for (int label : classifier.classes()) {
                if (label < 0 || label >= classes.size()) {
                    throw new IllegalArgumentException("the classifier has the class " + label
                            + ", but the schema labels the classes 0 to " + (classes.size() - 1) + "; label them all");
                }
            }
        }
        return this;
    }

    private void writeValue(int input, Object value, double[] out) {
        fields.get(input).encodeInto(value, out, offsets[input]);
    }

    private void writeValue(int input, Object value, float[] out) {
        InputField field = fields.get(input);
        field.writeColumns(field.resolveValue(value), out, offsets[input]);
    }

    /** Returns the values in a list with constant-time access, since an iterator would be an allocation. */
    private List<?> checkRecord(List<?> values, int outLength) {
        Checks.requireSize("the record", values.size(), fields.size(), "fields");
        checkWidth(outLength);
        return values instanceof RandomAccess ? values : new ArrayList<>(values);
    }

    private void checkWidth(int outLength) {
        Checks.requireSize("out", outLength, width(), "columns");
    }

    private int indexOf(String input) {
        Integer index = inputIndices.get(input);
        if (index == null) {
            throw new IllegalArgumentException("there is no input '" + input + "'; give one of " + formatList(inputs));
        }
        return index;
    }

    private static void checkSame(String description, List<String> actual, List<String> expected) {
        for (int i = 0; i < Math.max(actual.size(), expected.size()); i++) {
            String found = i < actual.size() ? "'" + actual.get(i) + "'" : "absent";
            String required = i < expected.size() ? "'" + expected.get(i) + "'" : "none";
            if (!found.equals(required)) {
                throw new IllegalArgumentException("the model's " + description + " " + i + " is " + found + " where "
                        + required + " was expected; its order is " + formatList(actual));
            }
        }
    }
}
