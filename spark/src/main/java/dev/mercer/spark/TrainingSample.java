package dev.mercer.spark;

import dev.mercer.features.InputRange;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.loss.RowBlock;
import java.util.Arrays;
import org.apache.spark.api.java.JavaRDD;

/**
 * A bounded sample of the rows with their targets and weights, in the order of the dataset.
 *
 * @param range the range of the vectors in all rows
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or changed
record TrainingSample(Matrix x, double[] targets, double[] weights, InputRange range) {
    /** Makes one pass. The sample has {@code capacity} uniform rows, and the extreme rows of every column. */
    static TrainingSample draw(JavaRDD<RowBlock> blocks, VectorColumn column, int capacity, long seed) {
        int d = column.size();
        if (Survey.countSampleValues(capacity, d + 2) > Survey.MAX_VALUES) {
            throw Columns.createException(
                    column.name(),
                    "holds vectors of size " + d + ", too wide for a sample of " + capacity
                            + " rows on the driver; reduce their size, or tuningRows");
        }
        Survey.Part survey = new Survey(new VectorColumn(column.name(), d + 2), capacity, seed)
                .over(blocks.map(TrainingSample::joinColumns));
        Matrix rows = survey.rows();
        InputRange range = survey.summary().range();
        return new TrainingSample(
                MatrixView.of(rows).columnRange(0, d).toMatrix(),
                rows.column(d),
                rows.column(d + 1),
                InputRange.of(Arrays.copyOf(range.lowest(), d), Arrays.copyOf(range.highest(), d)));
    }

    /** Returns the targets as class indices. */
    int[] getLabels() {
        return Arrays.stream(targets).mapToInt(target -> (int) target).toArray();
    }

    /** Appends the target and the weight to each row. */
    private static RowBlock joinColumns(RowBlock block) {
        Matrix x = block.getInputs();
        int d = x.columns();
        Matrix joined = Matrix.zeros(x.rows(), d + 2);
        MatrixView.of(joined).columnRange(0, d).copyFrom(MatrixView.of(x));
        for (int i = 0; i < x.rows(); i++) {
            joined.set(i, d, block.getTargets()[i]);
            joined.set(i, d + 1, block.getWeights()[i]);
        }
        return new RowBlock(joined.array(), block.getTargets(), block.getWeights(), 0);
    }
}
