package dev.mercer.evaluation.tuning;

import dev.mercer.evaluation.KernelFamily;
import dev.mercer.features.ColumnSummary;
import dev.mercer.features.landmarks.RandomLandmarkSelector;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.solver.Rprop;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Length scales learnt from training rows by their {@link MarginalLikelihood}: one shared by all columns, and one for
 * each. They are held as logarithms, and lie between 2⁻⁸ and 2¹² deviations of a column's {@link RobustScaling}.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or hashed
record LengthScales(
        double[] shared, double[] perColumn, double[] bulk, double meanWeight, List<Integer> constantColumns) {
    static final double SHORTEST = 0x1p-8;
    static final double LONGEST = 0x1p12;
    /** The half octaves from the shortest to the longest. */
    static final int RADIUS = 40;

    private static final int ROWS = 4096;
    private static final int MIN_ROWS_PER_LANDMARK = 8;
    private static final int GRADIENT_STEPS = 16;

    /** With fewer columns, the descent from the shared scale finds the relevant ones. */
    private static final int MIN_SCREENED_COLUMNS = 8;

    /** How much longer than the typical distance between rows the scale of a column without an effect starts. */
    private static final int IRRELEVANT_OCTAVES = 4;

    private static final double OCTAVE = StrictMath.log(2);
    /** The values of λ while the shared scale is sought, for weights of mean 1. */
    private static final double[] FIRST_PENALTIES = {3, 0.1, 3e-3, 1e-4};

    private static final double MIN_PENALTY = 1e-8;
    private static final double GREATEST_PENALTY = 1e3;

    /** Learns from a sample of the rows. {@code step} is run before each value of the likelihood. */
    static LengthScales learn(KernelFamily family, TrainingData training, TunerOptions settings, Runnable step) {
        RandomStream random = new RandomStream(settings.seed);
        TrainingData sample = training.selectRows(
                FoldEvaluator.sample(IntStream.range(0, training.getRowCount()).toArray(), ROWS, random));
        ColumnSummary summary = training.getSummary();
        List<Integer> constantColumns = ConstantColumns.find(summary);
        Matrix x = summary.scaling().transform(sample.x());
        double[] bulk = RobustScaling.spreadOut(x);
        int d = x.columns();
        double squaredRadius = restoreIndicators(x, sample.x(), summary, bulk);
        IntPredicate varies = j -> IntStream.range(1, x.rows()).anyMatch(i -> x.get(i, j) != x.get(0, j));
        long varying = IntStream.range(0, d).filter(varies).count();
        // Two standardized rows lie about √d apart, or d in the Laplacian's norm.
        int middle = (int) Math.rint(log2(Math.round(squaredRadius)) / (family == KernelFamily.LAPLACIAN ? 1 : 2));
        double meanWeight = sample.getTotalWeight() / sample.getRowCount();
        Matrix y = centredTargets(sample);
        if (varying == 0 || MatrixView.of(y).largestMagnitude() == 0) {
            return new LengthScales(atOctave(middle, d), atOctave(middle, d), bulk, meanWeight, constantColumns);
        }
        Matrix landmarks = RandomLandmarkSelector.uniform(
                x, Kernel.gaussian(1), landmarkCount(settings.features, x.rows()), random);
        double[] weights = Arrays.stream(sample.copyWeights(0, sample.getRowCount()))
                .map(w -> w / meanWeight)
                .toArray();
        MarginalLikelihood likelihood = new MarginalLikelihood(family, x, landmarks, y, weights);
        // m landmarks in d dimensions lie m^(1/d) times closer than that, and resolve little below their spacing.
        int spacing = middle - (int) Math.rint(log2(landmarks.rows()) / varying);
        int lowest = Math.max(Math.getExponent(SHORTEST), spacing - 1);
        double[] shared = likeliestShared(likelihood, lowest, middle + 1, octave -> atOctave(octave, d), step);
        double[] perColumn = settings.perColumn ? descend(likelihood, shared, varies, step) : shared;
        if (settings.perColumn && varying >= MIN_SCREENED_COLUMNS) {
            boolean[] relevant = ColumnScreening.findRelevant(x, y);
            perColumn = restartFromRelevant(likelihood, perColumn, relevant, middle, varies, step);
        }
        return new LengthScales(shared, perColumn, bulk, meanWeight, constantColumns);
    }

    /**
     * Returns the 0/1 columns of x to their raw units, where standardizing would put a rare category far from all other
     * rows, and records that in {@code units}. Returns the total variance, counting 1 for any other column that varies.
     */
    private static double restoreIndicators(Matrix x, Matrix raw, ColumnSummary summary, double[] units) {
        double[] deviations = summary.scaling().deviations();
        double[] lowest = summary.range().lowest();
        double[] highest = summary.range().highest();
        double totalVariance = 0;
        for (int j = 0; j < units.length; j++) {
            double[] column = raw.column(j);
            if (lowest[j] == 0
                    && highest[j] == 1
                    && Arrays.stream(column).allMatch(value -> value == 0 || value == 1)) {
                MatrixView.of(x).columnRange(j, j + 1).copyFrom(MatrixView.column(column));
                units[j] = 1 / deviations[j];
                totalVariance += deviations[j] * deviations[j];
            } else if (Arrays.stream(column).anyMatch(value -> value != column[0])) {
                totalVariance++;
            }
        }
        return totalVariance;
    }

    /** The scales times √2 to the power of the grid index. A column that was given the longest scale keeps it. */
    List<Double> at(boolean each, int index) {
        double[] theta = each ? perColumn : shared;
        double[] scales = Arrays.stream(theta, 0, theta.length - 1)
                .map(log -> each && log == StrictMath.log(LONGEST)
                        ? LONGEST
                        : StrictMath.pow(2, log / OCTAVE + index / 2.0))
                .toArray();
        return IntStream.range(0, scales.length)
                .mapToObj(j -> bulk[j] * Math.max(SHORTEST, Math.min(LONGEST, scales[j])))
                .toList();
    }

    /** The likeliest λ, in the units of the rows' own weights. */
    double penalty(boolean each) {
        double[] theta = each ? perColumn : shared;
        return meanWeight * StrictMath.exp(theta[theta.length - 1]);
    }

    /** Whether the likelihood's model has enough landmarks to fit the noise of this many distinct rows. */
    static boolean canFitNoise(int r, int distinctRowCount) {
        return distinctRowCount <= MIN_ROWS_PER_LANDMARK * landmarkCount(r, distinctRowCount);
    }

    /** About r/4, so that all the gradient steps cost two or three fits. Few rows can afford more. */
    private static int landmarkCount(int r, int rows) {
        int affordable = Math.max(rows <= ROWS / 4 ? 256 : 128, Math.min(r / 4, 512));
        return Math.min(affordable, Math.max(r, 32));
    }

    /** Tries every octave, because a scale too long for a fast wave sees only noise, and has no slope towards it. */
    private static double[] likeliestShared(
            MarginalLikelihood likelihood, int lowest, int highest, IntFunction<double[]> scales, Runnable step) {
        double[] best = scales.apply(highest);
        double least = Double.POSITIVE_INFINITY;
        for (int octave = highest; octave >= lowest; octave--) {
            step.run();
            DoubleUnaryOperator byPenalty = likelihood.atScales(scales.apply(octave));
            for (double penalty : FIRST_PENALTIES) {
                double value = byPenalty.applyAsDouble(penalty);
                if (value < least) {
                    least = value;
                    best = scales.apply(octave);
                    best[best.length - 1] = StrictMath.log(penalty);
                }
            }
        }
        return best;
    }

    /** Descends from a second start, in which only the relevant columns count, if that is already likelier than {@code first}. */
    private static double[] restartFromRelevant(
            MarginalLikelihood likelihood,
            double[] first,
            boolean[] relevant,
            int middle,
            IntPredicate varies,
            Runnable step) {
        int d = relevant.length;
        int[] columns = IntStream.range(0, d).filter(j -> relevant[j]).toArray();
        if (columns.length == 0 || columns.length > d / 2) {
            return first;
        }
        IntFunction<double[]> scales = octave -> {
            double[] theta = atOctave(middle + IRRELEVANT_OCTAVES, d);
            Arrays.stream(columns).forEach(j -> theta[j] = octave * OCTAVE);
            return theta;
        };
        int radius = (int) Math.rint(log2(columns.length) / 2);
        double[] start = likeliestShared(likelihood, radius - 2, radius + 1, scales, step);
        return likelihood.value(start) < likelihood.value(first) ? descend(likelihood, start, varies, step) : first;
    }

    private static double log2(long count) {
        return StrictMath.log((double) Math.max(1, count)) / OCTAVE;
    }

    /** A column that does not vary has no slope but rounding, so it is held where it starts. */
    private static double[] descend(MarginalLikelihood likelihood, double[] start, IntPredicate varies, Runnable step) {
        int d = start.length - 1;
        double[] lowest = new double[d + 1];
        double[] highest = new double[d + 1];
        for (int j = 0; j < d; j++) {
            lowest[j] = varies.test(j) ? StrictMath.log(SHORTEST) : start[j];
            highest[j] = varies.test(j) ? StrictMath.log(LONGEST) : start[j];
        }
        lowest[d] = StrictMath.log(MIN_PENALTY);
        highest[d] = StrictMath.log(GREATEST_PENALTY);
        return Rprop.minimize(
                (theta, slopes) -> {
                    step.run();
                    return likelihood.value(theta, slopes);
                },
                start,
                lowest,
                highest,
                GRADIENT_STEPS);
    }

    /** θ for the shared scale 2^octave, and λ = 1. */
    private static double[] atOctave(int octave, int d) {
        double[] theta = new double[d + 1];
        Arrays.fill(theta, octave * OCTAVE);
        theta[d] = 0;
        return theta;
    }

    /** In units of a power of two, so that no square overflows or underflows. */
    private static Matrix centredTargets(TrainingData sample) {
        Matrix y = sample.copyTargets(0, sample.getRowCount());
        MatrixView block = MatrixView.of(y);
        block.addToRows(-1, sample.computeTargetMeans());
        block.scale(Math.scalb(1.0, -Math.getExponent(block.largestMagnitude())));
        return y;
    }
}
