package dev.mercer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mercer.cli.csv.Column;
import dev.mercer.cli.csv.CsvOptions;
import dev.mercer.cli.csv.CsvReader;
import dev.mercer.cli.csv.Row;
import dev.mercer.cli.data.TableEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The layouts in which one table is saved, and the files that must not be read as that table. */
class FileLayoutTest {
    private static final double[][] VALUES = IntStream.range(0, 24)
            .mapToObj(i -> new double[] {5.5 + i * 37 % 101, 0.25 * (i * 7 % 13), 1.25 + i * 11 % 29})
            .toArray(double[][]::new);
    private static final String NAMES = "size,spread,cost";
    private static final String BODY = formatRows("%s,%s,%s");
    private static final String PLAIN = NAMES + "\n" + BODY;
    private static final String DATED = formatRows("2024-01-%4$02d,%1$s,%2$s,%3$s");
    private static final String INDEXED = formatRows("%4$d,%1$s,%2$s,%3$s");

    @TempDir
    Path directory;

    /** The arguments of the format are a row's three values and its number. */
    private static String formatRows(String format) {
        return IntStream.range(0, VALUES.length)
                .mapToObj(i -> String.format(Locale.ROOT, format, VALUES[i][0], VALUES[i][1], VALUES[i][2], i + 1))
                .collect(joining("\n", "", "\n"));
    }

    static Stream<Arguments> listLayouts() {
        String quotedNames = "\"size\" \"spread\" \"cost\"\n";
        String rowNames = quotedNames + formatRows("\"%4$d\" %1$s %2$s %3$s");
        return Stream.of(
                arguments(formatRows("%7.1f%6.2f%8.2f"), "1,2,3"),
                arguments("   size spread    cost\n" + formatRows("%7.1f%7.2f%8.2f  "), NAMES),
                arguments(formatRows("%7.1f %6.2f %8.2f\t\"car no %d\""), "1,2,3"),
                arguments("size spread cost\n" + formatRows("%s %s %s").replace('.', ','), NAMES),
                arguments(quotedNames + formatRows("%s %s %s"), NAMES),
                arguments(rowNames, NAMES),
                arguments(rowNames.replace(' ', '\t'), NAMES),
                arguments("# size spread cost\n" + formatRows("%.18e %.18e %.18e"), NAMES),
                arguments("# Orders of one day\n# size spread cost\n" + formatRows("%s %s %s"), NAMES),
                arguments("# Orders\n" + formatRows("%s %s %s"), "1,2,3"),
                arguments("# " + PLAIN, NAMES),
                arguments("# Orders, fills, fees\n" + PLAIN, NAMES),
                arguments("#," + NAMES + "\n" + INDEXED, NAMES),
                arguments("," + NAMES + "\n" + INDEXED, NAMES),
                arguments(",0,1,2\n" + INDEXED, "0,1,2"),
                arguments("date,2,5,10\n" + DATED, "2,5,10"),
                arguments(NAMES + "\nkg,bp,USD\n" + BODY, NAMES),
                arguments(NAMES + "\n-,-,$\n" + BODY, NAMES),
                arguments("Daily order report\n\nsize spread cost\n" + formatRows("%s %s %s"), NAMES),
                arguments("#Orders\n#desk, day, venue\n" + PLAIN, NAMES),
                arguments("#" + PLAIN, NAMES),
                arguments(formatRows("%s\t%s\t%s").replace("\t0.25", "\t\t0.25"), "1,2,3"),
                arguments(formatRows("%s %s %s \"a, b\""), "1,2,3"),
                arguments("Price," + NAMES + "\nTicker,XYZ,XYZ,XYZ\nDate,,,\n" + DATED, NAMES),
                arguments(PLAIN + "\nSource: orders\nAll rights reserved\n", NAMES),
                arguments(NAMES + "\n" + formatRows("%s,$%.2f,%.2f €"), NAMES),
                arguments("note, " + NAMES + "\n" + formatRows("\"a, b\" , \"%s\", %s, %s"), NAMES),
                arguments(formatRows("%3$s 1:%1$s 2:%2$s").replace(" 2:0.0", ""), "f1,f2,label"),
                arguments(formatRows("%3$s qid:1 0:%1$s 1:%2$s # row %4$d"), "f0,f1,label"));
    }

