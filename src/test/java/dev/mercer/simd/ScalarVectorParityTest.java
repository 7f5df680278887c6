package dev.mercer.simd;

import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Simd.NR;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both implementations of each routine leave bit-identical memory, around the operands as well as in them. */
class ScalarVectorParityTest {
    private static final int[] LENGTHS = IntStream.concat(
                    IntStream.rangeClosed(0, 2 * NR + 1), IntStream.of(127, 255, 256, 257, 1021))
            .toArray();
    private static final int[] DEPTHS = {0, 1, 2, 3, 7, 17, 255, 256, 257};

    // Where the operands start in one shared array. None is aligned.
    private static final int X = 1;
    private static final int Y = 2_003;
    private static final int OUT = 12_005;
    private static final int ADDEND = 13_007;

    private final double[] memory =
            new SplittableRandom(1).doubles(14_000, -3, 3).toArray();

    private ArrayOps vectorLoops;

    /** Under -Dmercer.simd=require the vector code links or the run fails, so the build's own run cannot skip these. */
    @BeforeEach
    void enableEveryVectorRoutine() {
        assumeTrue(Simd.isVectorAvailable(), "this run is on the scalar path; pass -Dmercer.simd=require");
        vectorLoops = new ArrayOps(new VectorActivation(true, () -> 0, routine -> true, task -> false, message -> {}));
    }

    @Test
    void tile() {
        for (int depth : DEPTHS) {
            // Into a fresh C; in place, with overlapping rows of A; one addend row for all.
            assertBitIdentical((loops, v) ->
                    loops.multiplyTile(depth, 1, v, X, depth + 1, v, Y, NR, v, ADDEND, NR, v, OUT, NR + 1));
            assertBitIdentical(
                    (loops, v) -> loops.multiplyTile(depth, -0.3, v, X, 3, v, Y, NR + 3, v, OUT, NR, v, OUT, NR));
            assertBitIdentical(
                    (loops, v) -> loops.multiplyTile(depth, 2, v, X, depth, v, Y, NR, v, ADDEND, 0, v, OUT, NR));
        }
    }

    @Test
    void strip() {
        for (int depth : DEPTHS) {
            assertBitIdentical(
                    (loops, v) -> loops.multiplyRow(NR, depth, 1, v, X, 1, v, Y, NR, 0, v, ADDEND, 0, v, OUT));
            assertBitIdentical(
                    (loops, v) -> loops.multiplyRow(3 * NR, depth, 1, v, X, 2, v, Y, NR, 7, v, ADDEND, 0, v, OUT));
            assertBitIdentical(
                    (loops, v) -> loops.multiplyRow(4 * NR, depth, 2, v, X, 1, v, Y, NR, 9, v, ADDEND, NR, v, OUT));
            assertBitIdentical(
                    (loops, v) -> loops.multiplyRow(7 * NR, depth, -0.3, v, X, 1, v, Y, NR, 5, v, OUT, NR, v, OUT));
            assertBitIdentical((loops, v) ->
                    loops.multiplyRow(2 * NR, depth, -0.3, v, X, 5, v, Y, NR + 3, NR, v, OUT, NR, v, OUT));
        }
    }

    @Test
    void narrowTile() {
        for (int depth : DEPTHS) {
            for (int rows : IntStream.rangeClosed(1, MR).toArray()) {
                assertBitIdentical((loops, v) ->
                        loops.multiplyNarrowTile(rows, depth, 2, v, X, depth, 1, v, Y, 3, v, ADDEND, 0, v, OUT, NR));
                assertBitIdentical((loops, v) ->
                        loops.multiplyNarrowTile(rows, depth, -0.3, v, X, 1, rows, v, Y, NR, v, OUT, 9, v, OUT, 9));
            }
        }
        assertBitIdentical(
                (loops, v) -> loops.multiplyNarrowTile(47, 5, 2, v, X, 5, 1, v, Y, 3, v, ADDEND, 0, v, OUT, 9));
    }

