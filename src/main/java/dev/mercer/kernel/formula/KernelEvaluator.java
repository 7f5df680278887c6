package dev.mercer.kernel.formula;

import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import java.util.List;

/** A kernel's expression, resolved for rows of one width. Immutable; it takes its arguments as finite. */
public interface KernelEvaluator {
    /**
     * Resolves the kernel for rows of this width.
     *
     * @throws IllegalArgumentException if the kernel's columns or length scales do not fit the width
     */
    static KernelEvaluator of(Kernel kernel, int inputs) {
        return KernelCompiler.resolve(kernel, AffineColumnTransform.raw(inputs));
    }

    /** k(x, y). */
    double value(double[] x, double[] y);

    /** The stage x ↦ (k(x, p₁), …, k(x, pₘ)), for the rows p of {@code points}, which it copies. */
    Stage createStage(MatrixView points);

    /** Overwrites the single column of {@code out} with k(x, x). Only a user's function makes it allocate. */
    void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch);

    /** k(x, x) for one row, with the bits of {@link #computeDiagonal(MatrixView, MatrixView, ScratchStack)}. */
    default double computeDiagonal(double[] x) {
        double[] diagonal = new double[1];
        computeDiagonal(MatrixView.row(x), MatrixView.row(diagonal), new ScratchStack());
        return MatrixChecks.noOverflow(diagonal[0]);
    }

    /**
     * Adds to g the gradient of weight·k(x, x), which is 0 for a constant diagonal. The points set the step of the finite
     * differences of a user's function.
     */
    default void addDiagonalGradient(double[] x, double weight, MatrixView points, double[] g) {}

    /** The evaluators that this one combines. */
    default List<KernelEvaluator> getOperands() {
        return List.of();
    }

    /** Rejects training rows that leave the kernel's domain, given the minimum of each column. */
    default void checkDomain(double[] minima) {
        for (KernelEvaluator operand : getOperands()) {
            operand.checkDomain(minima);
        }
    }

    /** Rejects points among which rounding would hide a column from this kernel. */
    default void checkColumnPrecision(MatrixView points) {
        for (KernelEvaluator operand : getOperands()) {
            operand.checkColumnPrecision(points);
        }
    }

    /**
     * The formula for {@link RankCheck}, with the columns of each polynomial term centred and scaled on these points.
     * It equals this one if no column needs that.
     */
    default KernelEvaluator equilibrate(MatrixView points) {
        return this;
    }

    /** The spectrum, which only the formula of a stationary kernel has. */
    default Spectrum spectrum() {
        throw new IllegalStateException("the kernel is not stationary");
    }
}
