package dev.mercer.features;

import dev.mercer.features.spi.CompiledMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Float32;
import dev.mercer.pipeline.Stage;
import java.util.List;
import java.util.Optional;

/**
 * A fitted map z from raw rows to features, with z(x)·z(y) ≈ k(x, y). Immutable and thread-safe.
 *
 * <pre>{@code
 * FeatureMap map = Nystrom.of(Kernel.gaussian(1.5), 256).fit(x);
 * Matrix z = map.transform(x);
 * double[] features = map.transform(x.row(0));
 * }</pre>
 *
 * <p>A row's features are bit-identical alone and in any batch. Two maps are equal when they compute their features
 * from the same numbers, whatever seed or rows those came from. Only this library defines subclasses.
 */
public abstract class FeatureMap implements Fitted {
    static {
        CompiledMap.registerAccessor(object -> {
            FeatureMap map = (FeatureMap) object;
            return new CompiledMap(map.stage(), map::fold, map::factorize);
        });
    }

    private final Provenance provenance;
    private final RowExecutor executor;

    FeatureMap(Provenance provenance, Stage features) {
        this.provenance = provenance;
        this.executor = new RowExecutor(
                provenance.scaling().columns(),
                features,
                provenance.range(),
                () -> Float32.FEATURE_TOLERANCE * Math.sqrt(getMinDiagonal()));
    }

    @Override
    public final int inputs() {
        return executor.inputs();
    }

    /** r, the number of features. */
    public final int outputs() {
        return executor.stage().outputs();
    }

    /** The kernel that this map approximates, on raw rows: any standardization is part of it. */
    public abstract Kernel exactKernel();

    /** The scaling, training range and seed. */
    public final Provenance provenance() {
        return provenance;
    }

    /** The standardization that the map applies to each row, which is {@link Scaling#none} unless it was asked for. */
    public final Scaling scaling() {
        return provenance.scaling();
    }

    /**
     * Computes the features of a batch, on several threads if it is large.
     *
     * @param x n × {@link #inputs()} finite values in raw units, with n ≥ 1
     * @return a new n × {@link #outputs()} matrix Z
     * @throws IllegalArgumentException if {@code x} is empty, or has another width or a non-finite value
     */
    public final Matrix transform(Matrix x) {
        return executor.run(x);
    }

    /**
     * Computes the features of a batch into an existing matrix.
     *
     * @param x n × {@link #inputs()} finite values in raw units, with n ≥ 1
     * @param out n × {@link #outputs()} values to overwrite
     * @throws IllegalArgumentException if {@code x} is empty, or has another width or a non-finite value, or if
     *     {@code out} has another shape or overlaps {@code x}
     */
    public final void transform(Matrix x, Matrix out) {
        executor.run(x, out);
    }

    /**
     * Computes the features of one row.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @return a new array of {@link #outputs()} values
     * @throws IllegalArgumentException if {@code row} has another length or a non-finite value
     */
    public final double[] transform(double[] row) {
        double[] out = new double[outputs()];
        transform(row, out);
        return out;
    }

    /**
     * Computes the features of one row into an existing array. Once warm it allocates nothing and takes no lock.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @param out {@link #outputs()} values to overwrite; not {@code row} itself
     * @throws IllegalArgumentException if either array has another length, they are the same array, or {@code row} has
     *     a non-finite value
     */
    public final void transform(double[] row, double[] out) {
        executor.computeOutputs(row, out, null);
    }

    /**
     * Computes the features of one row in the caller's scratch memory. It allocates nothing and takes no lock.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @param out {@link #outputs()} values to overwrite; not {@code row} itself
     * @param workspace from {@link #newWorkspace()}, in use by no other thread
     * @throws IllegalArgumentException if either array has another length, they are the same array, or {@code row} has
     *     a non-finite value
     */
    public final void transform(double[] row, double[] out, Workspace workspace) {
        executor.computeOutputs(row, out, workspace.scratch);
    }

