package dev.mercer.evaluation;

import static dev.mercer.evaluation.Generated.pick;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.mercer.linalg.Matrix;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeModel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Validation rows choose among the candidates, and can do nothing else. */
class TunerLeakTest {
    private static final int N = 200;
    private static final Matrix X = Generated.rows(N, 3);
    private static final double[] Y = Generated.wave(X);

    static Stream<Validation> validations() {
        return Stream.of(
                Validation.lastQuarter(),
                Validation.last(0.2).gap(30),
                Validation.walkForward(3),
                Validation.shuffled(3));
    }

    /** The first two trials hold the scales as they were learnt: those of each column, and the shared one. */
    @ParameterizedTest
    @MethodSource("validations")
    void changingEveryRowButTheTrainingOnesLeavesTheLearntScales(Validation validation) {
        int[] training = validation.fold(validation.folds() - 1, N, 0).training();
        Matrix x = X.copy();
        double[] y = Y.clone();
        double[] weights = new double[N];
        for (int i = 0; i < N; i++) {
            weights[i] = 1;
            if (Arrays.binarySearch(training, i) < 0) {
                x.set(i, 1, 50 + 9 * x.get(i, 1));
                y[i] = 1000 * x.get(i, 2);
                weights[i] = 7;
            }
        }
        Tuner tuner = Tuner.of(16)
                .kernel(KernelFamily.GAUSSIAN)
                .refinementSteps(0)
                .validation(validation)
                .exactRows(0);
        TuningReport before = tuner.fit(X, Y).report();
        TuningReport after = tuner.fit(x, y, weights).report();
        assertEquals(learnt(before), learnt(after));
        assertNotEquals(before.validationError(), after.validationError());
    }

    /**
     * A model that is fitted here, with no sight of the later rows, has each trial's error. So no scaling, landmark or
     * weight in the search saw them, however far off they lie. Only the order of one sum of 50 squares differs.
     */
    @ParameterizedTest
    @EnumSource
    void everyTrialIsAModelOfTheTrainingRowsAlone(MapKind kind) {
        Matrix x = X.copy();
        IntStream.range(150, N).forEach(i -> x.set(i, 1, 4 + x.get(i, 1)));
        Validation.Fold fold = Validation.lastQuarter().gap(10).fold(0, N, 0);
        TuningResult result = Tuner.of(16)
                .map(kind)
                .seed(3)
                .validation(Validation.lastQuarter().gap(10))
                .fit(x, Y);
        for (TuningReport.Trial trial : result.report().trials()) {
            RidgeModel early = trial.choice().ridge().fit(x.selectRows(fold.training()), pick(Y, fold.training()));
            // The search predicts through a model of several targets, whose sums have an order of their own.
            MultiRidgeModel asInSearch = MultiRidgeModel.of(
                    early.map(),
                    Matrix.wrap(early.weights(), early.weights().length, 1),
                    new double[] {early.intercept()},
                    early.range());
            double squares = 0;
            for (int i : fold.validation()) {
                squares += StrictMath.pow(asInSearch.predict(x.row(i))[0] - Y[i], 2);
            }
            assertEquals(Math.sqrt(squares / 50), trial.error(), 50 * Math.ulp(trial.error()));
        }
        assertArrayEquals(result.ridge().fit(x, Y).weights(), result.model().weights());
    }

    private static List<List<Double>> learnt(TuningReport report) {
        return report.trials().stream()
                .limit(2)
                .map(trial -> trial.choice().lengthScales())
                .toList();
    }
}
