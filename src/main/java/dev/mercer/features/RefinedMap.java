package dev.mercer.features;

import dev.mercer.features.spi.CompiledMap.Factorization;
import dev.mercer.internal.Checks;
import dev.mercer.internal.HeapChecks;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.kernel.formula.EmbeddedKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A Nyström map on a learned embedding of the rows, beside additive features: z(x) = (nystrom(v(x)), a(x)).
 *
 * <p>The embedding v is the first p outputs of a {@link PiecewiseLinear} function, where p is the input width of the
 * Nyström map, and the additive features a are its other outputs. Beyond the first or last knot of a column, v continues
 * along the chord between those two knots, so that distant rows are far from the landmarks, and a is constant. The
 * features are therefore bounded. At a knot, a gradient is the mean of the slopes on both sides.
 *
 * <pre>{@code
 * if (model.map() instanceof RefinedMap map) {
 *     double[] knots = map.piecewiseLinear().knots()[0];
 *     Matrix landmarks = map.nystrom().landmarks(); // in the coordinates of the embedding
 * }
 * }</pre>
 */
public final class RefinedMap extends FeatureMap {
    private final PiecewiseLinear piecewiseLinear;
    private final NystromMap nystrom;
    /** x ↦ (v(x), a(x)). */
    private final Stage interpolation;

    private final Kernel exactKernel;

    private RefinedMap(
            Provenance provenance, PiecewiseLinear piecewiseLinear, NystromMap nystrom, Stage interpolation) {
        super(provenance, new SplitStage(interpolation, nystrom.inputs(), nystrom.stage(), false));
        this.piecewiseLinear = piecewiseLinear;
        this.nystrom = nystrom;
        this.interpolation = interpolation;
        int p = nystrom.inputs();
        int q = piecewiseLinear.outputs();
        Kernel kernel = nystrom.exactKernel().onColumns(IntStream.range(0, p).toArray());
        if (q > p) {
            kernel = kernel.plus(Kernel.linear().onColumns(IntStream.range(p, q).toArray()));
        }
        exactKernel = Kernel.of(new EmbeddedKernel(inputs(), interpolation, kernel, List.of(piecewiseLinear, kernel)));
    }

    /**
     * The map with these parts.
     *
     * @param provenance for rows of d columns, with {@link Scaling#none}, because the knots are in raw units
     * @param transform from d columns to q ≥ p outputs: the embedding, and then the additive features
     * @param nystrom a map of a stationary kernel, on rows of p columns
     * @return the map, which has q − p more features than {@code nystrom}
     * @throws IllegalArgumentException if the widths do not match, {@code provenance} has a scaling, or the kernel is
     *     not stationary
     */
    public static RefinedMap of(Provenance provenance, PiecewiseLinear transform, NystromMap nystrom) {
        Checks.requireSize("transform", transform.inputs(), provenance.scaling().columns(), "input columns");
        int p = nystrom.inputs();
        Checks.requireInRange(
                "the number of outputs of transform",
                transform.outputs(),
                p,
                p + FeatureSpec.MAX_FEATURES - nystrom.outputs());
        if (!provenance.scaling().equals(Scaling.none(transform.inputs()))) {
            throw new IllegalArgumentException("provenance has a scaling with " + provenance.scaling()
                    + "; it must be Scaling.none, because the knots are in raw units");
        }
        if (!(nystrom.exactKernel() instanceof StationaryKernel)) {
            throw new IllegalArgumentException(
                    "nystrom has the kernel " + nystrom.kernel() + "; it must be stationary");
        }
        Stage interpolation = new InterpolationStage(transform.getGrid(), MatrixView.of(transform.values()), p);
        return new RefinedMap(provenance, transform, nystrom, interpolation);
    }

    /** The function x ↦ (v(x), a(x)). */
    public PiecewiseLinear piecewiseLinear() {
        return piecewiseLinear;
    }

    /** The map that is applied to the embedding v(x). Its landmarks are points of the embedding, not raw rows. */
    public NystromMap nystrom() {
        return nystrom;
    }

    /** k(v(x), v(y)) + a(x)·a(y), for the kernel k of {@link #nystrom()}. Its kind is {@code FUNCTION}. */
    @Override
    public Kernel exactKernel() {
        return exactKernel;
    }

    /** The {@link NystromMap#residual residual} of each row's embedding. The additive features are exact. */
    @Override
    public double[] residuals(Matrix x) {
        Matrix outputs = new StageExecutor(inputs(), interpolation).run(x);
        return nystrom.residuals(
                MatrixView.of(outputs).columnRange(0, nystrom.inputs()).toMatrix());
    }

    @Override
    Stage fold(double[] beta, double intercept) {
        return foldAdditive(MatrixView.column(beta), nystrom.fold(Arrays.copyOf(beta, nystrom.outputs()), intercept));
    }

    @Override
    Stage fold(MatrixView b) {
        return foldAdditive(b, nystrom.fold(b.rowRange(0, nystrom.outputs())));
    }

