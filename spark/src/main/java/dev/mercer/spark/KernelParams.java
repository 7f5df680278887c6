package dev.mercer.spark;

import dev.mercer.evaluation.KernelFamily;
import java.util.Arrays;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleArrayParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.Params;

/**
 * The params of the feature map, which every stage here has. Spark finds params by reflection on public methods, and
 * compares them by owner and name, so each call may make a new one.
 */
public interface KernelParams extends Params {
    /** The most features. A Nyström map and its statistics then take 1 GiB, and must fit in one array of bytes. */
    int MAX_FEATURES = 8192;

    /** A {@link KernelFamily}, in lower case. The default is {@code gaussian}. */
    default Param<String> kernel() {
        return new Param<>(
                uid(),
                "kernel",
                "the kernel family: " + Choices.names(KernelFamily.class),
                Choices.among(KernelFamily.class));
    }

    /** The value of {@link #kernel()}. */
    default String getKernel() {
        return getOrDefault(kernel());
    }

    /** The length scale ℓ of every column. The default is 1. */
    default DoubleParam lengthScale() {
        return new DoubleParam(
                uid(),
                "lengthScale",
                "the length scale of every column (> 0)",
                ParamValidators.inRange(0, Double.MAX_VALUE, false, true));
    }

    /** The value of {@link #lengthScale()}. */
    default double getLengthScale() {
        return (double) getOrDefault(lengthScale());
    }

    /** A length scale for each column, which {@link #lengthScale()} multiplies. The default, none, is 1 for each. */
    default DoubleArrayParam lengthScales() {
        return new DoubleArrayParam(
                this,
                "lengthScales",
                "a length scale for each column (> 0), which lengthScale multiplies; or none",
                scales -> Arrays.stream(scales).allMatch(scale -> scale > 0 && Double.isFinite(scale)));
    }

    /** The value of {@link #lengthScales()}. */
    default double[] getLengthScales() {
        return getOrDefault(lengthScales()).clone();
    }

    /** r, by default 512. A Nyström map has fewer if the rows offer fewer independent landmarks. */
    default IntParam numFeatures() {
        return new IntParam(
                uid(),
                "numFeatures",
                "the number of features, from 1 to " + MAX_FEATURES,
                ParamValidators.inRange(1, MAX_FEATURES));
    }

    /** The value of {@link #numFeatures()}. */
    default int getNumFeatures() {
        return (int) getOrDefault(numFeatures());
    }

    /** Whether the map scales each column to variance 1, the unit of the length scales then. Off by default. */
    default BooleanParam standardization() {
        return new BooleanParam(uid(), "standardization", "whether to scale each column to mean 0 and variance 1");
    }

    /** The value of {@link #standardization()}. */
    default boolean getStandardization() {
        return (boolean) getOrDefault(standardization());
    }

    /** The seed of the sample, landmarks and frequencies. The default is 0. */
    default LongParam seed() {
        return new LongParam(uid(), "seed", "the random seed");
    }

    /** The value of {@link #seed()}. */
    default long getSeed() {
        return (long) getOrDefault(seed());
    }
}
