package dev.mercer.simd;

import static dev.mercer.simd.Simd.FLOAT_LANES;
import static dev.mercer.simd.Simd.FLOAT_NR;
import static dev.mercer.simd.Simd.FLOAT_OPS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mercer.linalg.buffer.Conversions;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The float32 routines: both implementations are bit-identical, and each agrees with double arithmetic. */
class FloatRoutinesTest {
    private static final double UNIT_ROUNDOFF = 0x1p-24;
    private static final int[] DEPTHS = {0, 1, 3, 17, 256};

    // Where the operands start in one shared array. None is aligned.
    private static final int X = 1;
    private static final int Y = 2_003;
    private static final int OUT = 24_005;

    private final float[] memory =
            Conversions.narrow(new SplittableRandom(1).doubles(26_000, -3, 3).toArray());

    @Test
    void panelRoutinesAreBitIdentical() {
        for (int depth : DEPTHS) {
            float[] scale = Arrays.copyOf(memory, depth);
            assertBitIdentical((ops, v) ->
                    ops.multiplyTile(depth, -0.3f, v, X, depth, v, Y, FLOAT_NR, v, OUT, FLOAT_NR, v, OUT, FLOAT_NR));
            assertBitIdentical((ops, v) ->
                    ops.multiplyNarrowTile(7, depth, 2, v, X, 1, 7, v, Y, FLOAT_NR, v, X, 0, v, OUT, FLOAT_NR));
            assertBitIdentical((ops, v) ->
                    ops.multiplyRow(3 * FLOAT_NR, depth, 2, v, X, 1, v, Y, FLOAT_NR, 7, v, X, FLOAT_NR, v, OUT));
            for (DistanceMetric metric : DistanceMetric.values()) {
                assertBitIdentical((ops, v) -> ops.computeDistances(metric, v, X, scale, v, Y, v, OUT));
            }
            int[] offsets = IntStream.range(0, depth).map(t -> Y + 37 * t).toArray();
            assertBitIdentical((ops, v) -> ops.combineRows(3 * FLOAT_LANES, depth, offsets, scale, v, v));
        }
    }

    @Test
    void arrayRoutinesAreBitIdentical() {
        float[] special = {0, -0f, 0.5f, -1.5f, Float.MIN_VALUE, 32.9f, 33.27f, 33.28f, 1107, 0x1p21f};
        System.arraycopy(special, 0, memory, X, special.length);
        for (int n : IntStream.concat(IntStream.rangeClosed(0, 2 * FLOAT_NR + 1), IntStream.of(1021))
                .toArray()) {
            assertBitIdentical((ops, v) -> v[OUT] = ops.dot(n, v, X, v, Y));
            assertBitIdentical((ops, v) -> ops.axpy(n, -0.3f, v, X, v, Y));
            assertBitIdentical((ops, v) -> ops.multiply(n, v, X, v, Y));
            assertBitIdentical((ops, v) -> ops.cosPi(n, 0.7f, v, X, v, X));
            assertBitIdentical((ops, v) -> ops.cosPi(n, 0.7f, memory, X, v, Y));
            assertBitIdentical((ops, v) -> ops.sinPi(n, 0.7f, memory, X, v, Y));
            assertBitIdentical((ops, v) -> ops.expNegativeAbs(n, 0, v, X));
            assertBitIdentical((ops, v) -> ops.computeMatern(n, -0.7f, 1, 1f / 3, v, X));
        }
    }

    @Test
    void cosAndSinAreWithinFourUnits() {
        SplittableRandom random = new SplittableRandom(2);
        float[] t = Conversions.narrow(
                DoubleStream.concat(random.doubles(50_000, -2, 2), random.doubles(1001, -0x1p22, 0x1p22))
                        .toArray());
        float[] cos = new float[t.length];
        float[] sin = new float[t.length];
        FLOAT_OPS.cosPi(t.length, 1, t, 0, cos, 0);
        FLOAT_OPS.sinPi(t.length, 1, t, 0, sin, 0);
        for (int i = 0; i < t.length; i++) {
            double angle = Math.PI * Math.IEEEremainder(t[i], 2);
            assertEquals(Math.cos(angle), cos[i], 4 * UNIT_ROUNDOFF);
            assertEquals(Math.sin(angle), sin[i], 4 * UNIT_ROUNDOFF);
        }
    }

    @Test
    void expIsWithinFourUnitsAndNeverSubnormal() {
        float[] s = Conversions.narrow(
                new SplittableRandom(3).doubles(50_000, 0, 40).toArray());
        s[0] = Float.POSITIVE_INFINITY;
        float[] exp = s.clone();
        FLOAT_OPS.expNegativeAbs(s.length, 0, exp, 0);
        for (int i = 0; i < s.length; i++) {
            double expected = Math.exp(-s[i]);
            assertEquals(expected, exp[i], expected < 0x1p-47 ? expected : 4 * UNIT_ROUNDOFF * expected);
            assertTrue(exp[i] == 0 || exp[i] * exp[i] >= Float.MIN_NORMAL);
        }
    }

    @Test
    void coefficientsAreTheGeneratorsOutput() throws ReflectiveOperationException {
        assertCoefficients("COS", CoefficientGenerator.cosine(8), 1);
        assertCoefficients("SIN", CoefficientGenerator.sine(9), 1);
        assertCoefficients("EXP", CoefficientGenerator.exponential(6), FloatPolynomialCoefficients.EXP_UNSCALE);
    }

    private static void assertCoefficients(String name, double[] expected, float scale)
            throws ReflectiveOperationException {
        for (int i = 0; i < expected.length; i++) {
            assertEquals(
                    (float) expected[i] * scale,
                    FloatPolynomialCoefficients.class.getDeclaredField(name + i).getFloat(null));
        }
    }

    private void assertBitIdentical(BiConsumer<FloatArrayOps, float[]> routine) {
        assumeTrue(Simd.isVectorAvailable(), "this run is on the scalar path; pass -Dmercer.simd=require");
        float[] scalar = memory.clone();
        float[] vector = memory.clone();
        routine.accept(new FloatArrayOps(null), scalar);
        routine.accept(
                new FloatArrayOps(new VectorActivation(true, () -> 0, any -> true, task -> false, message -> {})),
                vector);
        assertArrayEquals(scalar, vector);
    }
}
