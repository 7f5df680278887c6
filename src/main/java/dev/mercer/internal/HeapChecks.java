package dev.mercer.internal;

/**
 * Refuses work that cannot fit in the heap, before any of it is allocated. Callers count only what they are sure to hold
 * at once, so work that passes can still run out of memory.
 */
public final class HeapChecks {
    private static final long MEBIBYTES = Runtime.getRuntime().maxMemory() >> 20;

    private HeapChecks() {}

    /** Refuses a job that holds this many doubles, if the whole heap is smaller. */
    public static void check(String job, long doubles, String remedy) {
        long mebibytes = (doubles * Double.BYTES) >> 20;
        if (mebibytes > MEBIBYTES) {
            throw new IllegalArgumentException(job + " would take at least " + mebibytes
                    + " MiB, which is more than the heap; raise -Xmx, or " + remedy);
        }
    }

    /** Refuses a job that holds this many matrices of one shape, if an array or the whole heap is too small. */
    public static void checkMatrices(String job, int copies, int rows, int columns, String remedy) {
        check(job, (long) copies * Checks.arraySize(rows, columns), remedy);
    }
}
