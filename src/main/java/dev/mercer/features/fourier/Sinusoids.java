package dev.mercer.features.fourier;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.linalg.buffer.MatrixView;

/** Turns angles, in half turns, into Fourier features. */
final class Sinusoids {
    private Sinusoids() {}

    /**
     * Overwrites row i of z with the cosines of the first {@code pairs} angles, their sines, and the cosines of the other
     * angles. Without pairs, z may be {@code angles}.
     */
    static void apply(int pairs, double amplitude, MatrixView angles, MatrixView z, int i) {
        double[] t = angles.array();
        if (pairs > 0) {
            OPS.cosPi(pairs, amplitude, t, angles.getIndex(i), z.array(), z.getIndex(i));
            OPS.sinPi(pairs, amplitude, t, angles.getIndex(i), z.array(), z.getIndex(i, pairs));
        }
        OPS.cosPi(
                z.columns() - 2 * pairs, amplitude, t, angles.getIndex(i, pairs), z.array(), z.getIndex(i, 2 * pairs));
    }
}
