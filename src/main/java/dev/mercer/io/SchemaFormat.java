package dev.mercer.io;

import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A schema, which lies wholly in the manifest so that it can be read without the arrays. */
final class SchemaFormat {
    /** The first format version with encodings other than plain numbers and one-hot categories. */
    private static final int ENCODING_VERSION = 2;

    private SchemaFormat() {}

    static void write(Section root, Schema schema) {
        Section out = root.child("schema");
        out.put("inputs", schema.inputs());
        for (int i = 0; i < schema.fields().size(); i++) {
            writeField(out, i, schema.fields().get(i));
            if (hasVersion2Keys(out, i)) {
                out.archive().raiseVersion(ENCODING_VERSION);
            }
        }
        schema.target().ifPresent(name -> out.put("target", name));
        if (!schema.classes().isEmpty()) {
            out.put("classes", schema.classes());
        }
    }

    static Optional<Schema> read(Section root) {
        Section in = root.child("schema");
        if (!in.has("inputs")) {
            return Optional.empty();
        }
        List<InputField> fields = new ArrayList<>();
        for (String name : in.list("inputs")) {
            fields.add(readField(in, fields.size(), name));
        }
        Schema schema = Schema.ofFields(fields);
        schema = in.has("target") ? schema.withTarget(in.text("target")) : schema;
        return Optional.of(in.has("classes") ? schema.withClasses(in.list("classes")) : schema);
    }

    /** Returns each row of the field's category values as text; an empty list if it has none. */
    static List<String> formatValues(InputField field) {
        return field.categoryValues().stream()
                .flatMap(values -> Arrays.stream(values.toArray()))
                .map(row -> Arrays.stream(row).mapToObj(Double::toString).collect(Collectors.joining(" ")))
                .toList();
    }

    private static void writeField(Section out, int i, InputField field) {
        if (!field.categories().isEmpty()) {
            out.put("categories" + i, field.categories());
        }
        field.fill().ifPresent(value -> out.put("fill" + i, value));
        if (field.hasMissingIndicator()) {
            out.put("indicator" + i, 1);
        }
        field.missingCategory().ifPresent(category -> out.put("missing" + i, category));
        field.pooledCategory().ifPresent(category -> out.put("pooled" + i, category));
        if (field.categoryValues().isPresent()) {
            out.put("values" + i, formatValues(field));
        }
    }

    private static InputField readField(Section in, int i, String name) {
        InputField field = in.has("categories" + i)
                ? InputField.ofCategories(name, in.list("categories" + i))
                : InputField.ofNumber(name);
        if (hasVersion2Keys(in, i) && in.archive().getVersion() < ENCODING_VERSION) {
            throw new IllegalArgumentException("it has format version "
                    + in.archive().getVersion() + ", but the encoding of '" + name + "' requires version "
                    + ENCODING_VERSION);
        }
        field = in.has("fill" + i) ? field.withFill(in.number("fill" + i)) : field;
        field = in.has("indicator" + i) && in.count("indicator" + i) > 0 ? field.withMissingIndicator() : field;
        field = in.has("missing" + i) ? field.withMissingCategory(in.text("missing" + i)) : field;
        field = in.has("pooled" + i) ? field.withPooledCategory(in.text("pooled" + i)) : field;
        return in.has("values" + i) ? field.withCategoryValues(readValues(in, "values" + i)) : field;
    }

    private static Matrix readValues(Section in, String key) {
        List<double[]> rows = new ArrayList<>();
        for (int i = 0, count = in.count(key); i < count; i++) {
            rows.add(in.parsed(
                    key + "." + i,
                    "a list of numbers",
                    text -> Arrays.stream(text.split(" ", -1))
                            .mapToDouble(Double::parseDouble)
                            .toArray()));
        }
        return Matrix.of(rows.toArray(double[][]::new));
    }

    private static boolean hasVersion2Keys(Section section, int i) {
        return Stream.of("fill", "indicator", "missing", "pooled", "values").anyMatch(key -> section.has(key + i));
    }
}
