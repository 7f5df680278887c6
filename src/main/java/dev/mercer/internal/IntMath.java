package dev.mercer.internal;

/** Integer arithmetic for block sizes. */
public final class IntMath {
    private IntMath() {}

    /** The least multiple of {@code size} that is at least n ≥ 0. */
    public static int roundUp(int n, int size) {
        return ceilDiv(n, size) * size;
    }

    /** ⌈n/size⌉ for n ≥ 0. */
    public static int ceilDiv(int n, int size) {
        return (int) ((n + (long) size - 1) / size);
    }
}
