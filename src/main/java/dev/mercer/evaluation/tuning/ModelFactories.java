package dev.mercer.evaluation.tuning;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.model.Solver;
import dev.mercer.model.loss.IterativeRidge;
import dev.mercer.model.loss.NewtonSolver;
import dev.mercer.model.ridge.FixedMapSpec;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.Batches;
import dev.mercer.model.statistics.TrainingData;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** The models that are scored on folds. Each is made from training rows alone, and leaves its penalty open. */
final class ModelFactories {
    /** Rows between two steps, so that a long fit reports its progress and can be stopped. */
    private static final int BATCH = 1 << 16;

    /** The Newton solver's tolerance while candidates are compared. */
    private static final double SEARCH_TOLERANCE = 1e-2;

    private ModelFactories() {}

    /** A model that lacks only its penalty. */
    @FunctionalInterface
    interface Learner {
        /** A row of targets for each row of x. */
        Matrix predict(double penalty, Matrix x);
    }

    /** The best constant. Under the squared loss that is the mean of each target, whose largest marks the commonest class. */
    static Learner mean(TrainingData training, Loss loss) {
        if (!loss.equals(Loss.squared())) {
            DoubleFunction<MultiRidgeModel> solver = createSolver(
                    ConstantColumns.CONSTANT_FEATURE, training, loss, NewtonSolver.DEFAULT_TOLERANCE, () -> {});
            return (penalty, x) -> solver.apply(penalty).predict(x);
        }
        double[] means = training.computeTargetMeans();
        return (penalty, x) -> {
            Matrix predictions = Matrix.zeros(x.rows(), means.length);
            MatrixView.of(predictions).addToRows(1, means);
            return predictions;
        };
    }

    /** Ridge regression under a loss. */
    static Learner ridge(FeatureSpec spec, TrainingData training, Loss loss, Runnable step) {
        DoubleFunction<MultiRidgeModel> solver = createSolver(spec, training, loss, SEARCH_TOLERANCE, step);
        return (penalty, x) -> solver.apply(penalty).predict(x);
    }

    /**
     * Fits the map, and returns the model as a function of the penalty. Under the squared loss the rows are summed once,
     * and each penalty costs one Cholesky factor. Under the others, each solve starts from the previous one.
     */
    private static DoubleFunction<MultiRidgeModel> createSolver(
            FeatureSpec spec, TrainingData training, Loss loss, double tolerance, Runnable step) {
        if (loss.equals(Loss.squared())) {
            return statistics(spec, training, step)::solveAll;
        }
        step.run();
        NewtonSolver solver = new NewtonSolver(spec.fit(training.x()), training, loss);
        return penalty -> toModel(solver.solve(penalty, tolerance));
    }

    /** Fits the map and the weights for one penalty, by conjugate gradients where the automatic solver selects them. */
    static MultiRidgeModel fit(FeatureSpec spec, TrainingData data, Loss loss, double penalty, Runnable step) {
        step.run();
        FeatureMap map = spec.fit(data.x());
        Solver solver = Solver.automatic().listener(progress -> step.run());
        IterativeRidge iterative = new IterativeRidge(map, data.getRowCount(), data.getTargetCount());
        Optional<RidgeCoefficients> iterated =
                loss.equals(Loss.squared()) && iterative.isSelected(solver, penalty, false)
                        ? iterative.solve(Batches.of(data), penalty, Intercept.defaultFor(map.exactKernel()), solver)
                        : Optional.empty();
        return iterated.map(ModelFactories::toModel)
                .orElseGet(() -> createSolver(new FixedMapSpec(map), data, loss, NewtonSolver.DEFAULT_TOLERANCE, step)
                        .apply(penalty));
    }

    private static MultiRidgeModel toModel(RidgeCoefficients fit) {
        return MultiRidgeModel.of(
                fit.map(),
                fit.beta().toMatrix(),
                fit.intercepts().toMatrix().array(),
                fit.range(),
                Optional.of(fit.metadata()));
    }

    /** The kernel without approximation. What {@link KernelRidge} cannot fit takes every row as a landmark. */
    static Learner exact(Kernel kernel, TrainingData training, Loss loss, Runnable step) {
        if (training.isLabelled() || !loss.equals(Loss.squared())) {
            return ridge(Nystrom.of(kernel, Landmarks.given(training.x())).standardized(), training, loss, step);
        }
        double[] y = training.copyTargets(0, training.getRowCount()).array();
        double[] weights = training.copyWeights(0, training.getRowCount());
        return (penalty, x) -> {
            KernelRidge ridge = KernelRidge.of(kernel, penalty).standardized();
            return Matrix.wrap(ridge.fit(training.x(), y, weights).predict(x), x.rows(), 1);
        };
    }

    /** Fits the map on the rows, and sums them under it. */
    private static RidgeStatistics statistics(FeatureSpec spec, TrainingData data, Runnable step) {
        step.run();
        RidgeStatistics statistics = RidgeStatistics.over(spec.fit(data.x()), data.getTargetCount());
        for (int from = 0; from < data.getRowCount(); ) {
            step.run();
            int to = from + Math.min(BATCH, data.getRowCount() - from);
            statistics.add(data.x().rowRange(from, to), data.copyTargets(from, to), data.copyWeights(from, to));
            from = to;
        }
        return statistics;
    }
}
