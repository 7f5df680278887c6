package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.RowSample;
import dev.mercer.features.spi.ValidatedRows;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.loss.NewtonSolver;
import dev.mercer.model.ridge.FixedMapSpec;
import dev.mercer.model.ridge.PolynomialRankCheck;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.TrainingData;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Ridge regression on explicit features. Immutable.
 *
 * <p>It minimizes Σ wᵢ(yᵢ − b − z(xᵢ)·β)² + λ‖β‖². That is a sum, not a mean, so λ is scikit-learn's {@code alpha}. The
 * result equals {@link KernelRidge} with the kernel z(x)·z(y). The direct {@link Solver} takes O(nr²) time and O(r²) memory: Z is never
 * held, unless n is below r, where it takes O(n²r) time and O(nr) memory instead. A penalty of 0 on singular features
 * gives the solution of least norm. {@link #loss} replaces the squared loss, for probabilities, quantiles or robustness.
 *
 * <pre>{@code
 * FeatureSpec features = Nystrom.of(Kernel.gaussian(2.0), 512).standardized();
 * RidgeModel model = Ridge.of(features, 0.1).fit(x, y);
 * double prediction = model.predict(x.row(0));
 * }</pre>
 *
 * <p>If its thread is interrupted, a fit throws a {@link java.util.concurrent.CancellationException} and leaves the
 * interrupt flag set.
 */
public final class Ridge {
    private final FeatureSpec features;
    private final double penalty;
    private final Optional<Intercept> intercept;
    private final Supplier<RowSample> emptySample;
    private final Loss loss;
    private final Solver solver;

    private Ridge(
            FeatureSpec features,
            double penalty,
            Optional<Intercept> intercept,
            Supplier<RowSample> emptySample,
            Loss loss,
            Solver solver) {
        this.features = features;
        this.penalty = Checks.nonNegative("the penalty", penalty);
        this.intercept = intercept;
        this.emptySample = emptySample;
        this.loss = loss;
        this.solver = solver;
    }

    /**
     * Creates a regression that fits the features on the training rows, and then the weights.
     *
     * @param spec the features to fit
     * @param penalty λ, finite and at least 0
     * @return a spec with the default intercept
     * @throws IllegalArgumentException if {@code penalty} is negative or not finite
     */
    public static Ridge of(FeatureSpec spec, double penalty) {
        return new Ridge(
                Objects.requireNonNull(spec, "spec"),
                penalty,
                Optional.empty(),
                () -> RowSample.of(RowSample.DEFAULT_CAPACITY, 0),
                Loss.squared(),
                Solver.automatic());
    }

    /**
     * Creates a regression that fits only the weights, under a map that is already fitted.
     *
     * @param map the features, at most 32,768 unless they outnumber the rows
     * @param penalty λ, finite and at least 0
     * @return a spec with the default intercept
     * @throws IllegalArgumentException if {@code penalty} is negative or not finite
     */
    public static Ridge of(FeatureMap map, double penalty) {
        return of(new FixedMapSpec(Objects.requireNonNull(map, "map")), penalty);
    }

    /**
     * Sets how the intercept b is fitted.
     *
     * @param intercept replaces {@link Intercept#defaultFor the kernel's default}
     * @return a copy of this spec with that intercept
     */
    public Ridge intercept(Intercept intercept) {
        return new Ridge(features, penalty, Optional.of(intercept), emptySample, loss, solver);
    }

    /**
     * Sets the loss. Any but the squared loss is minimized by Newton's method, which needs the rows in memory, and throws
     * an {@link ArithmeticException} if it does not converge. The intercept is then free, unless it is {@link
     * Intercept#NONE}; a fit rejects {@link Intercept#MEAN}.
     *
     * @param loss {@link Loss#logistic()} for {@code fitClassifier}, a Huber or quantile loss for {@code fit}, or the
     *     default, {@link Loss#squared()}, for either
     * @return a copy of this spec with that loss
     */
    public Ridge loss(Loss loss) {
        return new Ridge(features, penalty, intercept, emptySample, Objects.requireNonNull(loss, "loss"), solver);
    }

    /**
     * Sets the solver of the squared loss.
     *
     * @param solver the default is {@link Solver#automatic()}
     * @return a copy of this spec with that solver
     */
    public Ridge solver(Solver solver) {
        return new Ridge(features, penalty, intercept, emptySample, loss, Objects.requireNonNull(solver, "solver"));
    }

    /**
     * Sets the {@link RowSample} from which {@link #fit(BatchSource)} chooses landmarks.
     *
     * @param capacity the number of rows, at least 1 and preferably several times the number of landmarks; the default
     *     is 32,768
     * @param seed the seed of the sample; the default is 0
     * @return a copy of this spec with that sample
     * @throws IllegalArgumentException if {@code capacity} is below 1
     */
    public Ridge sample(int capacity, long seed) {
        Checks.requirePositive("the sample's capacity", capacity);
        return new Ridge(features, penalty, intercept, () -> RowSample.of(capacity, seed), loss, solver);
    }

    /** Returns the penalty λ. */
    public double penalty() {
        return penalty;
    }

    /**
     * Fits one target, with a weight of 1 on every row.
     *
     * @param x n × d training rows, all finite, with n ≥ 1
     * @param y n finite targets
     * @return the fitted model
     * @throws IllegalArgumentException if an argument violates these constraints, x does not suit the features, or the
     *     fit would exceed the heap
     */
    public RidgeModel fit(Matrix x, double[] y) {
        return RidgeModel.from(solve(TrainingData.of(x, y), false));
    }

    /**
     * Fits one target on weighted rows. Rows of weight 0 are removed first. A weight of 2 counts as the row twice in the
     * loss, and once in fitting the map.
     *
     * @param x n × d training rows, all finite, with n ≥ 1
     * @param y n finite targets
     * @param weights n finite weights, each at least 0 and not all 0
     * @return the fitted model
     * @throws IllegalArgumentException if an argument violates these constraints, x does not suit the features, or the
     *     fit would exceed the heap
     */
    public RidgeModel fit(Matrix x, double[] y, double[] weights) {
        return RidgeModel.from(solve(TrainingData.of(x, y).withWeights(weights), false));
    }

    /**
     * Fits one target from batches, in memory that does not depend on their number. A first pass gives a spec the summary
     * of every column and a {@link #sample}; a second accumulates the statistics. A fitted map needs only the second.
     * Conjugate gradients, if the {@link #solver} selects them, make one more pass for each iteration.
     *
     * @param source the batches, which must hold the same rows on every replay
     * @return the fitted model
     * @throws IllegalArgumentException if a batch is invalid, the source gives no rows or other rows on replay, or
     *     the loss is not the squared loss
     * @throws java.io.UncheckedIOException if the source cannot be read
     */
    public RidgeModel fit(BatchSource source) {
        SourceReader reader = readSource(source);
        return RidgeModel.from(createSquaredLossFit(reader.getMap()).solve(reader));
    }

    /**
     * Fits the features and accumulates the statistics from batches, without solving: for a path of penalties, or to add
     * later rows to.
     *
     * @param source the batches, which must hold the same rows on every replay
     * @return the mutable statistics of all rows
     * @throws IllegalArgumentException if a batch is invalid, the source gives no rows or other rows on replay, or
     *     the loss is not the squared loss
     * @throws java.io.UncheckedIOException if the source cannot be read
     */
    public RidgeStatistics statistics(BatchSource source) {
        SourceReader reader = readSource(source);
        return DeferredStatistics.collectRows(reader.getMap(), reader).getStatistics();
    }

    /**
     * Fits several targets on one map, for little more than the cost of one.
     *
     * @param x n × d training rows, all finite, with n ≥ 1
     * @param y n × t finite targets, with t from 1 to 4,096
     * @return a model with an output for each column of y
     * @throws IllegalArgumentException if an argument violates these constraints, x does not suit the features, or the
     *     fit would exceed the heap
     */
    public MultiRidgeModel fit(Matrix x, Matrix y) {
        return MultiRidgeModel.from(solve(TrainingData.of(x, y), false));
    }

    /**
     * Fits several targets on one map and weighted rows. Rows of weight 0 are removed first.
     *
     * @param x n × d training rows, all finite, with n ≥ 1
     * @param y n × t finite targets, with t from 1 to 4,096
     * @param weights n finite weights, each at least 0 and not all 0
     * @return a model with an output for each column of y
     * @throws IllegalArgumentException if an argument violates these constraints, x does not suit the features, or the
     *     fit would exceed the heap
     */
    public MultiRidgeModel fit(Matrix x, Matrix y, double[] weights) {
        return MultiRidgeModel.from(solve(TrainingData.of(x, y).withWeights(weights), false));
    }

    /**
     * Fits a classifier. Under {@link Loss#logistic()} it gives probabilities. Under the squared loss, each distinct label
     * gets a target that is 1 on its own rows and −1 on the others.
     *
     * @param x n × d training rows, all finite, with n ≥ 1
     * @param labels n labels of any value, with at most 4,096 distinct ones
     * @return the fitted classifier
     * @throws IllegalArgumentException if an argument violates these constraints, x does not suit the features, or the
     *     fit would exceed the heap
     */
    public RidgeClassifier fitClassifier(Matrix x, int[] labels) {
        return fitClassifier(TrainingData.ofLabels(x, labels), false);
    }

    /**
     * Fits a classifier on weighted rows. A label whose rows all have weight 0 is not a class.
     *
     * @param x n × d training rows, all finite, with n ≥ 1
     * @param labels n labels of any value, with at most 4,096 distinct ones
     * @param weights n finite weights, each at least 0 and not all 0
     * @return the fitted classifier
     * @throws IllegalArgumentException if an argument violates these constraints, x does not suit the features, or the
     *     fit would exceed the heap
     */
    public RidgeClassifier fitClassifier(Matrix x, int[] labels, double[] weights) {
        return fitClassifier(TrainingData.ofLabels(x, labels).withWeights(weights), false);
    }

    /**
     * Fits one target on float32 rows. The predictions are within 1e-3 of the target's standard deviation of those from
     * {@link #fit(Matrix, double[])}. Under the squared loss and a large Fourier map the products run in float32, if the
     * penalty is large enough to bound their error. Any other fit runs in double.
     *
     * @param x n × d training rows, all finite, with n ≥ 1
     * @param y n finite targets
     * @return the fitted model
     * @throws IllegalArgumentException in the cases of {@link #fit(Matrix, double[])}
     */
    public RidgeModel fit(FloatMatrix x, double[] y) {
        return RidgeModel.from(solve(TrainingData.of(Matrix.of(x), y), true));
    }

    /** As {@link #fit(Matrix, double[], double[])}, in float32 where that is faster and accurate enough. */
    public RidgeModel fit(FloatMatrix x, double[] y, double[] weights) {
        return RidgeModel.from(solve(TrainingData.of(Matrix.of(x), y).withWeights(weights), true));
    }

    /** As {@link #fit(Matrix, Matrix)}, in float32 where that is faster and accurate enough. */
    public MultiRidgeModel fit(FloatMatrix x, Matrix y) {
        return MultiRidgeModel.from(solve(TrainingData.of(Matrix.of(x), y), true));
    }

    /** As {@link #fit(Matrix, Matrix, double[])}, in float32 where that is faster and accurate enough. */
    public MultiRidgeModel fit(FloatMatrix x, Matrix y, double[] weights) {
        return MultiRidgeModel.from(solve(TrainingData.of(Matrix.of(x), y).withWeights(weights), true));
    }

    /** As {@link #fitClassifier(Matrix, int[])}, in float32 where that is faster and accurate enough. */
    public RidgeClassifier fitClassifier(FloatMatrix x, int[] labels) {
        return fitClassifier(TrainingData.ofLabels(Matrix.of(x), labels), true);
    }

    /** As {@link #fitClassifier(Matrix, int[], double[])}, in float32 where that is faster and accurate enough. */
    public RidgeClassifier fitClassifier(FloatMatrix x, int[] labels, double[] weights) {
        return fitClassifier(TrainingData.ofLabels(Matrix.of(x), labels).withWeights(weights), true);
    }

    private RidgeClassifier fitClassifier(TrainingData labelled, boolean float32) {
        TrainingData.checkTargetCount(labelled.getTargetCount());
        return RidgeClassifier.of(MultiRidgeModel.from(solve(labelled, float32)), labelled.getClasses(), loss);
    }

    private SourceReader readSource(BatchSource source) {
        if (loss.kind() != Loss.Kind.SQUARED) {
            throw new IllegalArgumentException("the loss is " + loss
                    + ", but a BatchSource is reduced to statistics, which determine only Loss.squared();"
                    + " pass the rows as a Matrix");
        }
        return new SourceReader(source, features, emptySample.get());
    }

    private RidgeCoefficients solve(TrainingData data, boolean float32) {
        if (loss.kind() == Loss.Kind.SQUARED) {
            return createSquaredLossFit(fitMap(data)).solve(data, float32);
        }
        data.getTotalWeight(); // Throws if no rows remain, in which case there are no labels either.
        NewtonSolver.checkLoss(loss, data.isLabelled());
        Intercept mode = intercept.orElse(Intercept.FITTED);
        if (mode == Intercept.MEAN) {
            throw new IllegalArgumentException("the intercept is MEAN, which applies only to the squared loss; with "
                    + loss + " use Intercept.FITTED or Intercept.NONE");
        }
        FeatureMap map = fitMap(data);
        PolynomialRankCheck.checkRange(map, data.getSummary().range(), mode);
        return new NewtonSolver(map, data, loss, mode == Intercept.FITTED)
                .solve(penalty, NewtonSolver.DEFAULT_TOLERANCE);
    }

    private FeatureMap fitMap(TrainingData data) {
        return ValidatedRows.runWith(data.x(), () -> features.fit(data.x(), data.getSummary()));
    }

    private SquaredLossFit createSquaredLossFit(FeatureMap map) {
        return new SquaredLossFit(map, penalty, intercept.orElse(Intercept.defaultFor(map.exactKernel())), solver);
    }
}
