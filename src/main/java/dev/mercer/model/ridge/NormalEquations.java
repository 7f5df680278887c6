package dev.mercer.model.ridge;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.features.NystromMap;
import dev.mercer.internal.Checks;
import dev.mercer.kernel.KernelKind;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.Loss;
import dev.mercer.model.statistics.Moments;
import dev.mercer.model.statistics.ScatterMatrix;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.solver.Eigenbasis;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Ridge regression's equations (A + λI)β = c. With W the total weight, z̄ and ȳ the means, G the scatter of the
 * features and g their scatter with the targets:
 *
 * <pre>
 * intercept   A            c            b
 * FITTED      G            g            ȳ − z̄·β
 * MEAN        G + W·z̄z̄ᵀ    g            ȳ
 * NONE        G + W·z̄z̄ᵀ    g + W·z̄ȳ     0
 * </pre>
 */
public final class NormalEquations {
    /** (16ε)². */
    private static final double SQUARED_ROUNDING = 0x1p-96;

    /** The map z. */
    public final FeatureMap map;
    /** The intercept mode. */
    public final Intercept intercept;
    /** The number of rows. */
    public final double count;
    /** W. */
    public final double weight;
    /** z̄, as a row. */
    public final MatrixView featureMean;
    /** ȳ, as a row. */
    final MatrixView targetMean;
    /** A column for each target. */
    public final MatrixView c;
    /** The weighted sum of squared errors at β = 0, over all targets. */
    public final double initialLoss;

    private final ScatterMatrix scatter;
    private final InputRange range;
    private final double targetDeviation;

    /**
     * The moments are those of rows that hold the map's features and then the targets. Their scatter is not copied, so
     * {@link #solve} or {@link #eigenbasis} comes before it changes.
     */
    public NormalEquations(
            FeatureMap map, Moments moments, ScatterMatrix scatter, InputRange range, Intercept intercept) {
        int r = map.outputs();
        MatrixView mean = MatrixView.row(moments.mean());
        this.map = map;
        this.range = range;
        this.intercept = Objects.requireNonNull(intercept, "intercept");
        this.count = moments.count();
        this.weight = moments.weight();
        this.featureMean = mean.columnRange(0, r);
        this.targetMean = mean.columnRange(r, mean.columns());
        this.c = scatter.copyOffDiagonalBlock(r);
        double loss = scatter.computeTraceFrom(r);
        if (intercept == Intercept.NONE) {
            BlockedGemm.multiplyAdd(weight, featureMean.transposed(), targetMean, c);
            loss += weight * targetMean.squaredNorm(0);
        }
        this.initialLoss = loss;
        this.scatter = scatter;
        this.targetDeviation = TrainingData.findMinDeviation(IntStream.range(r, mean.columns())
                .mapToDouble(t -> Math.sqrt(scatter.getDiagonal(t) / weight))
                .toArray());
    }

    /** The scatter that the rounding of the features leaves in a direction where they are constant: W·(δ‖z̄‖)². */
    static double noise(FeatureMap map, double weight, MatrixView featureMean) {
        return weight * featureMean.squaredNorm(0) * estimateSquaredRounding(map);
    }

    /** δ², for features that err by δ‖z‖. */
    private static double estimateSquaredRounding(FeatureMap map) {
        if (map instanceof IdentityMap) {
            // Only the second-order error of centring remains, so a large mean in one column hides no other.
            return SQUARED_ROUNDING * SQUARED_ROUNDING;
        }
        if (map instanceof NystromMap nystrom && map.exactKernel().contains(KernelKind.POLYNOMIAL)) {
            // k(x, l) errs by ε‖z‖·√k(l, l), which R magnifies. On offset columns that can exceed a small penalty.
            double[] diagonal = map.exactKernel().diagonal(nystrom.landmarks());
            MatrixView r = MatrixView.of(nystrom.whitening().matrix());
            double gain = 0;
            for (int i = 0; i < diagonal.length; i++) {
                r.scaleRow(i, Math.sqrt(Math.abs(diagonal[i])));
                gain += r.squaredNorm(i);
            }
            return Math.max(SQUARED_ROUNDING, gain * EPSILON * EPSILON);
        }
        return SQUARED_ROUNDING;
    }

    /** Solves for one penalty, in O(r³) time. */
    public RidgeCoefficients solve(double penalty) {
        return withIntercepts(
                scatter.toDense()
                        .createSolver(weightOfMean(), featureMean, noise(map, weight, featureMean))
                        .solve(Checks.nonNegative("the penalty", penalty), c),
                penalty);
    }

    /** Decomposes A, to solve for many penalties. */
    public Eigenbasis eigenbasis() {
        return scatter.computeEigenbasis(weightOfMean(), featureMean, noise(map, weight, featureMean));
    }

    private double weightOfMean() {
        return intercept == Intercept.FITTED ? 0 : weight;
    }

    /** Completes the solution β for this penalty with its intercepts b. */
    public RidgeCoefficients withIntercepts(MatrixView beta, double penalty) {
        MatrixView b = intercept == Intercept.NONE ? MatrixView.zeros(1, targetMean.columns()) : targetMean.copy();
        if (intercept == Intercept.FITTED) {
            BlockedGemm.multiplyAdd(-1, featureMean, beta, b);
        }
        return new RidgeCoefficients(
                map, beta, b, range, new FitMetadata(Loss.squared(), penalty, intercept, targetDeviation));
    }
}
