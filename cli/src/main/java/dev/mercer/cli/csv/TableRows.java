package dev.mercer.cli.csv;

import dev.mercer.cli.output.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The data rows of a delimited file. Skips footnotes, and rejects a wrong width, a second table and a row of totals. */
final class TableRows implements RowSource {
    private static final Set<String> TOTAL_LABELS = Set.of("total", "totals", "grand total", "grand totals", "sum");
    /** A numeric column with no more distinct values may hold codes, among which text such as "5+" is valid. */
    private static final int MAX_CODE_COUNT = 10;

    private final Rows rows;
    private final Layout layout;
    private final BitSet inColumn = new BitSet();
    private final int[] numericIndices;
    private final char[] headerCharacters;
    private final List<String> skippedRows = new ArrayList<>();
    private Optional<Row> lookahead = Optional.empty();
    private long rowCount;
    private long blankCount;
    private boolean hasTotalLabel;

    TableRows(Rows rows, Layout layout) {
        this.rows = rows;
        this.layout = layout;
        BitSet numeric = new BitSet();
        for (Column column : layout.columns().all()) {
            inColumn.set(column.index());
            numeric.set(column.index(), !column.text());
        }
        this.numericIndices = numeric.stream().toArray();
        // A row of data may equal a header that has a number in every cell.
        Row header = layout.header().orElse(Row.of(0, List.of()));
        boolean distinctive = inColumn.cardinality() > 1 && (header.countText() > 0 || header.getLength(0) == 0);
        this.headerCharacters = distinctive ? header.getCharacters() : new char[0];
        for (int i = 0; i < layout.countRowsAbove(); i++) {
            rows.next();
        }
        rows.setTableWidth(inColumn.length());
        List<Row> above = layout.sample().rows().subList(0, layout.countRowsAbove());
        int titleCount = layout.header().map(above::indexOf).orElse(above.size());
        if (titleCount > 0) {
            recordSkippedRows(above.get(0), titleCount, "a title or comments");
        }
        if (above.size() > titleCount + 1) {
            recordSkippedRows(above.get(titleCount + 1), above.size() - titleCount - 1, "units or part of the header");
        }
    }

    @Override
    public List<String> describeSkippedRows() {
        List<String> clauses = new ArrayList<>(skippedRows);
        if (rows.getEmptyRowCount() > 0) {
            clauses.add("skipped " + Text.count(rows.getEmptyRowCount(), "row") + " in which every cell is empty");
        }
        return clauses;
    }

    private void recordSkippedRows(Row first, long count, String role) {
        String delimiter = String.valueOf(layout.sample().dialect().delimiter());
        skippedRows.add("skipped " + Text.count(count, "row") + " as " + role + ", from line " + first.line() + ": "
                + Row.quote(String.join(delimiter, first.cells())));
    }

    @Override
    public Optional<Row> next() {
        Optional<Row> next = lookahead.isPresent() ? lookahead : readRow();
        lookahead = Optional.empty();
        if (next.isEmpty()) {
            return next;
        }
        Row row = next.get();
        // The label may be in an unused column. One that other rows share is a category.
        if (!hasTotalLabel && isLabelledTotal(row)) {
            hasTotalLabel = true;
            lookahead = readRow();
            if (lookahead.isEmpty()) {
                throw new IllegalArgumentException("line " + row.line() + " is a row of totals; remove it");
            }
        }
        checkWidth(row);
        return next;
    }

    private Optional<Row> readRow() {
        Optional<Row> next = rows.next();
        if (next.isEmpty()) {
            return next;
        }
        Row row = next.get();
        // A blank row separates parts of the file only if blank rows are rare.
        boolean separated = row.followsBlank() && rowCount > 2 * blankCount + 1;
        blankCount += row.followsBlank() ? 1 : 0;
        rowCount++;
        if (isRepeatedHeader(row) || (separated && isHeaderOfNumbers(row))) {
            throw createSecondTableError(row);
        }
        if (rowCount == 1 || hasNumber(row) || layout.columns().all().size() < 2) {
            return next;
        }
        if (isNote(row) && (separated || row.cell(0).startsWith("# "))) {
            return skipNotes(row);
        }
        if (isHeader(row, separated)) {
            throw createSecondTableError(row);
        }
        if (row.isSingleText() && !isLabelledTotal(row) && isTitle(row)) {
            throw new IllegalArgumentException("line " + row.line() + " has only the text "
                    + Row.quote(row.cell(row.getWidth() - 1))
                    + "; complete the row, or remove it if it is a note or starts a second table");
        }
        return next;
    }

