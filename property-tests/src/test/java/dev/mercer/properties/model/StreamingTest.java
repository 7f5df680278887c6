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
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mercer.features.Concatenation;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RowNormalization;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.BatchSource;
import dev.mercer.model.ExactKernelPca;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelPcaMap;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Example;

class StreamingTest {
    /** More than two chunks, and more than the default sample. */
    private static final int N = 40_000;

    private static final double PENALTY = 100;
    /** Sums of N terms err by about √N·ε, and with ‖z‖ ≤ 1 the equations have a condition of at most 1 + N/λ. */
    private static final double ROUNDING = Math.sqrt(N) * EPSILON * (1 + N / PENALTY);

    private static final Matrix X = affine(normal(N, 2, 1), 3, 50);
    private static final double[] Y = targets(X, 1);
    private static final double[] WEIGHTS =
            IntStream.range(0, N).mapToDouble(i -> i % 3 / 2.0).toArray();
    private static final Matrix QUERIES = affine(normal(50, 2, 2), 3, 50);

    private final FeatureSpec nystrom = Nystrom.of(Kernel.matern32(1), 12).standardized();
    private final FeatureSpec fourier = RandomFourier.of(Kernel.gaussian(1), 12).standardized();

    @Example
    void streamedMergedAndOneShotFitsAgree() {
        FeatureSpec given = Nystrom.of(Kernel.matern32(1), Landmarks.given(X.rowRange(0, 9)))
                .standardized();
        for (FeatureSpec spec : List.of(fourier, given, RowNormalization.of(Concatenation.of(fourier, given)))) {
            for (Intercept intercept : Intercept.values()) {
                Ridge ridge = Ridge.of(spec, PENALTY).intercept(intercept);
                RidgeModel whole = ridge.fit(X, Y, WEIGHTS);
                RidgeModel streamed = ridge.fit(batches(X, Y, WEIGHTS, 777));
                assertClose(whole.predict(QUERIES), streamed.predict(QUERIES), ROUNDING);
                assertClose(
                        whole.predict(QUERIES),
                        merged(streamed.map(), Y).solve(PENALTY, intercept).predict(QUERIES),
                        ROUNDING);
                assertEquals(whole.range(), streamed.range());
            }
        }
    }

    @Example
    void targetsNearABillionAgreeToFourUlps() {
        double[] y = affine(points(Y), 1, 1e9).array();
        for (Intercept intercept : List.of(Intercept.MEAN, Intercept.FITTED)) {
            RidgeModel streamed =
                    Ridge.of(nystrom, PENALTY).intercept(intercept).fit(batches(X, y, WEIGHTS, 10));
            Ridge frozen = Ridge.of(streamed.map(), PENALTY).intercept(intercept);
            double[] small =
                    frozen.fit(X, affine(points(y), 1, -1e9).array(), WEIGHTS).predict(QUERIES);
            for (double[] other : List.of(
                    affine(points(small), 1, 1e9).array(),
                    frozen.fit(X, y, WEIGHTS).predict(QUERIES),
                    merged(streamed.map(), y).solve(PENALTY, intercept).predict(QUERIES))) {
                assertClose(other, streamed.predict(QUERIES), 4 * Math.ulp(1e9));
            }
        }
    }

    @Example
    void theCutsIntoBatchesChangeNoBit() {
        Ridge ridge = Ridge.of(nystrom, PENALTY).sample(500, 1);
        RidgeModel whole = ridge.fit(sink -> sink.accept(X, Y, WEIGHTS));
        for (int size : new int[] {1, 7, 16_128}) {
            assertArrayEquals(
                    whole.predict(QUERIES),
                    ridge.fit(batches(X, Y, WEIGHTS, size)).predict(QUERIES));
        }
        assertNotEquals(
                whole.map(), ridge.sample(500, 2).fit(sink -> sink.accept(X, Y)).map());
    }

    @Example
    void aShortStreamGivesTheOneShotModel() {
        Matrix x = X.rowRange(0, 300);
        double[] y = Arrays.copyOf(Y, 300);
        Ridge ridge = Ridge.of(Concatenation.of(nystrom, fourier).equalized(), 1);
        assertArrayEquals(
                ridge.fit(x, y).predict(QUERIES),
                ridge.fit(sink -> sink.accept(x, y)).predict(QUERIES));
    }

    @Example
    void aColumnThatIsRarelySetKeepsItsCoefficient() {
        Matrix x = matrix(N, 2, (i, j) -> j == 0 ? X.get(i, 0) - 50 : i == 12_345 ? 1 : 0);
        double[] y = x.times(points(2, 5)).array();
        RidgeModel model =
                Ridge.of(Nystrom.of(Kernel.linear(), 2), 0).sample(50, 0).fit(sink -> sink.accept(x, y));
        // The columns' squared lengths are 9N and 1, and the sums err by √N·ε.
        assertEquals(5, model.predict(new double[] {0, 1}), 9.0 * N * Math.sqrt(N) * EPSILON);
    }

