package dev.mercer.simd;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mercer.Fork;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Gemm;
import dev.mercer.linalg.Matrix;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The default mode in fresh JVMs. Each program loops until its condition holds, so only the fork's timeout ends a failure. */
class ColdStartTest {
    private static final String VECTORS = "--add-modules=jdk.incubator.vector";
    private static final String LOG_CLASSES = " -Xlog:class+load";
    private static final String TILE_LOADED = VectorMicrokernel.class.getName() + " source:";
    private static final String PROBE_THREAD = "mercer-simd-probe";

    @TempDir
    Path directory;

    @BeforeEach
    void requireVectors() {
        assumeTrue(Simd.isVectorAvailable(), "this run is on the scalar path");
    }

    @Test
    void defaultModeSwitchesWithBitIdenticalResults() throws IOException, InterruptedException {
        String log = run(RepeatedProduct.class, VECTORS + LOG_CLASSES);
        assertTrue(log.contains(TILE_LOADED));
        assertTrue(log.contains("active true, probe thread true"));
    }

    @Test
    void oneThreadSwitchesWithoutAnother() throws IOException, InterruptedException {
        String log = run(RepeatedProduct.class, VECTORS + " -Dmercer.threads=1");
        assertTrue(log.contains("active true, probe thread false"), log);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Dmercer.simd=auto",
                VECTORS + " -Dmercer.simd=off",
                VECTORS + " -XX:TieredStopAtLevel=1",
                VECTORS + " -XX:+NeverActAsServerClassMachine"
            })
    void scalarPathLoadsNoVectorRoutine(String flags) throws IOException, InterruptedException {
        String log = run(RepeatedProduct.class, flags + LOG_CLASSES);
        assertFalse(log.contains(TILE_LOADED));
        assertTrue(log.contains("active false, probe thread false"));
    }

    @Test
    void routineThatC2SkipsStaysScalarAndIsLoggedOnce() throws IOException, InterruptedException {
        String log = run(RepeatedProduct.class, VECTORS + " -XX:CompileCommand=exclude,dev.mercer.simd.Vector*::*");
        assertTrue(log.contains("active false"), log);
        assertEquals(
                1, log.lines().filter(line -> line.contains("has not compiled")).count(), log);
    }

    @Test
    void requireRejectsAJvmWithoutC2() throws IOException, InterruptedException {
        String log = run(FirstUse.class, VECTORS + " -Dmercer.simd=require -XX:+NeverActAsServerClassMachine");
        assertTrue(log.contains("the C2 compiler is off"), log);
    }

    @ParameterizedTest
    @ValueSource(strings = {"64", "32", "16"})
    void probesCompileEveryRoutine(String vectorBytes) throws IOException, InterruptedException {
        String log = run(EveryRoutine.class, VECTORS + " -XX:MaxVectorSize=" + vectorBytes);
        assertFalse(log.contains("not compiled"), log);
    }

    private String run(Class<?> main, String flags) throws IOException, InterruptedException {
        return Fork.run(main, directory, flags.split(" ", -1));
    }

    /** Repeats a product, until vector code runs or is ruled out. */
    static final class RepeatedProduct {
        private RepeatedProduct() {}

        public static void main(String[] unused) {
            Matrix a = Matrix.wrap(new SplittableRandom(1).doubles(96 * 96).toArray(), 96, 96);
            Matrix expected = a.times(a);
            assertEquals(0, Execution.activeVectorBits());
            Matrix actual = Matrix.zeros(96, 96);
            boolean probeThread = false;
            // 100 more products are enough work to start a probe, and check the results after the switch.
            for (int remaining = 100; remaining > 0; ) {
                Gemm.multiply(a, a, actual);
                assertEquals(expected, actual);
                probeThread |= Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> thread.getName().equals(PROBE_THREAD));
                remaining -= Execution.activeVectorBits() == Execution.vectorBits() ? 1 : 0;
            }
            System.out.println("active " + (Execution.activeVectorBits() > 0) + ", probe thread " + probeThread);
        }
    }

    static final class FirstUse {
        private FirstUse() {}

        public static void main(String[] unused) {
            System.out.println(assertThrows(ExceptionInInitializerError.class, Execution::vectorBits)
                    .getCause());
        }
    }

    /** The Vector API has no type profiles yet, so this fails for a routine whose compilation needs them. */
    static final class EveryRoutine {
        private static final int MAX_PROBES = 3000;

        private EveryRoutine() {}

        public static void main(String[] unused) throws InterruptedException {
            for (SimdRoutine routine : SimdRoutine.values()) {
                boolean used = !Set.of(SimdRoutine.HADAMARD, SimdRoutine.WIDEN, SimdRoutine.NARROW)
                                .contains(routine)
                        || JvmCapabilities.LANES > 2;
                if (used && !waitUntil(() -> CompilationProbe.probe(routine))) {
                    System.out.println(routine + " is not compiled");
                }
            }
        }

        private static boolean waitUntil(BooleanSupplier condition) throws InterruptedException {
            for (int i = 0; i < MAX_PROBES; i++) {
                if (condition.getAsBoolean()) {
                    return true;
                }
                Thread.sleep(5);
            }
            return false;
        }
    }
}
