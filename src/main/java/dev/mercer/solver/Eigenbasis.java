package dev.mercer.solver;

import static dev.mercer.internal.Precision.EPSILON;
import static dev.mercer.internal.Precision.ROOT_EPSILON;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.linalg.buffer.EigenvectorSign;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;

/** A = VEVᵀ for a positive semidefinite A. In this basis (A + λI)⁻¹ is diagonal, for every λ at once. */
public final class Eigenbasis {
    /** √ε, as a share of the largest eigenvalue. */
    private static final double INDEFINITE = ROOT_EPSILON;

    private final double[] e;
    private final MatrixView v;
    /** An eigenvalue at or below this is rounding. */
    private final double valueFloor;
    /** A penalty at or below this is too small to damp such a direction. */
    private final double penaltyFloor;

    /** Keeps the descending eigenvalues, and V. */
    Eigenbasis(double[] e, MatrixView v, double valueFloor, double penaltyFloor) {
        this.e = e;
        this.v = v;
        this.valueFloor = valueFloor;
        this.penaltyFloor = penaltyFloor;
    }

    /** {@code noise} is a size at or below which an eigenvalue is rounding, however small the others are. */
    public static Eigenbasis of(Matrix a, double noise) {
        SymmetricEigen eigen = SymmetricEigen.of(a);
        double[] e = eigen.values();
        if (e[e.length - 1] < -INDEFINITE * e[0] - noise) {
            throw new IllegalArgumentException("the kernel is not positive semidefinite: its matrix has the eigenvalue "
                    + e[e.length - 1] + "; use a kernel that is an inner product");
        }
        double norm = Math.max(0, e[0]);
        return new Eigenbasis(
                e,
                MatrixView.of(eigen.vectors()),
                e.length * EPSILON * norm + noise,
                RegularizedSolver.SMALLEST_PIVOT * norm + noise);
    }

    /** The basis of QᵀAQ, for orthonormal rows Q. It leaves out the directions orthogonal to them, where e is 0. */
    public Eigenbasis within(MatrixView q) {
        MatrixView rows = BlockedGemm.times(v.transposed(), q);
        for (int j = 0; j < rows.rows(); j++) {
            rows.scaleRow(j, EigenvectorSign.ofLargest(rows.rowRange(j, j + 1)));
        }
        double addedRounding = (q.columns() - v.rows()) * EPSILON * value(0);
        return new Eigenbasis(e, rows.transposed().copy(), valueFloor + addedRounding, penaltyFloor);
    }

    /** The same basis, in which no penalty up to {@code floor} damps a direction that is only rounding. */
    Eigenbasis withPenaltyFloor(double floor) {
        return new Eigenbasis(e, v, valueFloor, Math.max(floor, penaltyFloor));
    }

    /** Returns 1/√e for each eigenvalue e, and 0 where e is 0. */
    public static double[] computeInverseRoots(double[] eigenvalues) {
        return Arrays.stream(eigenvalues).map(e -> e > 0 ? 1 / Math.sqrt(e) : 0).toArray();
    }

    /** Returns the number of eigenpairs. */
    public int size() {
        return e.length;
    }

    /** eⱼ, or 0 where rounding left it negative. */
    public double value(int j) {
        return Math.max(0, e[j]);
    }

    /** V. Not a copy. */
    public MatrixView vectors() {
        return v;
    }

    /** VᵀC. */
    public MatrixView coordinates(MatrixView c) {
        return BlockedGemm.times(v.transposed(), c);
    }

    /** 1/(eⱼ + λ), or 0 in a direction that is only rounding and that λ is too small to damp. */
    public double inverse(int j, double penalty) {
        return e[j] <= valueFloor && penalty <= penaltyFloor ? 0 : 1 / (value(j) + penalty);
    }

    /** (E + λI)⁻¹ times the coordinates. */
    MatrixView shrink(double penalty, MatrixView coordinates) {
        MatrixView shrunk = coordinates.copy();
        for (int j = 0; j < e.length; j++) {
            shrunk.scaleRow(j, inverse(j, penalty));
        }
        return shrunk;
    }

    /** (A + λI)⁻¹C, given VᵀC. */
    public MatrixView solve(double penalty, MatrixView coordinates) {
        return BlockedGemm.times(v, shrink(penalty, coordinates));
    }
}
