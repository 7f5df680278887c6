package dev.mercer.model.neighbours;

import dev.mercer.features.landmarks.KMeans;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;

/** The first hash of {@code HashedNeighbours}: features go to the cell of the nearest of about √n k-means centres. */
public final class CoarseQuantizer {
    /** The distances between centres then take 128 MiB. */
    private static final int MAX_CELLS = 4096;

    private static final int SAMPLE_PER_CELL = 32;

    /** Products are taken from here, so that features far from zero do not cancel. */
    private final double[] origin;

    private final MatrixView centres;
    private final PackedMatrix packed;
    private final MatrixView squaredNorms;
    private final MatrixView squaredGaps;

    /** Runs k-means on a sample of the stored features. */
    public CoarseQuantizer(FeatureStore store, RandomStream random) {
        int count = Math.min(MAX_CELLS, (int) Math.sqrt(store.size()));
        Matrix sample = store.select(random.sample(store.size(), SAMPLE_PER_CELL * count));
        origin = sample.row(0);
        double spread = MatrixView.of(sample).largestMagnitude();
        centres = MatrixView.of(KMeans.centres(sample, Kernel.gaussian(Math.max(spread, 1e-150)), count, random));
        MatrixView shifted = fromOrigin(centres, new ScratchStack());
        packed = PackedMatrix.of(shifted.transposed());
        squaredNorms = MatrixView.zeros(1, count());
        for (int c = 0; c < count(); c++) {
            squaredNorms.set(0, c, shifted.squaredNorm(c));
        }
        squaredGaps = MatrixView.zeros(count(), count());
        double[] spare = new double[origin.length];
        for (int a = 0; a < count(); a++) {
            for (int b = a + 1; b < count(); b++) {
                squaredGaps.set(a, b, FeatureStore.squaredDistance(centres, a, centres, b, spare));
            }
        }
        squaredGaps.mirrorUpper();
    }

    /** Returns the number of cells. */
    public int count() {
        return centres.rows();
    }

    MatrixView centres() {
        return centres;
    }

    /** The distance from row i of z to a centre, by differences that overwrite {@code spare}. */
    double radius(MatrixView z, int i, int cell, double[] spare) {
        return Math.sqrt(FeatureStore.squaredDistance(z, i, centres, cell, spare));
    }

    /** Pushes z − origin on the scratch stack. */
    public MatrixView fromOrigin(MatrixView z, ScratchStack scratch) {
        MatrixView shifted = scratch.push(z.rows(), z.columns());
        shifted.copyFrom(z);
        shifted.addToRows(-1, origin);
        return shifted;
    }

    /** Pushes the scores of rows taken {@link #fromOrigin}: their squared distances to all centres, less a constant. */
    public MatrixView scores(MatrixView shifted, ScratchStack scratch) {
        MatrixView scores = scratch.push(shifted.rows(), count());
        packed.multiplyAdd(squaredNorms, -2, shifted, scores, scratch);
        return scores;
    }

    /** The cell of the row whose scores are in row i. */
    public static int findNearestCentroid(MatrixView scores, int i) {
        return DoubleArrays.argmin(scores.array(), scores.getIndex(i), scores.columns());
    }

    /**
     * The squared distance from a row q to the plane halfway between its home centre h and the centre c, which no row
     * of c's cell can be nearer than: (‖q − c‖² − ‖q − h‖²)²/(4‖c − h‖²).
     */
    double computeSquaredBoundaryDistance(MatrixView scores, int i, int home, int c) {
        double excess = scores.get(i, c) - scores.get(i, home);
        double squaredGap = squaredGaps.get(home, c);
        return squaredGap > 0 ? excess * (excess / (4 * squaredGap)) : 0;
    }
}
