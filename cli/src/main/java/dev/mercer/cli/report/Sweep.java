package dev.mercer.cli.report;

import dev.mercer.cli.data.RowSampler;
import dev.mercer.cli.model.Method;
import dev.mercer.cli.model.MethodResult;
import dev.mercer.cli.model.Task;
import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.Holdout;
import dev.mercer.evaluation.KernelError;
import dev.mercer.evaluation.Spread;
import dev.mercer.evaluation.Tuner;
import dev.mercer.features.Fitted;
import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One tuned method, fitted again at several sizes.
 *
 * @param steps from the smallest size to the largest
 */
record Sweep(Method method, List<Step> steps) {
    static final int MAX_FEATURES = 1024;
    static final int REFINEMENT_STEPS = 1000;

    private static final int KERNEL_ROWS = 500;
    private static final int SIZE_COUNT = 6;
    private static final int MIN_FEATURES = 4;

    /** Each refined size costs a search, so only every second size is refined, from a quarter of the largest down. */
    private static final int[] REFINED_HALVINGS = {2, 4, 6};

    /** The models of one size, one for each seed. A refined sweep does not measure the kernel error. */
    record Step(int features, Optional<Spread> kernelError, Spread loss, double predictionNanos) {}

    /** A classifier's fit is iterative, and costs several times a regression's. */
    static int getSeedCount(Task task) {
        return task == Task.REGRESSION ? 5 : 2;
    }

    /** Fits a plain map at each size and seed, with its length scales and penalty held. */
    static Sweep measurePlain(Method method, Findings findings, Holdout sample, ToDoubleFunction<Fitted> latency) {
        Task task = findings.getTask();
        Choice tuned = findings.choices().get(method);
        Matrix kernelRows = RowSampler.sampleRows(sample.heldOutRows(), KERNEL_ROWS);
        List<Step> steps = new ArrayList<>();
        for (int features : selectSizes(tuned.features(), IntStream.range(0, SIZE_COUNT))) {
            List<Fitted> models = IntStream.range(0, getSeedCount(task))
                    .mapToObj(
                            i -> task.fitModel(resizeChoice(tuned, features, i).ridge(), sample))
                    .toList();
            steps.add(new Step(
                    features,
                    Optional.of(computeSpread(
                            models,
                            model -> KernelError.of(task.getMap(model), kernelRows)
                                    .frobenius())),
                    computeSpread(models, model -> task.computeLoss(model, sample)),
                    latency.applyAsDouble(models.get(0))));
        }
        return new Sweep(method, steps);
    }

    /**
     * Refines a map of each smaller size. The largest is the comparison's own model, unless that was fitted or scored on
     * more rows than the sample has.
     */
    static Sweep measureRefined(Findings findings, Holdout sample, boolean sampled, ToDoubleFunction<Fitted> latency) {
        Task task = findings.getTask();
        Choice tuned = findings.choices().get(Method.REFINED);
        IntStream halvings =
                IntStream.concat(IntStream.of(REFINED_HALVINGS), sampled ? IntStream.of(0) : IntStream.empty());
        List<Step> steps = new ArrayList<>();
        for (int features : selectSizes(tuned.features(), halvings)) {
            Tuner tuner = Tuner.of(features)
                    .kernel(tuned.family())
                    .seed(tuned.seed())
                    .validation(findings.validation())
                    .refinementSteps(REFINEMENT_STEPS)
                    .reportSeeds(1)
                    .exactRows(0)
                    .kernelOnly();
            task.tuneModel(tuner, sample)
                    .findRefinedChoice()
                    .map(choice -> task.fitModel(choice.ridge(), sample))
                    .ifPresent(model -> steps.add(new Step(
                            features,
                            Optional.empty(),
                            Spread.of(task.computeLoss(model, sample)),
                            latency.applyAsDouble(model))));
        }
        if (!sampled) {
            MethodResult result = findings.getResult(Method.REFINED);
            steps.add(new Step(tuned.features(), Optional.empty(), Spread.of(result.loss()), result.predictionNanos()));
        }
        return new Sweep(Method.REFINED, steps);
    }

    /** Returns the largest size halved by each count, ascending, without the sizes that halving makes too small. */
    static List<Integer> selectSizes(int features, IntStream halvings) {
        int largest = Math.min(features, MAX_FEATURES);
        return halvings.map(count -> largest >> count)
                .filter(size -> size == largest || size >= MIN_FEATURES)
                .sorted()
                .boxed()
                .toList();
    }

    /** Returns the plain choice with at most {@link #MAX_FEATURES} of these features, and a later seed. */
    static Choice resizeChoice(Choice tuned, int features, int seedOffset) {
        return new Choice(
                tuned.family(),
                tuned.lengthScales(),
                tuned.map(),
                Math.min(features, MAX_FEATURES),
                tuned.normalization(),
                tuned.penalty(),
                tuned.seed() + seedOffset,
                tuned.model(),
                tuned.constantColumns(),
                tuned.loss(),
                Optional.empty());
    }

    private static Spread computeSpread(List<Fitted> models, ToDoubleFunction<Fitted> metric) {
        return Spread.of(models.stream().mapToDouble(metric).toArray());
    }
}
