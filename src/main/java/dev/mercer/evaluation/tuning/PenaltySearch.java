package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.refinement.ColumnMoments;
import dev.mercer.evaluation.refinement.TargetOutliers;
import dev.mercer.evaluation.tuning.FoldEvaluator.Scored;
import dev.mercer.model.Loss;
import dev.mercer.model.statistics.TrainingData;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;

/**
 * The grid of penalties, and the search along it.
 *
 * <p>Penalties are the powers of √10 from about 1e-10·W to 10W, where W is the training weight. As k(x, x) = 1, the
 * diagonal of ZᵀZ is at most W: the least still lifts every pivot clear of rounding, and the greatest leaves little but the
 * intercept. λ stands for the ratio of noise to signal, so it carries over from a sample to all rows.
 */
final class PenaltySearch {
    private static final int GRID_STEPS = 22;

    /** Keeps every penalty a normal double, whatever the weights. */
    private static final int MAX_INDEX = 590;

    /** An iterative solve is costly, so the search goes on only while a step lowers the error by this fraction. */
    private static final double MIN_ITERATIVE_GAIN = 1e-3;

    /** It also stops unless this many steps of the same gain would reach the best candidate so far. */
    private static final int MAX_CATCH_UP_STEPS = 4;

    /** Logits are larger than targets of ±1, so their weights need a smaller penalty. */
    private static final double LOGISTIC_FACTOR = 0.1;

    /** With a threshold below this many standard deviations of the targets, the Huber loss counts as linear. */
    private static final double MIN_QUADRATIC_THRESHOLD = 1e-3;

    private final Loss loss;
    private final boolean isDirect;
    private final boolean isLabelled;
    private final double meanWeight;

    /** The factor by which the grid differs from that of the squared loss. */
    private final double unit;

    private final int highestIndex;

    PenaltySearch(TrainingData training, Loss loss) {
        this.loss = loss;
        this.isDirect = loss.equals(Loss.squared());
        this.isLabelled = training.isLabelled();
        this.meanWeight = training.getTotalWeight() / training.getRowCount();
        this.unit = computeUnit(training, loss);
        this.highestIndex = Math.max(-MAX_INDEX, Math.min(MAX_INDEX, findIndex(10 * unit * training.getTotalWeight())));
    }

    double getLowest() {
        return getPenalty(highestIndex - GRID_STEPS);
    }

    double getHighest() {
        return getPenalty(highestIndex);
    }

    /** Converts a penalty that suits the squared loss into a guess for this loss. */
    double convertGuess(double squaredLossPenalty) {
        return (loss.kind() == Loss.Kind.LOGISTIC ? LOGISTIC_FACTOR : unit) * squaredLossPenalty;
    }

    /** Finds a local minimum near the guess. An error rate moves in steps, so its search passes over one failure. */
    Scored searchNear(DoubleFunction<Score> score, double guess, double errorToBeat) {
        return search(score, guess, isDirect && isLabelled ? 2 : 1, errorToBeat);
    }

    /** Tries every penalty if the solver is direct, and otherwise searches near the mean weight. */
    Scored searchWithoutGuess(DoubleFunction<Score> score) {
        return isDirect
                ? search(score, getHighest(), GRID_STEPS, Double.POSITIVE_INFINITY)
                : searchNear(score, convertGuess(meanWeight), Double.POSITIVE_INFINITY);
    }

    private Scored search(DoubleFunction<Score> score, double guess, int maxFailures, double errorToBeat) {
        int lowestIndex = highestIndex - GRID_STEPS;
        int start = Math.max(lowestIndex, Math.min(highestIndex, findIndex(guess)));
        IntFunction<Scored> attempt = index -> new Scored(getPenalty(index), score.apply(getPenalty(index)));
        return new DiscreteLineSearch(lowestIndex, highestIndex, 1, maxFailures)
                .findMinimum(
                        start,
                        attempt.apply(start),
                        (index, best) -> attempt.apply(index),
                        (next, best) -> improves(next.score(), best.score(), errorToBeat));
    }

    private boolean improves(Score next, Score best, double errorToBeat) {
        if (isDirect) {
            return next.beats(best);
        }
        double gain = best.error() - next.error();
        return gain > MIN_ITERATIVE_GAIN * best.error() && MAX_CATCH_UP_STEPS * gain > next.error() - errorToBeat;
    }

    /** A loss that is linear in the targets, with the slope 2s, needs s/σ times the penalty of the squared loss. */
    private static double computeUnit(TrainingData training, Loss loss) {
        if (loss.kind() != Loss.Kind.QUANTILE && loss.kind() != Loss.Kind.HUBER) {
            return 1;
        }
        double deviation = ColumnMoments.of(
                        TargetOutliers.remove(training, loss).y().column(0))
                .deviation();
        if (loss.kind() == Loss.Kind.QUANTILE) {
            return 1 / deviation;
        }
        double relativeThreshold = loss.parameter() / deviation;
        return relativeThreshold < MIN_QUADRATIC_THRESHOLD ? relativeThreshold : 1;
    }

    private static int findIndex(double penalty) {
        return (int) Math.rint(2 * StrictMath.log10(penalty));
    }

    /** 10^(index/2). Dividing gives the nearest double, which {@code pow} misses for some negative powers of ten. */
    private static double getPenalty(int index) {
        double power = StrictMath.pow(10, Math.abs(index) / 2.0);
        return index < 0 ? 1 / power : power;
    }
}
