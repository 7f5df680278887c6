package dev.mercer.features.fourier;

import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Simd.LANES;

import dev.mercer.internal.IntMath;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;

/**
 * Gradient descent with momentum on unit spheres, for the energy Σᵢⱼ wᵢwⱼ·cosh(aᵢ·aⱼ) of {@link RepelledDirectionSampler}. Its gradient
 * with respect to aᵢ is 2wᵢ·Σⱼ wⱼ·sinh(aᵢ·aⱼ)·aⱼ, up to a radial part. The energy is invariant under the {@link CyclicRotationGroup},
 * so the first vector of each orbit represents all g of them, and a step takes 1/g of the time. Vectors are columns, so
 * that every loop runs along the longer dimension.
 */
final class DirectionOptimizer {
    /**
     * The fraction of the energy's quadratic term that the gradient keeps. That term is by far the most curved, and the higher ones
     * lower it too, so this allows longer steps towards nearly the same minimum.
     */
    private static final double QUADRATIC_WEIGHT = 0.15;
    /** Measured: steps begin to overshoot at a rate of about 2.6. */
    private static final double LEARNING_RATE = 2.1;

    private static final double MOMENTUM = 0.65;

    private final CyclicRotationGroup group;
    private final int d;
    private final int n;
    private final double[] norms;
    /** The weight of each column of {@link #images}. */
    private final double[] weights;

    // In turn: the vectors aᵢ, their orbits aⱼ, the wⱼaⱼ, each sinh(aᵢ·aⱼ), and the gradients.
    // Zeros round them up to whole tiles and vectors.
    private final MatrixView a;
    private final Matrix images;
    private final MatrixView weighted;
    private final MatrixView pairs;
    private final MatrixView gradients;

    /** For orbits with these norms ‖a‖ and weights w. */
    DirectionOptimizer(CyclicRotationGroup group, int d, double[] norms, double[] weights) {
        this.group = group;
        this.d = d;
        this.n = norms.length;
        this.norms = norms;
        int width = IntMath.roundUp(n, LANES);
        int imageCount = group.getOrder() * width;
        this.weights = new double[imageCount];
        for (int first = 0; first < imageCount; first += width) {
            System.arraycopy(weights, 0, this.weights, first, n);
        }
        this.a = MatrixView.zeros(d, width);
        this.images = Matrix.zeros(d, imageCount);
        this.weighted = MatrixView.zeros(IntMath.roundUp(d, MR), imageCount);
        this.pairs = MatrixView.zeros(imageCount, width);
        this.gradients = MatrixView.zeros(weighted.rows(), width);
    }

    /** Moves the unit vectors u. The part of a gradient along its u measures the curvature there, and scales the step. */
    void minimizeEnergy(MatrixView u, int steps) {
        MatrixView velocity = MatrixView.zeros(d, n);
        MatrixView buffer = MatrixView.zeros(d, n);
        for (int step = 0; step < steps; step++) {
            MatrixView gradient = computeGradients(u);
            double[] rates = computeColumnDots(gradient, u, buffer);
            Arrays.setAll(rates, i -> LEARNING_RATE / (1 + norms[i] * norms[i] / d) / rates[i]);
            velocity.scale(MOMENTUM);
            velocity.add(-1, scaleColumns(gradient, rates, buffer));
            velocity.add(-1, scaleColumns(u, computeColumnDots(velocity, u, buffer), buffer));
            u.add(1, velocity);
            double[] inverseNorms = computeColumnDots(u, u, buffer);
            Arrays.setAll(inverseNorms, i -> 1 / Math.sqrt(inverseNorms[i]));
            u.scaleColumns(inverseNorms);
        }
    }

    /** The gradient for aᵢ without its factor 2wᵢ: Σⱼ wⱼ·sinh(aᵢ·aⱼ)·aⱼ, over all vectors of all orbits. */
    private MatrixView computeGradients(MatrixView u) {
        scaleColumns(u, norms, a.columnRange(0, n));
        group.expand(a, images);
        scaleColumns(MatrixView.of(images), weights, weighted.rowRange(0, d));
        BlockedGemm.multiply(MatrixView.of(images).transposed(), a, pairs);
        applySinh(pairs.array());
        BlockedGemm.multiply(weighted, pairs, gradients);
        return gradients.rowRange(0, d).columnRange(0, n);
    }

    private static MatrixView scaleColumns(MatrixView columns, double[] factors, MatrixView out) {
        out.copyFrom(columns);
        out.scaleColumns(factors);
        return out;
    }

    /** The dot product of each column of x with the same column of y. */
    private static double[] computeColumnDots(MatrixView x, MatrixView y, MatrixView buffer) {
        buffer.copyFrom(x);
        buffer.multiplyEntries(y);
        double[] sums = new double[x.columns()];
        for (int k = 0; k < x.rows(); k++) {
            MatrixView.row(sums).addToRow(0, 1, buffer, k);
        }
        return sums;
    }

    /** The series of sinh up to t⁹, with its first term weakened. The JIT vectorizes this loop. */
    private static void applySinh(double[] values) {
        for (int p = 0; p < values.length; p++) {
            double t = values[p];
            double s = t * t;
            values[p] =
                    t * (QUADRATIC_WEIGHT + s * (1.0 / 6 + s * (1.0 / 120 + s * (1.0 / 5040 + s * (1.0 / 362_880)))));
        }
    }
}
