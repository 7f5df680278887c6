package dev.mercer.spark;

import dev.mercer.linalg.Execution;
import dev.mercer.model.loss.RowBlock;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * One pass over a dataset that makes a part from each partition and merges the parts in a tree, on the executors.
 *
 * <p>A task starts from nothing and has no effect but its result, so a retry counts no row twice. Spark's own {@code
 * treeAggregate} merges parts as they arrive, so its last bits vary from run to run; here they merge in the order of
 * their partitions. They travel as bytes, which suit any serializer.
 *
 * @param <T> a part
 */
interface Aggregation<T> extends Serializable {
    /** The most parts that one task merges. */
    int FAN_IN = 16;

    /** The part of a partition that has rows. */
    T gather(int partition, Iterator<RowBlock> blocks);

    /** The part of both. It may reuse the first. */
    T merge(T first, T second);

    byte[] pack(T part);

    T unpack(byte[] bytes);

    /** Runs the pass. If a task rejects its input, this throws the same message, with Spark's exception as its cause. */
    default T over(JavaRDD<RowBlock> blocks) {
        JavaPairRDD<Integer, byte[]> parts = JavaPairRDD.fromJavaRDD(blocks.mapPartitionsWithIndex(this::leaf, false));
        while (parts.getNumPartitions() > 1) {
            parts = JavaPairRDD.fromJavaRDD(
                    parts.repartitionAndSortWithinPartitions(new Neighbours(parts.getNumPartitions()))
                            .values()
                            .mapPartitionsWithIndex(this::branch, false));
        }
        List<byte[]> root;
        try {
            root = parts.values().collect();
        } catch (Exception e) { // Scala does not declare its checked SparkException.
            if (e.getCause() instanceof IllegalArgumentException cause) {
                throw new IllegalArgumentException(cause.getMessage(), e);
            }
            throw e;
        }
        if (root.isEmpty()) {
            throw new IllegalArgumentException("the dataset gave no rows when it was read again; cache it");
        }
        return unpack(root.get(0));
    }

    private Iterator<Tuple2<Integer, byte[]>> leaf(int partition, Iterator<RowBlock> blocks) {
        return blocks.hasNext() ? node(partition, () -> gather(partition, blocks)) : Collections.emptyIterator();
    }

    private Iterator<Tuple2<Integer, byte[]>> branch(int partition, Iterator<byte[]> parts) {
        return parts.hasNext() ? node(partition, () -> mergeAll(parts)) : Collections.emptyIterator();
    }

    private T mergeAll(Iterator<byte[]> parts) {
        T total = unpack(parts.next());
        while (parts.hasNext()) {
            total = merge(total, unpack(parts.next()));
        }
        return total;
    }

    private Iterator<Tuple2<Integer, byte[]>> node(int partition, Supplier<T> part) {
        return List.of(new Tuple2<>(partition, Execution.withThreads(1, () -> pack(part.get()))))
                .iterator();
    }

    /** Sends the parts of each {@link #FAN_IN} neighbouring partitions to one. */
    final class Neighbours extends Partitioner {
        private static final long serialVersionUID = 1;

        private final int parts;

        Neighbours(int parts) {
            this.parts = parts;
        }

        @Override
        public int numPartitions() {
            return (parts + FAN_IN - 1) / FAN_IN;
        }

        @Override
        public int getPartition(Object key) {
            return (Integer) key / FAN_IN;
        }
    }
}
