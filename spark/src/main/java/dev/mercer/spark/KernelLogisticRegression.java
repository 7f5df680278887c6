package dev.mercer.spark;

import dev.mercer.model.Loss;
import dev.mercer.model.RidgeClassifier;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;

/**
 * A classifier on Nyström or Fourier features, under {@link Loss#logistic()}. Labels are integers from 0 up.
 *
 * <p>It caches the rows, and runs the library's Newton solver on the driver. Each gradient and each product with the
 * Hessian is one pass over the partitions. Under the same map, the result is the single-machine fit to the solver's
 * tolerance.
 */
public final class KernelLogisticRegression
        extends KernelEstimator<KernelLogisticRegression, KernelLogisticRegressionModel> implements ClassifierParams {
    private static final long serialVersionUID = 1;

    /** An estimator with the default params. */
    public KernelLogisticRegression() {
        this(Identifiable.randomUID("kernelLogistic"));
    }

    /** As Spark makes one when it copies or loads a stage. */
    public KernelLogisticRegression(String uid) {
        super(uid);
        setDefault(featuresCol(), "features");
        setDefault(labelCol(), "label");
        setDefault(weightCol(), "");
        setDefault(rawPredictionCol(), "rawPrediction");
        setDefault(probabilityCol(), "probability");
        setDefault(predictionCol(), "prediction");
        setDefault(mapKind(), "nystrom");
        setDefault(penalty(), 0.1);
        setDefault(intercept(), "fitted");
        setDefault(tuningRows(), 0);
    }

    /** The reader, which a saved {@code Pipeline} finds by this name. */
    public static MLReader<KernelLogisticRegression> read() {
        return new DefaultParamsReader<>();
    }

    /** The estimator that was saved at this path. */
    public static KernelLogisticRegression load(String path) {
        return read().load(path);
    }

    /** Sets {@link #featuresCol()}. */
    public KernelLogisticRegression setFeaturesCol(String value) {
        set(featuresCol(), value);
        return this;
    }

    /** Sets {@link #labelCol()}. */
    public KernelLogisticRegression setLabelCol(String value) {
        set(labelCol(), value);
        return this;
    }

    /** Sets {@link #weightCol()}. */
    public KernelLogisticRegression setWeightCol(String value) {
        set(weightCol(), value);
        return this;
    }

    /** Sets {@link #rawPredictionCol()}. */
    public KernelLogisticRegression setRawPredictionCol(String value) {
        set(rawPredictionCol(), value);
        return this;
    }

    /** Sets {@link #probabilityCol()}. */
    public KernelLogisticRegression setProbabilityCol(String value) {
        set(probabilityCol(), value);
        return this;
    }

    /** Sets {@link #predictionCol()}. */
    public KernelLogisticRegression setPredictionCol(String value) {
        set(predictionCol(), value);
        return this;
    }

    /** Sets {@link #mapKind()}. */
    public KernelLogisticRegression setMapKind(String value) {
        set(mapKind(), value);
        return this;
    }

    /** Sets {@link #intercept()}. */
    public KernelLogisticRegression setIntercept(String value) {
        set(intercept(), value);
        return this;
    }

    /** Sets {@link #penalty()}. */
    public KernelLogisticRegression setPenalty(double value) {
        set(penalty(), value);
        return this;
    }

    /** Sets {@link #tuningRows()}. */
    public KernelLogisticRegression setTuningRows(int value) {
        set(tuningRows(), value);
        return this;
    }

    @Override
    public KernelLogisticRegressionModel fit(Dataset<?> dataset) {
        transformSchema(dataset.schema());
        RidgeClassifier classifier = new SupervisedFit(this, dataset, Loss.logistic()).fitClassifier();
        return copyValues(
                new KernelLogisticRegressionModel(uid(), Packed.of(classifier)).setParent(this), ParamMap.empty());
    }

    @Override
    public StructType transformSchema(StructType schema) {
        SupervisedFit.checkSchema(this, schema);
        return KernelLogisticRegressionModel.appendOutputs(this, schema);
    }

    @Override
    KernelLogisticRegression self() {
        return this;
    }
}
