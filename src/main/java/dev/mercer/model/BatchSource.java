package dev.mercer.model;

import dev.mercer.linalg.Matrix;
import java.io.IOException;

/**
 * Training rows that can be read more than once, a batch at a time, for {@link Ridge#fit(BatchSource)}.
 *
 * <p>Every replay must give the same rows, targets and weights, to the bit, though their order and their cuts into
 * batches may change. Batches may have any size, from no rows up.
 */
@FunctionalInterface
public interface BatchSource {
    /** Gives every batch to the sink, from the first, and then returns. It must let the sink's exceptions pass. */
    void replay(Sink sink) throws IOException;

    /** Takes batches. It keeps none of its arguments, so a source may fill the same buffers again. */
    interface Sink {
        /** Takes rows with a weight of 1 each. */
        void accept(Matrix x, double[] y);

        /** Takes rows with a weight of 0 or more each. Rows of weight 0 are validated and then skipped. */
        void accept(Matrix x, double[] y, double[] weights);
    }
}
