package dev.mercer.spark;

import dev.mercer.features.FeatureMap;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.model.loss.RowBlock;
import java.util.Iterator;
import org.apache.spark.broadcast.Broadcast;

/** The pass that gathers {@link RidgeStatistics} under a fitted map. */
record RidgeFit(Broadcast<Packed<FeatureMap>> map) implements Aggregation<RidgeStatistics> {
    @Override
    public RidgeStatistics gather(int partition, Iterator<RowBlock> blocks) {
        RidgeStatistics statistics = RidgeStatistics.over(map.value().get());
        blocks.forEachRemaining(block -> statistics.add(block.getInputs(), block.getTargets(), block.getWeights()));
        return statistics;
    }

    @Override
    public RidgeStatistics merge(RidgeStatistics first, RidgeStatistics second) {
        return first.merge(second);
    }

    @Override
    public byte[] pack(RidgeStatistics part) {
        return Packed.bytesOf(part);
    }

    @Override
    public RidgeStatistics unpack(byte[] bytes) {
        return Packed.parse(bytes, RidgeStatistics.class);
    }
}
