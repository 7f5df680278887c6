package dev.mercer.cli.csv;

import dev.mercer.cli.csv.TextFile.Prefix;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The first rows of a file in one dialect.
 *
 * @param width the most frequent width of a row; the greater on a tie
 * @param error why the row after these is invalid in this dialect, if it is oversized or is the first row
 */
record Sample(Prefix prefix, Dialect dialect, List<Row> rows, int width, Optional<String> error) {
    static final int MAX_ROWS = 200;
    /** A tie goes to the first. The comma is last, as the likeliest to occur inside a cell. */
    static final String DELIMITERS = "\t;|,";

    /** Parses the prefix in the dialect that suits it best. */
    static Sample detect(Prefix prefix, Optional<Character> delimiter) {
        if (delimiter.isPresent()) {
            return delimiter.get() == ' ' ? parseSpaces(prefix) : parse(prefix, delimiter.get());
        }
        Sample best = parse(prefix, DELIMITERS.charAt(0));
        for (int i = 1; i < DELIMITERS.length(); i++) {
            if (prefix.text().indexOf(DELIMITERS.charAt(i)) >= 0) {
                Sample next = parse(prefix, DELIMITERS.charAt(i));
                best = next.computeScore() > best.computeScore() ? next : best;
            }
        }
        if (best.width > 1 && best.getLastRow().countText() == 0) {
            if (best.dialect.delimiter() != '\t' || best.isRectangular()) {
                return best;
            }
            // Repeated tabs may align the columns.
            Sample aligned = parse(prefix, Dialect.ALIGNED);
            return aligned.isRectangular() && aligned.width == best.getLastRow().countFilled() ? aligned : best;
        }
        Sample spaces = parseSpaces(prefix);
        return spaces.isBetterThan(best) ? spaces : best;
    }

    boolean hasNumber() {
        return rows.stream().anyMatch(row -> row.countNumbers() > 0);
    }

    /** Spaces also occur inside cells, so they must separate numbers that the other delimiter does not. */
    private boolean isBetterThan(Sample other) {
        if (width < 2 || getLastRow().countNumbers() == 0) {
            return false;
        }
        if (other.width < 2) {
            return true;
        }
        boolean otherFindsNoNumber =
                other.computeScore() == 0 && (other.dialect.delimiter() == '\t' || isRectangular());
        return width >= other.width - 1
                && computeScore() > other.computeScore()
                && (otherFindsNoNumber || getLastRow().countText() == 0);
    }

    /** The last row of the usual width, which is neither a header nor a footnote. */
    private Row getLastRow() {
        int index = rows.size() - 1;
        while (rows.get(index).getWidth() != width) {
            index--;
        }
        return rows.get(index);
    }

    /** A delimiter must split the rows. The one that leaves the least text wins: a comma cuts 1,5;2,5 into 1, 5;2, 5. */
    private double computeScore() {
        if (width < 2) {
            // An oversized row or an unclosed quote explains why this delimiter split nothing.
            return error.isPresent() ? -0.5 : rows.isEmpty() ? -2 : -1;
        }
        double numberCount = 0;
        double filledCount = 0;
        for (Row row : rows) {
            numberCount += row.countNumbers();
            filledCount += row.countFilled();
        }
        return numberCount / filledCount;
    }

    /** Two spaces enclose an empty cell only if that alone gives all rows the same number of cells. */
    private static Sample parseSpaces(Prefix prefix) {
        Sample aligned = parse(prefix, Dialect.ALIGNED);
        if (aligned.isRectangular()) {
            return aligned;
        }
        Sample single = parse(prefix, ' ');
        return single.isRectangular() && single.width == aligned.width ? single : aligned;
    }

    boolean isRectangular() {
        for (Row row : rows) {
            if (row.getCellCount() != rows.get(0).getCellCount()) {
                return false;
            }
        }
        return true;
    }

    private static Sample parse(Prefix prefix, char delimiter) {
        return parse(prefix, Dialect.of(delimiter, prefix.text()));
    }

    static Sample parse(Prefix prefix, Dialect dialect) {
        Rows source = new Rows(new StringReader(prefix.text()), dialect, prefix.linesAbove());
        List<Row> rows = new ArrayList<>();
        Optional<String> error = Optional.empty();
        try {
            Optional<Row> row = source.next();
            for (; row.isPresent() && rows.size() < MAX_ROWS; row = source.next()) {
                rows.add(row.get());
            }
            if (row.isEmpty() && prefix.truncated() && rows.size() > 1) {
                rows.remove(rows.size() - 1);
            }
        } catch (MalformedRowException e) {
            // A later quote may only be cut by the end of the prefix. If not, it is reported when its row is read.
            error = e.isOversized() || rows.isEmpty() ? Optional.of(e.getMessage()) : Optional.empty();
        }
        return new Sample(prefix, dialect, rows, findModalWidth(rows), error);
    }

    private static int findModalWidth(List<Row> rows) {
        Map<Integer, Integer> counts = new HashMap<>();
        int mode = 0;
        int maxCount = 0;
        for (Row row : rows) {
            int width = row.getWidth();
            int count = counts.getOrDefault(width, 0) + 1;
            counts.put(width, count);
            if (count > maxCount || (count == maxCount && width > mode)) {
                mode = width;
                maxCount = count;
            }
        }
        return mode;
    }
}
