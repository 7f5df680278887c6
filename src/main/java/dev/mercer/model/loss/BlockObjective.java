package dev.mercer.model.loss;

import dev.mercer.features.FeatureMap;
import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.io.Serializable;
import java.util.Arrays;

/**
 * The reductions of Σ w·ℓ at fixed parameters. A block keeps nothing between passes, so each computes its scores again.
 *
 * @param parameters Θ, in row-major order
 * @param damping see {@link RowLosses#updateCurvatures}
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or changed
record BlockObjective(Problem problem, LossFunction function, double[] parameters, double damping)
        implements Serializable {
    /** The indices in the result of {@link #evaluate}. The total curvature of each matrix follows, and then the gradient. */
    static final int CAPPED_TOTAL = 0;

    static final int SMOOTHING_EXCESS = 1;
    static final int ZONE_ROWS = 2;
    static final int CURVATURES = 3;

    /** What does not change during a fit. */
    record Problem(TargetEncoder encoder, double meanWeight, boolean hasIntercept, GramLayout layout)
            implements Serializable {}

    /** Returns {@link RowLosses#computeCap} of a sample. A block's own cap would fail if it had mostly outliers. */
    double computeCap(DesignMatrix design, RowBlock sample) {
        return computeLosses(design, sample).computeCap();
    }

    /** Returns the totals and the gradient. */
    double[] evaluate(FeatureMap map, RowBlock block, double cap) {
        DesignMatrix design = createDesign(map, block);
        int t = function.getScoreCount();
        double[] scores = new double[Checks.arraySize(design.getRowCount(), t)];
        MatrixView gradient =
                design.multiplyNormal(design.selectRows(i -> true), wrap(parameters), (row, values, offset) -> {
                    System.arraycopy(values, offset, scores, row * t, t);
                    function.computeGradient(
                            problem.encoder.encode(block.getTargets()[row]), values, offset, values, offset);
                    for (int k = offset; k < offset + t; k++) {
                        values[k] *= block.getWeights()[row] / problem.meanWeight;
                    }
                });
        RowLosses losses = createLosses(block, scores);
        int gramCount = problem.layout.gramCount();
        double[] sums = new double[CURVATURES + gramCount + parameters.length];
        sums[CAPPED_TOTAL] = losses.computeCappedTotal(cap);
        sums[SMOOTHING_EXCESS] = losses.computeSmoothingExcess();
        sums[ZONE_ROWS] = losses.countZoneRows();
        for (int index = 0; index < gramCount; index++) {
            sums[CURVATURES + index] = Arrays.stream(problem.layout.computeCurvature(losses, index))
                    .sum();
        }
        System.arraycopy(gradient.toMatrix().array(), 0, sums, CURVATURES + gramCount, parameters.length);
        return sums;
    }

    /** Returns H times a search direction. */
    double[] multiplyByHessian(FeatureMap map, RowBlock block, double[] search) {
        DesignMatrix design = createDesign(map, block);
        RowLosses losses = computeLosses(design, block);
        return design.multiplyNormal(
                        design.selectRows(i -> true),
                        wrap(search),
                        (row, values, offset) -> losses.multiplyByHessian(row, 0, values, offset))
                .toMatrix()
                .array();
    }

    /** Estimates the layout's matrices in turn. A row enters one with probability min(1, curvature/threshold). */
    double[] estimateGrams(FeatureMap map, RowBlock block, double[] centre, double[] thresholds) {
        DesignMatrix design = createDesign(map, block);
        RowLosses losses = computeLosses(design, block);
        RandomStream random = new RandomStream(block.getSeed());
        int length = Checks.arraySize(centre.length + 1, centre.length + 1);
        double[] grams = new double[thresholds.length * length];
        for (int index = 0; index < thresholds.length; index++) {
            double[] curvature = problem.layout.computeCurvature(losses, index);
            double threshold = thresholds[index];
            RowSubset sample = design.selectRows(i -> curvature[i] > threshold * random.uniform());
            MatrixView gram = design.computeCentredGram(sample, centre, i -> Math.max(curvature[i], threshold));
            System.arraycopy(gram.toMatrix().array(), 0, grams, index * length, length);
        }
        return grams;
    }

    /** Views values as a matrix with a row for each score. */
    MatrixView wrap(double[] values) {
        int t = function.getScoreCount();
        return MatrixView.of(Matrix.wrap(values, t, values.length / t));
    }

    private DesignMatrix createDesign(FeatureMap map, RowBlock block) {
        return new DesignMatrix(map, block.getInputs(), problem.hasIntercept);
    }

    private RowLosses computeLosses(DesignMatrix design, RowBlock block) {
        double[] scores = new double[Checks.arraySize(design.getRowCount(), function.getScoreCount())];
        design.computeScores(wrap(parameters), scores);
        return createLosses(block, scores);
    }

    private RowLosses createLosses(RowBlock block, double[] scores) {
        RowLosses losses = new RowLosses(
                Arrays.stream(block.getTargets()).map(problem.encoder::encode).toArray(),
                Arrays.stream(block.getWeights())
                        .map(weight -> weight / problem.meanWeight)
                        .toArray(),
                new double[function.getScoreCount()]);
        losses.setScores(scores, function);
        losses.updateCurvatures(damping);
        return losses;
    }
}
