package dev.mercer.kernel.formula;

import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import java.util.Optional;

/**
 * A kernel that is a {@link DistanceProfile} of the distance between rows.
 *
 * <p>‖x − p‖² = ‖x‖² + ‖p‖² − 2x·p makes distances a matrix product, but errs by about ερ² at ρ length scales from the
 * origin, and whitening amplifies that. So it is used, centred, only if all points lie within 8 length scales of that
 * centre. Otherwise raw coordinates are subtracted first and scaled afterwards.
 */
class DistanceEvaluator implements KernelEvaluator {
    private static final double MAX_GEMM_RADIUS = 8;

    /**
     * The terms of ‖x‖² + ‖p‖² − 2x·p add up to (2·radius)² where the kernel is steepest, and no kernel that uses that
     * form falls faster with s² than the Matérn 3/2, by 3/2. The factor is that many ε over the 8ε of any sum.
     */
    static final double GEMM_ROUNDING_FACTOR = 1.5 * (2 * MAX_GEMM_RADIUS) * (2 * MAX_GEMM_RADIUS) / 8;

    private final DistanceProfile profile;
    final AffineColumnTransform inLengthScales;
    private final AffineColumnTransform coordinates;

    DistanceEvaluator(DistanceProfile profile, AffineColumnTransform inLengthScales) {
        this.profile = profile;
        this.inLengthScales = inLengthScales;
        this.coordinates = inLengthScales.dividedBy(1 / profile.rate);
    }

    @Override
    public double value(double[] x, double[] y) {
        return profile.computeValue(computeDistance(x, y));
    }

    /** The profile's metric between two raw rows. */
    double computeDistance(double[] x, double[] y) {
        return profile.metric.ofAll(coordinates.outputs(), coordinates.differences(x, y));
    }

    @Override
    public Stage createStage(MatrixView points) {
        if (profile.isSmoothInSquaredDistance()) {
            AffineColumnTransform centred = coordinates.centredOn(points);
            DistanceStage expansion = DistanceStage.ofExpansion(profile, centred.pack(points));
            MatrixView squaredNorms = expansion.basis().squaredNorms;
            boolean near = true;
            for (int j = 0; j < squaredNorms.columns(); j++) {
                near &= squaredNorms.get(0, j) <= MAX_GEMM_RADIUS * MAX_GEMM_RADIUS * profile.rate * profile.rate;
            }
            if (near) {
                return centred.then(expansion);
            }
        }
        AffineColumnTransform raw = coordinates.unscaled();
        return raw.then(DistanceStage.ofDifferences(profile, raw.pack(points), coordinates.scales()));
    }

    @Override
    public void computeDiagonal(MatrixView x, MatrixView out, ScratchStack scratch) {
        out.fill(1);
    }

    @Override
    public Spectrum spectrum() {
        return new Spectrum.Factor(profile.spectralDistribution, inLengthScales.axes(Optional.empty()));
    }
}
