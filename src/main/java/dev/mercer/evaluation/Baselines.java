package dev.mercer.evaluation;

import dev.mercer.evaluation.tuning.FoldEvaluator;
import dev.mercer.evaluation.tuning.LinearFeatures;
import dev.mercer.internal.Checks;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import dev.mercer.model.statistics.TrainingData;
import java.util.Optional;

/**
 * The models to judge a map against: the linear one, which it should beat, and the exact one, which it approximates.
 * Both standardize, and choose their penalty as a {@link Tuner} does, by its default validation or a given one.
 */
public final class Baselines {
    private Baselines() {}

    /** Linear ridge regression with a free intercept and the best penalty, ready to fit. */
    public static Ridge linear(Matrix x, double[] y) {
        return tuneLinear(createFolds(x, y, Optional.empty()));
    }

    /** As {@link #linear(Matrix, double[])}, with the penalty chosen on these folds. */
    public static Ridge linear(Matrix x, double[] y, Validation validation) {
        return tuneLinear(createFolds(x, y, Optional.of(validation)));
    }

    /** Linear logistic regression, with the penalty of the lowest log loss on these folds, for {@link Ridge#fitClassifier}. */
    public static Ridge linear(Matrix x, int[] labels, Validation validation) {
        TrainingData data = TrainingData.ofLabels(x, labels);
        return tuneLinear(new FoldEvaluator(data, Loss.logistic(), Optional.of(validation), 1, 0, () -> {}))
                .loss(Loss.logistic());
    }

    /**
     * A penalty for standardized {@link KernelRidge} that a factor of √10 either way does not improve on. Each one tried
     * costs a fit in O(n³), so the search starts from a guess, such as the penalty tuned for a map of the same kernel.
     */
    public static double exactPenalty(Kernel kernel, double guess, Matrix x, double[] y) {
        return tuneExact(kernel, guess, createFolds(x, y, Optional.empty()));
    }

    /** As {@link #exactPenalty(Kernel, double, Matrix, double[])}, on these folds. */
    public static double exactPenalty(Kernel kernel, double guess, Matrix x, double[] y, Validation validation) {
        return tuneExact(kernel, guess, createFolds(x, y, Optional.of(validation)));
    }

    private static Ridge tuneLinear(FoldEvaluator folds) {
        return Ridge.of(new LinearFeatures(), folds.linear().penalty());
    }

    private static double tuneExact(Kernel kernel, double guess, FoldEvaluator folds) {
        Checks.positive("the guess at the penalty", guess);
        return folds.exact(fold -> kernel, guess).penalty();
    }

    private static FoldEvaluator createFolds(Matrix x, double[] y, Optional<Validation> validation) {
        return new FoldEvaluator(TrainingData.of(x, y), Loss.squared(), validation, 1, 0, () -> {});
    }
}
