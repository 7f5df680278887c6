package dev.mercer.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.loss.NewtonSolver;
import dev.mercer.model.statistics.TrainingData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares fits with reweighted ridge, and with the optima from python/fixtures/make_loss_fixtures.py. */
class LossOptimumTest {
    private static final double PENALTY = 0.05;

    /** A relative error of 1e-9 in the objective, reduced 100-fold by the last step, is about √1e-11 in the scores. */
    private static final double TOLERANCE = 1e-5;

    private static final Map<String, double[]> ARRAYS = new HashMap<>();
    private static Matrix x;
    private static double[] y;
    private static double[] weights;
    private static FeatureMap map;

    @BeforeAll
    static void readFixture() throws IOException {
        for (String line : Files.readAllLines(Path.of("test/resources/dev/mercer/model/loss-optima.csv"))) {
            String[] cells = line.split(",", -1);
            ARRAYS.put(
                    cells[0],
                    Arrays.stream(cells)
                            .skip(1)
                            .mapToDouble(Double::parseDouble)
                            .toArray());
        }
        y = ARRAYS.get("targets");
        weights = ARRAYS.get("weights");
        x = Matrix.wrap(ARRAYS.get("x"), y.length, 3);
        map = Nystrom.of(Kernel.gaussian(1.5), 12).fit(x.rowRange(0, 12));
    }

    @ParameterizedTest
    @CsvSource({"binary,FITTED", "binary,NONE", "multinomial,FITTED", "multinomial,NONE"})
    void probabilitiesMatchScikitLearn(String name, Intercept intercept) {
        RidgeClassifier classifier = Ridge.of(map, PENALTY)
                .loss(Loss.logistic())
                .intercept(intercept)
                .fitClassifier(x, readLabels(name), weights);
        assertArrayEquals(
                ARRAYS.get(name + "-" + intercept),
                classifier.predictProbabilities(x).transpose().array(),
                TOLERANCE);
    }

    @Test
    void warmStartsReachTheSameOptimum() {
        TrainingData data = TrainingData.ofLabels(x, readLabels("multinomial")).withWeights(weights);
        NewtonSolver solver = new NewtonSolver(map, data, Loss.logistic());
        for (double penalty : new double[] {1e3, 1e-6, 1}) {
            solver.solve(penalty, 1e-3);
        }
        MultiRidgeModel scores = MultiRidgeModel.from(solver.solve(PENALTY, NewtonSolver.DEFAULT_TOLERANCE));
        Matrix probabilities =
                RidgeClassifier.of(scores, data.getClasses(), Loss.logistic()).predictProbabilities(x);
        assertArrayEquals(
                ARRAYS.get("multinomial-FITTED"), probabilities.transpose().array(), TOLERANCE);
    }

    @Test
    void huberFitMatchesSciPy() {
        RidgeModel model = Ridge.of(map, PENALTY).loss(Loss.huber(0.3)).fit(x, y, weights);
        assertArrayEquals(ARRAYS.get("huber"), model.predict(x), TOLERANCE);
    }

    @Test
    void quantileObjectiveIsWithinTheSmoothingBoundOfTheDualOptimum() {
        RidgeModel model = Ridge.of(map, PENALTY).loss(Loss.quantile(0.8)).fit(x, y, weights);
        double objective = PENALTY
                * Arrays.stream(model.weights()).map(beta -> beta * beta).sum();
        for (int i = 0; i < y.length; i++) {
            double u = y[i] - model.predict(x.row(i));
            objective += weights[i] * 2 * Math.max(0.8 * u, -0.2 * u);
        }
        assertEquals(1, objective / ARRAYS.get("quantile-objective")[0], 1e-4);
    }

    /** At the optimum, ridge with the weights w·min(1, δ/|u|) has the same gradient as the Huber objective. */
    @ParameterizedTest
    @CsvSource({"0.05,20,FITTED", "0.5,200,FITTED", "0.5,20,NONE", "1e6,20,FITTED"})
    void huberFitIsAFixedPointOfReweightedRidge(double threshold, int featureCount, Intercept intercept) {
        Ridge ridge = Ridge.of(
                        RandomFourier.of(Kernel.gaussian(1.5), featureCount).fit(x), PENALTY)
                .intercept(intercept);
        double[] fitted = ridge.loss(Loss.huber(threshold)).fit(x, y, weights).predict(x);
        double[] reweighted = new double[y.length];
        Arrays.setAll(reweighted, i -> weights[i] * Math.min(1, threshold / Math.abs(y[i] - fitted[i])));
        assertArrayEquals(ridge.fit(x, y, reweighted).predict(x), fitted, TOLERANCE);
    }

    /** Newton's step is ridge on the targets f + (y − p)/(p(1 − p)), with the weights w·p(1 − p). */
    @Test
    void logisticFitIsAFixedPointOfReweightedRidge() {
        int[] labels = readLabels("binary");
        Ridge ridge = Ridge.of(RandomFourier.of(Kernel.gaussian(1.5), 30).fit(x), PENALTY)
                .intercept(Intercept.FITTED);
        Matrix scores = ridge.loss(Loss.logistic())
                .fitClassifier(x, labels, weights)
                .scores()
                .predict(x);
        double[] logits = new double[y.length];
        double[] targets = new double[y.length];
        double[] reweighted = new double[y.length];
        for (int i = 0; i < y.length; i++) {
            logits[i] = scores.get(i, 1) - scores.get(i, 0);
            double p = 1 / (1 + Math.exp(-logits[i]));
            targets[i] = logits[i] + (labels[i] - p) / (p * (1 - p));
            reweighted[i] = weights[i] * p * (1 - p);
        }
        assertArrayEquals(ridge.fit(x, targets, reweighted).predict(x), logits, TOLERANCE);
    }

    @Test
    void severalTargetsAreSolvedSeparately() {
        Ridge ridge = Ridge.of(map, PENALTY).loss(Loss.quantile(0.3));
        MultiRidgeModel model = ridge.fit(x, x, weights);
        for (int t = 0; t < x.columns(); t++) {
            assertArrayEquals(
                    ridge.fit(x, x.column(t), weights).predict(x),
                    model.target(t).predict(x));
        }
    }

    private static int[] readLabels(String name) {
        return Arrays.stream(ARRAYS.get(name + "-labels"))
                .mapToInt(label -> (int) label)
                .toArray();
    }
}