    @Example
    void listedRowsAreRowsOfTheWholeStreamOrRefused() {
        Ridge ridge = Ridge.of(Nystrom.of(Kernel.gaussian(1), Landmarks.atRows(3, 20_000)), 1);
        BatchSource source = sink -> sink.accept(X, Y);
        assertRejected(() -> ridge.fit(source), "atRows", "40000", "Landmarks.given");
        NystromMap map = (NystromMap) ridge.sample(N, 0).fit(source).map();
        assertEquals(X.selectRows(3, 20_000), map.landmarks());
    }

    /** The sample's eigenvalue errs by about √(2/s) = 2%, and the test allows five times that. */
    @Example
    void kernelPcaEstimatesTheEigenvaluesOfAllRowsUnlessItMustBeExact() {
        KernelPca spec = KernelPca.of(fourier, 2);
        double whole = spec.fit(X).eigenvalues()[0];
        RidgeModel model = Ridge.of(spec, 1).sample(5000, 0).fit(sink -> sink.accept(X, Y));
        assertEquals(whole, ((KernelPcaMap) model.map()).eigenvalues()[0], 5 * Math.sqrt(2.0 / 5000) * whole);
        Ridge exact = Ridge.of(ExactKernelPca.of(Kernel.gaussian(1), 2), 1).sample(50, 0);
        assertRejected(() -> exact.fit(sink -> sink.accept(X, Y)), "all 40000 rows", "use KernelPca");
    }

    @Example
    void aFrozenMapReadsTheSourceOnce() {
        FeatureMap map = fourier.fit(X);
        assertEquals(
                N,
                Ridge.of(map, 1).statistics(inTurn(sink -> sink.accept(X, Y))).count());
    }

    @Example
    void aReplayMayReorderItsRowsButNotChangeThem() {
        Ridge ridge = Ridge.of(fourier, 1);
        BatchSource first = sink -> sink.accept(points(1, 2), new double[] {3, 4});
        assertEquals(
                3.5,
                ridge.fit(inTurn(first, sink -> sink.accept(points(2, 1), new double[] {4, 3})))
                        .intercept());
        for (BatchSource second : List.<BatchSource>of(
                sink -> {},
                sink -> sink.accept(points(1), new double[] {3}),
                sink -> sink.accept(points(1, 2, 2), new double[] {3, 4, 4}),
                sink -> sink.accept(points(1, Math.nextUp(2.0)), new double[] {3, 4}),
                sink -> sink.accept(points(-1, -2), new double[] {3, 4}),
                sink -> sink.accept(points(1, 2), new double[] {4, 3}),
                sink -> sink.accept(points(1, 2), new double[] {3, 4}, new double[] {1, 2}))) {
            assertRejected(() -> ridge.fit(inTurn(first, second)), "gave 2 rows", "replay");
        }
    }

    @Example
    void badSourcesAreRefusedWithTheirPlace() {
        Ridge ridge = Ridge.of(fourier, 1);
        assertRejected(() -> ridge.fit(sink -> sink.accept(Matrix.zeros(0, 2), new double[0])), "no rows");
        assertRejected(() -> Ridge.of(fourier.fit(X), 1).fit(sink -> {}), "no rows");
        assertRejected(() -> ridge.fit(sink -> sink.accept(X, Y, new double[N])), "weight above 0");
        assertRejected(() -> ridge.fit(afterAllRows(points(1), 0)), "row 40000 of the source", "1 columns");
        assertRejected(() -> ridge.fit(afterAllRows(X.rowRange(0, 1), Double.NaN)), "row 40000", "y[0] is NaN");
        assertRejected(() -> ridge.sample(0, 0), "capacity is 0");
        assertThrows(
                UncheckedIOException.class,
                () -> ridge.fit(sink -> {
                    throw new IOException("unreadable");
                }));
    }

    private static BatchSource afterAllRows(Matrix x, double y) {
        return sink -> {
            sink.accept(X, Y);
            sink.accept(x, new double[] {y});
        };
    }

    private static BatchSource inTurn(BatchSource... replays) {
        Iterator<BatchSource> next = List.of(replays).iterator();
        return sink -> next.next().replay(sink);
    }

    private static RidgeStatistics merged(FeatureMap map, double[] y) {
        RidgeStatistics total = RidgeStatistics.over(map);
        for (int to = N; to > 0; to -= 5000) {
            total.merge(RidgeStatistics.over(map)
                    .add(
                            X.rowRange(to - 5000, to),
                            Arrays.copyOfRange(y, to - 5000, to),
                            Arrays.copyOfRange(WEIGHTS, to - 5000, to)));
        }
        return total;
    }

    /** Spoils its buffers after each batch. */
    private static BatchSource batches(Matrix x, double[] y, double[] weights, int size) {
        return sink -> {
            for (int from = 0; from < x.rows(); from += size) {
                int to = Math.min(x.rows(), from + size);
                Matrix rows = x.rowRange(from, to).copy();
                double[] values = Arrays.copyOfRange(y, from, to);
                double[] counts = Arrays.copyOfRange(weights, from, to);
                sink.accept(rows, values, counts);
                List.of(rows.array(), values, counts).forEach(buffer -> Arrays.fill(buffer, Double.NaN));
            }
        };
    }
}
