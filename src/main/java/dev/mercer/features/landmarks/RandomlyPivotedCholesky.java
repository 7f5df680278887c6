package dev.mercer.features.landmarks;

import static dev.mercer.solver.EquilibratedCholesky.MIN_PIVOT;
import static dev.mercer.solver.EquilibratedCholesky.SEMIDEFINITE_TOLERANCE;

import dev.mercer.internal.HeapChecks;
import dev.mercer.internal.RandomStream;
import dev.mercer.internal.WeightedSampler;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.TriangularSolver;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.pipeline.StageExecutor;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Randomly pivoted Cholesky on a sample: K ≈ FᵀF, with each pivot drawn in proportion to its residual, the diagonal of
 * K − FᵀF (Chen, Epperly, Tropp and Webber).
 *
 * <p>A block of pivots is proposed from the residuals as they stand. Each is kept with probability (its residual after
 * those kept before it)/(its residual when proposed), which needs only the block's own small matrix and leaves the law
 * that of drawing one at a time. F then gains all the block's rows by one product (Epperly, Tropp and Webber).
 */
final class RandomlyPivotedCholesky {
    private static final int PROPOSALS = 120;
    /** The rows on which the kernel is asked whether rounding hides a column from it. */
    private static final int CHECKED_ROWS = 256;

    private final WeightedRowSample sample;
    private final Kernel kernel;
    /** x ↦ k(x, every row of the sample). */
    private final StageExecutor similarities;

    private final double[] diagonal;
    private final double[] residuals;
    private final int[] pivots;
    private final double trace;

    private MatrixView f;
    private int rank;
    private double traceError;
    private int suspect = -1;
    private double deficit = SEMIDEFINITE_TOLERANCE;

    /** A factor without pivots yet, which will take at most m. */
    RandomlyPivotedCholesky(WeightedRowSample sample, Kernel kernel, int m) {
        KernelEvaluator formula = KernelEvaluator.of(kernel, sample.rows.columns());
        formula.checkColumnPrecision(MatrixView.of(sample.rows).rowRange(0, Math.min(CHECKED_ROWS, sample.size())));
        this.sample = sample;
        this.kernel = kernel;
        this.similarities = new StageExecutor(sample.rows.columns(), formula.createStage(MatrixView.of(sample.rows)));
        this.diagonal = kernel.diagonal(sample.rows);
        this.residuals = diagonal.clone();
        this.pivots = new int[Math.min(m, sample.size())];
        this.f = MatrixView.zeros(0, sample.size());
        this.trace = settleResiduals();
        this.traceError = trace;
    }

    /** Takes the sample's first rows as pivots, without a draw. */
    void takeFirst(int count) {
        for (int from = 0; from < count; from += PROPOSALS) {
            int[] block =
                    IntStream.range(from, Math.min(count, from + PROPOSALS)).toArray();
            addBlock(block, new double[block.length], 0);
        }
    }

    /** Draws pivots until there are m, or the trace of K − FᵀF is at most the goal, which is 0 or more. */
    void drawUntil(double goal, RandomStream random) {
        while (rank < pivots.length && traceError > goal) {
            int[] proposed = propose(random);
            double[] bars = new double[proposed.length];
            Arrays.setAll(bars, j -> random.uniform());
            addBlock(proposed, bars, goal);
        }
    }

    /** The pivots, as rows of the sample. */
    int[] pivots() {
        return Arrays.copyOf(pivots, rank);
    }

    /** F, with a row for each pivot and a column for each row of the sample. */
    MatrixView factor() {
        return f.rowRange(0, rank);
    }

    double residual(int i) {
        return residuals[i];
    }

    /** Σ cᵢ·k(xᵢ, xᵢ), the trace of K on the rows drawn. */
    double trace() {
        return trace;
    }

    /** The same sum over the residuals. */
    double traceError() {
        return traceError;
    }

    /** The row whose residual fell farthest below zero, as under an indefinite kernel; −1 if none fell far. */
    int suspect() {
        return suspect;
    }

    private int[] propose(RandomStream random) {
        double[] weights = new double[residuals.length];
        for (int i = 0; i < weights.length; i++) {
            weights[i] = sample.counts[i] * residuals[i];
        }
        WeightedSampler urn = new WeightedSampler(weights);
        int[] proposed = new int[Math.min(PROPOSALS, 2 * (pivots.length - rank))];
        for (int j = 0; j < proposed.length; j++) {
            proposed[j] = urn.draw(random);
        }
        return proposed;
    }

