package dev.mercer.linalg.buffer;

/** The convention that fixes an eigenvector's sign: its entry of largest magnitude, the first on a tie, is positive. */
public final class EigenvectorSign {
    /** Entries that are equal in exact arithmetic differ by rounding, so magnitudes this close count as a tie. */
    private static final double TIE = 1e-12;

    private EigenvectorSign() {}

    /** The sign of that entry of a block of one row. */
    public static double ofLargest(MatrixView vector) {
        double tied = (1 - TIE) * vector.largestMagnitude();
        int first = 0;
        while (Math.abs(vector.get(0, first)) < tied) {
            first++;
        }
        return Math.signum(vector.get(0, first));
    }
}
