package dev.mercer.simd;

import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.NR;

/**
 * The SIMD routines over arrays. Each method passes whole vectors to the vector implementation, once {@link
 * VectorActivation} has enabled it, and everything else to the scalar one. The two do the same operations in the same order,
 * so on hardware with fused multiply-add they are bit-identical. No method checks its arguments, or allocates once warm.
 *
 * <p>An operand is an array, the index at which it starts ({@code offset}), and for a matrix the distance between its rows
 * ({@code stride}).
 */
@SuppressWarnings("serial")
public final class ArrayOps extends PanelOps {
    // begin float64
    /** The rows that {@link #multiplySymmetricBand} takes together. */
    public static final int BAND_ROWS = 4;

    /** The rows that {@link #summarize} takes together. */
    public static final int SUMMARY_ROWS = 6;
    // end float64

    /** The operations in one cos, sin or exp. */
    private static final long POLYNOMIAL = 12;

    ArrayOps(VectorActivation activation) {
        super(activation);
    }

    /** How many of n elements the vector routine takes: the whole vectors, or none while it is not enabled. */
    private int countVectorElements(SimdRoutine routine, int n, long operationCount) {
        return n >= LANES && selectVector(routine, operationCount) ? n & -LANES : 0;
    }

    /** Σ xᵢyᵢ, in an order that depends on n and the panel width alone. */
    public double dot(int n, double[] x, int xOffset, double[] y, int yOffset) {
        int whole = n & -NR;
        if (whole == 0 || !selectVector(SimdRoutine.DOT, n)) {
            return ScalarArrayOps.dot(n, x, xOffset, y, yOffset);
        }
        double sum = VectorArithmetic.dot(whole, x, xOffset, y, yOffset);
        return ScalarArrayOps.finishDot(sum, n - whole, x, xOffset + whole, y, yOffset + whole);
    }

    /** Returns the position, counted from {@code offset}, of the first NaN or infinity among n values, or −1. */
    public int findNonFinite(int n, double[] values, int offset) {
        // A finite sum of squares clears them all at vector speed.
        if (n < 64 || !Double.isFinite(dot(n, values, offset, values, offset))) {
            for (int i = 0; i < n; i++) {
                if (!Double.isFinite(values[offset + i])) {
                    return i;
                }
            }
        }
        return -1;
    }

    /** Copies a matrix of n columns. It has only scalar code, and is here so that C2 does not inline its loops. */
    public void copy(int rows, int n, double[] x, int xOffset, int xStride, double[] y, int yOffset, int yStride) {
        ScalarArrayOps.copy(rows, n, x, xOffset, xStride, y, yOffset, yStride);
    }

    /** y ← y + α·x. */
    public void axpy(int n, double alpha, double[] x, int xOffset, double[] y, int yOffset) {
        int whole = countVectorElements(SimdRoutine.AXPY, n, n);
        if (whole > 0) {
            VectorArithmetic.axpy(whole, alpha, x, xOffset, y, yOffset);
        }
        ScalarArrayOps.axpy(n - whole, alpha, x, xOffset + whole, y, yOffset + whole);
    }

    /** yᵢ ← xᵢ·yᵢ. */
    public void multiply(int n, double[] x, int xOffset, double[] y, int yOffset) {
        int whole = countVectorElements(SimdRoutine.MULTIPLY, n, n);
        if (whole > 0) {
            VectorArithmetic.multiply(whole, x, xOffset, y, yOffset);
        }
        ScalarArrayOps.multiply(n - whole, x, xOffset + whole, y, yOffset + whole);
    }

    /**
     * yᵢ ← amplitude·cos(πtᵢ), with the range and error of {@link PolynomialCoefficients}. y may be t. If it is not, the
     * remainder is one more vector, which overlaps the others.
     */
    public void cosPi(int n, double amplitude, double[] t, int tOffset, double[] y, int yOffset) {
        int whole = countVectorElements(SimdRoutine.COS, n, POLYNOMIAL * n);
        if (whole > 0) {
            VectorCos.cosPi(whole, amplitude, t, tOffset, y, yOffset);
        }
        if (whole > 0 && whole < n && t != y) {
            VectorCos.cosPi(LANES, amplitude, t, tOffset + n - LANES, y, yOffset + n - LANES);
            return;
        }
        ScalarArrayOps.cosPi(n - whole, amplitude, t, tOffset + whole, y, yOffset + whole);
    }

