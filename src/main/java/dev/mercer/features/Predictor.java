package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.Float32;
import dev.mercer.pipeline.Stage;

/**
 * A fitted function from raw rows to one number: an intercept plus a weighted sum of features. Immutable and
 * thread-safe. Once warm, a single row allocates nothing and takes no lock, and its prediction is bit-identical to
 * that in a batch.
 *
 * <pre>{@code
 * Predictor model = Ridge.of(Nystrom.of(Kernel.gaussian(1.5), 256), 1e-3).fit(x, y);
 * model.warmUp();
 * double prediction = model.predict(x.row(0));
 * }</pre>
 *
 * <p>This is the supertype of the library's single-output models, and is not for subclassing: a model file accepts only
 * the built-in types.
 */
public abstract class Predictor implements Fitted {
    private final RowExecutor executor;
    private final double[] weights;
    private final double intercept;

    /**
     * b + z(x)·β. The weights are folded into the map, so that a row costs O(rd) and z(x) is never formed.
     *
     * @param targetDeviation sets the tolerance of float32 arithmetic; 0 if it is unknown
     */
    protected Predictor(FeatureMap map, double[] weights, double intercept, InputRange range, double targetDeviation) {
        this(
                map.inputs(),
                map.fold(copyWeights(weights, map.outputs()), intercept),
                weights,
                intercept,
                range,
                targetDeviation);
    }

    /** b + Σ αᵢ·k(x, pᵢ), over the rows p of {@code points}. */
    protected Predictor(
            Kernel kernel,
            Matrix points,
            double[] weights,
            double intercept,
            InputRange range,
            double targetDeviation) {
        this(
                PointChecks.requireValid(points).columns(),
                KernelEvaluator.of(kernel, points.columns())
                        .createStage(MatrixView.of(points))
                        .dot(copyWeights(weights, points.rows()), intercept),
                weights,
                intercept,
                range,
                targetDeviation);
    }

    private Predictor(
            int inputs, Stage stage, double[] weights, double intercept, InputRange range, double targetDeviation) {
        this.executor = new RowExecutor(inputs, stage, range, () -> Float32.PREDICTION_TOLERANCE * targetDeviation);
        this.weights = weights.clone();
        this.intercept = Checks.finite("the intercept", intercept);
    }

    @Override
    public final int inputs() {
        return executor.inputs();
    }

    /**
     * Predicts one row.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @return the prediction
     * @throws IllegalArgumentException if {@code row} has another length or a non-finite value
     */
    public final double predict(double[] row) {
        return executor.computeScalar(row, null);
    }

    /**
     * Predicts one row that is stored within a larger array.
     *
     * @param buffer holds {@link #inputs()} finite values, in raw units, from {@code offset} on
     * @param offset from 0 to {@code buffer.length - inputs()}
     * @return the prediction
     * @throws IllegalArgumentException if {@code offset} is out of range, or the row has a non-finite value
     */
    public final double predict(double[] buffer, int offset) {
        return executor.computeScalar(buffer, offset, null);
    }

    /**
     * Predicts one row in the caller's scratch memory.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @param workspace from {@link #newWorkspace()}, in use by no other thread
     * @return the prediction
     * @throws IllegalArgumentException if {@code row} has another length or a non-finite value
     */
    public final double predict(double[] row, Workspace workspace) {
        return executor.computeScalar(row, workspace.scratch);
    }

    /**
     * Predicts one row that is stored within a larger array, in the caller's scratch memory.
     *
     * @param buffer holds {@link #inputs()} finite values, in raw units, from {@code offset} on
     * @param offset from 0 to {@code buffer.length - inputs()}
     * @param workspace from {@link #newWorkspace()}, in use by no other thread
     * @return the prediction
     * @throws IllegalArgumentException if {@code offset} is out of range, or the row has a non-finite value
     */
    public final double predict(double[] buffer, int offset, Workspace workspace) {
        return executor.computeScalar(buffer, offset, workspace.scratch);
    }

