package dev.mercer.model.loss;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.NystromMap;
import dev.mercer.features.RefinedMap;
import dev.mercer.features.spi.CompiledMap;
import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.KernelKind;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.Intercept;
import dev.mercer.model.Solver;
import dev.mercer.model.ridge.NormalEquations;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.Batches;
import dev.mercer.model.statistics.KernelDiagonalCheck;
import dev.mercer.model.statistics.MomentAccumulator;
import dev.mercer.model.statistics.Moments;
import dev.mercer.model.statistics.TargetSummary;
import dev.mercer.model.statistics.TrainingData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Ridge regression by preconditioned conjugate gradients. An iteration is one pass over the rows, which applies the
 * whitening to a vector and never to the rows.
 *
 * <p>The preconditioner is the normal matrix of a sample, scaled to the weight of all rows. Where many rows are affordable,
 * their own solution is also the starting point. Otherwise a Nyström map's landmarks join the sample, as in Falkon (Rudi,
 * Carratino and Rosasco 2017).
 */
public final class IterativeRidge {
    /** What a kernel value or sinusoid, and its two products, cost in operations of a large matrix product. */
    private static final double PASS_FLOPS_PER_FEATURE = 70;

    /** A cheaper direct solve, a few seconds on one core, is not worth an approximation. */
    private static final double MIN_DIRECT_FLOPS = 1e11;

    /** The fraction of the direct solver's cost below which the iteration is chosen. */
    private static final double MAX_COST_RATIO = 0.7;

    /** The same for a source, whose replays have a cost that is unknown. */
    private static final double MAX_REPLAYED_COST_RATIO = 0.25;

    /** From this many sampled rows for each feature, the sample spans the features without the landmarks. */
    private static final int SPANNING_ROWS_PER_FEATURE = 4;

    /** The objective of an exact fit is mostly rounding, so it counts as at least this fraction of the targets' scatter. */
    private static final double MIN_RELATIVE_OBJECTIVE = 1e-8;

    private final FeatureMap map;
    private final double rowCount;
    private final int targetCount;
    private final boolean usesLandmarks;
    private final double sampleSize;
    private final double passFlops;

    /** The cost of adding one row to the normal matrix. */
    private final double directRowFlops;

    /** Plans a fit of this many rows and targets. */
    public IterativeRidge(FeatureMap map, long rowCount, int targetCount) {
        this.map = map;
        this.rowCount = (double) rowCount;
        this.targetCount = targetCount;
        double r = map.outputs();
        boolean isFactored = map instanceof NystromMap || map instanceof RefinedMap;
        double coefficients = isFactored
                ? r * map.inputs()
                : CompiledMap.of(map).getFeatureStage().coefficients();
        this.passFlops = rowCount * (2 * coefficients + (PASS_FLOPS_PER_FEATURE + 4.0 * targetCount) * r);
        this.directRowFlops = r * r * (isFactored && !isWhiteningDeferred(map, rowCount) ? 2 : 1);
        // The sample may cost half a pass.
        double affordable = passFlops / 2 / directRowFlops;
        double spanning = SPANNING_ROWS_PER_FEATURE * r;
        this.usesLandmarks = map instanceof NystromMap && affordable < spanning;
        this.sampleSize = Math.min(this.rowCount, usesLandmarks ? affordable : Math.max(affordable, spanning));
    }

    /** The test unpacks the whitening, so a small fit skips it. */
    private static boolean isWhiteningDeferred(FeatureMap map, long rowCount) {
        return 2.0 * rowCount * map.outputs() * map.outputs() >= MIN_DIRECT_FLOPS / 2
                && MomentAccumulator.defersWhitening(map, (int) Math.min(rowCount, Integer.MAX_VALUE));
    }