    /** yᵢ ← amplitude·sin(πtᵢ), as {@link #cosPi}. */
    public void sinPi(int n, double amplitude, double[] t, int tOffset, double[] y, int yOffset) {
        int whole = countVectorElements(SimdRoutine.SIN, n, POLYNOMIAL * n);
        if (whole > 0) {
            VectorSin.sinPi(whole, amplitude, t, tOffset, y, yOffset);
        }
        if (whole > 0 && whole < n && t != y) {
            VectorSin.sinPi(LANES, amplitude, t, tOffset + n - LANES, y, yOffset + n - LANES);
            return;
        }
        ScalarArrayOps.sinPi(n - whole, amplitude, t, tOffset + whole, y, yOffset + whole);
    }

    /**
     * vᵢ ← exp(−|vᵢ + shift|), with the error of {@link PolynomialCoefficients}. The absolute value absorbs a squared
     * distance that rounding left just below zero.
     */
    public void expNegativeAbs(int n, double shift, double[] v, int offset) {
        int whole = countVectorElements(SimdRoutine.EXP, n, POLYNOMIAL * n);
        if (whole > 0) {
            VectorExp.expNegativeAbs(whole, shift, v, offset);
        }
        ScalarArrayOps.expNegativeAbs(n - whole, shift, v, offset + whole);
    }

    /** vᵢ ← (1 + linear·t + quadratic·t²)·e⁻ᵗ, where t = √|vᵢ + shift|. It is 0 where e⁻ᵗ underflows. */
    public void computeMatern(int n, double shift, double linear, double quadratic, double[] v, int offset) {
        int whole = countVectorElements(SimdRoutine.MATERN, n, 2 * POLYNOMIAL * n);
        if (whole > 0) {
            VectorMatern.computeMatern(whole, shift, linear, quadratic, v, offset);
        }
        ScalarArrayOps.computeMatern(n - whole, shift, linear, quadratic, v, offset + whole);
    }

    /** yⱼ ← Σ weightsₜ·table[offsetsₜ + j] over the terms t, for j &lt; n, a multiple of the lanes. */
    public void combineRows(int n, int termCount, int[] offsets, double[] weights, double[] table, double[] y) {
        if (selectVector(SimdRoutine.COMBINE_ROWS, (long) n * termCount)) {
            VectorColumnOps.combineRows(n, termCount, offsets, weights, table, y);
        } else {
            ScalarArrayOps.combineRows(n, termCount, offsets, weights, table, y);
        }
    }

    // begin float64

    /** yᵢ ← (xᵢ − originᵢ)·scaleᵢ. y may be x. */
    public void rescale(
            int n,
            double[] x,
            int xOffset,
            double[] origin,
            int originOffset,
            double[] scale,
            double[] y,
            int yOffset) {
        int whole = countVectorElements(SimdRoutine.RESCALE, n, 2L * n);
        if (whole > 0) {
            VectorColumnOps.rescale(whole, x, xOffset, origin, originOffset, scale, y, yOffset);
        }
        ScalarArrayOps.rescale(whole, n, x, xOffset, origin, originOffset, scale, y, yOffset);
    }

    /**
     * For each column j of a band of {@link #SUMMARY_ROWS} rows and n columns, adds x − centreⱼ to sumsⱼ and its square to
     * squaresⱼ, and widens lowestⱼ and highestⱼ to hold x. NaN leaves those two arbitrary.
     */
    public void summarize(
            int n,
            double[] x,
            int xOffset,
            int xStride,
            double[] centre,
            double[] sums,
            double[] squares,
            double[] lowest,
            double[] highest) {
        int whole = countVectorElements(SimdRoutine.SUMMARIZE, n, 5L * SUMMARY_ROWS * n);
        if (whole > 0) {
            VectorColumnOps.summarize(whole, x, xOffset, xStride, centre, sums, squares, lowest, highest);
        }
        ScalarArrayOps.summarize(whole, n, x, xOffset, xStride, centre, sums, squares, lowest, highest);
    }

