package dev.mercer.model.statistics;

import java.util.function.Consumer;

/** Validated training rows that can be read repeatedly, in one or more batches. */
@FunctionalInterface
public interface Batches {
    /** Passes every batch to the consumer, which must not keep it. */
    void forEach(Consumer<TrainingData> consumer);

    /** Returns rows that are all in memory, as one batch. */
    static Batches of(TrainingData data) {
        return consumer -> consumer.accept(data);
    }
}
