package dev.mercer.linalg.buffer;

import static dev.mercer.simd.Simd.OPS;

/** Copies between float32 and double blocks of the same shape. Neither may be a transposed view. */
public final class Conversions {
    private Conversions() {}

    /** Copies the floats, which is exact. */
    public static void widen(FloatMatrixView source, MatrixView target) {
        for (int i = 0; i < source.rows(); i++) {
            OPS.widen(source.columns(), source.array(), source.getIndex(i), target.array(), target.getIndex(i));
        }
    }

    /** Rounds each double to the nearest float. */
    public static void narrow(MatrixView source, FloatMatrixView target) {
        for (int i = 0; i < source.rows(); i++) {
            OPS.narrow(source.columns(), source.array(), source.getIndex(i), target.array(), target.getIndex(i));
        }
    }

    /** Returns a rounded copy. */
    public static float[] narrow(double[] source) {
        float[] target = new float[source.length];
        OPS.narrow(source.length, source, 0, target, 0);
        return target;
    }

    /** Returns a rounded copy. */
    public static FloatMatrixView narrow(MatrixView source) {
        FloatMatrixView target = FloatMatrixView.zeros(source.rows(), source.columns());
        narrow(source, target);
        return target;
    }
}
