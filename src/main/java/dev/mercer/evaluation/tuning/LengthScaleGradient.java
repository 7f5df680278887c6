package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.internal.Parallel;
import dev.mercer.kernel.formula.DistanceProfile;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.simd.DistanceMetric;
import java.util.Arrays;

/**
 * The chain rule from a matrix of kernel values to the logarithms of the length scales. With δⱼ = rate·(xⱼ − lⱼ)/ℓⱼ,
 * ∂k/∂log ℓⱼ = −δⱼ·∂k/∂δⱼ = k·h(‖δ‖)·δⱼ·c(δⱼ), where h and c are the radial and coordinate factors of the {@link
 * DistanceProfile}.
 */
final class LengthScaleGradient {
    /** Below this ‖δ‖, a term of at most ‖δ‖ is dropped, as h = 1/‖δ‖ would magnify the rounding in δ². */
    private static final double MIN_DISTANCE = 1e-6;

    private final DistanceProfile profile;
    /** rate/ℓⱼ. */
    private final double[] scales;

    private final MatrixView landmarks;

    LengthScaleGradient(KernelFamily family, double[] lengthScales, MatrixView landmarks) {
        this.profile = DistanceProfile.valueOf(family.name());
        this.scales =
                Arrays.stream(lengthScales).map(scale -> profile.rate / scale).toArray();
        this.landmarks = landmarks;
    }

    /** Adds Σ Gᵢₖ·∂k(xᵢ, lₖ)/∂log ℓⱼ to slope j, given G = ∂f/∂K. Overwrites K and G. */
    void add(MatrixView x, MatrixView k, MatrixView g, double[] slopes) {
        g.multiplyEntries(k);
        boolean euclidean = profile.metric == DistanceMetric.SQUARED;
        double constantFactor = profile.computeRadialFactor(0);
        // Only the Matérn kernels have an h that varies, and need the distances.
        if (euclidean && profile != DistanceProfile.GAUSSIAN) {
            computeRadialFactors(x, k);
            g.multiplyEntries(k);
            constantFactor = 1;
        }
        MatrixView.row(slopes)
                .columnRange(0, scales.length)
                .addToRows(constantFactor, euclidean ? sumsOfSquares(x, g) : sumsByColumn(x, g));
    }

    /** Overwrites {@code out} with h for each row and landmark. */
    private void computeRadialFactors(MatrixView x, MatrixView out) {
        PackedMatrix packed = PackedMatrix.of(landmarks.transposed());
        Parallel.forEach(x.rows(), (3.0 * scales.length + 40) * out.rows() * out.columns(), () -> {
            ScratchStack scratch = new ScratchStack();
            return i -> {
                packed.distances(profile.metric, scales, x.rowRange(i, i + 1), out.rowRange(i, i + 1), scratch);
                for (int j = 0; j < out.columns(); j++) {
                    double distance = Math.sqrt(out.get(i, j));
                    out.set(i, j, distance > MIN_DISTANCE ? profile.computeRadialFactor(distance) : 0);
                }
            };
        });
    }

    /** Σ Pᵢₖ·δⱼ², from one product, as (x − l)² = x²·1 − 2x·l + l². Standardized rows keep the cancellation small. */
    private double[] sumsOfSquares(MatrixView x, MatrixView p) {
        int d = scales.length;
        MatrixView powers = MatrixView.zeros(landmarks.rows(), 2 * d + 1);
        powers.fill(1);
        powers.columnRange(0, d).copyFrom(landmarks);
        powers.columnRange(d, 2 * d).copyFrom(landmarks);
        powers.columnRange(d, 2 * d).multiplyEntries(landmarks);
        MatrixView moments = BlockedGemm.times(p, powers);
        double[] sums = new double[d];
        for (int i = 0; i < x.rows(); i++) {
            for (int j = 0; j < d; j++) {
                double value = x.get(i, j);
                sums[j] += value * (value * moments.get(i, 2 * d) - 2 * moments.get(i, j)) + moments.get(i, d + j);
            }
        }
        Arrays.setAll(sums, j -> sums[j] * scales[j] * scales[j]);
        return sums;
    }

    /** Σ Pᵢₖ·δⱼ·c(δⱼ), where c is no polynomial. */
    private double[] sumsByColumn(MatrixView x, MatrixView p) {
        double[] sums = new double[scales.length];
        Parallel.forEach(sums.length, 20.0 * sums.length * p.rows() * p.columns(), () -> j -> {
            double[] column = landmarks.columnRange(j, j + 1).toMatrix().array();
            double[] terms = new double[column.length];
            for (int i = 0; i < x.rows(); i++) {
                computeTerms(x.get(i, j), column, scales[j], terms);
                sums[j] += p.dot(i, MatrixView.row(terms), 0);
            }
        });
        return sums;
    }

    /** δ·c(δ) against each landmark, in a loop that the JIT vectorizes. */
    private void computeTerms(double value, double[] column, double scale, double[] terms) {
        for (int k = 0; k < terms.length; k++) {
            double delta = (value - column[k]) * scale;
            terms[k] = delta * profile.computeCoordinateFactor(delta);
        }
    }
}
