package dev.mercer.properties.model;

import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.targets;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.model.ExactKernelPca;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class InterruptionTest {
    private static final StationaryKernel KERNEL = Kernel.gaussian(2);
    private static final Matrix X = normal(40_000, 4, 1);
    private static final double[] Y = targets(X, 1);

    @AfterEach
    void clearFlag() {
        Thread.interrupted();
    }

    static List<Named<Executable>> listFits() {
        Matrix few = X.rowRange(0, 600);
        Matrix gram = KERNEL.gram(few);
        return List.of(
                Named.of(
                        "ridge",
                        () -> Ridge.of(RandomFourier.of(KERNEL, 256), 1).fit(X, Y)),
                Named.of(
                        "narrow ridge",
                        () -> Ridge.of(RandomFourier.of(KERNEL, 4), 1).fit(X, Y)),
                Named.of(
                        "k-means",
                        () -> Nystrom.of(KERNEL, Landmarks.kMeans(256)).fit(X)),
                Named.of(
                        "pivots",
                        () -> Nystrom.of(KERNEL, Landmarks.pivotedCholesky(256)).fit(X)),
                Named.of(
                        "PCA",
                        () -> KernelPca.of(RandomFourier.of(KERNEL, 256), 2).fit(X)),
                Named.of("exact ridge", () -> KernelRidge.of(KERNEL, 1).fit(few, few.column(0))),
                Named.of("exact PCA", () -> ExactKernelPca.of(KERNEL, 2).fit(few)),
                Named.of("eigen", () -> SymmetricEigen.of(gram)),
                Named.of("Jacobi", () -> SymmetricEigen.jacobi(gram)),
                Named.of("pseudoinverse", gram::pseudoinverse));
    }

    @ParameterizedTest
    @MethodSource("listFits")
    void longFitThrowsAndKeepsTheFlag(Executable fit) {
        Thread.currentThread().interrupt();
        assertThrows(CancellationException.class, fit);
        assertTrue(Thread.interrupted());
    }

    @Test
    void shortPredictionIgnoresTheFlag() {
        RidgeModel model = Ridge.of(Nystrom.of(KERNEL, 32), 1).fit(X, Y);
        double expected = model.predict(X.row(0));
        Thread.currentThread().interrupt();
        assertEquals(expected, model.predict(X.row(0)));
        assertEquals(expected, model.predict(X.rowRange(0, 10))[0]);
    }

    /** The kernel function interrupts the caller when most of the batch has been transformed. */
    @Test
    void interruptedAddLeavesTheStatisticsUnchanged() {
        Thread caller = Thread.currentThread();
        AtomicInteger remainingCalls = new AtomicInteger(Integer.MAX_VALUE);
        Kernel kernel = Kernel.of((a, b) -> {
            if (remainingCalls.decrementAndGet() == 0) {
                caller.interrupt();
            }
            return a[0] * b[0] + a[1] * b[1];
        });
        RidgeStatistics statistics =
                RidgeStatistics.over(Nystrom.of(kernel, Landmarks.atRows(0, 1)).fit(X));
        statistics.add(X.rowRange(0, 100), X.rowRange(0, 100).column(0));
        double expected = statistics.solve(1).predict(X.row(0));
        remainingCalls.set(2 * 20_000);
        assertThrows(CancellationException.class, () -> statistics.add(X, Y));
        Thread.interrupted();
        assertEquals(expected, statistics.solve(1).predict(X.row(0)));
    }
}
