package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Float32;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.SumStage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Several maps side by side: z(x) = (√μ₁·z₁(x), …, √μₚ·zₚ(x)), which approximates the kernel Σ μₖ·kₖ(x, y).
 *
 * <p>A block of weight 0 stays among the {@link #blocks()}, but has no columns and is never evaluated. Each block
 * applies its own standardization, so this map's {@link #scaling()} is none. {@link Concatenation} is the spec.
 */
public final class ConcatenatedMap extends FeatureMap {
    /** The most blocks in one map. */
    public static final int MAX_BLOCKS = 512;

    private final List<FeatureMap> blocks;
    private final double[] weights;
    private final List<Part> parts;
    private final Kernel exactKernel;

    /** A block of weight μ above 0, and the first of its columns. */
    private record Part(FeatureMap map, double weight, int first) {
        int end() {
            return first + map.outputs();
        }
    }

    private ConcatenatedMap(List<FeatureMap> blocks, double[] weights, Provenance provenance, List<Part> parts) {
        super(
                provenance,
                new SideBySide(
                        parts, parts.stream().map(part -> part.map().stage()).toList()));
        this.blocks = blocks;
        this.weights = weights;
        this.parts = parts;
        this.exactKernel = parts.stream()
                .map(part -> part.map().exactKernel().withAmplitude(part.weight()))
                .reduce(Kernel::plus)
                .orElseThrow();
    }

    /** These maps, each with a weight of 1. All take rows of the same width. */
    public static ConcatenatedMap of(FeatureMap... blocks) {
        return of(List.of(blocks), DoubleArrays.ones(blocks.length), 0);
    }

    /**
     * The map with these parts. Its training range is the union of the blocks'.
     *
     * @param weights μ: one for each block, none below 0 and at least one above
     * @param seed recorded in the {@link #provenance()}; it draws nothing
     */
    public static ConcatenatedMap of(List<? extends FeatureMap> blocks, double[] weights, long seed) {
        List<FeatureMap> own = List.copyOf(blocks);
        double[] mu = checkedWeights(weights, own.size());
        int inputs = own.get(0).inputs();
        InputRange range = own.get(0).provenance().range();
        List<Part> parts = new ArrayList<>();
        int outputs = 0;
        for (int k = 0; k < mu.length; k++) {
            FeatureMap block = own.get(k);
            Checks.requireSize("block " + k, block.inputs(), inputs, "input columns");
            range = range.union(block.provenance().range());
            if (mu[k] > 0) {
                if (block.outputs() > FeatureSpec.MAX_FEATURES - outputs) {
                    throw new IllegalArgumentException("the blocks up to block " + k + " have too many features; use at"
                            + " most " + FeatureSpec.MAX_FEATURES + " in all");
                }
                parts.add(new Part(block, mu[k], outputs));
                outputs += block.outputs();
            }
        }
        return new ConcatenatedMap(own, mu, new Provenance(Scaling.none(inputs), range, seed), List.copyOf(parts));
    }

    /** The same blocks with these weights μ in place of the present ones. */
    public ConcatenatedMap withWeights(double... weights) {
        return of(blocks, weights, provenance().seed());
    }

    /**
     * The same blocks, weighted so that each has the same variance over the rows of x, and all together a variance of
     * 1: μₖ = 1/(p·vₖ), where vₖ is the mean of ‖zₖ − mean‖². A block that is constant on x gets 0 and does not count
     * in p. If all are constant, each gets 1/p.
     */
    public ConcatenatedMap equalizedOn(Matrix x) {
        return withWeights(ConcatenationWeightSolver.over(blocks, x).equalized());
    }

    /**
     * The same blocks, with the weights μ ≥ 0 that maximize the centred alignment ⟨K_c, yyᵀ⟩/(‖K_c‖·‖yyᵀ‖) of their sum
     * K with the centred target (Cortes, Mohri and Rostamizadeh 2012), scaled so that the features have a total variance
     * of 1. Blocks that add nothing get 0. If no block aligns with y at all, as when y is constant, the weights are
     * those of {@link #equalizedOn}.
     *
     * <p>For r features in all, at most 16,384, it takes O(nr²) time and O(r²) memory, like a ridge fit.
     */
    public ConcatenatedMap alignedWith(Matrix x, double[] y) {
        return alignedWith(x, Matrix.wrap(Checks.finite("y", y), y.length, 1));
    }

    /** As {@link #alignedWith(Matrix, double[])}, with YYᵀ for several targets, such as a 0/1 column for each class. */
    public ConcatenatedMap alignedWith(Matrix x, Matrix y) {
        Checks.requireSize("y", y.rows(), x.rows(), "rows");
        MatrixChecks.requireFiniteNonEmpty("y", y);
        return withWeights(ConcatenationWeightSolver.over(blocks, x).alignedWith(y));
    }

    /** The maps zₖ, in the order of their columns. */
    public List<FeatureMap> blocks() {
        return blocks;
    }

    /** μ, the weight of each block's kernel. */
    public double[] weights() {
        return weights.clone();
    }

    /** Σ μₖ·kₖ, which is stationary if every block of weight above 0 is. */
    @Override
    public Kernel exactKernel() {
        return exactKernel;
    }

    @Override
    public double[] residuals(Matrix x) {
        double[] residuals = super.residuals(x);
        for (Part part : parts) {
            MatrixView.row(residuals).addToRows(part.weight(), part.map().residuals(x));
        }
        return residuals;
    }

    @Override
    Stage fold(double[] beta, double intercept) {
        return foldEach(MatrixView.column(beta), (map, own) -> map.fold(own.array(), 0))
                .plus(new double[] {intercept});
    }

    @Override
    Stage fold(MatrixView b) {
        return foldEach(b, (map, own) -> map.fold(MatrixView.of(own)));
    }

    /** z(x)·B = Σ zₖ(x)·(√μₖ·Bₖ), and each block folds its own term. */
    private Stage foldEach(MatrixView b, BiFunction<FeatureMap, Matrix, Stage> fold) {
        List<Stage> terms = new ArrayList<>();
        for (Part part : parts) {
            Matrix own = b.rowRange(part.first(), part.end()).toMatrix();
            MatrixView.of(own).scale(Math.sqrt(part.weight()));
            terms.add(fold.apply(part.map(), MatrixChecks.requireFiniteNonEmpty("the folded weights", own)));
        }
        return new SumStage(List.copyOf(terms));
    }

    @Override
    double getMinDiagonal() {
        return parts.stream()
                .mapToDouble(part -> part.weight() * part.map().getMinDiagonal())
                .sum();
    }

    @Override
    List<Object> definition() {
        return List.of(parts);
    }

    @Override
    public String toString() {
        return "concatenation of " + blocks + " with weights " + Arrays.toString(weights);
    }

    /** A copy of weights that suit this many blocks. */
    static double[] checkedWeights(double[] weights, int blocks) {
        Checks.requireCount("blocks", blocks, MAX_BLOCKS);
        double[] own = weights.clone();
        Checks.requireSize("weights", own.length, blocks, "values");
        for (int k = 0; k < blocks; k++) {
            Checks.nonNegative("the weight of block " + k, own[k]);
        }
        if (MatrixView.row(own).largestMagnitude() == 0) {
            throw new IllegalArgumentException("every block has a weight of 0; give at least one above 0");
        }
        return own;
    }

    /** Runs a stage for each part. It takes them by index, since an iterator would be an allocation. */
    private record SideBySide(List<Part> parts, List<Stage> stages) implements Stage {
        @Override
        public Optional<Stage> toFloat(double tolerance) {
            return Float32.convertEach(
                            stages, k -> tolerance / Math.sqrt(parts.get(k).weight()))
                    .map(converted -> new SideBySide(parts, converted));
        }

        @Override
        public int outputs() {
            return parts.get(parts.size() - 1).end();
        }

        @Override
        public int widest() {
            return parts.stream().mapToInt(part -> part.map().stage().widest()).reduce(outputs(), Math::max);
        }

        @Override
        public long coefficients() {
            return parts.stream()
                    .mapToLong(part -> part.map().stage().coefficients())
                    .sum();
        }

        @Override
        public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            for (int k = 0; k < parts.size(); k++) {
                Part part = parts.get(k);
                MatrixView z = scratch.push(in.rows(), part.map().outputs());
                stages.get(k).apply(in, z, scratch);
                z.scale(Math.sqrt(part.weight()));
                for (int i = 0; i < in.rows(); i++) {
                    System.arraycopy(z.array(), z.getIndex(i), out.array(), out.getIndex(i, part.first()), z.columns());
                }
                scratch.pop();
            }
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            for (Part part : parts) {
                double[] own = Arrays.copyOfRange(v, part.first(), part.end());
                part.map().stage().addGradient(x, Stage.product(own, Math.sqrt(part.weight())), g);
            }
        }
    }
}
