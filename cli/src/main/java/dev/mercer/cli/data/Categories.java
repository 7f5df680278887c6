package dev.mercer.cli.data;

import dev.mercer.io.InputField;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The distinct categories of a column, with codes in order of appearance. Equivalent spellings share a code. */
final class Categories {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}([.,]\\d{1,30})?");

    private final Map<String, Integer> codesBySpelling = new HashMap<>();
    private final Map<String, Integer> codesByNormalizedText = new HashMap<>();
    /** The lexicographically first spelling of each code, which does not depend on the order of the rows. */
    private final List<String> names = new ArrayList<>();

    /** Returns the cell's code, which is new if its category is. */
    int add(String cell) {
        Integer code = codesBySpelling.get(cell);
        if (code == null) {
            code = codesByNormalizedText.computeIfAbsent(InputField.normalizeCategory(cell), key -> names.size());
            codesBySpelling.put(cell, code);
            if (code == names.size()) {
                names.add(cell);
            } else if (cell.compareTo(names.get(code)) < 0) {
                names.set(code, cell);
            }
        }
        return code;
    }

    int size() {
        return names.size();
    }

    /** Returns the name of each code. */
    List<String> getNames() {
        return names;
    }

    /** Returns the names in ascending order, which is numeric if they are all numbers. */
    static List<String> sortNames(Collection<String> names) {
        Comparator<String> order = Comparator.naturalOrder();
        if (names.stream().allMatch(NUMBER.asMatchPredicate())) {
            order = Comparator.comparing((String name) -> new BigDecimal(name.replace(',', '.')))
                    .thenComparing(order);
        }
        return names.stream().sorted(order).toList();
    }

    /** Returns each group of spellings that were merged, as in "2 = 2.0". */
    List<String> findMergedSpellings() {
        return codesBySpelling.size() == names.size()
                ? List.of()
                : joinGroups(codesBySpelling.keySet(), InputField::normalizeCategory, " = ");
    }

    /** Returns each group of categories that differ only in letter case, as in "DARK and Dark". */
    List<String> findCaseVariants() {
        return joinGroups(names, name -> InputField.normalizeCategory(name).toLowerCase(Locale.ROOT), " and ");
    }

    private static List<String> joinGroups(Collection<String> texts, Function<String, String> key, String separator) {
        return texts.stream()
                .sorted()
                .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(group -> group.size() > 1)
                .map(group -> String.join(separator, group))
                .toList();
    }
}
