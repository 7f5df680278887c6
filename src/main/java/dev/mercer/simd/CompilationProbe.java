package dev.mercer.simd;

/**
 * Gets a vector routine compiled by C2, on synthetic operands, and tells when that is done.
 *
 * <p>HotSpot hands a method to C2 after 600 calls and 15,000 loop iterations, or more while its queue is long. Real work
 * on that scale would also make the Vector API's Java fallback hot, which takes several times as long to compile as the
 * routine. So a negative size makes an <em>empty call</em>: the routine counts up to 0 and returns. A probe is one real
 * call, for the branch profile, and many empty ones.
 */
final class CompilationProbe {
    /** For each real call. At 4,096, C2 treats the real loop as cold, and the GEMM tile runs 25% slower. */
    private static final int EMPTY_CALLS = 256;

    /** 15,000 / 600, so that both of HotSpot's thresholds are reached together. */
    private static final int EMPTY_ITERATIONS = 25;

    /** A real call takes about 100 ns when compiled, and at least 1,500 ns before. */
    private static final long MAX_COMPILED_NANOS = 1000;

    private CompilationProbe() {}

    /**
     * Advances the routine's compilation, and tells whether it is complete. Vectors are heap objects until C2 has compiled
     * every operation on them to an instruction, so the test is that a real call allocates nothing.
     *
     * @throws LinkageError if this JDK's Vector API lacks something that the routine uses
     */
    static boolean probe(SimdRoutine routine) {
        Call call = getCall(routine);
        long bytes = JitMetrics.getAllocatedBytes();
        call.run(false);
        boolean compiled = bytes < 0 ? isFast(call) : JitMetrics.getAllocatedBytes() == bytes;
        for (int i = 0; i < EMPTY_CALLS && !compiled; i++) {
            call.run(true);
        }
        return compiled;
    }

    /** Calls the routine once, which throws a {@link LinkageError} if this JDK's Vector API lacks something. */
    static void link(SimdRoutine routine) {
        getCall(routine).run(false);
    }

    /** For a thread without an allocation counter, such as a virtual thread. The first call has filled the caches. */
    private static boolean isFast(Call call) {
        long start = System.nanoTime();
        call.run(false);
        return System.nanoTime() - start < MAX_COMPILED_NANOS;
    }

    private static Call getCall(SimdRoutine routine) {
        return routine.original == null ? ProbeCalls.getCall(routine) : FloatProbeCalls.getCall(routine.original);
    }

    /** Returns the first argument of a routine, for an empty call or a real one. */
    static int selectSize(boolean empty, int realSize) {
        return empty ? -EMPTY_ITERATIONS : realSize;
    }

    /** One call of a routine. */
    interface Call {
        void run(boolean empty);
    }
}
