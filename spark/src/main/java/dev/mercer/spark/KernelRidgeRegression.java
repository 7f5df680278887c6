package dev.mercer.spark;

import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import java.util.Map;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;

/**
 * {@link Ridge} regression on Nyström or Fourier features: it minimizes Σ wᵢ(yᵢ − b − z(xᵢ)·β)² + λ‖β‖².
 *
 * <p>One pass fits the map, and a second gathers {@link RidgeStatistics} in each partition. The features never become a
 * column, and the driver gets only the merged statistics. Under the same map, the result is the single-machine fit to
 * rounding. The Huber and quantile {@linkplain #loss() losses} take the passes of {@link KernelLogisticRegression}.
 */
public final class KernelRidgeRegression extends KernelEstimator<KernelRidgeRegression, KernelRidgeRegressionModel>
        implements RegressionParams {
    private static final long serialVersionUID = 1;

    /** An estimator with the default params. */
    public KernelRidgeRegression() {
        this(Identifiable.randomUID("kernelRidge"));
    }

    /** As Spark makes one when it copies or loads a stage. */
    public KernelRidgeRegression(String uid) {
        super(uid);
        setDefault(featuresCol(), "features");
        setDefault(labelCol(), "label");
        setDefault(weightCol(), "");
        setDefault(predictionCol(), "prediction");
        setDefault(mapKind(), "nystrom");
        setDefault(penalty(), 1e-3);
        setDefault(intercept(), "mean");
        setDefault(tuningRows(), 0);
        setDefault(loss(), "squared");
        setDefault(huberThreshold(), 1.0);
        setDefault(quantileLevel(), 0.5);
    }

    /** The reader, which a saved {@code Pipeline} finds by this name. */
    public static MLReader<KernelRidgeRegression> read() {
        return new DefaultParamsReader<>();
    }

    /** The estimator that was saved at this path. */
    public static KernelRidgeRegression load(String path) {
        return read().load(path);
    }

    /** Sets {@link #featuresCol()}. */
    public KernelRidgeRegression setFeaturesCol(String value) {
        set(featuresCol(), value);
        return this;
    }

    /** Sets {@link #labelCol()}. */
    public KernelRidgeRegression setLabelCol(String value) {
        set(labelCol(), value);
        return this;
    }

    /** Sets {@link #weightCol()}. */
    public KernelRidgeRegression setWeightCol(String value) {
        set(weightCol(), value);
        return this;
    }

    /** Sets {@link #predictionCol()}. */
    public KernelRidgeRegression setPredictionCol(String value) {
        set(predictionCol(), value);
        return this;
    }

    /** Sets {@link #mapKind()}. */
    public KernelRidgeRegression setMapKind(String value) {
        set(mapKind(), value);
        return this;
    }

    /** Sets {@link #penalty()}. */
    public KernelRidgeRegression setPenalty(double value) {
        set(penalty(), value);
        return this;
    }

    /** Sets {@link #intercept()}. */
    public KernelRidgeRegression setIntercept(String value) {
        set(intercept(), value);
        return this;
    }

    /** Sets {@link #tuningRows()}. */
    public KernelRidgeRegression setTuningRows(int value) {
        set(tuningRows(), value);
        return this;
    }

    /** Sets {@link #loss()}. */
    public KernelRidgeRegression setLoss(String value) {
        set(loss(), value);
        return this;
    }

    /** Sets {@link #huberThreshold()}. */
    public KernelRidgeRegression setHuberThreshold(double value) {
        set(huberThreshold(), value);
        return this;
    }

    /** Sets {@link #quantileLevel()}. */
    public KernelRidgeRegression setQuantileLevel(double value) {
        set(quantileLevel(), value);
        return this;
    }

    @Override
    public KernelRidgeRegressionModel fit(Dataset<?> dataset) {
        transformSchema(dataset.schema());
        RidgeModel model = new SupervisedFit(this, dataset, createLoss()).fitRegression();
        return copyValues(new KernelRidgeRegressionModel(uid(), Packed.of(model)).setParent(this), ParamMap.empty());
    }

    @Override
    public StructType transformSchema(StructType schema) {
        SupervisedFit.checkSchema(this, schema);
        return Columns.appendNumbers(schema, getPredictionCol());
    }

    @Override
    KernelRidgeRegression self() {
        return this;
    }

    /** A loss parameter that was set but has no effect would give another model than its user expects. */
    private Loss createLoss() {
        Map.of("huber", huberThreshold(), "quantile", quantileLevel()).forEach((name, param) -> {
            if (isSet(param) && !isSet(loss())) {
                throw new IllegalArgumentException(
                        param.name() + " is set, but loss is not; call setLoss(\"" + name + "\")");
            }
        });
        return switch (getLoss()) {
            case "huber" -> Loss.huber(getHuberThreshold());
            case "quantile" -> Loss.quantile(getQuantileLevel());
            default -> Loss.squared();
        };
    }
}
