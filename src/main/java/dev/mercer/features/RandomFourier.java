package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import java.util.Objects;

/**
 * Random Fourier features (Rahimi and Recht 2007), for stationary kernels.
 *
 * <p>By Bochner's theorem k(x, y) = κ(0)·E[cos ω·(x − y)], with ω drawn from the kernel's spectrum. Sinusoids of a
 * sample of frequencies estimate that mean without bias, with an error that falls as r^(−1/2). One estimate can be
 * negative, though ZZᵀ is always positive semidefinite. Rows are centred on the training mean first, which leaves the
 * kernel as it is and keeps the phases small.
 *
 * <pre>{@code
 * FourierMap map = RandomFourier.of(Kernel.gaussian(1.5), 1024).standardized().seed(7).fit(x);
 * Matrix z = map.transform(x);
 * }</pre>
 *
 * <p>A spec is immutable: each method that sets an option returns a new one.
 */
public final class RandomFourier implements FeatureSpec {
    private final StationaryKernel kernel;
    private final int outputs;
    private final boolean paired;
    private final Frequencies frequencies;
    private final boolean standardized;
    private final long seed;

    private RandomFourier(
            StationaryKernel kernel,
            int outputs,
            boolean paired,
            Frequencies frequencies,
            boolean standardized,
            long seed) {
        this.kernel = Objects.requireNonNull(kernel, "kernel");
        this.outputs = outputs;
        this.paired = paired;
        this.frequencies = Objects.requireNonNull(frequencies, "frequencies");
        this.standardized = standardized;
        this.seed = seed;
    }

    /**
     * Creates a spec in the {@link #paired()} form, with {@link Frequencies#automatic()}.
     *
     * @param kernel the kernel to approximate
     * @param r the exact number of features, from 1 to {@link #MAX_FEATURES}
     * @return the spec
     * @throws IllegalArgumentException if {@code r} is out of range
     */
    public static RandomFourier of(StationaryKernel kernel, int r) {
        Checks.requireCount("features", r, MAX_FEATURES);
        return new RandomFourier(kernel, r, true, Frequencies.automatic(), false, 0);
    }

    /**
     * The default form: √(2κ(0)/r)·(cos ωⱼ·x, sin ωⱼ·x) for r/2 frequencies. An odd r ends with one phase column. For
     * even r, ‖z‖² = κ(0) exactly. With independent ω and κ(0) = 1 the variance is (1 + κ(2δ) − 2κ(δ)²)/r.
     *
     * @return a new spec
     */
    public RandomFourier paired() {
        return new RandomFourier(kernel, outputs, true, frequencies, standardized, seed);
    }

    /**
     * scikit-learn's form: √(2κ(0)/r)·cos(ωⱼ·x + bⱼ) for r frequencies, with each b uniform on [0, 2π). With
     * independent ω and κ(0) = 1 the variance is (1 + κ(2δ)/2 − κ(δ)²)/r.
     *
     * @return a new spec
     */
    public RandomFourier phase() {
        return new RandomFourier(kernel, outputs, false, frequencies, standardized, seed);
    }

    /**
     * Sets how the frequencies are drawn. {@code fit} rejects a construction that does not support the kernel.
     *
     * @param frequencies the default is {@link Frequencies#automatic()}
     * @return a new spec
     */
    public RandomFourier frequencies(Frequencies frequencies) {
        return new RandomFourier(kernel, outputs, paired, frequencies, standardized, seed);
    }

    /**
     * Learns a {@link Scaling} in {@code fit}. Length scales are then in standardized units.
     *
     * @return a new spec
     */
    public RandomFourier standardized() {
        return new RandomFourier(kernel, outputs, paired, frequencies, true, seed);
    }

    /**
     * Sets the seed of the random draws. A seed draws the same numbers on every JDK.
     *
     * @param seed any value; the default is 0
     * @return a new spec
     */
    @Override
    public RandomFourier seed(long seed) {
        return new RandomFourier(kernel, outputs, paired, frequencies, standardized, seed);
    }

    /**
     * Draws the frequencies, and learns the centre, the range and any scaling.
     *
     * @param x n × d finite training values in raw units, with n ≥ 1
     * @return the fitted map
     * @throws IllegalArgumentException if {@code x} is empty, not finite or incompatible with the kernel, or if the
     *     frequency construction does not support the kernel
     */
    @Override
    public FourierMap fit(Matrix x) {
        return fitChecked(x, ColumnSummary.of(x));
    }

    /**
     * Fits to rows that do not fit in memory: the centre, range and scaling come from a summary, and any leverage
     * scores from a sample.
     *
     * @param sample finite rows in raw units, as a {@link RowSample} draws them
     * @param summary the column statistics of all rows
     * @return the fitted map
     * @throws IllegalArgumentException in the cases of {@link #fit(Matrix)}, or if {@code sample} has another width or
     *     more rows than {@code summary}
     */
    @Override
    public FourierMap fit(Matrix sample, ColumnSummary summary) {
        summary.checkSample(sample);
        return fitChecked(sample, summary);
    }

    private FourierMap fitChecked(Matrix sample, ColumnSummary summary) {
        Provenance provenance = Provenance.of(summary, standardized, seed);
        return frequencies.draw(new FourierFit(kernel, provenance, sample, summary, outputs, paired ? outputs / 2 : 0));
    }

    @Override
    public String toString() {
        return outputs + " Fourier features of " + kernel + (paired ? ", paired, " : ", with phases, ") + frequencies
                + (standardized ? ", standardized" : "") + ", seed " + seed;
    }
}
