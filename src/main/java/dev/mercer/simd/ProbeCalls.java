package dev.mercer.simd;

import static dev.mercer.simd.CompilationProbe.selectSize;
import static dev.mercer.simd.JvmCapabilities.LANES;
import static dev.mercer.simd.PanelOps.MR;

import dev.mercer.simd.CompilationProbe.Call;

/** The call that {@link CompilationProbe} makes to each vector routine, on synthetic operands. */
final class ProbeCalls {
    /** The iterations of a routine's loop: few, so that HotSpot compiles the method and not an entry into its loop. */
    private static final int N = 32;

    /** The same for the GEMM routines, whose loop bodies are long. */
    private static final int DEPTH = 16;

    private static final int LENGTH = N * LANES;
    private static final int PANEL = 4 * LANES;
    private static final double[] X = new double[N * PANEL];
    private static final float[] FLOATS = new float[LENGTH];
    private static final int[] OFFSETS = new int[DEPTH];

    /** Receives the results, which are never used. */
    private static final double[] Y = new double[N * PANEL];

    private ProbeCalls() {}

    /** One function for each routine. It has no loop, so it becomes hot only long after its routine. */
    static Call getCall(SimdRoutine routine) {
        return switch (routine) {
            case TILE ->
                empty -> VectorMicrokernel.multiplyTile(
                        selectSize(empty, DEPTH), 1, X, 0, N, X, 0, PANEL, X, 0, 0, Y, 0, PANEL);
            case NARROW_TILE ->
                empty -> VectorEdgeMicrokernels.multiplyNarrowTile(
                        selectSize(empty, 2 * MR), DEPTH, 1, X, 0, DEPTH, 1, X, 0, PANEL, X, 0, 0, Y, 0, LANES);
            case ROW ->
                empty -> VectorEdgeMicrokernels.multiplyRow(
                        selectSize(empty, 2 * PANEL), DEPTH, 1, X, 0, 1, X, 0, 1, PANEL, X, 0, 0, Y, 0);
            case ROW_BY_PANEL_PAIRS ->
                empty -> VectorEdgeMicrokernels.multiplyRowByPanelPairs(
                        selectSize(empty, 4 * PANEL), DEPTH, 1, X, 0, 1, X, 0, PANEL, X, 0, 0, Y, 0);
            case SQUARED -> empty -> VectorDistances.squared(selectSize(empty, N), X, 0, X, X, 0, Y, 0);
            case ABSOLUTE -> empty -> VectorDistances.absolute(selectSize(empty, N), X, 0, X, X, 0, Y, 0);
            case PRODUCT -> empty -> VectorDistances.product(selectSize(empty, N), X, 0, X, X, 0, Y, 0);
            case CHI_SQUARED -> empty -> VectorDistances.chiSquared(selectSize(empty, N / 4), X, 0, X, X, 0, Y, 0);
            case DOT -> empty -> Y[0] = VectorArithmetic.dot(selectSize(empty, N * PANEL), X, 0, X, 0);
            case AXPY -> empty -> VectorArithmetic.axpy(selectSize(empty, LENGTH), 1, X, 0, Y, 0);
            case MULTIPLY -> empty -> VectorArithmetic.multiply(selectSize(empty, LENGTH), X, 0, Y, 0);
            // begin float64
            case RESCALE -> empty -> VectorColumnOps.rescale(selectSize(empty, LENGTH), X, 0, X, 0, X, Y, 0);
            case SUMMARIZE ->
                empty -> VectorColumnOps.summarize(selectSize(empty, LENGTH / 4), X, 0, LANES, X, Y, Y, Y, Y);
            case ROTATE -> empty -> VectorArithmetic.rotate(selectSize(empty, LENGTH), 0, 0, Y, 0, Y, LENGTH);
            case HADAMARD ->
                empty -> {
                    VectorHadamard.withinVectors(selectSize(empty, LENGTH), X, 0, X, Y);
                    VectorHadamard.twoStrides(selectSize(empty, 4 * LENGTH), LANES, Y);
                    VectorHadamard.lastStride(selectSize(empty, LENGTH), Y);
                };
            case SYMMETRIC_BAND ->
                empty -> VectorArithmetic.multiplySymmetricBand(selectSize(empty, LENGTH), X, 0, LENGTH, X, Y, 0, 0, Y);
            case WIDEN -> empty -> VectorConversions.widen(selectSize(empty, LENGTH), FLOATS, 0, Y, 0);
            case NARROW -> empty -> VectorConversions.narrow(selectSize(empty, LENGTH), X, 0, FLOATS, 0);
            // end float64
            case COS -> empty -> VectorCos.cosPi(selectSize(empty, LENGTH), 1, X, 0, Y, 0);
            case SIN -> empty -> VectorSin.sinPi(selectSize(empty, LENGTH), 1, X, 0, Y, 0);
            case EXP -> empty -> VectorExp.expNegativeAbs(selectSize(empty, LENGTH), 0, Y, 0);
            case MATERN -> empty -> VectorMatern.computeMatern(selectSize(empty, LENGTH), 0, 1, 0, Y, 0);
            case COMBINE_ROWS ->
                empty -> VectorColumnOps.combineRows(selectSize(empty, PANEL), DEPTH, OFFSETS, X, X, Y);
            default -> throw new IllegalArgumentException(routine + " has no implementation in this precision");
        };
    }
}
