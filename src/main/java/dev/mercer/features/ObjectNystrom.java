package dev.mercer.features;

import dev.mercer.internal.RandomPermutation;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.ObjectKernel;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The {@link Nystrom} approximation for objects of any type: z(x)ᵀ = k(x, L)·R needs only a kernel, and no coordinates.
 * Immutable. Lists are copied but the objects in them are not, so landmarks must not change afterwards.
 *
 * @param <T> the type of the objects
 */
public final class ObjectNystrom<T> {
    private final ObjectKernel<T> kernel;
    private final int m;
    /** Empty if the landmarks are to be drawn. */
    private final List<T> given;

    private final Normalization normalization;
    private final long seed;

    private ObjectNystrom(ObjectKernel<T> kernel, int m, List<T> given, Normalization normalization, long seed) {
        Landmarks.checkCount(m);
        this.kernel = Objects.requireNonNull(kernel, "kernel");
        this.m = m;
        this.given = given;
        this.normalization = Objects.requireNonNull(normalization, "normalization");
        this.seed = seed;
    }

    /** At most m features, from m training objects that are drawn uniformly and differ by {@code equals}. */
    public static <T> ObjectNystrom<T> of(ObjectKernel<T> kernel, int m) {
        return new ObjectNystrom<>(kernel, m, List.<T>of(), Normalization.cholesky(), 0);
    }

    /** Features from these landmarks, which need not be training objects. */
    public static <T> ObjectNystrom<T> of(ObjectKernel<T> kernel, List<? extends T> landmarks) {
        List<T> own = ObjectSimilarities.checkedCopy("landmarks", landmarks);
        return new ObjectNystrom<>(kernel, own.size(), own, Normalization.cholesky(), 0);
    }

    /** The same spec with another normalization; the default is {@link Normalization#cholesky()}. */
    public ObjectNystrom<T> normalization(Normalization normalization) {
        return new ObjectNystrom<>(kernel, m, given, normalization, seed);
    }

    /** The same spec with another seed; the default is 0. */
    public ObjectNystrom<T> seed(long seed) {
        return new ObjectNystrom<>(kernel, m, given, normalization, seed);
    }

    /**
     * Learns the map from training objects, with m² calls of the kernel.
     *
     * @throws IllegalArgumentException if the list is empty or holds null, or if the kernel is not finite, symmetric
     *     and positive semidefinite on the landmarks
     */
    public ObjectNystromMap<T> fit(List<? extends T> objects) {
        List<T> x = ObjectSimilarities.checkedCopy("objects", objects);
        List<T> l = given.isEmpty() ? draw(x) : given;
        Landmarks.checkFitsHeap(l.size());
        Normalization.Result r = normalization.whiten(new ObjectSimilarities<>(kernel, l).amongLandmarks());
        List<T> kept = Arrays.stream(r.kept()).mapToObj(l::get).toList();
        return ObjectNystromMap.of(kernel, kept, r.whitening());
    }

    private List<T> draw(List<T> x) {
        Set<T> distinct = new LinkedHashSet<>();
        RandomPermutation order = new RandomPermutation(x.size(), new RandomStream(seed));
        while (distinct.size() < m && order.hasNext()) {
            distinct.add(x.get(order.nextInt()));
        }
        return List.copyOf(distinct);
    }

    @Override
    public String toString() {
        return "Nyström features of objects on " + m + (given.isEmpty() ? " uniform" : " given") + " landmarks, "
                + normalization + ", seed " + seed;
    }
}
