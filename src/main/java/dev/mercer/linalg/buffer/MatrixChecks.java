package dev.mercer.linalg.buffer;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;

/** The argument checks of {@link Checks}, for matrices. */
public final class MatrixChecks {
    private MatrixChecks() {}

    /** Returns a matrix that has rows and columns, and only finite entries. */
    public static Matrix requireFiniteNonEmpty(String name, Matrix x) {
        notEmpty(name, x);
        finite(name, x);
        return x;
    }

    /** As {@link #requireFiniteNonEmpty(String, Matrix)}, for rows of a known width. */
    public static Matrix requireFiniteNonEmpty(String name, Matrix x, int columns) {
        Checks.requireSize(name, x.columns(), columns, "columns");
        return requireFiniteNonEmpty(name, x);
    }

    /** Refuses a matrix without rows or without columns. */
    public static void notEmpty(String name, Matrix x) {
        if (x.rows() == 0 || x.columns() == 0) {
            throw new IllegalArgumentException(
                    name + " has no " + (x.rows() == 0 ? "rows" : "columns") + "; give at least one");
        }
    }

    /** Refuses NaN and infinity, naming the first. */
    public static void finite(String name, Matrix x) {
        int bad = firstNonFinite(x);
        if (bad >= 0) {
            String place = "row " + bad / x.columns() + ", column " + bad % x.columns() + " of " + name;
            throw Checks.notFinite(place, x.array()[x.offset() + bad]);
        }
    }

    /** Whether no entry is NaN or infinite. */
    public static boolean isFinite(Matrix x) {
        return firstNonFinite(x) < 0;
    }

    /** Refuses any other shape. */
    public static void shape(String name, Matrix x, int rows, int columns) {
        Checks.requireSize(name, x.rows(), rows, "rows");
        Checks.requireSize(name, x.columns(), columns, "columns");
    }

    /** Refuses an output that shares memory with an input. */
    public static void requireNoOverlap(Matrix input, Matrix out) {
        if (input.array() == out.array() && input.offset() < end(out) && out.offset() < end(input)) {
            throw overlap();
        }
    }

    /** Refuses results of which one overflowed. */
    public static void noOverflow(MatrixView results) {
        for (int i = 0; i < results.rows(); i++) {
            int bad = OPS.findNonFinite(results.columns(), results.array(), results.getIndex(i));
            if (bad >= 0) {
                noOverflow(results.get(i, bad));
            }
        }
    }

    /** Returns a result that did not overflow. */
    public static double noOverflow(double result) {
        if (!Double.isFinite(result)) {
            throw new IllegalArgumentException(
                    "a value overflows to " + result + "; scale the data down, or use standardized()");
        }
        return result;
    }

    public static IllegalArgumentException overlap() {
        return new IllegalArgumentException("out overlaps an input; give it memory of its own");
    }

    private static int firstNonFinite(Matrix x) {
        return OPS.findNonFinite(x.rows() * x.columns(), x.array(), x.offset());
    }

    private static int end(Matrix x) {
        return x.offset() + x.rows() * x.columns();
    }

    // begin float64

    /** Far above the rounding of any product, and far below a real asymmetry. */
    private static final double ASYMMETRY = 1e-10;

    /** Rejects all but a finite, square matrix that is symmetric up to rounding, relative to its largest entry. */
    public static void symmetric(String name, Matrix a) {
        requireFiniteNonEmpty(name, a, a.rows());
        MatrixView block = MatrixView.of(a);
        double tolerance = ASYMMETRY * block.largestMagnitude();
        for (int first = 0; first < a.rows(); first += MatrixView.TRANSPOSE_BAND) {
            for (int j = first; j < a.rows(); j++) {
                for (int i = first; i < Math.min(j, first + MatrixView.TRANSPOSE_BAND); i++) {
                    if (Math.abs(block.get(i, j) - block.get(j, i)) > tolerance) {
                        throw new IllegalArgumentException(name + " is not symmetric: entry (" + i + ", " + j + ") is "
                                + a.get(i, j) + ", but (" + j + ", " + i + ") is " + a.get(j, i) + "; make them equal");
                    }
                }
            }
        }
    }

    // end float64
}
