package dev.mercer.cli.data;

import dev.mercer.evaluation.Validation;
import java.util.Arrays;
import java.util.Comparator;

/** The row indices at which the time changes, in rows sorted by time. A split at one puts no time on both sides. */
public final class TimeBoundaries {
    private static final double VALIDATION_FRACTION = 0.25;

    private final int[] indices;

    TimeBoundaries(int[] indices) {
        this.indices = indices;
    }

    /** The tuner's validation of the first {@code rowCount} rows: about their last quarter. */
    public Validation createValidation(int rowCount) {
        return createValidation(rowCount, VALIDATION_FRACTION);
    }

    /**
     * Splits the first {@code rowCount} rows at the boundary that leaves nearest to {@code fraction} of them after it.
     * Rows that all have one time are split at the fraction itself.
     */
    public Validation createValidation(int rowCount, double fraction) {
        return Validation.last(Arrays.stream(indices)
                .filter(index -> index < rowCount)
                .boxed()
                .min(Comparator.comparingDouble(index -> Math.abs(rowCount - index - fraction * rowCount)))
                .map(index -> computeFraction(index, rowCount))
                .orElse(fraction));
    }

    /** Returns a fraction for which the last ⌈fraction·rowCount⌉ rows start at {@code index}, despite rounding. */
    public static double computeFraction(int index, int rowCount) {
        return (rowCount - index - 0.5) / rowCount;
    }
}
