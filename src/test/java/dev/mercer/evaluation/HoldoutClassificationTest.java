package dev.mercer.evaluation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.RidgeClassifier;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HoldoutClassificationTest {
    /** Class 7 has the odds 3^x against class 2. */
    private static final MultiRidgeModel SCORES = MultiRidgeModel.of(
            IdentityMap.of(1),
            Matrix.of(new double[][] {{0, StrictMath.log(3)}}),
            new double[2],
            InputRange.of(new double[] {-9}, new double[] {9}));

    private static final Matrix ROWS = Matrix.of(new double[][] {{5}, {6}, {7}, {1}, {2}, {-1}});

    /** The held-out labels have the probabilities 3/4, 1/10 and 3/4. */
    @Test
    void scoresMatchTheirClosedForms() {
        Holdout split = Holdout.of(Validation.last(0.5), ROWS, new int[] {2, 7, 2, 7, 2, 2}, 0);
        RidgeClassifier model = RidgeClassifier.of(SCORES, new int[] {2, 7}, Loss.logistic());
        assertArrayEquals(new int[] {2, 7, 2}, split.trainingLabels());
        assertEquals(-StrictMath.log(0.75 * 0.1 * 0.75) / 3, split.logLoss(model), 1e-14);
        assertEquals(1.0 / 3, split.errorRate(model));
    }

    @Test
    void rejectsASquaredLossClassifierAndFractionalLabels() {
        Holdout split = Holdout.ofLast(0.5, ROWS, new double[] {2, 7.5, 2, 7, 2, 2});
        RidgeClassifier model = RidgeClassifier.of(SCORES, new int[] {2, 7});
        assertEquals(1.0 / 3, split.errorRate(model));
        assertTrue(assertThrows(IllegalArgumentException.class, () -> split.logLoss(model))
                .getMessage()
                .contains("Loss.logistic()"));
        assertTrue(assertThrows(IllegalArgumentException.class, split::trainingLabels)
                .getMessage()
                .contains("row 1 is 7.5"));
    }

    @Test
    void rowsGroupedByClassAreStratified() {
        int[] labels =
                IntStream.range(0, 150).map(i -> new int[] {1, 2, 0}[i / 50]).toArray();
        Matrix x = Matrix.wrap(new Random(1).doubles(150).toArray(), 150, 1);
        int[] heldOut = Holdout.of(0.2, x, labels).heldOutIndices();
        assertEquals(30, heldOut.length);
        assertEquals(10, Arrays.stream(heldOut).filter(i -> labels[i] == 0).count());
    }

    /** The true log odds are 2x. Three standard errors of a probability from 1,000 rows are below 0.06. */
    @Test
    void theLinearBaselineIsLogistic() {
        Random random = new Random(1);
        Matrix x = Matrix.wrap(random.doubles(1000, -2, 2).toArray(), 1000, 1);
        int[] labels = IntStream.range(0, 1000)
                .map(i -> random.nextDouble() * (1 + StrictMath.exp(-2 * x.get(i, 0))) < 1 ? 1 : 0)
                .toArray();
        RidgeClassifier model =
                Baselines.linear(x, labels, Validation.lastQuarter()).fitClassifier(x, labels);
        double probability =
                model.predictProbabilities(Matrix.of(new double[][] {{1}})).get(0, 1);
        assertEquals(1 / (1 + StrictMath.exp(-2)), probability, 0.06);
    }
}
