package dev.mercer.model;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.features.Fitted;
import dev.mercer.features.Workspace;
import dev.mercer.internal.Checks;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;
import dev.mercer.pipeline.WarmUp;
import java.util.Arrays;

/**
 * A fitted classifier, from {@link Ridge#fitClassifier}: it gives the class with the highest score, the first on a tie.
 * Under the logistic loss it also gives probabilities, the softmax of the scores. Immutable and thread-safe.
 *
 * <pre>{@code
 * RidgeClassifier classifier = Ridge.of(features, 0.1).loss(Loss.logistic()).fitClassifier(x, labels);
 * double[] probabilities = new double[classifier.classes().length];
 * classifier.predictProbabilities(x.row(0), probabilities);
 * }</pre>
 */
public final class RidgeClassifier implements Fitted {
    private final MultiRidgeModel scores;
    private final int[] classes;
    private final Loss loss;

    private RidgeClassifier(MultiRidgeModel scores, int[] classes, Loss loss) {
        Checks.requireSize("classes", classes.length, scores.outputs(), "values");
        Messages.checkAscending(classes);
        this.scores = scores;
        this.classes = classes;
        this.loss = Messages.checkLoss(loss);
    }

    /** The squared-loss classifier with these parts: a label for each of the model's targets, ascending. */
    public static RidgeClassifier of(MultiRidgeModel scores, int[] classes) {
        return of(scores, classes, Loss.squared());
    }

    /**
     * Creates a classifier from its parts.
     *
     * @param scores a model with one output for each class
     * @param classes the label of each output, ascending
     * @param loss the loss under which the scores were fitted: {@link Loss#squared()} or {@link Loss#logistic()}
     * @return the classifier
     * @throws IllegalArgumentException if an argument violates these constraints
     */
    public static RidgeClassifier of(MultiRidgeModel scores, int[] classes, Loss loss) {
        return new RidgeClassifier(scores, classes.clone(), loss);
    }

    @Override
    public int inputs() {
        return scores.inputs();
    }

    /** The label for one row. Once warm it allocates nothing and takes no lock. */
    public int predict(double[] row) {
        return classes[scores.indexOfLargest(row)];
    }

    /** As {@link #predict(double[])}, in the caller's own scratch memory. */
    public int predict(double[] row, Workspace workspace) {
        return classes[scores.indexOfLargest(row, workspace)];
    }

    /** Scratch memory for one thread's single rows. */
    public Workspace newWorkspace() {
        return scores.newWorkspace();
    }

    /** The label for each row of x. */
    public int[] predict(Matrix x) {
        return toLabels(scores.indexOfLargest(x));
    }

    /**
     * Computes the class probabilities of one row. Once warm it allocates nothing and takes no lock.
     *
     * @param row {@link #inputs()} finite values, in raw units
     * @param out one value to overwrite for each class, in the order of {@link #classes()}; not {@code row} itself
     * @throws IllegalArgumentException if an argument violates these constraints
     * @throws IllegalStateException unless the loss is {@link Loss#logistic()}
     */
    public void predictProbabilities(double[] row, double[] out) {
        checkLogistic();
        scores.predict(row, out);
        applySoftmax(out, 0);
    }

    /** As {@link #predictProbabilities(double[], double[])}, in the caller's own scratch memory. */
    public void predictProbabilities(double[] row, double[] out, Workspace workspace) {
        checkLogistic();
        scores.predict(row, out, workspace);
        applySoftmax(out, 0);
    }

    /**
     * Computes the class probabilities of a batch. Each row's are bit-identical to those of that row alone.
     *
     * @param x n × {@link #inputs()} finite values in raw units, with n ≥ 1
     * @return a new matrix of n rows, with a column for each class in the order of {@link #classes()}
     * @throws IllegalArgumentException if {@code x} is empty, or has another width or a non-finite value
     * @throws IllegalStateException unless the loss is {@link Loss#logistic()}
     */
    public Matrix predictProbabilities(Matrix x) {
        checkLogistic();
        return applySoftmax(scores.predict(x));
    }

    /** As {@link #predict(double[])}, for float32 input: see {@link #usesFloat32()}. */
    public int predict(float[] row) {
        return classes[scores.indexOfLargest(row)];
    }

    /** As {@link #predict(double[], Workspace)}, for float32 input: see {@link #usesFloat32()}. */
    public int predict(float[] row, Workspace workspace) {
        return classes[scores.indexOfLargest(row, workspace)];
    }

    /** As {@link #predict(Matrix)}, for float32 input: see {@link #usesFloat32()}. */
    public int[] predict(FloatMatrix x) {
        return toLabels(scores.indexOfLargest(x));
    }

