package dev.mercer.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.IdentityMap;
import dev.mercer.linalg.Matrix;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class InputFieldTest {
    private static final InputField SIZE = InputField.ofNumber("size");
    private static final InputField VENUE = InputField.ofCategories("venue", List.of("lit", "none", "absent", "other"));
    private static final Matrix VALUES = Matrix.of(new double[][] {{0.1, 1}, {0.2, 2}, {0.3, 3}, {0.4, 4}});
    private static final Schema TOLERANT = Schema.ofFields(List.of(
            SIZE.withFill(7).withMissingIndicator(),
            VENUE.withMissingCategory("absent").withPooledCategory("other")));

    @Test
    void encodesMissingAndNewValues() {
        for (Object missing : Arrays.asList(null, Double.NaN, Float.NaN, "", " ", "?", "NA", "n/a", ".")) {
            assertArrayEquals(new double[] {7, 1, 0, 0, 1, 0}, TOLERANT.encode(Arrays.asList(missing, missing)));
        }
        assertArrayEquals(new double[] {7, 0, 0, 0, 0, 1}, TOLERANT.encode(List.of(7, "new")));
        assertArrayEquals(new double[] {7, 1, 0, 1, 0, 0}, TOLERANT.encode(List.of("none", "none")));
        assertArrayEquals(new double[] {0.4, 4}, encode(TOLERANT.field("venue").withCategoryValues(VALUES), "new"));
        assertRejected("'size' is 'x'", () -> TOLERANT.encode(List.of("x", "lit")));
        assertRejected("'size' is 'Infinity'", () -> TOLERANT.encode(List.of(1 / 0.0, "lit")));
    }

    @Test
    void aRejectionNamesTheMethodThatAcceptsTheValue() {
        assertRejected("InputField.withFill", () -> encode(SIZE, null));
        assertRejected("InputField.withMissingCategory", () -> encode(VENUE.withPooledCategory("other"), ""));
        assertRejected("InputField.withPooledCategory", () -> encode(VENUE.withMissingCategory("absent"), "new"));
    }

    @Test
    void overwritesEveryColumnOfAReusedRow() {
        float[] row = new float[6];
        TOLERANT.encodeInto(Map.of(), row);
        TOLERANT.encodeInto(List.of(0.1, "lit"), row);
        assertArrayEquals(new float[] {0.1f, 0, 1, 0, 0, 0}, row);
        TOLERANT.encodeField("size", Double.NaN, row);
        TOLERANT.encodeField("venue", "new", row);
        assertArrayEquals(new float[] {7, 1, 0, 0, 0, 1}, row);
        assertRejected("range of a float", () -> TOLERANT.encodeField("size", 1e39, row));
        assertRejected("out has 5 columns", () -> TOLERANT.encodeInto(Map.of(), new double[5]));
    }

    @Test
    void matchesEquivalentSpellings() {
        InputField field = InputField.ofCategories(
                "code", List.of("True", "2.0", "Caf\u00e9", "007", "0.1", "12345678901234567890", "0"));
        List<List<Object>> spellings = List.of(
                List.of("TRUE", true, " true"),
                List.of("2", "2.00", 2, 2L, 2f),
                List.of("Cafe\u0301"),
                List.of("007"),
                List.of(0.1f, 0.1, "0.10"),
                List.of("12345678901234567890.0"),
                List.of(-0.0, "-0.0"));
        for (int i = 0; i < spellings.size(); i++) {
            for (Object value : spellings.get(i)) {
                assertEquals(i, field.findCategory(value), value.toString());
            }
        }
        for (Object value : List.of("7", 7, "20", "02", "CAF\u00c9", "12345678901234567891")) {
            assertEquals(-1, field.findCategory(value), value.toString());
        }
    }

    @Test
    void keepsEquivalentCategoriesOfAVersion1SchemaApart() {
        List<Object> values = List.of(2, 2.0, true, "TRUE", "Caf\u00e9", "Cafe\u0301", 1e7, 10_000_000, "", "NaN");
        InputField field = InputField.ofCategories(
                "code", values.stream().map(Object::toString).toList());
        for (int i = 0; i < values.size(); i++) {
            assertEquals(1, encode(field, values.get(i))[i], values.get(i).toString());
        }
        assertRejected("has not seen", () -> encode(field, "2.00"));
    }

    @Test
    void parsesDecimalsAsTheJdkDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String text = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(18))
                    .toPlainString();
            assertEquals(Double.parseDouble(text), FieldText.parseNumber(text), text);
        }
    }

    @Test
    void onlyANewEncodingRaisesTheFileVersion() throws IOException {
        List<InputField> fields = List.of(
                SIZE,
                VENUE,
                SIZE.withFill(0.1),
                SIZE.withFill(0.1).withMissingIndicator(),
                VENUE.withMissingCategory("absent"),
                VENUE.withPooledCategory("other"),
                VENUE.withCategoryValues(VALUES));
        for (int i = 0; i < fields.size(); i++) {
            Schema schema = Schema.ofFields(List.of(fields.get(i)));
            byte[] file = Examples.bytes(IdentityMap.of(schema.width()), schema);
            assertEquals(i < 2 ? 1 : 2, new Editor(file).archive.getVersion());
            assertEquals(
                    schema, ModelFile.readSchema(new ByteArrayInputStream(file)).orElseThrow());
            assertNotEquals(fields.get(i), fields.get((i + 1) % fields.size()));
        }
    }

    @Test
    void rejectsInconsistentEncodings() {
        assertRejected("must be finite", () -> SIZE.withFill(Double.NaN));
        assertRejected("has categories", () -> VENUE.withFill(1));
        assertRejected("no fill value", SIZE::withMissingIndicator);
        assertRejected("no category 'x'", () -> VENUE.withPooledCategory("x"));
        assertRejected("has 2 rows", () -> VENUE.withCategoryValues(Matrix.identity(2)));
        assertRejected("'size' column 1", () -> TOLERANT.checkInputs(TOLERANT.withField(SIZE)));
        Schema valued = TOLERANT.withField(VENUE.withCategoryValues(VALUES));
        Schema zeros = TOLERANT.withField(VENUE.withCategoryValues(Matrix.zeros(4, 2)));
        assertRejected("'venue' value row 0", () -> valued.checkInputs(zeros));
    }

    private static double[] encode(InputField field, Object value) {
        double[] row = new double[field.width()];
        field.encodeInto(value, row, 0);
        return row;
    }

    private static void assertRejected(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
