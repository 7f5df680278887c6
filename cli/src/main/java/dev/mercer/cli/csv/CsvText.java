package dev.mercer.cli.csv;

import com.fasterxml.jackson.core.io.NumberOutput;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.PrintWriter;
import org.apache.commons.io.output.StringBuilderWriter;

/** Rows of CSV on their way out, with commas and decimal points. */
public final class CsvText {
    /** A spreadsheet runs a cell that starts with one of these as a formula. */
    private static final String FORMULA_STARTS = "=+-@\t\r＝＋－＠";

    private final StringBuilder text = new StringBuilder();
    private final CsvWriter cellWriter =
            CsvWriter.builder().bufferSize(0).lineDelimiter(LineDelimiter.LF).build(new StringBuilderWriter(text));
    private boolean startsRow = true;

    /** Adds a cell that stays text in a spreadsheet: one that could be a formula gets an apostrophe in front. */
    public void add(String cell) {
        boolean formula = !cell.isEmpty() && FORMULA_STARTS.indexOf(cell.charAt(0)) >= 0 && !DecimalMark.isNumber(cell);
        text.append(startsRow ? "" : ",");
        // The writer quotes the cell as a record of its own, whose line feed is then removed.
        cellWriter.writeRecord(formula ? "'" + cell : cell);
        text.setLength(text.length() - 1);
        startsRow = false;
    }

    /** Adds the shortest digits that read back as the value. */
    public void add(double value) {
        text.append(startsRow ? "" : ",").append(NumberOutput.toString(value, true));
        startsRow = false;
    }

    /** Ends a row. */
    public void endRow() {
        text.append('\n');
        startsRow = true;
    }

    /** Prints the rows so far, and forgets them. */
    public void moveTo(PrintWriter out) {
        out.append(text).flush();
        text.setLength(0);
    }
}
