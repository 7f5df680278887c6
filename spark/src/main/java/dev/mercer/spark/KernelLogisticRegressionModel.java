package dev.mercer.spark;

import static org.apache.spark.sql.functions.udf;

import dev.mercer.io.ModelFile;
import dev.mercer.model.Loss;
import dev.mercer.model.RidgeClassifier;
import java.util.Arrays;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.impl.Utils;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A fitted {@link KernelLogisticRegression}: adds logits, probabilities and the most probable label to a batch or streaming
 * dataset. The vectors are indexed by label, so a label that had no training row has a logit of −∞ and a probability of 0.
 */
public final class KernelLogisticRegressionModel extends Model<KernelLogisticRegressionModel>
        implements ClassifierParams, MLWritable {
    private static final long serialVersionUID = 1;

    private final String uid;
    private final Packed<RidgeClassifier> classifier;

    KernelLogisticRegressionModel(String uid, Packed<RidgeClassifier> classifier) {
        this.uid = uid;
        this.classifier = classifier;
    }

    /**
     * A stage for one of the library's classifiers, such as a tuned one. It has only the feature and output params.
     *
     * @throws IllegalArgumentException unless its loss is logistic and its labels are from 0 to 4,095
     */
    public static KernelLogisticRegressionModel of(RidgeClassifier classifier) {
        int[] classes = classifier.classes();
        if (!classifier.loss().equals(Loss.logistic())) {
            throw new IllegalArgumentException(
                    "the classifier's loss is " + classifier.loss() + "; fit it with Loss.logistic()");
        }
        if (classes[0] < 0 || classes[classes.length - 1] >= TrainingColumns.MAX_CLASSES) {
            throw new IllegalArgumentException("the classifier's labels range from " + classes[0] + " to "
                    + classes[classes.length - 1] + "; they must be from 0 to " + (TrainingColumns.MAX_CLASSES - 1));
        }
        KernelLogisticRegressionModel stage =
                new KernelLogisticRegressionModel(Identifiable.randomUID("kernelLogistic"), Packed.of(classifier));
        stage.setDefault(stage.featuresCol(), "features");
        stage.setDefault(stage.rawPredictionCol(), "rawPrediction");
        stage.setDefault(stage.probabilityCol(), "probability");
        stage.setDefault(stage.predictionCol(), "prediction");
        return stage;
    }

    /** The reader, which a saved {@code PipelineModel} finds by this name. */
    public static MLReader<KernelLogisticRegressionModel> read() {
        return Storage.reader(
                KernelLogisticRegressionModel.class, RidgeClassifier.class, KernelLogisticRegressionModel::new);
    }

    /** The model that was saved at this path. */
    public static KernelLogisticRegressionModel load(String path) {
        return read().load(path);
    }

    @Override
    public String uid() {
        return uid;
    }

    /** The library's classifier, which needs no Spark and which {@link ModelFile} writes. */
    public RidgeClassifier classifier() {
        return classifier.get();
    }

    /** Sets {@link #featuresCol()}. */
    public KernelLogisticRegressionModel setFeaturesCol(String value) {
        set(featuresCol(), value);
        return this;
    }

    /** Sets {@link #rawPredictionCol()}. */
    public KernelLogisticRegressionModel setRawPredictionCol(String value) {
        set(rawPredictionCol(), value);
        return this;
    }

    /** Sets {@link #probabilityCol()}. */
    public KernelLogisticRegressionModel setProbabilityCol(String value) {
        set(probabilityCol(), value);
        return this;
    }

    /** Sets {@link #predictionCol()}. */
    public KernelLogisticRegressionModel setPredictionCol(String value) {
        set(predictionCol(), value);
        return this;
    }

    @Override
    public Dataset<Row> transform(Dataset<?> dataset) {
        transformSchema(dataset.schema());
        VectorColumn x = new VectorColumn(getFeaturesCol(), classifier().inputs());
        int[] classes = classifier().classes();
        Broadcast<Packed<RidgeClassifier>> model = classifier.broadcast(dataset);
        UDF1<Vector, Vector> computeLogits =
                vector -> indexByLabel(model.value().get().scores().predict(x.values(vector)), classes);
        UDF1<Vector, Vector> computeProbabilities = KernelLogisticRegressionModel::computeSoftmax;
        UDF1<Vector, Double> findLabel = vector -> (double) vector.argmax();
        Column logits = applyFunction(computeLogits, SQLDataTypes.VectorType(), Columns.resolve(dataset, x.name()));
        Dataset<Row> result = addColumn(dataset.toDF(), getRawPredictionCol(), logits);
        Column stored = getRawPredictionCol().isEmpty() ? logits : Columns.resolve(result, getRawPredictionCol());
        result = addColumn(
                result, getProbabilityCol(), applyFunction(computeProbabilities, SQLDataTypes.VectorType(), stored));
        return addColumn(result, getPredictionCol(), applyFunction(findLabel, DataTypes.DoubleType, stored));
    }

    @Override
    public StructType transformSchema(StructType schema) {
        Columns.checkVectors(schema, getFeaturesCol());
        return appendOutputs(this, schema);
    }

    @Override
    public KernelLogisticRegressionModel copy(ParamMap extra) {
        return copyValues(new KernelLogisticRegressionModel(uid, classifier), extra)
                .setParent(parent());
    }

    @Override
    public MLWriter write() {
        return Storage.writer(this, classifier);
    }

    static StructType appendOutputs(ClassifierParams params, StructType schema) {
        StructType withLogits = Columns.appendVectors(schema, params.getRawPredictionCol());
        return Columns.appendNumbers(
                Columns.appendVectors(withLogits, params.getProbabilityCol()), params.getPredictionCol());
    }

    private static Column applyFunction(UDF1<Vector, ?> function, DataType type, Column argument) {
        return udf(function, type).asNonNullable().apply(argument);
    }

    private static Dataset<Row> addColumn(Dataset<Row> dataset, String name, Column values) {
        return name.isEmpty() ? dataset : dataset.withColumn(name, values);
    }

    private static Vector indexByLabel(double[] scores, int[] classes) {
        double[] logits = new double[classes[classes.length - 1] + 1];
        Arrays.fill(logits, Double.NEGATIVE_INFINITY);
        for (int k = 0; k < classes.length; k++) {
            logits[classes[k]] = scores[k];
        }
        return Vectors.dense(logits);
    }

    private static Vector computeSoftmax(Vector logits) {
        double[] values = logits.toArray().clone();
        Utils.softmax(values);
        return Vectors.dense(values);
    }
}
