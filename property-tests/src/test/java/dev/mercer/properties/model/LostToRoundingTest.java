package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Frequencies;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelRidge;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.Expect;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where one part of the data would vanish in the rounding of another, a fit is refused and never wrong. */
class LostToRoundingTest {
    private final Matrix x = Inputs.normal(300, 2, 1);

    @ParameterizedTest
    @ValueSource(doubles = {1, 1e6})
    void aTrendOnRawTimestampsDoesNotSwallowTheOtherTerm(double step) {
        Matrix timed = Inputs.matrix(300, 2, (i, j) -> j == 0 ? 1.7e9 + step * i : x.get(i, 1));
        double[] y = Arrays.stream(x.column(1)).map(v -> Math.sin(2 * v)).toArray();
        Nystrom spec =
                Nystrom.of(Kernel.linear().onColumns(0).plus(Kernel.gaussian(1).onColumns(1)), Landmarks.uniform(50));
        assertRejected(() -> spec.fit(timed), "standardized()");
        // Losing the Gaussian term would leave all of y's deviation, 0.7.
        assertTrue(
                Plain.rmse(y, Ridge.of(spec.standardized(), 1e-6).fit(timed, y).predict(timed)) < 0.01);
    }

    @ParameterizedTest
    @ValueSource(doubles = {Long.MAX_VALUE, -Float.MAX_VALUE, 1e300})
    void aSentinelDoesNotDragAFourierMapAwayFromTheOtherRows(double sentinel) {
        Matrix spoilt = x.copy();
        spoilt.set(7, 1, sentinel);
        RandomFourier spec = RandomFourier.of(Kernel.gaussian(1), 16);
        assertRejected(() -> spec.fit(spoilt), "column 1", "outliers");
        assertRejected(() -> spec.frequencies(Frequencies.fastfood()).fit(spoilt), "column 1");
        assertRejected(
                () -> RandomFourier.of(Kernel.gaussian(Matrix.identity(2)), 16).fit(spoilt), "column 1");
        assertEquals(
                16,
                RandomFourier.of(Kernel.gaussian(1).onColumns(0), 16)
                        .fit(spoilt)
                        .outputs());
    }

    @Test
    void aFourierMapStillResolvesTheRowsJustBelowThatSpan() {
        Matrix spoilt = x.copy();
        spoilt.set(7, 1, 4e12);
        RandomFourier spec = RandomFourier.of(Kernel.gaussian(1), 16);
        Matrix near = x.rowRange(0, 7);
        Matrix expected = spec.fit(x).transform(near);
        Matrix z = spec.fit(spoilt).transform(near);
        // The centre moves by 4e12/300, where doubles are 2e-6 apart. With |ω| < 4, two phases err by under 5e-5 in
        // all.
        assertClose(expected.times(expected.transpose()), z.times(z.transpose()), 5e-5);
    }

    @Test
    void aNegligibleAmplitudeIsTheUsersChoice() {
        Kernel sum = Kernel.gaussian(1).plus(Kernel.gaussian(2).withAmplitude(1e-14));
        assertEquals(5, Nystrom.of(sum, Landmarks.uniform(5)).fit(x).rank());
    }

    @Test
    void aLoneTimestampColumnIsRefusedToo() {
        Matrix times = Inputs.matrix(300, 1, (i, j) -> 1.7e9 + i);
        assertRejected(() -> KernelRidge.of(Kernel.linear(), 1e-6).fit(times, times.column(0)), "standardized()");
    }

    @Test
    void oneFarRowDoesNotHideTheRest() {
        double[] y = Inputs.targets(x, 1);
        x.set(5, 0, 1000);
        Kernel cubic = Kernel.polynomial(3, 1, 1);
        assertRejected(() -> Ridge.of(Nystrom.of(cubic, 20), 0.01).fit(x, y), "row 5");
        assertRejected(() -> KernelRidge.of(cubic, 0.01).fit(x, y), "row 5");
    }

    @Test
    void aLightFirstRowDoesNotBlurTheMean() {
        RidgeModel model = Ridge.of(Nystrom.of(Kernel.gaussian(1), 3), 1)
                .fit(Inputs.points(0, 1, 2), new double[] {1e18, 3, 3}, new double[] {1e-40, 1, 1});
        assertEquals(3, model.intercept());
    }

    @Test
    void anOverflowingPredictionIsRefused() {
        RidgeModel model = Ridge.of(Nystrom.of(Kernel.linear(), 2), 1)
                .fit(x, Inputs.affine(x, 1e10, 0).column(0));
        assertRejected(() -> model.predict(new double[] {1e300, -1e300}), "overflows");
    }

    /** Scaling the kernel and the penalty alike changes no prediction. Both fits err by about r·ε·n/λ. */
    @Test
    void theAmplitudeOfANystromKernelDoesNotMatter() {
        Matrix x = Inputs.normal(400, 2, 1);
        double[] y = Inputs.targets(x, 2);
        double[] plain =
                Ridge.of(Nystrom.of(Kernel.laplacian(1), 16), 1).fit(x, y).predict(x);
        for (double a : new double[] {0x1p-660, 0x1p660}) {
            Ridge ridge = Ridge.of(Nystrom.of(Kernel.laplacian(1).withAmplitude(a), 16), a);
            Expect.assertClose(plain, ridge.fit(x, y).predict(x), 2 * 16 * Plain.EPSILON * 400);
        }
    }
}