    @Test
    void columns() {
        // Ranges are compared as integers, which must order these as Math.min does.
        double[] special = {0, -0.0, Double.MIN_VALUE, -Double.MIN_VALUE, 1e150, -1e150, -0.0};
        for (int i = 0; i < 7 * NR; i++) {
            memory[Y + i] = special[i % special.length];
        }
        for (int n : LENGTHS) {
            double[] given = new SplittableRandom(n).doubles(n).toArray();
            assertBitIdentical((loops, v) -> loops.rescale(n, v, X, v, Y, given, v, OUT));
            assertBitIdentical((loops, v) -> loops.rescale(n, v, X, v, Y, given, v, X));
            assertBitIdentical((loops, v) -> {
                double[][] results = {given.clone(), given.clone(), given.clone(), given.clone()};
                loops.summarize(n, v, Y, n + 1, given, results[0], results[1], results[2], results[3]);
                for (int i = 0; i < results.length; i++) {
                    System.arraycopy(results[i], 0, v, i * n, n);
                }
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void distances(DistanceMetric metric) {
        for (int depth : DEPTHS) {
            double[] scale = new SplittableRandom(depth).doubles(depth).toArray();
            assertBitIdentical((loops, v) -> loops.computeDistances(metric, v, X, scale, v, Y, v, OUT));
        }
    }

    @Test
    void chiSquaredDistancesWithZerosAndExtremeValues() {
        double[] values = {0, 0, 0, Double.MIN_VALUE, Double.MIN_NORMAL, 0.1, 3, Double.MAX_VALUE};
        SplittableRandom random = new SplittableRandom(2);
        for (int i = 0; i < OUT; i++) {
            memory[i] = values[random.nextInt(values.length)];
        }
        double[] scale = {0.3, 1e-300, 2};
        for (int offset = 0; offset < 50; offset++) {
            int row = offset;
            assertBitIdentical(
                    (loops, v) -> loops.computeDistances(DistanceMetric.CHI_SQUARED, v, row, scale, v, Y, v, OUT));
        }
    }

    @Test
    void arithmetic() {
        for (int n : LENGTHS) {
            assertBitIdentical((loops, v) -> v[OUT] = loops.dot(n, v, X, v, Y));
            assertBitIdentical((loops, v) -> loops.axpy(n, -0.3, v, X, v, Y));
            assertBitIdentical((loops, v) -> loops.multiply(n, v, X, v, Y));
            assertBitIdentical((loops, v) -> loops.rotate(n, 0.6, 1.0 / 3, v, X, v, Y));
        }
    }

    @Test
    void bothProducts() {
        for (int vectors : new int[] {0, 1, 2, 3, 4, 5, 33}) {
            int n = vectors * NR / 4;
            double[] x = new SplittableRandom(n).doubles(n + 9L).toArray();
            assertBitIdentical((loops, v) -> {
                double[] sums = new double[NR];
                loops.multiplySymmetricBand(n, v, Y, n + 3, x, v, 1, 5, sums);
                System.arraycopy(sums, 0, v, OUT, NR);
            });
        }
    }

    @Test
    void elementaryFunctions() {
        double[] special = {0, -0.0, 0.5, -0.5, 1, 1.5, 2.5, Double.MIN_VALUE, 708.5, 745.1, 745.2, 746, 1e9, 0x1p50};
        System.arraycopy(special, 0, memory, X, special.length);
        for (int n : LENGTHS) {
            assertBitIdentical((loops, v) -> loops.cosPi(n, 0.7, v, X, v, Y));
            assertBitIdentical((loops, v) -> loops.cosPi(n, 0.7, v, X, v, X));
            assertBitIdentical((loops, v) -> loops.sinPi(n, 0.7, v, X, v, Y));
            assertBitIdentical((loops, v) -> loops.sinPi(n, 0.7, v, X, v, X));
            assertBitIdentical((loops, v) -> loops.expNegativeAbs(n, 0, v, X));
            assertBitIdentical((loops, v) -> loops.expNegativeAbs(n, -743, v, X));
            assertBitIdentical((loops, v) -> loops.computeMatern(n, 0, 0, 0, v, X));
            assertBitIdentical((loops, v) -> loops.computeMatern(n, -0.7, 1, 1.0 / 3, v, X));
            assertBitIdentical((loops, v) -> loops.computeMatern(n, 745 * 745, 1, 0, v, X));
        }
    }

    @Test
    void decayOfHugeArguments() {
        memory[X] = Double.MAX_VALUE;
        memory[X + 1] = Double.POSITIVE_INFINITY;
        memory[X + 2] = Double.NEGATIVE_INFINITY;
        assertBitIdentical((loops, v) -> loops.expNegativeAbs(NR, 0, v, X));
        assertBitIdentical((loops, v) -> loops.computeMatern(NR, 0, 1, 1.0 / 3, v, X));
    }

    @Test
    void conversions() {
        double[] special = {-0.0, 1e300, -1e-300, 1e-40, 1 + 0x1p-24, 1 + 0x3p-24};
        System.arraycopy(special, 0, memory, X, special.length);
        for (int n : LENGTHS) {
            assertBitIdentical((loops, v) -> {
                float[] floats = new float[n + 3];
                loops.narrow(n, v, X, floats, 3);
                loops.widen(n, floats, 3, v, Y);
            });
        }
    }

    @Test
    void combineRows() {
        for (int termCount : DEPTHS) {
            double[] weights =
                    new SplittableRandom(termCount).doubles(termCount).toArray();
            int[] offsets =
                    IntStream.range(0, termCount).map(t -> Y + 37 * t % 1000).toArray();
            for (int vectorCount : new int[] {0, 1, 2, 3, 10}) {
                assertBitIdentical(
                        (loops, v) -> loops.combineRows(vectorCount * NR / 4, termCount, offsets, weights, v, v));
            }
        }
    }

    private void assertBitIdentical(BiConsumer<ArrayOps, double[]> routine) {
        double[] scalar = memory.clone();
        double[] vector = memory.clone();
        routine.accept(new ArrayOps(null), scalar);
        routine.accept(vectorLoops, vector);
        assertArrayEquals(scalar, vector);
    }
}
