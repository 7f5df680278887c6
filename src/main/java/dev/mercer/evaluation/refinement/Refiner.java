package dev.mercer.evaluation.refinement;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.Provenance;
import dev.mercer.features.RefinedMap;
import dev.mercer.internal.Parallel;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.formula.DistanceProfile;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.model.Loss;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.solver.Adam;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Fits an {@link EmbeddingTable} and a {@link KernelLayer} to the targets by minibatch Adam. The result is a map: the
 * weights α only guide the steps, and are then discarded for an exact solve. Results are bit-identical on any number of
 * threads. Not thread-safe.
 */
public final class Refiner {
    /** The parts of a minibatch, each summed by one thread. */
    private static final int SEGMENT_COUNT = 2;

    /** The steps between two progress reports, and the fewest between two validations. */
    private static final int STEP_INTERVAL = 10;

    /** Training stops after 1.5 times the best step count plus this many steps. */
    private static final int MIN_STEPS_AFTER_BEST = 100;

    /** A validation loss that is least before the minibatches have had this many rows in all is a sign of overfitting. */
    private static final int MIN_ROWS_BEFORE_OVERFITTING = 30_000;

    /** A Matérn kernel falls to the same value at about this multiple of the Gaussian's argument. */
    private static final double MATERN_RADIUS_FACTOR = 2.5;

    private final Options options;
    private final DistanceProfile profile;
    private final Objective objective;
    private final KernelLayer layer;
    private final RandomStream random;
    private final int batchSize;
    private final Backpropagation[] segments = new Backpropagation[SEGMENT_COUNT];
    private final TrainingData training;

    private EmbeddingTable table;
    private int stepCount;

    /** A shuffle of the rows, and how many of them the minibatches have used. */
    private int[] order = new int[0];

    private int usedCount;

    /**
     * What to refine.
     *
     * @param family one for which {@link #supports} holds
     * @param transformsColumns whether columns get many knots and a learned warp, or stay close to linear
     */
    public record Options(KernelFamily family, int landmarkCount, Loss loss, boolean transformsColumns, long seed) {}

    /** Starts from a plain map of the training rows with these length scales, in raw units. */
    public Refiner(Options options, TrainingData training, double[] lengthScales) {
        this.options = options;
        this.training = training;
        this.profile = getProfile(options.family);
        this.objective = new Objective(training.isLabelled() ? Loss.logistic() : options.loss, training);
        this.random = new RandomStream(options.seed);
        Hyperparameters settings =
                new Hyperparameters(training.getRowCount(), training.getClasses().length, options.transformsColumns);
        this.batchSize = SEGMENT_COUNT * settings.getSegmentRows();
        Matrix x = training.x();
        double radius = settings.getRadius() * (profile == DistanceProfile.GAUSSIAN ? 1 : MATERN_RADIUS_FACTOR);
        EmbeddingTable initial = Initialization.createTable(
                x, Initialization.selectKnots(x, options.transformsColumns), lengthScales, radius, settings);
        int landmarkCount = Math.min(options.landmarkCount, settings.getMaxLandmarks());
        this.layer = new KernelLayer(
                Initialization.selectLandmarks(x, initial, landmarkCount, random),
                objective.computeIntercepts(objective.encode(training)),
                settings.getWeightRate());
        setTable(initial);
    }

    /** Whether the family's kernel is a differentiable function of the squared distance. */
    public static boolean supports(KernelFamily family) {
        return getProfile(family).isSmoothInSquaredDistance();
    }

    /**
     * Takes at most {@code maxSteps} steps on the training rows, and keeps the averaged parameters that had the least loss
     * on the validation rows. Returns whether the model began to overfit early.
     */
    public boolean train(TrainingData validation, int maxSteps, Runnable progress) {
        TrainingRows rows = startShuffle(training);
        TrainingRows heldOut = objective.encode(validation);
        double leastLoss = Double.POSITIVE_INFINITY;
        int bestStepCount = 0;
        List<float[]> best = copyParameters();
        while (stepCount < maxSteps && stepCount <= 1.5 * bestStepCount + MIN_STEPS_AFTER_BEST) {
            int count = Math.min(maxSteps - stepCount, Math.max(STEP_INTERVAL, stepCount / 5));
            for (int s = 0; s < count; s++) {
                takeStep(rows, 1, progress);
            }
            List<float[]> iterate = copyParameters();
            setParameters(getParameters().map(Adam::getAverages).toList());
            double loss = computeLoss(heldOut);
            if (loss < leastLoss) {
                leastLoss = loss;
                bestStepCount = stepCount;
                best = copyParameters();
            }
            setParameters(iterate);
        }
        setParameters(best);
        boolean overfits =
                bestStepCount < stepCount && (double) bestStepCount * batchSize < MIN_ROWS_BEFORE_OVERFITTING;
        stepCount = bestStepCount;
        return overfits;
    }

    /** Continues on all rows for half as many steps as validation chose, while the learning rates fall to 0. */
    public void finish(TrainingData all, Runnable progress) {
        setTable(table.extend(Initialization.selectKnots(all.x(), options.transformsColumns)));
        getParameters().forEach(Adam::restart);
        TrainingRows rows = startShuffle(all);
        int count = stepCount / 2;
        for (int s = 0; s < count; s++) {
            takeStep(rows, 1 - (double) s / count, progress);
        }
        setParameters(getParameters().map(Adam::getAverages).toList());
    }

