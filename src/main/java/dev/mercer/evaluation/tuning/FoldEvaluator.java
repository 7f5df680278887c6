package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.Validation;
import dev.mercer.evaluation.refinement.Refiner;
import dev.mercer.evaluation.refinement.TargetOutliers;
import dev.mercer.evaluation.tuning.ModelFactories.Learner;
import dev.mercer.features.FeatureSpec;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.statistics.TrainingData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Fits models on the training rows of each fold and scores them on its validation rows. The latter affect only a
 * {@link Score}, and the step at which a refinement stops.
 */
public final class FoldEvaluator {
    /** Each side of a fold is sampled down to this many rows, or to {@link #ROWS_PER_FEATURE}·r if that is more. */
    private static final int SAMPLE = 1 << 15;

    private static final int ROWS_PER_FEATURE = 16;

    private final TrainingData data;
    private final Loss loss;

    /** Rows are listed, and copied only while in use, so that many folds hold no more of them than one. */
    private final List<int[]> training = new ArrayList<>();

    private final List<int[]> validation = new ArrayList<>();
    private final List<int[]> classes = new ArrayList<>();
    private final Splitter splitter;
    private final Validation scheme;
    /** On few rows: for each setting scored since {@link #drainRowScores}, its score on each validation row. */
    private final List<List<Score>> rowScores = new ArrayList<>();

    private final Runnable step;
    private final PenaltySearch penalties;

    /** A penalty, and its score over all folds. */
    public record Scored(double penalty, Score score) {}

    /** Divides the rows, by a validation chosen from them if none is given. {@code step} is run before each piece of work. */
    public FoldEvaluator(
            TrainingData data, Loss loss, Optional<Validation> requested, int featureCount, long seed, Runnable step) {
        this.data = data;
        this.loss = loss;
        this.step = step;
        int most = Math.max(SAMPLE, ROWS_PER_FEATURE * featureCount);
        RandomStream random = new RandomStream(seed).split();
        this.splitter = new Splitter(data);
        this.scheme = requested.orElseGet(splitter::chooseValidation);
        for (int f = 0; f < scheme.folds(); f++) {
            Splitter.Split fold = splitter.split(scheme, f, seed);
            training.add(sample(fold.training(), most, random));
            validation.add(removeOutliers(sample(fold.validation(), most, random)));
            classes.add(training(f).getClasses());
        }
        this.penalties = new PenaltySearch(training(last()), loss);
    }

    /** Under the Huber loss, outliers would add a constant to every score, and hide the relative differences among them. */
    private int[] removeOutliers(int[] rows) {
        if (loss.kind() != Loss.Kind.HUBER) {
            return rows;
        }
        return Arrays.stream(TargetOutliers.findInliers(data.selectRows(rows)))
                .map(i -> rows[i])
                .toArray();
    }

    /** At most so many of the ascending rows, drawn uniformly and still ascending. */
    static int[] sample(int[] rows, int most, RandomStream random) {
        if (rows.length <= most) {
            return rows;
        }
        return Arrays.stream(random.sample(rows.length, most))
                .map(i -> rows[i])
                .sorted()
                .toArray();
    }

    /** The index of the last fold. */
    int last() {
        return training.size() - 1;
    }

    /** A copy of the fold's training rows. */
    TrainingData training(int fold) {
        return data.selectRows(training.get(fold));
    }

    /**
     * The training rows for the likelihood of a model on r features. Where it could fit their noise, it would take copies
     * as evidence of zero noise, so they are removed. Elsewhere they act as weights, as they do in the fit.
     */
    TrainingData selectLikelihoodRows(int fold, int r) {
        int[] distinct = splitter.removeCopies(training.get(fold));
        boolean removesCopies = distinct.length > 0 && LengthScales.canFitNoise(r, distinct.length);
        return TargetOutliers.remove(removesCopies ? data.selectRows(distinct) : training(fold), loss);
    }

    Loss getLoss() {
        return loss;
    }

    PenaltySearch getPenalties() {
        return penalties;
    }

    /** Runs a refiner of the fold's training rows, which its validation rows stop. Returns whether it overfits early. */
    boolean train(Refiner refiner, int fold, int maxSteps) {
        return refiner.train(data.selectRows(validation.get(fold)), maxSteps, step);
    }

    Validation getValidation() {
        return scheme;
    }

    Splitter getSplitter() {
        return splitter;
    }

    /** Whether the last fold's training sample holds under a quarter of the rows. */
    boolean isHeavilySampled() {
        return trainingRows(last()) >= SAMPLE && data.getRowCount() / 4 > trainingRows(last());
    }

