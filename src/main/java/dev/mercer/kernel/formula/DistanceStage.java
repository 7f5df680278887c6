package dev.mercer.kernel.formula;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.FloatBasis;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The stage of a distance kernel against fixed points. */
record DistanceStage(DistanceBasis basis) implements Stage.PackedMatrixStage {
    /** Computes ‖x‖² + ‖p‖² − 2x·p, by a matrix product. */
    static DistanceStage ofExpansion(DistanceProfile profile, PackedMatrix points) {
        return new DistanceStage(new DistanceBasis(profile, points, AffineColumnTransform.squaredNorms(points), null));
    }

    /** Subtracts coordinates, and multiplies each difference by its scale. */
    static DistanceStage ofDifferences(DistanceProfile profile, PackedMatrix points, double[] scales) {
        return new DistanceStage(new DistanceBasis(profile, points, null, MatrixView.row(scales)));
    }

    @Override
    public PackedMatrix panels() {
        return basis.points;
    }

    @Override
    public void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
        basis.apply(x, out, scratch);
    }

    /** Pads the points to whole panels, with weights of 0, so that no routine has a scalar remainder. */
    @Override
    public Stage dot(double[] weights, double intercept) {
        PackedMatrix padded = panels().padColumns(PackedMatrix.getPaddedWidth(weights.length));
        DistanceStage stage = basis.scales == null
                ? ofExpansion(basis.profile, padded)
                : ofDifferences(basis.profile, padded, getScales());
        return stage.then(new Dot(MatrixView.row(Arrays.copyOf(weights, padded.columns())), intercept));
    }

    @Override
    public List<FloatBasis> getFloatBases() {
        if (basis.profile == DistanceProfile.CHI_SQUARED) {
            return List.of();
        }
        MatrixView points = panels().unpack().transposed().copy();
        if (basis.scales == null) {
            return FloatDistanceBounds.createBases(basis.profile, Optional.empty(), points);
        }
        double[] units = Arrays.stream(getScales()).map(scale -> 1 / scale).toArray();
        if (!Arrays.stream(units).allMatch(Double::isFinite)) {
            return List.of();
        }
        AffineColumnTransform centred =
                AffineColumnTransform.of(new double[units.length], units).centredOn(points);
        return FloatDistanceBounds.createBases(basis.profile, Optional.of(centred), centred.convert(points));
    }

    @Override
    public void addGradient(double[] x, double[] v, double[] g) {
        basis.profile.addGradient(x, panels().unpack(), getScales(), Stage.product(v, apply(x)), g);
    }

    private double[] getScales() {
        return basis.scales == null ? DoubleArrays.ones(panels().rows()) : basis.scales.array();
    }
}