    /** As {@link #transform(Matrix)}, for float32 input: see {@link #usesFloat32()}. */
    public final FloatMatrix transform(FloatMatrix x) {
        return executor.getFloatOutputExecutor().runToFloats(x);
    }

    /** As {@link #transform(Matrix, Matrix)}, for float32 input: see {@link #usesFloat32()}. */
    public final void transform(FloatMatrix x, FloatMatrix out) {
        executor.getFloatOutputExecutor().runToFloats(x, out);
    }

    /** As {@link #transform(double[])}, for float32 input: see {@link #usesFloat32()}. */
    public final float[] transform(float[] row) {
        float[] out = new float[outputs()];
        transform(row, out);
        return out;
    }

    /** As {@link #transform(double[], double[])}, for float32 input: see {@link #usesFloat32()}. */
    public final void transform(float[] row, float[] out) {
        executor.computeOutputs(row, out, null);
    }

    /** As {@link #transform(double[], double[], Workspace)}, for float32 input: see {@link #usesFloat32()}. */
    public final void transform(float[] row, float[] out, Workspace workspace) {
        executor.computeOutputs(row, out, workspace.scratch);
    }

    /**
     * Tells whether {@code float} input is computed in float32. If a rounding bound cannot show every feature to stay
     * within 1e-4·√k(x, x) of the double result, it is computed in double instead.
     */
    public final boolean usesFloat32() {
        return executor.usesFloat32();
    }

    /**
     * For each row, the part of k(x, x) that the map is known to leave out: the {@link NystromMap#residual residual} of
     * its Nyström parts. Random features are unbiased, and give 0.
     *
     * @param x n × {@link #inputs()} finite values in raw units, with n ≥ 1
     * @return n values, each 0 or more
     * @throws IllegalArgumentException if {@code x} is empty, or has another width or a non-finite value
     */
    public double[] residuals(Matrix x) {
        executor.checkRows(x);
        return new double[x.rows()];
    }

    /**
     * Evaluates synthetic rows on this thread until the JIT compiler has compiled the single-row path, so that the
     * first real row is as fast as the rest. That takes a second or two in a fresh JVM, and a fraction of one for a
     * later map. It returns after ten seconds at the latest, and at once if the thread is interrupted.
     */
    public final void warmUp() {
        double[] out = new double[outputs()];
        float[] floatOut = new float[outputs()];
        executor.warmUp(
                (row, workspace) -> {
                    transform(row, out, workspace);
                    transform(row, out);
                },
                (row, workspace) -> {
                    transform(row, floatOut, workspace);
                    transform(row, floatOut);
                });
    }

    /**
     * Allocates scratch memory for single rows, so that a thread need not borrow it from the shared pool.
     *
     * @return a new workspace, for one thread at a time
     */
    public final Workspace newWorkspace() {
        return executor.createWorkspace();
    }

    @Override
    public final boolean equals(Object other) {
        return this == other
                || (other instanceof FeatureMap that && definition().equals(that.definition()));
    }

    @Override
    public final int hashCode() {
        return definition().hashCode();
    }

    /** The stage from raw rows to features. */
    final Stage stage() {
        return executor.stage();
    }

    /** The stage x ↦ intercept + z(x)·β, with β folded into the map where that saves work. It may keep β. */
    Stage fold(double[] beta, double intercept) {
        return stage().dot(beta, intercept);
    }

    /** The stage x ↦ z(x)·B, with B folded into the map where that saves work. */
    Stage fold(MatrixView b) {
        return stage().times(PackedMatrix.of(b));
    }

    /** A lower bound on k(x, x) over all rows, which sets the tolerance of float32 features. */
    double getMinDiagonal() {
        double[] origin = new double[inputs()];
        return exactKernel() instanceof StationaryKernel kernel ? kernel.value(origin, origin) : 0;
    }

    /** All that decides the features, as values that compare by content. */
    abstract List<Object> definition();

    /** The factors c and R, if z(x) = c(x)·R. */
    Optional<CompiledMap.Factorization> factorize() {
        return Optional.empty();
    }
}
