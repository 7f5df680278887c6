package dev.mercer.pipeline;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mercer.Fork;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.Workspace;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import dev.mercer.simd.JitMetrics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After {@code warmUp()} in a fresh JVM with default flags, no single-row call of the manual allocates. */
class WarmUpTest {
    private static final String VECTORS = "--add-modules=jdk.incubator.vector";

    @TempDir
    Path directory;

    @Test
    void singleRowsAllocateNothing() throws IOException, InterruptedException {
        assertNoAllocation(VECTORS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Dmercer.threads=1", "-Dmercer.threads=2"})
    void warmUpWorksOnAVirtualThread(String threads) throws IOException, InterruptedException {
        assumeTrue(Runtime.version().feature() >= 21, "virtual threads need JDK 21");
        assertNoAllocation(VECTORS, threads, "-Dvirtual=true");
    }

    /**
     * A late compilation request makes HotSpot allocate a class's string constants on the calling thread, once, in a
     * minority of JVMs. So a JVM that allocated a few hundred bytes is replaced. One uncompiled vector call takes kilobytes.
     */
    private void assertNoAllocation(String... flags) throws IOException, InterruptedException {
        List<Long> expected = List.of(0L, 0L, 0L, 0L);
        List<Long> bytes = List.of();
        for (int attempt = 0; attempt < 5 && !bytes.equals(expected); attempt++) {
            bytes = run(flags);
            assertTrue(bytes.stream().allMatch(count -> count < 2048), bytes.toString());
        }
        assertEquals(expected, bytes);
    }

    private List<Long> run(String... flags) throws IOException, InterruptedException {
        return Fork.run(Service.class, directory, flags)
                .lines()
                .filter(line -> line.startsWith("bytes "))
                .map(line -> Long.valueOf(line.substring("bytes ".length())))
                .toList();
    }

    static final class Service {
        private Service() {}

        public static void main(String[] unused) throws ReflectiveOperationException, InterruptedException {
            Matrix x = Matrix.wrap(new SplittableRandom(1).doubles(300 * 9).toArray(), 300, 9);
            double[] row = x.row(0);
            float[] floatRow = x.toFloat().row(0);
            float[] distantRow = floatRow.clone();
            distantRow[0] = 1e6f;
            Ridge nystrom = Ridge.of(Nystrom.of(Kernel.gaussian(1), 100).standardized(), 1e-3);
            RidgeModel model = nystrom.fit(x, x.column(0));
            Workspace workspace = model.newWorkspace();
            Checker.check(
                    model::warmUp,
                    () -> model.predict(row),
                    () -> model.predict(floatRow),
                    () -> model.predict(floatRow, 0, workspace),
                    () -> model.predict(row, workspace),
                    () -> model.predict(x.array(), 9),
                    () -> model.predict(x.array(), 9, workspace));

            FeatureMap map = RandomFourier.of(Kernel.gaussian(1), 200).fit(x);
            double[] features = new double[200];
            float[] floatFeatures = new float[200];
            Workspace mapWorkspace = map.newWorkspace();
            Checker.check(
                    map::warmUp,
                    () -> map.transform(row, features),
                    () -> map.transform(floatRow, floatFeatures),
                    () -> map.transform(distantRow, floatFeatures, mapWorkspace),
                    () -> map.transform(row, features, mapWorkspace));

            int[] labels = IntStream.range(0, 300).map(i -> i % 9).toArray();
            RidgeClassifier classifier = Ridge.of(Nystrom.of(Kernel.laplacian(3), 70), 1e-3)
                    .loss(Loss.logistic())
                    .fitClassifier(x, labels);
            double[] probabilities = new double[9];
            Workspace classifierWorkspace = classifier.newWorkspace();
            assertEquals(classifier.predict(row), classifier.predict(row, classifierWorkspace));
            Checker.check(
                    classifier::warmUp,
                    () -> classifier.predict(row),
                    () -> classifier.predict(floatRow),
                    () -> classifier.predictProbabilities(floatRow, probabilities),
                    () -> classifier.predict(row, classifierWorkspace),
                    () -> classifier.predictProbabilities(row, probabilities),
                    () -> classifier.predictProbabilities(row, probabilities, classifierWorkspace));

            MultiRidgeModel multiModel = nystrom.fit(x, x);
            double[] outputs = new double[9];
            Workspace multiWorkspace = multiModel.newWorkspace();
            Checker.check(
                    multiModel::warmUp,
                    () -> multiModel.predict(row, outputs),
                    () -> multiModel.predict(floatRow, outputs),
                    () -> multiModel.predict(row, outputs, multiWorkspace));
            assertTrue(model.usesFloat32() && map.usesFloat32() && classifier.usesFloat32());
            assertArrayEquals(multiModel.predict(row), outputs);
            assertEquals(model.predict(x.row(1)), model.predict(x.array(), 9, workspace));
        }
    }

    /** Keeps its strings out of the class whose lambdas are measured. */
    private static final class Checker {
        static void check(Runnable warmUp, Runnable... calls)
                throws ReflectiveOperationException, InterruptedException {
            if (Boolean.getBoolean("virtual")) {
                ((Thread) Thread.class
                                .getMethod("startVirtualThread", Runnable.class)
                                .invoke(null, warmUp))
                        .join();
            } else {
                warmUp.run();
            }
            assertEquals(Execution.vectorBits(), Execution.activeVectorBits());
            assertTrue(JitMetrics.getAllocatedBytes() > 0);
            System.out.println("bytes " + Loop.measureAllocation(calls));
        }
    }

    /** Has no string constants, which the JIT compiler would allocate on the measuring thread. */
    private static final class Loop {
        /** More calls than a routine needs to start a probe, which would allocate a thread. */
        private static final int CALL_COUNT = 200_000;

        static long measureAllocation(Runnable[] calls) {
            long bytes = 0;
            for (Runnable call : calls) {
                // Links the test's own lambda.
                call.run();
                long before = JitMetrics.getAllocatedBytes();
                for (int i = 0; i < CALL_COUNT; i++) {
                    call.run();
                }
                bytes += JitMetrics.getAllocatedBytes() - before;
            }
            return bytes;
        }
    }
}
