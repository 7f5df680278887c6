package dev.mercer.features.landmarks;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistinctRowsTest {
    private static final int ROWS = 640;

    @ParameterizedTest
    @ValueSource(ints = {2, 10, 16, 80, 128, ROWS})
    void keepsEachRowOnceInRoomThatFollowsTheirNumber(int different) {
        Matrix x = Matrix.zeros(ROWS, 3);
        Arrays.setAll(x.array(), p -> p % (3 * different));
        DistinctRows distinct = new DistinctRows(x, Kernel.gaussian(1), ROWS);
        for (int i = 0; i < ROWS; i++) {
            assertEquals(i < different, distinct.add(i));
        }
        double[] counts = new double[different];
        Arrays.fill(counts, (double) ROWS / different);
        assertEquals(x.rowRange(0, different), distinct.rows());
        assertArrayEquals(counts, distinct.counts());
        assertTrue(distinct.rows().array().length <= 8 * 3 * different);
    }
}
