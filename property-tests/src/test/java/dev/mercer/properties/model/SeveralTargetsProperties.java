package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Concatenation;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.properties.DataSet;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SeveralTargetsProperties {
    private static final int N = 60;
    /** The condition is at most 2N/λ, and a prediction sums under N terms of size up to 10. */
    private static final double TOLERANCE = N * 10 * (2 * N / 0.1) * Plain.EPSILON;

    @Property(tries = 10)
    void eachTargetGetsItsOwnFit(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 35) int targets, @ForAll Intercept intercept) {
        Matrix x = Inputs.normal(N, 3, seed);
        Matrix y = Inputs.normal(N, targets, seed + 1);
        FeatureSpec nystrom = Nystrom.of(Kernel.gaussian(1), 20);
        FeatureSpec fourier = RandomFourier.of(Kernel.gaussian(1), 21);
        for (FeatureSpec spec : List.of(nystrom, fourier, Concatenation.of(nystrom, fourier))) {
            FeatureMap map = spec.fit(x);
            Ridge ridge = Ridge.of(map, 0.1).intercept(intercept);
            MultiRidgeModel model = ridge.fit(x, y);
            Matrix predicted = model.predict(x);
            int last = targets - 1;
            assertClose(ridge.fit(x, y.column(last)).predict(x), predicted.column(last), TOLERANCE);
            assertClose(model.target(0).predict(x), predicted.column(0), TOLERANCE);
            assertArrayEquals(predicted.row(7), model.predict(x.row(7)));
            assertClose(
                    predicted,
                    RidgeStatistics.over(map, targets)
                            .add(x, y)
                            .path(intercept)
                            .multiModel(0.1)
                            .predict(x),
                    TOLERANCE);
        }
    }

    /** Ridge solves an n × n system there, and the statistics an r × r one. */
    @Property(tries = 12)
    void fewerRowsThanFeaturesGiveTheSameFit(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = N) int n, @ForAll Intercept intercept) {
        Matrix x = Inputs.normal(n, 3, seed);
        Matrix y = Inputs.affine(Inputs.normal(n, 2, seed + 1), 1, 5);
        double[] weights = IntStream.range(0, n).mapToDouble(i -> i % 3).toArray();
        FeatureMap map = RandomFourier.of(Kernel.gaussian(1), N + 1).fit(x);
        Matrix others = Inputs.normal(10, 3, seed + 2);
        assertClose(
                RidgeStatistics.over(map, 2)
                        .add(x, y, weights)
                        .solveAll(0.1, intercept)
                        .predict(others),
                Ridge.of(map, 0.1).intercept(intercept).fit(x, y, weights).predict(others),
                TOLERANCE);
    }

    /** Many rows on well-conditioned landmarks are whitened at the end; small batches are whitened as they come. */
    @Property(tries = 6)
    void whiteningLateGivesTheSameStatistics(@ForAll long seed) {
        Matrix x = Inputs.normal(1000, 3, seed);
        Matrix y = Inputs.normal(1000, 2, seed + 1);
        FeatureMap map = Nystrom.of(Kernel.gaussian(1).withAmplitude(2), 30)
                .standardized()
                .fit(x);
        RidgeStatistics early = RidgeStatistics.over(map, 2);
        for (int from = 0; from < 1000; from += 100) {
            early.add(x.rowRange(from, from + 100), y.rowRange(from, from + 100));
        }
        RidgeStatistics late = RidgeStatistics.over(map, 2).add(x, y);
        // Sums of 1,000 terms, whose rounding is magnified by at most 1e5.
        double tolerance = 1000 * 1e5 * Plain.EPSILON;
        assertClose(early.scatter(), late.scatter(), tolerance);
        assertClose(
                early.solveAll(1, Intercept.FITTED).predict(x),
                late.solveAll(1, Intercept.FITTED).predict(x),
                tolerance);
    }

    @Example
    void classifierKeepsTheCallersLabels() {
        Matrix x = Inputs.points(0, 0.1, 5, 5.1, 10, 10.1);
        int[] labels = {70, 70, -4, -4, 9, 9};
        RidgeClassifier classifier =
                Ridge.of(Nystrom.of(Kernel.gaussian(1), 6), 1e-3).fitClassifier(x, labels);
        assertArrayEquals(new int[] {-4, 9, 70}, classifier.classes());
        assertArrayEquals(labels, classifier.predict(x));
        assertEquals(9, classifier.predict(new double[] {9.7}));
    }

    @Example
    void classifierReadsLetters() {
        DataSet training = DataSet.letters().training();
        DataSet test = DataSet.letters().heldOut();
        int[] labels =
                Arrays.stream(training.y()).mapToInt(label -> (int) label).toArray();
        int[] predicted = Ridge.of(Nystrom.of(Kernel.gaussian(4), 1024).standardized(), 1e-6)
                .fitClassifier(training.x(), labels)
                .predict(test.x());
        double[] expected = test.y();
        long wrong = IntStream.range(0, predicted.length)
                .filter(i -> predicted[i] != expected[i])
                .count();
        assertTrue(wrong <= 0.066 * predicted.length, wrong + " wrong");
    }

    @Example
    void refusesAnotherNumberOfTargets() {
        Matrix x = Inputs.points(0, 1);
        RidgeStatistics two = RidgeStatistics.over(
                        Nystrom.of(Kernel.gaussian(1), 2).fit(x), 2)
                .add(x, Matrix.identity(2));
        assertRejected(() -> two.add(x, new double[2]), "targets");
        assertRejected(() -> two.solve(1), "2 targets");
        assertRejected(() -> two.merge(RidgeStatistics.over(two.map())), "targets");
    }

    @Example
    void statisticsRebuiltFromTheirPartsGoOnAlike() {
        Matrix x = Inputs.normal(N, 3, 1);
        double[] y = Inputs.targets(x, 2);
        RidgeStatistics s = RidgeStatistics.over(
                        Nystrom.of(Kernel.gaussian(1), 20).fit(x))
                .add(x, y)
                .decay(0.5);
        RidgeStatistics rebuilt = RidgeStatistics.of(
                s.map(),
                s.count(),
                s.weight(),
                s.origin(),
                s.offset(),
                s.scatter(),
                s.range().orElseThrow());
        assertArrayEquals(
                s.add(x, y).solve(1).weights(), rebuilt.add(x, y).solve(1).weights());
    }
}
