package dev.mercer.features.fourier;

import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.decomposition.Cholesky;
import dev.mercer.linalg.decomposition.TriangularSolver;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/**
 * Resamples a pool of P frequencies by ridge leverage (Li, Ton, Oglic and Sejdinovic 2019).
 *
 * <p>With Z the pool's paired features on some rows, a frequency's leverage is zᵀ(ZZᵀ + λI)⁻¹z summed over its two columns.
 * It is kept with a probability π in proportion to that, at most 1, and then has the weight m/(Pπ). So the m frequencies
 * that are kept estimate the pool's kernel without bias, and none is kept twice.
 */
public final class Leverage {
    /** The most training rows that leverage is measured on. */
    public static final int MAX_ROWS = 1024;

    private static final int POOL_FACTOR = 4;
    /** Frequencies whose features exist at one time. */
    private static final int CHUNK = 256;
    /** The least λ, relative to the trace of ZZᵀ, so that rounding cannot make the sum indefinite. */
    private static final double MIN_PENALTY = 1e-11;

    private Leverage() {}

    /**
     * Overwrites the rows of {@code omega} with frequencies, and the single column {@code weights} with their weights.
     *
     * @param u centred and scaled training rows
     * @param lambda the penalty for that many rows, and for κ(0) = 1
     */
    public static void draw(
            Spectrum spectrum, MatrixView u, double lambda, MatrixView omega, MatrixView weights, RandomStream random) {
        int m = omega.rows();
        if (m == 0) {
            return;
        }
        MatrixView pool = MatrixView.zeros(POOL_FACTOR * m, omega.columns());
        Sampler.AUTOMATIC.draw(spectrum, pool, random);
        double[] chances = chances(scores(pool, u, lambda), m);
        // Systematic sampling: the chances lie end to end, and a comb with teeth 1 apart falls on them at random.
        double ahead = random.uniform();
        for (int j = 0, kept = 0; kept < m; j++) {
            ahead -= chances[j];
            if (ahead < 0 || chances.length - j == m - kept) {
                omega.rowRange(kept, kept + 1).copyFrom(pool.rowRange(j, j + 1));
                weights.set(kept++, 0, 1 / (POOL_FACTOR * chances[j]));
                ahead += 1;
            }
        }
    }

    /** The leverages, up to a common factor: with ZZᵀ + λI = UᵀU, those are the squared lengths of U⁻ᵀz. */
    private static double[] scores(MatrixView pool, MatrixView u, double lambda) {
        int n = u.rows();
        MatrixView gram = MatrixView.zeros(n, n);
        forEachChunk(pool, u, (z, first) -> {
            BlockedGemm.multiplyAddUpper(z.columns() / 2.0 / pool.rows(), z, z.transposed(), gram);
        });
        // Past 1/MIN_PENALTY all scores are equal anyway.
        gram.addToDiagonal(n * Math.max(MIN_PENALTY, Math.min(lambda / n, 1 / MIN_PENALTY)));
        MatrixView upper = Cholesky.inPlace(gram).orElseThrow().upper();
        double[] scores = new double[pool.rows()];
        forEachChunk(pool, u, (z, first) -> {
            TriangularSolver.solveTransposed(upper, z);
            MatrixView columns = z.transposed().copy();
            int pairs = z.columns() / 2;
            for (int j = 0; j < pairs; j++) {
                scores[first + j] = pairs * (columns.squaredNorm(j) + columns.squaredNorm(pairs + j));
            }
        });
        return scores;
    }

    /** Hands over the paired features of each chunk of the pool, with the index of its first frequency. */
    private static void forEachChunk(MatrixView pool, MatrixView u, ObjIntConsumer<MatrixView> consumer) {
        for (int first = 0; first < pool.rows(); first += CHUNK) {
            MatrixView chunk = pool.rowRange(first, Math.min(pool.rows(), first + CHUNK));
            MatrixView z = MatrixView.zeros(u.rows(), 2 * chunk.rows());
            FourierFeatureStage.of(
                            Projection.dense(chunk.toMatrix()), new double[0], 1, MatrixView.zeros(1, chunk.columns()))
                    .apply(u, z, new ScratchStack());
            consumer.accept(z, first);
        }
    }

    /** min(1, c·score), with the c at which those add up to m. */
    private static double[] chances(double[] scores, int m) {
        double[] ascending = scores.clone();
        Arrays.sort(ascending);
        double[] sums = ascending.clone();
        for (int j = 1; j < sums.length; j++) {
            sums[j] += sums[j - 1];
        }
        int last = scores.length - 1;
        int certain = 0;
        while (ascending[last - certain] * (m - certain) > sums[last - certain]) {
            certain++;
        }
        double c = (m - certain) / sums[last - certain];
        return Arrays.stream(scores).map(score -> Math.min(1, c * score)).toArray();
    }
}
