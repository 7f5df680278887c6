package dev.mercer.model.loss;

import dev.mercer.linalg.Matrix;
import java.io.Serializable;

/** Validated rows of one partition. It shares its arrays. It is no record, since Spark's Kryo serializer cannot read one. */
public final class RowBlock implements Serializable {
    private static final long serialVersionUID = 1;

    private final double[] values;
    private final double[] targets;
    private final double[] weights;
    private final long seed;

    /**
     * Creates a block of one or more rows.
     *
     * @param values the inputs, in row-major order
     * @param targets a finite target or an integer label for each row
     * @param weights a weight above 0 for each row
     * @param seed differs between blocks, and is the same whenever a block is read again
     */
    public RowBlock(double[] values, double[] targets, double[] weights, long seed) {
        this.values = values;
        this.targets = targets;
        this.weights = weights;
        this.seed = seed;
    }

    public Matrix getInputs() {
        return Matrix.wrap(values, weights.length, values.length / weights.length);
    }

    public double[] getTargets() {
        return targets;
    }

    public double[] getWeights() {
        return weights;
    }

    long getSeed() {
        return seed;
    }
}
