package dev.mercer.simd;

import static dev.mercer.simd.Species.*;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** Converts between vectors of doubles and half-width vectors of floats, for a whole number of vectors. */
@SuppressWarnings("serial")
final class VectorConversions extends InliningBarrier {
    private static final VectorSpecies<Float> FLOATS =
            VectorSpecies.of(float.class, VectorShape.forBitSize(LANES * Float.SIZE));
    private static final Class<? extends FloatVector> EXACT_FLOAT =
            FLOATS.vectorType().asSubclass(FloatVector.class);

    private VectorConversions() {}

    static void widen(int n, float[] x, int xOffset, double[] y, int yOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int i = 0; i < n; i += LANES) {
            FloatVector values = EXACT_FLOAT.cast(FloatVector.fromArray(FLOATS, x, xOffset + i));
            EXACT.cast(values.convertShape(VectorOperators.F2D, DOUBLES, 0)).intoArray(y, yOffset + i);
        }
    }

    static void narrow(int n, double[] x, int xOffset, float[] y, int yOffset) {
        if (n < 0) {
            while (++n < 0) {} // an empty call: see CompilationProbe
            return;
        }
        for (int i = 0; i < n; i += LANES) {
            DoubleVector values = EXACT.cast(DoubleVector.fromArray(DOUBLES, x, xOffset + i));
            EXACT_FLOAT
                    .cast(values.convertShape(VectorOperators.D2F, FLOATS, 0))
                    .intoArray(y, yOffset + i);
        }
    }
}
