package dev.mercer.cli.csv;

import dev.mercer.cli.csv.TextFile.Prefix;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads a table once, a row at a time, in memory that does not grow with its length. Every error is an {@link
 * IllegalArgumentException} that names the file and, where there is one, the line and the column.
 */
public final class CsvReader {
    private final TextFile text;
    private final CsvOptions options;
    private final RowSource rows;
    private final Columns columns;
    private final NumberReader numbers;

    private CsvReader(TextFile text, CsvOptions options, List<String> expectedNames) {
        this.text = text;
        this.options = options;
        Prefix prefix = text.getPrefix();
        if (options.delimiter.orElse(' ') == ' ' && LibsvmRows.matches(prefix)) {
            LibsvmRows sparse = new LibsvmRows(openRows(prefix, Dialect.ALIGNED), expectedNames);
            this.rows = sparse;
            this.columns = sparse.createColumns();
            this.numbers = new NumberReader(Optional.of(DecimalMark.POINT), ' ', columns.all(), List.of());
        } else {
            Layout layout = Layout.detect(Sample.detect(prefix, options.delimiter), options, expectedNames);
            Dialect dialect = layout.sample().dialect();
            this.rows = new TableRows(openRows(layout.sample().prefix(), dialect), layout);
            this.columns = layout.columns();
            this.numbers = new NumberReader(options.decimal, dialect.delimiter(), columns.all(), layout.body());
        }
    }

    /** Opens the file, passes its reader to {@code work}, and closes it. A LIBSVM file is buffered in memory. */
    public static <T> T read(Path file, CsvOptions options, Function<CsvReader, T> work) {
        return read(file, options, List.of(), work);
    }

    /**
     * Reads a file that should have columns with {@code expectedNames}, such as a model's inputs. The names determine the
     * delimiter and the header where detection does not, and the features of a LIBSVM file, which is then streamed.
     */
    public static <T> T read(Path file, CsvOptions options, List<String> expectedNames, Function<CsvReader, T> work) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return work.apply(open(bytes, options, expectedNames));
        } catch (IOException e) {
            throw new IllegalArgumentException(file + ": " + describeError(e, options), e);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    /** The table's columns. */
    public Columns columns() {
        return columns;
    }

    /** How many bytes of the file have been read. */
    public long position() {
        return text.getPosition();
    }

    /** The order of day and month that the user specified for dates such as 01/02/2024. */
    public Optional<DateOrder> getDateOrder() {
        return options.dateOrder;
    }

    /** The next row of data, with a cell for each column and nothing outside them; empty at the end of the file. */
    public Optional<Row> next() {
        try {
            Optional<Row> next = rows.next();
            if (next.isPresent()) {
                numbers.observe(next.get());
            }
            return next;
        } catch (UncheckedIOException e) {
            throw new IllegalArgumentException(describeError(e.getCause(), options), e);
        }
    }

    /** A clause for each kind of row that was skipped so far, such as a title, units or footnotes. */
    public List<String> describeSkippedRows() {
        return rows.describeSkippedRows();
    }

    /** The finite number in a cell. Any thread may call this, and the result does not depend on later rows. */
    public double number(Row row, Column column) {
        return numbers.read(row, column);
    }

    private static CsvReader open(InputStream bytes, CsvOptions options, List<String> expectedNames)
            throws IOException {
        try {
            return new CsvReader(new TextFile(bytes, options), options, expectedNames);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private Rows openRows(Prefix start, Dialect dialect) {
        return new Rows(text.openReader(start), dialect, start.linesAbove());
    }

    private static String describeError(IOException e, CsvOptions options) {
        if (e instanceof CharacterCodingException) {
            return "it is not " + options.encoding + " text; save it as CSV in UTF-8, or name its encoding, as in"
                    + " --encoding windows-1252 or --encoding UTF-16";
        }
        if (e instanceof NoSuchFileException) {
            return "there is no such file";
        }
        return "it cannot be read: " + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage());
    }
}
