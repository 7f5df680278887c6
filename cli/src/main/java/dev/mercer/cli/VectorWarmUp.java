package dev.mercer.cli;

import dev.mercer.features.InputRange;
import dev.mercer.linalg.Matrix;
import dev.mercer.simd.Simd;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Requests a model's vector routines before a large table is opened. They then reach the JIT compiler's queue ahead of
 * the parser's methods, and fewer rows run on scalar code.
 */
final class VectorWarmUp {
    /** A smaller table would not amortize the compilation. */
    private static final long MIN_FILE_BYTES = 1 << 25;
    /** Enough rows for the code path of a batch. */
    private static final int ROW_COUNT = 16;

    private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long POLL_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private VectorWarmUp() {}

    /** Starts compiling the routines that {@code compute} calls on the model's rows, and does not wait for them. */
    static void startCompilation(SavedModel saved, Path table, Function<Matrix, ?> compute) {
        if (!isLarge(table)) {
            return;
        }
        InputRange range = saved.range().orElseThrow();
        double[] row = range.lowest();
        double[] highest = range.highest();
        Arrays.setAll(row, j -> Math.max(row[j], Math.min(highest[j], 0)));
        double[][] rows = new double[ROW_COUNT][];
        Arrays.fill(rows, row);
        Simd.compileRoutinesOf(() -> {
            Object unused = compute.apply(Matrix.of(rows));
        });
    }

    /** Waits for the requested routines, which is cheaper than competing with the compiler on scalar code. */
    static void awaitCompilation(Path table) {
        long start = System.nanoTime();
        while (isLarge(table) && Simd.pollCompilation() && System.nanoTime() - start < TIMEOUT_NANOS) {
            LockSupport.parkNanos(POLL_INTERVAL_NANOS);
        }
    }

    private static boolean isLarge(Path table) {
        return table.toFile().length() >= MIN_FILE_BYTES;
    }
}
