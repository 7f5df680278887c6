package dev.mercer.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RandomStreamTest {
    /** The JDK's SplittableRandom is SplitMix64 too. A stream starts from that generator's first output. */
    @ParameterizedTest
    @ValueSource(longs = {0, 1, -1, 7, Long.MIN_VALUE, Long.MAX_VALUE})
    void theBitsAreSplitMix64s(long seed) {
        SplittableRandom reference = new SplittableRandom(new SplittableRandom(seed).nextLong());
        RandomStream stream = new RandomStream(seed);
        for (int i = 0; i < 1000; i++) {
            assertEquals(reference.nextLong(), stream.nextLong());
        }
    }

    /** From a separate implementation in Python. A change here changes every seeded model. */
    @Test
    void seedSevenIsPinned() {
        assertArrayEquals(
                new long[] {0xb8b4c2977eabce45L, 0xa65305fd338ec8feL, 0x8ca3cbb6ca63129bL},
                LongStream.generate(new RandomStream(7)::nextLong).limit(3).toArray());
        assertArrayEquals(
                new double[] {0.7215081806049702, 0.6497043364684557, 0.549374324919324},
                DoubleStream.generate(new RandomStream(7)::uniform).limit(3).toArray());
        // A layer's edge comes from up to 127 steps of a recurrence, each of which rounds a value below 4 a few times.
        assertArrayEquals(
                new double[] {-0.8162739804581769, -0.25422457741748766, -1.913505961554932, -1.2459465736625164},
                DoubleStream.generate(new RandomStream(7)::normal).limit(4).toArray(),
                127 * 4 * 0x1p-52);
    }

    /**
     * P(x > t) = erfc(t/√2)/2, from the top layer to beyond the start of the tail. Each count is within 5 standard errors:
     * a false alarm for one seed in 100,000.
     */
    @ParameterizedTest
    @CsvSource({
        "0.1, 0.460172163",
        "0.25, 0.401293674",
        "1, 0.158655254",
        "2, 0.0227501319",
        "3, 1.34989803e-3",
        "3.5, 2.32629079e-4",
        "4, 3.16712418e-5"
    })
    void normalsHaveTheRightTails(double t, double probability) {
        int n = 4_000_000;
        RandomStream stream = new RandomStream(2);
        int above = 0;
        int below = 0;
        for (int i = 0; i < n; i++) {
            double x = stream.normal();
            above += x > t ? 1 : 0;
            below += x < -t ? 1 : 0;
        }
        double error = Math.sqrt(n * probability * (1 - probability));
        assertEquals(n * probability, above, 5 * error);
        assertEquals(n * probability, below, 5 * error);
    }

    @Test
    void aSplitStreamDoesNotShiftItsParent() {
        RandomStream used = new RandomStream(7);
        RandomStream idle = new RandomStream(7);
        used.split().normal();
        idle.split();
        assertEquals(idle.nextLong(), used.nextLong());
    }

    /** Each bound is 5 standard errors, from the variances 1, 2 and 96: a false alarm for one seed in 500,000. */
    @Test
    void normalsHaveTheRightMoments() {
        int n = 200_000;
        double[] x = DoubleStream.generate(new RandomStream(1)::normal).limit(n).toArray();
        assertEquals(0, DoubleStream.of(x).sum() / n, 5 * Math.sqrt(1.0 / n));
        assertEquals(1, DoubleStream.of(x).map(v -> v * v).sum() / n, 5 * Math.sqrt(2.0 / n));
        assertEquals(3, DoubleStream.of(x).map(v -> v * v * v * v).sum() / n, 5 * Math.sqrt(96.0 / n));
    }

    @Test
    void aSampleLargerThanItsPoolIsAPermutation() {
        int[] sample = new RandomStream(7).sample(100, 500);
        assertArrayEquals(
                IntStream.range(0, 100).toArray(), IntStream.of(sample).sorted().toArray());
    }

    /** 12 ordered pairs, each within 5 standard errors of its share: a false alarm for one seed in 100,000. */
    @Test
    void everyOrderedSampleIsEquallyLikely() {
        int draws = 24_000;
        int[][] counts = new int[4][4];
        RandomStream stream = new RandomStream(1);
        for (int i = 0; i < draws; i++) {
            int[] pair = stream.sample(4, 2);
            counts[pair[0]][pair[1]]++;
        }
        for (int i = 0; i < 4; i++) {
            for (int j = 0; j < 4; j++) {
                double expected = i == j ? 0 : draws / 12.0;
                assertEquals(expected, counts[i][j], 5 * Math.sqrt(expected));
            }
        }
    }
}
