package dev.mercer.internal;

import java.util.Arrays;

/** Operations on arrays of doubles that {@link Arrays} lacks. */
public final class DoubleArrays {
    private DoubleArrays() {}

    /** Returns a new array of n ones. */
    public static double[] ones(int n) {
        double[] ones = new double[n];
        Arrays.fill(ones, 1);
        return ones;
    }

    /** Returns the index, relative to {@code offset}, of the first minimum among {@code length} ≥ 1 values. */
    public static int argmin(double[] values, int offset, int length) {
        int minIndex = 0;
        double min = values[offset];
        for (int i = 1; i < length; i++) {
            if (values[offset + i] < min) {
                min = values[offset + i];
                minIndex = i;
            }
        }
        return minIndex;
    }

    /** Returns the index, relative to {@code offset}, of the first maximum among {@code length} ≥ 1 values. */
    public static int argmax(double[] values, int offset, int length) {
        int maxIndex = 0;
        for (int i = 1; i < length; i++) {
            if (values[offset + i] > values[offset + maxIndex]) {
                maxIndex = i;
            }
        }
        return maxIndex;
    }
}
