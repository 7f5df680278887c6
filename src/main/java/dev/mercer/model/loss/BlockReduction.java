package dev.mercer.model.loss;

import dev.mercer.features.FeatureMap;
import dev.mercer.linalg.buffer.MatrixView;
import java.io.Serializable;

/** One pass over partitioned rows. The results of any blocks merge by addition, so a task can be retried. */
@FunctionalInterface
public interface BlockReduction extends Serializable {
    /** Returns the sums over one block, in a new array whose length does not depend on the block. */
    double[] reduceBlock(FeatureMap map, RowBlock block);

    /** Adds the second result to the first, and returns the first. */
    static double[] merge(double[] first, double[] second) {
        MatrixView.row(first).addToRows(1, second);
        return first;
    }

    /** Runs passes. */
    @FunctionalInterface
    interface Runner {
        /** Returns the merged result of all blocks, which must be the same in every pass. */
        double[] run(BlockReduction reduction);
    }
}
