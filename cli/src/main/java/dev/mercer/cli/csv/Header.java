package dev.mercer.cli.csv;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Decides whether a row is a header, by comparing it with the rows below it. */
final class Header {
    /** Fewer rows do not show what is typical of the data. */
    private static final int MIN_ROWS = 5;

    private Header() {}

    /** What the first row of a table is. */
    enum Kind {
        HEADER,
        DATA,
        AMBIGUOUS
    }

    /** A header has text above the numeric columns, or numbers that are labels, such as years. */
    static Kind classify(Row first, List<Row> below) {
        List<Integer> numberIndices = new ArrayList<>();
        boolean textAboveNumbers = false;
        boolean missingAboveNumbers = false;
        boolean wordAboveCodes = false;
        boolean recurs = false;
        for (int j = 0, width = first.getWidth(); j < width; j++) {
            if (isTextColumn(below, j)) {
                recurs |= first.isText(j) && occursBelow(first, below, j);
                wordAboveCodes |= isWordAboveCodes(first, below, j);
            } else {
                textAboveNumbers |= first.isText(j);
                missingAboveNumbers |= first.isMissing(j) && first.getLength(j) > 0;
                if (first.isNumber(j)) {
                    numberIndices.add(j);
                }
            }
        }
        if (numberIndices.isEmpty()) {
            if (textAboveNumbers || !(recurs || missingAboveNumbers)) {
                return Kind.HEADER;
            }
            return hasRecurringCategories(first, below) ? Kind.DATA : Kind.AMBIGUOUS;
        }
        // Data frames name their columns 0, 1, 2… by default, after an index that has no name.
        if (first.getLength(0) == 0 && first.getWidth() > 2 && isCounter(first, 1, 0)) {
            return Kind.HEADER;
        }
        boolean labels = !recurs && hasNumericLabels(first, below, numberIndices);
        boolean integerSequence = numberIndices.size() > 1
                && findDirection(first, numberIndices) != 0
                && matchesAll(first, numberIndices, "\\d+");
        if (wordAboveCodes && (labels || (integerSequence && !recurs && first.countText() > 0))) {
            return Kind.HEADER;
        }
        boolean counter = isCounter(first, 0, 0)
                || (!recurs
                        && first.isText(0)
                        && numberIndices.size() > 2
                        && (isCounter(first, 1, 0) || isCounter(first, 1, 1)));
        return textAboveNumbers || wordAboveCodes || labels || counter ? Kind.AMBIGUOUS : Kind.DATA;
    }

    /**
     * The number of rows, from the first of {@code below}, that continue a header with units or further names. Each has
     * no number, and units or names above at least 2 columns that have no text in the data.
     */
    static int countContinuationRows(List<Row> below) {
        int candidateCount = 0;
        while (candidateCount < below.size() && below.get(candidateCount).countNumbers() == 0) {
            candidateCount++;
        }
        List<Row> body = below.subList(candidateCount, below.size());
        int count = 0;
        while (count < candidateCount && body.size() >= MIN_ROWS && isContinuation(below.get(count), body, count)) {
            count++;
        }
        return count;
    }

    private static boolean isContinuation(Row row, List<Row> body, int index) {
        if (row.getWidth() == 1) {
            // pandas writes the name of the index in a last header row.
            return index > 0 && isWordAboveCodes(row, body, 0);
        }
        int textCount = 0;
        int dashCount = 0;
        for (int j = 0; j < row.getWidth(); j++) {
            int column = j;
            if (row.isText(j) && occursBelow(row, body, j)) {
                return false;
            }
            // A cell such as <0.1 or 5more is a value.
            boolean unit = row.isText(j) && !row.cell(j).matches("[<>≤≥= ]*[.,]?\\d.*");
            textCount += unit && body.stream().noneMatch(data -> data.isText(column)) ? 1 : 0;
            // A dash is the unit of a dimensionless column.
            dashCount += row.cell(j).equals("-") ? 1 : 0;
        }
        return textCount > 0 && textCount + dashCount > 1;
    }

    /** Whether more of a column's cells are text than numbers. */
    static boolean isTextColumn(List<Row> rows, int index) {
        int balance = 0;
        for (Row row : rows) {
            balance += row.isMissing(index) ? 0 : row.isNumber(index) ? -1 : 1;
        }
        return balance > 0;
    }

    /** Whether a cell without digits is above cells of which 90% have some, as a name is above dates or ids. */
    private static boolean isWordAboveCodes(Row row, List<Row> below, int index) {
        return !row.hasDigit(index)
                && (row.isText(index) || (index == 0 && row.getLength(0) == 0))
                && below.stream().filter(data -> data.hasDigit(index)).count() >= 0.9 * below.size();
    }

    /** Whether most cells, and at least 3, are one of several categories in their columns. A repeated row does not count. */
    private static boolean hasRecurringCategories(Row first, List<Row> below) {
        List<String> cells = first.cells();
        List<Row> others =
                below.stream().filter(row -> !row.cells().equals(cells)).toList();
        long count = IntStream.range(0, cells.size())
                .filter(j -> first.isText(j) && occursBelow(first, others, j))
                .filter(j -> others.stream()
                        .anyMatch(row -> row.isText(j) && !row.cell(j).equals(cells.get(j))))
                .count();
        return count >= 3 && 2 * count > cells.size();
    }

    private static boolean occursBelow(Row row, List<Row> below, int index) {
        String cell = row.cell(index);
        for (Row data : below) {
            if (data.cell(index).equals(cell)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isCounter(Row row, int start, int firstValue) {
        for (int j = start; j < row.getWidth(); j++) {
            if (!row.cell(j).equals(String.valueOf(firstValue + j - start))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the row is a monotonic sequence that is too long or too regular for chance, and no row below is like it. */
    private static boolean hasNumericLabels(Row first, List<Row> below, List<Integer> indices) {
        int direction = findDirection(first, indices);
        if (direction == 0 || indices.size() < 2) {
            return false;
        }
        boolean years = matchesAll(first, indices, "(19|20)\\d\\d");
        boolean integers = matchesAll(first, indices, "\\d+");
        String pattern = years ? "(19|20)\\d\\d" : integers ? "\\d+" : ".*";
        int minCount = !integers ? 8 : first.countText() > 0 ? 2 : 3;
        return (years || (below.size() >= MIN_ROWS && indices.size() >= minCount))
                && !below.isEmpty()
                && below.stream()
                        .noneMatch(
                                row -> findDirection(row, indices) == direction && matchesAll(row, indices, pattern));
    }

    private static boolean matchesAll(Row row, List<Integer> indices, String pattern) {
        return indices.stream().allMatch(j -> row.cell(j).matches(pattern));
    }

    /** 1 if the cells are strictly ascending numbers, −1 if strictly descending, and otherwise 0. */
    private static int findDirection(Row row, List<Integer> indices) {
        boolean ascending = true;
        boolean descending = true;
        double previous = Double.NaN;
        for (int j : indices) {
            if (!row.isNumber(j)) {
                return 0;
            }
            String cell = row.cell(j);
            double value = (DecimalMark.POINT.reads(cell) ? DecimalMark.POINT : DecimalMark.COMMA).parse(cell);
            ascending &= Double.isNaN(previous) || value > previous;
            descending &= Double.isNaN(previous) || value < previous;
            previous = value;
        }
        return ascending ? 1 : descending ? -1 : 0;
    }
}
