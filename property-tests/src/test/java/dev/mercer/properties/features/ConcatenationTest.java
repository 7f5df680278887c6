package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.Concatenation;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RowNormalization;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConcatenationTest {
    private static final Matrix X = Inputs.normal(300, 3, 1);
    private static final double[] Y = Inputs.targets(X, 1);
    private static final Concatenation SPEC = Concatenation.of(
            Nystrom.of(Kernel.matern32(1), 33).standardized(),
            RandomFourier.of(Kernel.gaussian(2), 71),
            Nystrom.of(Kernel.linear(), 3));

    @Test
    void setsScaledBlocksSideBySideAndSumsTheirKernels() {
        ConcatenatedMap map = SPEC.weights(4, 0, 0.25).fit(X);
        FeatureMap first = map.blocks().get(0);
        FeatureMap last = map.blocks().get(2);
        Matrix a = first.transform(X);
        Matrix b = last.transform(X);
        Matrix z = map.transform(X);
        assertEquals(Inputs.matrix(300, 36, (i, j) -> j < 33 ? 2 * a.get(i, j) : b.get(i, j - 33) / 2), z);
        assertArrayEquals(z.row(299), map.transform(X.row(299)));
        double[] x = X.row(0);
        double[] y = X.row(1);
        assertEquals(
                4 * first.exactKernel().value(x, y) + last.exactKernel().value(x, y) / 4,
                map.exactKernel().value(x, y));
        assertInstanceOf(StationaryKernel.class, map.withWeights(1, 1, 0).exactKernel());
    }

    @Test
    void predictionFoldsThroughEachBlock() {
        RidgeModel model = Ridge.of(SPEC.weights(3, 0.1, 7).seed(5), 0.1).fit(X, Y);
        double[] predictions = model.predict(X);
        for (int i = 0; i < X.rows(); i++) {
            double unfolded = model.intercept() + Plain.dot(model.map().transform(X.row(i)), model.weights());
            // 8ε‖Rβ‖₁, where these well-separated landmarks keep ‖Rβ‖₁ below 1,000.
            assertEquals(unfolded, predictions[i], 8000 * EPSILON);
            assertEquals(predictions[i], model.predict(X.row(i)));
        }
    }

    @Test
    void eachBlockHasItsOwnSeed() {
        FeatureSpec block = RandomFourier.of(Kernel.gaussian(1), 8);
        Concatenation twice = Concatenation.of(block, block);
        Set<FeatureMap> all = Set.copyOf(Stream.of(0, 1, 0)
                .flatMap(seed -> twice.seed(seed).fit(X).blocks().stream())
                .toList());
        assertEquals(4, all.size());
    }

    @Test
    void learntWeightsKeepTheirBitsOnAnyNumberOfThreads() {
        Matrix x = Inputs.normal(600, 3, 2);
        double[] y = Inputs.targets(x, 2);
        Concatenation wide = Concatenation.of(SPEC, RandomFourier.of(Kernel.gaussian(1), 300));
        assertEquals(Execution.withThreads(1, () -> wide.fitAligned(x, y)), wide.fitAligned(x, y));
    }

    @Test
    void isRebuiltFromItsParts() {
        ConcatenatedMap map = SPEC.equalized().seed(3).fit(X);
        double[] weights = map.weights();
        ConcatenatedMap rebuilt =
                ConcatenatedMap.of(map.blocks(), weights, map.provenance().seed());
        weights[0] = 5;
        assertEquals(map, rebuilt);
        assertEquals(map.hashCode(), rebuilt.hashCode());
        assertEquals(map.provenance(), rebuilt.provenance());
        assertArrayEquals(map.weights(), rebuilt.weights());
        assertNotEquals(map, map.withWeights(weights));
    }

    @Test
    void singleRowsAllocateNothing() {
        FeatureSpec cosine =
                Nystrom.of(Kernel.polynomial(2, 1, 1).plus(Kernel.gaussian(1)).normalized(), 8);
        RidgeModel model = Ridge.of(Concatenation.of(SPEC, RowNormalization.of(SPEC), cosine), 1)
                .fit(X, Y);
        double[] row = X.row(0);
        double[] out = new double[model.map().outputs()];
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        // Vectors are boxed until the JIT has compiled their loops, so it takes some rounds to get warm.
        long allocated = Long.MAX_VALUE;
        for (int round = 0; round < 5000 && allocated > 0; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 100; i++) {
                model.map().transform(row, out);
                out[0] = model.predict(row);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertEquals(0, allocated);
    }

    @Test
    void refusesBadInput() {
        assertRejected(Concatenation::of, "number of blocks");
        assertRejected(() -> Concatenation.of(Collections.nCopies(513, SPEC)), "at most 512");
        assertRejected(() -> SPEC.weights(1, 1), "needs 3");
        assertRejected(() -> SPEC.weights(1, -1, 1), "block 1");
        assertRejected(() -> SPEC.weights(1, 1, Double.NaN), "block 2");
        assertRejected(() -> SPEC.weights(0, 0, 0), "at least one above 0");
        assertRejected(() -> ConcatenatedMap.of(IdentityMap.of(2), IdentityMap.of(3)), "block 1 has 3");
        assertRejected(() -> SPEC.fitAligned(X, new double[2]), "y has 2");
        assertRejected(() -> SPEC.fitAligned(X, new double[] {0, Double.NaN}), "y[1]");
        assertRejected(() -> SPEC.fit(X).equalizedOn(Matrix.zeros(2, 2)), "2 columns");
        Matrix wide = Inputs.normal(2, 20_000, 1);
        assertRejected(() -> ConcatenatedMap.of(IdentityMap.of(20_000)).alignedWith(wide, new double[2]), "16384");
    }
}
