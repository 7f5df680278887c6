package dev.mercer.io;

import dev.mercer.internal.Checks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Finds a value's index among categories: by its exact text, or else by an equivalent spelling. A spelling that is
 * equivalent to several categories matches none, so a list that has both 2 and 2.0 keeps them apart.
 */
final class CategoryIndex {
    static final int ABSENT = -1;

    private final Map<String, Integer> byText;
    private final Map<String, Integer> byNormalizedText = new HashMap<>();
    /** The values of the categories that are numbers, ascending. They spare a lookup the allocation of text. */
    private final double[] numbers;

    private final int[] numberIndices;

    CategoryIndex(String description, List<String> categories) {
        byText = indexNames(description, categories);
        SortedMap<Double, Integer> byNumber = new TreeMap<>();
        for (int i = 0; i < categories.size(); i++) {
            String normalized = FieldText.normalizeCategory(categories.get(i));
            byNormalizedText.merge(normalized, i, (first, second) -> ABSENT);
            double number = FieldText.parseNumber(normalized) + 0.0;
            if (!Double.isNaN(number)) {
                byNumber.merge(number, FieldText.isShortDecimal(normalized) ? i : ABSENT, (first, second) -> ABSENT);
            }
        }
        numbers = byNumber.keySet().stream().mapToDouble(Double::doubleValue).toArray();
        numberIndices = byNumber.values().stream().mapToInt(Integer::intValue).toArray();
    }

    /** Returns the index of each name. There must be at least one name, and no duplicate. */
    static Map<String, Integer> indexNames(String description, List<String> names) {
        Checks.requirePositive("the number of " + description, names.size());
        Map<String, Integer> indices = new HashMap<>();
        for (String name : names) {
            if (indices.putIfAbsent(name, indices.size()) != null) {
                throw new IllegalArgumentException(
                        "'" + name + "' is twice among the " + description + "; list it once");
            }
        }
        return indices;
    }

    /** Returns the index of the value's category, or {@link #ABSENT}. */
    int findValue(Object value) {
        int index = value instanceof Number number ? findNumber(number.doubleValue()) : ABSENT;
        return index != ABSENT ? index : findText(value.toString());
    }

    /** Returns the index of the only category with this numeric value, if it is a short decimal, or {@link #ABSENT}. */
    int findNumber(double value) {
        int position = Arrays.binarySearch(numbers, value + 0.0);
        return position < 0 ? ABSENT : numberIndices[position];
    }

    private int findText(String text) {
        Integer exact = byText.get(text);
        if (exact != null) {
            return exact;
        }
        int index = FieldText.isShortDecimal(text) ? findNumber(FieldText.parseNumber(text)) : ABSENT;
        return index != ABSENT ? index : byNormalizedText.getOrDefault(FieldText.normalizeCategory(text), ABSENT);
    }
}
