package dev.mercer.bench;

import java.util.Locale;

/**
 * What is timed, on n rows of d columns with r features. The Python peers read these names. An operation whose name
 * gives no map has a Fourier map that was fitted beforehand.
 */
public enum Operation {
    /** An n × d matrix times a d × r one, into a given buffer. */
    GEMM,
    /** This and the next two take the n × n Gaussian Gram matrix of the rows. */
    JACOBI,
    EIGEN,
    SYMMETRIC_PSEUDOINVERSE,
    /** Of the n × d rows themselves. */
    PSEUDOINVERSE,
    /** This and the next three give the kernel between n rows and r points. */
    GAUSSIAN_GRAM,
    LAPLACIAN_GRAM,
    MATERN_GRAM,
    POLYNOMIAL_GRAM,
    /** Learns a scaling and applies it. */
    STANDARDIZE,

    /** With independent frequencies, which is what scikit-learn draws. */
    FOURIER_INDEPENDENT_FIT,
    /** With the default frequencies. */
    FOURIER_FIT,
    FOURIER_ORTHOGONAL_FIT,
    FOURIER_LATTICE_FIT,
    FOURIER_LEVERAGE_FIT,
    FOURIER_TRANSFORM,
    FOURIER_PHASE_TRANSFORM,
    FOURIER_FASTFOOD_TRANSFORM,
    /** The transform into a given buffer. */
    FOURIER_INTO,
    /** The default map's fit, and then the weights'. */
    FOURIER_RIDGE,
    FOURIER_PREDICT,
    /** One {@code predict(row)}, cycling through n rows. */
    FOURIER_ROW,

    /** With uniform landmarks, which is what scikit-learn draws. */
    NYSTROM_UNIFORM_FIT,
    /** With the default landmarks. */
    NYSTROM_FIT,
    /** With uniform landmarks, whitened by the pseudoinverse. */
    NYSTROM_EIGEN_FIT,
    /** With k-means++ seeds as landmarks. */
    NYSTROM_SEEDED_FIT,
    NYSTROM_KMEANS_FIT,
    NYSTROM_PIVOTED_FIT,
    NYSTROM_LEVERAGE_FIT,
    NYSTROM_TRANSFORM,
    NYSTROM_RIDGE,
    NYSTROM_PREDICT,
    NYSTROM_ROW,
    /** One {@code predict(row)} of a tuned model with r landmarks, whose map is refined. */
    REFINED_ROW,

    RIDGE,
    /** Fits three classes. */
    CLASSIFIER,
    /** Predicts one of three classes. */
    CLASSIFY,
    /** The leave-one-out errors of ten penalties. */
    LEAVE_ONE_OUT,
    /** Fits five components. */
    PCA,
    PCA_TRANSFORM,
    /** Keeps the features of the n rows, and finds the five nearest to each of 100 others. */
    NEIGHBOURS,
    /** The gradient of a prediction at each row. */
    GRADIENT,
    /** The variance of a prediction at each row. */
    VARIANCE,
    /** The error of the map on a sample of the rows. */
    KERNEL_ERROR,

    /** Exact kernel ridge regression on the n rows. */
    EXACT_RIDGE,
    /** Five exact components of the n rows. */
    EXACT_PCA,
    /** Writes a Nyström ridge model to memory, and reads it. */
    NYSTROM_FILE;

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
