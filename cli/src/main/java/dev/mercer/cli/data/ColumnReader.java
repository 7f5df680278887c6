package dev.mercer.cli.data;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.csv.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Accumulates one column as numbers or as category codes. An invalid number is recorded instead of thrown, so that one
 * run can report every column.
 */
final class ColumnReader {
    /** A numeric column can still become categorical if text occurs within this many filled cells. */
    private static final int MAX_RETAINED_CELLS = 200;
    /** From this many categories, a column of mostly distinct values is no longer stored. */
    private static final int MAX_DISTINCT_TEXTS = 100_000;

    private static final double MAX_DAMAGED_FRACTION = 0.01;
    private static final double MIN_ID_FRACTION = 0.9;
    /** Text among numbers is a category, not a typing error, from this many cells and this fraction of them. */
    private static final int MIN_TEXT_CELLS = 5;

    private static final double MIN_TEXT_FRACTION = 0.05;
    private static final int MAX_NUMERIC_CODES = 32;
    private static final int MIN_CELLS_PER_CODE = 5;
    private static final int MIN_TEXT_CODES = 10;
    private static final Predicate<String> MALFORMED_NUMBER =
            Pattern.compile("[-+]?\\d[\\d.,]*+([eE][-+]?\\d++)?").asMatchPredicate();
    private static final Predicate<String> ZERO_PADDED_INTEGER =
            Pattern.compile("0\\d{3,}").asMatchPredicate();

    private final CsvReader reader;
    private final Column column;
    private final boolean declaredCategorical;
    private final boolean convertible;
    private final List<String> firstCells = new ArrayList<>();
    /** Null for as long as the column is read as numbers. */
    private Categories categories;
    /** In a converted column, the codes whose cells are not numbers. */
    private final BitSet textCodes = new BitSet();

    private double[] values = new double[16];
    private int rowCount;
    private int filledCount;
    private boolean truncated;
    private String firstError;
    private int errorCount;
    /** The cells that equal their row's number, counted from 0 or from 1. */
    private int rowNumberCount;

    /** A {@code convertible} column may turn out to hold categories although most of its first cells are numbers. */
    ColumnReader(CsvReader reader, Column column, boolean declaredCategorical, boolean convertible) {
        this.reader = reader;
        this.column = column;
        this.declaredCategorical = declaredCategorical;
        this.convertible = convertible;
        this.categories = declaredCategorical || column.text() ? new Categories() : null;
    }

    /** In a column of text that the user calls categories, NA and None are among them. */
    boolean isMissing(Row row) {
        return (declaredCategorical && column.text()) ? row.cell(column).isEmpty() : row.isMissing(column);
    }

    void add(Row row) {
        double value = Double.NaN;
        if (!isMissing(row)) {
            filledCount++;
            value = categories == null ? readNumber(row) : readCategory(row);
        }
        if (rowCount == values.length) {
            values = Arrays.copyOf(values, rowCount + rowCount / 2);
        }
        values[rowCount++] = value;
    }

    Column getColumn() {
        return column;
    }

    boolean isDeclaredCategorical() {
        return declaredCategorical;
    }

    boolean isEmpty() {
        return filledCount == 0;
    }

    /** Returns the categories; empty for a numeric column. */
    Optional<Categories> getCategories() {
        return Optional.ofNullable(categories);
    }

    /** Whether most of the first cells are numbers, yet the column was read as categories. */
    boolean isConverted() {
        return !textCodes.isEmpty();
    }

    /** Whether nearly every row has a text of its own, as with ids and free text. */
    boolean hasDistinctTexts() {
        return truncated
                || (categories != null
                        && categories.size() > Math.max(2, rowCount / 2)
                        && categories.size() >= MIN_ID_FRACTION * filledCount);
    }

