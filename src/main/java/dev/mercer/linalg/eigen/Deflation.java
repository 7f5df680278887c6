package dev.mercer.linalg.eigen;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import java.util.Arrays;

/**
 * Finds the eigenpairs of D + ρzzᵀ that are already known to working precision (Dongarra and Sorensen 1987). If zᵢ is
 * negligible, dᵢ is an eigenvalue. If dᵢ and dⱼ are nearly equal, a rotation moves all of zᵢ into zⱼ and leaves D
 * nearly diagonal. What stays coupled has distinct d and no zero in z, as the secular equation needs.
 */
final class Deflation {
    /** Far below the rounding of a matrix of norm 1. It keeps squares from overflowing or underflowing. */
    static final double NEGLIGIBLE = 0x1p-200;

    // Where a row of the basis is not zero. The order is that of grouping().
    private static final int FIRST_HALF = 0;
    private static final int BOTH_HALVES = 1;
    private static final int SECOND_HALF = 2;

    private final int[] coupled;
    private final int[] grouping;
    private final int[] groupSizes = new int[3];

    /** Rotates d, z and the rows of the basis Q in place. Q is block diagonal, with a first block of {@code half}. */
    Deflation(double[] d, double[] z, double rho, MatrixView q, int half) {
        int n = d.length;
        double tolerance = Math.max(2 * EPSILON * Math.max(MatrixView.row(d).largestMagnitude(), rho), NEGLIGIBLE);
        int[] support = new int[n];
        Arrays.fill(support, half, n, SECOND_HALF);
        int[] descending = RowOps.descending(d);
        int[] kept = new int[n];
        int k = 0;
        for (int position = n - 1; position >= 0; position--) {
            int j = descending[position];
            if (rho * Math.abs(z[j]) <= tolerance) {
                continue;
            }
            if (k > 0 && absorb(kept[k - 1], j, d, z, q, tolerance)) {
                k--;
                support[j] = support[j] == support[kept[k]] ? support[j] : BOTH_HALVES;
            }
            kept[k++] = j;
        }
        coupled = Arrays.copyOf(kept, k);
        grouping = new int[k];
        for (int group = FIRST_HALF, next = 0; group <= SECOND_HALF; group++) {
            for (int i = 0; i < k; i++) {
                if (support[coupled[i]] == group) {
                    grouping[next++] = i;
                    groupSizes[group]++;
                }
            }
        }
    }

    /** The indices that are still coupled, by ascending d. */
    int[] coupled() {
        return coupled;
    }

    /** Positions in {@link #coupled}: first the rows of Q that lie in the first half alone, last those in the second. */
    int[] grouping() {
        return grouping;
    }

    int onlyInFirstHalf() {
        return groupSizes[FIRST_HALF];
    }

    int onlyInSecondHalf() {
        return groupSizes[SECOND_HALF];
    }

    /** Zeroes zᵢ by a rotation with tangent zᵢ/zⱼ, if the entry cs·(dⱼ − dᵢ) that this puts beside D is negligible. */
    private static boolean absorb(int i, int j, double[] d, double[] z, MatrixView q, double tolerance) {
        double gap = d[j] - d[i];
        if (Math.abs(gap * z[i] * z[j]) > tolerance * (z[i] * z[i] + z[j] * z[j])) {
            return false;
        }
        Rotation rotation = Rotation.ofTangent(z[i] / z[j]);
        rotation.apply(q, i, j);
        z[j] /= rotation.cosine();
        z[i] = 0;
        double shift = rotation.sine() * rotation.sine() * gap;
        d[j] = Math.max(d[i], d[j] - shift);
        d[i] += shift;
        return true;
    }
}
