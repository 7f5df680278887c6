package dev.mercer.features;

import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;

/**
 * The options that define a feature map. Immutable: each method that sets an option returns a new spec.
 *
 * <p>This is not an extension point for new kinds of map, since only this library can subclass {@link FeatureMap}. To use
 * features computed elsewhere, pass them as rows to an {@link IdentityMap}.
 */
public interface FeatureSpec {
    /** The most features or landmarks that a map may have. */
    int MAX_FEATURES = 1 << 24;

    /**
     * Learns the map from training rows.
     *
     * @throws IllegalArgumentException if x is empty or not finite, or does not suit the kernel
     */
    FeatureMap fit(Matrix x);

    /** As {@link #fit(Matrix)}, for float32 rows. The map is fitted in double. */
    default FeatureMap fit(FloatMatrix x) {
        return fit(Matrix.of(x));
    }

    /**
     * Learns the map from rows that are too many to hold. The scaling, centre and range come from the summary of them
     * all; whatever needs the rows themselves, such as landmarks, comes from the sample. With all rows, in order, as the
     * sample, this is {@link #fit(Matrix)}.
     *
     * @param sample some of the rows, as a {@link RowSample} draws them
     * @throws IllegalArgumentException as {@link #fit(Matrix)} does; if the sample is of another width than the summary,
     *     or has more rows; or if it has fewer and the spec needs them all, as {@link Landmarks#atRows} does
     */
    FeatureMap fit(Matrix sample, ColumnSummary summary);

    /** The same spec with another seed; the default is 0. A seed draws the same numbers on every JDK. */
    FeatureSpec seed(long seed);
}
