package dev.mercer.spark;

import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Checks of a schema, and the exceptions for a column's values. {@link ResolvedColumn} resolves input names. */
final class Columns {
    private Columns() {}

    static Column resolve(Dataset<?> dataset, String name) {
        return ResolvedColumn.of(dataset.schema(), name).expression();
    }

    static void checkVectors(StructType schema, String name) {
        DataType type = ResolvedColumn.of(schema, name).type();
        if (!type.equals(SQLDataTypes.VectorType())) {
            throw createException(
                    name,
                    "has the type " + type.simpleString()
                            + "; give org.apache.spark.ml.linalg vectors, as VectorAssembler makes");
        }
    }

    static void checkNumbers(StructType schema, String name) {
        DataType type = ResolvedColumn.of(schema, name).type();
        if (!(type instanceof NumericType)) {
            throw createException(name, "has the type " + type.simpleString() + "; cast it to a numeric type");
        }
    }

    static StructType append(StructType schema, StructField field) {
        if (!ResolvedColumn.findFields(schema, field.name()).isEmpty()) {
            throw createException(field.name(), "exists already; drop it, or give the output another name");
        }
        return schema.add(field);
    }

    /** As in MLlib, an empty {@code name} disables the column. */
    static StructType appendNumbers(StructType schema, String name) {
        return name.isEmpty() ? schema : append(schema, DataTypes.createStructField(name, DataTypes.DoubleType, false));
    }

    /** As {@link #appendNumbers}, for a column of vectors. */
    static StructType appendVectors(StructType schema, String name) {
        return name.isEmpty()
                ? schema
                : append(schema, DataTypes.createStructField(name, SQLDataTypes.VectorType(), false));
    }

    static IllegalArgumentException createException(String name, String fault) {
        return new IllegalArgumentException("column '" + name + "' " + fault);
    }

    /** Creates the exception for a null, NaN or infinity. */
    static IllegalArgumentException missing(String name, String value) {
        return createException(name, "holds " + value + "; drop or impute such rows first");
    }
}
