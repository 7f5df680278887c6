package dev.mercer.cli.csv;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.SequenceReader;

/** The decompressed and decoded text of a file. Its prefix is kept in memory, so that a pipe can be read too. */
final class TextFile {
    private static final int BUFFER_SIZE = 1 << 16;
    private static final int MAX_PREFIX_CHARACTERS = 1 << 20;

    private final BufferedReader text;
    private final Prefix prefix;
    private long position;

    /**
     * The start of a text, from which its layout is detected.
     *
     * @param truncated whether the text continues, so that the last row may be incomplete
     * @param linesAbove the number of skipped lines before it
     */
    record Prefix(String text, boolean truncated, int linesAbove) {}

    TextFile(InputStream file, CsvOptions options) throws IOException {
        InputStream bytes = new BufferedInputStream(new CountingStream(file), BUFFER_SIZE);
        bytes.mark(2);
        boolean compressed = (bytes.read() | (bytes.read() << 8)) == GZIPInputStream.GZIP_MAGIC;
        bytes.reset();
        this.text = new BufferedReader(new InputStreamReader(
                compressed ? new GZIPInputStream(bytes, BUFFER_SIZE) : bytes, options.encoding.newDecoder()));
        this.prefix = readPrefix(skipLines(options.skipLines.orElse(0)));
    }

    Prefix getPrefix() {
        return prefix;
    }

    /** The number of bytes read from the file. */
    long getPosition() {
        return position;
    }

    /** The text from the start of a suffix of {@link #getPrefix} to the end of the file. */
    Reader openReader(Prefix start) {
        return new SequenceReader(new StringReader(start.text()), text);
    }

    /** Reads enough lines for a {@link Sample}: fewer if they are long, but at least a header and a row. */
    private Prefix readPrefix(int linesAbove) throws IOException {
        StringBuilder start = new StringBuilder();
        char[] buffer = new char[1 << 13];
        int lineCount = 0;
        boolean blank = true;
        int count;
        do {
            count = text.read(buffer);
            start.append(buffer, 0, Math.max(count, 0));
            for (int i = 0; i < count; i++) {
                if (buffer[i] == '\0') {
                    throw new IllegalArgumentException(
                            "it holds zero bytes; save it as CSV, or name its encoding, as in --encoding UTF-16LE");
                }
                boolean lineBreak = buffer[i] == '\n' || buffer[i] == '\r';
                lineCount += lineBreak && !blank ? 1 : 0;
                blank = lineBreak || (blank && buffer[i] <= ' ');
            }
        } while (count >= 0
                && lineCount <= 2 * Sample.MAX_ROWS
                && start.length() <= (lineCount < 2 ? 5 * MAX_PREFIX_CHARACTERS : MAX_PREFIX_CHARACTERS));
        return new Prefix(start.substring(start.indexOf("\ufeff") == 0 ? 1 : 0), count >= 0, linesAbove);
    }

    private int skipLines(int lineCount) throws IOException {
        if (lineCount < 0) {
            throw new IllegalArgumentException("--skip-lines is " + lineCount + "; give 0 or more");
        }
        int skipped = 0;
        while (skipped < lineCount && skipLine()) {
            skipped++;
        }
        return skipped;
    }

    /** Unlike {@link BufferedReader#readLine}, uses constant memory. Returns false at the end of the text. */
    private boolean skipLine() throws IOException {
        int character;
        do {
            text.mark(1);
            character = text.read();
        } while (character >= 0 && character != '\n' && character != '\r');
        text.reset();
        return text.readLine() != null; // Consumes the line terminator, which may be CRLF.
    }

    /** Counts the bytes that {@link BufferedInputStream} reads, all through this one method. */
    private final class CountingStream extends FilterInputStream {
        CountingStream(InputStream file) {
            super(file);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            position += Math.max(count, 0);
            return count;
        }

        /** A pipe cannot tell, and on 0 {@link GZIPInputStream} would ignore any further gzip member. */
        @Override
        public int available() {
            return 1;
        }
    }
}
