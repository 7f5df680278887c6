package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.linalg.gemm.PackedMatrix;
import java.util.Arrays;
import java.util.Objects;

/** The matrix R of a Nyström map, which turns similarities to landmarks into orthonormal coordinates. Immutable. */
public final class Whitening {
    private final Normalization normalization;
    private final double cutoff;
    /** Row i of {@link #packed} belongs to landmark {@code order[i]}. Cholesky's R is triangular in pivot order. */
    private final int[] order;

    private final PackedMatrix packed;

    Whitening(Normalization normalization, double cutoff, int[] order, PackedMatrix packed) {
        this.normalization = Objects.requireNonNull(normalization, "normalization");
        this.cutoff = Checks.nonNegative("the cut-off", cutoff);
        this.order = order;
        this.packed = packed;
    }

    /** The whitening with these parts. An R that is triangular in some order of its rows is applied as such. */
    public static Whitening of(Normalization normalization, double cutoff, Matrix r) {
        MatrixChecks.requireFiniteNonEmpty("R", r);
        int[] order = new int[r.rows()];
        if (findTriangularOrder(r, order)) {
            return new Whitening(
                    normalization, cutoff, order, PackedMatrix.ofUpperTriangular(MatrixView.of(r.selectRows(order))));
        }
        return new Whitening(normalization, cutoff, RowOps.inOrder(r.rows()), PackedMatrix.of(MatrixView.of(r)));
    }

    /** The normalization that gave R. */
    public Normalization normalization() {
        return normalization;
    }

    /** The relative size at or below which directions were dropped: of a pivot, or of an eigenvalue to the largest. */
    public double cutoff() {
        return cutoff;
    }

    /** R, with a row for each landmark and a column for each feature. */
    public Matrix matrix() {
        return RowOps.select(packed.unpack(), RowOps.inverse(order)).toMatrix();
    }

    int[] order() {
        return order;
    }

    /** The rows in {@link #order()}, which is the matrix itself if they already are. */
    Matrix inOrder(Matrix rows) {
        return Arrays.equals(order, RowOps.inOrder(order.length)) ? rows : rows.selectRows(order);
    }

    PackedMatrix packed() {
        return packed;
    }

    /** R·B, with the landmarks in {@link #order()}. */
    Matrix times(MatrixView b) {
        return MatrixChecks.requireFiniteNonEmpty(
                "the folded weights", BlockedGemm.times(packed.unpack(), b).toMatrix());
    }

    /** In a triangular order, row i is the only one that begins with exactly i zeros. */
    private static boolean findTriangularOrder(Matrix r, int[] order) {
        if (r.rows() != r.columns()) {
            return false;
        }
        Arrays.fill(order, -1);
        for (int i = 0; i < r.rows(); i++) {
            int zeros = 0;
            while (zeros < r.columns() && r.get(i, zeros) == 0) {
                zeros++;
            }
            if (zeros == r.columns() || order[zeros] >= 0) {
                return false;
            }
            order[zeros] = i;
        }
        return true;
    }
}
