package dev.mercer.cli.data;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.Columns;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.csv.KnownCells;
import dev.mercer.cli.csv.Row;
import dev.mercer.cli.output.Text;
import dev.mercer.io.InputField;
import dev.mercer.io.Schema;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a model's inputs among the columns of a table, and turns the table's rows into the model's. Immutable. */
public final class RowEncoder {
    private final CsvReader reader;
    private final Column[] columns;
    private final InputField[] fields;
    private final KnownCells knownCells;
    /** For each input, whether it accepts a missing value, and whether it accepts a new category. */
    private final boolean[] acceptsMissing;

    private final boolean[] acceptsUnseen;

    /** The chosen columns stand for the inputs in order. If there are none, inputs are found by name. */
    public RowEncoder(CsvReader reader, Schema schema, List<String> chosen) {
        this.reader = reader;
        this.columns = (chosen.isEmpty()
                        ? byName(reader.columns(), schema.inputs())
                        : chosen.stream().map(reader.columns()::find).toList())
                .toArray(Column[]::new);
        this.fields = schema.fields().toArray(InputField[]::new);
        if (columns.length != fields.length) {
            throw new IllegalArgumentException("--columns names " + columns.length + ", but the model takes "
                    + Text.count(fields.length, "input") + ": " + Text.listed(schema.inputs()));
        }
        this.knownCells = new KnownCells(schema.fields().stream()
                .flatMap(field -> Stream.concat(Stream.of(""), field.categories().stream()))
                .distinct()
                .toList());
        this.acceptsMissing = new boolean[fields.length];
        this.acceptsUnseen = new boolean[fields.length];
        for (int i = 0; i < fields.length; i++) {
            acceptsMissing[i] =
                    fields[i].fill().isPresent() || fields[i].missingCategory().isPresent();
            acceptsUnseen[i] = fields[i].pooledCategory().isPresent();
        }
    }

    /** Returns the table's column for each of the model's inputs. */
    public List<Column> getColumns() {
        return List.of(columns);
    }

    /** Whether the row lacks an input, even one that the model can fill. */
    public boolean isIncomplete(Row row) {
        for (int i = 0; i < columns.length; i++) {
            if (row.isMissing(columns[i]) && fields[i].findCategory(knownCells.readCell(row, columns[i])) < 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether the row has a new category in an input that has no pooled category. */
    public boolean hasUnseen(Row row) {
        for (int i = 0; i < columns.length; i++) {
            if (!fields[i].categories().isEmpty()
                    && !acceptsUnseen[i]
                    && fields[i].findCategory(knownCells.readCell(row, columns[i])) < 0
                    && !row.isMissing(columns[i])) {
                return true;
            }
        }
        return false;
    }

    /**
     * Writes the {@link Schema#width()} columns of the model's row to {@code out}, from {@code offset}.
     *
     * @throws IllegalArgumentException that names the line and the column of a cell that the model does not accept
     */
    public void encodeInto(Row row, double[] out, int offset) {
        int fieldOffset = offset;
        for (int i = 0; i < columns.length; i++) {
            try {
                encodeCell(row, i, out, fieldOffset);
            } catch (IllegalArgumentException e) {
                throw explainRejection(row, i, e);
            }
            fieldOffset += fields[i].width();
        }
    }

    private void encodeCell(Row row, int input, double[] out, int offset) {
        Column column = columns[input];
        if (fields[input].categories().isEmpty()) {
            boolean filled = acceptsMissing[input] && row.isMissing(column);
            fields[input].encodeInto(filled ? Double.NaN : reader.number(row, column), out, offset);
        } else {
            fields[input].encodeInto(knownCells.readCell(row, column), out, offset);
        }
    }

    private IllegalArgumentException explainRejection(Row row, int input, IllegalArgumentException cause) {
        Column column = columns[input];
        List<String> categories = fields[input].categories();
        if (row.isMissing(column)) {
            return new IllegalArgumentException(
                    row.missing(column).getMessage() + ", or fit the model with --accept-missing", cause);
        }
        return categories.isEmpty()
                ? cause
                : row.fault(
                        column,
                        "is not among the model's categories (" + Text.listed(categories) + "); correct it, leave such"
                                + " rows out with --drop-unseen, or fit the model with --accept-unseen");
    }

    private static List<Column> byName(Columns table, List<String> inputs) {
        List<Optional<Column>> found = inputs.stream().map(table::labelled).toList();
        if (found.stream().allMatch(Optional::isPresent)) {
            List<Column> columns = found.stream().map(Optional::orElseThrow).toList();
            if (Set.copyOf(columns).size() == columns.size()) {
                return columns;
            }
            throw new IllegalArgumentException("one column matches two of the model's inputs, " + Text.listed(inputs)
                    + "; name the columns exactly, or list them with --columns");
        }
        // Inputs without names are known by their numbers, which shift when the target's column is left out.
        if (!table.hasNames()
                && table.all().size() == inputs.size()
                && inputs.stream().allMatch(name -> name.matches("\\d{1,9}"))) {
            List<String> ascending = inputs.stream()
                    .sorted(Comparator.comparing(Integer::valueOf))
                    .toList();
            Map<String, Column> columnsByInput = new HashMap<>();
            for (int j = 0; j < ascending.size(); j++) {
                columnsByInput.put(ascending.get(j), table.all().get(j));
            }
            return inputs.stream().map(columnsByInput::get).toList();
        }
        List<String> absent =
                inputs.stream().filter(name -> table.labelled(name).isEmpty()).toList();
        throw new IllegalArgumentException("the model needs " + Text.listed(absent) + ", but "
                + (table.hasNames()
                        ? "the columns are " + table
                        : "the file has " + Text.count(table.all().size(), "column") + " and no header")
                + "; name them so, or list a column for each of the model's inputs, in order, with --columns");
    }
}
