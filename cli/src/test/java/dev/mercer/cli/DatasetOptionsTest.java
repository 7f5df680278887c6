package dev.mercer.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mercer.cli.data.Examples;
import dev.mercer.cli.data.TableEncoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** From the bytes of a file to numbers. */
class DatasetOptionsTest {
    private static final String BODY = "1.5,-2,10\n1024.25,4,20\n0.125,6,30\n";
    private static final String CLEAN = "a,b,y\n" + BODY;
    private static final String SEMICOLONS = CLEAN.replace(',', ';').replace('.', ',');
    private static final String Y = "--target y";

    @TempDir
    Path directory;

    static Stream<Arguments> listEquivalentTables() {
        return Stream.of(
                arguments(CLEAN, Y),
                arguments(CLEAN.strip(), "--target 3"),
                arguments(SEMICOLONS, Y),
                arguments(SEMICOLONS.replace("1024", "1.024"), Y),
                arguments(SEMICOLONS.replace("1024", "1\u202f024"), Y),
                arguments(CLEAN.replace(',', ';'), Y),
                arguments(CLEAN.replace(',', '\t'), Y),
                arguments(CLEAN.replace(',', '\t').replace('.', ','), Y),
                arguments(CLEAN.replace(',', '|'), Y),
                arguments(CLEAN.replace(',', ':'), Y + " --delimiter :"),
                arguments("\ufeff" + CLEAN, Y + " --columns a,b"),
                arguments(CLEAN.replace("\n", "\r\n"), Y),
                arguments(CLEAN.replace("\n", "\r"), Y),
                arguments(CLEAN.replace("\n", ",\n"), Y),
                arguments(CLEAN.replace("\n", "\n\n,,\n  \n"), Y),
                arguments(CLEAN.replaceAll("(?m)^", ","), Y),
                arguments(CLEAN.replaceAll("[^,\n]+", "\"$0\""), Y),
                arguments(CLEAN.replaceAll("(\\d+)\\.(\\d+)", "\"$1,$2\""), Y),
                arguments(CLEAN.replace("1024.25", "\"1,024.25\""), Y),
                arguments(CLEAN.replace("1024.25", "1.02425E+3").replace('-', '−'), Y),
                arguments("Orders\n\n" + CLEAN, Y),
                arguments("Orders,,\nExported,2024\n" + CLEAN, Y),
                arguments("Orders, March\n" + SEMICOLONS, Y),
                arguments("\"Orders\" of, last, March\n" + CLEAN, Y + " --skip-lines 1"),
                arguments(" A , B ,\u00a0Y \n" + BODY, Y + " --columns a,b"),
                arguments("Y,b,y\n" + BODY, Y),
                arguments("a,2024,y\n" + BODY, Y + " --header"),
                arguments(BODY, "--target 3"),
                arguments("Orders\n" + BODY, "--target 3"),
                arguments(BODY.replace(',', ';').replace('.', ','), "--target 3"),
                arguments(BODY.replaceAll("(?m)^", "M,"), "--target 4 --ignore 1"),
                arguments(BODY.replaceAll("(?m)^", "total,"), "--target 4 --ignore 1"),
                arguments("tags,a,b,y\n" + BODY.replaceAll("(?m)^", "p;q,"), Y + " --ignore tags"),
                arguments(formatReversedRows("-1", "2.5", "10"), Y + " --time t"),
                arguments(
                        formatReversedRows("1700000000000000001", "1700000000000000002", "1700000000000000003"),
                        Y + " --time t"),
                arguments(formatReversedRows("2023-12", "2024/01/02", "2024-01-02 00:00:00.5"), Y + " --time t"),
                arguments(
                        formatReversedRows("2024-01-01T12:00+05:30", "2024-01-01T08:00Z", "2024-01-01 07:00:00-02"),
                        Y + " --time t"),
                arguments(formatReversedRows("09:30", "09:30:01", "16:00"), Y + " --time t"),
                arguments(CLEAN + "7,NA,1\n,2,3\n4,5,\n", Y + " --drop-missing"));
    }

    /** The clean rows at these times, written from the last to the first. */
    private static String formatReversedRows(String first, String second, String third) {
        return "t,a,b,y\n" + third + ",0.125,6,30\n" + second + ",1024.25,4,20\n" + first + ",1.5,-2,10\n";
    }

    @ParameterizedTest
    @MethodSource("listEquivalentTables")
    void readsEquivalentTable(String text, String options) throws IOException {
        assertClean(load(text.getBytes(UTF_8), options));
    }

