package dev.mercer.spark;

import static org.apache.spark.sql.functions.not;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.evaluation.MapKind;
import dev.mercer.evaluation.Tuner;
import dev.mercer.features.FeatureMap;
import dev.mercer.model.FitMetadata;
import dev.mercer.model.Intercept;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeModel;
import dev.mercer.model.loss.PartitionedRows;
import dev.mercer.model.loss.RowBlock;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.TrainingData;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;

/** One fit of a regression or a classifier: the map, from the params or from tuning, and then the weights on all rows. */
final class SupervisedFit {
    /** Without tuning, the sample gives only the Newton solver's starting point and scale. */
    private static final int SAMPLE_ROWS = 2048;

    private final RidgeParams params;
    private final Loss loss;
    private final Dataset<?> rows;
    private final TrainingColumns columns;
    private final JavaRDD<RowBlock> blocks;

    /** What the weights are fitted under. */
    private record Choice(FeatureMap map, double penalty, Intercept intercept) {}

    /** Reads the first row, for the size of the vectors. */
    SupervisedFit(RidgeParams params, Dataset<?> dataset, Loss loss) {
        if (!loss.equals(Loss.squared())
                && params.isSet(params.intercept())
                && params.getIntercept().equals("mean")) {
            throw new IllegalArgumentException("intercept is 'mean', which applies only to the squared loss; with "
                    + loss + " use 'fitted' or 'none'");
        }
        this.params = params;
        this.loss = loss;
        this.rows = dropZeroWeightRows(dataset, params.getWeightCol());
        VectorColumn x = VectorColumn.find(rows, params.getFeaturesCol())
                .orElseThrow(() -> dataset.isEmpty()
                        ? VectorColumn.createEmptyInputException(params.getFeaturesCol())
                        : Columns.createException(
                                params.getWeightCol(), "is 0 in every row; at least one weight must be positive"));
        this.columns =
                new TrainingColumns(x, params.getLabelCol(), params.getWeightCol(), loss.equals(Loss.logistic()));
        this.blocks = columns.readBlocks(rows);
    }

    /** Validates the input columns. */
    static void checkSchema(RidgeParams params, StructType schema) {
        Columns.checkVectors(schema, params.getFeaturesCol());
        Columns.checkNumbers(schema, params.getLabelCol());
        if (!params.getWeightCol().isEmpty()) {
            Columns.checkNumbers(schema, params.getWeightCol());
        }
    }

    RidgeModel fitRegression() {
        if (!loss.equals(Loss.squared())) {
            return fitByNewton((scores, classes) -> scores.target(0));
        }
        Choice choice = params.getTuningRows() > 0 ? tuneChoice(drawSample()) : fitChoice();
        return Packed.withBroadcast(choice.map, rows, map -> new RidgeFit(map).over(blocks))
                .solve(choice.penalty, choice.intercept);
    }

    RidgeClassifier fitClassifier() {
        return fitByNewton((scores, classes) -> RidgeClassifier.of(scores, classes, loss));
    }

    /** The blocks are cached, since the solver makes many passes and needs the same rows in each. */
    private <T> T fitByNewton(BiFunction<MultiRidgeModel, int[], T> modelFactory) {
        blocks.persist(StorageLevel.MEMORY_AND_DISK());
        try {
            TrainingSample sample = drawSample();
            TrainingData data = columns.isLabelled()
                    ? TrainingData.ofLabels(sample.x(), sample.getLabels())
                    : TrainingData.of(sample.x(), sample.targets());
            if (data.getClasses().length == 1) {
                throw Columns.createException(
                        columns.target(),
                        "is " + data.getClasses()[0] + " in every row; a classifier needs at least 2 classes");
            }
            Choice choice = params.getTuningRows() > 0 ? tuneChoice(sample) : fitChoice();
            return Packed.withBroadcast(choice.map, rows, map -> {
                PartitionedRows all = new PartitionedRows(
                        reduction -> new ReductionPass(map, reduction).over(blocks),
                        choice.map,
                        data,
                        sample.range(),
                        choice.intercept != Intercept.NONE);
                RidgeCoefficients fit = all.solve(loss, choice.penalty);
                return modelFactory.apply(
                        MultiRidgeModel.of(
                                fit.map(),
                                fit.beta().toMatrix(),
                                fit.intercepts().toMatrix().array(),
                                fit.range(),
                                Optional.of(fit.metadata())),
                        all.getClasses());
            });
        } finally {
            blocks.unpersist();
        }
    }

    private TrainingSample drawSample() {
        int capacity = params.getTuningRows() > 0 ? params.getTuningRows() : SAMPLE_ROWS;
        return TrainingSample.draw(blocks, columns.x(), capacity, params.getSeed());
    }

    private Choice fitChoice() {
        FeatureMap map = MapFit.fit(Choices.parse(MapKind.class, params.getMapKind()), params, rows, columns.x());
        return new Choice(map, params.getPenalty(), Choices.parse(Intercept.class, params.getIntercept()));
    }

    /** A param that was set explicitly overrides the search. λ is the precision of a prior, so it holds for more rows. */
    private Choice tuneChoice(TrainingSample sample) {
        Tuner tuner = Tuner.of(params.getNumFeatures())
                .loss(loss)
                .seed(params.getSeed())
                .kernelOnly()
                .reportSeeds(1)
                .exactRows(0);
        if (params.isSet(params.kernel())) {
            tuner = tuner.kernel(Choices.parse(KernelFamily.class, params.getKernel()));
        }
        if (params.isSet(params.mapKind())) {
            tuner = tuner.map(Choices.parse(MapKind.class, params.getMapKind()));
        }
        RidgeModel tuned = columns.isLabelled()
                ? tuner.fitClassifier(sample.x(), sample.getLabels(), sample.weights())
                        .model()
                        .scores()
                        .target(0)
                : tuner.fit(sample.x(), sample.targets(), sample.weights()).model();
        FitMetadata metadata = tuned.metadata().orElseThrow();
        return new Choice(
                tuned.map(),
                params.isSet(params.penalty()) ? params.getPenalty() : metadata.penalty(),
                params.isSet(params.intercept())
                        ? Choices.parse(Intercept.class, params.getIntercept())
                        : metadata.intercept());
    }

    /** Keeps null, NaN and negative weights, which {@link TrainingBlocks} rejects. */
    private static Dataset<?> dropZeroWeightRows(Dataset<?> dataset, String weightName) {
        if (weightName.isEmpty()) {
            return dataset;
        }
        Column weight = Columns.resolve(dataset, weightName).cast(DataTypes.DoubleType);
        return dataset.filter(not(weight.eqNullSafe(0.0)));
    }
}
