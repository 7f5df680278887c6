package dev.mercer.linalg.gemm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.mercer.linalg.buffer.MatrixView;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Test matrices, and the textbook loops that the blocked code is held against. */
public final class ReferenceGemm {
    public static final double EPSILON = 0x1p-52;

    private ReferenceGemm() {}

    /** 1, 2, and each boundary with its two neighbours. */
    public static IntStream around(int... boundaries) {
        IntStream sizes = IntStream.of(boundaries).flatMap(b -> IntStream.of(b - 1, b, b + 1));
        return IntStream.concat(IntStream.of(1, 2), sizes).distinct();
    }

    /** Small integers, on which products are exact in any order, as a view inside a frame of NaN. */
    public static MatrixView integers(int rows, int columns, SplittableRandom random) {
        MatrixView frame = MatrixView.zeros(rows + 2, columns + 3);
        frame.fill(Double.NaN);
        MatrixView block = frame.rowRange(1, rows + 1).columnRange(1, columns + 1);
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < columns; j++) {
                block.set(i, j, random.nextInt(-4, 5));
            }
        }
        return block;
    }

    /** Upper triangular, with a diagonal of 8n that outweighs the rest of its row and column: cond(U) ≤ 3. */
    public static MatrixView triangle(int n, SplittableRandom random) {
        MatrixView u = integers(n, n, random);
        for (int i = 0; i < n; i++) {
            u.set(i, i, 8.0 * n);
            for (int j = 0; j < i; j++) {
                u.set(i, j, 0);
            }
        }
        return u;
    }

    public static MatrixView times(MatrixView a, MatrixView b) {
        MatrixView c = MatrixView.zeros(a.rows(), b.columns());
        for (int i = 0; i < a.rows(); i++) {
            for (int j = 0; j < b.columns(); j++) {
                double sum = 0;
                for (int k = 0; k < a.columns(); k++) {
                    sum += a.get(i, k) * b.get(k, j);
                }
                c.set(i, j, sum);
            }
        }
        return c;
    }

    /** A copy with NaN below the diagonal, which spreads to the result of any code that uses those entries. */
    public static MatrixView upperOnly(MatrixView a) {
        MatrixView copy = a.copy();
        for (int i = 0; i < a.rows(); i++) {
            for (int j = 0; j < i; j++) {
                copy.set(i, j, Double.NaN);
            }
        }
        return copy;
    }

    public static void assertClose(MatrixView expected, MatrixView actual, double tolerance) {
        assertEquals(expected.rows(), actual.rows());
        assertEquals(expected.columns(), actual.columns());
        for (int i = 0; i < expected.rows(); i++) {
            for (int j = 0; j < expected.columns(); j++) {
                if (!(Math.abs(expected.get(i, j) - actual.get(i, j)) <= tolerance)) {
                    fail("entry (" + i + ", " + j + ") is " + actual.get(i, j) + ", not " + expected.get(i, j));
                }
            }
        }
    }
}
