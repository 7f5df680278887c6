package dev.mercer.evaluation;

import dev.mercer.features.FeatureMap;
import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.solver.Lanczos;
import java.util.Arrays;

/**
 * How far a map's ZZᵀ lies from the matrix K of its {@link FeatureMap#exactKernel() exact kernel}, on a bounded sample
 * of rows. Immutable and thread-safe.
 *
 * <p>Each figure is a measure of E = K − ZZᵀ divided by the same measure of K, so 0 is exact and a map to zeros scores
 * 1. Where K is zero, a figure is 0 if E is zero too, and infinite otherwise. On s rows the measurement takes O(s²·(d +
 * r)) time and s·(s + r) numbers, which are not kept.
 */
public final class KernelError {
    /** The size of the sample, unless another is asked for. */
    public static final int DEFAULT_ROWS = 2000;

    /** The largest sample, whose K takes 2 GiB. */
    public static final int MAX_ROWS = 1 << 14;

    private final FeatureMap map;
    private final Matrix sample;
    private final double frobenius;
    private final double trace;
    private final double largest;

    /** NaN until it is asked for. Threads may race to set it, as all find the same value. */
    private volatile double spectral = Double.NaN;

    private KernelError(FeatureMap map, Matrix sample) {
        this.map = map;
        this.sample = sample;
        MatrixView matrix = exactMatrix();
        Sizes k = Sizes.of(matrix);
        Sizes e = Sizes.of(subtractApproximation(matrix));
        this.largest = ratio(e.largest(), k.largest());
        this.frobenius = k.largest() == 0 ? largest : largest * ratio(e.frobenius(), k.frobenius());
        this.trace = k.largest() == 0 ? largest : largest * ratio(Math.abs(e.trace()), k.trace());
    }

    /** The error on {@value #DEFAULT_ROWS} rows of x drawn with the seed 0, or on all rows if there are no more. */
    public static KernelError of(FeatureMap map, Matrix x) {
        return of(map, x, DEFAULT_ROWS, 0);
    }

    /**
     * The error on a uniform sample of x without replacement, or on all rows if there are no more than {@code rows}.
     * The sample depends only on the seed and the two row counts, so that maps can be compared on the same rows, and it
     * is independent of the landmarks that a map drew with the same seed.
     *
     * @param rows from 1 to {@value #MAX_ROWS}
     */
    public static KernelError of(FeatureMap map, Matrix x, int rows, long seed) {
        MatrixChecks.requireFiniteNonEmpty("x", x, map.inputs());
        Checks.requireInRange("the size of the sample", Math.min(rows, x.rows()), 1, MAX_ROWS);
        // The seed's own stream would draw the very rows that are a Nyström map's landmarks, where it is exact.
        int[] chosen = new RandomStream(~seed).split().sample(x.rows(), rows);
        Arrays.sort(chosen);
        return new KernelError(map, x.selectRows(chosen));
    }

    /** The number of rows in the sample. */
    public int rows() {
        return sample.rows();
    }

    /** ‖E‖_F/‖K‖_F: the root mean square error of an entry, relative to that of the entries. */
    public double frobenius() {
        return frobenius;
    }

    /**
     * ‖E‖₂/‖K‖₂. By Weyl's inequality no eigenvalue of ZZᵀ errs by more than this share of K's largest. The first call
     * forms the matrices again and iterates on them, to about six digits, or to within 0.5% at worst where the largest
     * eigenvalues crowd together.
     */
    public double spectral() {
        double known = spectral;
        if (Double.isNaN(known)) {
            MatrixView matrix = exactMatrix();
            double exact = Lanczos.norm(matrix);
            known = ratio(Lanczos.norm(subtractApproximation(matrix)), exact);
            spectral = known;
        }
        return known;
    }

    /**
     * |tr E|/tr K. A Nyström map's E is positive semidefinite, so this is its error in the trace norm: the share of the
     * rows' squared length that it loses. It says little of a Fourier map, whose diagonal is exact in the paired form.
     */
    public double trace() {
        return trace;
    }

    /** max|Eᵢⱼ|/max|Kᵢⱼ|: the worst pair of rows. For a stationary kernel the divisor is κ(0). */
    public double largest() {
        return largest;
    }

    /** The figures that are already known, which leaves out the spectral one. */
    @Override
    public String toString() {
        return "relative kernel error on " + rows() + " rows: Frobenius " + frobenius + ", trace " + trace
                + ", largest " + largest;
    }

    private MatrixView exactMatrix() {
        return MatrixView.of(map.exactKernel().gram(sample, sample));
    }

    /** Overwrites K with E. */
    private MatrixView subtractApproximation(MatrixView k) {
        MatrixView z = MatrixView.of(map.transform(sample));
        BlockedGemm.multiplyAddUpper(-1, z, z.transposed(), k);
        k.mirrorUpper();
        return k;
    }

    private static double ratio(double error, double exact) {
        return error == 0 ? 0 : error / exact;
    }

    /** A matrix's largest entry, and its norm and trace in units of that entry, where no sum can overflow. */
    private record Sizes(double largest, double frobenius, double trace) {
        static Sizes of(MatrixView a) {
            double largest = a.largestMagnitude();
            if (largest == 0) {
                return new Sizes(0, 0, 0);
            }
            double unit = Math.max(largest, Double.MIN_NORMAL);
            MatrixView row = MatrixView.zeros(1, a.columns());
            double squares = 0;
            double trace = 0;
            for (int i = 0; i < a.rows(); i++) {
                row.copyFrom(a.rowRange(i, i + 1));
                row.scale(1 / unit);
                squares += row.squaredNorm(0);
                trace += row.get(0, i);
            }
            return new Sizes(largest, Math.sqrt(squares) * (unit / largest), trace * (unit / largest));
        }
    }
}