    static Stream<Arguments> listInvalidTables() {
        return Stream.of(
                arguments("", Y, "it has no rows"),
                arguments("y\n1\n2\n", Y, "it has one column"),
                arguments(CLEAN, "--target z", "no column 'z'; the columns are a, b, y"),
                arguments(BODY, Y, "no header was found"),
                arguments("y,b,y\n" + BODY, Y, "names both column 1 (y) and column 3 (y)"),
                arguments(CLEAN, Y + " --columns a,y", "is also an input"),
                arguments(CLEAN, Y + " --ignore a,b", "no input column"),
                arguments(CLEAN + "1,3,", Y, "line 5, column 3 (y): the value is missing"),
                arguments("Title\n\n" + CLEAN + "\n1,x,3\n", Y, "line 8, column 2 (b): 'x' is not a number"),
                arguments("Title\n" + CLEAN + "1,x,3\n", Y + " --skip-lines 1", "line 6, column 2"),
                arguments(CLEAN + "1,x,3\n", Y + " --drop-missing", "'x' is not a number"),
                arguments(CLEAN + "1,\u001160,3\n", Y, "'<U+0011>60' is not a number"),
                arguments(CLEAN + "1,2d,3\n", Y, "'2d' is not a number"),
                arguments(CLEAN + "1,Infinity,3\n", Y, "'Infinity' is not a number"),
                arguments(CLEAN + "1,1e999,3\n", Y, "too large"),
                arguments(CLEAN + "1,2\n", Y, "line 5 ends after column 2 of 3"),
                arguments("1,2\n" + BODY, "--target 3", "line 1 ends after column 2 of 3"),
                arguments(CLEAN + "1,2,3,4\n", Y, "line 5, column 4: '4' lies outside"),
                arguments("b,y\n" + BODY, Y, "line 2, column 3: '10' lies outside"),
                arguments(CLEAN + "1,\"2,3\n4,5,6\n", Y, "after line 4 has a quote"),
                arguments(CLEAN + "1,\"2,5\",3\n", Y, "has a decimal comma"),
                arguments(CLEAN + "1,\"2,500\",3\n", Y, "--decimal point or --decimal comma"),
                arguments(SEMICOLONS + "1;2.500;3\n", Y, "--decimal point or --decimal comma"),
                arguments("a;y\n1.500;1\n2.250;2\n", Y, "--decimal point or --decimal comma"),
                arguments("a,2024,y\n" + BODY, Y, "line 1 may be a header or data"),
                arguments("0,1,2\n" + BODY, "--target 3", "line 1 may be a header or data"),
                arguments(",b,y\n" + BODY, Y, "column 1 has no name"),
                arguments("day,y\n2024-01-01,1\n2024-01-02,2\n", Y, "--time 1 orders the rows by it"),
                arguments("id,y\np,1\nq,2\nr,3\n", Y + " --columns id", "free text; leave it out with --ignore 1"),
                arguments("a,y\n5.1 kg,1\n5.2 kg,2\n6.5 kg,3\n", Y, "holds numbers with a unit"),
                arguments("a,y\n1,p\n2,NA\n3,q\n", Y, "if 'NA' is a class, pass --categories 2"),
                arguments("a,a,y\n" + BODY, Y, "has the name of another input"),
                arguments("p,u\np,v\nq,u\n", "--target 2", "line 1 may be a header or data"),
                arguments("t,a,y\n01/02/2024,1,2\n02/01/2024,1,2\n", Y + " --time t", "its day or its month first"),
                arguments("t,a,y\n2024-02-30,1,2\n", Y + " --time t", "is not a time"),
                arguments("t,a,y\n2024-02-01T10:00Z,1,2\n2024-02-01T11:00,1,2\n", Y + " --time t", "times alike"),
                arguments("t,a,y\n5,1,2\n5,2,3\n", Y + " --time t", "fewer than two different times"),
                arguments("a,y\n1,up\n2,up\n", Y + " --header", "the target is 'up' in every row"),
                arguments("id,a,y\np,1,2\nq,3,4\nTotal,4,6\n", Y + " --ignore id", "line 4 is a row of totals"));
    }

    @ParameterizedTest
    @MethodSource("listInvalidTables")
    void rejectsInvalidTable(String text, String options, String message) {
        assertRejected(text.getBytes(UTF_8), options, message);
    }

    @Test
    void theDecimalOptionSettlesThousands() throws IOException {
        byte[] file = "a;y\n1.500;2,250\n".getBytes(UTF_8);
        Examples point = load(file, Y + " --decimal point");
        Examples comma = load(file, Y + " --decimal comma");
        assertEquals(1.5, point.inputs().get(0, 0));
        assertEquals(2250, point.target().get(0, 0));
        assertEquals(1500, comma.inputs().get(0, 0));
        assertEquals(2.25, comma.target().get(0, 0));
    }

    @Test
    void otherEncodingsAreReadOnlyWhenNamed() throws IOException {
        String text = "é,b,y\n" + BODY;
        assertRejected(text.getBytes(ISO_8859_1), Y, "--encoding");
        assertRejected(text.getBytes(UTF_16), Y, "--encoding");
        assertClean(load(text.getBytes(ISO_8859_1), Y + " --columns é,b --encoding windows-1252"));
        assertClean(load(text.getBytes(UTF_16), Y + " --columns é,b --encoding UTF-16"));
    }

    @Test
    void readsPastTheLookAhead() throws IOException {
        String text = "note;a;y\n" + ("x".repeat(1000) + ";1;2\n").repeat(1100) + "x;3,5;4\n";
        Examples data = load(text.getBytes(UTF_8), Y + " --ignore note");
        assertEquals(1101, data.inputs().rows());
        assertEquals(3.5, data.inputs().get(1100, 0));
        assertRejected((text + "x;z;4\n").getBytes(UTF_8), Y + " --ignore note", "line 1103, column 2 (a)");
    }

    private static void assertClean(Examples data) {
        assertArrayEquals(
                new double[][] {{1.5, -2}, {1024.25, 4}, {0.125, 6}},
                data.inputs().toArray());
        assertArrayEquals(new double[] {10, 20, 30}, data.target().column(0));
    }

    private void assertRejected(byte[] file, String options, String part) {
        String message = assertThrows(IllegalArgumentException.class, () -> load(file, options))
                .getMessage();
        assertTrue(message.contains("table.csv: ") && message.contains(part), message);
    }

    private Examples load(byte[] bytes, String options) throws IOException {
        Path file = Files.write(directory.resolve("table.csv"), bytes);
        String[] args = Stream.concat(Stream.of(file.toString()), Stream.of(options.split(" ", -1)))
                .toArray(String[]::new);
        DatasetOptions data = new DatasetOptions();
        new CommandLine(data).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(args);
        return TableEncoder.encodeAll(
                data.readTable(Optional.empty()), Optional.empty(), new TableEncoder.Tolerance(false, false));
    }
}
