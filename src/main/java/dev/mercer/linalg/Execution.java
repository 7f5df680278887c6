package dev.mercer.linalg;

import dev.mercer.internal.Checks;
import dev.mercer.internal.Parallel;
import dev.mercer.simd.Simd;
import java.util.function.Supplier;

/**
 * How Mercer uses the processor.
 *
 * <p>Large batches run on the calling thread and the common {@link java.util.concurrent.ForkJoinPool}, or the pool that
 * they are called from. {@code -Dmercer.threads=N} caps the threads of every call. Results do not depend on the count.
 *
 * <p>Vector instructions need {@code --add-modules jdk.incubator.vector}. Without it, or where vectors would be slow,
 * scalar loops run and one log line says why. {@code -Dmercer.simd=off} forces those loops, and {@code
 * -Dmercer.simd=require} fails instead of using them.
 *
 * <p>Vector code is slow until it is compiled, so in a fresh JVM each routine starts as scalar code, with the same results,
 * and switches once its vector code is compiled. A daemon thread prompts that compilation and then ends, except under
 * {@code -Dmercer.threads=1}. {@code -Dmercer.simd.eager=true} switches at the first call, compiled or not.
 */
public final class Execution {
    private Execution() {}

    /**
     * The width in bits of the vectors that routines switch to in this JVM. It is 0 where only scalar loops run: because of
     * the processor or the JVM's settings, or because the vector code has failed to link or to compile.
     */
    public static int vectorBits() {
        return Simd.isVectorAvailable() ? Simd.LANES * Double.SIZE : 0;
    }

    /** As {@link #vectorBits()}, but 0 until the first routine has switched to vector code. */
    public static int activeVectorBits() {
        return Simd.isVectorActive() ? vectorBits() : 0;
    }

    /** Runs the work with at most this many threads in each Mercer call. At 1 it all runs on the calling thread. */
    public static <T> T withThreads(int threads, Supplier<T> work) {
        return Parallel.limitedTo(Checks.requirePositive("the thread count", threads), work);
    }
}
