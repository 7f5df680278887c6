package dev.mercer.cli.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;
import java.util.Optional;

/** The rows of a text in one dialect, without the blank ones. FastCSV parses them, and this class enforces limits. */
final class Rows implements RowSource {
    /** Four times the columns of a spreadsheet. */
    static final int MAX_COLUMNS = 1 << 16;
    /** 32 characters for each column; a double needs at most 24. */
    static final int MAX_ROW_CHARACTERS = 1 << 21;

    private static final int MAX_READ_CHARACTERS = 1 << 14;

    private final Dialect dialect;
    private final int linesAbove;
    private final Iterator<Row> records;
    private long line;
    private int readCharacterCount;
    private boolean multiline;
    private boolean terminated;
    private boolean endOfInput;
    private int tableWidth = Integer.MAX_VALUE;
    private long emptyRowCount;

    Rows(Reader text, Dialect dialect, int linesAbove) {
        this.dialect = dialect;
        this.linesAbove = linesAbove;
        this.records = de.siegmar.fastcsv.reader.CsvReader.builder()
                .fieldSeparator(dialect.delimiter())
                .trimWhitespacesAroundQuotes(dialect.padded())
                .allowExtraFields(true)
                .allowMissingFields(true)
                .build(new RowBuilder(), new LimitedReader(text))
                .iterator();
    }

    @Override
    public Optional<Row> next() {
        try {
            return records.hasNext() ? Optional.of(records.next()) : Optional.empty();
        } catch (CsvParseException e) {
            // FastCSV wraps every throwable.
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof MalformedRowException cause
                    ? cause
                    : new MalformedRowException(describeQuoteError(), false);
        }
    }

    /** From here on, a skipped blank row is counted if it has at least {@code width} cells. */
    void setTableWidth(int width) {
        tableWidth = width;
    }

    long getEmptyRowCount() {
        return emptyRowCount;
    }

    private String describeQuoteError() {
        return "the row after line " + (line - 1) + " has a quote that does not close at the end of its cell;"
                + " close it, and write a quote inside a cell as \"\"";
    }

    /** Names both limits, because the delimiter of an oversized first row is unknown. */
    private String describeLimitError() {
        return String.format(
                Locale.ROOT,
                "line %d exceeds the limit of %,d columns or %,d characters in a row;"
                        + " check the file's delimiter and line endings",
                line,
                MAX_COLUMNS,
                MAX_ROW_CHARACTERS);
    }

    /** Copies the parser's fields into one array for each row. */
    private final class RowBuilder extends CsvCallbackHandler<Row> {
        private char[] characters = new char[256];
        private int[] ends = new int[16];
        private int characterCount;
        private int cellCount;
        private boolean followsBlank;

        @Override
        protected void beginRecord(long startingLineNumber) {
            line = linesAbove + startingLineNumber;
            readCharacterCount = 0;
            multiline = false;
            characterCount = 0;
            cellCount = 0;
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            int start = offset;
            int end = offset + length;
            while (start < end && isSpace(buffer[start])) {
                start++;
            }
            while (start < end && isSpace(buffer[end - 1])) {
                end--;
            }
            if (!quoted && start == end && dialect.aligned()) {
                return;
            }
            if (!quoted && end - start > 1 && buffer[start] == '"' && buffer[end - 1] == '"') {
                // A space before a quote, in a file whose prefix has none.
                start++;
                end--;
            }
            if (cellCount == ends.length) {
                if (cellCount == MAX_COLUMNS) {
                    throw new MalformedRowException(describeLimitError(), true);
                }
                ends = Arrays.copyOf(ends, 2 * cellCount);
            }
            if (characterCount + end - start > characters.length) {
                characters = Arrays.copyOf(characters, (characterCount + end - start) * 5 / 4);
            }
            System.arraycopy(buffer, start, characters, characterCount, end - start);
            characterCount += end - start;
            ends[cellCount++] = characterCount;
        }

        /** Returns null for a blank row, which makes the parser skip it. */
        @Override
        protected Row buildRecord() {
            if (endOfInput) {
                // The final line feed ends any row, unless it is inside quotes.
                throw new MalformedRowException(describeQuoteError(), false);
            }
            Row row = characterCount == 0
                    ? null
                    : new Row(
                            line,
                            Arrays.copyOf(characters, characterCount),
                            Arrays.copyOf(ends, cellCount),
                            followsBlank);
            followsBlank = row == null;
            // An empty line is one empty cell, unless it is only the appended line feed.
            emptyRowCount +=
                    row == null && Math.max(1, cellCount) >= tableWidth && !(terminated && cellCount < 2) ? 1 : 0;
            return row;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return cellCount;
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {}

        @Override
        protected void setEmpty() {}

        private static boolean isSpace(char c) {
            return (c <= ' ' || c >= '\u00a0') && (c == '\u00a0' || Character.isWhitespace(c));
        }
    }

    /**
     * Stops the parser inside an oversized row, and appends a line feed to the text. The parser refills only an exhausted
     * buffer, so all that it has read since a row began belongs to that row.
     */
    private final class LimitedReader extends Reader {
        private final Reader text;

        LimitedReader(Reader text) {
            this.text = text;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            if (readCharacterCount > MAX_ROW_CHARACTERS) {
                throw new MalformedRowException(
                        multiline ? describeQuoteError() + ", or shorten the row" : describeLimitError(), true);
            }
            if (terminated) {
                endOfInput = true;
                return -1;
            }
            int count = text.read(buffer, offset, Math.min(length, MAX_READ_CHARACTERS));
            if (count < 0) {
                terminated = true;
                buffer[offset] = '\n';
                return 1;
            }
            for (int i = offset; i < offset + count && !multiline; i++) {
                multiline = buffer[i] == '\n' || buffer[i] == '\r';
            }
            for (int i = offset; dialect.aligned() && i < offset + count; i++) {
                buffer[i] = buffer[i] == '\t' ? ' ' : buffer[i];
            }
            readCharacterCount += count;
            return count;
        }

        @Override
        public void close() throws IOException {
            text.close();
        }
    }
}
