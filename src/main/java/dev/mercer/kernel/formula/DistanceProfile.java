package dev.mercer.kernel.formula;

import static dev.mercer.kernel.formula.DistanceEvaluator.GEMM_ROUNDING_FACTOR;
import static dev.mercer.simd.Simd.FLOAT_OPS;

import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.spectrum.SpectralDistribution;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Stage;
import dev.mercer.simd.DistanceMetric;

/**
 * The definition of each kernel that is a function of a distance: its value, derivative, spectral distribution and
 * rounding factor. Differences in length scales are multiplied by the rate, and the metric reduces them to a distance.
 */
public enum DistanceProfile {
    /** exp(−t²), with t = s/√2. */
    GAUSSIAN(DistanceMetric.SQUARED, Math.sqrt(0.5), SpectralDistribution.NORMAL, GEMM_ROUNDING_FACTOR),
    /** exp(−‖δ‖₁). */
    LAPLACIAN(DistanceMetric.ABSOLUTE, 1, SpectralDistribution.CAUCHY, 1),
    /** e⁻ᵗ, with t = s. */
    MATERN12(DistanceMetric.SQUARED, 1, SpectralDistribution.STUDENT1, 1),
    /** (1 + t)·e⁻ᵗ, with t = √3·s. */
    MATERN32(DistanceMetric.SQUARED, Math.sqrt(3), SpectralDistribution.STUDENT3, GEMM_ROUNDING_FACTOR),
    /** (1 + t + t²/3)·e⁻ᵗ, with t = √5·s. */
    MATERN52(DistanceMetric.SQUARED, Math.sqrt(5), SpectralDistribution.STUDENT5, GEMM_ROUNDING_FACTOR),
    /** 1/∏(1 + δⱼ²). */
    CAUCHY(DistanceMetric.PRODUCT, 1, SpectralDistribution.LAPLACE, 1),
    /** exp(−γ Σ (xⱼ − yⱼ)²/(xⱼ + yⱼ)), which is not stationary and so has no spectral distribution. */
    CHI_SQUARED(DistanceMetric.CHI_SQUARED, 1, null, 1);

    /** The reduction of the scaled differences to a distance. */
    public final DistanceMetric metric;
    /** The factor of each difference, once that is in length scales. */
    public final double rate;
    /** The bound on the rounding error of k, in units of the relative error of a sum over the columns. */
    public final double roundingFactor;

    final SpectralDistribution spectralDistribution;

    DistanceProfile(
            DistanceMetric metric, double rate, SpectralDistribution spectralDistribution, double roundingFactor) {
        this.metric = metric;
        this.rate = rate;
        this.spectralDistribution = spectralDistribution;
        this.roundingFactor = roundingFactor;
    }

    /** The profile of a distance kernel, which has the name of its kind. */
    public static DistanceProfile of(KernelKind kind) {
        return valueOf(kind.name());
    }

    /** The evaluator of the kernel with this parameter, which is its length scale or γ. */
    DistanceEvaluator createEvaluator(double parameter, AffineColumnTransform coordinates) {
        return this == CHI_SQUARED
                ? new ChiSquaredEvaluator(parameter, coordinates)
                : new DistanceEvaluator(this, coordinates.dividedBy(parameter));
    }

    /** Whether an error in s² stays as small in k. Under e⁻ˢ an error of 1e-14 at s = 0 would become 1e-7. */
    public boolean isSmoothInSquaredDistance() {
        return this == GAUSSIAN || this == MATERN32 || this == MATERN52;
    }

    /** Returns the kernel value at this folded distance. */
    double computeValue(double distance) {
        double[] value = {distance};
        DistanceBasis.applyProfile(this, 1, 0, value, 0);
        return value[0];
    }

    /**
     * Turns the first n squared distances D into kernel values φ(D), for a profile that {@link #isSmoothInSquaredDistance}.
     * Returns a factor c, and writes φ′(D)/c to {@code derivatives}. With t = √D, φ′ is −e⁻ᴰ, −e⁻ᵗ/2 or −(1 + t)·e⁻ᵗ/6.
     */
    public float applyWithDerivative(int n, float[] values, float[] derivatives) {
        if (this != GAUSSIAN) {
            System.arraycopy(values, 0, derivatives, 0, n);
            FLOAT_OPS.computeMatern(n, 0, this == MATERN32 ? 0 : 1, 0, derivatives, 0);
        }
        FloatDistanceBasis.applyProfile(this, n, 0, values, 0);
        if (this == GAUSSIAN) {
            System.arraycopy(values, 0, derivatives, 0, n);
        }
        return this == GAUSSIAN ? -1 : this == MATERN32 ? -1f / 2 : -1f / 6;
    }

