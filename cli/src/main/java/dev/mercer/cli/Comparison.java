package dev.mercer.cli;

import dev.mercer.cli.data.Examples;
import dev.mercer.cli.model.Method;
import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import dev.mercer.cli.model.TunedModel;
import dev.mercer.cli.output.Progress;
import dev.mercer.evaluation.Baselines;
import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.KernelError;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.evaluation.Tuner;
import dev.mercer.evaluation.Validation;
import dev.mercer.features.Fitted;
import dev.mercer.kernel.Kernel;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * The methods side by side, each tuned and fitted on 80% of the rows and scored on the rest.
 *
 * @param choices the tuned settings of each method that has a map
 * @param preferredMethod the refined or the plain Nyström method, whichever validated better
 * @param validation the folds of the searches, within the training rows
 * @param exactObstacle why exact kernel ridge is not among the results of a regression, if it is not
 */
record Comparison(
        ComparisonSplit rows,
        List<MethodResult> results,
        Map<Method, Choice> choices,
        Method preferredMethod,
        Validation validation,
        Optional<String> exactObstacle) {
    /** The three searches, the scores, and the exact kernel. */
    private static final int STAGE_COUNT = 5;

    static Comparison of(ComparisonSplit rows, ComparisonOptions options) {
        try (Progress progress = Progress.stages("comparing", STAGE_COUNT)) {
            return of(rows, options, progress);
        }
    }

    private static Comparison of(ComparisonSplit rows, ComparisonOptions options, Progress progress) {
        Task task = Task.of(rows.data().schema());
        Holdout split = rows.holdout();
        int trainingRowCount = split.trainingRows().rows();
        Tuner tuner = createTuner(rows.data(), options);
        TunedModel preferred = task.tuneModel(tuner, split);
        progress.reach(1);
        Map<Method, Choice> choices = new EnumMap<>(Method.class);
        preferred.findRefinedChoice().ifPresent(choice -> choices.put(Method.REFINED, choice));
        choices.put(Method.NYSTROM, choosePlainMap(preferred, tuner, task, split));
        progress.reach(2);
        Tuner fourierTuner = tuner.map(MapKind.FOURIER).kernel(KernelFamily.GAUSSIAN);
        choices.put(Method.FOURIER, task.tuneModel(fourierTuner, split).report().choice());
        progress.reach(3);

        Validation validation = preferred.report().validation();
        List<MethodResult> results = new ArrayList<>();
        results.add(evaluateRidge(Method.LINEAR, List.of(), task.tuneLinearModel(split, validation), task, split));
        choices.forEach((method, choice) -> results.add(evaluateRidge(
                method, method == Method.REFINED ? List.of() : choice.lengthScales(), choice.ridge(), task, split)));
        progress.reach(4);
        Optional<String> obstacle = Optional.empty();
        if (task == Task.REGRESSION) {
            obstacle = obstacleToExact(
                    trainingRowCount, options.exactRows, Runtime.getRuntime().maxMemory());
            if (obstacle.isEmpty()) {
                results.add(evaluateExact(choices.get(Method.NYSTROM), split, validation));
            }
        }
        Method preferredMethod = preferred.isRefined() ? Method.REFINED : Method.NYSTROM;
        return new Comparison(rows, List.copyOf(results), choices, preferredMethod, validation, obstacle);
    }

    Task getTask() {
        return Task.of(rows.data().schema());
    }

    static Optional<String> obstacleToExact(int rows, int maxRows, long heapBytes) {
        // K and its factor, and half as much again for the collector.
        double gibibytes = 3.0 * Double.BYTES * rows * rows / (1L << 30);
        String reason;
        if (rows > KernelRidge.MAX_ROWS) {
            reason = String.format(Locale.ROOT, "it takes at most %,d training rows", KernelRidge.MAX_ROWS);
        } else if (rows > maxRows) {
            reason = "its time grows as the cube of the rows; --exact-rows " + rows + " runs it";
        } else if (gibibytes * (1L << 30) > heapBytes) {
            reason = "it needs more memory; JAVA_OPTS=-Xmx" + (int) Math.ceil(gibibytes + 0.5) + "g runs it";
        } else {
            return Optional.empty();
        }
        return Optional.of(reason);
    }

    private static Tuner createTuner(Examples data, ComparisonOptions options) {
        Tuner tuner = Tuner.of(options.features)
                .seed(options.seed)
                .reportSeeds(1)
                .exactRows(0)
                .kernelOnly();
        return data.validation().map(tuner::validation).orElse(tuner);
    }

    /** A tuner that prefers refinement may skip the search of plain length scales, but its trials rank the kernels. */
    private static Choice choosePlainMap(TunedModel preferred, Tuner tuner, Task task, Holdout split) {
        if (!preferred.isRefined()) {
            return preferred.report().choice();
        }
        Tuner plain = tuner.refinementSteps(0);
        Tuner narrowed = preferred
                .findBestTrial(false)
                .map(trial -> plain.kernel(trial.family()))
                .orElse(plain);
        return task.tuneModel(narrowed, split).report().choice();
    }

    private static MethodResult evaluateRidge(
            Method method, List<Double> lengthScales, Ridge ridge, Task task, Holdout split) {
        return evaluateMethod(method, lengthScales, ridge.penalty(), () -> task.fitModel(ridge, split), task, split);
    }

    /** The kernel that the plain Nyström map approximates, with a penalty of its own. */
    private static MethodResult evaluateExact(Choice nystrom, Holdout split, Validation validation) {
        Kernel kernel = nystrom.kernel();
        double[] y = split.trainingTargets();
        double penalty = Baselines.exactPenalty(kernel, nystrom.penalty(), split.trainingRows(), y, validation);
        KernelRidge ridge = KernelRidge.of(kernel, penalty).standardized();
        Supplier<Fitted> fit = () -> ridge.fit(split.trainingRows(), y);
        return evaluateMethod(Method.EXACT, nystrom.lengthScales(), penalty, fit, Task.REGRESSION, split);
    }

    private static MethodResult evaluateMethod(
            Method method, List<Double> lengthScales, double penalty, Supplier<Fitted> fit, Task task, Holdout split) {
        long start = System.nanoTime();
        Fitted model = fit.get();
        Duration fitTime = Duration.ofNanos(System.nanoTime() - start);
        OptionalDouble kernelError =
                switch (method) {
                    case LINEAR, REFINED -> OptionalDouble.empty();
                    case EXACT -> OptionalDouble.of(0);
                    case NYSTROM, FOURIER ->
                        OptionalDouble.of(KernelError.of(task.getMap(model), split.heldOutRows())
                                .frobenius());
                };
        return new MethodResult(
                method,
                model,
                method == Method.EXACT
                        ? split.trainingRows().rows()
                        : task.getMap(model).outputs(),
                lengthScales,
                penalty,
                task.computeLoss(model, split),
                model instanceof RidgeClassifier classifier
                        ? OptionalDouble.of(split.errorRate(classifier))
                        : OptionalDouble.empty(),
                kernelError,
                fitTime,
                ServingCost.measureLatency(model, split.heldOutRows()),
                ServingCost.countBytes(model));
    }
}