    /**
     * Predicts a batch, on several threads if it is large.
     *
     * @param x n × {@link #inputs()} finite values in raw units, with n ≥ 1
     * @return a new array of n predictions
     * @throws IllegalArgumentException if {@code x} is empty, or has another width or a non-finite value
     */
    public final double[] predict(Matrix x) {
        return executor.run(x).array();
    }

    /** As {@link #predict(double[])}, for float32 input: see {@link #usesFloat32()}. */
    public final double predict(float[] row) {
        return executor.computeScalar(row, null);
    }

    /** As {@link #predict(double[], int)}, for float32 input: see {@link #usesFloat32()}. */
    public final double predict(float[] buffer, int offset) {
        return executor.computeScalar(buffer, offset, null);
    }

    /** As {@link #predict(double[], Workspace)}, for float32 input: see {@link #usesFloat32()}. */
    public final double predict(float[] row, Workspace workspace) {
        return executor.computeScalar(row, workspace.scratch);
    }

    /** As {@link #predict(double[], int, Workspace)}, for float32 input: see {@link #usesFloat32()}. */
    public final double predict(float[] buffer, int offset, Workspace workspace) {
        return executor.computeScalar(buffer, offset, workspace.scratch);
    }

    /** As {@link #predict(Matrix)}, for float32 input: see {@link #usesFloat32()}. */
    public final double[] predict(FloatMatrix x) {
        return executor.getFloatExecutor().run(x).array();
    }

    /**
     * Tells whether {@code float} input is computed in float32. If a rounding bound cannot show a prediction to stay
     * within 1e-3 of the target's standard deviation of the double result, it is computed in double instead.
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
        executor.warmUp(
                (row, workspace) -> {
                    predict(row, 0);
                    predict(row, workspace);
                    predict(row, 0, workspace);
                    predict(row);
                },
                (row, workspace) -> {
                    predict(row, 0);
                    predict(row, workspace);
                    predict(row, 0, workspace);
                    predict(row);
                });
    }

    /**
     * The derivative of the prediction with respect to each raw input, by the chain rule. It allocates, and its cost
     * grows as a prediction's does.
     *
     * <p>At a kink, a term counts with the mean of its two one-sided slopes, which is 0: that is a Matérn ½ kernel at a
     * landmark, and a Laplacian kernel in each column where the row equals a landmark. A normalized kernel or map has a
     * slope of 0 where the length is 0. A user's own function is not analytic here: it gets central differences, 2d
     * calls for each landmark, with a step of 1e-6 times the landmarks' range in the column.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @return a new array of {@link #inputs()} partial derivatives
     * @throws IllegalArgumentException if {@code row} has another length or a non-finite value, or a derivative
     *     overflows
     */
    public final double[] gradient(double[] row) {
        return executor.computeGradient(row);
    }

    /**
     * Allocates scratch memory for single rows, so that a thread need not borrow it from the shared pool.
     *
     * @return a new workspace, for one thread at a time
     */
    public final Workspace newWorkspace() {
        return executor.createWorkspace();
    }

    /** A copy of the weights: one for each feature of the map, or for each point of an exact kernel model. */
    public final double[] weights() {
        return weights.clone();
    }

    /** The intercept b. */
    public final double intercept() {
        return intercept;
    }

    /** The range of the rows that the weights were fitted on. {@code range().contains(row)} guards a prediction. */
    public final InputRange range() {
        return executor.getRange();
    }

    /** Keeps a string that most models never use out of the class of {@code predict}: see {@link RowExecutor}. */
    private static final class PointChecks {
        static Matrix requireValid(Matrix points) {
            return MatrixChecks.requireFiniteNonEmpty("points", points);
        }
    }

    private static double[] copyWeights(double[] weights, int count) {
        Checks.requireSize("weights", weights.length, count, "values");
        return Checks.finite("weights", weights.clone());
    }
}
