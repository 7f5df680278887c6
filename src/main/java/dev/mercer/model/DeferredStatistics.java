package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.internal.HeapChecks;
import dev.mercer.model.statistics.Batches;
import dev.mercer.model.statistics.TrainingData;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Collects a stream's chunks into {@link RidgeStatistics}, but buffers them while they have fewer than r rows and r²
 * values. A stream that ends by then can go to {@code DualRidge}, which needs no r × r matrix.
 */
final class DeferredStatistics {
    private final FeatureMap map;
    private final List<TrainingData> buffer = new ArrayList<>();
    private long rowCount;
    /** Null while rows are buffered. */
    private RidgeStatistics statistics;

    private DeferredStatistics(FeatureMap map) {
        this.map = map;
    }

    /** Makes one pass over the rows, in memory that does not depend on their number. */
    static DeferredStatistics collectRows(FeatureMap map, Batches batches) {
        DeferredStatistics statistics = new DeferredStatistics(map);
        batches.forEach(statistics::addChunk);
        return statistics;
    }

    /** Keeps no reference to the chunk's arrays. */
    private void addChunk(TrainingData chunk) {
        rowCount += chunk.getRowCount();
        long r = map.outputs();
        if (rowCount < r && rowCount * map.inputs() < r * r) {
            // The buffer, its concatenation and the features.
            HeapChecks.check("ridge regression", rowCount * (2L * map.inputs() + r), "use fewer features");
            buffer.add(TrainingData.concatenate(List.of(chunk)));
        } else {
            getStatistics().add(chunk);
        }
    }

    FeatureMap getMap() {
        return map;
    }

    /** All rows so far, if they are still buffered. */
    Optional<TrainingData> getBufferedRows() {
        return buffer.isEmpty() ? Optional.empty() : Optional.of(TrainingData.concatenate(buffer));
    }

    /** The statistics of all rows so far. Empties the buffer. */
    RidgeStatistics getStatistics() {
        if (statistics == null) {
            statistics = RidgeStatistics.over(map);
        }
        buffer.forEach(statistics::add);
        buffer.clear();
        return statistics;
    }
}
