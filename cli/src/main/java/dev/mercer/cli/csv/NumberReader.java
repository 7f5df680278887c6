package dev.mercer.cli.csv;

import static dev.mercer.cli.csv.DecimalMark.COMMA;
import static dev.mercer.cli.csv.DecimalMark.POINT;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.List;
import java.util.Optional;

/**
 * Reads one file's numbers under one decimal mark: the one specified, or that of most cells in the first rows, or that of
 * the first later cell that determines it. A cell such as 1,234 determines nothing, and is rejected as ambiguous.
 *
 * <p>One thread calls {@link #observe} on the rows in order. The result of {@link #read} depends only on its row and the
 * earlier ones, so any thread may call it at any later time.
 */
final class NumberReader {
    private final boolean specified;
    private final char delimiter;
    private final List<Column> columns;
    private final List<Row> sample;
    /** The first currency symbol of each column in the sample, or 0. */
    private final char[] currencies;
    /** The first line to which {@link #mark} applies. Its write publishes the mark. */
    private volatile long markLine = Long.MAX_VALUE;

    private DecimalMark mark = POINT;

    NumberReader(Optional<DecimalMark> specified, char delimiter, List<Column> columns, List<Row> sample) {
        this.specified = specified.isPresent();
        this.delimiter = delimiter;
        this.columns = columns;
        this.sample = sample;
        this.currencies =
                new char[columns.isEmpty() ? 0 : columns.get(columns.size() - 1).index() + 1];
        int pointCount = 0;
        int commaCount = 0;
        for (Row row : sample) {
            for (Column column : columns) {
                int j = column.index();
                if (!row.hasDigit(j)) {
                    continue;
                }
                Optional<DecimalMark> found = findMark(row, j);
                pointCount += found.isPresent() && found.get() == POINT ? 1 : 0;
                commaCount += found.isPresent() && found.get() == COMMA ? 1 : 0;
                if (currencies[j] == 0 && !row.isPlainNumber(j, POINT)) {
                    currencies[j] = findCurrency(row.cell(j));
                }
            }
        }
        if (specified.isPresent() || pointCount + commaCount > 0) {
            mark = specified.orElse(pointCount >= commaCount ? POINT : COMMA);
            markLine = 0;
        }
    }

    /** Takes the decimal mark from this row, if no earlier one has determined it. */
    void observe(Row row) {
        for (int j = 0; markLine == Long.MAX_VALUE && j < columns.size(); j++) {
            Column column = columns.get(j);
            Optional<DecimalMark> found = column.text() ? Optional.empty() : findMark(row, column.index());
            if (found.isPresent()) {
                mark = found.get();
                markLine = row.line();
            }
        }
    }

    /** The finite number in a cell. */
    double read(Row row, Column column) {
        int index = column.index();
        boolean known = row.line() >= markLine;
        DecimalMark used = known ? mark : POINT;
        double value;
        if (!row.isPlainNumber(index, used) || (!known && delimiter == ';')) {
            value = readFormatted(row, column, used, known);
        } else if (used == POINT) {
            value = NumberInput.parseDouble(row.getCharacters(), row.getStart(index), row.getLength(index), true);
        } else {
            value = NumberInput.parseDouble(row.cell(index).replace(',', '.'), true);
        }
        if (Double.isInfinite(value)) {
            throw row.fault(column, "is too large for a double; rescale the column");
        }
        return value;
    }

    private double readFormatted(Row row, Column column, DecimalMark used, boolean known) {
        String cell = row.cell(column);
        if (row.isMissing(column)) {
            throw row.missing(column);
        }
        if (!used.reads(cell)) {
            boolean first = !sample.isEmpty() && row.line() == sample.get(0).line();
            throw row.fault(
                    column,
                    used.other().reads(cell)
                            ? "has a decimal " + used.other() + ", but the file is read with a decimal " + used
                                    + "; correct it, or give --decimal " + used.other()
                            : "is not a number; correct it"
                                    + (first && row.countNumbers() == 0
                                            ? ", or remove the line if it holds units or continues the header"
                                            : ""));
        }
        char currency = findCurrency(cell);
        char expectedCurrency = currencies[column.index()];
        if (currency != 0 && expectedCurrency != 0 && currency != expectedCurrency) {
            throw row.fault(column, "is in a column of amounts in " + expectedCurrency + "; convert it");
        }
        // Spreadsheets write semicolons where the comma is the decimal mark, so there 1.234 is ambiguous too.
        boolean ambiguous = used.other().occursIn(cell) || (!known && delimiter == ';' && used.occursIn(cell));
        // An amount of money has no third decimal, so $1,234 is grouped.
        boolean grouped = currency != 0 && used.other().occursIn(cell);
        if (ambiguous
                && !specified
                && !(grouped && (known || currency != '€'))
                && used.other().reads(cell)) {
            throw row.fault(
                    column,
                    "may have a decimal mark or a thousands separator; "
                            + "name the file's decimal mark with --decimal point or --decimal comma");
        }
        return used.parse(cell);
    }

    /** The mark under which the cell is a number, if it is one under only one mark. */
    private static Optional<DecimalMark> findMark(Row row, int index) {
        DecimalMark plain = row.isPlainNumber(index, POINT) ? POINT : COMMA;
        if (plain == POINT && row.isPlainNumber(index, COMMA)) {
            return Optional.empty();
        }
        if (plain == POINT || row.isPlainNumber(index, COMMA)) {
            // The mark can also be a thousands separator only between 1 to 3 digits and 3 digits.
            char[] text = row.getCharacters();
            int start = row.getStart(index) + (text[row.getStart(index)] == '-' ? 1 : 0);
            int markIndex = row.getStart(index) + row.getLength(index) - 4;
            boolean groupable = markIndex > start
                    && markIndex - start <= 3
                    && text[start] != '0'
                    && (text[markIndex] == '.' || text[markIndex] == ',')
                    && DecimalMark.isDigit(text[markIndex + 2]);
            return groupable ? Optional.empty() : Optional.of(plain);
        }
        if (!row.hasDigit(index)) {
            return Optional.empty();
        }
        String cell = row.cell(index);
        boolean point = POINT.reads(cell);
        return point == COMMA.reads(cell) ? Optional.empty() : Optional.of(point ? POINT : COMMA);
    }

    private static char findCurrency(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            if (Character.getType(cell.charAt(i)) == Character.CURRENCY_SYMBOL) {
                return cell.charAt(i);
            }
        }
        return 0;
    }
}
