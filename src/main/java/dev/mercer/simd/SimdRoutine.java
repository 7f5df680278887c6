package dev.mercer.simd;

/** The SIMD routines. HotSpot compiles each separately, so {@link VectorActivation} enables each separately. */
enum SimdRoutine {
    TILE,
    NARROW_TILE,
    ROW,
    ROW_BY_PANEL_PAIRS,
    SQUARED,
    ABSOLUTE,
    PRODUCT,
    CHI_SQUARED,
    DOT,
    AXPY,
    MULTIPLY,
    RESCALE,
    SUMMARIZE,
    ROTATE,
    HADAMARD,
    SYMMETRIC_BAND,
    COS,
    SIN,
    EXP,
    MATERN,
    COMBINE_ROWS,
    WIDEN,
    NARROW,

    FLOAT_TILE(TILE),
    FLOAT_NARROW_TILE(NARROW_TILE),
    FLOAT_ROW(ROW),
    FLOAT_ROW_BY_PANEL_PAIRS(ROW_BY_PANEL_PAIRS),
    FLOAT_SQUARED(SQUARED),
    FLOAT_ABSOLUTE(ABSOLUTE),
    FLOAT_PRODUCT(PRODUCT),
    FLOAT_CHI_SQUARED(CHI_SQUARED),
    FLOAT_DOT(DOT),
    FLOAT_AXPY(AXPY),
    FLOAT_MULTIPLY(MULTIPLY),
    FLOAT_COS(COS),
    FLOAT_SIN(SIN),
    FLOAT_EXP(EXP),
    FLOAT_MATERN(MATERN),
    FLOAT_COMBINE_ROWS(COMBINE_ROWS);

    /** The double routine from which this float32 routine is derived, or null. */
    final SimdRoutine original;

    SimdRoutine() {
        this(null);
    }

    SimdRoutine(SimdRoutine original) {
        this.original = original;
    }
}
