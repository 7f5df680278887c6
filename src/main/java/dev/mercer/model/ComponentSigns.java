package dev.mercer.model;

import dev.mercer.features.NystromMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;

/**
 * The sign convention of kernel PCA: among the rows whose score is nearly the largest in magnitude, the
 * lexicographically least scores above 0. It depends neither on the basis of the features nor on the rows' order.
 */
final class ComponentSigns {
    /**
     * 2^(−1/8). Symmetric data has extremes of equal magnitude, which an approximation separates by far more than
     * rounding. The ratio is irrational so that the scores of a grid do not fall on it.
     */
    private static final double TIE_RATIO = 0.9170040432046712;

    private ComponentSigns() {}

    /** The factor, 1 or −1, that orients a component, given a block with one score for each row of x. */
    static double computeSign(MatrixView scores, Matrix x) {
        double threshold = TIE_RATIO * scores.largestMagnitude();
        int chosen = -1;
        for (int i = 0; i < x.rows() && threshold > 0; i++) {
            if (Math.abs(scores.get(0, i)) >= threshold
                    && (chosen < 0 || Arrays.compare(x.row(i), x.row(chosen)) < 0)) {
                chosen = i;
            }
        }
        return chosen >= 0 && scores.get(0, chosen) < 0 ? -1 : 1;
    }

    /** The same components, oriented by their scores on these rows. */
    static KernelPcaMap orientByRows(KernelPcaMap pca, Matrix x) {
        MatrixView scores = MatrixView.of(pca.transform(x)).transposed().copy();
        double[] signs = new double[pca.outputs()];
        Arrays.setAll(signs, j -> computeSign(scores.rowRange(j, j + 1), x));
        Matrix directions = pca.directions();
        MatrixView.of(directions).scaleColumns(signs);
        return KernelPcaMap.of(pca.map(), pca.mean(), directions, pca.eigenvalues());
    }

    /** Without the training rows, a Nyström map's landmarks stand in for them. Other maps keep the signs of V. */
    static KernelPcaMap orientByLandmarks(KernelPcaMap pca) {
        return pca.map() instanceof NystromMap map ? orientByRows(pca, map.landmarks()) : pca;
    }
}
