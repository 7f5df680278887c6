package dev.mercer.evaluation;

import dev.mercer.evaluation.tuning.TunerOptions;
import dev.mercer.evaluation.tuning.TuningRun;
import dev.mercer.features.Normalization;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.statistics.MomentAccumulator;
import dev.mercer.model.statistics.TrainingData;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/**
 * Chooses a map and a penalty λ for {@link Ridge}, and refines the map where validation gains. Immutable.
 *
 * <pre>{@code
 * TuningResult result = Tuner.of(512).seed(1).fit(x, y);
 * double prediction = result.model().predict(x.row(0));
 * System.out.println(result.report());
 * }</pre>
 *
 * <ol>
 *   <li>The rows are divided by a {@link Validation}. By default they are taken as in time order, and the last quarter
 *       validates, unless they are few or sorted by the target. No row is validated against a copy of itself.
 *       Scaling, landmarks, weights and step 2 see a fold's training rows alone.
 *   <li>Gradient steps on a low-rank marginal likelihood learn a length scale for each column (automatic relevance
 *       determination: Rasmussen and Williams 2006, chapter 5), starting from the likeliest shared one.
 *   <li>From those scales, gradient steps on the loss move the landmarks and learn a piecewise-linear transform of the
 *       columns. That gives a {@link dev.mercer.features.RefinedMap}.
 *   <li>Unless the refined map is clearly better than the plain ones, their scales are halved or doubled for as long as
 *       the validation error falls. For every map, λ is moved by factors of √10 in the same way.
 *   <li>Below 100 distinct rows nothing is refined, the scales are not moved, and the linear model or the mean is chosen
 *       unless the kernel model is significantly better.
 *   <li>The choice is refitted on all the rows. It does not read the columns that are constant in them.
 * </ol>
 *
 * <p>The seed is never among the things chosen. The search looks at a bounded sample of each fold, so only the refit
 * grows with the rows. Each method that fits throws a {@link CancellationException} at its next step if the thread is
 * interrupted, and leaves the flag set. It throws an {@link IllegalArgumentException} if a value is not finite or a
 * fold has no rows.
 */
public final class Tuner {
    private static final int MAX_SEEDS = 1000;
    private static final int MAX_REFINEMENT_STEPS = 1_000_000;

    private final TunerOptions settings;

    private Tuner(TunerOptions settings) {
        this.settings = settings;
    }

    /**
     * Creates a tuner with the default options.
     *
     * @param r the number of features, from 1 to 32,768; a Nyström map has fewer if the rows offer fewer independent
     *     landmarks, and a refined map has up to r landmarks beside its additive features
     * @return the tuner
     * @throws IllegalArgumentException if r is out of range
     */
    public static Tuner of(int r) {
        return new Tuner(new TunerOptions(
                Checks.requireInRange("the number of features", r, 1, MomentAccumulator.MAX_FEATURES)));
    }

    /**
     * Sets the seed of the samples, landmarks and frequencies.
     *
     * @param seed any value; the default is 0
     * @return a copy of this tuner with that option
     */
    public Tuner seed(long seed) {
        return with(next -> next.seed = seed);
    }

    /**
     * Sets the folds, whatever the number and order of the rows.
     *
     * @param validation the folds; the default is {@link Validation#lastQuarter()}, or {@link Validation#stratified} folds
     *     for rows that are few or sorted by the target
     * @return a copy of this tuner with that option
     */
    public Tuner validation(Validation validation) {
        return with(next -> next.validation = Optional.of(Objects.requireNonNull(validation, "validation")));
    }

    /**
     * Sets the kernel families, of which the one that validates best is chosen.
     *
     * @param families one or more; the default is {@link KernelFamily#GAUSSIAN} and {@link KernelFamily#MATERN32}
     * @return a copy of this tuner with that option
     * @throws IllegalArgumentException if {@code families} is empty
     */
    public Tuner kernel(KernelFamily... families) {
        return with(next -> next.families = candidates("kernel families", List.of(families)));
    }

