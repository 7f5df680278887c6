package dev.mercer.evaluation.refinement;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.Conversions;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.gemm.FloatPackedMatrix;
import dev.mercer.solver.Adam;
import java.util.List;

/**
 * The trainable function v ↦ b + Σ αᵢ·k(v, lᵢ), with t scores. Not thread-safe, except for reading.
 *
 * <p>The squared distances are one product, D = V̂·L̂ᵀ, of the rows v̂ = (v, ‖v‖², 1) and l̂ = (−2l, 1, ‖l‖²).
 */
final class KernelLayer {
    final int landmarkCount;
    final int scoreCount;

    /** The operands of the forward and backward products, as last computed by {@link #packOperands}. */
    FloatPackedMatrix landmarksTransposed;

    FloatPackedMatrix landmarks;
    FloatPackedMatrix weightsTransposed;
    FloatPackedMatrix weights;

    private final int width;

    /** Lᵀ, p × m. */
    private final Adam positions;

    /** αᵀ, t × m. */
    private final Adam alpha;

    private final Adam intercepts;

    /** Starts from these m × p landmarks and t intercepts, with α = 0. */
    KernelLayer(Matrix landmarks, double[] intercepts, double weightRate) {
        this.landmarkCount = landmarks.rows();
        this.width = landmarks.columns();
        this.scoreCount = intercepts.length;
        this.positions = new Adam(landmarks.transpose().toFloat().array(), Hyperparameters.LANDMARK_RATE);
        this.alpha = new Adam(new float[scoreCount * landmarkCount], weightRate);
        this.intercepts = new Adam(Conversions.narrow(intercepts), Hyperparameters.INTERCEPT_RATE);
        packOperands();
    }

    List<Adam> getParameters() {
        return List.of(positions, alpha, intercepts);
    }

    double getIntercept(int score) {
        return intercepts.values[score];
    }

    /** Returns a copy of L. */
    Matrix copyLandmarks() {
        return Matrix.of(view(positions.values).transposed().toMatrix());
    }

    /** Packs the current parameters. The backward product needs no ‖l‖², since the last entry of v̂ is constant. */
    void packOperands() {
        float[] augmented = new float[(width + 2) * landmarkCount];
        FloatMatrixView rows = view(augmented);
        rows.rowRange(0, width).add(-2, view(positions.values));
        rows.rowRange(width, width + 1).fill(1);
        for (int c = 0; c < width; c++) {
            for (int i = 0; i < landmarkCount; i++) {
                float coordinate = positions.values[c * landmarkCount + i];
                augmented[(width + 1) * landmarkCount + i] += coordinate * coordinate;
            }
        }
        landmarksTransposed = FloatPackedMatrix.of(rows);
        landmarks = FloatPackedMatrix.of(rows.rowRange(0, width + 1).transposed());
        weightsTransposed = FloatPackedMatrix.of(view(alpha.values));
        weights = FloatPackedMatrix.of(view(alpha.values).transposed());
    }

    /** Sets the gradient of each parameter from those by L̂ᵀ, αᵀ and b. That by L is 2(diag(Pᵀ1)·L − PᵀV). */
    void backpropagate(FloatMatrixView byAugmentedLandmarks, FloatMatrixView byWeights, FloatMatrixView byIntercepts) {
        FloatMatrixView byPositions = view(positions.gradient);
        byPositions.copyFrom(view(positions.values));
        byPositions.scaleColumns(
                byAugmentedLandmarks.rowRange(width + 1, width + 2).toMatrix().array());
        byPositions.add(-1, byAugmentedLandmarks.rowRange(0, width));
        byPositions.scale(2);
        view(alpha.gradient).copyFrom(byWeights);
        FloatMatrixView.row(intercepts.gradient).copyFrom(byIntercepts);
    }

    /** A view with a column for each landmark. */
    private FloatMatrixView view(float[] values) {
        return new FloatMatrixView(values, 0, values.length / landmarkCount, landmarkCount, landmarkCount, 1);
    }
}