    /** Whether the column numbers the rows, except for a few invalid cells that keep it from being an input. */
    boolean isDamagedRowNumber() {
        return errorCount > 0
                && errorCount <= MAX_DAMAGED_FRACTION * rowCount
                && rowNumberCount + errorCount == rowCount;
    }

    boolean hasOnlyIntegers() {
        return categories == null && Arrays.stream(values, 0, rowCount).allMatch(value -> value == Math.rint(value));
    }

    /** Returns a cell such as the postal code 02134, if a numeric column has one among its first cells. */
    Optional<String> findZeroPaddedInteger() {
        return firstCells.stream().filter(ZERO_PADDED_INTEGER).findFirst().filter(cell -> hasOnlyIntegers());
    }

    boolean hasDistinctIntegers() {
        if (rowCount < 3 || !hasOnlyIntegers()) {
            return false;
        }
        double[] sorted = Arrays.copyOf(values, rowCount);
        Arrays.sort(sorted);
        return IntStream.range(1, rowCount).allMatch(i -> sorted[i] > sorted[i - 1]);
    }

    /** Returns the message for the first invalid number, unless the column holds categories after all. */
    Optional<String> findError() {
        if (firstError == null || (isConverted() && holdsCodes())) {
            return Optional.empty();
        }
        return Optional.of(
                firstError + (errorCount > 1 ? " (" + errorCount + " cells of this column are invalid)" : ""));
    }

    /** Returns a view of the values. Its array may extend beyond the last row. */
    ColumnValues getValues() {
        return new ColumnValues(column.label(), values, categories == null ? List.of() : categories.getNames());
    }

    /** Whether the text is systematic: all cells, or beside few numbers (2, 3, 5more), or varied (113803, PC 17599). */
    private boolean holdsCodes() {
        if (textCodes.stream().mapToObj(categories.getNames()::get).anyMatch(MALFORMED_NUMBER)) {
            return false;
        }
        int numericCodeCount = categories.size() - textCodes.cardinality();
        boolean fewNumbers =
                numericCodeCount <= Math.min(MAX_NUMERIC_CODES, (filledCount - errorCount) / MIN_CELLS_PER_CODE);
        return numericCodeCount == 0
                || (errorCount >= Math.max(MIN_TEXT_CELLS, MIN_TEXT_FRACTION * filledCount)
                        && (fewNumbers || textCodes.cardinality() >= MIN_TEXT_CODES));
    }

    private double readNumber(Row row) {
        boolean retained = convertible && filledCount <= MAX_RETAINED_CELLS;
        try {
            double number = parseNumber(row);
            if (retained) {
                firstCells.add(row.cell(column));
            }
            return number;
        } catch (IllegalArgumentException e) {
            firstError = firstError == null ? e.getMessage() : firstError;
            errorCount++;
            return retained ? convertToCategories(row.cell(column)) : 0;
        }
    }

    /** Replaces the numbers so far by codes, and returns the code of the text that caused it. */
    private int convertToCategories(String text) {
        categories = new Categories();
        for (int i = 0, cell = 0; i < rowCount; i++) {
            values[i] = Double.isNaN(values[i]) ? Double.NaN : categories.add(firstCells.get(cell++));
        }
        int code = categories.add(text);
        textCodes.set(code);
        return code;
    }

    private int readCategory(Row row) {
        if (truncated) {
            return 0;
        }
        int previousSize = categories.size();
        int code = categories.add(row.cell(column));
        if (isConverted()) {
            if (code == previousSize && !isNumber(row)) {
                textCodes.set(code);
            }
            errorCount += textCodes.get(code) ? 1 : 0;
        }
        truncated = !declaredCategorical && categories.size() >= MAX_DISTINCT_TEXTS && hasDistinctTexts();
        return code;
    }

    private double parseNumber(Row row) {
        double number = reader.number(row, column);
        rowNumberCount += number == rowCount || number == rowCount + 1 ? 1 : 0;
        return number;
    }

    private boolean isNumber(Row row) {
        try {
            parseNumber(row);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
