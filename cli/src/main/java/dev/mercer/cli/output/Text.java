package dev.mercer.cli.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.gson.GsonBuilder;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Messages, tables and JSON. Text may come from a file, whose line breaks and control characters stay off the terminal. */
public final class Text {
    private static final int MAX_LISTED = 10;
    private static final double MAX_EXACT_INTEGER = 0x1p53;

    private Text() {}

    /** Prints a message on one line. */
    public static void tell(PrintWriter err, String message) {
        err.println(oneLine("mercer: " + message));
    }

    /** The text, with a space for each run of control characters. */
    public static String oneLine(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }

    /** A count with its noun, as in "1 row" and "1,024 rows". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** The shortest digits that read back as the value, which are the same on every JDK. */
    public static String exactly(double value) {
        boolean whole = value == Math.rint(value) && Math.abs(value) < MAX_EXACT_INTEGER;
        return whole ? Long.toString((long) value) : NumberOutput.toString(value, true);
    }

    /** The first few names, and a count of the rest. */
    public static String listed(List<String> names) {
        return names.size() <= MAX_LISTED
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MAX_LISTED)) + " and " + (names.size() - MAX_LISTED) + " more";
    }

    /** Prints rows of equal length, with their columns aligned. */
    public static void table(PrintWriter out, List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int j = 0; j < widths.length; j++) {
                widths[j] = Math.max(widths[j], row.get(j).length());
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int j = 0; j < widths.length; j++) {
                line.append(row.get(j)).append(" ".repeat(widths[j] - row.get(j).length() + 2));
            }
            out.println(oneLine(line.toString().stripTrailing()));
        }
    }

    /** Prints maps, lists, strings and numbers as one JSON object. */
    public static void json(PrintWriter out, Map<String, ?> object) {
        out.println(new GsonBuilder()
                .setPrettyPrinting()
                .disableHtmlEscaping()
                .create()
                .toJson(object));
    }
}
