package dev.mercer.features.spi;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.Stage;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The stages of a fitted feature map. Unlike the map's public methods, they do not validate their input rows. The
 * components implement the three methods below, and only {@code FeatureMap} supplies them.
 */
public record CompiledMap(
        Stage featureStage, Function<MatrixView, Stage> weightFolder, Supplier<Optional<Factorization>> factorizer) {
    /** Set during the initialization of {@code FeatureMap}, which precedes every instance of that class. */
    private static volatile Function<Object, CompiledMap> accessor;

    /**
     * z(x) = c(x)·R.
     *
     * @param kernelStage c: x ↦ k(x, L), with one output for each landmark, and then any additive features
     * @param whitening R, with a row for each output of c and a column for each feature
     */
    public record Factorization(Stage kernelStage, MatrixView whitening) {}

    /** Returns the stages of {@code map}, a {@code FeatureMap}: this package is below that type and cannot name it. */
    public static CompiledMap of(Object map) {
        return accessor.apply(map);
    }

    /** Registers the function behind {@link #of}. For {@code FeatureMap} only. */
    public static void registerAccessor(Function<Object, CompiledMap> function) {
        accessor = function;
    }

    /** Returns the stage x ↦ z(x). */
    public Stage getFeatureStage() {
        return featureStage;
    }

    /** Returns the stage x ↦ z(x)·B for an r × t matrix B, which is folded into the map where that saves work. */
    public Stage foldWeights(MatrixView weights) {
        return weightFolder.apply(weights);
    }

    /** Returns the factors of a Nyström or refined map, or empty for any other map. */
    public Optional<Factorization> getFactorization() {
        return factorizer.get();
    }
}
