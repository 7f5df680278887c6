package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.Float32;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;

/**
 * A fitted function from raw rows to several outputs: b + z(x)·B, with B folded into the map. Immutable and thread-safe.
 * A row's outputs are bit-identical alone and in any batch.
 *
 * <pre>{@code
 * MultiPredictor model = Ridge.of(Nystrom.of(Kernel.gaussian(1.5), 256), 1e-3).fit(x, targetMatrix);
 * double[] out = new double[model.outputs()];
 * model.predict(x.row(0), out);
 * }</pre>
 *
 * <p>This is the supertype of the library's multi-output models, and is not for subclassing: a model file accepts only
 * the built-in types.
 */
public abstract class MultiPredictor implements Fitted {
    private final FeatureMap map;
    private final Matrix weights;
    private final double[] intercepts;
    private final RowExecutor executor;

    /**
     * B has a row for each feature, and a column and an intercept for each output.
     *
     * @param targetDeviation sets the tolerance of float32 arithmetic; 0 if it is unknown
     */
    protected MultiPredictor(
            FeatureMap map, Matrix weights, double[] intercepts, InputRange range, double targetDeviation) {
        MatrixChecks.shape("weights", weights, map.outputs(), intercepts.length);
        this.map = map;
        this.weights = MatrixChecks.requireFiniteNonEmpty("weights", weights.copy());
        this.intercepts = Checks.finite("intercepts", intercepts.clone());
        Stage stage = map.fold(MatrixView.of(this.weights)).plus(this.intercepts);
        this.executor =
                new RowExecutor(map.inputs(), stage, range, () -> Float32.PREDICTION_TOLERANCE * targetDeviation);
    }

    @Override
    public final int inputs() {
        return map.inputs();
    }

    /** The number of outputs. */
    public final int outputs() {
        return intercepts.length;
    }

    /**
     * Predicts one row.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @return a new array of {@link #outputs()} values
     * @throws IllegalArgumentException if {@code row} has another length or a non-finite value
     */
    public final double[] predict(double[] row) {
        double[] out = new double[outputs()];
        predict(row, out);
        return out;
    }

    /**
     * Predicts one row into an existing array. Once warm it allocates nothing and takes no lock.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @param out {@link #outputs()} values to overwrite; not {@code row} itself
     * @throws IllegalArgumentException if either array has another length, they are the same array, or {@code row} has
     *     a non-finite value
     */
    public final void predict(double[] row, double[] out) {
        executor.computeOutputs(row, out, null);
    }

    /**
     * Predicts one row in the caller's scratch memory. It allocates nothing and takes no lock.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @param out {@link #outputs()} values to overwrite; not {@code row} itself
     * @param workspace from {@link #newWorkspace()}, in use by no other thread
     * @throws IllegalArgumentException if either array has another length, they are the same array, or {@code row} has
     *     a non-finite value
     */
    public final void predict(double[] row, double[] out, Workspace workspace) {
        executor.computeOutputs(row, out, workspace.scratch);
    }

    /**
     * Predicts a batch, on several threads if it is large.
     *
     * @param x n × {@link #inputs()} finite values in raw units, with n ≥ 1
     * @return a new n × {@link #outputs()} matrix
     * @throws IllegalArgumentException if {@code x} is empty, or has another width or a non-finite value
     */
    public final Matrix predict(Matrix x) {
        return executor.run(x);
    }

    /**
     * Finds the largest output for one row. Once warm it allocates nothing and takes no lock.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @return an index from 0 to {@code outputs() - 1}, the lowest on a tie
     * @throws IllegalArgumentException if {@code row} has another length or a non-finite value
     */
    public final int indexOfLargest(double[] row) {
        return executor.computeArgmax(row, null);
    }

    /**
     * Finds the largest output for one row, in the caller's scratch memory. It allocates nothing and takes no lock.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @param workspace from {@link #newWorkspace()}, in use by no other thread
     * @return an index from 0 to {@code outputs() - 1}, the lowest on a tie
     * @throws IllegalArgumentException if {@code row} has another length or a non-finite value
     */
    public final int indexOfLargest(double[] row, Workspace workspace) {
        return executor.computeArgmax(row, workspace.scratch);
    }

