package dev.mercer.model.loss;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.Parallel;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.Cholesky;
import java.util.Arrays;
import java.util.function.IntFunction;

/** The Cholesky factors of an approximation to XᵀDX + 2λI, which precondition a Newton system. Immutable. */
final class HessianFactors {
    /** The relative increase of the diagonal, for each row of the matrix. It exceeds the rounding error. */
    static final double JITTER = 2e-14;

    private final double[] featureMean;
    private final int size;
    private final MatrixView[] factors;

    /**
     * @param grams gives the upper triangle of each matrix of the layout, centred on {@code featureMean}. Several threads
     *     call it at once, and its results are overwritten.
     * @param penaltyCurvatures the diagonal that the penalty adds to H
     */
    HessianFactors(GramLayout layout, double[] featureMean, IntFunction<MatrixView> grams, double[] penaltyCurvatures) {
        this.featureMean = featureMean;
        this.size = featureMean.length + 1;
        this.factors = new MatrixView[layout.coupled() ? 1 : layout.gramCount()];
        Parallel.forEach(
                factors.length,
                4.0 * factors.length * size * size * size,
                () -> index -> factors[index] = factor(
                        layout.coupled() ? assembleHessian(layout, grams) : grams.apply(index), penaltyCurvatures));
    }

    /** The softmax's Hessian is Σ (eⱼ − eₖ)(eⱼ − eₖ)ᵀ ⊗ Xᵀ·diag(2wpⱼpₖ)·X, over the pairs of classes j &lt; k. */
    private MatrixView assembleHessian(GramLayout layout, IntFunction<MatrixView> grams) {
        MatrixView hessian = MatrixView.zeros(layout.scoreCount() * size, layout.scoreCount() * size);
        for (int index = 0; index < layout.gramCount(); index++) {
            int[] pair = layout.getClassPair(index);
            int top = pair[0] * size;
            int left = pair[1] * size;
            MatrixView gram = grams.apply(index);
            gram.mirrorUpper();
            hessian.square(top, top + size).add(1, gram);
            hessian.square(left, left + size).add(1, gram);
            hessian.rowRange(top, top + size).columnRange(left, left + size).add(-1, gram);
        }
        return hessian;
    }

    /** Returns the floating-point operations that the factorization took. */
    double estimateFlops() {
        double order = factors[0].rows();
        return factors.length * order * order * order / 2;
    }

    /** Returns parameters whose rows are U⁻¹s, for the first factor U and standard normal vectors s. */
    MatrixView drawSketch(int rowCount) {
        RandomStream random = new RandomStream(0);
        MatrixView sketch = MatrixView.zeros(rowCount, size);
        Arrays.setAll(sketch.array(), index -> random.normal());
        for (int k = 0; k < rowCount; k++) {
            substituteBackward(factors[0], sketch.array(), sketch.getIndex(k));
        }
        uncentreIntercepts(sketch);
        return sketch;
    }

    /** Returns the approximate solution of H·result = residual. */
    MatrixView solve(MatrixView residual) {
        MatrixView result = MatrixView.of(residual.toMatrix());
        double[] values = result.array();
        int order = factors[0].rows();
        removeCommonShift(result);
        // The factors are for centred features, whose intercept is b + mean·β.
        for (int k = 0; k < result.rows(); k++) {
            OPS.axpy(size - 1, -result.get(k, size - 1), featureMean, 0, values, result.getIndex(k));
        }
        Parallel.forEach(values.length / order, Parallel.FLOPS_PER_ACCESS * values.length * order, () -> k -> {
            substituteForward(factors[k % factors.length], values, k * order);
            substituteBackward(factors[k % factors.length], values, k * order);
        });
        uncentreIntercepts(result);
        removeCommonShift(result);
        return result;
    }

    private void uncentreIntercepts(MatrixView parameters) {
        MatrixView mean = MatrixView.row(featureMean);
        for (int k = 0; k < parameters.rows(); k++) {
            parameters.set(k, size - 1, parameters.get(k, size - 1) - mean.dot(0, parameters, k));
        }
    }

    /** The softmax ignores a shift of all scores, so the optimal parameters sum to 0 over the classes. */
    private static void removeCommonShift(MatrixView parameters) {
        if (parameters.rows() > 1) {
            double[] sum = new double[parameters.columns()];
            for (int k = 0; k < parameters.rows(); k++) {
                MatrixView.row(sum).addToRow(0, 1, parameters, k);
            }
            parameters.addToRows(-1.0 / parameters.rows(), sum);
        }
    }

    /** v ← U⁻ᵀv. For one vector this reads U by rows, where the blocked solver would read it by columns. */
    static void substituteForward(MatrixView u, double[] v, int offset) {
        for (int i = 0; i < u.rows(); i++) {
            v[offset + i] /= u.get(i, i);
            OPS.axpy(u.rows() - i - 1, -v[offset + i], u.array(), u.getIndex(i, i + 1), v, offset + i + 1);
        }
    }

    /** v ← U⁻¹v. */
    static void substituteBackward(MatrixView u, double[] v, int offset) {
        for (int i = u.rows() - 1; i >= 0; i--) {
            v[offset + i] -= OPS.dot(u.rows() - i - 1, u.array(), u.getIndex(i, i + 1), v, offset + i + 1);
            v[offset + i] /= u.get(i, i);
        }
    }

    private MatrixView factor(MatrixView gram, double[] penaltyCurvatures) {
        double jitter = JITTER * gram.rows();
        for (int j = 0; j < gram.rows(); j++) {
            // The intercept of a separated class has neither curvature nor a penalty.
            double shift = j % size == size - 1 ? jitter : penaltyCurvatures[j % size];
            double diagonal = (1 + jitter) * gram.get(j, j) + shift;
            gram.set(j, j, diagonal < Double.MIN_NORMAL ? 1 : diagonal);
        }
        return Cholesky.inPlace(gram)
                .orElseThrow(NewtonIteration::createOverflowException)
                .upper();
    }
}
