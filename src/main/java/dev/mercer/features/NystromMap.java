package dev.mercer.features;

import dev.mercer.features.spi.CompiledMap.Factorization;
import dev.mercer.internal.Checks;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A fitted {@link Nystrom} map: z(x)ᵀ = k(x, L)·R. */
public final class NystromMap extends FeatureMap {
    private final Kernel kernel;
    private final Kernel exactKernel;
    private final Matrix landmarks;
    private final Whitening whitening;
    /** x ↦ k(x, L), with the landmarks in the whitening's order. */
    private final Stage kernelStage;

    private NystromMap(Kernel kernel, Provenance provenance, Matrix landmarks, Whitening whitening, Stage kernelStage) {
        // z(x)ᵀ = k(x, L)·R
        super(provenance, kernelStage.times(whitening.packed()));
        this.kernel = kernel;
        this.exactKernel = provenance.scaling().onRawRows(kernel);
        this.landmarks = landmarks;
        this.whitening = whitening;
        this.kernelStage = kernelStage;
    }

    /** The map with these parts. R has a row for each landmark. */
    public static NystromMap of(Kernel kernel, Provenance provenance, Matrix landmarks, Whitening whitening) {
        Scaling scaling = provenance.scaling();
        Matrix copy = MatrixChecks.requireFiniteNonEmpty("landmarks", landmarks.copy(), scaling.columns());
        Checks.requireSize("R", whitening.packed().rows(), copy.rows(), "rows");
        KernelEvaluator formula = KernelEvaluator.of(scaling.onRawRows(kernel), scaling.columns());
        return new NystromMap(
                kernel, provenance, copy, whitening, formula.createStage(MatrixView.of(whitening.inOrder(copy))));
    }

    /** The kernel as the spec gave it, which sees rows after {@link #scaling()}. */
    public Kernel kernel() {
        return kernel;
    }

    @Override
    public Kernel exactKernel() {
        return exactKernel;
    }

    /** L in raw units and in the order chosen, without those that the normalization dropped. */
    public Matrix landmarks() {
        return landmarks.copy();
    }

    /** R, with the normalization and cut-off that gave it. */
    public Whitening whitening() {
        return whitening;
    }

    /** The normalization that gave R. */
    public Normalization normalization() {
        return whitening.normalization();
    }

    /** The number of directions kept, which is {@link #outputs()}. */
    public int rank() {
        return outputs();
    }

    /**
     * k(x, x) − ‖z(x)‖², the squared length that the row loses: 0 at a landmark, and k(x, x) far from all of them. A
     * difference that rounding leaves below zero is given as 0.
     */
    public double residual(double[] row) {
        double squaredNorm = MatrixView.row(transform(row)).squaredNorm(0);
        return computeResidual(exactKernel.value(row, row), squaredNorm);
    }

    /** The {@link #residual} of each row of x. Z is never held. */
    @Override
    public double[] residuals(Matrix x) {
        double[] residuals = new StageExecutor(inputs(), stage().reduceRows(MatrixView::squaredNorm))
                .run(x)
                .array();
        double[] diagonal = exactKernel.diagonal(x);
        Arrays.setAll(residuals, i -> computeResidual(diagonal[i], residuals[i]));
        return residuals;
    }

    /** The residual, from k(x, x) and ‖z(x)‖². */
    static double computeResidual(double diagonal, double squaredNorm) {
        return Math.max(0, diagonal - squaredNorm);
    }

    /** z(x)·β = k(x, L)·(Rβ). */
    @Override
    Stage fold(double[] beta, double intercept) {
        return kernelStage.dot(whitening.times(MatrixView.column(beta)).array(), intercept);
    }

    @Override
    Stage fold(MatrixView b) {
        return kernelStage.times(PackedMatrix.of(MatrixView.of(whitening.times(b))));
    }

    /** Both factors are in the order of {@link #landmarks()}. */
    @Override
    Optional<Factorization> factorize() {
        Stage kernelStage = KernelEvaluator.of(exactKernel, inputs()).createStage(MatrixView.of(landmarks));
        return Optional.of(new Factorization(kernelStage, MatrixView.of(whitening.matrix())));
    }

    @Override
    List<Object> definition() {
        return List.of(exactKernel, landmarks, whitening.matrix());
    }

    @Override
    public String toString() {
        return "Nyström map of rank " + rank() + " on " + landmarks.rows() + " landmarks, " + normalization()
                + " with cut-off " + whitening.cutoff();
    }
}
