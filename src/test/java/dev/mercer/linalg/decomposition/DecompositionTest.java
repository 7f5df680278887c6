package dev.mercer.linalg.decomposition;

import static dev.mercer.linalg.gemm.ReferenceGemm.EPSILON;
import static dev.mercer.linalg.gemm.ReferenceGemm.assertClose;
import static dev.mercer.linalg.gemm.ReferenceGemm.integers;
import static dev.mercer.linalg.gemm.ReferenceGemm.times;
import static dev.mercer.linalg.gemm.ReferenceGemm.triangle;
import static dev.mercer.linalg.gemm.ReferenceGemm.upperOnly;
import static dev.mercer.simd.Simd.NR;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.ReferenceGemm;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Triangular solves and both Cholesky factorizations. Each problem is built exactly from a known answer in integers.
 * These methods are backward stable to n·ε, so the tolerance is n·ε × condition number × the answer's largest entry.
 */
class DecompositionTest {
    private final SplittableRandom random = new SplittableRandom(5);

    /** The smallest split of a solve, the panel, the blocks of both factorizations, and a product's cache block. */
    static IntStream sizes() {
        return ReferenceGemm.around(12, 24, NR, 48, Cholesky.BLOCK, 2 * Cholesky.BLOCK, 256);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void triangularSolvesRecoverTheSolution(int n) {
        MatrixView u = triangle(n, random);
        for (int columns : new int[] {1, NR + 1}) {
            MatrixView x = integers(n, columns, random);
            MatrixView b = times(u, x);
            TriangularSolver.solve(upperOnly(u), b);
            assertClose(x, b, n * EPSILON * 3 * 4);
            b = times(u.transposed(), x);
            TriangularSolver.solveTransposed(upperOnly(u), b);
            assertClose(x, b, n * EPSILON * 3 * 4);
        }
        assertClose(
                MatrixView.of(Matrix.identity(n)), times(u, TriangularSolver.inverse(upperOnly(u))), n * EPSILON * 3);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void choleskyRecoversTheFactorAndSolves(int n) {
        MatrixView u = triangle(n, random);
        MatrixView a = times(u.transposed(), u);
        Cholesky cholesky = Cholesky.inPlace(upperOnly(a)).orElseThrow();
        assertClose(u, cholesky.upper(), n * EPSILON * 9 * u.largestMagnitude());
        MatrixView x = integers(n, 3, random);
        MatrixView b = times(a, x);
        cholesky.solve(b);
        assertClose(x, b, n * EPSILON * 9 * 4);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void choleskyRefusesALastPivotThatIsNotPositive(int n) {
        for (double last : new double[] {0, -1, Double.NaN}) {
            MatrixView a = MatrixView.of(Matrix.identity(n));
            a.set(n - 1, n - 1, last);
            assertTrue(Cholesky.inPlace(a).isEmpty());
        }
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void pivotedCholeskyFindsTheRankAndRebuildsTheMatrix(int rank) {
        for (int n : new int[] {rank, rank + NR + 3}) {
            // A triangle's rows are independent. Shuffling and stretching the columns makes the pivots jump about.
            MatrixView rows = triangle(n, random).rowRange(0, rank);
            MatrixView g = MatrixView.zeros(rank, n);
            for (int j = 0; j < n; j++) {
                int target = (int) (j * 1009L % n);
                int stretch = random.nextInt(1, 4);
                for (int i = 0; i < rank; i++) {
                    g.set(i, target, stretch * rows.get(i, j));
                }
            }
            checkPivoted(times(g.transposed(), g), rank);
        }
    }

    private static void checkPivoted(MatrixView a, int rank) {
        int n = a.rows();
        double tolerance = (n + 1) * EPSILON * a.largestMagnitude();
        PivotedCholesky factor = PivotedCholesky.inPlace(upperOnly(a), tolerance);
        assertEquals(rank, factor.rank());
        assertTrue(factor.largestRemainder() <= tolerance);
        int[] order = factor.order();
        assertArrayEquals(
                IntStream.range(0, n).toArray(), IntStream.of(order).sorted().toArray());
        MatrixView permuted = MatrixView.zeros(n, n);
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                permuted.set(i, j, a.get(order[i], order[j]));
            }
        }
        MatrixView u = factor.upper();
        assertClose(permuted, times(u.transposed(), u), 2 * tolerance);
        for (int i = 1; i < rank; i++) {
            assertTrue(u.get(i, i) <= u.get(i - 1, i - 1), "the pivots descend");
        }
    }

    @Test
    void theRemainderShowsIndefinitenessOffItsDiagonal() {
        Matrix a = Matrix.of(new double[][] {{1, 1, 1}, {1, 1, 0}, {1, 0, 1}});
        PivotedCholesky factor = PivotedCholesky.inPlace(MatrixView.of(a), 1e-12);
        assertEquals(1, factor.rank());
        assertEquals(1, factor.largestRemainder());
    }

    @Test
    void theZeroMatrixHasRankZero() {
        checkPivoted(MatrixView.zeros(5, 5), 0);
    }
}
