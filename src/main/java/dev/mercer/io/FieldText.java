package dev.mercer.io;

import java.text.Normalizer;
import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The text of a record's field: missing-value tokens, decimal numbers, and equivalent spellings of a category. */
final class FieldText {
    /** Decimals of this many digits are exact in a double, and distinct ones give distinct doubles. */
    static final int MAX_EXACT_DIGITS = 15;

    private static final int MAX_LISTED = 10;
    private static final String[] MISSING_TOKENS = {"", "-", "?", ".", "na", "n/a", "#n/a", "nan", "null", "none"};
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
    /** Text below U+0300, the first combining mark, is already in Unicode normalization form C. */
    private static final char FIRST_COMBINING_MARK = 0x300;

    private FieldText() {}

    static boolean isMissing(String text) {
        String stripped = text.strip();
        for (String token : MISSING_TOKENS) {
            if (token.equalsIgnoreCase(stripped)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the value of text such as -1.5e3, or NaN. A short plain decimal allocates nothing. */
    static double parseNumber(String text) {
        if (isShortDecimal(text)) {
            return parseShortDecimal(text);
        }
        String stripped = text.strip();
        return DECIMAL.matcher(stripped).matches() ? Double.parseDouble(stripped) : Double.NaN;
    }

    /** Whether the text is a plain decimal with at most {@link #MAX_EXACT_DIGITS} digits. */
    static boolean isShortDecimal(String text) {
        int markCount = (text.startsWith("-") ? 1 : 0) + (text.indexOf('.') >= 0 ? 1 : 0);
        return text.length() - markCount <= MAX_EXACT_DIGITS && isPlainDecimal(text);
    }

    /** Returns the one spelling that all equivalent spellings of a category share. */
    static String normalizeCategory(String category) {
        String text = category.strip();
        if (text.equalsIgnoreCase("true")) {
            return "true";
        }
        if (text.equalsIgnoreCase("false")) {
            return "false";
        }
        if (isPlainDecimal(text)) {
            String trimmed = text.indexOf('.') < 0 ? text : trimFraction(text);
            return trimmed.equals("-0") ? "0" : trimmed;
        }
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= FIRST_COMBINING_MARK) {
                return Normalizer.normalize(text, Normalizer.Form.NFC);
            }
        }
        return text;
    }

    /** Returns the first few names, for a message. */
    static String formatList(Collection<String> names) {
        String first = names.stream().limit(MAX_LISTED).collect(Collectors.joining(", ", "[", "]"));
        return names.size() > MAX_LISTED ? first + " and " + (names.size() - MAX_LISTED) + " more" : first;
    }

    /** Matches -?(0|[1-9]\d*)(\.\d+)?. Codes such as 007 and 1E3 do not match, and so stay distinct from 7 and 1000. */
    private static boolean isPlainDecimal(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int end = skipDigits(text, start);
        if (end == start || (text.charAt(start) == '0' && end > start + 1)) {
            return false;
        }
        return end == text.length()
                || (text.charAt(end) == '.' && end + 1 < text.length() && skipDigits(text, end + 1) == text.length());
    }

    private static int skipDigits(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    /** The digits and the power of ten are both exact, so their quotient is correctly rounded. */
    private static double parseShortDecimal(String text) {
        boolean negative = text.startsWith("-");
        double digits = 0;
        double divisor = 1;
        boolean inFraction = false;
        for (int i = negative ? 1 : 0; i < text.length(); i++) {
            if (text.charAt(i) == '.') {
                inFraction = true;
            } else {
                digits = 10 * digits + (text.charAt(i) - '0');
                divisor *= inFraction ? 10 : 1;
            }
        }
        return (negative ? -digits : digits) / divisor;
    }

    private static String trimFraction(String decimal) {
        int end = decimal.length();
        while (decimal.charAt(end - 1) == '0') {
            end--;
        }
        return decimal.substring(0, decimal.charAt(end - 1) == '.' ? end - 1 : end);
    }
}
