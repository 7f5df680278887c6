package dev.mercer.model.pca;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.pca.KrylovSubspace.Ritz;

/**
 * Finds the {@code count} leading eigenpairs of a centred kernel matrix by block Krylov iteration, with residuals of at
 * most tolerance·λ + noise, in at most {@code maxPasses} products with the matrix.
 */
public record BlockKrylovSolver(int count, double tolerance, int maxPasses, double noise) {
    /** The maximum number of values in the basis, which with its product then takes 16 GiB. */
    private static final int MAX_VALUES = 1 << 30;
    /** Vectors beyond {@code count}, which widen the gap that sets the rate of convergence. */
    private static final int OVERSAMPLING = 8;
    /** A block is a multiple of this, the widest panel of a product, since fewer vectors would cost nearly the same. */
    private static final int BLOCK_STEP = 32;
    /** The norm of the random part of a start vector, without which a cluster that has no landmark could be missed. */
    private static final double PERTURBATION = 1e-2;

    /** Returns the number of vectors in a block, for {@code count} eigenpairs. */
    public static int getBlockSize(int count) {
        return IntMath.roundUp(count + OVERSAMPLING, BLOCK_STEP);
    }

    /** Throws if the basis for {@code count} eigenpairs of n rows would be too large. */
    public static void checkSize(int n, int count) {
        if ((long) KrylovSubspace.capacity(n, getBlockSize(count)) * n > MAX_VALUES) {
            throw new IllegalArgumentException(count + " exact components of " + n
                    + " rows need too much memory; ask for fewer, or use KernelPca on features");
        }
    }

    /** Iterates from the columns of {@code start}: up to one block of approximate unit eigenvectors. */
    public LeadingEigenpairs solve(KernelEvaluator evaluator, Matrix x, Matrix start, long seed) {
        KernelOperator k = new KernelOperator(evaluator, MatrixView.of(x));
        KrylovSubspace space = new KrylovSubspace(k, x.rows(), getBlockSize(count), noise);
        space.extend(perturb(MatrixView.of(start).transposed().copy(), new RandomStream(seed).split()));
        for (int passes = 1; ; passes++) {
            Parallel.checkInterrupted();
            Ritz ritz = space.ritz();
            double residual = computeMaxResidual(ritz);
            if (residual <= tolerance) {
                return ritz.pairs();
            }
            if (passes == maxPasses || !space.extend(ritz.residuals())) {
                throw new ArithmeticException("exact kernel PCA has a relative residual of " + residual + " after "
                        + passes + " passes, above the tolerance of " + tolerance
                        + "; allow more passes or a larger tolerance");
            }
        }
    }

    /** The largest residual in excess of the noise, relative to its eigenvalue. Normalizes the residuals. */
    private double computeMaxResidual(Ritz ritz) {
        double[] values = ritz.pairs().values();
        double max = 0;
        for (int j = 0; j < Math.min(count, values.length); j++) {
            double residual = KrylovSubspace.normalize(ritz.residuals().rowRange(j, j + 1));
            max = residual <= noise ? max : Math.max(max, (residual - noise) / values[j]);
        }
        return max;
    }

    private static MatrixView perturb(MatrixView vectors, RandomStream random) {
        double range = PERTURBATION * Math.sqrt(12.0 / vectors.columns());
        for (int j = 0; j < vectors.rows(); j++) {
            for (int i = 0; i < vectors.columns(); i++) {
                vectors.set(j, i, vectors.get(j, i) + range * (random.uniform() - 0.5));
            }
        }
        return vectors;
    }
}
