package dev.mercer.model;

import dev.mercer.features.ColumnSummary;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.features.Provenance;
import dev.mercer.features.Whitening;
import dev.mercer.internal.Checks;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.pca.BlockKrylovSolver;
import dev.mercer.model.pca.LeadingEigenpairs;
import java.util.Arrays;
import java.util.Objects;

/**
 * Kernel PCA of the kernel matrix itself, by block Krylov iteration from the components of a Nyström map. Immutable.
 *
 * <p>It finds the k leading eigenpairs (λ, u) of the centred matrix K_c, each with ‖K_c·u − λu‖ ≤ tolerance·λ + ρ. Here
 * ρ = 64ε·trace(K) allows for the rounding of kernel values, and an eigenvalue at or below it is given as 0. Each pass
 * over K takes O(n²(d + k)) time, and memory is O(n(d + k)): K is held only if it takes at most an eighth of the
 * heap, and 256 MiB. The K of a few rows is decomposed whole.
 *
 * <p>With R = UΛ^(−1/2), a row's scores are k(x, X)·R less their mean over the training rows X. So the result's {@link
 * KernelPcaMap#map() map} is a {@link NystromMap} of rank k with every row as a landmark, and its V is the identity.
 */
public final class ExactKernelPca implements FeatureSpec {
    /** One pass then evaluates the kernel 5·10¹¹ times. */
    public static final int MAX_ROWS = 1 << 20;

    /** 64ε: a kernel value from a product errs by up to about that share of k(x, x). */
    private static final double ROUNDING = 0x1p-46;
    /** The first eigenvalue must be this many times the rounding, or it has fewer than three digits. */
    private static final double RESOLVED = 1e3;

    /** Up to here, decomposing all of K takes less time than iterating. */
    private static final int DENSE_ROWS = 112;

    private static final int DENSE_ROWS_PER_COMPONENT = 3;

    /** More landmarks than this, or than one per {@link #ROWS_PER_LANDMARK} rows, cost more than the passes they save. */
    private static final int MAX_START_LANDMARKS = 256;

    private static final int ROWS_PER_LANDMARK = 16;
    /** The relative eigenvalue at which the start is truncated under a polynomial kernel. */
    private static final double START_THRESHOLD = 1e-14;

    private final Kernel kernel;
    private final int components;
    private final double tolerance;
    private final int mostPasses;
    private final boolean standardized;
    private final long seed;

    private ExactKernelPca(
            Kernel kernel, int components, double tolerance, int mostPasses, boolean standardized, long seed) {
        this.kernel = Objects.requireNonNull(kernel, "kernel");
        this.components = KernelPca.checkComponents(components);
        this.tolerance = Checks.requireFraction("the tolerance", tolerance);
        this.mostPasses = Checks.requirePositive("the number of passes", mostPasses);
        this.standardized = standardized;
        this.seed = seed;
    }

    /** The first k components under this kernel. */
    public static ExactKernelPca of(Kernel kernel, int k) {
        return new ExactKernelPca(kernel, k, 1e-6, 400, false, 0);
    }

    /** The same spec with another relative residual; the default is 1e-6, and 0 asks for all that rounding allows. */
    public ExactKernelPca tolerance(double tolerance) {
        return new ExactKernelPca(kernel, components, tolerance, mostPasses, standardized, seed);
    }

    /** The same spec with another limit on the passes over K; the default is 400. */
    public ExactKernelPca mostPasses(int passes) {
        return new ExactKernelPca(kernel, components, tolerance, passes, standardized, seed);
    }

    /** Standardizes the columns in {@code fit}. Length scales are then in standardized units. */
    public ExactKernelPca standardized() {
        return new ExactKernelPca(kernel, components, tolerance, mostPasses, true, seed);
    }

    /** The seed draws the start, so it moves the result only within the tolerance, or among equal eigenvalues. */
    @Override
    public ExactKernelPca seed(long seed) {
        return new ExactKernelPca(kernel, components, tolerance, mostPasses, standardized, seed);
    }

