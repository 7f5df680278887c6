package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.Choice;
import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.evaluation.TuningReport.Edge;
import dev.mercer.evaluation.TuningReport.Trial;
import dev.mercer.features.Normalization;
import dev.mercer.model.Loss;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** Finds the candidate that validates best: first the refinement, kernel, map and scales, then the normalization, then r. */
final class Search {
    /** In octaves. Scales stop at the ends of their own range before this ladder does. */
    private static final DiscreteLineSearch SCALES =
            new DiscreteLineSearch(-LengthScales.RADIUS, LengthScales.RADIUS, 2, 1);
    /** The share of the error that half an octave must promise, to be worth a fit. */
    private static final double WORTH_A_FIT = 0.01;
    /** Errors that differ by less than this share are as good as tied. */
    private static final double TIE = 0.005;

    /** The fraction of the error that a search of length scales is not expected to gain. */
    private static final double CLEAR_GAIN = 0.025;

    /** Divided by the root of the validation row count, this is about the standard error of a difference in relative error. */
    private static final double SELECTION_MARGIN = 0.4;

    /** The first penalty tried on a refined map, for weights of mean 1. */
    private static final double REFINED_PENALTY = 0.1;

    private final FoldEvaluator folds;
    private final TunerOptions settings;
    private final FoldRefiner refinements;
    private final List<Trial> trials = new ArrayList<>();

    /** A candidate at its best penalty. */
    record Outcome(Candidate candidate, double penalty, Score score) {
        boolean beats(Outcome other) {
            return score.beats(other.score);
        }

        /** Whether this error is lower than the other by more than this fraction of it. */
        boolean beatsBy(double margin, Outcome other) {
            return score.error() < (1 - margin) * other.score.error();
        }

        /** The better of the two; this one on a tie. */
        Outcome or(Outcome other) {
            return other.beats(this) ? other : this;
        }
    }

    Search(FoldEvaluator folds, TunerOptions settings) {
        this.folds = folds;
        this.settings = settings;
        this.refinements = new FoldRefiner(folds, settings.refinementSteps);
    }

    /** Returns a plain candidate of each family and kind of map, with the scales that each fold learnt. */
    List<Candidate> createCandidates(Map<KernelFamily, List<LengthScales>> learnt) {
        List<Candidate> candidates = new ArrayList<>();
        for (KernelFamily family : settings.families) {
            for (MapKind map : settings.maps) {
                candidates.add(new Candidate(
                        family,
                        learnt.get(family),
                        settings.perColumn,
                        0,
                        map,
                        settings.features,
                        settings.normalizations.get(0),
                        Optional.empty()));
            }
        }
        return candidates;
    }

    /**
     * Refines the first candidate that can be refined, if any. If that overfits early, a second refinement keeps the
     * columns close to linear.
     */
    Optional<Outcome> refineFirst(List<Candidate> candidates) {
        return candidates.stream().filter(refinements::canRefine).findFirst().map(start -> {
            Outcome flexible = refine(start, true);
            boolean overfitsEarly =
                    flexible.candidate.refinement().orElseThrow().overfitsEarly();
            return overfitsEarly ? refine(start, false).or(flexible) : flexible;
        });
    }

    /**
     * Scores the plain candidates, and searches on from them unless the refined one is clearly better. The refined map is
     * kept if it beats the first plain one by a margin that stands for chance, and the best plain one, which is the least of
     * many errors, does not beat it by as much.
     */
    Outcome run(List<Candidate> candidates, Optional<Outcome> refined) {
        double margin = SELECTION_MARGIN / Math.sqrt(folds.validationRows());
        // A refined map goes on to learn from all rows, so on a small sample of them any significant gain decides.
        double clearGain = folds.isHeavilySampled() ? 0 : CLEAR_GAIN;
        Predicate<Outcome> isClearlyWorse =
                start -> refined.filter(outcome -> outcome.beatsBy(margin + clearGain, start))
                        .isPresent();
        List<Outcome> starts = new ArrayList<>(List.of(attempt(candidates.get(0))));
        // Newton solves for the other kernels would take a fifth of a large classifier's tuning time.
        if (folds.getLoss().equals(Loss.squared()) || !isClearlyWorse.test(starts.get(0))) {
            candidates.stream().skip(1).map(this::attempt).forEachOrdered(starts::add);
        }
        boolean isDecided = starts.stream().allMatch(isClearlyWorse);
        Outcome plain = starts.stream()
                .map(start -> isDecided ? start : searchScales(start))
                .reduce(Outcome::or)
                .orElseThrow();
        Outcome best = bestNormalization(
                refined.filter(outcome -> outcome.beatsBy(margin, starts.get(0)) && !plain.beatsBy(margin, outcome))
                        .orElse(plain));
        return settings.tolerance.isPresent()
                ? fewestFeatures(best, candidates, settings.tolerance.getAsDouble())
                : best;
    }

    /** Returns the error of the outcome's settings under another seed. */
    double computeError(Outcome outcome, long seed) {
        Candidate candidate = outcome.candidate
                .refinement()
                .map(refined -> refinements.refine(outcome.candidate, refined.transformsColumns(), seed))
                .orElse(outcome.candidate);
        return folds.ridgeAt(
                        fold -> candidate
                                .on(fold, outcome.penalty, seed, folds.getLoss())
                                .spec(),
                        outcome.penalty)
                .error();
    }

    List<Trial> trials() {
        return trials;
    }

    /** The outcome's settings on the last fold, which has seen the most. */
    Choice choice(Outcome outcome) {
        return outcome.candidate.on(folds.last(), outcome.penalty, settings.seed, folds.getLoss());
    }

