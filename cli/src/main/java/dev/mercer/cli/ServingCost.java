package dev.mercer.cli;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.FourierMap;
import dev.mercer.features.Predictor;
import dev.mercer.features.RefinedMap;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.time.Duration;

/** What a {@link Predictor} or a logistic {@link RidgeClassifier} costs to serve, in time and in memory. */
final class ServingCost {
    /** Vector code runs far slower until the JIT has compiled it, which takes some tenths of a second. */
    private static final Duration DEFAULT_DURATION = Duration.ofMillis(500);

    private static final int CALL_COUNT = 256;

    private ServingCost() {}

    /** Returns the nanoseconds for one row: the mean over the fastest run of calls, which is a warm one. */
    static double measureLatency(Fitted model, Matrix x) {
        return measureLatency(model, x, DEFAULT_DURATION);
    }

    /** As {@link #measureLatency(Fitted, Matrix)}, measuring for {@code duration}. */
    static double measureLatency(Fitted model, Matrix x, Duration duration) {
        double[][] rows = new double[CALL_COUNT][];
        for (int i = 0; i < CALL_COUNT; i++) {
            rows[i] = x.row(i % x.rows());
        }
        Runnable calls = createCalls(model, rows);
        long fastest = Long.MAX_VALUE;
        long first = System.nanoTime();
        for (long start = first; start - first < duration.toNanos(); start = System.nanoTime()) {
            calls.run();
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return (double) fastest / CALL_COUNT;
    }

    /** Returns the size of the intercepts, the weights, and the landmarks, frequencies, knots or training rows. */
    static long countBytes(Fitted model) {
        if (model instanceof RidgeClassifier classifier) {
            return Double.BYTES
                    * countCoefficients(
                            classifier.scores().map(), classifier.scores().outputs());
        }
        if (model instanceof RidgeModel ridge) {
            return Double.BYTES * countCoefficients(ridge.map(), 1);
        }
        return Double.BYTES * (1 + ((Predictor) model).weights().length * (1L + model.inputs()));
    }

    private static long countCoefficients(FeatureMap map, long outputCount) {
        if (map instanceof RefinedMap refined) {
            // A knot has a position, an embedding, and for each output the additive features times their weights.
            long knotCount = refined.piecewiseLinear().values().rows();
            return countCoefficients(refined.nystrom(), outputCount)
                    + knotCount * (1 + refined.nystrom().inputs() + outputCount);
        }
        long pointCount =
                map instanceof FourierMap fourier ? (map.outputs() + fourier.phases().length) / 2 : map.outputs();
        return outputCount * (1 + map.outputs()) + pointCount * map.inputs();
    }

    /** Storing the results keeps the JIT from dropping the calls. */
    private static Runnable createCalls(Fitted model, double[][] rows) {
        if (model instanceof RidgeClassifier classifier) {
            double[] probabilities = new double[classifier.classes().length];
            return () -> {
                for (double[] row : rows) {
                    classifier.predictProbabilities(row, probabilities);
                }
            };
        }
        Predictor predictor = (Predictor) model;
        double[] predictions = new double[rows.length];
        return () -> {
            for (int i = 0; i < rows.length; i++) {
                predictions[i] = predictor.predict(rows[i]);
            }
        };
    }
}
