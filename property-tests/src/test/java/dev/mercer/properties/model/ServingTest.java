package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.InputRange;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.io.ModelFile;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model as a service uses it. */
class ServingTest {
    private final Matrix x = Inputs.normal(1100, 16, 1);
    private final double[] y = Inputs.targets(x, 1);

    private record Served(RidgeModel model, int version) {}

    @Test
    void eightThreadsGetTheBitsOfASerialRunWhileModelsAreSwapped(@TempDir Path folder) throws Exception {
        List<RidgeModel> versions = List.of(
                Ridge.of(Nystrom.of(Kernel.gaussian(4), 1024), 1e-3).fit(x, y),
                Ridge.of(RandomFourier.of(Kernel.gaussian(4), 1024), 1e-3).fit(x, y));
        double[][] rows = x.rowRange(0, 50).toArray();
        List<double[]> serial =
                versions.stream().map(model -> model.predict(Matrix.of(rows))).toList();
        AtomicReference<Served> current = new AtomicReference<>(new Served(versions.get(0), 0));
        AtomicBoolean swapping = new AtomicBoolean(true);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        List<Future<?>> clients = new ArrayList<>();
        try {
            for (int t = 0; t < 8; t++) {
                clients.add(threads.submit(() -> {
                    do {
                        for (int i = 0; i < rows.length; i++) {
                            Served served = current.get();
                            assertEquals(
                                    serial.get(served.version())[i],
                                    served.model().predict(rows[i]));
                        }
                        Thread.sleep(1); // leaves the swapper some time on a small machine
                    } while (swapping.get());
                    return null;
                }));
            }
            for (int swap = 1; swap <= 4; swap++) {
                ModelFile.write(versions.get(swap % 2), folder.resolve("model"));
                current.set(new Served(ModelFile.read(folder.resolve("model"), RidgeModel.class), swap % 2));
            }
        } finally {
            swapping.set(false);
            threads.shutdown();
        }
        for (Future<?> client : clients) {
            client.get();
        }
    }

    @Test
    void warmingUpChangesNoPredictionAndYieldsToInterruption() {
        RidgeModel model = Ridge.of(Nystrom.of(Kernel.gaussian(4), 40), 1e-3).fit(x, y);
        double cold = model.predict(x.row(0));
        model.warmUp();
        assertEquals(cold, model.predict(x.row(0)));
        Thread.currentThread().interrupt();
        model.map().warmUp();
        assertTrue(Thread.interrupted());
    }

    @Test
    void theRangeCatchesAnInputInTheWrongUnits() {
        Matrix orders = Matrix.of(new double[][] {{100, 0.01}, {300, 0.03}, {200, 0.02}});
        InputRange range = Ridge.of(Nystrom.of(Kernel.gaussian(1), 3).standardized(), 1)
                .fit(orders, new double[3])
                .range();
        assertEquals(InputRange.of(new double[] {100, 0.01}, new double[] {300, 0.03}), range);
        assertTrue(range.contains(new double[] {300, 0.01}));
        assertEquals(1, range.firstOutside(new double[] {200, 2}));
        assertEquals(0, range.firstOutside(new double[] {Double.NaN, 0.02}));
        assertTrue(range.widened(0.5).contains(new double[] {400, 0.02}));
        assertFalse(range.widened(0.5).contains(new double[] {401, 0.02}));
        assertRejected(() -> range.contains(new double[3]), "3 columns");
    }
}