    /** The values of the choice that lie at an end of what could have been tried. */
    List<Edge> edges(Choice choice) {
        List<Edge> edges = new ArrayList<>();
        boolean shared = choice.sharesLengthScale();
        int scaleCount = choice.refinedMap().isPresent()
                ? 0
                : shared ? 1 : choice.lengthScales().size();
        for (int j = 0; j < scaleCount; j++) {
            double scale = choice.lengthScales().get(j);
            if (scale == LengthScales.SHORTEST || scale == LengthScales.LONGEST) {
                OptionalInt column = shared ? OptionalInt.empty() : OptionalInt.of(j);
                edges.add(new Edge(Edge.Setting.LENGTH_SCALE, column, scale == LengthScales.LONGEST));
            }
        }
        addEdge(
                edges,
                Edge.Setting.PENALTY,
                choice.penalty(),
                folds.getPenalties().getLowest(),
                folds.getPenalties().getHighest());
        if (settings.tolerance.isPresent()) {
            addEdge(edges, Edge.Setting.FEATURE_COUNT, choice.features(), 1, settings.features);
        }
        if (choice.map() == MapKind.NYSTROM) {
            DoubleSummaryStatistics range = settings.normalizations.stream()
                    .filter(other -> other.method() == choice.normalization().method())
                    .mapToDouble(Normalization::parameter)
                    .summaryStatistics();
            addEdge(
                    edges,
                    Edge.Setting.NORMALIZATION,
                    choice.normalization().parameter(),
                    range.getMin(),
                    range.getMax());
        }
        return edges;
    }

    private static void addEdge(List<Edge> edges, Edge.Setting setting, double value, double lowest, double highest) {
        if (lowest < highest && (value == lowest || value == highest)) {
            edges.add(new Edge(setting, OptionalInt.empty(), value == highest));
        }
    }

    /** Walks from the better of the shared scale and those of each column. Few rows cannot support the walk. */
    private Outcome searchScales(Outcome first) {
        Outcome start =
                settings.perColumn ? attempt(first.candidate.withSharedScale()).or(first) : first;
        return folds.hasFewRows() ? start : bestScales(start);
    }

    /**
     * Shorter scales come first, and win a near tie: the map has more features than the likelihood had, and the refit
     * will have more rows than the fold, so both can resolve more.
     */
    private Outcome bestScales(Outcome start) {
        Map<Integer, Outcome> tried = new HashMap<>(Map.of(start.candidate.index(), start));
        Outcome best = SCALES.findMinimum(
                start.candidate.index(),
                start,
                (index, soFar) ->
                        tried.computeIfAbsent(index, k -> attempt(start.candidate.withIndex(k), soFar.penalty)),
                Outcome::beats);
        int index = best.candidate.index();
        Outcome shorter = tried.getOrDefault(index - SCALES.stride(), best);
        Outcome longer = tried.getOrDefault(index + SCALES.stride(), best);
        double error = best.score.error();
        double a = shorter.score.error() - error;
        double b = longer.score.error() - error;
        // A parabola that rises by a and b to either side dips (a − b)²/8(a + b) below its middle, towards the lesser.
        if (a + b > 0 && (a - b) / (a + b) * (a - b) / 8 > WORTH_A_FIT * error) {
            return best.or(attempt(best.candidate.withIndex(a < b ? index - 1 : index + 1), best.penalty));
        }
        return a > 0 && a < TIE * error ? shorter : best;
    }

    private Outcome bestNormalization(Outcome first) {
        Outcome best = first;
        if (first.candidate.map() == MapKind.NYSTROM) {
            for (Normalization other : settings.normalizations.subList(1, settings.normalizations.size())) {
                best = best.or(attempt(first.candidate.withNormalization(other), first.penalty));
            }
        }
        return best;
    }

    /** Each count gets a refinement of its own, or failing that a search of its own for longer scales. */
    private Outcome fewestFeatures(Outcome full, List<Candidate> candidates, double tolerance) {
        Outcome kept = full;
        double least = full.score.error();
        while (kept.candidate.features() > 1) {
            int count = kept.candidate.features() / 2;
            double limit = (1 + tolerance) * least;
            Outcome previous = kept;
            Outcome next = refineFirst(candidates.stream()
                            .map(start -> start.withFeatures(count))
                            .toList())
                    .filter(refined -> refined.score.error() <= limit)
                    .orElseGet(() -> bestScales(attempt(previous.candidate.withFeatures(count), previous.penalty)));
            if (next.score.error() > limit) {
                break;
            }
            kept = next;
            least = Math.min(least, next.score.error());
        }
        return kept;
    }

    private Outcome refine(Candidate start, boolean transformsColumns) {
        double guess = folds.getPenalties()
                .convertGuess(REFINED_PENALTY * start.learnt().get(folds.last()).meanWeight());
        return attempt(refinements.refine(start, transformsColumns, settings.seed), guess);
    }

    /** Starts from the likeliest penalty. */
    private Outcome attempt(Candidate candidate) {
        return attempt(
                candidate,
                folds.getPenalties()
                        .convertGuess(candidate.learnt().get(folds.last()).penalty(candidate.perColumn())));
    }

    private Outcome attempt(Candidate candidate, double guess) {
        // A smaller map need not beat a larger one.
        double errorToBeat = trials.stream()
                .filter(trial -> trial.choice().features() == candidate.features() && !folds.hasFewRows())
                .mapToDouble(Trial::error)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
        FoldEvaluator.Scored best = folds.ridge(
                fold -> candidate
                        .on(fold, guess, settings.seed, folds.getLoss())
                        .spec(),
                guess,
                errorToBeat);
        Outcome outcome = new Outcome(candidate, best.penalty(), best.score());
        trials.add(new Trial(choice(outcome), best.score().error()));
        return outcome;
    }
}
