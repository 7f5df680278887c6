package dev.mercer.cli.csv;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The two ways to write a number. Each may group thousands with the other's mark, a space or an apostrophe, and may have
 * a currency symbol or a percent sign.
 */
enum DecimalMark {
    POINT('.', ','),
    COMMA(',', '.');

    private final char mark;
    private final Pattern number;

    DecimalMark(char mark, char grouping) {
        String grouped = "[1-9]\\d{0,2}(?:[" + grouping + " '’\u00a0\u202f]\\d{3})++";
        String point = "[" + mark + "]";
        String unsigned = "(?:(?:\\d++|" + point + "\\d++|\\d++" + point + "\\d*+)(?:[eE][-+−]?\\d++)?|" + grouped
                + "(?:" + point + "\\d*+)?)";
        this.mark = mark;
        // Accounting formats put a negative amount in parentheses. Without a symbol or a mark, (1) may be a label.
        this.number = Pattern.compile("[-+−]?N(?:\\h?[%\\p{Sc}])?|(?:[-+−]\\p{Sc}\\h*+|\\p{Sc}\\h*+[-−]?)N"
                .concat("|(?:\\(\\p{Sc}|\\p{Sc}\\h*+\\()N\\)")
                .concat("|\\((?=[^)]*[.,])N\\)")
                .replace("N", unsigned));
    }

    /** Whether the cell is a number under either mark. */
    static boolean isNumber(String cell) {
        return POINT.reads(cell) || COMMA.reads(cell);
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    DecimalMark other() {
        return this == POINT ? COMMA : POINT;
    }

    boolean reads(String cell) {
        return number.matcher(cell).matches();
    }

    /** Whether the characters are like -12.5e-3 under this mark. Nearly all numbers are, and need no pattern. */
    boolean isPlain(char[] text, int start, int length) {
        int end = start + length;
        int index = skipDigits(text, length > 0 && text[start] == '-' ? start + 1 : start, end);
        if (index > 0 && index < end && text[index] == mark) {
            index = skipDigits(text, index + 1, end);
        }
        if (index > 0 && index < end - 1 && (text[index] == 'e' || text[index] == 'E')) {
            index = skipDigits(text, index + (text[index + 1] == '-' || text[index + 1] == '+' ? 2 : 1), end);
        }
        return index == end;
    }

    /** The end of the digits at {@code start}, or −1 if there is none. */
    private static int skipDigits(char[] text, int start, int end) {
        int index = start;
        while (index < end && isDigit(text[index])) {
            index++;
        }
        return index > start ? index : -1;
    }

    boolean occursIn(String cell) {
        return cell.indexOf(mark) >= 0;
    }

    /** The value of a cell that this mark {@link #reads}. 12% is 0.12. */
    double parse(String cell) {
        StringBuilder plain = new StringBuilder(cell.length());
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (c == mark) {
                plain.append('.');
            } else if (c == '-' || c == '−' || c == '(') {
                plain.append('-');
            } else if (Character.isLetterOrDigit(c)) {
                plain.append(c);
            }
        }
        double value = NumberInput.parseDouble(plain.toString(), true);
        // A decimal shift makes 0.7% equal 0.007, which a division by 100 does not.
        return cell.endsWith("%") && Double.isFinite(value)
                ? new BigDecimal(Double.toString(value)).movePointLeft(2).doubleValue()
                : value;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
