package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import java.util.Objects;

/**
 * How a Nyström map gets R from W = k(L, L). These are different approximations. Each refuses a W that is not symmetric
 * and positive semidefinite. Use the factories; the components are for reading a fitted map.
 *
 * @param method which factory this is
 * @param parameter that factory's argument, or 0 if it has none
 */
public record Normalization(Method method, double parameter) {
    /** One for each factory. */
    public enum Method {
        /** {@link Normalization#cholesky()}. */
        CHOLESKY,
        /** {@link Normalization#pseudoinverse()}. */
        PSEUDOINVERSE,
        /** {@link Normalization#truncated}. */
        TRUNCATED,
        /** {@link Normalization#rank}. */
        RANK,
        /** {@link Normalization#regularized}. */
        REGULARIZED
    }

    /** Checks the parameter. */
    public Normalization {
        switch (Objects.requireNonNull(method, "method")) {
            case TRUNCATED -> Checks.requireFraction("the truncation threshold", parameter);
            case REGULARIZED -> Checks.positive("η", parameter);
            case RANK -> {
                if (Checks.requirePositive("the rank", (int) parameter) != parameter) {
                    throw new IllegalArgumentException("the rank is " + parameter + "; give a whole number");
                }
            }
            case CHOLESKY, PSEUDOINVERSE -> {
                if (parameter != 0) {
                    throw new IllegalArgumentException(method + " has no parameter; give 0, not " + parameter);
                }
            }
        }
    }

    /**
     * The default: the exact projection on the landmarks' span, from W's pivoted Cholesky factor. It is far cheaper to
     * fit than {@link #pseudoinverse()}, and its triangular R is half the work to apply. With W scaled to unit
     * diagonal, a landmark whose pivot is at most max(1e-12, m·ε) adds only rounding noise, and is dropped.
     */
    public static Normalization cholesky() {
        return new Normalization(Method.CHOLESKY, 0);
    }

    /**
     * The same projection in W's eigenbasis: R = U₊Λ₊^(−1/2), keeping λ &gt; m·ε·λmax. Where W is numerically singular
     * this and {@link #cholesky()} drop different directions, and then agree on the landmarks but not on far rows.
     */
    public static Normalization pseudoinverse() {
        return new Normalization(Method.PSEUDOINVERSE, 0);
    }

    /** As {@link #pseudoinverse()}, keeping only λ &gt; threshold·λmax, for a threshold from 0 to below 1. */
    public static Normalization truncated(double threshold) {
        return new Normalization(Method.TRUNCATED, threshold);
    }

    /** As {@link #pseudoinverse()}, keeping at most the k largest eigenvalues. */
    public static Normalization rank(int k) {
        return new Normalization(Method.RANK, k);
    }

    /** RRᵀ = (W + ηI)⁻¹, which shrinks every direction. η is above 0, in the kernel's units. */
    public static Normalization regularized(double eta) {
        return new Normalization(Method.REGULARIZED, eta);
    }

    @Override
    public String toString() {
        return switch (method) {
            case CHOLESKY -> "cholesky()";
            case PSEUDOINVERSE -> "pseudoinverse()";
            case TRUNCATED -> "truncated(" + parameter + ")";
            case RANK -> "rank(" + (int) parameter + ")";
            case REGULARIZED -> "regularized(" + parameter + ")";
        };
    }

    /** Finds R. */
    Result whiten(Matrix w) {
        return switch (method) {
            case CHOLESKY -> WhiteningSolver.solveByCholesky(this, w, 0);
            case REGULARIZED -> WhiteningSolver.solveByCholesky(this, w, parameter);
            case PSEUDOINVERSE, TRUNCATED -> WhiteningSolver.solveByEigenvectors(this, w, parameter, w.rows());
            case RANK -> WhiteningSolver.solveByEigenvectors(this, w, 0, (int) parameter);
        };
    }

    /** The landmarks that are kept, in ascending order, and the whitening for those. */
    @SuppressWarnings("ArrayRecordComponent") // only carries two values back
    record Result(int[] kept, Whitening whitening) {}
}
