package dev.mercer.spark;

import dev.mercer.evaluation.MapKind;
import dev.mercer.model.Intercept;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;

/** The params that {@link KernelRidgeRegression}, {@link KernelLogisticRegression} and their models share. */
public interface RidgeParams extends KernelParams {
    /** The column of dense or sparse vectors x. The default is {@code features}. */
    default Param<String> featuresCol() {
        return new Param<>(uid(), "featuresCol", "the column of input vectors");
    }

    /** The value of {@link #featuresCol()}. */
    default String getFeaturesCol() {
        return getOrDefault(featuresCol());
    }

    /** The numeric column of targets y. The default is {@code label}. */
    default Param<String> labelCol() {
        return new Param<>(uid(), "labelCol", "the column of targets");
    }

    /** The value of {@link #labelCol()}. */
    default String getLabelCol() {
        return getOrDefault(labelCol());
    }

    /** The numeric column of weights w ≥ 0; a fit ignores rows of weight 0. The default, an empty name, sets each to 1. */
    default Param<String> weightCol() {
        return new Param<>(uid(), "weightCol", "the column of row weights; if empty, each is 1");
    }

    /** The value of {@link #weightCol()}. */
    default String getWeightCol() {
        return getOrDefault(weightCol());
    }

    /** The new column of predictions. The default is {@code prediction}; an empty name adds no column. */
    default Param<String> predictionCol() {
        return new Param<>(uid(), "predictionCol", "the column of predictions");
    }

    /** The value of {@link #predictionCol()}. */
    default String getPredictionCol() {
        return getOrDefault(predictionCol());
    }

    /** A {@link MapKind}, in lower case. The default is {@code nystrom}. */
    default Param<String> mapKind() {
        return new Param<>(
                uid(), "mapKind", "the feature map: " + Choices.names(MapKind.class), Choices.among(MapKind.class));
    }

    /** The value of {@link #mapKind()}. */
    default String getMapKind() {
        return getOrDefault(mapKind());
    }

    /** λ, by default 0.001. It is set against a sum over rows, where MLlib's {@code regParam} is set against a mean. */
    default DoubleParam penalty() {
        return new DoubleParam(
                uid(),
                "penalty",
                "the ridge penalty (>= 0), against the sum of the losses",
                ParamValidators.inRange(0, Double.MAX_VALUE));
    }

    /** The value of {@link #penalty()}. */
    default double getPenalty() {
        return (double) getOrDefault(penalty());
    }

    /** An {@link Intercept}, in lower case. The default is {@code mean} for the squared loss, and {@code fitted} for others. */
    default Param<String> intercept() {
        return new Param<>(
                uid(), "intercept", "the intercept: " + Choices.names(Intercept.class), Choices.among(Intercept.class));
    }

    /** The value of {@link #intercept()}. */
    default String getIntercept() {
        return getOrDefault(intercept());
    }

    /**
     * The size of a sample on which the driver tunes and refines the map, before the weights are fitted on all rows. The
     * default of 0 tunes nothing.
     */
    default IntParam tuningRows() {
        return new IntParam(
                uid(),
                "tuningRows",
                "the rows on which to tune the map and the penalty (>= 0); 0 for no tuning",
                ParamValidators.gtEq(0));
    }

    /** The value of {@link #tuningRows()}. */
    default int getTuningRows() {
        return (int) getOrDefault(tuningRows());
    }
}
