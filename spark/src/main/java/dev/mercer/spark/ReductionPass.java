package dev.mercer.spark;

import dev.mercer.features.FeatureMap;
import dev.mercer.model.loss.BlockReduction;
import dev.mercer.model.loss.RowBlock;
import java.nio.ByteBuffer;
import java.util.Iterator;
import org.apache.spark.broadcast.Broadcast;

/** One pass of the library's Newton solver. */
record ReductionPass(Broadcast<Packed<FeatureMap>> map, BlockReduction reduction) implements Aggregation<double[]> {
    @Override
    public double[] gather(int partition, Iterator<RowBlock> blocks) {
        double[] sums = reduction.reduceBlock(map.value().get(), blocks.next());
        blocks.forEachRemaining(
                block -> merge(sums, reduction.reduceBlock(map.value().get(), block)));
        return sums;
    }

    @Override
    public double[] merge(double[] first, double[] second) {
        return BlockReduction.merge(first, second);
    }

    @Override
    public byte[] pack(double[] part) {
        ByteBuffer bytes = ByteBuffer.allocate(part.length * Double.BYTES);
        bytes.asDoubleBuffer().put(part);
        return bytes.array();
    }

    @Override
    public double[] unpack(byte[] bytes) {
        double[] part = new double[bytes.length / Double.BYTES];
        ByteBuffer.wrap(bytes).asDoubleBuffer().get(part);
        return part;
    }
}
