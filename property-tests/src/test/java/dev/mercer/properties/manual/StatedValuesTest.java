package dev.mercer.properties.manual;

import static dev.mercer.properties.manual.StatedValues.assertValues;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mercer.linalg.Matrix;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatedValuesTest {
    @Test
    void toleranceIsHalfAUnitOfTheLastStatedDigit() {
        assertValues("ratio", "0.667", 2.0 / 3);
        assertValues("ratio", "-6.7e-41", -2e-40 / 3);
        for (String stated : List.of("0.666", "0.668", "0.6670", "-0.667")) {
            assertThrows(AssertionError.class, () -> assertValues("ratio", stated, 2.0 / 3), stated);
        }
        assertThrows(AssertionError.class, () -> assertValues("ratio", "6.6e-41", 2e-40 / 3));
        assertThrows(AssertionError.class, () -> assertValues("ratio", "0", Double.NaN));
    }

    @Test
    void everyEntryIsComparedInRowMajorOrder() {
        Matrix matrix = Matrix.of(new double[][] {{1, 2}, {3, 4}});
        assertValues("matrix", "1, 2; 3, 4", matrix);
        for (String stated : List.of("1, 3; 2, 4", "1, 2; 3, 5", "1, 2; 3", "1, 2; 3, 4; 5")) {
            assertThrows(AssertionError.class, () -> assertValues("matrix", stated, matrix), stated);
        }
    }

    @Test
    void malformedStatedValueIsRejected() {
        for (String line : List.of("Math.sqrt(4); // = 2", "double half = 0.5; // = ½", "double half = 0.5; //= 0.5")) {
            assertThrows(IllegalArgumentException.class, () -> StatedValues.insertAssertions(line), line);
        }
    }
}
