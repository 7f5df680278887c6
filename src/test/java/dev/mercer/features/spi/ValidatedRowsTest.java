package dev.mercer.features.spi;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mercer.features.ColumnSummary;
import dev.mercer.linalg.Matrix;
import org.junit.jupiter.api.Test;

class ValidatedRowsTest {
    @Test
    void onlyTheMarkedMatrixSkipsTheScanAndOnlyDuringTheCall() {
        ColumnSummary summary = ColumnSummary.of(Matrix.zeros(2, 1));
        Matrix x = Matrix.wrap(new double[] {0, Double.NaN}, 2, 1);
        ValidatedRows.runWith(x, () -> {
            summary.checkSample(x);
            return assertThrows(IllegalArgumentException.class, () -> summary.checkSample(x.copy()));
        });
        assertThrows(IllegalArgumentException.class, () -> summary.checkSample(x));
    }

    @Test
    void anExceptionClearsTheMark() {
        Matrix x = Matrix.zeros(2, 1);
        assertThrows(IllegalArgumentException.class, () -> ValidatedRows.runWith(x, () -> x.selectRows(2)));
        assertFalse(ValidatedRows.contains(x));
    }
}