    /** Returns the current map, with the range of these rows. */
    public RefinedMap createMap(TrainingData data, Normalization normalization) {
        // A length scale equal to the profile's rate makes its argument the distance between embeddings.
        Kernel kernel = Kernel.assemble(getKind(options.family), new double[] {profile.rate}, List.of());
        Provenance provenance = Provenance.of(data.getSummary(), false, options.seed);
        return assembleMap(provenance, table.toFunction(), kernel, layer.copyLandmarks(), normalization);
    }

    /** Whitens the landmarks, and returns the map with these parts. */
    public static RefinedMap assembleMap(
            Provenance provenance,
            PiecewiseLinear table,
            Kernel kernel,
            Matrix landmarks,
            Normalization normalization) {
        Nystrom spec = Nystrom.of(kernel, Landmarks.given(landmarks)).normalization(normalization);
        return RefinedMap.of(provenance, table, spec.fit(landmarks));
    }

    /** One parallel pass sums the gradients of the segments, and another updates the table and the layer. */
    private void takeStep(TrainingRows rows, double rateFactor, Runnable progress) {
        if (stepCount++ % STEP_INTERVAL == 0) {
            progress.run();
        }
        int[] batch = drawBatch();
        int size = batchSize / SEGMENT_COUNT;
        double flops = estimateFlops(batchSize);
        Parallel.forEach(
                SEGMENT_COUNT, flops, () -> s -> segments[s].computeGradients(rows, batch, s * size, (s + 1) * size));
        Parallel.forEach(2, flops, () -> task -> {
            if (task == 0) {
                updateTable(rateFactor);
            } else {
                updateLayer(rateFactor);
            }
        });
    }

    private void updateTable(double rateFactor) {
        for (int s = 1; s < SEGMENT_COUNT; s++) {
            FloatMatrixView.row(segments[0].byTable).addToRows(1, segments[s].byTable);
        }
        table.backpropagate(segments[0].byTable);
        table.getParameters().forEach(parameter -> parameter.step(rateFactor));
        table.computeValues();
    }

    private void updateLayer(double rateFactor) {
        Backpropagation total = segments[0];
        for (int s = 1; s < SEGMENT_COUNT; s++) {
            total.byAugmentedLandmarks.add(1, segments[s].byAugmentedLandmarks);
            total.byWeights.add(1, segments[s].byWeights);
            total.byIntercepts.add(1, segments[s].byIntercepts);
        }
        layer.backpropagate(total.byAugmentedLandmarks, total.byWeights, total.byIntercepts);
        layer.getParameters().forEach(parameter -> parameter.step(rateFactor));
        layer.packOperands();
    }

    /** Continues a Fisher–Yates shuffle, so that each pass over the rows uses each of them once. */
    private int[] drawBatch() {
        int[] batch = new int[batchSize];
        for (int i = 0; i < batchSize; i++) {
            int other = usedCount + random.below(order.length - usedCount);
            batch[i] = order[other];
            order[other] = order[usedCount];
            order[usedCount] = batch[i];
            usedCount = (usedCount + 1) % order.length;
        }
        return batch;
    }

    private TrainingRows startShuffle(TrainingData data) {
        TrainingRows rows = objective.encodeForTraining(data);
        order = RowOps.inOrder(rows.targets().length);
        usedCount = 0;
        return rows;
    }

    private double computeLoss(TrainingRows rows) {
        int n = rows.targets().length;
        int[] indices = RowOps.inOrder(n);
        double[] sums = new double[SEGMENT_COUNT];
        Parallel.forEach(
                SEGMENT_COUNT,
                estimateFlops(n),
                () -> s -> sums[s] =
                        segments[s].computeLoss(rows, indices, s * n / SEGMENT_COUNT, (s + 1) * n / SEGMENT_COUNT));
        return Arrays.stream(sums).sum();
    }

    /** Six operations for each entry of l̂ and α, and the elementwise passes, which are bound by memory. */
    private double estimateFlops(int rowCount) {
        return (6.0 * (table.embeddingWidth + layer.scoreCount) + 4 * Parallel.FLOPS_PER_ACCESS)
                * layer.landmarkCount
                * rowCount;
    }

    private void setTable(EmbeddingTable next) {
        table = next;
        Arrays.setAll(
                segments,
                s -> new Backpropagation(
                        next, layer, profile, objective.function, training.x().columns()));
    }

    private Stream<Adam> getParameters() {
        return Stream.concat(table.getParameters().stream(), layer.getParameters().stream());
    }

    private List<float[]> copyParameters() {
        return getParameters().map(parameter -> parameter.values.clone()).toList();
    }

    private void setParameters(List<float[]> values) {
        List<Adam> parameters = getParameters().toList();
        for (int k = 0; k < values.size(); k++) {
            System.arraycopy(values.get(k), 0, parameters.get(k).values, 0, values.get(k).length);
        }
        table.computeValues();
        layer.packOperands();
    }

    private static DistanceProfile getProfile(KernelFamily family) {
        return DistanceProfile.of(getKind(family));
    }

    private static KernelKind getKind(KernelFamily family) {
        return KernelKind.valueOf(family.name());
    }
}
