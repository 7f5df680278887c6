package dev.mercer.spark;

import org.apache.spark.ml.param.Param;

/** The params of {@link KernelLogisticRegression} and its model. */
public interface ClassifierParams extends RidgeParams {
    /** The new column of logits, indexed by label. The default is {@code rawPrediction}; an empty name adds no column. */
    default Param<String> rawPredictionCol() {
        return new Param<>(uid(), "rawPredictionCol", "the column of logits");
    }

    /** The value of {@link #rawPredictionCol()}. */
    default String getRawPredictionCol() {
        return getOrDefault(rawPredictionCol());
    }

    /** The new column of probabilities, indexed by label. The default is {@code probability}; an empty name adds no column. */
    default Param<String> probabilityCol() {
        return new Param<>(uid(), "probabilityCol", "the column of probabilities");
    }

    /** The value of {@link #probabilityCol()}. */
    default String getProbabilityCol() {
        return getOrDefault(probabilityCol());
    }
}
