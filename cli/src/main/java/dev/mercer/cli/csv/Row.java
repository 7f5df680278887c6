package dev.mercer.cli.csv;

import dev.mercer.io.InputField;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A row that is not blank, with its cells stripped of surrounding spaces. The cells share one array, so a number is
 * parsed without creating a string. A row is immutable, and any thread may read it.
 */
public final class Row {
    private static final int MAX_MISSING_LENGTH = 4;
    private static final int MAX_QUOTED = 40;

    private final long line;
    private final char[] characters;
    private final int[] ends;
    private final boolean followsBlank;

    Row(long line, char[] characters, int[] ends, boolean followsBlank) {
        this.line = line;
        this.characters = characters;
        this.ends = ends;
        this.followsBlank = followsBlank;
    }

    static Row of(long line, List<String> cells) {
        int[] ends = new int[cells.size()];
        StringBuilder text = new StringBuilder();
        for (int j = 0; j < ends.length; j++) {
            ends[j] = text.append(cells.get(j)).length();
        }
        return new Row(line, text.toString().toCharArray(), ends, false);
    }

    /** The line on which the row starts, counted from 1. */
    public long line() {
        return line;
    }

    /** A copy of the cells. */
    public List<String> cells() {
        List<String> cells = new ArrayList<>(ends.length);
        for (int j = 0; j < ends.length; j++) {
            cells.add(cell(j));
        }
        return cells;
    }

    /** The number of cells, including empty ones. Each occupies 4 bytes. */
    public int getCellCount() {
        return ends.length;
    }

    /** The total length of the cells. Each character occupies 2 bytes. */
    public int getCharacterCount() {
        return characters.length;
    }

    /** Whether the cell is empty, or one of the usual tokens for a missing value. */
    public boolean isMissing(Column column) {
        return isMissing(column.index());
    }

    /** The cell in a column. */
    public String cell(Column column) {
        return cell(column.index());
    }

    /** The exception for an invalid cell, with a reason that completes a sentence about it. */
    public IllegalArgumentException fault(Column column, String reason) {
        return new IllegalArgumentException(describeLocation(column) + quote(cell(column)) + " " + reason);
    }

    /** The exception for a cell that {@link #isMissing(Column)}. */
    public IllegalArgumentException missing(Column column) {
        return new IllegalArgumentException(describeLocation(column)
                + "the value is missing; fill it in, or leave such rows out with --drop-missing");
    }

    /** A cell as a message shows it, with the code point of each invisible character. */
    public static String quote(String cell) {
        String start = cell.length() > MAX_QUOTED ? cell.substring(0, MAX_QUOTED) + "…" : cell;
        return "'"
                + Pattern.compile("[\\p{Cc}\\p{Cf}&&\\S]")
                        .matcher(start)
                        .replaceAll(
                                found -> String.format("<U+%04X>", found.group().codePointAt(0)))
                + "'";
    }

    /** The cell, which is empty past the row's end. */
    String cell(int index) {
        return new String(characters, getStart(index), getLength(index)).replace('\u00a0', ' ');
    }

    /** The shared array, which the caller must not modify. */
    char[] getCharacters() {
        return characters;
    }

    int getStart(int index) {
        return index == 0 || index >= ends.length ? 0 : ends[index - 1];
    }

    int getLength(int index) {
        return index < ends.length ? ends[index] - getStart(index) : 0;
    }

    boolean followsBlank() {
        return followsBlank;
    }

    /** The number of cells up to the last that is filled. */
    int getWidth() {
        int width = ends.length;
        while (width > 0 && getLength(width - 1) == 0) {
            width--;
        }
        return width;
    }

    boolean isMissing(int index) {
        int length = getLength(index);
        if (length == 0 || length > MAX_MISSING_LENGTH) {
            return length == 0;
        }
        return !DecimalMark.isDigit(characters[ends[index] - 1]) && InputField.isMissing(cell(index));
    }

    boolean isPlainNumber(int index, DecimalMark mark) {
        return mark.isPlain(characters, getStart(index), getLength(index));
    }

    boolean isNumber(int index) {
        return isPlainNumber(index, DecimalMark.POINT)
                || isPlainNumber(index, DecimalMark.COMMA)
                || (hasDigit(index) && DecimalMark.isNumber(cell(index)));
    }

    boolean isText(int index) {
        return !isMissing(index) && !isNumber(index);
    }

    boolean hasDigit(int index) {
        for (int i = getStart(index), end = i + getLength(index); i < end; i++) {
            if (DecimalMark.isDigit(characters[i])) {
                return true;
            }
        }
        return false;
    }

    /** Whether the only filled cell is text, as in a title or a footnote. */
    boolean isSingleText() {
        int last = getWidth() - 1;
        return getStart(last) == 0 && isText(last);
    }

    /** Whether this is a single text that no fuller row of the same length has in that column, as it would a category. */
    boolean isTitleAmong(List<Row> rows) {
        int last = getWidth() - 1;
        return isSingleText()
                && rows.stream()
                        .noneMatch(row -> row.getCellCount() == getCellCount()
                                && !row.isSingleText()
                                && row.cell(last).equals(cell(last)));
    }

    int countFilled() {
        int count = 0;
        for (int j = 0; j < ends.length; j++) {
            count += getLength(j) > 0 ? 1 : 0;
        }
        return count;
    }

    int countNumbers() {
        int count = 0;
        for (int j = 0; j < ends.length; j++) {
            count += isNumber(j) ? 1 : 0;
        }
        return count;
    }

    int countText() {
        int count = 0;
        for (int j = 0; j < ends.length; j++) {
            count += isText(j) ? 1 : 0;
        }
        return count;
    }

    private String describeLocation(Column column) {
        return "line " + line + ", " + column + ": ";
    }
}
