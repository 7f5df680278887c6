package dev.mercer.io;

import static dev.mercer.io.RoundingErrorBound.ofKernel;

import dev.mercer.features.ConcatenatedMap;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.FourierMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.NystromMap;
import dev.mercer.features.RefinedMap;
import dev.mercer.features.RowNormalizedMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelPcaMap;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.model.KernelRidgeModel;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.RidgeStatistics;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Everything that the model file needs of one fitted type.
 *
 * @param type the class, whose simple name is the value of a section's {@code type} key and so never changes
 * @param writer stores an object's parts in a section
 * @param reader rebuilds the object from that section
 * @param children the maps that the object evaluates, in the order of their columns
 * @param bound the rounding error of the object's outputs on given rows
 */
record FittedFormat<T extends Fitted>(
        Class<T> type,
        BiConsumer<Section, T> writer,
        Function<Section, T> reader,
        Function<T, List<FeatureMap>> children,
        BiFunction<T, Matrix, RoundingErrorBound> bound) {
    private static final List<FittedFormat<?>> ALL = List.of(
            new FittedFormat<>(
                    NystromMap.class,
                    MapFormats::write,
                    MapFormats::nystrom,
                    map -> List.of(),
                    (map, x) -> ofKernel(map.exactKernel(), map.landmarks(), x)
                            .times(map.whitening().matrix())),
            new FittedFormat<>(
                    RefinedMap.class,
                    MapFormats::write,
                    MapFormats::readRefined,
                    map -> List.of(),
                    RoundingErrorBound::ofRefined),
            new FittedFormat<>(
                    FourierMap.class,
                    MapFormats::write,
                    MapFormats::fourier,
                    map -> List.of(),
                    RoundingErrorBound::ofFourier),
            new FittedFormat<>(
                    ConcatenatedMap.class,
                    MapFormats::write,
                    MapFormats::concatenated,
                    MapFormats::getActiveBlocks,
                    RoundingErrorBound::ofConcatenation),
            new FittedFormat<>(
                    RowNormalizedMap.class,
                    (out, map) -> MapFormats.writeInner(out, map.map()),
                    in -> RowNormalizedMap.of(MapFormats.inner(in)),
                    map -> List.of(map.map()),
                    RoundingErrorBound::ofRowNormalized),
            // The range is unbounded, but gives the width as an array's length, which a file cannot overstate.
            new FittedFormat<>(
                    IdentityMap.class,
                    (out, map) -> MapFormats.writeRange(out, map.provenance().range()),
                    in -> IdentityMap.of(MapFormats.range(in).columns()),
                    map -> List.of(),
                    RoundingErrorBound::ofIdentity),
            new FittedFormat<>(
                    KernelPcaMap.class,
                    MapFormats::write,
                    MapFormats::kernelPca,
                    map -> List.of(map.map()),
                    (map, x) -> computeBound(map.map(), x).plus(map.mean()).times(map.directions())),
            new FittedFormat<>(
                    RidgeModel.class,
                    ModelFormats::write,
                    ModelFormats::ridge,
                    fitted -> List.of(fitted.map()),
                    (fitted, x) -> computeBound(fitted.map(), x).applyWeights(fitted)),
            new FittedFormat<>(
                    MultiRidgeModel.class,
                    ModelFormats::write,
                    ModelFormats::multiRidge,
                    fitted -> List.of(fitted.map()),
                    (fitted, x) -> computeBound(fitted.map(), x)
                            .times(fitted.weights())
                            .plus(fitted.intercepts())),
            new FittedFormat<>(
                    RidgeClassifier.class,
                    ModelFormats::write,
                    ModelFormats::classifier,
                    fitted -> List.of(fitted.scores().map()),
                    (fitted, x) -> computeBound(fitted.scores(), x)),
            new FittedFormat<>(
                    KernelRidgeModel.class,
                    ModelFormats::write,
                    ModelFormats::kernelRidge,
                    fitted -> List.of(),
                    (fitted, x) -> ofKernel(fitted.kernel(), fitted.points(), x).applyWeights(fitted)),
            new FittedFormat<>(
                    RidgeStatistics.class,
                    ModelFormats::write,
                    ModelFormats::ridgeStatistics,
                    fitted -> List.of(fitted.map()),
                    (fitted, x) -> computeBound(fitted.map(), x)),
            new FittedFormat<>(
                    KernelPcaStatistics.class,
                    ModelFormats::write,
                    ModelFormats::pcaStatistics,
                    fitted -> List.of(fitted.map()),
                    (fitted, x) -> computeBound(fitted.map(), x)));

    static void write(Section out, Fitted fitted) {
        FittedFormat<Fitted> format = findFormat(fitted);
        out.put("type", format.type.getSimpleName());
        format.writer.accept(out, fitted);
    }

    static RoundingErrorBound computeBound(Fitted fitted, Matrix x) {
        return findFormat(fitted).bound.apply(fitted, x);
    }

    /** The maps without children that the object evaluates, in the order of their columns. */
    static List<FeatureMap> findLeaves(Fitted fitted) {
        List<FeatureMap> children = findFormat(fitted).children.apply(fitted);
        return children.isEmpty() && fitted instanceof FeatureMap map
                ? List.of(map)
                : children.stream().flatMap(child -> findLeaves(child).stream()).toList();
    }

    static <T extends Fitted> T read(Section in, Class<T> expected) {
        return expected.cast(checkType(in, expected).reader.apply(in));
    }

    /** Returns the section's format, if that gives the expected type. It needs only the manifest. */
    static FittedFormat<?> checkType(Section in, Class<? extends Fitted> expected) {
        String name = in.text("type");
        String holder = in.prefix().isEmpty() ? "it" : "its section " + in.prefix();
        FittedFormat<?> format = ALL.stream()
                .filter(known -> known.type.getSimpleName().equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(holder + " holds a " + Section.quoted(name)
                        + ", which this library does not know; use a newer Mercer"));
        if (!expected.isAssignableFrom(format.type)) {
            throw new IllegalArgumentException(holder + " holds a " + name + ", not a " + expected.getSimpleName());
        }
        return format;
    }

    @SuppressWarnings("unchecked") // The format's type is the object's class.
    private static <T extends Fitted> FittedFormat<T> findFormat(T fitted) {
        return (FittedFormat<T>) ALL.stream()
                .filter(format -> format.type == fitted.getClass())
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("a model file cannot hold a "
                        + fitted.getClass().getName() + "; save one of this library's own maps or models"));
    }
}
