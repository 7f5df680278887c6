package dev.mercer.evaluation.refinement;

import static dev.mercer.simd.Simd.FLOAT_OPS;

import dev.mercer.kernel.formula.DistanceProfile;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.FloatScratchStack;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.gemm.FloatBlockedGemm;
import dev.mercer.model.loss.LossFunction;
import java.util.Arrays;

/**
 * One thread's forward and backward passes through f(x) = b + Σ αᵢ·φ(‖v(x) − lᵢ‖²) + a(x), and its sums of gradients,
 * in float32.
 *
 * <pre>
 * forward:   D = V̂L̂ᵀ     K = φ(D)              F = Kα + a + b     G = ∂ℓ/∂F
 * backward:  ∂α = KᵀG    P = (Gαᵀ) ∘ φ′(D)     ∂L̂ = PᵀV̂           ∂V̂ = PL̂
 * </pre>
 */
final class Backpropagation {
    /** The rows of a block: K, φ′ and P then stay in the level 2 cache at 512 landmarks. */
    static final int BLOCK_ROWS = 48;

    private static final double MIN_GRADIENT = 0x1p-40;

    final float[] byTable;
    final FloatMatrixView byAugmentedLandmarks;
    final FloatMatrixView byWeights;
    final FloatMatrixView byIntercepts;

    private final EmbeddingTable table;
    private final KernelLayer layer;
    private final DistanceProfile profile;
    private final LossFunction loss;
    private final int p;
    private final FloatScratchStack scratch = new FloatScratchStack();

    private final TrainingRows block;

    /** For each row of a block: its terms in the table, and their sum (v, a), which the backward pass overwrites. */
    private final int[][] termOffsets;

    private final float[][] termWeights;
    private final int[] termCounts = new int[BLOCK_ROWS];
    private final float[][] embeddings;

    private final FloatMatrixView augmentedRows;
    private final FloatMatrixView kernelValues;
    private final FloatMatrixView derivatives;
    private final FloatMatrixView scores;
    private final FloatMatrixView byDistances;
    private final FloatMatrixView byAugmentedRows;

    Backpropagation(
            EmbeddingTable table, KernelLayer layer, DistanceProfile profile, LossFunction loss, int columnCount) {
        this.table = table;
        this.layer = layer;
        this.profile = profile;
        this.loss = loss;
        p = table.embeddingWidth;
        byTable = new float[table.values.length];
        byAugmentedLandmarks = FloatMatrixView.zeros(p + 2, layer.landmarkCount);
        byWeights = FloatMatrixView.zeros(layer.scoreCount, layer.landmarkCount);
        byIntercepts = FloatMatrixView.zeros(1, layer.scoreCount);
        block = new TrainingRows(
                MatrixView.zeros(BLOCK_ROWS, columnCount), new double[BLOCK_ROWS], new double[BLOCK_ROWS]);
        termOffsets = new int[BLOCK_ROWS][2 * columnCount];
        termWeights = new float[BLOCK_ROWS][2 * columnCount];
        embeddings = new float[BLOCK_ROWS][table.stride];
        augmentedRows = createBlock(p + 2);
        kernelValues = createBlock(layer.landmarkCount);
        derivatives = createBlock(layer.landmarkCount);
        scores = createBlock(layer.scoreCount);
        byDistances = createBlock(layer.landmarkCount);
        byAugmentedRows = createBlock(p + 1);
    }

    /** Returns Σ wᵢ·ℓᵢ over the rows {@code indices[from]} to {@code indices[to − 1]}. */
    double computeLoss(TrainingRows rows, int[] indices, int from, int to) {
        return run(rows, indices, from, to, false);
    }

    /** As {@link #computeLoss}, and sets the gradients of that sum. */
    double computeGradients(TrainingRows rows, int[] indices, int from, int to) {
        Arrays.fill(byTable, 0);
        byAugmentedLandmarks.fill(0);
        byWeights.fill(0);
        byIntercepts.fill(0);
        return run(rows, indices, from, to, true);
    }

