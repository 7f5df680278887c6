package dev.mercer.features;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Several kernels at once: fits each spec, and sets the maps side by side in a {@link ConcatenatedMap}, whose kernel is
 * Σ μₖ·kₖ. Each weight μₖ is 1 unless another choice is made.
 *
 * <p>Each block is fitted with a seed of its own, drawn from this spec's, so that like blocks do not repeat each other.
 * A seed that was set on a block is replaced.
 */
public final class Concatenation implements FeatureSpec {
    private final List<FeatureSpec> blocks;
    private final double[] weights;
    private final boolean equalized;
    private final long seed;

    private Concatenation(List<FeatureSpec> blocks, double[] weights, boolean equalized, long seed) {
        this.blocks = blocks;
        this.weights = ConcatenatedMap.checkedWeights(weights, blocks.size());
        this.equalized = equalized;
        this.seed = seed;
    }

    /** From 1 to {@value ConcatenatedMap#MAX_BLOCKS} blocks, in the order of their columns. */
    public static Concatenation of(FeatureSpec... blocks) {
        return of(List.of(blocks));
    }

    /** As {@link #of(FeatureSpec...)}. */
    public static Concatenation of(List<? extends FeatureSpec> blocks) {
        return new Concatenation(List.copyOf(blocks), DoubleArrays.ones(blocks.size()), false, 0);
    }

    /** The same blocks with these weights μ, in place of any earlier choice: none below 0, and at least one above. */
    public Concatenation weights(double... weights) {
        return new Concatenation(blocks, weights, false, seed);
    }

    /** The same blocks with weights that {@code fit} learns by {@link ConcatenatedMap#equalizedOn}. */
    public Concatenation equalized() {
        return new Concatenation(blocks, weights, true, seed);
    }

    @Override
    public Concatenation seed(long seed) {
        return new Concatenation(blocks, weights, equalized, seed);
    }

    @Override
    public ConcatenatedMap fit(Matrix x) {
        return fit(x, ColumnSummary.of(x));
    }

    @Override
    public ConcatenatedMap fit(Matrix sample, ColumnSummary summary) {
        ConcatenatedMap map = fitBlocks(sample, summary);
        return equalized ? map.equalizedOn(sample) : map;
    }

    /** Fits the blocks, and then weights them by {@link ConcatenatedMap#alignedWith}, in place of any other choice. */
    public ConcatenatedMap fitAligned(Matrix x, double[] y) {
        return fitBlocks(x, ColumnSummary.of(x)).alignedWith(x, y);
    }

    private ConcatenatedMap fitBlocks(Matrix sample, ColumnSummary summary) {
        RandomStream seeds = new RandomStream(seed);
        List<FeatureMap> maps = new ArrayList<>();
        for (FeatureSpec block : blocks) {
            maps.add(block.seed(seeds.nextLong()).fit(sample, summary));
        }
        return ConcatenatedMap.of(maps, weights, seed);
    }

    @Override
    public String toString() {
        return "concatenation of " + blocks + (equalized ? ", equalized" : " with weights " + Arrays.toString(weights))
                + ", seed " + seed;
    }
}
