package dev.mercer.properties.manual;

import dev.mercer.linalg.Matrix;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Checks the values that snippets state. A one-line declaration states its value in a trailing comment, as in {@code
 * double third = 1.0 / 3; // = 0.333}. An array or a matrix lists its entries in row-major order, separated by commas or
 * semicolons. Each entry must be within half a unit of its last stated digit.
 */
public final class StatedValues {
    private static final Pattern MARKER = Pattern.compile("//\\s*=");
    private static final Pattern DECLARATION = Pattern.compile("\\s*\\S+ (\\w+) = .*;\\s*// = ([-\\d.e,; ]+)");

    private StatedValues() {}

    /** Returns {@code snippet} with a call of {@code assertValues} after each declaration that states a value. */
    static String insertAssertions(String snippet) {
        return snippet.lines().map(StatedValues::appendAssertion).collect(Collectors.joining("\n", "", "\n"));
    }

    private static String appendAssertion(String line) {
        if (!MARKER.matcher(line).find()) {
            return line;
        }
        Matcher declaration = DECLARATION.matcher(line);
        if (!declaration.matches()) {
            throw new IllegalArgumentException("expected 'type name = expression; // = numbers', but got: " + line);
        }
        String name = declaration.group(1);
        return "%s\n%s.assertValues(\"%s\", \"%s\", %s);"
                .formatted(line, StatedValues.class.getName(), name, declaration.group(2), name);
    }

    /** Asserts that the entries of {@code actual}, in row-major order, round to the numbers in {@code stated}. */
    public static void assertValues(String name, String stated, Matrix actual) {
        assertValues(
                name,
                stated,
                Arrays.stream(actual.toArray()).flatMapToDouble(Arrays::stream).toArray());
    }

    /** Asserts that {@code actual}, the value of the variable {@code name}, rounds to the numbers in {@code stated}. */
    public static void assertValues(String name, String stated, double... actual) {
        String[] expected = stated.split("[,;]", -1);
        boolean matches = expected.length == actual.length;
        for (int i = 0; matches && i < actual.length; i++) {
            BigDecimal value = new BigDecimal(expected[i].strip());
            matches = Math.abs(actual[i] - value.doubleValue()) <= value.ulp().doubleValue() / 2;
        }
        if (!matches) {
            throw new AssertionError(name + " is stated as " + stated + ", but is " + Arrays.toString(actual));
        }
    }
}
