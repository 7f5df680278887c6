package dev.mercer.model.statistics;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.spi.CompiledMap;
import dev.mercer.internal.Checks;
import dev.mercer.internal.HeapChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.BlockIterator;
import dev.mercer.pipeline.RowSource;
import dev.mercer.pipeline.Stage;

/** Accumulates the {@link Moments} of the rows (z(x), y) under one map: the shared core of both kinds of statistics. */
public record MomentAccumulator(FeatureMap map, Moments moments) {
    /** The maximum number of features, at which the scatter takes 8 GiB. */
    public static final int MAX_FEATURES = 1 << 15;

    /** Wider scatters are too large to keep one for each thread. Threads then share the work on each block. */
    private static final int MAX_SEGMENTED_COLUMNS = 800;

    /** Creates an empty accumulator, unless {@code operation}, which errors name, would need too much memory. */
    public static MomentAccumulator create(String operation, FeatureMap map, int targetCount) {
        return new MomentAccumulator(map, new Moments(checkSize(operation, map.outputs(), targetCount)));
    }

    /** Returns the order of the scatter, or throws if it is too large. */
    public static int checkSize(String operation, int featureCount, int targetCount) {
        Checks.requireInRange("the number of features in " + operation, featureCount, 1, MAX_FEATURES);
        int columns = featureCount + targetCount;
        // Solving holds the scatter, a copy of it, and a factor or the eigenvectors.
        HeapChecks.checkMatrices(operation, 3, columns, columns, "use fewer features");
        return columns;
    }

    /** Returns whether adding this many rows whitens their sums, instead of each row. */
    public static boolean defersWhitening(FeatureMap map, int rowCount) {
        return DeferredWhitening.of(map, rowCount).isPresent();
    }

    /** Adds the rows of {@code data}. The moments are unchanged if the map throws. */
    public void add(TrainingData data) {
        Checks.requireSize("x", data.x().columns(), map.inputs(), "columns");
        Stage features = CompiledMap.of(map).getFeatureStage();
        if (data.getRowCount() <= BlockIterator.DEFAULT_BLOCK_ROWS) {
            createIterator(features, data).forEachBlock((first, block) -> addBlock(moments, data, first, block));
        } else {
            moments.merge(DeferredWhitening.of(map, data.getRowCount())
                    .map(deferred -> deferred.whiten(computeMoments(deferred.kernelStage(), data)))
                    .orElseGet(() -> computeMoments(features, data)));
        }
    }

    /** Adds the rows of an accumulator over an equal map, with as many targets. */
    public void merge(MomentAccumulator other) {
        if (!map.equals(other.map)) {
            throw new IllegalArgumentException("the statistics belong to different maps; fit one map and share it");
        }
        Checks.requireSize("the other statistics", other.getTargetCount(), getTargetCount(), "targets");
        moments.merge(other.moments);
    }

    /** Returns the number of targets. */
    public int getTargetCount() {
        return moments.scatter().size() - map.outputs();
    }

    private static Moments computeMoments(Stage stage, TrainingData data) {
        BlockIterator blocks = createIterator(stage, data);
        int columns = stage.outputs() + data.getTargetCount();
        Moments total = new Moments(columns);
        if (columns > MAX_SEGMENTED_COLUMNS || blocks.getSegmentCount() == 1) {
            blocks.forEachBlock((first, block) -> addBlock(total, data, first, block));
            return total;
        }
        blocks.reduceBlocks(() -> new BlockIterator.SegmentReducer() {
            // Dense from the start, so that it sums in the same order whether it is new or reused.
            private final Moments segment = new Moments(new ScatterMatrix.Dense(MatrixView.zeros(columns, columns)));

            @Override
            public void accept(int firstRow, MatrixView block) {
                addBlock(segment, data, firstRow, block);
            }

            @Override
            public void mergeSegment() {
                total.merge(segment);
                segment.clear();
            }
        });
        return total;
    }

    /** Pads each block with a column for each target, and with the extra row that {@link Moments#add} needs. */
    private static BlockIterator createIterator(Stage stage, TrainingData data) {
        double columns = stage.outputs() + data.getTargetCount();
        double flopsPerRow = columns * Math.min(columns, data.getRowCount());
        return new BlockIterator(
                stage, RowSource.of(data.x()), BlockIterator.DEFAULT_BLOCK_ROWS, 1, data.getTargetCount(), flopsPerRow);
    }

    private static void addBlock(Moments moments, TrainingData data, int firstRow, MatrixView block) {
        int rowCount = block.rows() - 1;
        block.rowRange(0, rowCount)
                .columnRange(block.columns() - data.getTargetCount(), block.columns())
                .copyFrom(MatrixView.of(data.copyTargets(firstRow, firstRow + rowCount)));
        moments.add(block, data.copyWeights(firstRow, firstRow + rowCount));
    }
}