    /**
     * Sets the loss that the model minimizes, and by which candidates are compared.
     *
     * @param loss the default is {@link Loss#squared()} for {@code fit} and {@link Loss#logistic()} for {@code
     *     fitClassifier}. A classifier under the squared loss is tuned by its error rate
     * @return a copy of this tuner with that option
     */
    public Tuner loss(Loss loss) {
        return with(next -> next.loss = Optional.of(Objects.requireNonNull(loss, "loss")));
    }

    /**
     * Sets the maximum number of gradient steps that refine a Nyström map on each fold. Refinement stops sooner if the
     * validation loss stops falling, and the refit on all rows adds half as many steps.
     *
     * @param count from 0, which keeps the plain map, to 1,000,000; the default is 2,000
     * @return a copy of this tuner with that option
     * @throws IllegalArgumentException if {@code count} is out of range
     */
    public Tuner refinementSteps(int count) {
        return with(next -> next.refinementSteps =
                Checks.requireInRange("the number of refinement steps", count, 0, MAX_REFINEMENT_STEPS));
    }

    /**
     * Sets the kinds of map, of which the one that validates best is chosen.
     *
     * @param kinds one or more; the default is {@link MapKind#NYSTROM}
     * @return a copy of this tuner with that option
     * @throws IllegalArgumentException if {@code kinds} is empty
     */
    public Tuner map(MapKind... kinds) {
        return with(next -> next.maps = candidates("kinds of map", List.of(kinds)));
    }

    /**
     * Sets the normalizations of a Nyström map, such as several truncations or values of η, of which the one that
     * validates best is chosen. Length scales are found under the first.
     *
     * @param normalizations one or more; the default is {@link Normalization#cholesky()}
     * @return a copy of this tuner with that option
     * @throws IllegalArgumentException if {@code normalizations} is empty
     */
    public Tuner normalization(Normalization... normalizations) {
        return with(next -> next.normalizations = candidates("normalizations", List.of(normalizations)));
    }

    /**
     * Enables the choice of the feature count: r is halved for as long as the validation error stays within 1 + tolerance
     * times the least found.
     *
     * @param tolerance finite and at least 0; 0.01 gives up 1% of accuracy for a smaller and faster model
     * @return a copy of this tuner with that option
     * @throws IllegalArgumentException if {@code tolerance} is negative or not finite
     */
    public Tuner fewerFeatures(double tolerance) {
        return with(next -> next.tolerance = OptionalDouble.of(Checks.nonNegative("the tolerance", tolerance)));
    }

    /**
     * Gives all columns one length scale, instead of learning one for each.
     *
     * @return a copy of this tuner with that option
     */
    public Tuner sharedLengthScale() {
        return with(next -> next.perColumn = false);
    }

    /**
     * Chooses the kernel model even where, on few rows, the linear model or the mean would be chosen.
     *
     * @return a copy of this tuner with that option
     */
    public Tuner kernelOnly() {
        return with(next -> next.kernelOnly = true);
    }

    /**
     * Sets the number of seeds that the report's spread covers. Each seed after the first costs a fit.
     *
     * @param seeds from 1 to 1,000; the default is 3, or 1 for a refined map, where each costs a refinement
     * @return a copy of this tuner with that option
     * @throws IllegalArgumentException if {@code seeds} is out of range
     */
    public Tuner reportSeeds(int seeds) {
        return with(next ->
                next.reportSeeds = OptionalInt.of(Checks.requireInRange("the number of seeds", seeds, 1, MAX_SEEDS)));
    }

