package dev.mercer.spark;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.io.ModelFile;
import dev.mercer.linalg.Execution;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;

/**
 * An immutable map or model as the bytes of its model file, which is how it travels. Each copy parses them once, so the
 * tasks of an executor share one object from a broadcast. Thread-safe.
 */
final class Packed<T extends Fitted> implements Serializable {
    private static final long serialVersionUID = 1;

    private final byte[] bytes;
    private final Class<T> type;
    private transient volatile T parsed;

    private Packed(byte[] bytes, Class<T> type, T parsed) {
        this.bytes = bytes;
        this.type = type;
        this.parsed = parsed;
    }

    static Packed<FeatureMap> of(FeatureMap map) {
        return new Packed<>(bytesOf(map), FeatureMap.class, map);
    }

    static Packed<RidgeModel> of(RidgeModel model) {
        return new Packed<>(bytesOf(model), RidgeModel.class, model);
    }

    static Packed<RidgeClassifier> of(RidgeClassifier classifier) {
        return new Packed<>(bytesOf(classifier), RidgeClassifier.class, classifier);
    }

    /** Broadcasts the map for the duration of the passes. */
    static <R> R withBroadcast(FeatureMap map, Dataset<?> dataset, Function<Broadcast<Packed<FeatureMap>>, R> passes) {
        Broadcast<Packed<FeatureMap>> broadcast = of(map).broadcast(dataset);
        try {
            return passes.apply(broadcast);
        } finally {
            // Not destroy(): after a failure, tasks that are still running may yet ask for it.
            broadcast.unpersist();
        }
    }

    /** Parses at once, so that a damaged file is refused on the driver. */
    static <T extends Fitted> Packed<T> read(InputStream in, Class<T> type) throws IOException {
        byte[] bytes = in.readAllBytes();
        return new Packed<>(bytes, type, ModelFile.read(new ByteArrayInputStream(bytes), type));
    }

    static byte[] bytesOf(Fitted fitted) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            ModelFile.write(fitted, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    static <T extends Fitted> T parse(byte[] bytes, Class<T> type) {
        try {
            return ModelFile.read(new ByteArrayInputStream(bytes), type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    T get() {
        T known = parsed;
        return known != null ? known : parseOnce();
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(bytes);
    }

    /** Spark frees the broadcast once no plan refers to it. */
    Broadcast<Packed<T>> broadcast(Dataset<?> dataset) {
        return JavaSparkContext.fromSparkContext(dataset.sparkSession().sparkContext())
                .broadcast(new Packed<>(bytes, type, null));
    }

    private synchronized T parseOnce() {
        if (parsed == null) {
            parsed = Execution.withThreads(1, () -> parse(bytes, type));
        }
        return parsed;
    }
}
