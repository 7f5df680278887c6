package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.LandmarkPool;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.Example;

class LandmarkPoolTest {
    private static final int M = 256;
    private static final int STEP = 8;
    private static final double SHIFT = 100;

    private final LandmarkPool pool = LandmarkPool.of(M, 0);
    private int days;

    @Example
    void aShiftOfOneDayMovesFewLandmarks() {
        pass(40, 0);
        Matrix before = pool.landmarks();
        pass(1, SHIFT);
        assertEquals(M - STEP, shared(before, pool.landmarks()));
        assertTrue(shifted() <= STEP);
        // The odd day's share of the weight is now 0.1·0.9⁶⁰, or 0.05 of a candidate.
        pass(60, 0);
        assertTrue(shifted() <= 1);
    }

    @Example
    void aLastingDriftIsFollowed() {
        pass(40, 0);
        Matrix today = affine(normal(200, 2, -1), 1, SHIFT);
        assertEquals(1, meanResidual(today));
        for (int day = 0; day < 80; day++) {
            Matrix before = pool.landmarks();
            pass(1, SHIFT);
            assertEquals(M, pool.landmarks().rows());
            assertTrue(shared(before, pool.landmarks()) >= M - STEP);
        }
        // The old rows' share is 0.9⁸⁰, or 0.06 of a candidate.
        assertTrue(shifted() >= M - 1);
        assertTrue(meanResidual(today) < 0.01);
    }

    /** The count is nearly binomial, and five deviations raise a false alarm with a chance of 6e-7. */
    @Example
    void candidatesAreDrawnInProportionToTheirWeights() {
        pool.add(normal(50_000, 2, 1)).decay(0.25).add(affine(normal(50_000, 2, 2), 1, SHIFT));
        pool.refresh(1);
        assertEquals(0.8 * M, (double) shifted(), 5 * Math.sqrt(M * 0.8 * 0.2));
    }

    @Example
    void repeatedRowsTakeOnePlaceAndTinyWeightsDoNotUnderflow() {
        pool.add(matrix(1000, 1, (i, j) -> i % 3)).add(points(-0.0));
        for (int day = 0; day < 10; day++) {
            pool.decay(Double.MIN_VALUE);
        }
        pool.add(points(7)).refresh(1);
        assertEquals(7, pool.candidates().get(0, 0));
        assertArrayEquals(
                new double[] {0, 1, 2, 7},
                Arrays.stream(pool.landmarks().array()).sorted().toArray());
    }

    @Example
    void aPoolIsRebuiltFromItsParts() {
        pass(5, 0);
        LandmarkPool rebuilt = LandmarkPool.of(pool.capacity(), 1, pool.candidates(), pool.keys(), pool.landmarks());
        assertArrayEquals(pool.keys(), rebuilt.keys());
        assertEquals(pool.refresh(STEP).landmarks(), rebuilt.refresh(STEP).landmarks());
    }

    @Example
    void badInputIsRefused() {
        pass(1, 0);
        assertRejected(() -> LandmarkPool.of(0, 0), "landmarks is 0");
        assertRejected(() -> pool.decay(0), "decay factor");
        assertRejected(() -> pool.refresh(0), "to replace");
        assertRejected(() -> pool.add(points(1)), "1 columns");
        assertRejected(() -> LandmarkPool.of(1, 0, points(1), new double[1], points(1, 2)), "2 landmarks");
        assertRejected(() -> LandmarkPool.of(1, 0, points(1), new double[1], points(Double.NaN)), "NaN");
    }

    private void pass(int count, double shift) {
        for (int day = 0; day < count; day++) {
            pool.decay(0.9).add(affine(normal(1000, 2, days++), 1, shift)).refresh(STEP);
        }
    }

    private long shifted() {
        return Arrays.stream(pool.landmarks().column(0))
                .filter(value -> value > SHIFT / 2)
                .count();
    }

    private double meanResidual(Matrix x) {
        double[] residuals = Nystrom.of(Kernel.gaussian(1), Landmarks.given(pool.landmarks()))
                .fit(x)
                .residuals(x);
        return Arrays.stream(residuals).average().orElseThrow();
    }

    private static long shared(Matrix a, Matrix b) {
        double[] known = Arrays.stream(a.column(0)).sorted().toArray();
        return IntStream.range(0, b.rows())
                .filter(i -> Arrays.binarySearch(known, b.get(i, 0)) >= 0)
                .count();
    }
}
