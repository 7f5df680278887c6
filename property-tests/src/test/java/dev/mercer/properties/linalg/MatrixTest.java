package dev.mercer.properties.linalg;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.matrix;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mercer.linalg.Gemm;
import dev.mercer.linalg.Matrix;
import org.junit.jupiter.api.Test;

class MatrixTest {
    private final double[] values = {1, 2, 3, 4, 5, 6};
    private final Matrix a = Matrix.wrap(values, 3, 2);

    @Test
    void wrapAndRowRangeShareTheBuffer() {
        Matrix view = a.rowRange(1, 3).rowRange(1, 2);
        view.set(0, 1, 9);
        assertEquals(9, values[5]);
        assertEquals(5, view.array()[view.offset()]);
    }

    @Test
    void everythingElseCopies() {
        double[][] rows = a.toArray();
        Matrix copy = Matrix.of(rows);
        rows[0][0] = 9;
        a.row(0)[0] = 9;
        a.column(0)[0] = 9;
        a.copy().set(0, 0, 9);
        a.transpose().set(0, 0, 9);
        a.selectRows(0).set(0, 0, 9);
        assertEquals(1, a.get(0, 0));
        assertEquals(a, copy);
    }

    @Test
    void aViewReadsAndComparesByItsOwnEntries() {
        Matrix view = a.rowRange(1, 3);
        Matrix same = Matrix.of(new double[][] {{3, 4}, {5, 6}});
        assertArrayEquals(new double[] {4, 6}, view.column(1));
        assertEquals(same, view);
        assertEquals(same.hashCode(), view.hashCode());
        assertEquals(Matrix.of(new double[][] {{5, 6}, {3, 4}}), view.selectRows(1, 0));
        assertEquals("2 × 2 matrix [[3.0, 4.0], [5.0, 6.0]]", view.toString());
        assertNotEquals(a, Matrix.wrap(values, 2, 3));
    }

    @Test
    void badShapesAreRefused() {
        assertRejected(() -> Matrix.of(new double[0][]), "no rows");
        assertRejected(() -> Matrix.of(new double[][] {{1, 2}, {3}}), "row 1 has 1 values, not 2");
        assertRejected(() -> Matrix.of(new double[][] {{1}, null}), "row 1 is null");
        assertRejected(() -> Matrix.wrap(values, 2, 2), "6 values, but needs 4");
        assertRejected(() -> Matrix.wrap(values, -2, -3), "-2 × -3");
        assertRejected(() -> Matrix.zeros(65_536, 65_536), "65536 × 65536");
        assertRejected(() -> a.rowRange(2, 4), "rows 2 to 4");
        assertRejected(() -> a.selectRows(0, 3), "no row 3");
    }

    @Test
    void anIndexCannotReachIntoTheNextRowOrOutOfAView() {
        assertThrows(IndexOutOfBoundsException.class, () -> a.get(0, 2));
        assertThrows(IndexOutOfBoundsException.class, () -> a.rowRange(0, 1).row(1));
        assertThrows(IndexOutOfBoundsException.class, () -> a.rowRange(1, 2).set(-1, 0, 9));
        assertThrows(IndexOutOfBoundsException.class, () -> a.column(2));
    }

    @Test
    void gemmRefusesBadShapesAndOverlap() {
        Matrix b = Matrix.identity(2);
        assertRejected(() -> a.times(a), "b has 3 rows, but needs 2");
        assertRejected(() -> Gemm.multiply(a, b, Matrix.zeros(2, 2)), "out has 2 rows, but needs 3");
        assertRejected(() -> Matrix.zeros(0, 2).times(b), "a has no rows");
        assertRejected(() -> Gemm.multiply(a.rowRange(0, 2), b, a.rowRange(1, 3)), "overlaps");
        assertRejected(() -> Gemm.multiply(b, a.rowRange(0, 2), a.rowRange(1, 3)), "overlaps");
        Gemm.multiply(a.rowRange(0, 1), b, a.rowRange(1, 2));
        assertArrayEquals(new double[] {1, 2, 1, 2, 5, 6}, values);
    }

    @Test
    void gemmRefusesWhatIsNotFinite() {
        Matrix infinite = matrix(2, 2, (i, j) -> i > j ? Double.POSITIVE_INFINITY : 0);
        Matrix huge = matrix(2, 2, (i, j) -> 1e200);
        assertRejected(() -> Matrix.zeros(2, 2).times(infinite), "row 1, column 0 of b is Infinity");
        assertRejected(() -> matrix(2, 2, (i, j) -> Double.NaN).times(huge), "row 0, column 0 of a is NaN");
        assertRejected(() -> huge.times(huge), "overflows");
        assertEquals(huge, huge.times(Matrix.identity(2)));
    }
}
