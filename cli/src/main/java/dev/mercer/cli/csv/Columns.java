package dev.mercer.cli.csv;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The columns of a table, found as users name them. */
public final class Columns {
    private static final int MAX_LISTED = 20;

    private final List<Column> all;
    private final Index byName = new Index(Column::name);
    private final Index byNormalizedLabel = new Index(column -> normalizeName(column.label()));
    private final Index byNumber = new Index(column -> String.valueOf(column.index() + 1));
    private final Set<String> warnings = new LinkedHashSet<>();

    /** Takes the columns in the table's order. */
    public Columns(List<Column> all) {
        this.all = all;
    }

    /** The columns in the table's order. */
    public List<Column> all() {
        return all;
    }

    /** The column with this name; failing that, with this name in any case and spacing; failing that, this number. */
    public Column find(String name) {
        Optional<Column> named = labelled(name);
        Optional<Column> numbered = byNumber.findUnique(name.strip(), name);
        if (named.isPresent() && numbered.isPresent() && !named.equals(numbered)) {
            warnings.add("'" + name + "' is a name in the header, so it selects " + named.get() + " and not "
                    + numbered.get());
        }
        return named.or(() -> numbered).orElseThrow(() -> {
            String known = hasNames() ? "the columns are " : "no header was found, so give one of the numbers ";
            return new IllegalArgumentException("there is no column '" + name + "'; " + known + this);
        });
    }

    /** The column with this {@link Column#label()}; failing that, with this label in any case and spacing. */
    public Optional<Column> labelled(String name) {
        return byName.findUnique(name, name).or(() -> byNormalizedLabel.findUnique(normalizeName(name), name));
    }

    /** A clause for each argument of {@link #find} that was the name of one column and the number of another. */
    public List<String> getWarnings() {
        return List.copyOf(warnings);
    }

    /** Whether a header names any of them. */
    public boolean hasNames() {
        return all.stream().anyMatch(column -> !column.name().isEmpty());
    }

    @Override
    public String toString() {
        String listed = all.stream().limit(MAX_LISTED).map(Column::label).collect(joining(", "));
        return all.size() > MAX_LISTED ? listed + " and " + (all.size() - MAX_LISTED) + " more" : listed;
    }

    /** Whether each of the names is in the header, in any case and spacing. */
    boolean hasAll(List<String> names) {
        for (String name : names) {
            if (byName.findAll(name).isEmpty()
                    && (!hasNames()
                            || byNormalizedLabel.findAll(normalizeName(name)).isEmpty())) {
                return false;
            }
        }
        return true;
    }

    /** Ignores case, spacing, and the comment sign that NumPy writes before the first name. */
    static String normalizeName(String name) {
        String normal = Normalizer.normalize(name, Normalizer.Form.NFKC);
        return normal.replaceAll("\\s+", " ")
                .strip()
                .replaceFirst("^# ?(?=.)", "")
                .toLowerCase(Locale.ROOT);
    }

    /** A hash index of the columns, built at its first lookup. */
    private final class Index {
        private final Function<Column, String> keyFunction;
        private Map<String, List<Column>> columnsByKey;

        Index(Function<Column, String> keyFunction) {
            this.keyFunction = keyFunction;
        }

        List<Column> findAll(String key) {
            if (columnsByKey == null) {
                columnsByKey = all.stream().collect(groupingBy(keyFunction, toCollection(() -> new ArrayList<>(1))));
            }
            return columnsByKey.getOrDefault(key, List.of());
        }

        /** Rejects an ambiguous key. The message quotes {@code name}, the key as the user wrote it. */
        Optional<Column> findUnique(String key, String name) {
            List<Column> matches = findAll(key);
            if (matches.size() > 1) {
                throw new IllegalArgumentException("'" + name + "' names both " + matches.get(0) + " and "
                        + matches.get(1) + "; rename one, or give its number");
            }
            return matches.stream().findFirst();
        }
    }
}
