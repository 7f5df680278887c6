package dev.mercer.features.fourier;

import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;

/**
 * The cyclic group of a rotation R with Rᵍ = ±I, under which a vector u has the orbit u, Ru, …, Rᵍ⁻¹u. Vectors are columns here.
 *
 * <p>R rotates each pair of coordinates in its own plane, by a different multiple of π/g. So for g ≥ d, an orbit whose u
 * is equally long in all planes is a tight frame, and for g = d it is an orthonormal basis.
 */
final class CyclicRotationGroup {
    /** Up to this many vectors are optimized individually, with g = 1. */
    private static final int MAX_UNGROUPED_VECTORS = 64;

    /** The minimum g where d is smaller. */
    private static final int MIN_ORDER = 4;

    private final int d;
    private final int order;
    /** Row c·g + k gives coordinate c of Rᵏu from the two coordinates of its plane. An odd last one stays as it is. */
    private final MatrixView rotations;

    /** The group for m vectors of d coordinates. */
    CyclicRotationGroup(int m, int d, RandomStream random) {
        this.d = d;
        this.order = m <= MAX_UNGROUPED_VECTORS || m < 2 * d ? 1 : selectOrder(m, Math.max(MIN_ORDER, d));
        this.rotations = MatrixView.zeros(d * order, 2);
        rotations.columnRange(0, 1).fill(1);
        // Odd multiples make Rᵍ = −I, and even ones Rᵍ = I, which a coordinate that stays needs.
        // A lone plane rotates slowest, since a speed that shared a factor with g would repeat directions.
        int[] speeds = order == 1 || d < 4 ? new int[d / 2] : random.sample((order - d % 2) / 2, d / 2);
        double[] cosines = new double[2 * order];
        double[] sines = new double[2 * order];
        for (int t = 0; t < cosines.length; t++) {
            cosines[t] = StrictMath.cos(Math.PI * t / order);
            sines[t] = StrictMath.sin(Math.PI * t / order);
        }
        for (int plane = 0; plane < speeds.length; plane++) {
            for (int k = 0, x = 2 * plane * order, y = x + order; k < order; k++) {
                int t = k * (2 * speeds[plane] + 1 + d % 2) % cosines.length;
                rotations.set(x + k, 0, cosines[t]);
                rotations.set(x + k, 1, -sines[t]);
                rotations.set(y + k, 0, sines[t]);
                rotations.set(y + k, 1, cosines[t]);
            }
        }
    }

    /** The order, from {@code minOrder} to a little more, that has a multiple nearest to m. */
    private static int selectOrder(int m, int minOrder) {
        int best = minOrder;
        for (int g = minOrder + 1; g <= minOrder + minOrder / 4 + 2; g++) {
            best = Math.min(m % g, Math.floorMod(-m, g)) < Math.min(m % best, Math.floorMod(-m, best)) ? g : best;
        }
        return best;
    }

    /** g, the order of the group up to sign, and the size of an orbit. */
    int getOrder() {
        return order;
    }

    /**
     * n unit vectors whose orbits are tight frames, in groups. A uniform vector is not equally long in all planes, so each
     * gets squared lengths in proportion to 1 + e, for uniform e, and its neighbour makes up for them with 1 − e.
     */
    MatrixView drawInitialVectors(int n, RandomStream random) {
        MatrixView rows = MatrixView.zeros(n, d);
        if (order == 1) {
            Directions.tightFrames(rows, random);
            return rows.transposed().copy();
        }
        for (int c = 0; c < d; c += 2) {
            MatrixView plane = rows.columnRange(c, Math.min(d, c + 2));
            Directions.independent(plane, random);
            double excess = 0;
            for (int i = 0; i < n; i++) {
                excess = i % 2 == 0 ? 2 * random.uniform() - 1 : -excess;
                plane.scaleRow(i, Math.sqrt(plane.columns() * (1 + excess)));
            }
        }
        Directions.normalize(rows);
        return rows.transposed().copy();
    }

    /** Overwrites column k·n + i of {@code images} with Rᵏ times column i of the n vectors. */
    void expand(MatrixView vectors, Matrix images) {
        MatrixView stacked = MatrixView.of(Matrix.wrap(images.array(), d * order, vectors.columns()));
        for (int c = 0; c < d; c += 2) {
            int end = Math.min(d, c + 2);
            BlockedGemm.multiply(
                    rotations.rowRange(c * order, end * order).columnRange(0, end - c),
                    vectors.rowRange(c, end),
                    stacked.rowRange(c * order, end * order));
        }
    }
}