    /** Returns whether the solver selects conjugate gradients for this fit. Throws if it requires them in vain. */
    public boolean isSelected(Solver solver, double penalty, boolean replaysSource) {
        boolean applies = penalty > 0 && !KernelDiagonalCheck.appliesTo(map.exactKernel());
        if (solver.kind() == Solver.Kind.CONJUGATE_GRADIENT && !applies) {
            throw new IllegalArgumentException("Solver.conjugateGradient() needs a penalty above 0 and a kernel without"
                    + " linear or polynomial terms, but the penalty is " + penalty + " and the kernel "
                    + map.exactKernel()
                    + "; use Solver.direct()");
        }
        // A sample of s rows reduces the excess by about s/r in each iteration, and the landmarks by about 2.
        double iterations =
                1 - StrictMath.log(solver.tolerance()) / StrictMath.log(Math.max(2, sampleSize / map.outputs()));
        double flops = (sampleSize + (usesLandmarks ? map.outputs() : 0)) * directRowFlops + iterations * passFlops;
        double directFlops = rowCount * directRowFlops + passFlops;
        // The cost of a user's function is unknown.
        boolean isEstimable = map instanceof RefinedMap || !map.exactKernel().contains(KernelKind.FUNCTION);
        return switch (solver.kind()) {
            case DIRECT -> false;
            case CONJUGATE_GRADIENT -> true;
            case AUTOMATIC ->
                applies
                        && isEstimable
                        && directFlops >= MIN_DIRECT_FLOPS
                        && flops <= (replaysSource ? MAX_REPLAYED_COST_RATIO : MAX_COST_RATIO) * directFlops;
        };
    }

    /**
     * Solves, with one pass for the sample and one for each iteration. Under the automatic solver the result is empty once
     * the iterations have cost as much as the direct solver, or are expected to.
     *
     * @throws ArithmeticException if conjugate gradients are required, and do not converge
     */
    public Optional<RidgeCoefficients> solve(Batches batches, double penalty, Intercept intercept, Solver solver) {
        TargetSummary targets = new TargetSummary();
        Moments sample = accumulateSample(batches, targets);
        RidgeSystem system = new RidgeSystem(map, batches, targets, penalty, intercept);
        MatrixView parameters = computeStart(system, sample, targets, penalty, intercept);
        Optional<UnaryOperator<MatrixView>> preconditioner = createPreconditioner(system, sample, intercept);
        boolean required = solver.kind() == Solver.Kind.CONJUGATE_GRADIENT;
        double directIterations = rowCount * directRowFlops / passFlops;
        double maxIterations = Math.min(solver.maxIterations(), required ? Double.MAX_VALUE : directIterations);
        double excess = Double.NaN;
        if (preconditioner.isPresent()) {
            ConjugateGradient iteration =
                    new ConjugateGradient(system.computeResidual(parameters), preconditioner.get());
            double objective = system.getObjective();
            List<Double> minExcesses = new ArrayList<>();
            double minObjective = MIN_RELATIVE_OBJECTIVE * targets.getWeight();
            for (int count = 0; Double.isFinite(iteration.getNorm() + objective); count++) {
                excess = iteration.getNorm() / Math.max(objective, minObjective);
                solver.listener().accept(new Solver.Progress(count, excess));
                if (excess <= solver.tolerance()) {
                    parameters.add(1, iteration.getSolution());
                    return Optional.of(system.toCoefficients(parameters));
                }
                minExcesses.add(count == 0 ? excess : Math.min(excess, minExcesses.get(count - 1)));
                if (count >= maxIterations
                        || (!required && isTooSlow(minExcesses, solver.tolerance(), directIterations))) {
                    break;
                }
                MatrixView product = system.multiply(iteration.getSearch());
                double length = iteration.getNorm() / ConjugateGradient.dot(iteration.getSearch(), product);
                objective -= length * iteration.getNorm();
                iteration.advance(length, product);
            }
        }
        if (required) {
            throw new ArithmeticException(
                    "conjugate gradients did not converge: the relative excess is " + excess + " and the tolerance "
                            + solver.tolerance() + "; increase the penalty or maxIterations, or use Solver.direct()");
        }
        return Optional.empty();
    }

