package dev.mercer.cli;

import dev.mercer.cli.output.Unchecked;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.InputRange;
import dev.mercer.features.MultiPredictor;
import dev.mercer.features.Predictor;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.KernelRidgeModel;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The contents of a model file, whether {@code fit} or a program wrote it.
 *
 * @param schema the file's, or else one whose inputs are numbered from 1
 */
record SavedModel(Path file, Fitted fitted, Schema schema) {
    static SavedModel read(Path file) {
        try {
            ModelFile.Contents<Fitted> contents = ModelFile.readWithSchema(file, Fitted.class);
            Fitted fitted = contents.fitted();
            return new SavedModel(
                    file, fitted, contents.schema().orElseGet(() -> Schema.of(numbered("", fitted.inputs()))));
        } catch (FileSystemException e) {
            throw new IllegalArgumentException("cannot load " + file + ": " + Unchecked.reason(e), e);
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Names such as z1, z2, z3. */
    static List<String> numbered(String prefix, int count) {
        return IntStream.rangeClosed(1, count).mapToObj(j -> prefix + j).toList();
    }

    /** Returns this model if it is a classifier or predicts one number, and otherwise throws. */
    SavedModel requireOneTarget() {
        if (fitted instanceof Predictor
                || fitted instanceof RidgeClassifier
                || (fitted instanceof MultiPredictor model && model.outputs() == 1)) {
            return this;
        }
        throw new IllegalArgumentException(
                file + " holds " + fitted + "; this command requires a classifier or a model of one target");
    }

    /** Returns how the weights were fitted, if the file stores that. */
    Optional<FitMetadata> getMetadata() {
        if (fitted instanceof RidgeModel model) {
            return model.metadata();
        }
        if (fitted instanceof KernelRidgeModel model) {
            return model.metadata();
        }
        return scores().orElse(null) instanceof MultiRidgeModel model ? model.metadata() : Optional.empty();
    }

    /** Returns the model's loss, which is the squared loss unless the file names another. */
    Loss getLoss() {
        return fitted instanceof RidgeClassifier classifier
                ? classifier.loss()
                : getMetadata().map(FitMetadata::loss).orElse(Loss.squared());
    }

    /** Returns the loss by which to score predictions. A tuned quantile model can be fitted at another level. */
    Loss getScoringLoss() {
        return getMetadata().map(FitMetadata::scoringLoss).orElseGet(this::getLoss);
    }

    /** Returns a regression's predictions, or a classifier's scores. It requires {@link #requireOneTarget}. */
    Matrix predictScores(Matrix x) {
        return fitted instanceof Predictor model
                ? Matrix.wrap(model.predict(x), x.rows(), 1)
                : scores().orElseThrow().predict(x);
    }

    /** The map itself, or the one under the model. */
    Optional<FeatureMap> map() {
        if (fitted instanceof RidgeModel model) {
            return Optional.of(model.map());
        }
        return fitted instanceof FeatureMap map ? Optional.of(map) : scores().map(MultiPredictor::map);
    }

    /** The range of the training rows. Statistics, which are no model yet, show none. */
    Optional<InputRange> range() {
        if (fitted instanceof Predictor model) {
            return Optional.of(model.range());
        }
        return scores().map(MultiPredictor::range)
                .or(() -> map().map(map -> map.provenance().range()));
    }

    /** A classifier's labels, in the order of its scores; none for anything else. */
    List<String> classes() {
        return fitted instanceof RidgeClassifier classifier
                ? Arrays.stream(classifier.classes()).mapToObj(this::label).toList()
                : List.of();
    }

    /** The name of a class, or else its number. */
    String label(int number) {
        return schema.classes().isEmpty()
                ? String.valueOf(number)
                : schema.classes().get(number);
    }

    private Optional<MultiPredictor> scores() {
        if (fitted instanceof RidgeClassifier classifier) {
            return Optional.of(classifier.scores());
        }
        return fitted instanceof MultiPredictor model ? Optional.of(model) : Optional.empty();
    }
}
