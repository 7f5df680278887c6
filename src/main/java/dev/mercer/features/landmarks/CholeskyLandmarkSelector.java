package dev.mercer.features.landmarks;

import static dev.mercer.pipeline.BlockIterator.DEFAULT_BLOCK_ROWS;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.RandomStream;
import dev.mercer.internal.WeightedSampler;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.decomposition.Cholesky;
import dev.mercer.linalg.decomposition.TriangularSolver;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.pipeline.BlockIterator;
import dev.mercer.pipeline.RowSource;
import dev.mercer.pipeline.Stage;
import dev.mercer.solver.EquilibratedCholesky;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Rules that choose rows by the kernel's values alone, through a {@link RandomlyPivotedCholesky} factor of a sample. */
public final class CholeskyLandmarkSelector {
    /** The entries of F, 64 MiB, up to which a sample takes more than four rows for each landmark. */
    private static final int FACTOR_ENTRIES = 1 << 23;

    private static final int MAX_ROWS = 1 << 17;
    /** A share of K's trace that is small, yet far enough above rounding to be measured, or to serve as λ. */
    private static final double NEGLIGIBLE = 1e-10;
    /** Below this tolerance, the rounding in a factor of so many pivots can outweigh what a further round gains. */
    private static final double MIN_CHECKED = 1e-8;
    /** A round overrates its own pivots, which are among the rows that it scores, so it aims below the goal. */
    private static final double MARGIN = 0.9;

    private CholeskyLandmarkSelector() {}

    /**
     * Pivots of a small sample, unless they leave next to no error, as they do once m reaches the kernel's rank.
     *
     * <p>Pivots favour large rows, and a basis of outliers can be so ill-conditioned that it loses directions which
     * ordinary rows need. So the pivots are then drawn again with every k(x, x) scaled to 1, and other rows make the
     * number up to m, for the normalization to choose the best-conditioned.
     */
    public static Matrix keepingRank(Matrix x, Kernel kernel, int m, RandomStream random) {
        WeightedRowSample sample = WeightedRowSample.drawWithExtremes(x, kernel, m, Math.max(2048, 3 * m), random);
        if (sample.size() <= m) {
            return sample.rows;
        }
        RandomlyPivotedCholesky factor = factor(sample, kernel, m, random);
        Matrix l = getLandmarks(sample, kernel, factor, m);
        if (factor.traceError() > NEGLIGIBLE * factor.trace()) {
            return l;
        }
        IntStream pivots =
                Arrays.stream(factor(sample, kernel.normalized(), m, random).pivots());
        return sample.rows.selectRows(IntStream.concat(pivots, IntStream.range(0, m))
                .distinct()
                .limit(m)
                .toArray());
    }

    /** Pivots until the relative trace error on all of x is within the tolerance, which may be 0, or there are m. */
    public static Matrix toTolerance(Matrix x, Kernel kernel, int m, double tolerance, RandomStream random) {
        return toTolerance(x, kernel, m, tolerance, sampleSize(m), random);
    }

    /**
     * The same, with a factor of {@code size} rows at a time. A uniform sample misses the isolated rows that hold most of
     * the final error. So where x has more rows, a round takes only some of the remaining pivots, and the next one
     * measures every row's residual and draws its sample by those.
     */
    static Matrix toTolerance(Matrix x, Kernel kernel, int m, double tolerance, int size, RandomStream random) {
        WeightedRowSample sample = WeightedRowSample.drawWithExtremes(x, kernel, m, size, random);
        if (sample.size() <= m && tolerance == 0) {
            return sample.rows;
        }
        boolean sampled = x.rows() > size;
        int limit = sampled ? computePivotLimit(0, m) : m;
        RandomlyPivotedCholesky factor = new RandomlyPivotedCholesky(sample, kernel, limit);
        factor.drawUntil(tolerance * factor.trace(), random);
        Matrix l = getLandmarks(sample, kernel, factor, m);
        for (int before = 0; sampled && before < l.rows() && l.rows() < m; ) {
            before = l.rows();
            double[] residuals = kernel.diagonal(x);
            double goal = Math.max(tolerance, l.rows() == limit ? 0 : MIN_CHECKED)
                    * Arrays.stream(residuals).sum();
            subtractProjection(kernel, l, x, residuals);
            if (Arrays.stream(residuals).sum() > goal) {
                sample = byResidual(l, x, residuals, size, random);
                limit = computePivotLimit(l.rows(), m);
                factor = new RandomlyPivotedCholesky(sample, kernel, limit);
                factor.takeFirst(l.rows());
                factor.drawUntil(MARGIN * goal, random);
                l = getLandmarks(sample, kernel, factor, m);
            }
        }
        return l;
    }

    /** Rounds end at 50%, 80% and 100% of m. That matched the error of a factor of all rows; two rounds did not. */
    private static int computePivotLimit(int pivotCount, int m) {
        return (int) Math.ceil(m * (pivotCount < 0.5 * m ? 0.5 : pivotCount < 0.8 * m ? 0.8 : 1));
    }

