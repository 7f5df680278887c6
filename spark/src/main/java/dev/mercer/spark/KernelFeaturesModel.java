package dev.mercer.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import dev.mercer.features.FeatureMap;
import dev.mercer.io.ModelFile;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.attribute.AttributeGroup;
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
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A fitted {@link NystromFeatures} or {@link FourierFeatures}: adds the column z(x) to a batch or streaming dataset. */
public final class KernelFeaturesModel extends Model<KernelFeaturesModel> implements FeatureParams, MLWritable {
    private static final long serialVersionUID = 1;

    private final String uid;
    private final Packed<FeatureMap> map;

    KernelFeaturesModel(String uid, Packed<FeatureMap> map) {
        this.uid = uid;
        this.map = map;
    }

    /** A stage for any of the library's fitted maps, such as a refined one. It has only the input and output params. */
    public static KernelFeaturesModel of(FeatureMap map) {
        KernelFeaturesModel stage = new KernelFeaturesModel(Identifiable.randomUID("kernelFeatures"), Packed.of(map));
        stage.setDefault(stage.inputCol(), "features");
        stage.setDefault(stage.outputCol(), stage.uid() + "__output");
        return stage;
    }

    /** The reader, which a saved {@code PipelineModel} finds by this name. */
    public static MLReader<KernelFeaturesModel> read() {
        return Storage.reader(KernelFeaturesModel.class, FeatureMap.class, KernelFeaturesModel::new);
    }

    /** The model that was saved at this path. */
    public static KernelFeaturesModel load(String path) {
        return read().load(path);
    }

    @Override
    public String uid() {
        return uid;
    }

    /** The library's map, which needs no Spark and which {@link ModelFile} writes. */
    public FeatureMap map() {
        return map.get();
    }

    /** Sets {@link #inputCol()}. */
    public KernelFeaturesModel setInputCol(String value) {
        set(inputCol(), value);
        return this;
    }

    /** Sets {@link #outputCol()}. */
    public KernelFeaturesModel setOutputCol(String value) {
        set(outputCol(), value);
        return this;
    }

    @Override
    public Dataset<Row> transform(Dataset<?> dataset) {
        StructField output = transformSchema(dataset.schema()).apply(getOutputCol());
        VectorColumn x = new VectorColumn(getInputCol(), map().inputs());
        Broadcast<Packed<FeatureMap>> broadcast = map.broadcast(dataset);
        // A projection preserves the other columns' references and values; mapPartitions would re-encode them.
        UDF1<Vector, Vector> transformRow =
                vector -> Vectors.dense(broadcast.value().get().transform(x.values(vector)));
        Column features =
                udf(transformRow, output.dataType()).asNonNullable().apply(Columns.resolve(dataset, x.name()));
        return dataset.select(col("*"), features.as(output.name(), output.metadata()));
    }

    @Override
    public StructType transformSchema(StructType schema) {
        Columns.checkVectors(schema, getInputCol());
        return Columns.append(schema, new AttributeGroup(getOutputCol(), map().outputs()).toStructField());
    }

    @Override
    public KernelFeaturesModel copy(ParamMap extra) {
        return copyValues(new KernelFeaturesModel(uid, map), extra).setParent(parent());
    }

    @Override
    public MLWriter write() {
        return Storage.writer(this, map);
    }
}
