package dev.mercer.model.loss;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;

/**
 * The objective of partitioned rows. A Newton step takes one pass for the preconditioner, one for each product with H,
 * and one for each step length that it tries. The last of those also gives the next gradient.
 */
final class PartitionedObjective implements RowObjective {
    /** The expected sample size of a preconditioner's matrix, for each feature. It is large since passes are costly. */
    private static final int OVERSAMPLING = 32;

    private final BlockReduction.Runner runner;
    private final BlockObjective.Problem problem;
    private final DesignMatrix sample;
    private final RowBlock sampleRows;
    private final long rowCount;
    private final MatrixView parameters;
    private LossFunction function;
    private double damping = NewtonIteration.INITIAL_DAMPING;
    private HessianFactors factors;
    private MatrixView direction;

    /** The last evaluation, and the point at which it was made; null after a change of the loss. */
    private double[] sums;

    private double[] evaluatedParameters;

    /** Starts from β = 0 and the given intercepts, one for each score. */
    PartitionedObjective(
            BlockReduction.Runner runner,
            BlockObjective.Problem problem,
            DesignMatrix sample,
            RowBlock sampleRows,
            long rowCount,
            double[] intercepts) {
        this.runner = runner;
        this.problem = problem;
        this.sample = sample;
        this.sampleRows = sampleRows;
        this.rowCount = rowCount;
        this.parameters = sample.createParameters(intercepts);
    }

    @Override
    public void setFunction(LossFunction newFunction) {
        if (!newFunction.equals(function)) {
            function = newFunction;
            evaluatedParameters = null;
        }
    }

    @Override
    public double computeCappedTotal() {
        return evaluate(parameters)[BlockObjective.CAPPED_TOTAL];
    }

    @Override
    public double computeSmoothingExcess() {
        return evaluate(parameters)[BlockObjective.SMOOTHING_EXCESS];
    }

    @Override
    public double countZoneRows() {
        return evaluate(parameters)[BlockObjective.ZONE_ROWS];
    }

    @Override
    public MatrixView computeGradient() {
        return computeGradient(parameters);
    }

    @Override
    public void prepareHessian(double newDamping, double accuracy, double penalty, double[] penaltyCurvatures) {
        double[] totals = evaluate(parameters);
        double[] centre = sample.getFeatureMean();
        int size = centre.length + 1;
        int sampleSize = OVERSAMPLING * size;
        double[] thresholds = new double[problem.layout().gramCount()];
        Arrays.setAll(
                thresholds,
                index -> rowCount <= sampleSize ? 0 : totals[BlockObjective.CURVATURES + index] / sampleSize);
        damping = newDamping;
        BlockObjective objective = createBlockObjective(parameters);
        double[] values = runner.run((map, block) -> objective.estimateGrams(map, block, centre, thresholds));
        MatrixView grams = MatrixView.of(Matrix.wrap(values, thresholds.length * size, size));
        factors = new HessianFactors(
                problem.layout(),
                centre,
                index -> grams.rowRange(index * size, (index + 1) * size).copy(),
                penaltyCurvatures);
    }

    @Override
    public MatrixView precondition(MatrixView residual) {
        return factors.solve(residual);
    }

    @Override
    public MatrixView multiplyByHessian(MatrixView search) {
        BlockObjective objective = createBlockObjective(parameters);
        double[] values = search.toMatrix().array();
        return objective.wrap(runner.run((map, block) -> objective.multiplyByHessian(map, block, values)));
    }

    @Override
    public void setDirection(MatrixView newDirection) {
        direction = newDirection;
    }

    @Override
    public double computeSlope(double step) {
        MatrixView point = parameters.copy();
        point.add(step, direction);
        return ConjugateGradient.dot(direction, computeGradient(step == 0 ? parameters : point));
    }

    /** The change of the scores is that of the sample. */
    @Override
    public double applyStep(double step) {
        parameters.add(step, direction);
        double[] scores = new double[sample.getRowCount() * direction.rows()];
        sample.computeScores(direction, scores);
        return MatrixView.row(scores).largestMagnitude();
    }

    private MatrixView computeGradient(MatrixView point) {
        double[] values = evaluate(point);
        int offset = BlockObjective.CURVATURES + problem.layout().gramCount();
        return MatrixView.of(
                Matrix.wrap(Arrays.copyOfRange(values, offset, values.length), point.rows(), point.columns()));
    }

    private double[] evaluate(MatrixView point) {
        BlockObjective objective = createBlockObjective(point);
        if (!Arrays.equals(objective.parameters(), evaluatedParameters)) {
            double cap = objective.computeCap(sample, sampleRows);
            sums = runner.run((map, block) -> objective.evaluate(map, block, cap));
            evaluatedParameters = objective.parameters();
        }
        return sums;
    }

    private BlockObjective createBlockObjective(MatrixView point) {
        return new BlockObjective(problem, function, point.toMatrix().array(), damping);
    }
}