    /** c(x) = (k(v(x), L), a(x)), and R is block diagonal, with the identity for a. */
    @Override
    Optional<Factorization> factorize() {
        Factorization inner = nystrom.factorize().orElseThrow();
        int landmarkCount = inner.whitening().rows();
        int rank = nystrom.outputs();
        MatrixView r = MatrixView.zeros(landmarkCount + outputs() - rank, outputs());
        r.rowRange(0, landmarkCount).columnRange(0, rank).copyFrom(inner.whitening());
        r.rowRange(landmarkCount, r.rows()).columnRange(rank, outputs()).addToDiagonal(1);
        return Optional.of(
                new Factorization(new SplitStage(interpolation, nystrom.inputs(), inner.kernelStage(), false), r));
    }

    @Override
    double getMinDiagonal() {
        return nystrom.getMinDiagonal();
    }

    @Override
    List<Object> definition() {
        return List.of(piecewiseLinear, nystrom);
    }

    @Override
    public String toString() {
        return "refined map with " + piecewiseLinear.getGrid().getKnotCount() + " knots, " + nystrom.inputs()
                + " embedding columns and " + (outputs() - nystrom.outputs()) + " additive features, on a " + nystrom;
    }

    /** a(x)·B is piecewise linear on the same knots, so its values replace those of a in the table. */
    private Stage foldAdditive(MatrixView b, Stage foldedNystrom) {
        int p = nystrom.inputs();
        if (outputs() == nystrom.outputs()) {
            return interpolation.then(foldedNystrom);
        }
        MatrixView values = MatrixView.of(piecewiseLinear.values());
        HeapChecks.checkMatrices("the folded weights", 3, values.rows(), p + b.columns(), "use fewer knots or targets");
        Matrix folded = Matrix.zeros(values.rows(), p + b.columns());
        MatrixView table = MatrixView.of(folded);
        table.columnRange(0, p).copyFrom(values.columnRange(0, p));
        table.columnRange(p, table.columns())
                .copyFrom(BlockedGemm.times(
                        values.columnRange(p, values.columns()), b.rowRange(nystrom.outputs(), outputs())));
        MatrixChecks.finite("the folded weights", folded);
        return new SplitStage(new InterpolationStage(piecewiseLinear.getGrid(), table, p), p, foldedNystrom, true);
    }

    /** Splits the interpolation into (v, a), and computes inner(v) + a if {@code summed}, or else (inner(v), a). */
    private record SplitStage(Stage interpolation, int embeddingWidth, Stage inner, boolean summed) implements Stage {
        @Override
        public Optional<Stage> toFloat(double tolerance) {
            return inner.toFloat(tolerance).map(stage -> new SplitStage(interpolation, embeddingWidth, stage, summed));
        }

        @Override
        public int outputs() {
            return inner.outputs() + (summed ? 0 : interpolation.outputs() - embeddingWidth);
        }

        @Override
        public int widest() {
            return Math.max(outputs(), Math.max(interpolation.widest(), inner.widest()));
        }

        @Override
        public long coefficients() {
            return interpolation.coefficients() + inner.coefficients();
        }

        @Override
        public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            MatrixView both = scratch.push(in.rows(), interpolation.outputs());
            interpolation.apply(in, both, scratch);
            MatrixView embedding = scratch.push(in.rows(), embeddingWidth);
            copyColumns(both, 0, embedding, 0, embeddingWidth);
            int additiveWidth = both.columns() - embeddingWidth;
            if (summed) {
                inner.apply(embedding, out, scratch);
                for (int i = 0; i < in.rows(); i++) {
                    for (int k = 0; k < additiveWidth; k++) {
                        out.set(i, k, MatrixChecks.noOverflow(out.get(i, k) + both.get(i, embeddingWidth + k)));
                    }
                }
            } else {
                MatrixView features = scratch.push(in.rows(), inner.outputs());
                inner.apply(embedding, features, scratch);
                copyColumns(features, 0, out, 0, features.columns());
                copyColumns(both, embeddingWidth, out, features.columns(), additiveWidth);
                scratch.pop();
            }
            scratch.pop();
            scratch.pop();
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            double[] embedding = Arrays.copyOf(interpolation.apply(x), embeddingWidth);
            double[] slopes = new double[embeddingWidth];
            inner.addGradient(embedding, Arrays.copyOf(v, inner.outputs()), slopes);
            double[] both = Arrays.copyOf(slopes, interpolation.outputs());
            System.arraycopy(v, summed ? 0 : inner.outputs(), both, embeddingWidth, both.length - embeddingWidth);
            interpolation.addGradient(x, both, g);
        }

        private static void copyColumns(MatrixView source, int from, MatrixView target, int to, int count) {
            for (int i = 0; i < source.rows(); i++) {
                System.arraycopy(
                        source.array(), source.getIndex(i, from), target.array(), target.getIndex(i, to), count);
            }
        }
    }
}
