package dev.mercer.model.loss;

import dev.mercer.features.FeatureMap;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.Loss;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Minimizes Σ wᵢ·ℓ(yᵢ, b + z(xᵢ)·β) + λ‖β‖² by Newton's method with preconditioned conjugate gradients. It holds a few
 * values for each row and score, and never Z. Each solve starts from the previous solution, so a sequence of nearby
 * penalties is cheap. Results are bit-identical on any number of threads. Not thread-safe.
 */
public final class NewtonSolver {
    /** The tolerance of a final fit. Convergence is superlinear, so the last step leaves a far smaller error. */
    public static final double DEFAULT_TOLERANCE = 1e-9;

    /** The range of the softmax's intermediate penalties, relative to the trace of the centred ZᵀZ. */
    private static final double MAX_STAGE_PENALTY = 1e-4;

    private static final double MIN_STAGE_PENALTY = 1e-11;
    private static final double STAGE_RATIO = 8;
    private static final double STAGE_TOLERANCE = 0.5;

    private final FeatureMap map;
    private final TrainingRows rows;
    private final Loss loss;
    /** One for each target; empty for the logistic loss. */
    private final List<RegressionProblem> regressions;
    /** Null unless the loss is logistic. */
    private final NewtonIteration classification;

    private double previousPenalty = Double.POSITIVE_INFINITY;

    /** Creates a solver with a free intercept. The rows must have labels if and only if the loss is logistic. */
    public NewtonSolver(FeatureMap map, TrainingData data, Loss loss) {
        this(map, data, loss, true);
    }

    /** Creates a solver whose intercept is free if {@code hasIntercept}, and otherwise 0. */
    public NewtonSolver(FeatureMap map, TrainingData data, Loss loss, boolean hasIntercept) {
        this(map, new InMemoryRows(map, data, hasIntercept), loss);
    }

    NewtonSolver(FeatureMap map, TrainingRows rows, Loss loss) {
        boolean isLabelled = rows.getTotals().classes().length > 0;
        checkLoss(loss, isLabelled);
        this.map = map;
        this.rows = rows;
        this.loss = loss;
        this.classification = isLabelled ? createClassification() : null;
        this.regressions = IntStream.range(0, isLabelled ? 0 : rows.getTargets().columns())
                .mapToObj(t -> new RegressionProblem(rows, t, loss))
                .toList();
    }

    /** Throws unless the loss is logistic for labelled rows, or is a regression loss for the others. */
    public static void checkLoss(Loss loss, boolean isLabelled) {
        if (isLabelled && loss.kind() != Loss.Kind.LOGISTIC) {
            throw new IllegalArgumentException("the loss is " + loss
                    + ", which needs numeric targets; call fit, or use Loss.logistic() with fitClassifier");
        }
        if (!isLabelled && loss.kind() == Loss.Kind.LOGISTIC) {
            throw new IllegalArgumentException("the loss is " + loss + ", which needs labels; call fitClassifier");
        }
    }

    /**
     * Solves for one penalty. The result has a column for each target or class. For two classes those are −f/2 and f/2,
     * and the penalty applies to the weights of f, so the softmax of the scores always gives the probabilities.
     *
     * @param penalty λ, finite and at least 0
     * @param tolerance the relative decrease of the objective in one step at which to stop, above 0
     * @throws ArithmeticException if the iteration does not converge
     * @throws java.util.concurrent.CancellationException if the thread is interrupted
     */
    public RidgeCoefficients solve(double penalty, double tolerance) {
        TrainingRows.Totals totals = rows.getTotals();
        double scaledPenalty = Checks.nonNegative("the penalty", penalty) / totals.meanWeight();
        Checks.positive("the tolerance", tolerance);
        int r = map.outputs();
        MatrixView parameters =
                MatrixView.zeros(classification == null ? regressions.size() : totals.classes().length, r + 1);
        for (int t = 0; t < regressions.size(); t++) {
            parameters.rowRange(t, t + 1).copyFrom(regressions.get(t).solve(scaledPenalty, tolerance));
        }
        if (classification != null) {
            minimizeLogistic(scaledPenalty, tolerance);
            if (parameters.rows() == 2) {
                parameters.addToRow(0, -0.5, classification.getParameters(), 0);
                parameters.addToRow(1, 0.5, classification.getParameters(), 0);
            } else {
                parameters.copyFrom(classification.getParameters());
            }
        }
        MatrixView columns = parameters.transposed().copy();
        return new RidgeCoefficients(
                map,
                columns.rowRange(0, r),
                columns.rowRange(r, r + 1),
                totals.range(),
                new FitMetadata(
                        loss,
                        penalty,
                        rows.getDesign().hasIntercept() ? Intercept.FITTED : Intercept.NONE,
                        totals.targetDeviation()));
    }

    /**
     * Far from the optimum, a softmax under a small penalty takes short steps from ill-conditioned systems. A few rough
     * solutions at decreasing penalties cost less.
     */
    private void minimizeLogistic(double penalty, double tolerance) {
        LossFunction function =
                LossFunction.of(Loss.logistic(), rows.getTotals().classes().length, 0);
        double curvature = rows.getRowCount()
                * Arrays.stream(rows.getDesign().getFeatureVariances()).sum();
        double stage = Math.min(previousPenalty / STAGE_RATIO, MAX_STAGE_PENALTY * curvature);
        double lastStage = Math.max(2 * penalty, MIN_STAGE_PENALTY * curvature);
        for (; function.getScoreCount() > 1 && stage > lastStage; stage /= STAGE_RATIO) {
            classification.minimize(function, stage, STAGE_TOLERANCE);
        }
        classification.minimize(function, penalty, tolerance);
        previousPenalty = penalty;
    }

    /** Starts from the optimal intercepts for β = 0: the logarithms of the class weights, minus their mean. */
    private NewtonIteration createClassification() {
        int[] classes = rows.getTotals().classes();
        double[] logarithms = Arrays.stream(rows.getTotals().classWeights())
                .map(weight ->
                        rows.getDesign().hasIntercept() ? StrictMath.log(Math.max(weight, Double.MIN_NORMAL)) : 0)
                .toArray();
        double mean = Arrays.stream(logarithms).sum() / classes.length;
        double[] intercepts = classes.length == 2
                ? new double[] {logarithms[1] - logarithms[0]}
                : Arrays.stream(logarithms).map(value -> value - mean).toArray();
        return new NewtonIteration(rows, 0, TargetEncoder.ofClasses(classes), intercepts);
    }
}
