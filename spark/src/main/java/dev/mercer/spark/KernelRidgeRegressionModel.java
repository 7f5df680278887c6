package dev.mercer.spark;

import static org.apache.spark.sql.functions.udf;

import dev.mercer.io.ModelFile;
import dev.mercer.model.RidgeModel;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A fitted {@link KernelRidgeRegression}: adds the column b + z(x)·β to a batch or streaming dataset. */
public final class KernelRidgeRegressionModel extends Model<KernelRidgeRegressionModel>
        implements RegressionParams, MLWritable {
    private static final long serialVersionUID = 1;

    private final String uid;
    private final Packed<RidgeModel> ridgeModel;

    KernelRidgeRegressionModel(String uid, Packed<RidgeModel> ridgeModel) {
        this.uid = uid;
        this.ridgeModel = ridgeModel;
    }

    /** A stage for any of the library's ridge models, such as a tuned one. It has only the feature and prediction params. */
    public static KernelRidgeRegressionModel of(RidgeModel model) {
        KernelRidgeRegressionModel stage =
                new KernelRidgeRegressionModel(Identifiable.randomUID("kernelRidge"), Packed.of(model));
        stage.setDefault(stage.featuresCol(), "features");
        stage.setDefault(stage.predictionCol(), "prediction");
        return stage;
    }

    /** The reader, which a saved {@code PipelineModel} finds by this name. */
    public static MLReader<KernelRidgeRegressionModel> read() {
        return Storage.reader(KernelRidgeRegressionModel.class, RidgeModel.class, KernelRidgeRegressionModel::new);
    }

    /** The model that was saved at this path. */
    public static KernelRidgeRegressionModel load(String path) {
        return read().load(path);
    }

    @Override
    public String uid() {
        return uid;
    }

    /** The library's model, which needs no Spark and which {@link ModelFile} writes. */
    public RidgeModel ridgeModel() {
        return ridgeModel.get();
    }

    /** Sets {@link #featuresCol()}. */
    public KernelRidgeRegressionModel setFeaturesCol(String value) {
        set(featuresCol(), value);
        return this;
    }

    /** Sets {@link #predictionCol()}. */
    public KernelRidgeRegressionModel setPredictionCol(String value) {
        set(predictionCol(), value);
        return this;
    }

    @Override
    public Dataset<Row> transform(Dataset<?> dataset) {
        transformSchema(dataset.schema());
        if (getPredictionCol().isEmpty()) {
            log().warn("{}: transform adds no column because predictionCol is empty", uid);
            return dataset.toDF();
        }
        VectorColumn x = new VectorColumn(getFeaturesCol(), ridgeModel().inputs());
        Broadcast<Packed<RidgeModel>> model = ridgeModel.broadcast(dataset);
        // With folded weights a single row is already cheap, and a function leaves the other columns to the optimizer.
        UDF1<Vector, Double> predict = vector -> model.value().get().predict(x.values(vector));
        return dataset.withColumn(
                getPredictionCol(),
                udf(predict, DataTypes.DoubleType).asNonNullable().apply(Columns.resolve(dataset, x.name())));
    }

    @Override
    public StructType transformSchema(StructType schema) {
        Columns.checkVectors(schema, getFeaturesCol());
        return Columns.appendNumbers(schema, getPredictionCol());
    }

    @Override
    public KernelRidgeRegressionModel copy(ParamMap extra) {
        return copyValues(new KernelRidgeRegressionModel(uid, ridgeModel), extra)
                .setParent(parent());
    }

    @Override
    public MLWriter write() {
        return Storage.writer(this, ridgeModel);
    }
}
