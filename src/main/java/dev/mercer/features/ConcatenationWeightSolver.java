package dev.mercer.features;

import static dev.mercer.pipeline.BlockIterator.DEFAULT_BLOCK_ROWS;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.pipeline.BlockIterator;
import dev.mercer.pipeline.RowSource;
import dev.mercer.pipeline.Stage;
import dev.mercer.solver.NonNegativeQpSolver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Learns the weights of a {@link ConcatenatedMap} from rows, which it streams through the blocks one row block at a time.
 *
 * <p>With Zₖ and Y centred, Kₖ = ZₖZₖᵀ, so ⟨Kₖ, Kₗ⟩ = ‖ZₖᵀZₗ‖²_F = Mₖₗ and ⟨Kₖ, YYᵀ⟩ = ‖ZₖᵀY‖²_F = aₖ. No n × n matrix
 * is needed. The alignment μ·a/√(μᵀMμ) is greatest along the v ≥ 0 that minimizes vᵀMv − 2v·a (Cortes, Mohri and
 * Rostamizadeh 2012).
 */
final class ConcatenationWeightSolver {
    /** The scatter of this many features takes 2 GiB. */
    private static final int MAX_ALIGNED = 1 << 14;

    /** (100ε)². A variance below this share of the mean's squared length is the rounding of a constant. */
    private static final double CONSTANT = 5e-28;

    /** An alignment is the square of a correlation, so one below this is the rounding of 0. */
    private static final double UNALIGNED = 1e-24;

    private final Matrix x;
    private final int count;
    /** The blocks that are not constant on x. */
    private final List<Varying> varying;

    private record Varying(int index, FeatureMap map, MatrixView mean, double variance) {}

    private ConcatenationWeightSolver(Matrix x, int count, List<Varying> varying) {
        this.x = x;
        this.count = count;
        this.varying = varying;
    }

    /** Finds each block's mean and variance, in one pass. */
    static ConcatenationWeightSolver over(List<FeatureMap> blocks, Matrix x) {
        MatrixChecks.requireFiniteNonEmpty("x", x, blocks.get(0).inputs());
        List<Varying> varying = new ArrayList<>();
        for (int k = 0; k < blocks.size(); k++) {
            Varying block = measure(k, blocks.get(k), x);
            if (block.variance()
                    > Math.max(Double.MIN_NORMAL, CONSTANT * block.mean().squaredNorm(0))) {
                varying.add(block);
            }
        }
        return new ConcatenationWeightSolver(x, blocks.size(), varying);
    }

    double[] equalized() {
        if (varying.isEmpty()) {
            double[] weights = new double[count];
            Arrays.fill(weights, 1.0 / count);
            return weights;
        }
        return fromShares(DoubleArrays.ones(varying.size()));
    }

    /** The weights for checked targets, with a row for each row of x. */
    double[] alignedWith(Matrix y) {
        int p = varying.size();
        int[] edges = edges(y.columns());
        if (p == 0) {
            return equalized();
        }
        MatrixView scatter = scatter(edges, y);
        // Each kernel is divided by its norm, which turns M and a into alignments.
        double[] norms = new double[p + 1];
        Arrays.setAll(norms, k -> Math.sqrt(innerProduct(scatter, edges, k, k)));
        if (norms[p] == 0) {
            return equalized();
        }
        Matrix m = Matrix.zeros(p, p);
        double[] a = new double[p];
        for (int k = 0; k < p; k++) {
            for (int l = k; l < p; l++) {
                m.set(k, l, innerProduct(scatter, edges, k, l) / (norms[k] * norms[l]));
            }
            a[k] = innerProduct(scatter, edges, k, p) / (norms[k] * norms[p]);
        }
        MatrixView.of(m).mirrorUpper();
        if (MatrixView.row(a).largestMagnitude() <= UNALIGNED) {
            return equalized();
        }
        double[] v = NonNegativeQpSolver.minimize(m, a);
        Arrays.setAll(v, k -> v[k] / norms[k]);
        return fromShares(v);
    }

