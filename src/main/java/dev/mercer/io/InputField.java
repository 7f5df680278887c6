package dev.mercer.io;

import static dev.mercer.io.CategoryIndex.ABSENT;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * One input of a {@link Schema}, and its encoding as columns. Immutable and thread-safe.
 *
 * <p>A number is one column, and categories are one-hot encoded. A missing value or a new category is rejected unless a
 * {@code with} method accepts it. A value is missing if it is null, NaN or a {@linkplain #isMissing token}, unless it
 * is one of the categories.
 *
 * <pre>{@code
 * InputField size = InputField.ofNumber("size").withFill(100).withMissingIndicator();
 * InputField venue = InputField.ofCategories("venue", List.of("lit", "dark", "other")).withPooledCategory("other");
 * Schema.ofFields(List.of(size, venue)).encode(Map.of("venue", "auction"));   // {100, 1, 0, 0, 1}
 * }</pre>
 */
public final class InputField {
    private final String name;
    private final List<String> categories;
    /** Null for a number. */
    private final CategoryIndex index;
    /** The number, or the index of the category, that replaces a missing value. NaN if there is none. */
    private final double fill;

    private final boolean missingIndicator;
    private final int pooledIndex;
    /** A row for each category, in row-major order. Empty unless it replaces the one-hot encoding. */
    private final double[] table;

    private final int width;

    private InputField(
            String name,
            List<String> categories,
            CategoryIndex index,
            double fill,
            boolean missingIndicator,
            int pooledIndex,
            double[] table) {
        this.name = Objects.requireNonNull(name, "name");
        this.categories = categories;
        this.index = index;
        this.fill = fill;
        this.missingIndicator = missingIndicator;
        this.pooledIndex = pooledIndex;
        this.table = table;
        if (index == null) {
            this.width = missingIndicator ? 2 : 1;
        } else {
            this.width = table.length == 0 ? categories.size() : table.length / categories.size();
        }
    }

    /** Returns a numeric input. */
    public static InputField ofNumber(String name) {
        return new InputField(name, List.of(), null, Double.NaN, false, ABSENT, new double[0]);
    }

    /** Returns an input with these categories: at least one, and all different. */
    public static InputField ofCategories(String name, List<String> categories) {
        List<String> copy = List.copyOf(categories);
        CategoryIndex index = new CategoryIndex("categories of '" + name + "'", copy);
        return new InputField(name, copy, index, Double.NaN, false, ABSENT, new double[0]);
    }

    /** Whether the text is blank, or one of {@code NA N/A #N/A NaN null None ? - .} in any letter case. */
    public static boolean isMissing(String text) {
        return FieldText.isMissing(text);
    }

    /**
     * Returns the same text for all spellings of one category: {@code true} and {@code false} in any letter case, a
     * decimal with or without trailing zeros in its fraction, canonically equivalent Unicode, and surrounding spaces.
     */
    public static String normalizeCategory(String category) {
        return FieldText.normalizeCategory(category);
    }

    /** Returns this numeric input, with a finite value that replaces a missing one. */
    public InputField withFill(double value) {
        require(index == null, "has categories; use withMissingCategory instead of withFill");
        require(Double.isFinite(value), "has the fill value " + value + "; it must be finite");
        return new InputField(name, categories, index, value, missingIndicator, pooledIndex, table);
    }

    /** Returns this numeric input, which must have a fill value, with a second column: 1 if missing, and 0 if not. */
    public InputField withMissingIndicator() {
        require(fill().isPresent(), "has no fill value; call withFill before withMissingIndicator");
        return new InputField(name, categories, index, fill, true, pooledIndex, table);
    }

    /** Returns this input, with a missing value encoded as this one of its categories. */
    public InputField withMissingCategory(String category) {
        return new InputField(name, categories, index, requireCategory(category), false, pooledIndex, table);
    }

    /** Returns this input, with every value outside its categories encoded as this one of them. */
    public InputField withPooledCategory(String category) {
        return new InputField(name, categories, index, fill, false, requireCategory(category), table);
    }

    /** Returns this input, with category i encoded as row i of the finite values instead of one-hot. */
    public InputField withCategoryValues(Matrix values) {
        Checks.requireSize("the category value matrix of '" + name + "'", values.rows(), categories.size(), "rows");
        double[] copy = values.copy().array();
        require(Arrays.stream(copy).allMatch(Double::isFinite), "has a category value that is not finite");
        return new InputField(name, categories, index, fill, false, pooledIndex, copy);
    }

    /** The name of the record's field. */
    public String name() {
        return name;
    }

    /** The categories, in order. Empty for a number. */
    public List<String> categories() {
        return categories;
    }

    /** The value that replaces a missing number. */
    public OptionalDouble fill() {
        return index != null || Double.isNaN(fill) ? OptionalDouble.empty() : OptionalDouble.of(fill);
    }

    /** Whether a second column marks a missing number. */
    public boolean hasMissingIndicator() {
        return missingIndicator;
    }

    /** The category that encodes a missing value. */
    public Optional<String> missingCategory() {
        return index == null || Double.isNaN(fill) ? Optional.empty() : Optional.of(categories.get((int) fill));
    }

    /** The category that encodes every value outside the categories. */
    public Optional<String> pooledCategory() {
        return pooledIndex == ABSENT ? Optional.empty() : Optional.of(categories.get(pooledIndex));
    }

    /** A copy of the row of each category, if those replace the one-hot encoding. */
    public Optional<Matrix> categoryValues() {
        return table.length == 0 ? Optional.empty() : Optional.of(Matrix.wrap(table.clone(), categories.size(), width));
    }

    /** The number of columns. */
    public int width() {
        return width;
    }

    /** A name for each column, such as {@code size}, {@code size=(missing)}, {@code venue=dark} or {@code zip[0]}. */
    public List<String> columns() {
        if (index == null) {
            return missingIndicator ? List.of(name, name + "=(missing)") : List.of(name);
        }
        return IntStream.range(0, width)
                .mapToObj(k -> table.length == 0 ? name + "=" + categories.get(k) : name + "[" + k + "]")
                .toList();
    }

    /** Returns the index of the category that the non-null value spells, or −1. It ignores the pooled category. */
    public int findCategory(Object value) {
        return index == null ? ABSENT : index.findValue(value);
    }

    /** Writes the {@link #width()} columns for a value, as {@link Schema#encode(List)} reads it, from the offset. */
    public void encodeInto(Object value, double[] out, int offset) {
        writeColumns(resolveValue(value), out, offset);
    }

    /** Writes the {@link #width()} columns for a number, or for NaN if it is missing, from the offset. */
    public void encodeInto(double value, double[] out, int offset) {
        writeColumns(resolveNumber(value), out, offset);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof InputField that && getParts().equals(that.getParts());
    }

    @Override
    public int hashCode() {
        return getParts().hashCode();
    }

    @Override
    public String toString() {
        return "columns " + FieldText.formatList(columns());
    }

    /** Returns the value's code: the index of its category, or its number, or NaN for a missing number. */
    double resolveValue(Object value) {
        if (value == null) {
            return resolveMissing(null);
        }
        if (index != null) {
            int category = index.findValue(value);
            if (category != ABSENT) {
                return category;
            }
            if (FieldText.isMissing(value.toString())) {
                return resolveMissing(value);
            }
            if (pooledIndex == ABSENT) {
                throw new IllegalArgumentException("'" + name + "' is '" + value
                        + "', a category that the model has not seen; give one of " + FieldText.formatList(categories)
                        + ", or accept it with InputField.withPooledCategory or 'mercer fit --accept-unseen'");
            }
            return pooledIndex;
        }
        if (value instanceof Number number) {
            return resolveNumber(number.doubleValue());
        }
        String text = value.toString();
        if (FieldText.isMissing(text)) {
            return resolveMissing(text);
        }
        double number = FieldText.parseNumber(text);
        if (!Double.isFinite(number)) {
            throw new IllegalArgumentException(describeInvalidNumber(text));
        }
        return number;
    }

    /** As {@link #resolveValue}, without boxing. */
    double resolveNumber(double value) {
        if (Double.isNaN(value)) {
            return resolveMissing("NaN");
        }
        if (Double.isInfinite(value)) {
            throw new IllegalArgumentException(describeInvalidNumber(value));
        }
        if (index == null) {
            return value;
        }
        int category = index.findNumber(value);
        return category != ABSENT
                ? category
                : resolveValue(BigDecimal.valueOf(value).toPlainString());
    }

    void writeColumns(double code, double[] out, int offset) {
        for (int k = 0; k < width; k++) {
            out[offset + k] = computeColumn(code, k);
        }
    }

    void writeColumns(double code, float[] out, int offset) {
        for (int k = 0; k < width; k++) {
            out[offset + k] = (float) computeColumn(code, k);
            if (Float.isInfinite(out[offset + k])) {
                throw new IllegalArgumentException("'" + name + "' is encoded as " + computeColumn(code, k)
                        + ", which exceeds the range of a float; pass a double[]");
            }
        }
    }

    private double computeColumn(double code, int k) {
        if (index != null) {
            int category = (int) code;
            return table.length > 0 ? table[category * width + k] : k == category ? 1 : 0;
        }
        if (Double.isNaN(code)) {
            return k == 0 ? fill : 1;
        }
        return k == 0 ? code : 0;
    }

    private double resolveMissing(Object token) {
        if (Double.isNaN(fill)) {
            String cause = token == null
                    ? "the record has no value for '" + name + "'; give one"
                    : index == null
                            ? describeInvalidNumber(token)
                            : "'" + name + "' is '" + token + "'; give a category";
            throw new IllegalArgumentException(cause + ", or accept missing values with InputField."
                    + (index == null ? "withFill" : "withMissingCategory") + " or 'mercer fit --accept-missing'");
        }
        return index == null ? Double.NaN : fill;
    }

    private String describeInvalidNumber(Object value) {
        return "'" + name + "' is '" + value + "'; give a finite number, such as 1.5";
    }

    private int requireCategory(String category) {
        int position = categories.indexOf(category);
        require(position >= 0, "has no category '" + category + "'; pass one of " + FieldText.formatList(categories));
        return position;
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException("the input '" + name + "' " + message);
        }
    }

    private List<Object> getParts() {
        return List.of(
                name,
                categories,
                fill,
                missingIndicator,
                pooledIndex,
                Arrays.stream(table).boxed().toList());
    }
}