    /**
     * (x, y) ← (x·cos θ − y·sin θ, x·sin θ + y·cos θ), given sin θ and tan(θ/2). Written as x − sin θ·(y + x·tan(θ/2))
     * and y + sin θ·(x − y·tan(θ/2)), it keeps lengths even where cos θ rounds to 1 (Rutishauser 1966).
     */
    public void rotate(int n, double sine, double halfTangent, double[] x, int xOffset, double[] y, int yOffset) {
        int whole = countVectorElements(SimdRoutine.ROTATE, n, 4L * n);
        if (whole > 0) {
            VectorArithmetic.rotate(whole, sine, halfTangent, x, xOffset, y, yOffset);
        }
        ScalarArrayOps.rotate(n - whole, sine, halfTangent, x, xOffset + whole, y, yOffset + whole);
    }

    /**
     * y ← H·D·x for the first n values, where n is a power of two, D is diagonal and H is the Walsh–Hadamard matrix:
     * Hᵢⱼ is −1 if i and j share an odd number of bits, and 1 otherwise. y may be x.
     */
    public void hadamard(int n, double[] diagonal, int diagonalOffset, double[] x, double[] y) {
        // C2 does not compile the rearrange of two lanes.
        if (LANES == 2
                || n < LANES
                || !selectVector(SimdRoutine.HADAMARD, (long) n * Integer.numberOfTrailingZeros(n))) {
            ScalarArrayOps.hadamard(n, diagonal, diagonalOffset, x, y);
            return;
        }
        VectorHadamard.withinVectors(n, diagonal, diagonalOffset, x, y);
        int h = LANES;
        for (; h <= n / 4; h *= 4) {
            VectorHadamard.twoStrides(n, h, y);
        }
        if (h < n) {
            VectorHadamard.lastStride(h, y);
        }
    }

    /**
     * Multiplies by a band B and by Bᵀ in one reading, as the product with a symmetric matrix needs. B has {@link
     * #BAND_ROWS} rows and n columns, a multiple of the NR/4 lanes. It adds Bᵀ·x[row…] to y[column…], and overwrites
     * {@code sums} with B·x[column…], each entry as NR/4 consecutive terms that remain to be added.
     */
    public void multiplySymmetricBand(
            int n, double[] a, int aOffset, int aStride, double[] x, double[] y, int row, int column, double[] sums) {
        if (selectVector(SimdRoutine.SYMMETRIC_BAND, 8L * n)) {
            VectorArithmetic.multiplySymmetricBand(n, a, aOffset, aStride, x, y, row, column, sums);
        } else {
            ScalarArrayOps.multiplySymmetricBand(n, a, aOffset, aStride, x, y, row, column, sums);
        }
    }

    /** yᵢ ← xᵢ, which is exact. */
    public void widen(int n, float[] x, int xOffset, double[] y, int yOffset) {
        int whole = countConvertedElements(SimdRoutine.WIDEN, n);
        if (whole > 0) {
            VectorConversions.widen(whole, x, xOffset, y, yOffset);
        }
        ScalarArrayOps.widen(n - whole, x, xOffset + whole, y, yOffset + whole);
    }

    /** yᵢ ← the float nearest xᵢ. */
    public void narrow(int n, double[] x, int xOffset, float[] y, int yOffset) {
        int whole = countConvertedElements(SimdRoutine.NARROW, n);
        if (whole > 0) {
            VectorConversions.narrow(whole, x, xOffset, y, yOffset);
        }
        ScalarArrayOps.narrow(n - whole, x, xOffset + whole, y, yOffset + whole);
    }

    /** Vectors would gain little on a short row or at two lanes, and would cost a fresh JVM a compilation. */
    private int countConvertedElements(SimdRoutine routine, int n) {
        return LANES > 2 && n >= NR ? countVectorElements(routine, n, n) : 0;
    }

    // end float64
}
