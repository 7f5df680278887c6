package dev.mercer.features.fourier;

import static dev.mercer.simd.Simd.FLOAT_NR;

import dev.mercer.internal.IntMath;
import dev.mercer.kernel.formula.AffineColumnTransform;
import dev.mercer.linalg.buffer.Conversions;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.gemm.FloatPackedMatrix;
import dev.mercer.pipeline.Float32;
import dev.mercer.pipeline.FloatBasis;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Dense Fourier features in float32, and their rounding errors as variances in the unit of {@link Float32}.
 *
 * <p>Within a radius that covers the training range, angle j and its partial sums are at most Aⱼ = radius·‖ωⱼ‖ half turns, before a phase
 * of at most 2 is added. An error in an angle changes its feature by at most π times the amplitude. In a weighted sum f,
 * the additions and the rounding of u do not cancel between features, so they grow with Σ |wⱼ|.
 */
final class FloatFourierBounds {
    /** The variance from evaluating a sinusoid. */
    private static final double SINUSOID_VARIANCE = 6;

    /** The radius, over the distance to the farthest corner of the training range. */
    private static final double RADIUS_MARGIN = 1.25;

    /** Columns whose length scales differ by more than this are rescaled, or a few would set the radius for all. */
    private static final double MAX_UNIT_RATIO = 4;

    /** The length scale of a column that no frequency reads. */
    private static final double MAX_UNIT = 1e300;

    private final FourierFeatureStage stage;
    private final MatrixView omega;
    private final Optional<Stage> coordinates;
    private final double radius;

    /** For each feature: its amplitude, π·Aⱼ, and the variance of its own error at an amplitude of 1. */
    private final double[] amplitudes;

    private final double[] maxAngles;
    private final double[] variances;

    private FloatFourierBounds(FourierFeatureStage stage, MatrixView omega) {
        this.stage = stage;
        this.omega = omega;
        double[] units = Arrays.stream(RowOps.squaredNorms(omega))
                .map(sum -> Math.max(1 / MAX_UNIT, Math.min(MAX_UNIT, Math.sqrt(omega.columns() / sum))))
                .toArray();
        DoubleSummaryStatistics range = Arrays.stream(units).summaryStatistics();
        if (range.getMax() <= MAX_UNIT_RATIO * range.getMin()) {
            Arrays.fill(units, 1);
        }
        Stage rescaling = AffineColumnTransform.of(new double[units.length], units);
        this.coordinates = Arrays.stream(units).allMatch(unit -> unit == 1) ? Optional.empty() : Optional.of(rescaling);
        this.radius = RADIUS_MARGIN
                * Math.sqrt(MatrixView.row(
                                rescaling.apply(stage.extents().toMatrix().array()))
                        .squaredNorm(0));
        for (int k = 0; k < units.length; k++) {
            omega.scaleRow(k, units[k]);
        }
        double[] squaredNorms = RowOps.squaredNorms(omega.transposed().copy());
        double productRoundings = Float32.countProductRoundings(omega.rows()) + 2;
        amplitudes = new double[stage.outputs()];
        maxAngles = new double[stage.outputs()];
        variances = new double[stage.outputs()];
        for (int j = 0; j < variances.length; j++) {
            double angle = radius * Math.sqrt(squaredNorms[j < stage.pairs() ? j : j - stage.pairs()]);
            amplitudes[j] = stage.amplitude()
                    * (stage.gains().isPresent() ? stage.gains().get().get(0, j) : 1);
            maxAngles[j] = Math.PI * angle;
            variances[j] = Math.PI * Math.PI * (productRoundings * angle * angle + 4 + (angle + 2) * (angle + 2))
                    + SINUSOID_VARIANCE;
        }
    }

    /** Returns empty unless the projection is dense, and the amplitude and the radius suit a float. */
    static Optional<FloatFourierBounds> of(FourierFeatureStage stage) {
        return stage.projection() instanceof Projection.Dense dense && Float32.isModerate(stage.amplitude())
                ? Optional.of(new FloatFourierBounds(stage, dense.omega().unpack()))
                        .filter(bounds -> Float32.isModerate(bounds.radius))
                : Optional.empty();
    }

    /** Returns the largest variance of a single feature. */
    double computeFeatureVariance() {
        return IntStream.range(0, variances.length)
                .mapToDouble(j -> amplitudes[j] * amplitudes[j] * variances[j])
                .max()
                .orElseThrow();
    }

    FloatBasis createBasis() {
        return new FloatBasis(
                coordinates, 1, radius * radius, this::createFunction, this::computeSumVariance, Optional.empty());
    }

    private double computeSumVariance(double[] weights, double additionVariance) {
        double variance = 0;
        double magnitude = 0;
        double sensitivity = 0;
        for (int j = 0; j < weights.length; j++) {
            double term = Math.abs(weights[j]) * amplitudes[j];
            variance += term * term * variances[j];
            magnitude += term;
            sensitivity += term * maxAngles[j];
        }
        return variance + additionVariance * magnitude * magnitude + sensitivity * sensitivity;
    }

    /** The angles are padded to whole panels, which the product computes faster than a remainder. */
    private FloatBasis.Function createFunction(int width) {
        int pairs = stage.pairs();
        int angleCount = IntMath.roundUp(width - pairs, FLOAT_NR);
        float amplitude = (float) stage.amplitude();
        FloatPackedMatrix frequencies =
                FloatPackedMatrix.of(Conversions.narrow(omega).padColumns(angleCount));
        FloatMatrixView phases = Conversions.narrow(stage.phases()).padColumns(angleCount);
        Optional<FloatMatrixView> gains =
                stage.gains().map(row -> Conversions.narrow(row).padColumns(width));
        return (u, z, scratch) -> {
            FloatMatrixView buffer = scratch.push(u.rows(), angleCount);
            FloatMatrixView angles = pairs == 0 && width == angleCount ? z : buffer;
            frequencies.multiplyAdd(phases, 1, u, angles, scratch);
            for (int i = 0; i < u.rows(); i++) {
                FloatSinusoids.apply(pairs, amplitude, angles, z, i);
            }
            scratch.pop();
            if (gains.isPresent()) {
                z.scaleColumns(gains.get().array());
            }
        };
    }
}
