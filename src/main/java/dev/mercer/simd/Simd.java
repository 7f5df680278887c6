package dev.mercer.simd;

import dev.mercer.simd.VectorActivation.State;
import java.util.Optional;

/**
 * Decides whether this JVM may run vector code, and connects {@link VectorActivation} to the system's
 * clock, threads and log. {@code -Dmercer.simd} may be {@code auto}, {@code off} or {@code require}.
 */
public final class Simd {
    private static final VectorActivation ACTIVATION = new VectorActivation(
            Boolean.getBoolean("mercer.simd.eager"),
            System::nanoTime,
            CompilationProbe::probe,
            Simd::startProbeThread,
            Simd::logWarning);

    private static final boolean VECTORS_SELECTED = selectVectors(System.getProperty("mercer.simd", "auto"));

    /** The values in one vector. Scalar code alone uses the layout of two lanes. */
    public static final int LANES = VECTORS_SELECTED ? JvmCapabilities.LANES : 2;

    /** The columns of one GEMM tile: four vectors. */
    public static final int NR = 4 * LANES;

    /** The routines. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // see InliningBarrier
    public static final ArrayOps OPS = new ArrayOps(VECTORS_SELECTED ? ACTIVATION : null);

    /** {@link #LANES} in float32. */
    public static final int FLOAT_LANES = 2 * LANES;

    /** {@link #NR} in float32. */
    public static final int FLOAT_NR = 2 * NR;

    /** The routines in float32. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // see InliningBarrier
    public static final FloatArrayOps FLOAT_OPS = new FloatArrayOps(VECTORS_SELECTED ? ACTIVATION : null);

    private Simd() {}

    /** Whether routines switch to vector code here: it is selected, and it runs or has not yet failed to compile. */
    public static boolean isVectorAvailable() {
        boolean failed = ACTIVATION.hasState(State.STALLED) || ACTIVATION.hasState(State.UNLINKED);
        return VECTORS_SELECTED && (isVectorActive() || !failed);
    }

    /** Whether at least one routine has switched to vector code. */
    public static boolean isVectorActive() {
        return ACTIVATION.hasState(State.VECTOR);
    }

    /** Whether a routine is waiting to be compiled, and has not yet timed out. A caller that waits must keep polling. */
    public static boolean pollCompilation() {
        return ACTIVATION.pollProbes();
    }

    /** Runs the work, and starts compiling every routine that it calls. Each is still enabled only once compiled. */
    public static void compileRoutinesOf(Runnable work) {
        ACTIVATION.requestRoutinesOf(work);
    }

    private static boolean selectVectors(String mode) {
        if (mode.equals("off")) {
            return false;
        }
        if (!mode.equals("auto") && !mode.equals("require")) {
            throw new IllegalStateException("-Dmercer.simd must be auto, off or require, but was '" + mode + "'");
        }
        Optional<String> obstacle = JvmCapabilities.findVectorObstacle();
        if (obstacle.isEmpty() && mode.equals("require")) {
            obstacle = findLinkageError();
        }
        if (obstacle.isEmpty()) {
            return true;
        }
        if (mode.equals("require")) {
            throw new IllegalStateException("-Dmercer.simd=require is set, but " + obstacle.get());
        }
        logWarning(obstacle.get());
        return false;
    }

    private static Optional<String> findLinkageError() {
        try {
            for (SimdRoutine routine : SimdRoutine.values()) {
                CompilationProbe.link(routine);
            }
            return Optional.empty();
        } catch (LinkageError e) {
            return Optional.of(VectorActivation.describeLinkageError(e));
        }
    }

    /** A platform thread, which has an allocation counter even if the caller is a virtual thread. */
    private static boolean startProbeThread(Runnable probes) {
        if ("1".equals(System.getProperty("mercer.threads"))) {
            return false;
        }
        try {
            Thread thread = new Thread(null, probes, "mercer-simd-probe", 0, false);
            thread.setDaemon(true);
            thread.start();
            return true;
        } catch (SecurityException | OutOfMemoryError threadLimit) {
            return false;
        }
    }

    private static void logWarning(String cause) {
        System.getLogger("dev.mercer")
                .log(System.Logger.Level.WARNING, "Mercer runs its slower scalar loops: " + cause);
    }
}
