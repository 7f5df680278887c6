package dev.mercer.features;

import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.util.Objects;

/**
 * The Nyström approximation (Williams and Seeger 2001), for any kernel.
 *
 * <p>Take m landmarks L, and let W = k(L, L) and c(x) = k(L, x). Projecting each row on the span of the landmarks
 * replaces k(x, y) by c(x)ᵀW†c(y). With RRᵀ = W†, that is z(x)·z(y) for the features z(x) = Rᵀc(x). The approximation K̃
 * is exact at the landmarks and never overstates: K − K̃ is positive semidefinite.
 *
 * <pre>{@code
 * NystromMap map = Nystrom.of(Kernel.gaussian(1.5), 256).standardized().seed(7).fit(x);
 * Matrix z = map.transform(x);
 * }</pre>
 *
 * <p>A spec is immutable: each method that sets an option returns a new one.
 */
public final class Nystrom implements FeatureSpec {
    private final Kernel kernel;
    private final Landmarks landmarks;
    private final Normalization normalization;
    private final boolean standardized;
    private final long seed;

    private Nystrom(Kernel kernel, Landmarks landmarks, Normalization normalization, boolean standardized, long seed) {
        this.kernel = Objects.requireNonNull(kernel, "kernel");
        this.landmarks = Objects.requireNonNull(landmarks, "landmarks");
        this.normalization = Objects.requireNonNull(normalization, "normalization");
        this.standardized = standardized;
        this.seed = seed;
    }

    /**
     * Creates a spec with the landmarks of {@link Landmarks#automatic}.
     *
     * @param kernel a symmetric positive semidefinite kernel
     * @param m the landmark count, from 1 to 32,768. The map has fewer features if the rows have fewer independent
     *     landmarks.
     * @return the spec
     * @throws IllegalArgumentException if {@code m} is out of range
     */
    public static Nystrom of(Kernel kernel, int m) {
        return of(kernel, Landmarks.automatic(m));
    }

    /**
     * Creates a spec with an explicit rule for the landmarks.
     *
     * @param kernel a symmetric positive semidefinite kernel
     * @param landmarks the rule that selects them during {@code fit}
     * @return the spec
     */
    public static Nystrom of(Kernel kernel, Landmarks landmarks) {
        return new Nystrom(kernel, landmarks, Normalization.cholesky(), false, 0);
    }

    /**
     * Sets how R is computed from W.
     *
     * @param normalization the default is {@link Normalization#cholesky()}
     * @return a new spec
     */
    public Nystrom normalization(Normalization normalization) {
        return new Nystrom(kernel, landmarks, normalization, standardized, seed);
    }

    /**
     * Learns a {@link Scaling} in {@code fit}. Length scales are then in standardized units; landmarks stay raw.
     *
     * @return a new spec
     */
    public Nystrom standardized() {
        return new Nystrom(kernel, landmarks, normalization, true, seed);
    }

    /**
     * Sets the seed of the random draws. A seed draws the same numbers on every JDK.
     *
     * @param seed any value; the default is 0
     * @return a new spec
     */
    @Override
    public Nystrom seed(long seed) {
        return new Nystrom(kernel, landmarks, normalization, standardized, seed);
    }

    /**
     * Selects the landmarks and computes R. After the selection that takes O(m²d + m³) time.
     *
     * @param x n × d finite training values in raw units, with n ≥ 1
     * @return the fitted map
     * @throws IllegalArgumentException if {@code x} is empty, not finite or incompatible with the kernel or the
     *     landmarks, or if W is not symmetric and positive semidefinite
     */
    @Override
    public NystromMap fit(Matrix x) {
        return fitChecked(x, ColumnSummary.of(x));
    }

    /**
     * Fits to rows that do not fit in memory: the landmarks come from a sample, and the scaling and range from a
     * summary.
     *
     * @param sample finite rows in raw units, as a {@link RowSample} draws them
     * @param summary the column statistics of all rows
     * @return the fitted map
     * @throws IllegalArgumentException in the cases of {@link #fit(Matrix)}; if {@code sample} has another width or
     *     more rows than {@code summary}; or if it has fewer under {@link Landmarks#atRows}
     */
    @Override
    public NystromMap fit(Matrix sample, ColumnSummary summary) {
        summary.checkSample(sample);
        return fitChecked(sample, summary);
    }

    private NystromMap fitChecked(Matrix sample, ColumnSummary summary) {
        Provenance provenance = Provenance.of(summary, standardized, seed);
        // Standardization is part of the kernel, so all rows stay in raw units.
        Kernel k = provenance.scaling().onRawRows(kernel);

        // 1. Choose the landmarks l₁ … lₘ.
        Matrix l = landmarks.select(sample, summary, k, new RandomStream(seed));
        // 2. Wᵢⱼ = k(lᵢ, lⱼ).
        Matrix w = k.gram(l, l);
        // 3. Find R with RRᵀ = W†. A landmark in the span of the others adds no direction, and may be dropped.
        Normalization.Result r = normalization.whiten(w);
        Matrix keptLandmarks = l.selectRows(r.kept());
        // 4. z(x) = Rᵀc(x), where cᵢ(x) = k(lᵢ, x).
        return NystromMap.of(kernel, provenance, keptLandmarks, r.whitening());
    }

    @Override
    public String toString() {
        return "Nyström features of " + kernel + " on " + landmarks + ", " + normalization
                + (standardized ? ", standardized" : "") + ", seed " + seed;
    }
}
