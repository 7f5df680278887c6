package dev.mercer.features.spi;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KnotGridTest {
    @Test
    void findsTheSegmentOfALinearSearch() {
        SplittableRandom random = new SplittableRandom(1);
        double[][] columns = {
            {0, 1},
            {-Double.MAX_VALUE, -1, 0, 1e300, Double.MAX_VALUE},
            {0, Double.MIN_VALUE, 2 * Double.MIN_VALUE, 3 * Double.MIN_VALUE},
            IntStream.range(0, 24).asDoubleStream().toArray(),
            random.doubles(700).map(u -> Math.exp(20 * u)).sorted().toArray(),
            random.doubles(64).map(u -> 1.7e9 + u).sorted().toArray()
        };
        KnotGrid grid = new KnotGrid(columns);
        for (int j = 0; j < columns.length; j++) {
            double[] knots = columns[j];
            double[] values = DoubleStream.concat(
                            DoubleStream.of(-Double.MAX_VALUE, -0.0, Double.MAX_VALUE),
                            Arrays.stream(knots)
                                    .flatMap(k -> DoubleStream.of(Math.nextDown(k), k, Math.nextUp(k), 0.99 * k)))
                    .filter(Double::isFinite)
                    .toArray();
            for (double x : values) {
                long expected = Arrays.stream(knots, 1, knots.length - 1)
                        .filter(knot -> knot <= x)
                        .count();
                assertEquals(grid.getOffset(j) + expected, grid.findSegment(j, x), "column " + j + " at " + x);
            }
        }
    }
}
