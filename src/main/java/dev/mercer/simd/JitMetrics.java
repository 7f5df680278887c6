package dev.mercer.simd;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** Counters that show the JIT compiler's progress. Each is −1 where the JVM does not provide it. */
public final class JitMetrics {
    private JitMetrics() {}

    /** The bytes that this thread has allocated. A virtual thread has no such counter. */
    public static long getAllocatedBytes() {
        return JvmCapabilities.HAS_MANAGEMENT ? Beans.getAllocatedBytes() : -1;
    }

    /** The time spent compiling, which grows each time that the JVM finishes a method. */
    public static long getCompilationMillis() {
        return JvmCapabilities.HAS_MANAGEMENT ? Beans.getCompilationMillis() : -1;
    }

    /** A class of its own, so that a JVM without jdk.management never links it. */
    private static final class Beans {
        private static final java.lang.management.ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
        private static final CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();

        static long getAllocatedBytes() {
            return THREADS instanceof com.sun.management.ThreadMXBean threads
                            && threads.isThreadAllocatedMemorySupported()
                    ? threads.getCurrentThreadAllocatedBytes()
                    : -1;
        }

        static long getCompilationMillis() {
            return COMPILER != null && COMPILER.isCompilationTimeMonitoringSupported()
                    ? COMPILER.getTotalCompilationTime()
                    : -1;
        }
    }
}
