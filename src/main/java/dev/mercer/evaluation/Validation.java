package dev.mercer.evaluation;

import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomStream;
import java.util.List;
import java.util.stream.IntStream;

/** How rows are divided into folds, each with rows to train on and other rows to validate on. Immutable. */
public final class Validation {
    /** A tuner holds an r × r matrix for each fold. */
    static final int MAX_FOLDS = 100;

    private enum Kind {
        LAST,
        WALK_FORWARD,
        SHUFFLED,
        STRATIFIED
    }

    private final Kind kind;
    private final double share;
    private final int folds;
    private final int gap;

    /** The rows of one fold, counted from 0 and ascending. Immutable. */
    public static final class Fold {
        private final int[] training;
        private final int[] validation;

        private Fold(IntStream training, IntStream validation) {
            this.training = training.toArray();
            this.validation = validation.toArray();
        }

        /** The rows to fit on. */
        public int[] training() {
            return training.clone();
        }

        /** The rows to score on. */
        public int[] validation() {
            return validation.clone();
        }
    }

    private Validation(Kind kind, double share, int folds, int gap) {
        this.kind = kind;
        this.share = share;
        this.folds = Checks.requireInRange("the number of folds", folds, isShuffled() ? 2 : 1, MAX_FOLDS);
        this.gap = gap;
    }

    /** The default for rows in time order: the last quarter validates what was fitted on the rest. */
    public static Validation lastQuarter() {
        return last(0.25);
    }

    /** The last ⌈share·n⌉ of n rows validate, for a share above 0 and below 1. */
    public static Validation last(double share) {
        return new Validation(Kind.LAST, Holdout.checkShare(share), 1, 0);
    }

    /**
     * Cuts rows in time order into k + 1 nearly equal blocks. Each block but the first validates what was fitted on all
     * the rows before it. k is from 1 to 100.
     */
    public static Validation walkForward(int k) {
        return new Validation(Kind.WALK_FORWARD, 0, k, 0);
    }

    /**
     * Deals the rows at random into k nearly equal parts, each of which validates what was fitted on the others. k is
     * from 2 to 100. For independent rows only: on rows in time order it lets a model see the future.
     */
    public static Validation shuffled(int k) {
        return new Validation(Kind.SHUFFLED, 0, k, 0);
    }

    /**
     * As {@link #shuffled}, with the same distribution of targets or classes in every part: each k consecutive rows, in
     * order of the target, go to different parts. {@link #fold} takes the rows to be in that order; a tuner sorts them.
     */
    public static Validation stratified(int k) {
        return new Validation(Kind.STRATIFIED, 0, k, 0);
    }

    /** Whether the folds are random, stratified or not, rather than in time order. */
    public boolean isShuffled() {
        return kind == Kind.SHUFFLED || isStratified();
    }

    /** Whether the folds are those of {@link #stratified}. */
    public boolean isStratified() {
        return kind == Kind.STRATIFIED;
    }

    /**
     * The same folds, without the given number of training rows just before the validation rows. Use it where a target
     * looks that many rows ahead. Shuffled folds have no order, and refuse it.
     */
    public Validation gap(int rows) {
        if (rows < 0) {
            throw new IllegalArgumentException("the gap is " + rows + " rows; give 0 or more");
        }
        if (isShuffled() && rows > 0) {
            throw new IllegalArgumentException("shuffled folds cannot keep a gap; use walk-forward folds");
        }
        return new Validation(kind, share, folds, rows);
    }

    /** The number of folds. */
    public int folds() {
        return folds;
    }

    /**
     * One fold of n rows, counted from 0. No fold in time order trains on more rows than the last.
     *
     * @param seed deals shuffled folds; the others ignore it
     * @throws IllegalArgumentException if the fold would have no rows to train on, or none to validate on
     */
    public Fold fold(int index, int n, long seed) {
        Checks.requireInRange("the fold index", index, 0, folds - 1);
        Checks.requirePositive("the number of rows", n);
        Fold fold =
                switch (kind) {
                    case LAST -> inOrder(Holdout.cut(share, n), n);
                    case WALK_FORWARD -> inOrder(boundary(index + 1, n), boundary(index + 2, n));
                    case SHUFFLED -> dealt(index, n, n, new RandomStream(seed));
                    case STRATIFIED -> dealt(index, n, folds, new RandomStream(seed));
                };
        if (fold.training.length == 0 || fold.validation.length == 0) {
            throw new IllegalArgumentException("validating on " + this + " of " + n + " rows leaves none to "
                    + (fold.training.length == 0 ? "train" : "validate") + " on; give more rows");
        }
        return fold;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Validation that && parts().equals(that.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    @Override
    public String toString() {
        String cut =
                switch (kind) {
                    case LAST -> "the last " + (share == 0.25 ? "quarter" : share);
                    case WALK_FORWARD -> folds + " walk-forward folds";
                    case SHUFFLED -> folds + " shuffled folds";
                    case STRATIFIED -> folds + " stratified shuffled folds";
                };
        return gap == 0 ? cut : cut + " (gap " + gap + ")";
    }

    private List<Object> parts() {
        return List.of(kind, share, folds, gap);
    }

    private int boundary(int block, int n) {
        return (int) ((long) n * block / (folds + 1));
    }

    private Fold inOrder(int from, int to) {
        return new Fold(IntStream.range(0, from - gap), IntStream.range(from, to));
    }

    /** The parts 0, 1, …, k − 1, 0, 1, … in the order of a Fisher–Yates shuffle of each block of rows. */
    private Fold dealt(int index, int n, int blockSize, RandomStream random) {
        int[] part = new int[n];
        for (int i = 0; i < n; i++) {
            int other = i - i % blockSize + random.below(i % blockSize + 1);
            part[i] = part[other];
            part[other] = i % folds;
        }
        return new Fold(
                IntStream.range(0, n).filter(i -> part[i] != index),
                IntStream.range(0, n).filter(i -> part[i] == index));
    }
}
