package dev.mercer.simd;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The vector shape. C2 compiles vectors to registers only when their species is a constant. */
final class Species {
    static final int LANES = JvmCapabilities.LANES;
    static final VectorSpecies<Double> DOUBLES =
            VectorSpecies.of(double.class, VectorShape.forBitSize(LANES * Double.SIZE));
    static final VectorSpecies<Long> LONGS = DOUBLES.withLanes(long.class);

    /**
     * The final class of the vectors. C2 knows a loaded, broadcast or reinterpreted vector only by its abstract class, and
     * then needs a type profile to compile a call on it. After a cast to this class it needs none.
     */
    static final Class<? extends DoubleVector> EXACT = DOUBLES.vectorType().asSubclass(DoubleVector.class);

    static final Class<? extends LongVector> EXACT_LONG = LONGS.vectorType().asSubclass(LongVector.class);

    // Each lane changes places with the one 1, 2, 4 or 8 away.
    static final VectorShuffle<Double> SWAP1 = partners(1);
    static final VectorShuffle<Double> SWAP2 = partners(2);
    static final VectorShuffle<Double> SWAP4 = partners(4);
    static final VectorShuffle<Double> SWAP8 = partners(8);

    private Species() {}

    private static VectorShuffle<Double> partners(int stride) {
        return VectorShuffle.fromOp(DOUBLES, lane -> (lane ^ stride) % LANES);
    }
}
