package dev.mercer.internal;

import java.util.stream.IntStream;

/** Deterministic subsets of row indices. */
public final class Indices {
    private Indices() {}

    /** min(n, maxCount) evenly spaced indices below n, ascending from 0. */
    public static int[] spread(int n, int maxCount) {
        int count = Math.min(n, maxCount);
        return IntStream.range(0, count).map(i -> (int) ((long) i * n / count)).toArray();
    }
}
