package dev.mercer.properties;

import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Frequencies;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.ObjectNystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Sizes within the stated limits, but past the heap, are refused and do not end in an OutOfMemoryError. */
class HeapTest {
    private static final int MOST = 1 << 15;

    private final StationaryKernel kernel = Kernel.gaussian(1);
    private final Matrix tall = Inputs.normal(46_000, 1, 1);

    @Test
    void workPastTheHeapIsRefused() {
        assumeTrue(Runtime.getRuntime().maxMemory() < 15L << 30, "the smallest of these jobs takes 15.7 GiB");
        Matrix x = tall.rowRange(0, MOST);
        double[] y = new double[MOST];
        FeatureMap map = fourier(MOST).fit(x);
        List<Integer> objects = IntStream.range(0, MOST).boxed().toList();
        List<Executable> jobs = List.of(
                () -> kernel.gram(tall),
                () -> fourier(tall.rows()).fit(x).transform(tall),
                () -> fourier(1 << 19).fit(Matrix.zeros(1, 4096)),
                () -> Nystrom.of(kernel, MOST).fit(x),
                () -> Nystrom.of(kernel, Landmarks.given(x)).fit(x),
                () -> ObjectNystrom.<Integer>of((a, b) -> 1, objects).fit(objects),
                () -> Ridge.of(map, 1).fit(x, y),
                () -> Ridge.of(map, 1).fit(x.rowRange(1, MOST), new double[MOST - 1]),
                () -> KernelRidge.of(kernel, 1).fit(x, y),
                () -> KernelPca.of(map, 2).fit(x));
        jobs.forEach(job -> assertRejected(job, "more than the heap", "-Xmx"));
    }

    @Test
    void landmarksThatAreOnlyAskedForCostNothing() {
        assertEquals(1, Nystrom.of(kernel, MOST).fit(Matrix.zeros(MOST, 1)).rank());
    }

    private RandomFourier fourier(int r) {
        return RandomFourier.of(kernel, r).frequencies(Frequencies.independent());
    }
}
