package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.MapKind;
import dev.mercer.evaluation.refinement.Refiner;
import dev.mercer.features.RefinedMap;
import dev.mercer.model.statistics.TrainingData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Refines a candidate on the training rows of each fold, for at most {@code maxSteps} steps. */
record FoldRefiner(FoldEvaluator folds, int maxSteps) {
    /** The rows of the smallest fold that is worth a gradient step. */
    private static final int MIN_TRAINING_ROWS = 16;

    /** Whether the candidate's map and kernel can be refined, and each fold has something to learn. */
    boolean canRefine(Candidate candidate) {
        return maxSteps > 0
                && !folds.hasFewRows()
                && candidate.map() == MapKind.NYSTROM
                && Refiner.supports(candidate.family())
                && IntStream.rangeClosed(0, folds.last()).allMatch(fold -> canLearn(folds.training(fold)));
    }

    Candidate refine(Candidate start, boolean transformsColumns, long seed) {
        Refiner.Options options =
                new Refiner.Options(start.family(), start.features(), folds.getLoss(), transformsColumns, seed);
        List<RefinedMap> maps = new ArrayList<>();
        for (int fold = 0; ; fold++) {
            TrainingData training = folds.training(fold);
            List<Double> relativeScales = start.getLengthScales(fold);
            double[] rawScales = training.getSummary().scaling().deviations();
            Arrays.setAll(rawScales, j -> rawScales[j] * relativeScales.get(j));
            Refiner refiner = new Refiner(options, training, rawScales);
            boolean overfitsEarly = folds.train(refiner, fold, maxSteps);
            maps.add(refiner.createMap(training, start.normalization()));
            if (fold == folds.last()) {
                return start.withRefinement(new Refinement(maps, refiner, transformsColumns, overfitsEarly));
            }
        }
    }

    private static boolean canLearn(TrainingData training) {
        return training.getRowCount() >= MIN_TRAINING_ROWS
                && ConstantColumns.find(training.getSummary()).size()
                        < training.x().columns()
                && Arrays.stream(training.y().column(0))
                        .anyMatch(y -> y != training.y().get(0, 0));
    }
}
