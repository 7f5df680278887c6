package dev.mercer.features;

import dev.mercer.internal.Checks;

/**
 * The scaling, training range and seed of a fitted map. The scaling is not metadata: it changes the map's outputs.
 *
 * @param scaling applied to each row before the kernel; {@link Scaling#none} unless the spec was standardized
 * @param range the range of the training rows, in raw units
 * @param seed the spec's seed
 */
public record Provenance(Scaling scaling, InputRange range, long seed) {
    /** Checks that the scaling and the range have the same columns. */
    public Provenance {
        Checks.requireSize("the range", range.columns(), scaling.columns(), "columns");
    }

    /** What a fit to the summarized rows keeps, with or without standardizing them. */
    public static Provenance of(ColumnSummary summary, boolean standardized, long seed) {
        InputRange range = summary.range();
        return new Provenance(standardized ? summary.scaling() : Scaling.none(range.columns()), range, seed);
    }
}
