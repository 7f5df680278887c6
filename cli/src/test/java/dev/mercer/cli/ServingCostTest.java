package dev.mercer.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.IdentityMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.RefinedMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Loss;
import dev.mercer.model.Ridge;
import org.junit.jupiter.api.Test;

class ServingCostTest {
    /** 2 landmarks of 2 coordinates, and 3 knots. Each output has an intercept, 2 weights and a value at each knot. */
    @Test
    void aRefinedModelCountsItsKnotsAndNotItsInputs() {
        RefinedMap map = RefinedMap.of(
                IdentityMap.of(1).provenance(),
                PiecewiseLinear.of(new double[][] {{0, 1, 2}}, Matrix.identity(3)),
                Nystrom.of(Kernel.matern32(1), 2).fit(Matrix.identity(2)));
        Matrix x = Matrix.of(new double[][] {{0}, {1}, {2}});
        Ridge ridge = Ridge.of(map, 1);
        int sharedCount = 2 * 2 + 3 * (1 + 2);
        assertEquals(8L * (sharedCount + 6), ServingCost.countBytes(ridge.fit(x, x.column(0))));
        assertEquals(
                8L * (sharedCount + 3 * 6),
                ServingCost.countBytes(ridge.loss(Loss.logistic()).fitClassifier(x, new int[] {0, 1, 2})));
    }
}