    /** The weights that divide a total variance of 1 among the varying blocks in these proportions. */
    private double[] fromShares(double[] shares) {
        double total = Arrays.stream(shares).sum();
        double[] weights = new double[count];
        for (int k = 0; k < shares.length; k++) {
            weights[varying.get(k).index()] = shares[k] / total / varying.get(k).variance();
        }
        return weights;
    }

    /** Sums are taken from the first row as origin, so that features far from zero lose nothing. */
    private static Varying measure(int index, FeatureMap map, Matrix x) {
        double[] origin = map.transform(x.row(0));
        MatrixView offset = MatrixView.zeros(1, map.outputs());
        double[] squares = new double[1];
        new BlockIterator(map.stage(), RowSource.of(x), DEFAULT_BLOCK_ROWS).forEachBlock((firstRow, z) -> {
            z.addToRows(-1, origin);
            squares[0] += z.sumOfSquares();
            for (int i = 0; i < z.rows(); i++) {
                offset.addToRow(0, 1.0 / x.rows(), z, i);
            }
        });
        double variance = squares[0] / x.rows() - offset.squaredNorm(0);
        if (!Double.isFinite(variance)) {
            throw new IllegalArgumentException("the variance of block " + index
                    + " overflows a double; scale the data down, or use standardized()");
        }
        offset.addToRows(1, origin);
        return new Varying(index, map, offset, variance);
    }

    /** Where the columns of each varying block begin, then those of Y, and then the end. */
    private int[] edges(int targets) {
        int p = varying.size();
        long features =
                varying.stream().mapToLong(block -> block.mean().columns()).sum();
        if (Math.max(features, targets) > MAX_ALIGNED) {
            throw new IllegalArgumentException(features + " features and " + targets
                    + " targets are too many to align; use at most " + MAX_ALIGNED + " of each");
        }
        int[] edges = new int[p + 2];
        for (int k = 0; k <= p; k++) {
            edges[k + 1] = edges[k] + (k < p ? varying.get(k).mean().columns() : targets);
        }
        return edges;
    }

    /** VᵀV, for V = (Z₁, …, Zₚ, Y) with each part centred and brought to a size near 1. */
    private MatrixView scatter(int[] edges, Matrix y) {
        int p = varying.size();
        MatrixView targets = centred(y);
        MatrixView scatter = MatrixView.zeros(edges[p + 1], edges[p + 1]);
        Stage features = ConcatenatedMap.of(varying.stream().map(Varying::map).toArray(FeatureMap[]::new))
                .stage();
        new BlockIterator(features, RowSource.of(x), DEFAULT_BLOCK_ROWS, 0, y.columns(), 0)
                .forEachBlock((firstRow, v) -> {
                    for (int k = 0; k < p; k++) {
                        Varying block = varying.get(k);
                        MatrixView z = v.columnRange(edges[k], edges[k + 1]);
                        z.addToRows(-1, block.mean().array());
                        z.scale(1 / Math.sqrt(block.variance()));
                    }
                    v.columnRange(edges[p], edges[p + 1]).copyFrom(targets.rowRange(firstRow, firstRow + v.rows()));
                    BlockedGemm.addGramUpper(1, v, scatter);
                });
        scatter.mirrorUpper();
        return scatter;
    }

    /** Y less its mean, after scaling by a power of two, which is exact and keeps fourth powers within a double. */
    private static MatrixView centred(Matrix y) {
        Matrix copy = y.copy();
        MatrixView targets = MatrixView.of(copy);
        targets.scale(Math.scalb(1.0, -Math.getExponent(targets.largestMagnitude())));
        targets.addToRows(-1, ColumnSummary.of(copy).means());
        return targets;
    }

    /** ⟨Kₖ, Kₗ⟩, where the last kernel is YYᵀ. */
    private static double innerProduct(MatrixView scatter, int[] edges, int k, int l) {
        return scatter.rowRange(edges[k], edges[k + 1])
                .columnRange(edges[l], edges[l + 1])
                .sumOfSquares();
    }
}
