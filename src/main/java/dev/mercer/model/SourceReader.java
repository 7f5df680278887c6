package dev.mercer.model;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.RowSample;
import dev.mercer.internal.Parallel;
import dev.mercer.model.ridge.FixedMapSpec;
import dev.mercer.model.statistics.Batches;
import dev.mercer.model.statistics.TrainingData;
import java.util.function.Consumer;

/** Replays a {@link BatchSource} under a map, and checks that every replay has the rows of the first. Not thread-safe. */
final class SourceReader implements Batches {
    private final BatchSource source;
    private final FeatureMap map;

    /** Null until the source has been read. */
    private RebatchingSink firstPass;

    /** Fits the map in a first pass, on {@code sample}, which starts empty. A fixed map needs no pass. */
    SourceReader(BatchSource source, FeatureSpec spec, RowSample sample) {
        this.source = source;
        if (spec instanceof FixedMapSpec fixed) {
            map = fixed.map();
            return;
        }
        Sampler sampler = new Sampler(sample);
        firstPass = RebatchingSink.over(source, sampler, sample.capacity());
        firstPass.checkHasRows();
        long[] indices = firstPass.buildSourceIndices();
        ColumnSummary summary = indices.length == sampler.summary.count()
                ? sampler.summary.withSourceIndices(indices)
                : sampler.summary;
        map = spec.fit(sample.rows(), summary);
    }

    FeatureMap getMap() {
        return map;
    }

    /** Whether {@link #countRows} needs no pass. */
    boolean hasRowCount() {
        return firstPass != null;
    }

    /** Returns the number of rows of positive weight. */
    long countRows() {
        if (firstPass == null) {
            forEach(chunk -> {});
        }
        return firstPass.getRowCount();
    }

    @Override
    public void forEach(Consumer<TrainingData> consumer) {
        RebatchingSink pass = RebatchingSink.over(source, consumer, 0);
        if (firstPass == null) {
            pass.checkHasRows();
            firstPass = pass;
        }
        pass.checkRepeats(firstPass);
    }

    /** The first pass: a sample of the rows, and the summary of all of them. */
    private static final class Sampler implements Consumer<TrainingData> {
        private final RowSample sample;
        /** Null before the first chunk. */
        private ColumnSummary summary;

        Sampler(RowSample sample) {
            this.sample = sample;
        }

        @Override
        public void accept(TrainingData chunk) {
            Parallel.checkInterrupted();
            sample.add(chunk.x());
            ColumnSummary added = chunk.getSummary();
            summary = summary == null ? added : summary.merge(added);
        }
    }
}
