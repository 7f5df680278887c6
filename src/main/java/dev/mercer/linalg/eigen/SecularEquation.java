package dev.mercer.linalg.eigen;

import static dev.mercer.internal.Precision.EPSILON;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import java.util.Arrays;

/**
 * The eigenpairs of D + ρzzᵀ, for ρ &gt; 0, strictly ascending d, and z of at most unit length with no zero. The
 * eigenvalues are the roots of
 *
 * <pre>f(λ) = 1/ρ + Σ zⱼ²/(dⱼ − λ),</pre>
 *
 * <p>which rises from −∞ to +∞ between each pole dᵢ and the next. The eigenvector of λ has the entries zⱼ/(dⱼ − λ). So
 * that those differences keep their digits, each root is held as its nearest pole plus an offset μ.
 */
final class SecularEquation {
    private static final int MAX_STEPS = 200;

    private final double[] d;
    private final double[] z;
    private final double rho;
    private final int k;
    private final double[] origins;
    private final double[] offsets;
    private final double[] quotients;

    /** Finds all roots. */
    SecularEquation(double[] d, double[] z, double rho) {
        this.d = d;
        this.z = z;
        this.rho = rho;
        k = d.length;
        origins = new double[k];
        offsets = new double[k];
        quotients = new double[k];
        for (int i = 0; i < k; i++) {
            findRoot(i);
        }
    }

    /** The root above dᵢ. */
    double eigenvalue(int i) {
        return origins[i] + offsets[i];
    }

    /** Overwrites row i with the unit eigenvector of root i, its entries in the given order. */
    void eigenvectors(int[] order, MatrixView out) {
        double[] poles = RowOps.select(d, order);
        double[] weights = RowOps.select(consistentWeights(), order);
        MatrixView vector = MatrixView.row(quotients);
        for (int i = 0; i < k; i++) {
            divide(weights, poles, origins[i], offsets[i], quotients);
            vector.scale(1 / Math.sqrt(vector.squaredNorm(0)));
            RowOps.copy(vector, 0, out, i);
        }
    }

    /**
     * Li's "middle way" (1993). The sum ψ over the poles below the root and the sum φ over those above are each replaced
     * by a constant and their nearest pole, matching value and slope. That model's root is the next guess; one that
     * leaves the bracket gives way to bisection.
     */
    private void findRoot(int i) {
        // The last root is at most ρ above the last pole. A pole of no weight at 4ρ puts it in the lower half of a gap.
        double gap = i < k - 1 ? d[i + 1] - d[i] : 4 * rho;
        double origin = d[i];
        double mu = gap / 2;
        double low = 0;
        double high = gap;
        int below = i + 1;
        for (int step = 0; step < MAX_STEPS; step++) {
            divide(z, d, origin, mu, quotients);
            double psi = OPS.dot(below, z, 0, quotients, 0);
            double phi = OPS.dot(k - below, z, below, quotients, below);
            double f = 1 / rho + psi + phi;
            if (step == 0 && f < 0) {
                // The root is above the middle, so the upper pole is the nearer.
                origin = d[i + 1];
                mu = -mu;
                high = 0;
            }
            origins[i] = origin;
            offsets[i] = mu;
            if (Math.abs(f) <= 2 * EPSILON * (1 / rho + phi - psi)) {
                return;
            }
            low = f < 0 ? mu : low;
            high = f < 0 ? high : mu;

            double toLower = mu > 0 ? -mu : -gap - mu;
            double toUpper = mu > 0 ? gap - mu : -mu;
            double lower = toLower * OPS.dot(below, quotients, 0, quotients, 0);
            double upper = toUpper * OPS.dot(k - below, quotients, below, quotients, below);
            double constant = f - lower - upper;
            double next = mu > 0
                    ? modelRoot(constant, lower * toLower, upper * toUpper, gap)
                    : modelRoot(constant, upper * toUpper, lower * toLower, -gap);
            if (Math.abs(next - mu) <= 2 * EPSILON * Math.abs(mu) || high - low <= 2 * EPSILON * Math.abs(mu)) {
                return;
            }
            mu = next > low && next < high ? next : (low + high) / 2;
        }
        throw new ArithmeticException("the secular equation did not converge in " + MAX_STEPS + " steps");
    }

    /** The μ between 0 and g at which c − near/μ + far/(g − μ) = 0: a quadratic, solved so that nothing cancels. */
    private static double modelRoot(double c, double near, double far, double g) {
        double b = c * g + near + far;
        double e = c * g - near + far;
        double root = Math.sqrt(e * e + 4 * near * far);
        return b > 0 ? 2 * near * g / (b + root) : (b - root) / (2 * c);
    }

    /**
     * The ẑ for which the computed roots are exact, up to a common factor: ẑⱼ² = ∏ᵢ(λᵢ − dⱼ)/∏ᵢ≠ⱼ(dᵢ − dⱼ). With ẑ in
     * place of z, the eigenvectors are orthogonal however close the roots are (Gu and Eisenstat 1994).
     */
    private double[] consistentWeights() {
        double[] poles = d;
        double[] weights = new double[k];
        Arrays.fill(weights, 1);
        for (int i = 0; i < k; i++) {
            double pole = poles[i];
            double origin = origins[i];
            double mu = offsets[i];
            double own = weights[i] * (mu - (pole - origin));
            // Entry i is divided by zero and then replaced, which leaves the loop simple enough to be vectorized.
            for (int j = 0; j < weights.length; j++) {
                weights[j] *= (poles[j] - origin - mu) / (poles[j] - pole);
            }
            weights[i] = own;
        }
        for (int j = 0; j < k; j++) {
            weights[j] = Math.copySign(Math.sqrt(weights[j]), z[j]);
        }
        return weights;
    }

    /** outⱼ = weightⱼ/(poleⱼ − λ), for λ = origin + μ. */
    private static void divide(double[] weights, double[] poles, double origin, double mu, double[] out) {
        for (int j = 0; j < out.length; j++) {
            out[j] = weights[j] / (poles[j] - origin - mu);
        }
    }
}
