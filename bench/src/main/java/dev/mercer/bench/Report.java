package dev.mercer.bench;

import dev.mercer.linalg.Execution;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;

/** Prints results as Markdown tables. */
public final class Report {
    private static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

    private Report() {}

    /** Says which JVM and which path the figures are for. */
    public static void machine() {
        int bits = Execution.vectorBits();
        line("JDK " + Runtime.version() + ", " + (bits == 0 ? "scalar loops" : bits + "-bit vectors") + ", "
                + Runtime.getRuntime().availableProcessors() + " cores");
    }

    /** Prints a line of text. */
    public static void line(String text) {
        OUT.println(text);
    }

    /** Starts a table. */
    public static void header(String... titles) {
        line("");
        row(titles);
        line("|" + "---|".repeat(titles.length));
    }

    /** Prints one row of a table. */
    public static void row(String... cells) {
        line("| " + String.join(" | ", cells) + " |");
    }

    /** Three significant digits. */
    public static String number(double value) {
        return number(value, 3);
    }

    /** So many significant digits. */
    public static String number(double value, int digits) {
        return new BigDecimal(value).round(new MathContext(digits)).toPlainString();
    }

    /** A duration, in the unit that suits it. */
    public static String time(double seconds) {
        if (seconds >= 1) {
            return number(seconds) + " s";
        }
        return seconds >= 1e-3 ? number(seconds * 1e3) + " ms" : number(seconds * 1e6) + " µs";
    }

    /** How many times as fast. */
    public static String ratio(double ratio) {
        return number(ratio) + " ×";
    }
}
