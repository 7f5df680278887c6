package dev.mercer.pipeline;

import dev.mercer.internal.RandomStream;
import dev.mercer.simd.JitMetrics;
import dev.mercer.simd.Simd;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Repeats a single-row call until the JIT compiler is done with it. */
public final class WarmUp {
    private static final int ROW_COUNT = 16;
    /** Several times the 5,000 calls after which HotSpot hands a method to C2. */
    private static final int MIN_CALLS = 30_000;

    private static final long QUIET_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(150);
    private static final long SINGLE_SIGNAL_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(10);

    private WarmUp() {}

    /**
     * Returns when the call's SIMD routines are compiled, and after that the call is hot and has neither allocated nor
     * seen a compilation for the quiet period. One signal suffices where the other never comes: a user's kernel function
     * always allocates, and a busy JVM always compiles.
     */
    public static void run(Function<RandomStream, double[]> rowSampler, Consumer<double[]> call) {
        long start = System.nanoTime();
        RandomStream random = new RandomStream(0);
        double[][] rows = new double[ROW_COUNT][];
        Arrays.setAll(rows, i -> rowSampler.apply(random));
        Simd.compileRoutinesOf(() -> call.accept(rows[0]));
        long lastAllocation = start;
        long lastCompilation = start;
        long compilationMillis = JitMetrics.getCompilationMillis();
        int remainingCalls = MIN_CALLS;
        for (int i = 0; !Thread.currentThread().isInterrupted(); i++) {
            long allocatedBytes = JitMetrics.getAllocatedBytes();
            call.accept(rows[i % ROW_COUNT]);
            remainingCalls--;
            long now = System.nanoTime();
            if (JitMetrics.getAllocatedBytes() != allocatedBytes) {
                lastAllocation = now;
            }
            if (JitMetrics.getCompilationMillis() != compilationMillis) {
                compilationMillis = JitMetrics.getCompilationMillis();
                lastCompilation = now;
            }
            if (Simd.pollCompilation()) {
                // Enabling a routine deoptimizes its callers, so their warm-up starts again.
                remainingCalls = MIN_CALLS;
                lastAllocation = now;
                lastCompilation = now;
            }
            long bothQuiet = Math.min(now - lastAllocation, now - lastCompilation);
            long oneQuiet = Math.max(now - lastAllocation, now - lastCompilation);
            if ((remainingCalls <= 0 && bothQuiet > QUIET_PERIOD_NANOS)
                    || oneQuiet > SINGLE_SIGNAL_TIMEOUT_NANOS
                    || now - start > TIMEOUT_NANOS) {
                return;
            }
        }
    }
}
