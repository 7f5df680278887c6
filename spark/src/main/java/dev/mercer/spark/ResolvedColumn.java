package dev.mercer.spark;

import static org.apache.spark.sql.functions.col;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** The expression and the type of the column or nested field that a column param names. */
record ResolvedColumn(Column expression, DataType type) {
    /** Resolves {@code name} as a literal top-level name if one matches, and otherwise as a path such as a.`b.c`. */
    static ResolvedColumn of(StructType schema, String name) {
        List<String> path = findFields(schema, name).isEmpty() ? parsePath(name) : List.of(name);
        Column expression = null;
        DataType type = schema;
        for (String part : path) {
            StructType parent = type instanceof StructType struct ? struct : new StructType();
            List<StructField> matches = findFields(parent, part);
            if (matches.isEmpty()) {
                throw Columns.createException(
                        name, "does not exist; '" + part + "' must be one of " + List.of(parent.fieldNames()));
            }
            if (matches.size() > 1) {
                throw Columns.createException(name, "exists twice; rename one");
            }
            // With getField, Spark cannot take the first part for a table alias.
            expression = expression == null ? col("`" + part.replace("`", "``") + "`") : expression.getField(part);
            type = matches.get(0).dataType();
        }
        return new ResolvedColumn(expression, type);
    }

    /** The fields of {@code struct} that match {@code name} under {@code spark.sql.caseSensitive}. */
    static List<StructField> findFields(StructType struct, String name) {
        boolean caseSensitive = SQLConf.get().caseSensitiveAnalysis();
        return Stream.of(struct.fields())
                .filter(field -> caseSensitive ? name.equals(field.name()) : name.equalsIgnoreCase(field.name()))
                .toList();
    }

    /** The parts of {@code name}, or {@code name} itself if it is not a valid path. */
    private static List<String> parsePath(String name) {
        try {
            return CollectionConverters.asJava(UnresolvedAttribute.parseAttributeName(name));
        } catch (Exception e) { // Scala does not declare its checked AnalysisException.
            if (e instanceof AnalysisException) {
                return List.of(name);
            }
            throw e;
        }
    }
}
