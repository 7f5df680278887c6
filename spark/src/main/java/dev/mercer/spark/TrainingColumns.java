package dev.mercer.spark;

import static org.apache.spark.sql.functions.lit;

import dev.mercer.model.loss.RowBlock;
import dev.mercer.model.statistics.TrainingData;
import java.io.Serializable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataTypes;

/**
 * The columns that a fit reads. An empty name for the targets sets each to 0, and one for the weights sets each to 1.
 *
 * @param isLabelled whether the targets must be class indices
 */
record TrainingColumns(VectorColumn x, String target, String weight, boolean isLabelled) implements Serializable {
    /** The limit of the library's classifiers. */
    static final int MAX_CLASSES = TrainingData.MAX_TARGETS;

    /** Creates the columns of a pass that needs only the vectors. */
    static TrainingColumns of(VectorColumn x) {
        return new TrainingColumns(x, "", "", false);
    }

    /** Returns the validated rows in blocks. It reads Spark's internal rows, which spares boxing their numbers. */
    JavaRDD<RowBlock> readBlocks(Dataset<?> dataset) {
        return dataset.select(
                        Columns.resolve(dataset, x.name()),
                        selectNumbers(dataset, target, 0),
                        selectNumbers(dataset, weight, 1))
                .queryExecution()
                .toRdd()
                .toJavaRDD()
                .mapPartitionsWithIndex((partition, rows) -> new TrainingBlocks(partition, rows, this), false);
    }

    private static Column selectNumbers(Dataset<?> dataset, String name, double constant) {
        return name.isEmpty() ? lit(constant) : Columns.resolve(dataset, name).cast(DataTypes.DoubleType);
    }
}
