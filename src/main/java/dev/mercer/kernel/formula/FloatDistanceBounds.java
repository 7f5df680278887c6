package dev.mercer.kernel.formula;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.internal.Indices;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.buffer.Conversions;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.linalg.gemm.FloatPackedMatrix;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Float32;
import dev.mercer.pipeline.FloatBasis;
import dev.mercer.pipeline.Stage;
import dev.mercer.simd.DistanceMetric;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The rounding errors of a distance kernel in float32, as variances in the unit of {@link Float32}.
 *
 * <p>Each kernel value has its own error, of variance eⱼ², so a weighted sum f = Σ wⱼkⱼ has Σ (wⱼeⱼ)². Rounding the row
 * moves all values together, and the additions round partial sums. Both grow with the size of f, which is taken as ‖w‖₂
 * beside the largest |f| at a sample of the points. The bounds hold for every row, since a kernel vanishes long before a
 * float32 distance overflows.
 */
final class FloatDistanceBounds {
    /** The variance from evaluating the profile. */
    private static final double PROFILE_VARIANCE = 6;

    private static final int SAMPLED_POINTS = 64;

    /** The distances t over which an error is maximized. Every profile's error falls from t = 4 on. */
    private static final double DISTANCE_STEP = 0.125;

    private static final int DISTANCE_COUNT = 33;

    private final DistanceProfile profile;
    private final Optional<Stage> coordinates;
    private final MatrixView points;
    private final double[] squaredNorms;

    private final MatrixView sample;

    /** The kernel values between the sample and all points. */
    private final MatrixView sampledValues;

    private FloatDistanceBounds(DistanceProfile profile, Optional<Stage> coordinates, MatrixView points) {
        this.profile = profile;
        this.coordinates = coordinates;
        this.points = points;
        this.squaredNorms = RowOps.squaredNorms(points);
        this.sample = createSample(points);
        this.sampledValues = MatrixView.zeros(sample.rows(), points.rows());
        DistanceStage.ofDifferences(profile, PackedMatrix.of(points.transposed()), DoubleArrays.ones(points.columns()))
                .apply(sample, sampledValues, new ScratchStack());
    }

    /** Returns some of the points, and then mixtures of two, which all differ even if the points repeat. */
    private static MatrixView createSample(MatrixView points) {
        int[] indices = Indices.spread(points.rows(), SAMPLED_POINTS);
        MatrixView sample = MatrixView.zeros(indices.length + SAMPLED_POINTS, points.columns());
        sample.rowRange(0, indices.length).copyFrom(RowOps.select(points, indices));
        RandomStream random = new RandomStream(0);
        for (int i = indices.length; i < sample.rows(); i++) {
            double fraction = random.uniform();
            sample.addToRow(i, fraction, points, random.below(points.rows()));
            sample.addToRow(i, 1 - fraction, points, random.below(points.rows()));
        }
        return sample;
    }

    /** Returns the float32 forms of the kernel, for points in the centred and scaled coordinates, one to a row. */
    static List<FloatBasis> createBases(DistanceProfile profile, Optional<Stage> coordinates, MatrixView points) {
        FloatDistanceBounds bounds = new FloatDistanceBounds(profile, coordinates, points);
        FloatBasis differences = bounds.createBasis(false, bounds.computeDifferenceVariances());
        return profile.isSmoothInSquaredDistance()
                ? List.of(bounds.createBasis(true, bounds.computeExpansionVariances()), differences)
                : List.of(differences);
    }

    /**
     * For a point of length ρ at the distance t, ‖x‖ ≤ ρ + t. Each rounding in 2x·p adds at most (2ρ‖x‖)², that of ‖p‖² adds
     * ρ⁴, and those of ‖x‖² and the sum add 2(‖x‖² + t²)². The profile multiplies an error in t² by its derivative.
     */
    private double[] computeExpansionVariances() {
        double productRoundings = Float32.countProductRoundings(points.columns()) + 2;
        double[] variances = new double[points.rows()];
        for (int step = 0; step < DISTANCE_COUNT; step++) {
            double t = step * DISTANCE_STEP;
            double derivative = profile.computeValue(t * t) * profile.computeRadialFactor(t) / 2;
            for (int j = 0; j < variances.length; j++) {
                double rowSquared = square(Math.sqrt(squaredNorms[j]) + t);
                double variance = 4 * productRoundings * squaredNorms[j] * rowSquared
                        + square(squaredNorms[j])
                        + 2 * square(rowSquared + t * t);
                variances[j] = Math.max(variances[j], square(derivative) * variance + PROFILE_VARIANCE);
            }
        }
        return variances;
    }

    /**
     * No kernel changes faster than its coordinates, so rounding the point and the row adds 2ρ². Each column then rounds
     * a sum once, which changes the kernel by at most 1/e of that relative error, or a product twice. On 0/1 columns the
     * factors of a product repeat, so those errors add up.
     */
    private double[] computeDifferenceVariances() {
        double roundings = points.columns() + 4;
        double folding = profile.metric == DistanceMetric.PRODUCT ? square(roundings) / 3 : roundings / square(Math.E);
        return Arrays.stream(squaredNorms)
                .map(squaredNorm -> 2 * squaredNorm + folding + PROFILE_VARIANCE)
                .toArray();
    }

    private FloatBasis createBasis(boolean expansion, double[] variances) {
        double maxVariance = Arrays.stream(variances).max().orElseThrow();
        return new FloatBasis(
                coordinates,
                1,
                Double.POSITIVE_INFINITY,
                width -> createFunction(expansion, width),
                (weights, additionVariance) -> {
                    double variance = 0;
                    for (int j = 0; j < weights.length; j++) {
                        variance += square(weights[j]) * (variances[j] + additionVariance);
                    }
                    double magnitude = BlockedGemm.times(sampledValues, MatrixView.column(weights))
                            .largestMagnitude();
                    return variance + square(magnitude) * (maxVariance + additionVariance);
                },
                Optional.of(new FloatBasis.Probes(sample, sampledValues)));
    }

    private FloatBasis.Function createFunction(boolean expansion, int width) {
        FloatPackedMatrix packed =
                FloatPackedMatrix.of(Conversions.narrow(points).transposed().padColumns(width));
        FloatMatrixView norms = Conversions.narrow(MatrixView.row(squaredNorms)).padColumns(width);
        FloatMatrixView ones = FloatMatrixView.row(new float[points.columns()]);
        ones.fill(1);
        return new FloatDistanceBasis(profile, packed, expansion ? norms : null, expansion ? null : ones)::apply;
    }

    private static double square(double value) {
        return value * value;
    }
}
