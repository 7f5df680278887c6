package dev.mercer.spark;

import dev.mercer.linalg.Matrix;
import dev.mercer.model.loss.RowBlock;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** Validates one partition of {@link TrainingColumns#readBlocks}, and groups its rows into blocks. */
final class TrainingBlocks implements Iterator<RowBlock> {
    /** Enough that the library's fixed cost for a batch, up to 16 merges of a scatter, does not count. */
    static final int MAX_ROWS = 64 * 1008;

    private static final UserDefinedType<?> VECTOR = (UserDefinedType<?>) SQLDataTypes.VectorType();
    private static final int VECTOR_FIELDS = ((StructType) VECTOR.sqlType()).size();

    private static final int TARGET_INDEX = 1;
    private static final int WEIGHT_INDEX = 2;

    private final Iterator<InternalRow> rows;
    private final TrainingColumns columns;
    private long seed;

    TrainingBlocks(int partition, Iterator<InternalRow> rows, TrainingColumns columns) {
        this.rows = rows;
        this.columns = columns;
        this.seed = (long) partition << Integer.SIZE;
    }

    @Override
    public boolean hasNext() {
        return rows.hasNext();
    }

    @Override
    public RowBlock next() {
        Matrix x = columns.x().newBlock(MAX_ROWS);
        double[] targets = new double[x.rows()];
        double[] weights = new double[x.rows()];
        int count = 0;
        do {
            InternalRow row = rows.next();
            columns.x()
                    .copy(
                            row.isNullAt(0) ? null : (Vector) VECTOR.deserialize(row.getStruct(0, VECTOR_FIELDS)),
                            x,
                            count);
            targets[count] = readTarget(row);
            weights[count++] = readWeight(row);
        } while (count < x.rows() && rows.hasNext());
        double[] values = count == x.rows() ? x.array() : Arrays.copyOf(x.array(), count * x.columns());
        return new RowBlock(values, Arrays.copyOf(targets, count), Arrays.copyOf(weights, count), seed++);
    }

    private double readTarget(InternalRow row) {
        double value = readNumber(row, TARGET_INDEX, columns.target());
        if (columns.isLabelled() && !(value >= 0 && value < TrainingColumns.MAX_CLASSES && value == Math.rint(value))) {
            throw Columns.createException(
                    columns.target(),
                    "holds " + value + "; labels must be integers from 0 to " + (TrainingColumns.MAX_CLASSES - 1)
                            + ", as StringIndexer makes");
        }
        return value;
    }

    private double readWeight(InternalRow row) {
        double value = readNumber(row, WEIGHT_INDEX, columns.weight());
        if (value < 0) {
            throw Columns.createException(columns.weight(), "holds " + value + "; give weights of 0 or more");
        }
        return value;
    }

    private static double readNumber(InternalRow row, int index, String name) {
        if (row.isNullAt(index)) {
            throw Columns.missing(name, "a null");
        }
        double value = row.getDouble(index);
        if (!Double.isFinite(value)) {
            throw Columns.missing(name, Double.toString(value));
        }
        return value;
    }
}
