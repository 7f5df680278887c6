package dev.mercer.properties.linalg;

import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.linalg.Gemm;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Expect;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class GemmProperties {
    /** Each shape takes another route. On small integers every order of summation is exact. */
    @Example
    void tallAndThinShapesAreExactAndChecked() {
        for (int[] shape : new int[][] {
            {3001, 17, 7},
            {50, 300, 3},
            {5, 300, 320},
            {40, 600, 64},
            {20, 3, 4200},
            {1, 300, 4203},
            {3, 3001, 3},
            {3001, 3, 17},
            {70, 300, 1}
        }) {
            Matrix a = Inputs.matrix(shape[0], shape[1], (i, j) -> (i * 7 + j * 3) % 11 - 5);
            Matrix b = Inputs.matrix(shape[1], shape[2], (i, j) -> (i * 5 + j) % 13 - 6);
            Expect.assertClose(Plain.gram(Plain::dot, a, b.transpose()), a.times(b), 0);
            a.set(shape[0] - 1, 2, Double.NaN);
            Expect.assertRejected(() -> a.times(b), "row " + (shape[0] - 1) + ", column 2 of a");
        }
    }

    /** B is read in place, a whole vector at a time, so what follows it in its array must not reach the product. */
    @Property(tries = 60, seed = "3")
    void neighboursOfAViewDoNotCount(@ForAll("sizes") int m, @ForAll("sizes") int k, @ForAll("sizes") int n) {
        Matrix a = matrix(m, k, (i, j) -> (i + 2 * j) % 5);
        Matrix b =
                matrix(k + 8, n, (i, j) -> i < k ? (3 * i + j) % 7 : Double.NaN).rowRange(0, k);
        Expect.assertClose(Plain.gram(Plain::dot, a, b.transpose()), a.times(b), 0);
    }

    /** A thin product writes whole vectors past the end of a row, which must never reach beyond its last. */
    @Example
    void aThinProductStaysWithinItsOutput() {
        for (int n : new int[] {1, 2, 3, 7, 9, 17}) {
            Matrix b = matrix(3, n, (i, j) -> (3 * i + j) % 7);
            for (int m = 1; m < 340; m++) {
                Matrix a = matrix(m, 3, (i, j) -> (i + 2 * j) % 5);
                Matrix frame = matrix(m + 8, n, (i, j) -> -1);
                Gemm.multiply(a, b, frame.rowRange(0, m));
                Expect.assertClose(Plain.gram(Plain::dot, a, b.transpose()), frame.rowRange(0, m), 0);
                assertEquals(matrix(8, n, (i, j) -> -1), frame.rowRange(m, m + 8));
            }
        }
    }

    /** Both sides of the tile's 6 rows, of panels 8, 16 and 32 wide, and of the cache blocks of 256. */
    @Provide
    Arbitrary<Integer> sizes() {
        return Arbitraries.of(1, 2, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65, 255, 256, 257);
    }

    /** Each of the two sums is within k·ε/2·Σ|aᵢₗbₗⱼ| of the exact one. */
    @Property(tries = 150, seed = "1")
    void gemmEqualsTheTripleLoop(
            @ForAll("sizes") int m, @ForAll("sizes") int k, @ForAll("sizes") int n, @ForAll long seed) {
        Random random = new Random(seed);
        Matrix a = normal(m + 1, k, random.nextLong()).rowRange(1, m + 1);
        Matrix b = normal(k + 2, n, random.nextLong()).rowRange(2, k + 2);
        Matrix frame = matrix(m + 2, n, (i, j) -> Double.NaN);
        Matrix out = frame.rowRange(1, m + 1);
        Gemm.multiply(a, b, out);
        for (int j = 0; j < n; j++) {
            double[] column = b.column(j);
            for (int i = 0; i < m; i++) {
                double sum = 0;
                double magnitude = 0;
                for (int l = 0; l < k; l++) {
                    sum += a.get(i, l) * column[l];
                    magnitude += Math.abs(a.get(i, l) * column[l]);
                }
                assertEquals(sum, out.get(i, j), k * EPSILON * magnitude);
            }
            assertEquals(Double.NaN, frame.get(0, j));
            assertEquals(Double.NaN, frame.get(m + 1, j));
        }
    }

    @Property(tries = 40, seed = "2")
    void transposeExchangesTheIndices(@ForAll("sizes") int m, @ForAll("sizes") int n) {
        Matrix a = matrix(m, n, (i, j) -> 1000 * i + j);
        assertEquals(matrix(n, m, (i, j) -> 1000 * j + i), a.transpose());
    }
}
