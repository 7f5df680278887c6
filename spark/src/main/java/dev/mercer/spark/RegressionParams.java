package dev.mercer.spark;

import dev.mercer.model.Loss;
import java.util.List;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;

/** The params of {@link KernelRidgeRegression} and its model. */
public interface RegressionParams extends RidgeParams {
    /** The {@link Loss}: {@code squared}, which is the default, {@code huber} or {@code quantile}. */
    default Param<String> loss() {
        List<String> names = List.of("squared", "huber", "quantile");
        return new Param<>(uid(), "loss", "the loss: " + names, Choices.among(names));
    }

    /** The value of {@link #loss()}. */
    default String getLoss() {
        return getOrDefault(loss());
    }

    /** The error, in the label's units, beyond which the Huber loss is linear. The default is 1. */
    default DoubleParam huberThreshold() {
        return new DoubleParam(
                uid(),
                "huberThreshold",
                "the error beyond which the Huber loss is linear (> 0)",
                ParamValidators.inRange(0, Double.MAX_VALUE, false, true));
    }

    /** The value of {@link #huberThreshold()}. */
    default double getHuberThreshold() {
        return (double) getOrDefault(huberThreshold());
    }

    /** The quantile that the quantile loss estimates. The default is 0.5. */
    default DoubleParam quantileLevel() {
        return new DoubleParam(
                uid(),
                "quantileLevel",
                "the level of the quantile loss, in (0, 1)",
                ParamValidators.inRange(0, 1, false, false));
    }

    /** The value of {@link #quantileLevel()}. */
    default double getQuantileLevel() {
        return (double) getOrDefault(quantileLevel());
    }
}