    /**
     * Whether the remaining iterations would cost more than the direct solver, at the rate of the latter half of those so
     * far. The rate is irregular, so it is judged only after a quarter of that cost.
     */
    private static boolean isTooSlow(List<Double> minExcesses, double tolerance, double directIterations) {
        int count = minExcesses.size() - 1;
        double excess = minExcesses.get(count);
        double logRate = StrictMath.log(minExcesses.get(count / 2) / excess) / (count - count / 2);
        return 4 * count >= directIterations && StrictMath.log(excess / tolerance) > logRate * directIterations;
    }

    /** Returns the size of the sample, with any landmarks, relative to the number of rows. */
    private double getSampleFraction() {
        return (sampleSize + (usesLandmarks ? map.outputs() : 0)) / rowCount;
    }

    /**
     * Summarizes all rows, and returns the moments of the features and targets of a sample. A row's probability grows with
     * its weight above the geometric mean g, so no heavy row is missed. A sampled row then counts for at most g, unless it
     * was certain to be drawn.
     */
    private Moments accumulateSample(Batches batches, TargetSummary targets) {
        MomentAccumulator sample = MomentAccumulator.create("ridge regression", map, targetCount);
        RandomStream random = new RandomStream(0);
        DoubleSummaryStatistics logWeights = new DoubleSummaryStatistics();
        double fraction = Math.min(1, getSampleFraction());
        batches.forEach(data -> {
            Checks.requireSize("x", data.x().columns(), map.inputs(), "columns");
            boolean isFirst = targets.getWeight() == 0;
            targets.add(data);
            IntStream.range(0, data.getRowCount()).forEach(i -> logWeights.accept(StrictMath.log(data.getWeight(i))));
            double g = StrictMath.exp(logWeights.getAverage());
            int[] rows = IntStream.range(0, data.getRowCount())
                    .filter(i -> random.uniform() * rowCount < sampleSize * Math.max(1, data.getWeight(i) / g)
                            || (isFirst && i == 0))
                    .toArray();
            double[] weights = Arrays.stream(rows)
                    .mapToDouble(data::getWeight)
                    .map(w -> Math.max(Math.min(w, g), w * fraction))
                    .toArray();
            if (rows.length > 0) {
                sample.add(data.selectRowsAsTargets(rows).withWeights(weights));
            }
        });
        if (usesLandmarks) {
            Matrix landmarks = ((NystromMap) map).landmarks();
            double[] weights = new double[landmarks.rows()];
            Arrays.fill(weights, StrictMath.exp(logWeights.getAverage()));
            sample.add(TrainingData.of(landmarks, Matrix.zeros(landmarks.rows(), targetCount))
                    .withWeights(weights));
        }
        return sample.moments();
    }

    /** Returns the sample's solution, or 0 if that has landmarks, which have no targets. */
    private MatrixView computeStart(
            RidgeSystem system, Moments sample, TargetSummary targets, double penalty, Intercept intercept) {
        if (usesLandmarks) {
            return MatrixView.zeros(targetCount, map.outputs() + 1);
        }
        RidgeCoefficients start =
                new NormalEquations(map, sample, sample.scatter(), targets.getRange(), intercept).solve(penalty);
        return system.toParameters(start.beta(), start.intercepts());
    }

    /** Overwrites the sample's scatter. */
    private Optional<UnaryOperator<MatrixView>> createPreconditioner(
            RidgeSystem system, Moments sample, Intercept intercept) {
        int r = map.outputs();
        MatrixView scatter = sample.scatter().toDense().upper().square(0, r);
        MatrixView mean = MatrixView.row(sample.mean()).columnRange(0, r);
        if (intercept != Intercept.FITTED) {
            BlockedGemm.addGramUpper(sample.weight(), mean, scatter);
        }
        scatter.scale(1 / getSampleFraction());
        for (int j = 0; j < r; j++) {
            scatter.set(j, j, (1 + HessianFactors.JITTER * r) * scatter.get(j, j));
        }
        return system.createPreconditioner(scatter, mean);
    }
}
