package dev.mercer.features;

import dev.mercer.internal.Parallel;
import dev.mercer.kernel.ObjectKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** x ↦ k(x, L), for a user's kernel on objects. */
record ObjectSimilarities<T>(ObjectKernel<T> kernel, List<T> landmarks) {
    /** A guess at the work of one call, which decides only whether threads are worth waking. */
    private static final double FLOPS_PER_CALL = 1000;

    /** An unmodifiable copy of a list that has objects and no null. */
    static <T> List<T> checkedCopy(String name, List<? extends T> objects) {
        List<T> copy = new ArrayList<>(objects);
        if (copy.isEmpty()) {
            throw new IllegalArgumentException(name + " is an empty list; give at least one object");
        }
        int missing = copy.indexOf(null);
        if (missing >= 0) {
            throw new IllegalArgumentException(name + "[" + missing + "] is null; remove or replace it");
        }
        return Collections.unmodifiableList(copy);
    }

    /** W = k(L, L). Both triangles are evaluated, so that a function that is not symmetric is found out. */
    Matrix amongLandmarks() {
        int m = landmarks.size();
        Matrix w = Matrix.zeros(m, m);
        Parallel.forEach(m, flops(m), () -> i -> fill(landmarks.get(i), () -> "landmark " + i, MatrixView.of(w), i));
        return w;
    }

    /** Overwrites row i of {@code out}. The name of x is asked for only to word an error. */
    void fill(T x, Supplier<String> name, MatrixView out, int i) {
        for (int j = 0; j < landmarks.size(); j++) {
            double value = kernel.value(x, landmarks.get(j));
            if (!Double.isFinite(value)) {
                throw notFinite(value, name.get() + " and a landmark");
            }
            out.set(i, j, value);
        }
    }

    /** k(x, x). */
    double own(T x) {
        double value = kernel.value(x, x);
        if (!Double.isFinite(value)) {
            throw notFinite(value, "the object and itself");
        }
        return value;
    }

    /** The work for this many objects, roughly. */
    double flops(int objects) {
        return FLOPS_PER_CALL * objects * landmarks.size();
    }

    private static IllegalArgumentException notFinite(double value, String pair) {
        return new IllegalArgumentException(
                "the kernel function gave " + value + " for " + pair + "; make it finite for all objects");
    }
}