    /** Notes may end the file. If rows follow them, they are the title of another table. */
    private Optional<Row> skipNotes(Row first) {
        long count = 1;
        for (Optional<Row> row = rows.next(); row.isPresent(); row = rows.next(), count++) {
            if (!isNote(row.get())) {
                throw createSecondTableError(first);
            }
        }
        recordSkippedRows(first, count, "footnotes");
        return Optional.empty();
    }

    private boolean isNote(Row row) {
        return row.isTitleAmong(layout.body()) || row.cell(0).startsWith("# ");
    }

    private boolean isTitle(Row row) {
        return row.getCellCount() < inColumn.length()
                || (inColumn.cardinality() > 2 && isContinuous(row.getWidth() - 1));
    }

    private boolean hasNumber(Row row) {
        for (int j : numericIndices) {
            if (row.isNumber(j)) {
                return true;
            }
        }
        return false;
    }

    private boolean isRepeatedHeader(Row row) {
        return Arrays.equals(row.getCharacters(), headerCharacters)
                && row.cell(0).equals(layout.header().orElseThrow().cell(0));
    }

    /** Whether the row has a name in a first column of dates or ids, and labels such as years beside it. */
    private boolean isHeaderOfNumbers(Row row) {
        return row.isText(0)
                && !row.hasDigit(0)
                && hasNumber(row)
                && !isLabelledTotal(row)
                && layout.body().stream()
                        .filter(data -> data.line() < row.line())
                        .allMatch(data -> data.hasDigit(0));
    }

    private boolean isHeader(Row row, boolean separated) {
        int textCount = 0;
        for (int j : numericIndices) {
            textCount += row.isText(j) && isContinuous(j) ? 1 : 0;
        }
        return textCount > (separated ? 0 : 1);
    }

    private boolean isContinuous(int index) {
        List<String> numbers = layout.body().stream()
                .filter(row -> row.isNumber(index))
                .map(row -> row.cell(index))
                .distinct()
                .toList();
        return numbers.size() > MAX_CODE_COUNT
                || numbers.stream().anyMatch(cell -> cell.contains(".") || cell.contains(","));
    }

    private static IllegalArgumentException createSecondTableError(Row row) {
        return new IllegalArgumentException(
                "a second table starts at line " + row.line() + "; keep one table, with one header, in the file");
    }

    private static boolean isLabelledTotal(Row row) {
        if ("tTgGsS".indexOf(row.getCharacters()[0]) < 0) {
            return false;
        }
        int index = 0;
        while (row.getLength(index) == 0) {
            index++;
        }
        String label = row.cell(index).toLowerCase(Locale.ROOT);
        return TOTAL_LABELS.contains(label.endsWith(":") ? label.substring(0, label.length() - 1) : label);
    }

    private void checkWidth(Row row) {
        if (row.getCellCount() < inColumn.length()) {
            throw new IllegalArgumentException("line " + row.line() + " ends after column " + row.getCellCount()
                    + " of " + inColumn.length() + "; complete or remove it");
        }
        for (int j = inColumn.nextClearBit(0); j < row.getCellCount(); j = inColumn.nextClearBit(j + 1)) {
            if (row.getLength(j) > 0) {
                throw new IllegalArgumentException("line " + row.line() + ", column " + (j + 1) + ": "
                        + Row.quote(row.cell(j))
                        + " lies outside the table; name that column, quote any cell that holds"
                        + " the delimiter, or set the layout with --delimiter and --skip-lines");
            }
        }
    }
}
