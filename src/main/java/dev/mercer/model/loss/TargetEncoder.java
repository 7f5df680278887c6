package dev.mercer.model.loss;

import java.io.Serializable;
import java.util.Arrays;

/** Converts a target or label to the value that a {@link LossFunction} takes. */
@FunctionalInterface
interface TargetEncoder extends Serializable {
    double encode(double target);

    /** Returns y ↦ (y − centre)/scale. */
    static TargetEncoder ofScale(double centre, double scale) {
        return y -> (y - centre) / scale;
    }

    /** Returns the function from a label to its index in {@code classes}, which is ascending. */
    static TargetEncoder ofClasses(int[] classes) {
        return label -> {
            int index = Arrays.binarySearch(classes, (int) label);
            if (index < 0) {
                throw new IllegalArgumentException(
                        "the label " + label + " did not occur in the first pass; the rows must not change");
            }
            return index;
        };
    }
}