    @ParameterizedTest
    @MethodSource("listLayouts")
    void layoutIsDetected(String text, String names) throws IOException {
        assertArrayEquals(VALUES, readNumbers(writeFile(text), List.of(), names));
        assertArrayEquals(VALUES, readNumbers(writeFile(text), List.of(names.split(",", -1)), names));
    }

    static Stream<Arguments> listLayoutsThatNeedNames() {
        return Stream.of(
                arguments(PLAIN.replace(',', ':'), NAMES),
                arguments("\"Orders\" of, last, March\r\n1,2,3\r\n" + PLAIN, NAMES),
                arguments("size,2024,cost\n" + BODY, "size,2024,cost"),
                arguments("0,1,2\n" + BODY, "0,1,2"),
                arguments("2019,2020,2021\n" + BODY, "2019,2020,2021"));
    }

    @ParameterizedTest
    @MethodSource("listLayoutsThatNeedNames")
    void expectedNamesResolveLayout(String text, String names) throws IOException {
        Path file = writeFile(text);
        assertThrows(IllegalArgumentException.class, () -> readNumbers(file, List.of(), names));
        assertArrayEquals(VALUES, readNumbers(file, List.of(names.split(",", -1)), names));
    }

    static Stream<Arguments> listRejectedFiles() {
        String monthly = "," + NAMES + "\n" + INDEXED;
        return Stream.of(
                arguments(
                        monthly + ",,,\nAnnual figures,,,\n," + NAMES + "\n2022,1,2,3\n",
                        "a second table starts at line 27"),
                arguments(PLAIN + "\nAnnual figures\n1,2,3\n", "a second table starts at line 27"),
                arguments(PLAIN + "low,high,mean\n1,2,3\n", "a second table starts at line 26"),
                arguments("date,2,5,10\n" + DATED + "\nyear,1,3,30\n2024,1,2,3\n", "a second table starts at line 27"),
                arguments((",0,1,2\n" + INDEXED).repeat(2), "a second table starts at line 26"),
                arguments(",1.5,2.5,3.5\n" + DATED + "2024-02-01,1,2,3\n", "line 1 may be a header or data"),
                arguments("sex,1,2\n" + formatRows("M,%s,%s"), "line 1 may be a header or data"),
                arguments("sex,1,2,3\n" + formatRows("M,%4$d,30,40"), "line 1 may be a header or data"),
                arguments("M,?,?\n" + formatRows("M,%s,%s"), "line 1 may be a header or data"),
                arguments("M,,\n" + formatRows("M,%s,%s"), "line 1 may be a header or data"),
                arguments("Ann,?,NA\n" + formatRows("M,%s,%s"), "line 1 may be a header or data"),
                arguments("tea,jam,egg\ntea,,egg\n,jam,egg\n", "line 1 may be a header or data"),
                arguments("a,b,c\np,q,r\n".repeat(2), "line 1 may be a header or data"),
                arguments(PLAIN + PLAIN, "a second table starts at line 26"),
                arguments(PLAIN + "Annual figures,,\n1,2,3\n", "line 26 has only the text 'Annual figures'"),
                arguments("desk," + NAMES + "\n" + DATED + "Total,,1,2\n", "line 26 is a row of totals"),
                arguments("desk," + NAMES + "\n" + DATED + "Total,1\n\nSource: orders\n", "line 26 is a row of totals"),
                arguments("country,2019,2020,2021\n" + formatRows("Peru,%s,%s,%s"), "line 1 may be a header or data"),
                arguments(PLAIN.replaceAll("(?m)^.+$", "\"$0\""), "each line is one quoted cell"),
                arguments("% Orders\n@relation orders\n@attribute size numeric\n@data\n" + BODY, "ARFF"),
                arguments(NAMES + "\n$1,2,3\n€1,2,3\n", "'€1' is in a column of amounts in $"),
                arguments(PLAIN + "1,2,\"3", "after line 25 has a quote that does not close"),
                arguments("1 1:2 2:3\n1 2:2 1:3\n", "line 2: index 1 follows index 2"),
                arguments("1 1:2 65536:3\n", "an index from 0 to 65535"));
    }

    @ParameterizedTest
    @MethodSource("listRejectedFiles")
    void messageNamesTheCause(String text, String expectedMessage) throws IOException {
        Path file = writeFile(text);
        String message = assertThrows(
                        IllegalArgumentException.class,
                        () -> readNumbers(file, List.of(), text.startsWith(NAMES) ? NAMES : "2"))
                .getMessage();
        assertTrue(message.contains(expectedMessage), message);
    }

