package dev.mercer.bench;

import java.util.function.Supplier;

/** The result of work that is long enough to time without JMH, and its shortest time. */
public record Stopwatch<T>(T result, double seconds) {
    /** Runs {@code work} {@code runs} times, and returns its last result and shortest time. */
    public static <T> Stopwatch<T> bestOf(int runs, Supplier<T> work) {
        T result = null;
        long shortest = Long.MAX_VALUE;
        for (int run = 0; run < runs; run++) {
            long start = System.nanoTime();
            result = work.get();
            shortest = Math.min(shortest, System.nanoTime() - start);
        }
        return new Stopwatch<>(result, shortest / 1e9);
    }
}