    boolean hasFewRows() {
        return splitter.hasFewRows();
    }

    /** Returns the row scores recorded since the last call, and clears them. */
    List<List<Score>> drainRowScores() {
        List<List<Score>> drained = List.copyOf(rowScores);
        rowScores.clear();
        return drained;
    }

    int trainingRows(int fold) {
        return training.get(fold).length;
    }

    int mostTrainingRows() {
        return training.stream().mapToInt(rows -> rows.length).max().orElseThrow();
    }

    int validationRows() {
        return validation.stream().mapToInt(rows -> rows.length).sum();
    }

    /** Ridge regression on each fold's spec, at the best penalty near the guess. {@code errorToBeat} may be infinite. */
    Scored ridge(IntFunction<FeatureSpec> spec, double guess, double errorToBeat) {
        IntFunction<Learner> learners = onEachFold(f -> ModelFactories.ridge(spec.apply(f), training(f), loss, step));
        return penalties.searchNear(penalty -> score(learners, penalty), guess, errorToBeat);
    }

    /** Ridge regression on each fold's spec, at this very penalty. */
    Score ridgeAt(IntFunction<FeatureSpec> spec, double penalty) {
        return score(f -> ModelFactories.ridge(spec.apply(f), training(f), loss, step), penalty);
    }

    /** Returns the loss for the refit: this one, or a quantile at the level that {@link QuantileCalibration} finds. */
    Loss calibrateLoss(IntFunction<FeatureSpec> spec, double penalty) {
        if (loss.kind() != Loss.Kind.QUANTILE) {
            return loss;
        }
        QuantileCalibration calibration = new QuantileCalibration();
        for (int f = 0; f <= last(); f++) {
            TrainingData rows = training(f);
            TrainingData heldOut = data.selectRows(validation.get(f));
            Learner learner = ModelFactories.ridge(spec.apply(f), rows, loss, step);
            calibration.addFold(
                    rows, learner.predict(penalty, rows.x()), heldOut, learner.predict(penalty, heldOut.x()));
        }
        return calibration.calibrate(loss);
    }

    /**
     * The mean, or the commonest class. Leaving out one row of balanced classes always makes its class the rarest, for
     * an error rate of 1, so there the commonest class is that of all rows.
     */
    Score mean() {
        if (data.isLabelled()
                && loss.equals(Loss.squared())
                && scheme.isShuffled()
                && validationRows() == scheme.folds()) {
            return score(f -> ModelFactories.mean(data, loss), 0, f -> data.getClasses());
        }
        return score(f -> ModelFactories.mean(training(f), loss), penalties.getHighest());
    }

    /** Linear ridge regression, at its best penalty. */
    public Scored linear() {
        IntFunction<Learner> learners =
                onEachFold(f -> ModelFactories.ridge(new LinearFeatures(), training(f), loss, step));
        return penalties.searchWithoutGuess(penalty -> score(learners, penalty));
    }

    /** Each fold's kernel without approximation, at the best penalty near the guess. */
    public Scored exact(IntFunction<Kernel> kernel, double guess) {
        IntFunction<Learner> learners = onEachFold(f -> ModelFactories.exact(kernel.apply(f), training(f), loss, step));
        return penalties.searchNear(penalty -> score(learners, penalty), guess, Double.POSITIVE_INFINITY);
    }

    private IntFunction<Learner> onEachFold(IntFunction<Learner> fit) {
        return IntStream.rangeClosed(0, last()).mapToObj(fit).toList()::get;
    }

    private Score score(IntFunction<Learner> learners, double penalty) {
        return score(learners, penalty, classes::get);
    }

    private Score score(IntFunction<Learner> learners, double penalty, IntFunction<int[]> knownClasses) {
        List<Score> scores = new ArrayList<>();
        for (int f = 0; f <= last(); f++) {
            step.run();
            TrainingData rows = data.selectRows(validation.get(f));
            Matrix predictions = learners.apply(f).predict(penalty, rows.x());
            if (hasFewRows()) {
                for (int i = 0; i < rows.getRowCount(); i++) {
                    scores.add(Score.of(rows.selectRows(i), predictions.selectRows(i), knownClasses.apply(f), loss));
                }
            } else {
                scores.add(Score.of(rows, predictions, knownClasses.apply(f), loss));
            }
        }
        if (hasFewRows()) {
            rowScores.add(scores);
        }
        return scores.stream().reduce(Score::plus).orElseThrow();
    }
}