    /**
     * {@inheritDoc}
     *
     * @throws ArithmeticException if the tolerance is not reached in the passes allowed
     */
    @Override
    public KernelPcaMap fit(Matrix x) {
        int n = x.rows();
        if (n > MAX_ROWS) {
            throw new IllegalArgumentException(
                    n + " rows are past the " + MAX_ROWS + " that exact kernel PCA takes; use KernelPca on features");
        }
        int count = Math.min(n, components);
        BlockKrylovSolver.checkSize(n, count);
        Provenance provenance = Provenance.of(ColumnSummary.of(x), standardized, seed);
        Kernel exact = provenance.scaling().onRawRows(kernel);
        KernelEvaluator formula = KernelEvaluator.of(exact, x.columns());
        double noise = ROUNDING * Arrays.stream(exact.diagonal(x)).sum();
        // Doubtful cases go on to the iteration, whose start finds an indefinite kernel, and tells no variance from a
        // variance lost in rounding.
        boolean few = n <= DENSE_ROWS + DENSE_ROWS_PER_COMPONENT * count;
        if (few && Double.isFinite(noise) && !kernel.contains(KernelKind.FUNCTION)) {
            formula.checkColumnPrecision(MatrixView.of(x));
            LeadingEigenpairs pairs = LeadingEigenpairs.of(exact.gram(x), count, noise);
            if (pairs.values()[0] > RESOLVED * noise) {
                return assemble(provenance, x, pairs, noise);
            }
        }
        KernelPcaMap start = fitStart(exact, x, BlockKrylovSolver.getBlockSize(count));
        checkResolved(start.eigenvalues()[0], noise);
        BlockKrylovSolver solver = new BlockKrylovSolver(count, tolerance, mostPasses, noise);
        return assemble(provenance, x, solver.solve(formula, x, start.eigenvectors(x), seed), noise);
    }

    /** Exactness needs every row, so a sample that leaves some out is refused. */
    @Override
    public KernelPcaMap fit(Matrix sample, ColumnSummary summary) {
        summary.checkSample(sample);
        if (sample.rows() < summary.count()) {
            throw new IllegalArgumentException("exact kernel PCA needs all " + summary.count()
                    + " rows, but sees a sample of " + sample.rows() + "; use KernelPca");
        }
        return fit(sample);
    }

    /** Fits one block of components of a Nyström map, from which the iteration starts. */
    private KernelPcaMap fitStart(Kernel exact, Matrix x, int blockSize) {
        int landmarkCount = Math.max(2 * blockSize, Math.min(MAX_START_LANDMARKS, x.rows() / ROWS_PER_LANDMARK));
        // A start needs only the leading directions, so it may drop polynomial terms that are lost to rounding.
        Normalization normalization = exact.contains(KernelKind.POLYNOMIAL)
                ? Normalization.truncated(START_THRESHOLD)
                : Normalization.cholesky();
        Nystrom spec = Nystrom.of(exact, Landmarks.uniform(landmarkCount)).normalization(normalization);
        return KernelPca.of(spec.seed(seed).fit(x), Math.min(x.rows(), blockSize))
                .fit(x);
    }

    /** Centring K cancels its large entries and keeps their rounding ρ, which must not drown the variance. */
    private static void checkResolved(double first, double noise) {
        if (first > 0 && first < RESOLVED * noise) {
            throw new IllegalArgumentException("the first eigenvalue, about " + first + ", is lost in the rounding of"
                    + " the kernel matrix, " + noise + "; use standardized(), or a shorter length scale");
        }
    }

    private KernelPcaMap assemble(Provenance provenance, Matrix x, LeadingEigenpairs pairs, double noise) {
        double[] lambda = new double[components];
        double[] mean = new double[Math.max(1, Math.min(components, pairs.values().length))];
        Matrix r = Matrix.zeros(x.rows(), mean.length);
        Matrix v = Matrix.zeros(mean.length, components);
        for (int j = 0; j < Math.min(components, pairs.values().length) && pairs.values()[j] > noise; j++) {
            lambda[j] = pairs.values()[j];
            MatrixView u = pairs.vectors().rowRange(j, j + 1);
            double scale = ComponentSigns.computeSign(u, x) / Math.sqrt(lambda[j]);
            u.scale(scale);
            MatrixView.of(r).columnRange(j, j + 1).copyFrom(u.transposed());
            mean[j] = scale * pairs.means()[j];
            v.set(j, j, 1);
        }
        Whitening whitening = Whitening.of(Normalization.rank(mean.length), lambda[0] > 0 ? noise / lambda[0] : 0, r);
        return KernelPcaMap.of(NystromMap.of(kernel, provenance, x, whitening), mean, v, lambda);
    }

    @Override
    public String toString() {
        return components + " exact principal components of " + kernel + (standardized ? ", standardized" : "")
                + ", tolerance " + tolerance + ", seed " + seed;
    }
}
