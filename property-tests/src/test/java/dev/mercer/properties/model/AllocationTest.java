package dev.mercer.properties.model;

import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.targets;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.mercer.features.ColumnSummary;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Frequencies;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.Provenance;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RefinedMap;
import dev.mercer.features.Workspace;
import dev.mercer.io.InputField;
import dev.mercer.io.Schema;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.KernelRidgeModel;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.kernel.KernelCase;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Single rows allocate nothing once warm, and keep their bits while the JIT compiles them. */
class AllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int CALLS = 500;
    /** Vectors are objects until C2 has compiled their loops. This only ends a run in which that never happens. */
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(60);

    private final Matrix x = normal(100, 5, 1);

    static List<FeatureSpec> specs() {
        List<FeatureSpec> specs = new ArrayList<>();
        for (KernelCase k : KernelCase.stationary(5, 1)) {
            specs.add(Nystrom.of(k.kernel(), Landmarks.uniform(41)));
        }
        StationaryKernel gaussian = Kernel.gaussian(1);
        specs.add(Nystrom.of(gaussian, 41).standardized());
        specs.add(Nystrom.of(gaussian, 41).normalization(Normalization.pseudoinverse()));
        specs.add(Nystrom.of(Kernel.gaussian(0.01), 41));
        specs.add(Nystrom.of(Kernel.gaussian(affine(Matrix.identity(5), 1e-8, 0)), 41));
        specs.add(Nystrom.of(Kernel.polynomial(3, 1, 1), 41));
        specs.add(Nystrom.of(
                Kernel.chiSquared(1).onRescaled(new double[] {-9, -9, -9, -9, -9}, new double[] {1, 2, 3, 4, 5}), 41));
        specs.add(RandomFourier.of(gaussian, 101).standardized());
        specs.add(RandomFourier.of(gaussian, 101).phase());
        StationaryKernel composite = Kernel.gaussian(Matrix.identity(5)).plus(gaussian.times(Kernel.matern32(1)));
        for (Frequencies frequencies :
                List.of(Frequencies.fastfood(), Frequencies.structuredOrthogonal(), Frequencies.leverage(1))) {
            specs.add(RandomFourier.of(composite, 101).frequencies(frequencies));
        }
        return specs;
    }

    @ParameterizedTest
    @MethodSource("specs")
    void singleRowsAllocateNothing(FeatureSpec spec) {
        checkSingleRows(Ridge.of(spec, 1e-3).fit(x, targets(x, 1)));
    }

    @Test
    void refinedMapsAllocateNothing() {
        RefinedMap map = RefinedMap.of(
                Provenance.of(ColumnSummary.of(x), false, 0),
                // Each row is beyond the knots of the last column.
                PiecewiseLinear.of(new double[][] {{-9, 0, 9}, {}, {-9, 9}, {0, 1}, {7, 8, 9}}, normal(10, 4, 2)),
                Nystrom.of(Kernel.matern32(9), 41).fit(normal(100, 3, 3)));
        checkSingleRows(Ridge.of(map, 1e-3).fit(x, targets(x, 1)));
    }

    private void checkSingleRows(RidgeModel model) {
        FeatureMap map = model.map();
        Workspace workspace = model.newWorkspace();
        double[] row = x.row(3);
        double[] out = new double[map.outputs()];
        double cold = model.predict(row);
        double[] coldFeatures = map.transform(row);
        checkSettlesAtNoAllocation(() -> {
            map.transform(row, out);
            assertEquals(cold, model.predict(row));
            assertEquals(cold, model.predict(x.array(), 15));
            assertEquals(cold, model.predict(row, workspace));
        });
        assertArrayEquals(coldFeatures, out);
    }

    @Test
    void theExactModelAllocatesNothing() {
        KernelRidgeModel model = KernelRidge.of(Kernel.gaussian(1), 1e-3).fit(x, targets(x, 1));
        double[] row = x.row(3);
        double cold = model.predict(row);
        checkSettlesAtNoAllocation(() -> assertEquals(cold, model.predict(row)));
    }

    @Test
    void encodingARecordAllocatesNothing() {
        Schema schema = Schema.ofFields(List.of(
                InputField.ofNumber("size").withFill(1).withMissingIndicator(),
                InputField.ofCategories("code", List.of("True", "1000.0", "other"))
                        .withMissingCategory("other")
                        .withPooledCategory("other")));
        List<List<?>> lists = List.of(
                List.of(2.5, "True"),
                List.of("-2.5", "TRUE"),
                List.of("NA", 1000),
                List.of(Double.NaN, "1000.00"),
                List.of(7L, true),
                List.of(2.5f, "new"));
        List<Map<String, ?>> maps = List.of(Map.of(), Map.of("size", 2.5, "code", "?"));
        double[] row = new double[schema.width()];
        float[] floatRow = new float[schema.width()];
        checkSettlesAtNoAllocation(() -> {
            for (int i = 0; i < lists.size(); i++) {
                schema.encodeInto(lists.get(i), row);
                schema.encodeInto(lists.get(i), floatRow);
                schema.encodeInto(maps.get(i % 2), row);
                schema.encodeInto(maps.get(i % 2), floatRow);
                schema.encodeField("size", i + 0.5, row);
                schema.encodeField("code", 1000, floatRow);
            }
        });
        assertArrayEquals(new float[] {2.5f, 0, 0, 1, 0}, floatRow);
    }

    private static void checkSettlesAtNoAllocation(Runnable call) {
        assertTrue(THREADS.isThreadAllocatedMemoryEnabled());
        long start = System.nanoTime();
        long bytes;
        do {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS; i++) {
                call.run();
            }
            bytes = THREADS.getCurrentThreadAllocatedBytes() - before;
        } while (bytes > 0 && System.nanoTime() - start < PATIENCE);
        assertEquals(0, bytes, "bytes allocated by " + CALLS + " calls");
    }
}
