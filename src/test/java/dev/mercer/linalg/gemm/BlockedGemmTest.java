package dev.mercer.linalg.gemm;

import static dev.mercer.linalg.gemm.ReferenceGemm.assertClose;
import static dev.mercer.linalg.gemm.ReferenceGemm.integers;
import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Simd.NR;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.internal.Parallel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BlockedGemmTest {
    private final SplittableRandom random = new SplittableRandom(4);

    static IntStream sizes() {
        return ReferenceGemm.around(MR, NR, 2 * NR, GemmMacrokernel.KC, GemmMacrokernel.NC, 2 * GemmMacrokernel.NC);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void productsOfViewsEqualTheTripleLoop(int size) {
        int rows = 2 * MR + 1;
        checkProduct(size, 5, NR + 1);
        checkProduct(rows, size, NR + 1);
        checkProduct(rows, 5, size);
    }

    private void checkProduct(int m, int k, int n) {
        for (MatrixView a :
                List.of(integers(m, k, random), integers(k, m, random).transposed())) {
            for (MatrixView b :
                    List.of(integers(k, n, random), integers(n, k, random).transposed())) {
                MatrixView expected = ReferenceGemm.times(a, b);
                MatrixView c = integers(m, n, random);
                BlockedGemm.multiply(a, b, c);
                assertClose(expected, c, 0);
                BlockedGemm.multiplyAdd(-3, a, b, c);
                expected.scale(-2);
                assertClose(expected, c, 0);
                // Nothing outside C was written.
                long frame = (m + 2L) * c.getRowStride() - (long) m * n;
                long padding = (m + 2L) * (c.getRowStride() - n - 3);
                assertEquals(
                        frame - padding,
                        Arrays.stream(c.array()).filter(Double::isNaN).count());
            }
        }
    }

    /** With no gap between rows, a fringe spills into the next one. The row after C must stay as it is. */
    @Test
    void productsIntoAdjacentRowsEqualTheTripleLoop() {
        IntStream.concat(
                        IntStream.rangeClosed(1, 2 * NR),
                        IntStream.of(GemmMacrokernel.NC - 1, GemmMacrokernel.NC + NR - 1))
                .forEach(n -> {
                    for (int m : new int[] {1, MR, MR + 1, 2 * MR, 5 * MR + 2}) {
                        for (int k : new int[] {3, GemmMacrokernel.KC + 1}) {
                            checkAdjacent(integers(m, k, random), integers(k, n, random));
                        }
                    }
                });
    }

    private static void checkAdjacent(MatrixView a, MatrixView b) {
        MatrixView expected = ReferenceGemm.times(a, b);
        MatrixView frame = MatrixView.of(Matrix.zeros(a.rows() + NR, b.columns()));
        MatrixView c = frame.rowRange(0, a.rows());
        for (Runnable product : List.<Runnable>of(
                () -> BlockedGemm.multiply(a, b, c), () -> PackedMatrix.of(b).multiply(a, c, new ScratchStack()))) {
            frame.fill(Double.NaN);
            product.run();
            assertClose(expected, c, 0);
            assertEquals(
                    (long) NR * b.columns(),
                    Arrays.stream(frame.array()).filter(Double::isNaN).count());
        }
    }

    @Test
    void anEmptySumIsZero() {
        MatrixView c = integers(3, 4, random);
        BlockedGemm.multiply(MatrixView.zeros(3, 0), MatrixView.zeros(0, 4), c);
        assertClose(MatrixView.zeros(3, 4), c, 0);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void gramEqualsTheTripleLoop(int size) {
        for (MatrixView z : List.of(integers(size, NR + 7, random), integers(7, size, random))) {
            MatrixView expected = ReferenceGemm.times(z.transposed(), z);
            MatrixView gram = BlockedGemm.gram(z);
            assertClose(expected, gram, 0);
            BlockedGemm.addGramUpper(2, z, gram);
            gram.mirrorUpper();
            expected.scale(3);
            assertClose(expected, gram, 0);
        }
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void packedTriangularProductEqualsTheTripleLoop(int n) {
        MatrixView u = ReferenceGemm.triangle(n, random);
        MatrixView a = integers(MR + 1, n, random);
        MatrixView c = integers(MR + 1, n, random);
        PackedMatrix panels = PackedMatrix.ofUpperTriangular(u);
        panels.multiply(a, c, new ScratchStack());
        assertClose(ReferenceGemm.times(a, u), c, 0);
        assertClose(u, panels.unpack(), 0);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void packedProductAddsOneRowToAll(int n) {
        MatrixView a = integers(MR + 1, GemmMacrokernel.KC + 1, random);
        MatrixView b = integers(GemmMacrokernel.KC + 1, n, random);
        MatrixView row = integers(1, n, random);
        MatrixView c = integers(MR + 1, n, random);
        PackedMatrix.of(b).multiplyAdd(row, 1, a, c, new ScratchStack());
        MatrixView expected = ReferenceGemm.times(a, b);
        expected.addToRows(1, row.toMatrix().row(0));
        assertClose(expected, c, 0);
    }

    @Test
    void productsKeepTheirBitsOnAnyNumberOfThreads() {
        MatrixView z = MatrixView.of(Matrix.wrap(random.doubles(301 * 401).toArray(), 301, 401));
        Supplier<List<Matrix>> work = () -> List.of(
                BlockedGemm.gram(z).toMatrix(),
                BlockedGemm.times(z, z.transposed()).toMatrix());
        List<Matrix> serial = Parallel.limitedTo(1, work);
        for (int threads : new int[] {2, 5}) {
            ForkJoinPool pool = new ForkJoinPool(threads);
            assertEquals(serial, pool.submit(work::get).join());
            pool.shutdown();
        }
    }

    /** C2 inlines hot methods of up to 325 bytes (FreqInlineSize), and these loops are slow to compile when inlined. */
    @Test
    void loopNestsAreTooLargeToInline() throws URISyntaxException {
        for (var entry : Map.of(GemmMacrokernel.class, " multiply(", GemmEdge.class, " multiplyColumns(")
                .entrySet()) {
            StringWriter listing = new StringWriter();
            PrintWriter out = new PrintWriter(listing);
            Path file = Path.of(entry.getKey()
                    .getResource(entry.getKey().getSimpleName() + ".class")
                    .toURI());
            ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-c", file.toString());
            Matcher end = Pattern.compile("(\\d+): return").matcher(listing.toString());
            assertTrue(end.find(listing.toString().indexOf(entry.getValue())));
            assertTrue(Integer.parseInt(end.group(1)) >= 325, entry + " ends at byte " + end.group(1));
        }
    }
}
