package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.ProjectedMap;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.solver.Eigenbasis;

/**
 * A fitted {@link KernelPca} or {@link ExactKernelPca}: a row's features are its scores (z(x) − mean)·V. A component
 * past the rank has an eigenvalue of 0, a column of zeros in V, and a score of 0 for every row.
 */
public final class KernelPcaMap extends ProjectedMap {
    private final double[] eigenvalues;

    private KernelPcaMap(FeatureMap map, double[] mean, Matrix directions, double[] eigenvalues) {
        super(map, mean, directions);
        this.eigenvalues = eigenvalues;
    }

    /** The map with these parts. There is an eigenvalue for each column of V; they descend, and none is below 0. */
    public static KernelPcaMap of(FeatureMap map, double[] mean, Matrix directions, double[] eigenvalues) {
        double[] own = eigenvalues.clone();
        Checks.requireSize("eigenvalues", own.length, directions.columns(), "values");
        for (int j = 0; j < own.length; j++) {
            Checks.nonNegative("eigenvalues[" + j + "]", own[j]);
            if (j > 0 && own[j] > own[j - 1]) {
                throw new IllegalArgumentException(
                        "eigenvalues[" + j + "] is " + own[j] + ", above the one before it; give the largest first");
            }
        }
        return new KernelPcaMap(map, mean, directions, own);
    }

    /** Λ, largest first and not divided by n: each is the sum of a component's squared scores over the training rows. */
    public double[] eigenvalues() {
        return eigenvalues.clone();
    }

    /**
     * The scores times Λ^(−1/2). For the training rows, each with a weight of 1, the columns are the unit eigenvectors
     * of the kernel matrix; for other rows they are those eigenvectors' Nyström extension. A component past the rank
     * gives zeros.
     */
    public Matrix eigenvectors(Matrix x) {
        Matrix u = transform(x);
        MatrixView.of(u).scaleColumns(Eigenbasis.computeInverseRoots(eigenvalues));
        return u;
    }

    @Override
    public String toString() {
        return outputs() + " principal components of " + map();
    }
}