    /**
     * Sets the maximum number of training rows in a fold for which the report scores the exact kernel, in O(n³) time.
     *
     * @param rows from 0, which omits that score, to {@link KernelRidge#MAX_ROWS}; the default is 2,000
     *     under the squared loss, and 500 under the others
     * @return a copy of this tuner with that option
     * @throws IllegalArgumentException if {@code rows} is out of range
     */
    public Tuner exactRows(int rows) {
        return with(next -> next.exactRows =
                OptionalInt.of(Checks.requireInRange("the exact kernel's row limit", rows, 0, KernelRidge.MAX_ROWS)));
    }

    /**
     * Sets a listener for progress.
     *
     * @param listener called at each step, on the thread that fits; an exception from it ends the fit
     * @return a copy of this tuner with that option
     */
    public Tuner listener(Consumer<? super TuningProgress> listener) {
        return with(next -> next.listener = Objects.requireNonNull(listener, "listener"));
    }

    /**
     * Searches by the {@link #loss}, RMSE by default, and fits the choice on all rows.
     *
     * @param x n × d training rows, all finite
     * @param y n finite targets
     * @return the model and the report of the search
     * @throws IllegalArgumentException if an argument violates these constraints, or a fold has no rows
     * @throws CancellationException if the thread is interrupted
     */
    public TuningResult fit(Matrix x, double[] y) {
        return regress(TrainingData.of(x, y));
    }

    /**
     * Searches by the weighted {@link #loss}, and fits the choice on all rows. Weights count in fitting and in scoring alike, and rows
     * of weight 0 are removed first.
     *
     * @param x n × d training rows, all finite
     * @param y n finite targets
     * @param weights n finite weights, each at least 0 and not all 0
     * @return the model and the report of the search
     * @throws IllegalArgumentException if an argument violates these constraints, or a fold has no rows
     * @throws CancellationException if the thread is interrupted
     */
    public TuningResult fit(Matrix x, double[] y, double[] weights) {
        return regress(TrainingData.of(x, y).withWeights(weights));
    }

    /**
     * Searches by the {@link #loss}, log loss by default, and fits the choice on all rows as
     * {@link Ridge#fitClassifier} does.
     *
     * @param x n × d training rows, all finite
     * @param labels n labels of any value, with at most 1,024 distinct ones
     * @return the classifier and the report of the search
     * @throws IllegalArgumentException if an argument violates these constraints, or a fold has no rows
     * @throws CancellationException if the thread is interrupted
     */
    public ClassifierTuningResult fitClassifier(Matrix x, int[] labels) {
        return classify(TrainingData.ofLabels(x, labels));
    }

    /**
     * Searches by the weighted {@link #loss}, and fits a classifier with the choice on all rows. Weights count in fitting and in
     * scoring alike, and rows of weight 0 are removed first.
     *
     * @param x n × d training rows, all finite
     * @param labels n labels of any value, with at most 1,024 distinct ones
     * @param weights n finite weights, each at least 0 and not all 0
     * @return the classifier and the report of the search
     * @throws IllegalArgumentException if an argument violates these constraints, or a fold has no rows
     * @throws CancellationException if the thread is interrupted
     */
    public ClassifierTuningResult fitClassifier(Matrix x, int[] labels, double[] weights) {
        return classify(TrainingData.ofLabels(x, labels).withWeights(weights));
    }

    private TuningResult regress(TrainingData data) {
        TuningRun.Result result = new TuningRun(data, settings).run();
        return new TuningResult(result.model().target(0), result.report());
    }

    private ClassifierTuningResult classify(TrainingData data) {
        TuningRun.Result result = new TuningRun(data, settings).run();
        Loss loss = result.report().choice().loss();
        return new ClassifierTuningResult(RidgeClassifier.of(result.model(), data.getClasses(), loss), result.report());
    }

    private Tuner with(Consumer<TunerOptions> change) {
        TunerOptions next = settings.copy();
        change.accept(next);
        return new Tuner(next);
    }

    private static <T> List<T> candidates(String name, List<T> given) {
        Checks.requirePositive("the number of " + name, given.size());
        return given.stream().distinct().toList();
    }
}