    /**
     * Finds the largest output for each row of a batch.
     *
     * @param x n × {@link #inputs()} finite values in raw units, with n ≥ 1
     * @return n indices from 0 to {@code outputs() - 1}, the lowest on a tie
     * @throws IllegalArgumentException if {@code x} is empty, or has another width or a non-finite value
     */
    public final int[] indexOfLargest(Matrix x) {
        return toIndices(createArgmaxExecutor(executor).run(x));
    }

    /** As {@link #predict(double[])}, for float32 input: see {@link #usesFloat32()}. */
    public final double[] predict(float[] row) {
        double[] out = new double[outputs()];
        predict(row, out);
        return out;
    }

    /** As {@link #predict(double[], double[])}, for float32 input: see {@link #usesFloat32()}. */
    public final void predict(float[] row, double[] out) {
        executor.computeOutputs(row, out, null);
    }

    /** As {@link #predict(double[], double[], Workspace)}, for float32 input: see {@link #usesFloat32()}. */
    public final void predict(float[] row, double[] out, Workspace workspace) {
        executor.computeOutputs(row, out, workspace.scratch);
    }

    /** As {@link #predict(Matrix)}, for float32 input: see {@link #usesFloat32()}. */
    public final Matrix predict(FloatMatrix x) {
        return executor.getFloatExecutor().run(x);
    }

    /** As {@link #indexOfLargest(double[])}, for float32 input: see {@link #usesFloat32()}. */
    public final int indexOfLargest(float[] row) {
        return executor.computeArgmax(row, null);
    }

    /** As {@link #indexOfLargest(double[], Workspace)}, for float32 input: see {@link #usesFloat32()}. */
    public final int indexOfLargest(float[] row, Workspace workspace) {
        return executor.computeArgmax(row, workspace.scratch);
    }

    /** As {@link #indexOfLargest(Matrix)}, for float32 input: see {@link #usesFloat32()}. */
    public final int[] indexOfLargest(FloatMatrix x) {
        return toIndices(createArgmaxExecutor(executor.getFloatExecutor()).run(x));
    }

    /**
     * Tells whether {@code float} input is computed in float32. If a rounding bound cannot show every output to stay
     * within 1e-3 of its target's standard deviation (of 1, for a logit) of the double result, it is computed in double instead.
     */
    public final boolean usesFloat32() {
        return executor.usesFloat32();
    }

    /**
     * Evaluates synthetic rows on this thread until the JIT compiler has compiled the single-row path, so that the
     * first real row is as fast as the rest. That takes a second or two in a fresh JVM, and a fraction of one for a
     * later model. It returns after ten seconds at the latest, and at once if the thread is interrupted.
     */
    public final void warmUp() {
        double[] out = new double[outputs()];
        executor.warmUp(
                (row, workspace) -> {
                    predict(row, out);
                    predict(row, out, workspace);
                    indexOfLargest(row);
                    indexOfLargest(row, workspace);
                },
                (row, workspace) -> {
                    predict(row, out);
                    predict(row, out, workspace);
                    indexOfLargest(row);
                    indexOfLargest(row, workspace);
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

    /** The map z. */
    public final FeatureMap map() {
        return map;
    }

    /** B, with a row for each feature and a column for each output. */
    public final Matrix weights() {
        return weights.copy();
    }

    /** The intercept of each output. */
    public final double[] intercepts() {
        return intercepts.clone();
    }

    /** The range of the rows that the weights were fitted on. */
    public final InputRange range() {
        return executor.getRange();
    }

    private StageExecutor createArgmaxExecutor(StageExecutor scores) {
        return new StageExecutor(
                inputs(),
                scores.stage().reduceRows((z, i) -> DoubleArrays.argmax(z.array(), z.getIndex(i), outputs())));
    }

    private static int[] toIndices(Matrix column) {
        return Arrays.stream(column.array()).mapToInt(index -> (int) index).toArray();
    }
}
