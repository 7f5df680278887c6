package dev.mercer.properties.evaluation;

import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.KernelError;
import dev.mercer.evaluation.Spread;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Inputs;
import org.junit.jupiter.api.Test;

class SpreadTest {
    @Test
    void summarizesAtAnyScaleAndShift() {
        for (double[] affine : new double[][] {{1, 0}, {1, 1e15}, {0x1p1000, 0}, {0x1p-1000, 0}}) {
            double scale = affine[0];
            double shift = affine[1];
            double[] values =
                    Inputs.affine(Inputs.points(7, 1, 3, 9), scale, shift).array();
            Spread spread = Spread.of(values);
            assertArrayEquals(values, spread.values());
            assertEquals(5 * scale + shift, spread.mean());
            assertEquals(Math.sqrt(40.0 / 3) * scale, spread.standardDeviation());
            assertEquals(scale + shift, spread.lowest());
            assertEquals(2.5 * scale + shift, spread.quantile(0.25));
            assertEquals(5 * scale + shift, spread.median());
            assertEquals(9 * scale + shift, spread.quantile(1));
            assertEquals(9 * scale + shift, spread.highest());
        }
    }

    @Test
    void oneValue() {
        assertEquals(0, Spread.of(0.1).standardDeviation());
        assertEquals(0.1, Spread.of(0.1).quantile(0.3));
    }

    @Test
    void fitsTheSpecWithEachSeed() {
        Matrix x = Inputs.normal(40, 2, 1);
        FeatureSpec spec = RandomFourier.of(Kernel.gaussian(1), 8).seed(99);
        Spread spread =
                Spread.overSeeds(3, spec, x, map -> KernelError.of(map, x).frobenius());
        assertEquals(KernelError.of(spec.seed(2).fit(x), x).frobenius(), spread.values()[2]);
        assertTrue(spread.standardDeviation() > 0);
    }

    @Test
    void refusesBadInput() {
        assertRejected(Spread::of, "number of values");
        assertRejected(() -> Spread.of(1, Double.NaN), "values[1]");
        assertRejected(() -> Spread.of(1).quantile(95), "95");
        assertRejected(() -> Spread.overSeeds(0, seed -> 1), "seeds is 0");
        assertRejected(() -> Spread.overSeeds(Integer.MAX_VALUE, seed -> 1), "at most 1048576");
        assertRejected(() -> Spread.overSeeds(3, seed -> 1.0 / (seed - 2)), "seed 2");
    }
}
