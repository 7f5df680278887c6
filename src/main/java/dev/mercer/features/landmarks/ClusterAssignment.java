package dev.mercer.features.landmarks;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.simd.DistanceMetric;
import dev.mercer.simd.PanelOps;
import java.util.Arrays;

/** For each point, the nearest of the centres added so far, and the squared distance D² to it. */
final class ClusterAssignment {
    /** ‖x‖² + ‖c‖² − 2x·c errs by about ερ² at ρ length scales from the origin: 2e-10 at this ρ. */
    private static final double MAX_PRODUCT_NORM = 1000;
    /** The D² of a point without any centre, or with only centres so far away that the distance overflows. */
    private static final double MAX_SQUARED_DISTANCE = 1e290;

    private static final int BLOCK_ROWS = 16 * PanelOps.MR;

    final int[] nearest;
    final double[] squaredDistances;

    private final MatrixView points;
    private final double[] squaredNorms;
    private final boolean byProduct;

    ClusterAssignment(MatrixView points) {
        this.points = points;
        this.nearest = new int[points.rows()];
        this.squaredDistances = new double[points.rows()];
        this.squaredNorms = RowOps.squaredNorms(points);
        this.byProduct =
                Arrays.stream(squaredNorms).allMatch(squaredNorm -> squaredNorm <= MAX_PRODUCT_NORM * MAX_PRODUCT_NORM);
        resetDistances();
    }

    /** Resets all distances. */
    void resetDistances() {
        Arrays.fill(squaredDistances, MAX_SQUARED_DISTANCE);
    }

    /** Updates each point's nearest centre with these centres, indexed from {@code first}. The lowest index wins a tie. */
    void addCentres(MatrixView centres, int first) {
        PackedMatrix packed = PackedMatrix.of(centres.transposed());
        MatrixView centreNorms = MatrixView.row(RowOps.squaredNorms(centres));
        double[] ones = DoubleArrays.ones(points.columns());
        double flops = (2.0 * points.columns() + 30) * points.rows() * centres.rows();
        Parallel.forEach(IntMath.ceilDiv(points.rows(), BLOCK_ROWS), flops, () -> {
            ScratchStack scratch = new ScratchStack();
            return task -> {
                int from = task * BLOCK_ROWS;
                MatrixView x = points.rowRange(from, Math.min(points.rows(), from + BLOCK_ROWS));
                MatrixView distances = scratch.push(x.rows(), centres.rows());
                if (byProduct) {
                    packed.multiplyAdd(centreNorms, -2, x, distances, scratch);
                } else {
                    packed.distances(DistanceMetric.SQUARED, ones, x, distances, scratch);
                }
                for (int i = 0; i < x.rows(); i++) {
                    updateNearest(from + i, distances.array(), distances.getIndex(i), centres.rows(), first);
                }
                scratch.pop();
            };
        });
    }

    /** For each of the m centres, the points that are nearest to it, in ascending order. */
    int[][] members(int m) {
        int[] sizes = new int[m];
        for (int centre : nearest) {
            sizes[centre]++;
        }
        int[][] members = new int[m][];
        Arrays.setAll(members, centre -> new int[sizes[centre]]);
        for (int i = nearest.length - 1; i >= 0; i--) {
            members[nearest[i]][--sizes[nearest[i]]] = i;
        }
        return members;
    }

    /** The first of these points with the least D². */
    int closest(int[] members) {
        int best = members[0];
        for (int i : members) {
            best = squaredDistances[i] < squaredDistances[best] ? i : best;
        }
        return best;
    }

    /** ‖xᵢ − xₖ‖². */
    double between(int i, int k) {
        if (byProduct) {
            return squaredNorms[i] + squaredNorms[k] - 2 * points.dot(i, points, k);
        }
        double[] values = points.array();
        double sum = 0;
        for (int p = points.getIndex(i), q = points.getIndex(k), end = p + points.columns(); p < end; p++, q++) {
            sum += (values[p] - values[q]) * (values[p] - values[q]);
        }
        return sum < MAX_SQUARED_DISTANCE ? sum : MAX_SQUARED_DISTANCE;
    }

    /** Point i's squared distances to {@code count} centres start at {@code offset}. If by product, they lack ‖xᵢ‖². */
    private void updateNearest(int i, double[] distances, int offset, int count, int first) {
        double shift = byProduct ? squaredNorms[i] : 0;
        double minimum = squaredDistances[i] - shift;
        // The former nearest centre is a close bound, which makes the branch below predictable.
        double bound = Math.nextUp(distances[offset + (first == 0 ? nearest[i] : 0)]);
        minimum = bound < minimum ? bound : minimum;
        int best = -1;
        for (int j = 0; j < count; j++) {
            if (distances[offset + j] < minimum) {
                minimum = distances[offset + j];
                best = j;
            }
        }
        if (best >= 0) {
            nearest[i] = first + best;
            squaredDistances[i] = Math.max(0, minimum + shift);
        }
    }
}