    static Stream<Arguments> listSkippedRows() {
        String categories = formatRows("Lit,%s,%s");
        return Stream.of(
                arguments(PLAIN + "\n\n", 24, ""),
                arguments("p,y,n,?\ne,y,y,n\np,n,n,y\n", 3, ""),
                arguments("1.5,2,7\n" + formatRows("%s,%s,"), 25, ""),
                arguments(
                        "Orders\nMarch\n" + PLAIN, 24, "skipped 2 rows as a title or comments, from line 1: 'Orders'"),
                arguments(
                        NAMES + "\nkg,bp,USD\n" + BODY,
                        24,
                        "skipped 1 row as units or part of the header, from line 2: 'kg,bp,USD'"),
                arguments(PLAIN + "\nSource\nNotes\n", 24, "skipped 2 rows as footnotes, from line 27: 'Source'"),
                arguments(PLAIN + ",,\n1,2,3\n,,", 25, "skipped 2 rows in which every cell is empty"),
                arguments("x\n1\n\n\"\"\n2\n", 2, "skipped 2 rows in which every cell is empty"),
                arguments(NAMES + "\n<0.1,<0.1,NA\n" + BODY, 25, ""),
                arguments(NAMES + "\n5more,more,NA\n" + BODY, 25, ""),
                arguments("venue,x,y\n" + categories + "\nLit,,\n", 25, ""));
    }

    @ParameterizedTest
    @MethodSource("listSkippedRows")
    void everyRowIsReadOrReported(String text, int expectedRowCount, String expectedNote) throws IOException {
        List<String> notes = CsvReader.read(writeFile(text), new CsvOptions(), reader -> {
            assertEquals(expectedRowCount, readRows(reader).size());
            return reader.describeSkippedRows();
        });
        assertEquals(expectedNote, String.join("; ", notes));
    }

    @Test
    void modelWithoutNamesReadsAnAmbiguousRowOfTextAsData() throws IOException {
        List<Row> rows = CsvReader.read(
                writeFile("p,u\np,v\nq,u\n"), new CsvOptions(), List.of("1", "2"), FileLayoutTest::readRows);
        assertEquals(3, rows.size());
    }

    @Test
    void textAmongIntegerCodesIsData() throws IOException {
        Path file = writeFile("doors,seats\n" + "2,4\n3,2\n".repeat(150) + "5more,more\n");
        assertEquals(
                301,
                CsvReader.read(file, new CsvOptions(), FileLayoutTest::readRows).size());
    }

