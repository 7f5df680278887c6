package dev.mercer.model.pca;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.solver.Eigenbasis;
import java.util.Arrays;

/**
 * The largest eigenvalues λ of the centred kernel matrix PKP, where P = I − 11ᵀ/n.
 *
 * @param vectors the unit eigenvectors u, one to a row
 * @param means the mean entry of each Ku
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or hashed
public record LeadingEigenpairs(double[] values, MatrixView vectors, double[] means) {
    /** From the whole decomposition, in O(n³) time. It overwrites K, whose rounding {@code noise} bounds. */
    public static LeadingEigenpairs of(Matrix gram, int count, double noise) {
        MatrixView k = MatrixView.of(gram);
        double[] columnMeans = centre(k);
        k.copyFrom(k.transposed().copy());
        centre(k);
        k.mirrorUpper();
        Eigenbasis basis = Eigenbasis.of(gram, noise);
        MatrixView u = basis.vectors().columnRange(0, count).transposed().copy();
        // Rounding leaves a little of 1 in u, which K would magnify.
        centre(u);
        double[] values = new double[count];
        double[] means = new double[count];
        Arrays.setAll(values, basis::value);
        Arrays.setAll(means, j -> u.dot(j, MatrixView.row(columnMeans), 0));
        return new LeadingEigenpairs(values, u, means);
    }

    /** Subtracts from each row its mean, and returns the means. */
    static double[] centre(MatrixView rows) {
        MatrixView ones = MatrixView.row(DoubleArrays.ones(rows.columns()));
        double[] means = new double[rows.rows()];
        for (int i = 0; i < means.length; i++) {
            means[i] = rows.dot(i, ones, 0) / rows.columns();
            rows.addToRow(i, -means[i], ones, 0);
        }
        return means;
    }
}
