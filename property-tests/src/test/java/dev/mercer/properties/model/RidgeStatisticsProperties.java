package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static dev.mercer.properties.Inputs.targets;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.properties.Inputs;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RidgeStatisticsProperties {
    private final Matrix queries = normal(40, 2, 0);
    private final FeatureSpec spec = Nystrom.of(Kernel.matern32(1), Landmarks.uniform(9));
    private final FeatureMap map = spec.fit(queries);

    @Provide
    Arbitrary<Integer> sizes() {
        return Inputs.sizes(1009);
    }

    @Property(tries = 30)
    void partsAddedOrMergedGiveTheWhole(
            @ForAll("sizes") int first, @ForAll("sizes") int second, @ForAll Intercept intercept, @ForAll long seed) {
        Rows rows = new Rows(first, second, seed);
        RidgeModel whole = Ridge.of(map, 1).intercept(intercept).fit(rows.x, rows.y);
        RidgeStatistics added = rows.addTail(rows.addHead(RidgeStatistics.over(map)));
        RidgeStatistics merged = RidgeStatistics.over(map)
                .merge(rows.addTail(RidgeStatistics.over(spec.fit(queries))))
                .merge(RidgeStatistics.over(map))
                .merge(rows.addHead(RidgeStatistics.over(map)));
        rows.checkSame(whole, added.solve(1, intercept));
        rows.checkSame(whole, merged.solve(1, intercept));
        assertEquals(whole.range(), merged.solve(1, intercept).range());
    }

    @Property(tries = 30)
    void decayWeighsDownTheEarlierRows(
            @ForAll("sizes") int first, @ForAll("sizes") int second, @ForAll Intercept intercept, @ForAll long seed) {
        Rows rows = new Rows(first, second, seed);
        for (double factor : new double[] {0, 0.3, 1}) {
            RidgeStatistics decayed =
                    rows.addTail(rows.addHead(RidgeStatistics.over(map)).decay(factor));
            rows.checkSame(rows.fitWithHeadWeight(factor, intercept), decayed.solve(1, intercept));
        }
    }

    @Property(tries = 30)
    void aWeightOfTwoCountsARowTwice(
            @ForAll("sizes") int first, @ForAll("sizes") int second, @ForAll Intercept intercept, @ForAll long seed) {
        Rows rows = new Rows(first, second, seed);
        RidgeModel expected = rows.fitWithHeadWeight(2, intercept);
        RidgeStatistics head = rows.addHead(RidgeStatistics.over(map));
        rows.checkSame(expected, rows.addTail(head.merge(head)).solve(1, intercept));
        rows.checkSame(
                expected,
                rows.addHead(RidgeStatistics.over(map).add(rows.x, rows.y)).solve(1, intercept));
    }

    @Example
    void rowsAddedOneByOneKeepTargetsNearABillion() {
        Matrix large = affine(points(targets(queries, 1)), 1, 1e9);
        RidgeStatistics statistics = RidgeStatistics.over(map);
        for (int i = 0; i < queries.rows(); i++) {
            statistics.merge(RidgeStatistics.over(map).add(queries.rowRange(i, i + 1), large.row(i)));
        }
        RidgeModel small = Ridge.of(map, 1).fit(queries, affine(large, 1, -1e9).array());
        assertClose(small.weights(), statistics.solve(1).weights(), tolerance(queries.rows()));
    }

    @Example
    void refusalsAndSolvingChangeNothing() {
        RidgeStatistics statistics = RidgeStatistics.over(map);
        assertRejected(() -> statistics.solve(1), "no rows");
        double[] before = statistics.add(queries, targets(queries, 1)).solve(1).weights();
        statistics.solve(0, Intercept.NONE);
        assertRejected(() -> statistics.add(Matrix.zeros(300, 3), new double[300]), "3 columns");
        assertRejected(() -> statistics.add(queries, new double[40], new double[39]), "weights has 39");
        assertRejected(() -> statistics.merge(RidgeStatistics.over(spec.seed(1).fit(queries))), "different maps");
        assertRejected(() -> statistics.decay(1.5), "1.5", "0 to 1");
        assertRejected(() -> statistics.decay(Double.NaN), "NaN");
        assertRejected(() -> statistics.solve(-1), "penalty is -1");
        assertArrayEquals(before, statistics.solve(1).weights());
    }

    /** The condition number, at most 1 + 2n, times targets up to 4, times 4ε. */
    private static double tolerance(int n) {
        return (1 + 2 * n) * 16 * EPSILON;
    }

    /** Examples in two parts, a head and a tail, whose means differ. */
    private final class Rows {
        final int cut;
        final Matrix x;
        final double[] y;

        Rows(int first, int second, long seed) {
            Matrix noise = normal(first + second, 2, seed);
            cut = first;
            x = matrix(first + second, 2, (i, j) -> noise.get(i, j) + (i < first ? 1 : 0));
            y = targets(x, seed);
        }

        RidgeStatistics addHead(RidgeStatistics statistics) {
            return statistics.add(x.rowRange(0, cut), Arrays.copyOf(y, cut));
        }

        RidgeStatistics addTail(RidgeStatistics statistics) {
            return statistics.add(x.rowRange(cut, y.length), Arrays.copyOfRange(y, cut, y.length));
        }

        RidgeModel fitWithHeadWeight(double weight, Intercept intercept) {
            double[] w = IntStream.range(0, y.length)
                    .mapToDouble(i -> i < cut ? weight : 1)
                    .toArray();
            return Ridge.of(map, 1).intercept(intercept).fit(x, y, w);
        }

        void checkSame(RidgeModel expected, RidgeModel actual) {
            assertClose(expected.predict(queries), actual.predict(queries), tolerance(y.length));
        }
    }
}