    /** As {@link #predictProbabilities(double[], double[])}, for float32 input: see {@link #usesFloat32()}. */
    public void predictProbabilities(float[] row, double[] out) {
        checkLogistic();
        scores.predict(row, out);
        applySoftmax(out, 0);
    }

    /** As {@link #predictProbabilities(double[], double[], Workspace)}, for float32 input: see {@link #usesFloat32()}. */
    public void predictProbabilities(float[] row, double[] out, Workspace workspace) {
        checkLogistic();
        scores.predict(row, out, workspace);
        applySoftmax(out, 0);
    }

    /** As {@link #predictProbabilities(Matrix)}, for float32 input: see {@link #usesFloat32()}. */
    public Matrix predictProbabilities(FloatMatrix x) {
        checkLogistic();
        return applySoftmax(scores.predict(x));
    }

    /** As {@link dev.mercer.features.MultiPredictor#usesFloat32()}, for the scores. */
    public boolean usesFloat32() {
        return scores.usesFloat32();
    }

    /** As {@link dev.mercer.features.Predictor#warmUp()}. */
    public void warmUp() {
        scores.warmUp();
        if (loss.kind() == Loss.Kind.LOGISTIC) {
            // The softmax can use a SIMD routine that the scores do not.
            double[] row = scores.range().lowest();
            double[] highest = scores.range().highest();
            Arrays.setAll(row, j -> Math.max(row[j], Math.min(highest[j], 0)));
            double[] out = new double[classes.length];
            Workspace workspace = newWorkspace();
            WarmUp.run(random -> row, input -> {
                predictProbabilities(input, out);
                predictProbabilities(input, out, workspace);
            });
        }
    }

    /** The loss under which the scores were fitted: {@link Loss#squared()} or {@link Loss#logistic()}. */
    public Loss loss() {
        return loss;
    }

    /** The labels, ascending. */
    public int[] classes() {
        return classes.clone();
    }

    /**
     * The model of each class's score. Under the logistic loss the scores are log probabilities, up to a constant in each
     * row. Under the squared loss each aims at 1 on its own rows and −1 on the rest.
     */
    public MultiRidgeModel scores() {
        return scores;
    }

    @Override
    public String toString() {
        return Messages.describe(this);
    }

    private void checkLogistic() {
        if (loss.kind() != Loss.Kind.LOGISTIC) {
            throw Messages.createNoProbabilitiesException();
        }
    }

    private int[] toLabels(int[] indices) {
        return Arrays.stream(indices).map(index -> classes[index]).toArray();
    }

    private Matrix applySoftmax(Matrix values) {
        for (int i = 0; i < values.rows(); i++) {
            applySoftmax(values.array(), values.offset() + i * classes.length);
        }
        return values;
    }

    /** pₖ = exp(fₖ − max f)/Σ exp(f − max f), in place. */
    private void applySoftmax(double[] values, int offset) {
        int end = offset + classes.length;
        double maximum = values[offset + DoubleArrays.argmax(values, offset, classes.length)];
        OPS.expNegativeAbs(classes.length, -maximum, values, offset);
        double sum = 0;
        for (int k = offset; k < end; k++) {
            sum += values[k];
        }
        for (int k = offset; k < end; k++) {
            values[k] /= sum;
        }
    }

    /** Keeps unused strings out of the class of {@code predict}: see {@code features.RowExecutor}. */
    private static final class Messages {
        static void checkAscending(int[] classes) {
            for (int t = 1; t < classes.length; t++) {
                if (classes[t] <= classes[t - 1]) {
                    throw new IllegalArgumentException(
                            "class " + classes[t] + " follows " + classes[t - 1] + "; list each once, ascending");
                }
            }
        }

        static Loss checkLoss(Loss loss) {
            if (loss.kind() != Loss.Kind.SQUARED && loss.kind() != Loss.Kind.LOGISTIC) {
                throw new IllegalArgumentException(
                        "the loss is " + loss + "; a classifier needs Loss.squared() or Loss.logistic()");
            }
            return loss;
        }

        static IllegalStateException createNoProbabilitiesException() {
            return new IllegalStateException("the classifier was fitted with the squared loss, whose scores are not"
                    + " probabilities; fit it with Loss.logistic()");
        }

        static String describe(RidgeClassifier classifier) {
            String name = classifier.loss.kind() == Loss.Kind.LOGISTIC ? "logistic" : "ridge";
            return name + " classifier of " + classifier.classes.length + " classes on a " + classifier.scores.map();
        }
    }
}
