package dev.mercer.kernel.formula;

import static dev.mercer.kernel.formula.DistanceProfile.CAUCHY;
import static dev.mercer.kernel.formula.DistanceProfile.CHI_SQUARED;
import static dev.mercer.kernel.formula.DistanceProfile.GAUSSIAN;
import static dev.mercer.kernel.formula.DistanceProfile.LAPLACIAN;
import static dev.mercer.kernel.formula.DistanceProfile.MATERN12;
import static dev.mercer.kernel.formula.DistanceProfile.MATERN52;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import java.util.Arrays;

/**
 * Evaluates a {@link DistanceProfile} between rows and the columns of {@code points}, in one of two forms. It is no record,
 * since a late compilation would allocate a record's component names on a serving thread.
 */
final class DistanceBasis {
    final DistanceProfile profile;
    final PackedMatrix points;

    /** Those of the points, as one row, for the form ‖x‖² + ‖p‖² − 2x·p; or null. */
    final MatrixView squaredNorms;

    /** The factors of the differences, as one row, for the form that subtracts coordinates; or null. */
    final MatrixView scales;

    DistanceBasis(DistanceProfile profile, PackedMatrix points, MatrixView squaredNorms, MatrixView scales) {
        this.profile = profile;
        this.points = points;
        this.squaredNorms = squaredNorms;
        this.scales = scales;
    }

    /** Overwrites out(i, j) with the kernel value of row i and point j. */
    void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
        if (squaredNorms != null) {
            points.multiplyAdd(squaredNorms, -2, x, out, scratch);
        } else {
            points.distances(profile.metric, scales.array(), x, out, scratch);
        }
        for (int i = 0; i < x.rows(); i++) {
            double shift = squaredNorms != null ? x.squaredNorm(i) : 0;
            int offset = out.getIndex(i);
            if (shift < Double.POSITIVE_INFINITY) {
                applyProfile(profile, out.columns(), shift, out.array(), offset);
            } else {
                Arrays.fill(out.array(), offset, offset + out.columns(), 0);
            }
        }
    }

    /** Turns n folded distances, each short by {@code shift}, into kernel values. */
    static void applyProfile(DistanceProfile profile, int n, double shift, double[] values, int offset) {
        if (profile == GAUSSIAN || profile == LAPLACIAN || profile == CHI_SQUARED) {
            OPS.expNegativeAbs(n, shift, values, offset);
        } else if (profile == CAUCHY) {
            for (int j = offset; j < offset + n; j++) {
                values[j] = 1 / values[j];
            }
        } else {
            OPS.computeMatern(n, shift, profile == MATERN12 ? 0 : 1, profile == MATERN52 ? 1.0 / 3 : 0, values, offset);
        }
    }
}
