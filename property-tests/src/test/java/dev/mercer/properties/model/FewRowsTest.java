package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.targets;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelPcaMap;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.model.PredictiveVariance;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgePath;
import dev.mercer.model.RidgeStatistics;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With far fewer rows than features, statistics keep the rows and find an eigenbasis in their span. */
class FewRowsTest {
    private static final double PENALTY = 0.01;
    /** ‖A‖ is at most the total weight of 40, so results err by about r·ε·‖A‖/λ. */
    private static final double TOLERANCE = 101 * Plain.EPSILON * 40 / PENALTY;

    private static final Matrix X = normal(20, 3, 1);
    private static final double[] Y = targets(X, 2);
    private static final Matrix LATER = normal(9, 3, 3);
    private static final FeatureMap MAP =
            RandomFourier.of(Kernel.gaussian(1), 101).fit(X);

    /** Statistics made from their parts hold the whole scatter. */
    @ParameterizedTest
    @EnumSource
    void thePathIsThatOfTheWholeScatter(Intercept intercept) {
        double[] weights = new double[20];
        Arrays.setAll(weights, i -> i % 4);
        RidgeStatistics few = RidgeStatistics.over(MAP).add(X, Y, weights);
        RidgePath path = few.path(intercept);
        RidgePath whole = RidgeStatistics.of(
                        MAP,
                        few.count(),
                        few.weight(),
                        few.origin(),
                        few.offset(),
                        few.scatter(),
                        few.range().orElseThrow())
                .path(intercept);
        double[] expected =
                Ridge.of(MAP, PENALTY).intercept(intercept).fit(X, Y, weights).predict(LATER);
        assertClose(expected, few.solve(PENALTY, intercept).predict(LATER), TOLERANCE);
        assertClose(expected, path.model(PENALTY).predict(LATER), TOLERANCE);
        assertEquals(whole.degreesOfFreedom(PENALTY), path.degreesOfFreedom(PENALTY), TOLERANCE);
        assertEquals(whole.trainingError(PENALTY), path.trainingError(PENALTY), TOLERANCE);
        double[] penalties = {1, 10};
        assertClose(whole.leaveOneOut(X, Y, weights, penalties), path.leaveOneOut(X, Y, weights, penalties), TOLERANCE);
        assertClose(whole.variance(1).at(LATER), path.variance(1).at(LATER), TOLERANCE);
    }

    @Test
    void withoutAPenaltyTheRowsAreInterpolated() {
        Matrix apart = Matrix.of(new double[][] {{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {3, 0, 0}});
        double[] y = {1, 2, 5, 4};
        assertClose(
                new double[] {1, 3, 5, 3},
                RidgeStatistics.over(MAP).add(apart, y).solve(0).predict(apart),
                TOLERANCE);
    }

    /** The rows outgrow their store on the way. */
    @Test
    void rowsThatComeOneByOneDecayAndMerge() {
        Matrix x = normal(40, 3, 4);
        double[] y = targets(x, 5);
        RidgeStatistics statistics = RidgeStatistics.over(MAP);
        for (int n = 1; n <= 40; n++) {
            statistics.decay(0.9).merge(RidgeStatistics.over(MAP).add(x.rowRange(n - 1, n), new double[] {y[n - 1]}));
            double[] weights = new double[n];
            Arrays.setAll(weights, i -> Math.pow(0.9, weights.length - 1 - i));
            assertClose(
                    Ridge.of(MAP, PENALTY)
                            .fit(x.rowRange(0, n), Arrays.copyOf(y, n), weights)
                            .predict(LATER),
                    statistics.solve(PENALTY).predict(LATER),
                    TOLERANCE);
        }
    }

    @Test
    void theComponentsAreTheLeadingPairsWithTheSameSigns() {
        Matrix k = Plain.gram(MAP.transform(X));
        KernelPcaMap pca = KernelPca.of(MAP, 5).fit(X);
        KernelPcaTest.assertLeadingPairs(KernelPcaTest.centred(k), pca, X, TOLERANCE);
        KernelPcaTest.assertLeadingPairs(k, KernelPca.of(MAP, 5).uncentred().fit(X), X, TOLERANCE);
        KernelPcaStatistics few = KernelPcaStatistics.over(MAP).add(X);
        KernelPcaMap whole = KernelPcaStatistics.of(MAP, few.weight(), few.origin(), few.offset(), few.scatter())
                .solve(5);
        assertClose(whole.transform(LATER), pca.transform(LATER), TOLERANCE);
    }

    /** Centred rows span one direction less than their number, and λ is too small to damp the rounding in it. */
    @ParameterizedTest
    @ValueSource(doubles = {1e5, 1e8})
    void aPenaltyThatIsTinyBesideTheRowsStillGivesTheirSolution(double scale) {
        Matrix x = Inputs.affine(normal(10, 40, 6), scale, 0);
        Matrix later = Inputs.affine(normal(5, 40, 7), scale, 0);
        double[] y = Arrays.copyOf(Y, 10);
        FeatureMap linear = IdentityMap.of(40);
        double[] expected = Ridge.of(linear, 0).fit(x, y).predict(later);
        RidgeStatistics statistics = RidgeStatistics.over(linear).add(x, y);
        assertClose(expected, statistics.solve(1e-3).predict(later), TOLERANCE);
        assertClose(expected, statistics.path().model(1e-3).predict(later), TOLERANCE);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0x1p-980, 0x1p980})
    void theScaleOfTheWeightsDoesNotMatter(double weight) {
        double[] weights = new double[20];
        Arrays.fill(weights, weight);
        double[] eigenvalues =
                KernelPcaStatistics.over(MAP).add(X, weights).solve(3).eigenvalues();
        assertClose(
                KernelPca.of(MAP, 3).fit(X).eigenvalues(),
                Arrays.stream(eigenvalues).map(e -> e / weight).toArray(),
                TOLERANCE);
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 600})
    void aVarianceIsTheSameAloneAsInABatch(int n) {
        Matrix x = normal(n, 3, 8);
        FeatureMap wide = RandomFourier.of(Kernel.gaussian(1), 200).fit(x);
        PredictiveVariance variance =
                RidgeStatistics.over(wide).add(x, targets(x, 9)).path().variance(1);
        assertArrayEquals(
                variance.at(X),
                Arrays.stream(X.toArray()).mapToDouble(variance::at).toArray());
    }
}