    /** m rows, drawn in proportion to their ridge leverage scores. */
    public static Matrix byLeverage(Matrix x, Kernel kernel, int m, RandomStream random) {
        WeightedRowSample sample = WeightedRowSample.drawWithExtremes(x, kernel, m, sampleSize(m), random);
        if (sample.size() <= m) {
            return sample.rows;
        }
        int k = IntMath.ceilDiv(m, 2);
        RandomlyPivotedCholesky pilot = factor(sample, kernel, k, random);
        if (pilot.pivots().length == 0) {
            return sample.rows.rowRange(0, m);
        }
        double lambda = Math.max(pilot.traceError() / k, NEGLIGIBLE * pilot.trace());
        return RandomLandmarkSelector.drawWeighted(
                sample.rows, kernel, m, new WeightedSampler(leverage(sample, pilot, lambda)), random);
    }

    /**
     * The diagonal of K(K + λI)⁻¹, summed over each row's cᵢ copies, and estimated from K ≈ FᵀF with residuals rᵢ as
     * cᵢ·fᵢᵀ(FCFᵀ + λI)⁻¹fᵢ + cᵢrᵢ/(cᵢrᵢ + λ). The second term counts what F misses as a direction of the row's own.
     * Overwrites F.
     */
    static double[] leverage(WeightedRowSample sample, RandomlyPivotedCholesky pilot, double lambda) {
        double[] scores = new double[sample.size()];
        double[] roots = new double[sample.size()];
        for (int i = 0; i < scores.length; i++) {
            double missed = sample.counts[i] * pilot.residual(i);
            scores[i] = missed / (missed + lambda);
            roots[i] = Math.sqrt(sample.counts[i]) / Math.sqrt(lambda);
        }
        MatrixView f = pilot.factor();
        f.scaleColumns(roots);
        MatrixView gram = BlockedGemm.gram(f.transposed());
        gram.addToDiagonal(1);
        Cholesky cholesky = Cholesky.inPlace(gram)
                .orElseThrow(() -> new IllegalArgumentException("the kernel has no leverage scores, as its values are"
                        + " too small or it is not positive semidefinite; rescale the data, or use an inner product"));
        TriangularSolver.solveTransposed(cholesky.upper(), f);
        for (int k = 0; k < f.rows(); k++) {
            for (int i = 0; i < scores.length; i++) {
                scores[i] += f.get(k, i) * f.get(k, i);
            }
        }
        return scores;
    }

    private static int sampleSize(int m) {
        return Math.max(4 * m, Math.min(MAX_ROWS, FACTOR_ENTRIES / m));
    }

    private static RandomlyPivotedCholesky factor(WeightedRowSample sample, Kernel kernel, int m, RandomStream random) {
        RandomlyPivotedCholesky factor = new RandomlyPivotedCholesky(sample, kernel, m);
        factor.drawUntil(0, random);
        return factor;
    }

    private static Matrix getLandmarks(WeightedRowSample sample, Kernel kernel, RandomlyPivotedCholesky factor, int m) {
        int[] pivots = factor.pivots();
        if (factor.suspect() >= 0) {
            // The pivots' own matrix is positive definite whatever the kernel, so it would hide the fault.
            int[] witnesses = Arrays.copyOf(pivots, pivots.length + 1);
            witnesses[pivots.length] = factor.suspect();
            Matrix rows = sample.rows.selectRows(witnesses);
            EquilibratedCholesky.requirePositiveSemidefinite(kernel.gram(rows, rows));
        }
        // Without a pivot every k(x, x) is 0, and the normalization sees whether the rest of K is.
        return pivots.length > 0 ? sample.rows.selectRows(pivots) : sample.rows.rowRange(0, Math.min(m, sample.size()));
    }

    /** Replaces each k(x, x) in {@code values} by the residual k(x, x) − ‖z(x)‖² of the Nyström map on the landmarks l. */
    private static void subtractProjection(Kernel kernel, Matrix l, Matrix x, double[] values) {
        EquilibratedCholesky cholesky = EquilibratedCholesky.factorize(kernel.gram(l, l), 0);
        if (cholesky.getPivots().length > 0) {
            Stage features = KernelEvaluator.of(kernel, x.columns())
                    .createStage(MatrixView.of(l.selectRows(cholesky.getPivots())))
                    .times(cholesky.computeInverseFactor());
            Stage squaredNorms = features.reduceRows(MatrixView::squaredNorm);
            new BlockIterator(squaredNorms, RowSource.of(x), DEFAULT_BLOCK_ROWS)
                    .forEachBlockInParallel((firstRow, block) -> {
                        for (int i = 0; i < block.rows(); i++) {
                            values[firstRow + i] = Math.max(0, values[firstRow + i] - block.get(i, 0));
                        }
                    });
        }
    }

    /**
     * The landmarks, standing for no rows, and then s rows drawn in proportion to their residuals rᵢ. Each stands for
     * Σr/(s·rᵢ) rows, which makes sums over the sample unbiased for sums over x.
     */
    private static WeightedRowSample byResidual(Matrix l, Matrix x, double[] residuals, int s, RandomStream random) {
        WeightedSampler sampler = new WeightedSampler(residuals);
        double total = Arrays.stream(residuals).sum();
        int[] drawn = new int[s];
        double[] counts = new double[l.rows() + s];
        for (int k = 0; k < s; k++) {
            drawn[k] = sampler.draw(random);
            counts[l.rows() + k] = total / residuals[drawn[k]] / s;
        }
        return new WeightedRowSample(RowOps.concatenate(l, x.selectRows(drawn)), counts);
    }
}