    /** Keeps each proposal whose residual, as a share of what it was before the block, reaches its bar. */
    private void addBlock(int[] proposed, double[] bars, double goal) {
        Matrix candidates = sample.rows.selectRows(proposed);
        MatrixView h = MatrixView.of(kernel.gram(candidates, candidates));
        BlockedGemm.addGramUpper(-1, columns(factor(), proposed), h);
        int[] kept = thin(h, proposed, bars);
        if (kept.length == 0) {
            traceError = settleResiduals();
            return;
        }
        int[] block = new int[kept.length];
        MatrixView u = MatrixView.zeros(kept.length, kept.length);
        for (int a = 0; a < kept.length; a++) {
            block[a] = proposed[kept[a]];
            for (int b = a; b < kept.length; b++) {
                u.set(a, b, h.get(kept[a], kept[b]));
            }
        }
        // With S the block and UᵀU its residual matrix, the new rows are G = U⁻ᵀ·(K(S, :) − F(:, S)ᵀ·F).
        MatrixView g = nextRows(block.length);
        similarities.run(MatrixView.of(sample.rows.selectRows(block)), g);
        BlockedGemm.multiplyAdd(-1, columns(factor(), block).transposed(), factor(), g);
        TriangularSolver.solveTransposed(u, g);
        for (int a = 0; a < block.length && (a == 0 || traceError > goal); a++) {
            double[] values = g.array();
            for (int i = 0, at = g.getIndex(a); i < residuals.length; i++) {
                residuals[i] -= values[at + i] * values[at + i];
            }
            residuals[block[a]] = 0;
            pivots[rank++] = block[a];
            traceError = settleResiduals();
        }
    }

    /** Returns the positions of the proposals kept, and turns their rows of the residual matrix H into rows of U. */
    private int[] thin(MatrixView h, int[] proposed, double[] bars) {
        int size = proposed.length;
        double[] before = new double[size];
        for (int j = 0; j < size; j++) {
            before[j] = h.get(j, j);
            if (!(before[j] > MIN_PIVOT * diagonal[proposed[j]])) {
                residuals[proposed[j]] = 0; // so a block that keeps nothing still makes progress
            }
        }
        int[] kept = new int[Math.min(size, pivots.length - rank)];
        int count = 0;
        for (int j = 0; j < size && count < kept.length; j++) {
            double now = h.get(j, j);
            if (now > MIN_PIVOT * diagonal[proposed[j]] && now >= bars[j] * before[j]) {
                kept[count++] = j;
                MatrixView right = h.columnRange(j, size);
                right.scaleRow(j, 1 / Math.sqrt(now));
                for (int i = j + 1; i < size; i++) {
                    right.addToRow(i, -h.get(j, i), right, j);
                }
            }
        }
        return Arrays.copyOf(kept, count);
    }

    /** Zeroes the residuals that the normalization would drop as rounding noise, and returns the trace of what is left. */
    private double settleResiduals() {
        double sum = 0;
        for (int i = 0; i < residuals.length; i++) {
            if (residuals[i] > MIN_PIVOT * diagonal[i]) {
                sum += sample.counts[i] * residuals[i];
            } else {
                if (residuals[i] < -deficit * Math.abs(diagonal[i])) {
                    deficit = -residuals[i] / Math.abs(diagonal[i]);
                    suspect = i;
                }
                residuals[i] = 0;
            }
        }
        if (sum == Double.POSITIVE_INFINITY) {
            throw new IllegalArgumentException(
                    "the sum of k(x, x) over the rows overflows; scale the data down, or use standardized()");
        }
        return sum;
    }

    /** F grows by doubling, since a tolerance or the kernel's rank may stop it far short of m rows. */
    private MatrixView nextRows(int count) {
        if (rank + count > f.rows()) {
            int rows = Math.min(pivots.length, 2 * (rank + count));
            HeapChecks.check("choosing the landmarks", (long) (f.rows() + rows) * sample.size(), "use fewer landmarks");
            MatrixView larger = MatrixView.zeros(rows, sample.size());
            larger.rowRange(0, rank).copyFrom(factor());
            f = larger;
        }
        return f.rowRange(rank, rank + count);
    }

    private static MatrixView columns(MatrixView a, int[] listed) {
        MatrixView picked = MatrixView.zeros(a.rows(), listed.length);
        for (int i = 0; i < a.rows(); i++) {
            for (int j = 0; j < listed.length; j++) {
                picked.set(i, j, a.get(i, listed[j]));
            }
        }
        return picked;
    }
}
