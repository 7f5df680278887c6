package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ExactNeighbours;
import dev.mercer.model.HashedNeighbours;
import dev.mercer.model.Neighbour;
import dev.mercer.model.Neighbours;
import dev.mercer.properties.Inputs;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NeighboursTest {
    /** Whole numbers in a small range: their squared distances are exact in any order, and full of ties. */
    private static Matrix lattice(int rows, int columns, double origin, long seed) {
        Matrix x = normal(rows, columns, seed);
        return Inputs.matrix(rows, columns, (i, j) -> origin + Math.rint(2 * x.get(i, j)));
    }

    private static Matrix clustered(int rows, int clusters, long seed) {
        Matrix centres = normal(clusters, 12, 0);
        Matrix noise = normal(rows, 12, seed);
        return Inputs.matrix(rows, 12, (i, j) -> centres.get(i % clusters, j) + 0.3 * noise.get(i, j));
    }

    /** A stable sort of all rows. */
    private static List<Neighbour> bySorting(Matrix x, double[] query, int k) {
        return IntStream.range(0, x.rows())
                .mapToObj(i -> {
                    double sum = 0;
                    for (int j = 0; j < query.length; j++) {
                        sum += (x.get(i, j) - query[j]) * (x.get(i, j) - query[j]);
                    }
                    return new Neighbour(i, Math.sqrt(sum));
                })
                .sorted(Comparator.comparingDouble(Neighbour::distance))
                .limit(k)
                .toList();
    }

    @Test
    void theScanEqualsASortWithTiesAndFarFromZero() {
        for (double origin : new double[] {0, 1.7e9}) {
            for (int[] shape : new int[][] {{1, 1, 3}, {5, 2, 9}, {241, 3, 1}, {500, 2, 17}, {250, 150, 250}}) {
                Matrix x = lattice(shape[0], shape[1], origin, 1);
                Matrix queries = lattice(35, shape[1], origin, 2);
                Neighbours exact = ExactNeighbours.of(IdentityMap.of(shape[1]), x);
                List<List<Neighbour>> batch = exact.nearest(queries, shape[2]);
                for (int i = 0; i < queries.rows(); i++) {
                    List<Neighbour> expected = bySorting(x, queries.row(i), shape[2]);
                    assertEquals(expected, batch.get(i));
                    assertEquals(expected, exact.nearest(queries.row(i), shape[2]));
                }
            }
        }
    }

    @Test
    void distancesAreThoseOfTheKernel() {
        Matrix x = points(3, 0, 1);
        FeatureMap map = Nystrom.of(Kernel.gaussianGamma(1), Landmarks.given(x)).fit(x);
        List<Neighbour> found = ExactNeighbours.of(map, x).nearest(new double[] {0}, 2);
        assertEquals(new Neighbour(1, 0), found.get(0));
        assertEquals(2, found.get(1).row());
        assertEquals(Math.sqrt(2 - 2 * StrictMath.exp(-1)), found.get(1).distance(), 1e-15);
    }

    @Test
    void longBatchesKeepTheirOrder() {
        Matrix x = normal(1100, 2, 3);
        ExactNeighbours exact = ExactNeighbours.of(IdentityMap.of(2), x);
        for (Neighbours search : List.of(exact, HashedNeighbours.of(exact))) {
            List<List<Neighbour>> found = search.nearest(x, 1);
            for (int i = 0; i < x.rows(); i++) {
                assertEquals(List.of(new Neighbour(i, 0)), found.get(i));
            }
        }
    }

    /**
     * Independent misses at a recall of 0.97 give a deviation of 0.003 over 3,000 neighbours, and the index's own sample
     * of 5,120 adds 0.0024. The bound is five of their joint deviations below.
     */
    @Test
    void hashingReachesItsRecallWithExactDistances() {
        for (int clusters : new int[] {1, 200}) {
            Matrix x = clustered(5000, clusters, 1);
            Matrix queries = clustered(300, clusters, 2);
            ExactNeighbours exact =
                    ExactNeighbours.of(RandomFourier.of(Kernel.gaussian(3), 48).fit(x), x);
            HashedNeighbours index = HashedNeighbours.of(exact);
            List<List<Neighbour>> truth = exact.nearest(queries, 10);
            List<List<Neighbour>> found = index.nearest(queries, 10);
            long hits = IntStream.range(0, 300)
                    .mapToLong(i ->
                            found.get(i).stream().filter(truth.get(i)::contains).count())
                    .sum();
            assertTrue(hits >= 0.95 * 3000, hits + " of 3000 found");
            assertEquals(found.get(77), index.nearest(queries.row(77), 10));
            assertEquals(truth, Execution.withThreads(1, () -> exact.nearest(queries, 10)));
            assertEquals(
                    found,
                    Execution.withThreads(1, () -> HashedNeighbours.of(exact).nearest(queries, 10)));
        }
    }

    @Test
    void aRecallOfOneMissesNothing() {
        for (double[] units : new double[][] {{1, 0}, {1e-8, 0}, {1, 1.7e9}, {1e100, 0}}) {
            Matrix all = Inputs.affine(normal(640, 3, 4), units[0], units[1]);
            Matrix queries = all.rowRange(600, 640);
            ExactNeighbours exact = ExactNeighbours.of(IdentityMap.of(3), all.rowRange(0, 600));
            assertEquals(
                    exact.nearest(queries, 40), HashedNeighbours.of(exact, 1, 7).nearest(queries, 40));
        }
    }

    /** A bound that is met with equality must not lose the lower row to rounding. */
    @Test
    void hashingCopesWithFewAndRepeatedRows() {
        for (Matrix x : List.of(points(4), Matrix.zeros(50, 1), lattice(9, 1, 0, 5), lattice(2000, 1, 0, 6))) {
            Neighbours index = HashedNeighbours.of(ExactNeighbours.of(IdentityMap.of(1), x), 1, 0);
            for (double query = -9; query <= 9; query += 0.5) {
                assertEquals(bySorting(x, new double[] {query}, 12), index.nearest(new double[] {query}, 12));
            }
        }
    }

    @Test
    void badInputIsRefused() {
        FeatureMap map = IdentityMap.of(1);
        ExactNeighbours exact = ExactNeighbours.of(map, points(1, 2));
        assertRejected(() -> ExactNeighbours.of(map, points()), "no rows");
        assertRejected(() -> ExactNeighbours.of(map, points(1, Double.NaN)), "row 1");
        assertRejected(() -> ExactNeighbours.of(map, points(1e150)), "scale the data down");
        assertRejected(() -> HashedNeighbours.of(exact, 0, 0), "recall");
        for (Neighbours search : List.of(exact, HashedNeighbours.of(exact))) {
            assertRejected(() -> search.nearest(new double[1], 0), "neighbours is 0");
            assertRejected(() -> search.nearest(new double[2], 1), "2 columns");
            assertRejected(() -> search.nearest(points(0, Double.NaN), 1), "row 1");
            assertRejected(() -> search.nearest(points(1e150), 1), "scale the data down");
        }
        FeatureMap wide = RandomFourier.of(Kernel.gaussian(1), 1 << 16).fit(points(0));
        assertRejected(() -> ExactNeighbours.of(wide, Matrix.zeros(1 << 22, 1)), "more than the heap");
    }
}