    /** The loops over rows are in the callees, so that C2 compiles each once, and not all of them together twice. */
    private double run(TrainingRows rows, int[] indices, int from, int to, boolean backward) {
        double sum = 0;
        for (int first = from; first < to; first += BLOCK_ROWS) {
            int count = Math.min(BLOCK_ROWS, to - first);
            gatherRows(rows, indices, first, count);
            embedRows(count);
            layer.landmarksTransposed.multiply(
                    augmentedRows.rowRange(0, count), kernelValues.rowRange(0, count), scratch);
            float derivativeFactor =
                    profile.applyWithDerivative(count * layer.landmarkCount, kernelValues.array(), derivatives.array());
            layer.weights.multiply(kernelValues.rowRange(0, count), scores.rowRange(0, count), scratch);
            sum += differentiateLoss(count);
            if (backward) {
                propagateToLayer(count, derivativeFactor);
                propagateToTable(count);
            }
        }
        return sum;
    }

    /** Copies the rows in a loop of its own, in which their cache misses overlap. */
    private void gatherRows(TrainingRows rows, int[] indices, int first, int count) {
        for (int i = 0; i < count; i++) {
            int row = indices[first + i];
            block.targets()[i] = rows.targets()[row];
            block.weights()[i] = rows.weights()[row];
            RowOps.copy(rows.x(), row, block.x(), i);
        }
    }

    /** Sets the rows of V̂. */
    private void embedRows(int count) {
        for (int i = 0; i < count; i++) {
            float[] embedding = embeddings[i];
            termCounts[i] = table.findTerms(block.x(), i, termOffsets[i], termWeights[i]);
            FLOAT_OPS.combineRows(table.stride, termCounts[i], termOffsets[i], termWeights[i], table.values, embedding);
            System.arraycopy(embedding, 0, augmentedRows.array(), augmentedRows.getIndex(i), p);
            augmentedRows.set(i, p, FLOAT_OPS.dot(p, embedding, 0, embedding, 0));
            augmentedRows.set(i, p + 1, 1);
        }
    }

    /** Completes F, replaces it by G, and returns the weighted loss. */
    private double differentiateLoss(int count) {
        double[] f = new double[layer.scoreCount];
        double sum = 0;
        for (int i = 0; i < count; i++) {
            int offset = scores.getIndex(i);
            for (int s = 0; s < f.length; s++) {
                f[s] = scores.get(i, s) + layer.getIntercept(s) + (s < table.additiveWidth ? embeddings[i][p + s] : 0);
            }
            sum += block.weights()[i] * loss.computeGradient(block.targets()[i], f, 0, f, 0);
            for (int s = 0; s < f.length; s++) {
                // A negligible gradient is dropped, since its products would be subnormal.
                double gradient = block.weights()[i] * f[s];
                scores.set(i, s, Math.abs(gradient) < MIN_GRADIENT ? 0 : (float) gradient);
            }
            System.arraycopy(scores.array(), offset, embeddings[i], p, table.additiveWidth);
            byIntercepts.addToRow(0, 1, scores, i);
        }
        return sum;
    }

    private void propagateToLayer(int count, float derivativeFactor) {
        FloatMatrixView g = scores.rowRange(0, count);
        FloatMatrixView byD = byDistances.rowRange(0, count);
        FloatBlockedGemm.multiplyAdd(1, g.transposed(), kernelValues.rowRange(0, count), byWeights);
        g.scale(derivativeFactor);
        layer.weightsTransposed.multiply(g, byD, scratch);
        FLOAT_OPS.multiply(count * layer.landmarkCount, derivatives.array(), 0, byDistances.array(), 0);
        FloatBlockedGemm.multiplyAdd(1, augmentedRows.rowRange(0, count).transposed(), byD, byAugmentedLandmarks);
        layer.landmarks.multiply(byD, byAugmentedRows.rowRange(0, count), scratch);
    }

    /** The gradient by v is 2(diag(P1)·V − PL). Each term of the row receives it in proportion to its weight. */
    private void propagateToTable(int count) {
        for (int i = 0; i < count; i++) {
            float[] gradient = embeddings[i];
            for (int c = 0; c < p; c++) {
                gradient[c] = byAugmentedRows.get(i, c) + 2 * byAugmentedRows.get(i, p) * gradient[c];
            }
            for (int term = 0; term < termCounts[i]; term++) {
                FLOAT_OPS.axpy(table.stride, termWeights[i][term], gradient, 0, byTable, termOffsets[i][term]);
            }
        }
    }

    /** A block without padding, so that one call of a SIMD routine covers all its rows. */
    private static FloatMatrixView createBlock(int columnCount) {
        return FloatMatrixView.of(FloatMatrix.zeros(BLOCK_ROWS, columnCount));
    }
}
