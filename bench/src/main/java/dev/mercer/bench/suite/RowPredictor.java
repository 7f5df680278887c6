package dev.mercer.bench.suite;

import biz.k11i.xgboost.Predictor;
import biz.k11i.xgboost.util.FVec;
import dev.mercer.features.Fitted;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A model bound to test rows that are already in its input type, so that no conversion is timed. */
interface RowPredictor {
    /** Returns the target or the class probabilities of a row. The next call may overwrite the array. */
    double[] predictRow(int rowIndex);

    /** Binds a {@link RidgeClassifier} or a {@link RidgeModel}. */
    static RowPredictor ofMercer(Fitted model, double[][] rows) {
        if (model instanceof RidgeClassifier classifier) {
            double[] probabilities = new double[classifier.classes().length];
            classifier.warmUp();
            return rowIndex -> {
                classifier.predictProbabilities(rows[rowIndex], probabilities);
                return probabilities;
            };
        }
        RidgeModel regression = (RidgeModel) model;
        double[] output = new double[1];
        regression.warmUp();
        return rowIndex -> {
            output[0] = regression.predict(rows[rowIndex]);
            return output;
        };
    }

    /** Binds xgboost-predictor, with the model in {@code file}. */
    static RowPredictor ofXgboost(Path file, float[][] rows, int outputCount) throws IOException {
        Predictor predictor;
        try (InputStream input = new BufferedInputStream(Files.newInputStream(file))) {
            predictor = new Predictor(input);
        }
        FVec[] vectors = Arrays.stream(rows)
                .map(row -> FVec.Transformer.fromArray(row, false))
                .toArray(FVec[]::new);
        double[] output = new double[outputCount];
        return rowIndex -> {
            if (outputCount == 1) {
                output[0] = predictor.predictSingle(vectors[rowIndex]);
            } else {
                float[] probabilities = predictor.predict(vectors[rowIndex]);
                for (int k = 0; k < outputCount; k++) {
                    output[k] = probabilities[k];
                }
            }
            return output;
        };
    }
}
