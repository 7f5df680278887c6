package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.kernel.ObjectKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A fitted {@link ObjectNystrom} map: z(x)ᵀ = k(x, L)·R. Immutable and thread-safe, if the kernel and landmarks are. An
 * object costs one call of the kernel for each landmark, and gets the same features alone as in a list.
 *
 * <p>Its features are ordinary rows, which reach a model through {@link #features()}:
 *
 * <pre>{@code
 * RidgeModel model = Ridge.of(map.features(), 1e-3).fit(map.transformAll(texts), y);
 * double score = model.predict(map.transform(text));
 * }</pre>
 *
 * @param <T> the type of the objects
 */
public final class ObjectNystromMap<T> {
    /** The objects whose similarities one thread holds at a time. */
    private static final int CHUNK = 48;

    private final List<T> landmarks;
    private final Whitening whitening;
    /** With the landmarks in the whitening's order. */
    private final ObjectSimilarities<T> similarities;

    private final StageExecutor timesR;

    private ObjectNystromMap(ObjectKernel<T> kernel, List<T> landmarks, Whitening whitening) {
        this.landmarks = landmarks;
        this.whitening = whitening;
        this.similarities = new ObjectSimilarities<>(
                kernel,
                Arrays.stream(whitening.order()).mapToObj(landmarks::get).toList());
        this.timesR = new StageExecutor(landmarks.size(), new Stage.MultiplyStage(whitening.packed()));
    }

    /** The map with these parts. R has a row for each landmark. */
    public static <T> ObjectNystromMap<T> of(ObjectKernel<T> kernel, List<? extends T> landmarks, Whitening whitening) {
        List<T> own = ObjectSimilarities.checkedCopy("landmarks", landmarks);
        Checks.requireSize("R", whitening.packed().rows(), own.size(), "rows");
        return new ObjectNystromMap<>(Objects.requireNonNull(kernel, "kernel"), own, whitening);
    }

    /** The kernel that this map approximates. */
    public ObjectKernel<T> kernel() {
        return similarities.kernel();
    }

    /** L in the order chosen, without those that the normalization dropped. */
    public List<T> landmarks() {
        return landmarks;
    }

    /** R, with the normalization and cut-off that gave it. */
    public Whitening whitening() {
        return whitening;
    }

    /** r, the number of features, which is the number of directions kept. */
    public int outputs() {
        return timesR.stage().outputs();
    }

    /**
     * The map to give a model whose rows are this map's features. It passes them on unchanged, so it counts as a linear
     * kernel, and ridge regression fits a free intercept unless told otherwise.
     */
    public IdentityMap features() {
        return IdentityMap.of(outputs());
    }

    /** The features of one object. */
    public double[] transform(T object) {
        if (object == null) {
            throw new IllegalArgumentException("the object is null; give one that the kernel can take");
        }
        double[] c = new double[landmarks.size()];
        similarities.fill(object, () -> "the object", MatrixView.row(c), 0);
        return timesR.stage().apply(c);
    }

    /** Z, with a row of features for each object. The kernel may be called from several threads. */
    public Matrix transformAll(List<? extends T> objects) {
        List<T> x = ObjectSimilarities.checkedCopy("objects", objects);
        Matrix z = Matrix.zeros(x.size(), outputs());
        Parallel.forEach(IntMath.ceilDiv(x.size(), CHUNK), similarities.flops(x.size()), () -> {
            MatrixView c = MatrixView.zeros(Math.min(CHUNK, x.size()), landmarks.size());
            return chunk -> {
                int from = chunk * CHUNK;
                int count = Math.min(CHUNK, x.size() - from);
                for (int i = 0; i < count; i++) {
                    int index = from + i;
                    similarities.fill(x.get(index), () -> "objects[" + index + "]", c, i);
                }
                timesR.run(c.rowRange(0, count), MatrixView.of(z).rowRange(from, from + count));
            };
        });
        return z;
    }

    /** k(x, x) − ‖z(x)‖², as in {@link NystromMap#residual}. */
    public double residual(T object) {
        double kept = MatrixView.row(transform(object)).squaredNorm(0);
        return NystromMap.computeResidual(similarities.own(object), kept);
    }

    @Override
    public String toString() {
        return "Nyström map of objects, of rank " + outputs() + " on " + landmarks.size() + " landmarks, "
                + whitening.normalization() + " with cut-off " + whitening.cutoff();
    }
}