    @Test
    void everyGzipMemberIsRead() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String member : List.of(PLAIN.substring(0, 100), PLAIN.substring(100))) {
            try (OutputStream gzip = new GZIPOutputStream(bytes)) {
                gzip.write(member.getBytes(UTF_8));
            }
        }
        Path file = Files.write(directory.resolve("table.csv.gz"), bytes.toByteArray());
        assertArrayEquals(VALUES, readNumbers(file, List.of(), NAMES));
        Files.write(file, Arrays.copyOf(bytes.toByteArray(), bytes.size() - 20));
        assertThrows(IllegalArgumentException.class, () -> readNumbers(file, List.of(), NAMES));
    }

    @Test
    void libsvmWidthComesFromAllRowsOrFromTheModel() throws IOException {
        double[][] late = readNumbers(writeFile("1 1:2\n".repeat(20_000) + "3 4:5\n"), List.of(), "1,2,3,4,5");
        assertArrayEquals(new double[] {1, 2, 0, 0, 0}, late[0]);
        assertArrayEquals(new double[] {3, 0, 0, 0, 5}, late[20_000]);
        assertArrayEquals(
                new double[][] {{0, 2, 0}, {7, 0, 0}},
                readNumbers(writeFile("1:2 9:1\n0:7\n"), List.of("f0", "f1", "f2"), "f0,f1,f2"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "$4.99|4.99",
                "-$4.99|-4.99",
                "$-4.99|-4.99",
                "($4.99)|-4.99",
                "(0.89)|-0.89",
                "$1,234|1234",
                "$1,234.50|1234.5",
                "1.234,50 €|1234.5",
                "0.7%|0.007",
                "-12,5 %|-0.125"
            })
    void amountIsParsed(String cell, double expected) throws IOException {
        assertEquals(expected, readNumbers(writeFile("x\ty\n" + cell + "\t1\n"), List.of(), "x")[0][0]);
    }

    @Test
    void dotIsMissing() throws IOException {
        Path file = writeFile("x,y\n.,.5\n");
        List<Boolean> missing = CsvReader.read(
                file,
                new CsvOptions(),
                reader -> reader.columns().all().stream()
                        .map(reader.next().orElseThrow()::isMissing)
                        .toList());
        assertEquals(List.of(true, false), missing);
    }

    @Test
    void numberDoesNotDependOnLaterRows() throws IOException {
        Path file = writeFile("x\ty\n" + "1\t2\n".repeat(300) + "1,250\t2\n1\t2,5\n1,250\t2\n");
        CsvReader.read(file, new CsvOptions(), reader -> {
            List<Row> rows = readRows(reader);
            Column column = reader.columns().find("x");
            assertEquals(1.25, reader.number(rows.get(302), column));
            return assertThrows(IllegalArgumentException.class, () -> reader.number(rows.get(300), column));
        });
    }

    /** Each list of times is ascending. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "01/02/2024;01/31/2024;02/01/2024|",
                "02/01/2024;31/01/2024;01/02/2024|",
                "2.1.2024;31.1.2024;1.2.2024|",
                "12/31/99;1/2/00;2/1/00|",
                "01/01/2024;02/01/2024;03/01/2024|",
                "02/01/2024;01/02/2024;03/03/2024|dmy",
                "01/02/2024;02/01/2024;03/03/2024|mdy",
                "Jan 31, 2024;February 1st, 2024;Mon, Sept 2, 2024|",
                "31-Jan-24;1 February 2024;02APR2024|",
                "Dec 2023;01/2024;2024-Feb-01|",
                "1/31/2024 12:30 AM;1/31/2024 9:30:15 am;1/31/2024 1:00 PM|",
                "2024-01-31 10:00:00 +0200;2024-01-31 09:00:00 UTC;2024-01-31T09:00:00.5Z|"
            })
    void rowsAreSortedByDate(String times, String order) throws IOException {
        assertArrayEquals(new double[] {0, 1, 2}, sortByTime(times, order));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "01/02/2024;02/01/2024||--date-order dmy or --date-order mdy",
                "01/31/2024;31/01/2024||order mdy, which contradicts line 2",
                "01/31/2024;01/30/2024|dmy|contradicts --date-order",
                "Feb 30, 2024;Feb 1, 2024||is not a time"
            })
    void ambiguousOrInvalidDatesAreRejected(String times, String order, String expectedMessage) {
        String message = assertThrows(IllegalArgumentException.class, () -> sortByTime(times, order))
                .getMessage();
        assertTrue(message.contains(expectedMessage), message);
    }

    /** Writes the times in reverse, and returns their indices in the order in which the rows are loaded. */
    private double[] sortByTime(String times, String order) throws IOException {
        String[] cells = times.split(";", -1);
        StringBuilder text = new StringBuilder("t,x,y\n");
        for (int i = cells.length - 1; i >= 0; i--) {
            text.append("\"" + cells[i] + "\"," + i * i + ".5," + i + "\n");
        }
        List<String> arguments =
                new ArrayList<>(List.of(writeFile(text.toString()).toString(), "--target=y", "--time=t"));
        Optional.ofNullable(order).ifPresent(value -> arguments.add("--date-order=" + value));
        DatasetOptions options = new DatasetOptions();
        new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(arguments.toArray(String[]::new));
        return TableEncoder.encodeAll(
                        options.readTable(Optional.empty()), Optional.empty(), new TableEncoder.Tolerance(false, false))
                .target()
                .column(0);
    }

    private Path writeFile(String text) throws IOException {
        return Files.writeString(directory.resolve("table"), text);
    }

    private static List<Row> readRows(CsvReader reader) {
        return Stream.generate(reader::next)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    private static double[][] readNumbers(Path file, List<String> expectedNames, String names) {
        return CsvReader.read(file, new CsvOptions(), expectedNames, reader -> {
            List<Column> columns =
                    Stream.of(names.split(",", -1)).map(reader.columns()::find).toList();
            return readRows(reader).stream()
                    .map(row -> columns.stream()
                            .mapToDouble(column -> reader.number(row, column))
                            .toArray())
                    .toArray(double[][]::new);
        });
    }
}
