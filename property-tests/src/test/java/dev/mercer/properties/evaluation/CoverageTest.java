package dev.mercer.properties.evaluation;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.evaluation.Coverage;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CoverageTest {
    /** With one landmark the residual is 1 − k², and raw timestamps change nothing. */
    @Test
    void oneLandmark() {
        for (double origin : new double[] {0, 1.7e9}) {
            Matrix x = Inputs.affine(Inputs.points(0, 1, -2, 100), 1, origin);
            Coverage coverage = Coverage.of(
                    Nystrom.of(Kernel.gaussianGamma(1), Landmarks.atRows(0)).fit(x), x);
            assertArrayEquals(new double[] {0, 1, 2, 100}, coverage.distances().values());
            assertEquals(1.5, coverage.distances().median());
            double[] residuals = {0, 1 - StrictMath.exp(-2), 1 - StrictMath.exp(-8), 1};
            assertClose(residuals, coverage.residuals().values(), 8 * EPSILON);
        }
    }

    @Property(tries = 15)
    void agreesWithEachRowAlone(
            @ForAll @IntRange(min = 2, max = 500) int n,
            @ForAll @IntRange(min = 1, max = 70) int m,
            @ForAll long seed) {
        Matrix x = Inputs.affine(Inputs.normal(n, 3, seed), 50, 7);
        NystromMap map = Nystrom.of(Kernel.polynomial(3, 1, 1), m)
                .standardized()
                .seed(seed)
                .fit(x);
        Coverage coverage = Coverage.of(map, x);
        double[] residuals = coverage.residuals().values();
        double[] distances = coverage.distances().values();
        int[] nearest = coverage.nearestLandmarks();
        for (int i = 0; i < n; i++) {
            double[] row = x.row(i);
            double[] all = Arrays.stream(map.landmarks().toArray())
                    .mapToDouble(
                            landmark -> distance(row, landmark, map.scaling().deviations()))
                    .toArray();
            double least = Arrays.stream(all).min().orElseThrow();
            assertEquals(least, distances[i], 8 * EPSILON * least);
            assertEquals(least, all[nearest[i]], 8 * EPSILON * least);
            assertEquals(map.residual(row), residuals[i]);
        }
    }

    @Test
    void refusesBadInput() {
        NystromMap map = Nystrom.of(Kernel.gaussian(1), 1).fit(Inputs.points(0));
        assertRejected(() -> Coverage.of(map, Matrix.zeros(1, 2)), "2 columns");
        assertRejected(() -> Coverage.of(map, Inputs.points(0, Double.NaN)), "row 1");
        assertRejected(() -> Coverage.of(map, Inputs.points(0, 1e200)), "row 1", "too far");
    }

    private static double distance(double[] x, double[] y, double[] units) {
        double[] delta = new double[x.length];
        Arrays.setAll(delta, j -> (x[j] - y[j]) / units[j]);
        return Math.sqrt(Plain.dot(delta, delta));
    }
}
