package dev.mercer.model.loss;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Maintains the {@link HessianFactors} of rows that are in memory. Each matrix is estimated from rows that are sampled in
 * proportion to their curvature times their leverage.
 */
final class Preconditioner {
    /** The factors hold at most this many values (256 MiB), unless one alone is larger. */
    private static final long MAX_VALUES = 1 << 25;

    /** The expected sample size for each feature, with one factor and with several. */
    private static final int SINGLE_OVERSAMPLING = 6;

    private static final int MULTIPLE_OVERSAMPLING = 2;
    private static final int MIN_SAMPLE_SIZE = 512;

    /** The number of random projections that estimate a leverage, to a relative error of about √(2/count). */
    private static final int SKETCH_SIZE = 8;

    /** The factor by which λ may change before the leverages are estimated again. */
    private static final double MAX_PENALTY_RATIO = 200;

    private final DesignMatrix design;
    private final RowLosses losses;
    private final int size;
    private final GramLayout layout;
    /** Each row's vᵀH⁻¹v relative to the median, where v is its row of X. */
    private final double[] leverages;

    private final AtomicLong sampledRowCount = new AtomicLong();
    private double leveragePenalty = Double.NaN;
    /** Null before the first update. */
    private HessianFactors factors;

    private double constructionFlops;
    private double productFlops;

    Preconditioner(DesignMatrix design, RowLosses losses) {
        this.design = design;
        this.losses = losses;
        this.size = design.getFeatureCount() + 1;
        this.layout = GramLayout.select(losses.getScoreCount(), size, MAX_VALUES);
        this.leverages = new double[design.getRowCount()];
    }

    /** Records the cost of a Hessian product on this many rows. */
    void recordProduct(int rowCount) {
        productFlops += rowCount * design.estimateRowFlops(losses.getScoreCount());
    }

    /**
     * Rebuilds the factors once the products since the last rebuild have cost as much as it did, which bounds either cost
     * by the other. {@code penaltyCurvatures} is the diagonal that the penalty adds to H.
     */
    void update(double penalty, double[] penaltyCurvatures) {
        if (!(penalty <= MAX_PENALTY_RATIO * leveragePenalty && leveragePenalty <= MAX_PENALTY_RATIO * penalty)) {
            boolean isFirst = factors == null;
            GramLayout shared = GramLayout.createShared(losses.getScoreCount());
            Arrays.fill(leverages, 1);
            buildFactors(shared, penaltyCurvatures);
            estimateLeverages();
            leveragePenalty = penalty;
            // At β = 0 the curvatures of all classes are proportional.
            buildFactors(isFirst ? shared : layout, penaltyCurvatures);
        } else if (productFlops >= constructionFlops) {
            buildFactors(layout, penaltyCurvatures);
        }
    }

    /** Returns the approximate solution of H·result = residual. */
    MatrixView solve(MatrixView residual) {
        return factors.solve(residual);
    }

    private void buildFactors(GramLayout selected, double[] penaltyCurvatures) {
        int oversampling = selected.gramCount() == 1 ? SINGLE_OVERSAMPLING : MULTIPLE_OVERSAMPLING;
        factors = null; // Releases the previous factors, so that the heap holds one set.
        sampledRowCount.set(0);
        factors = new HessianFactors(
                selected,
                design.getFeatureMean(),
                index -> estimateGram(selected.computeCurvature(losses, index), oversampling),
                penaltyCurvatures);
        constructionFlops = 2.0 * sampledRowCount.get() * size * size + factors.estimateFlops();
        productFlops = 0;
    }

    /** Estimates the upper triangle of the centred Xᵀ·diag(curvature)·X. Thread-safe. */
    private MatrixView estimateGram(double[] curvature, int oversampling) {
        double[] importance = Stage.product(curvature, leverages);
        double threshold = findThreshold(importance, Math.max(MIN_SAMPLE_SIZE, oversampling * size));
        RowSubset sample = design.sampleRows(importance, threshold);
        sampledRowCount.addAndGet(sample.getRowCount());
        // A row's curvature divided by its probability gives an unbiased sum.
        return design.computeCentredGram(
                sample, design.getFeatureMean(), i -> Math.max(importance[i], threshold) / leverages[i]);
    }

    /** vᵀH⁻¹v = ‖U⁻ᵀv‖² is the mean of (v·U⁻¹s)² over random normal vectors s, so one pass estimates it for all rows. */
    private void estimateLeverages() {
        design.multiply(
                design.selectRows(i -> true),
                factors.drawSketch(SKETCH_SIZE),
                (row, values, offset) -> leverages[row] = OPS.dot(SKETCH_SIZE, values, offset, values, offset));
        // The median is robust to the rows that the pilot sample did not span. The floor bounds a row's weight.
        double median = Arrays.stream(leverages).sorted().toArray()[leverages.length / 2];
        Arrays.setAll(leverages, i -> leverages[i] / median > 0 ? Math.min(1e6, 0.2 + leverages[i] / median) : 1);
    }

    /** Solves Σ min(1, importanceᵢ/threshold) = sampleSize from above, to within 5% of the threshold. */
    private static double findThreshold(double[] importance, int sampleSize) {
        double threshold = Double.POSITIVE_INFINITY;
        while (true) {
            int certainCount = 0;
            double remainder = 0;
            for (double value : importance) {
                certainCount += value >= threshold ? 1 : 0;
                remainder += value >= threshold ? 0 : value;
            }
            double next = remainder / Math.max(1, sampleSize - certainCount);
            if (!(next > 0 && next < 0.95 * threshold)) {
                return next;
            }
            threshold = next;
        }
    }
}