    /**
     * Adds to g the gradient of Σ vⱼ·k(x, pⱼ), given the terms vⱼ·k(x, pⱼ) and the points as columns. Each term's
     * gradient is itself times ∇ln k, so one that underflowed adds nothing.
     */
    void addGradient(double[] x, MatrixView points, double[] scales, double[] terms, double[] g) {
        double[] delta = new double[x.length];
        for (int j = 0; j < terms.length; j++) {
            if (terms[j] == 0) {
                continue;
            }
            double squared = 0;
            for (int k = 0; k < x.length; k++) {
                delta[k] = (x[k] - points.get(k, j)) * scales[k];
                squared += delta[k] * delta[k];
            }
            double factor = -terms[j] * computeRadialFactor(Math.sqrt(squared));
            for (int k = 0; k < x.length; k++) {
                double slope = this == CHI_SQUARED
                        ? differentiateChiSquared(x[k], points.get(k, j))
                        : computeCoordinateFactor(delta[k]);
                g[k] += factor * slope * scales[k];
            }
        }
    }

    /** −∂ln k/∂δₖ = computeRadialFactor(t)·computeCoordinateFactor(δₖ), with t = ‖δ‖. At a kink it is 0. */
    public double computeRadialFactor(double t) {
        return switch (this) {
            case GAUSSIAN, CAUCHY, CHI_SQUARED -> 2;
            case LAPLACIAN -> 1;
            case MATERN12 -> t > 0 ? 1 / t : 0;
            case MATERN32 -> 1 / (1 + t);
            case MATERN52 -> (1 + t) / (3 + t * (3 + t));
        };
    }

    /** The factor of −∂ln k/∂δₖ that depends on δₖ alone: see {@link #computeRadialFactor}. */
    public double computeCoordinateFactor(double delta) {
        return this == LAPLACIAN ? Math.signum(delta) : this == CAUCHY ? delta / (1 + delta * delta) : delta;
    }

    /** The derivative of (x − p)²/(x + p) by x, from the right at x = 0. */
    private static double differentiateChiSquared(double x, double p) {
        double ratio = p == 0 ? 1 : (x - p) / (x + p);
        return ratio * (2 - ratio);
    }

    /** The χ² distance depends on the origin, so rows are transformed and checked before they are subtracted. */
    private static final class ChiSquaredEvaluator extends DistanceEvaluator {
        private final NonNegativeStage input;
        private final MatrixView scales;

        ChiSquaredEvaluator(double gamma, AffineColumnTransform coordinates) {
            super(CHI_SQUARED, coordinates);
            input = new NonNegativeStage(coordinates);
            scales = MatrixView.row(new double[coordinates.outputs()]);
            scales.fill(gamma / 2);
        }

        @Override
        double computeDistance(double[] x, double[] y) {
            double[] u = input.apply(x);
            double[] v = input.apply(y);
            double distance = 0;
            for (int k = 0; k < u.length; k++) {
                distance = CHI_SQUARED.metric.fold(distance, u[k], v[k], scales.get(0, k));
            }
            return distance;
        }

        @Override
        public Stage createStage(MatrixView points) {
            MatrixView converted = MatrixView.zeros(points.rows(), input.outputs());
            input.apply(points, converted, null);
            return input.then(
                    DistanceStage.ofDifferences(CHI_SQUARED, PackedMatrix.of(converted.transposed()), scales.array()));
        }

        @Override
        public void checkDomain(double[] minima) {
            input.apply(minima);
        }
    }

    /** The coordinates of each row, none of which may be negative. */
    private record NonNegativeStage(AffineColumnTransform inner) implements Stage.Decorator {
        /** A mean of values at the origin, such as a k-means centre, can round to this far below it, relatively. */
        private static final double ORIGIN_TOLERANCE = 1e-12;

        @Override
        public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            inner.apply(in, out, scratch);
            for (int i = 0; i < in.rows(); i++) {
                for (int k = 0; k < out.columns(); k++) {
                    if (MatrixChecks.noOverflow(out.get(i, k)) < 0) {
                        checkRoundsToOrigin(k, in.get(i, inner.column(k)), out.get(i, k));
                        out.set(i, k, 0);
                    }
                }
            }
        }

        private void checkRoundsToOrigin(int k, double value, double coordinate) {
            if (-coordinate > ORIGIN_TOLERANCE * Math.abs(value) * inner.scales()[k]) {
                throw new IllegalArgumentException("column " + inner.column(k) + " has the value " + value
                        + (coordinate == value ? "" : ", which standardized() or onRescaled turns into " + coordinate)
                        + "; the chiSquared kernel requires values of 0 or more");
            }
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            inner.addGradient(x, v, g);
        }
    }
}
