package dev.mercer.properties.kernel;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Plain.EPSILON;

import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelFunction;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NormalizedKernelTest {
    @Test
    void theLinearKernelBecomesTheCosineAndAZeroRowGivesZero() {
        Matrix x = Matrix.of(new double[][] {{3e100, 4e100}, {0, -2e-100}, {0, 0}});
        Matrix expected = Matrix.of(new double[][] {{1, -0.8, 0}, {-0.8, 1, 0}, {0, 0, 0}});
        Kernel cosine = Kernel.linear().normalized();
        assertClose(expected, cosine.gram(x, x), 8 * EPSILON);
        assertClose(expected, Plain.gram(cosine::value, x, x), 8 * EPSILON);
    }

    @Property(tries = 10)
    void followsItsDefinitionForEveryKind(@ForAll long seed) {
        Matrix x = Inputs.normal(9, 3, seed);
        Matrix y = Inputs.normal(70, 3, seed + 1);
        Kernel cubic = Kernel.polynomial(3, 0.5, 1);
        for (Kernel k : List.of(
                cubic.onColumns(2, 0),
                cubic.onRescaled(new double[] {1, 2, 3}, new double[] {2, 1, 4}),
                cubic.withAmplitude(3).plus(Kernel.matern52(1)),
                cubic.times(Kernel.gaussian(Matrix.identity(3))),
                cubic.normalized().plus(Kernel.of(Plain::dot)))) {
            KernelFunction defined = (a, b) -> k.value(a, b) / Math.sqrt(k.value(a, a) * k.value(b, b));
            // Three kernel values enter, each within some 20ε of √(k(x, x)·k(y, y)).
            assertClose(Plain.gram(defined, x, y), k.normalized().gram(x, y), 64 * EPSILON);
            assertClose(Plain.gram(defined, x, y), Plain.gram(k.normalized()::value, x, y), 64 * EPSILON);
        }
    }

    @Test
    void aStationaryKernelLosesItsAmplitudeAndKeepsItsSpectrum() {
        StationaryKernel kernel = Kernel.gaussianGamma(1).withAmplitude(9).normalized();
        Matrix x = Inputs.points(0, 1);
        // Five standard deviations of 20,000 independent features.
        assertClose(
                Kernel.gaussianGamma(1).gram(x),
                Plain.gram(RandomFourier.of(kernel, 20_000).fit(x).transform(x)),
                5 / Math.sqrt(20_000));
    }

    @Test
    void refusesANegativeSquaredLength() {
        Kernel kernel = Kernel.of((x, y) -> -1).normalized();
        assertRejected(() -> kernel.value(new double[] {0}, new double[] {1}), "not positive semidefinite");
        assertRejected(() -> kernel.gram(Inputs.points(0, 1)), "not positive semidefinite");
    }
}
