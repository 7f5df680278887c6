package dev.mercer.spark;

import org.apache.spark.ml.param.Param;

/** The params of {@link NystromFeatures}, {@link FourierFeatures} and their model. */
public interface FeatureParams extends KernelParams {
    /** The column of dense or sparse vectors x. The default is {@code features}. */
    default Param<String> inputCol() {
        return new Param<>(uid(), "inputCol", "the column of input vectors");
    }

    /** The value of {@link #inputCol()}. */
    default String getInputCol() {
        return getOrDefault(inputCol());
    }

    /** The new column of dense vectors z(x). The default is the stage's uid and {@code __output}. */
    default Param<String> outputCol() {
        return new Param<>(uid(), "outputCol", "the column of output vectors (not empty)", name -> !name.isEmpty());
    }

    /** The value of {@link #outputCol()}. */
    default String getOutputCol() {
        return getOrDefault(outputCol());
    }
}
