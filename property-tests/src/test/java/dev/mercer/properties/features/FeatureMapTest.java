package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.FourierMap;
import dev.mercer.features.Frequencies;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.NystromMap;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.Whitening;
import dev.mercer.features.Workspace;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.kernel.KernelCase;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every map promises. */
class FeatureMapTest {
    static List<FeatureSpec> specs() {
        return specs(Kernel.gaussian(2), 33);
    }

    private static List<FeatureSpec> specs(StationaryKernel kernel, int r) {
        Nystrom nystrom = Nystrom.of(kernel, Landmarks.uniform(r));
        RandomFourier fourier = RandomFourier.of(kernel, r).frequencies(Frequencies.independent());
        return List.of(
                nystrom.standardized(),
                nystrom.normalization(r <= 49 ? Normalization.pseudoinverse() : Normalization.cholesky()),
                fourier.standardized(),
                fourier.phase());
    }

    @Test
    void aBatchEqualsItsSingleRowsAtEverySize() {
        for (int size : Inputs.boundarySizes(1009)) {
            for (FeatureSpec spec : specs(Kernel.gaussian(1), size)) {
                checkRows(spec.fit(normal(size, 6, size)), normal(7, 6, -size));
            }
            for (FeatureSpec spec : specs(Kernel.gaussian(Math.sqrt(size)), 9)) {
                checkRows(spec.fit(normal(9, 3, size)), normal(size, 3, -size));
                checkRows(spec.fit(normal(9, size, size)), normal(7, size, -size));
            }
        }
    }

    @Test
    void aBatchEqualsItsSingleRowsUnderEveryKernel() {
        for (double spread : new double[] {1, 1000}) {
            Matrix x = affine(normal(50, 3, 1), spread, 0);
            KernelCase.all(3, 1)
                    .forEach(k -> checkRows(Nystrom.of(k.kernel(), 33).fit(x), x));
        }
    }

    @ParameterizedTest
    @MethodSource("specs")
    void viewsAreReadAndWrittenInPlace(FeatureSpec spec) {
        Matrix x = normal(60, 3, 1).rowRange(5, 55);
        FeatureMap map = spec.fit(x);
        Matrix frame = matrix(52, map.outputs(), (i, j) -> Double.NaN);
        map.transform(x, frame.rowRange(1, 51));
        assertEquals(spec.fit(x.copy()).transform(x.copy()), frame.rowRange(1, 51));
        assertTrue(Arrays.stream(frame.row(0)).allMatch(Double::isNaN));
        assertTrue(Arrays.stream(frame.row(51)).allMatch(Double::isNaN));
    }

    @ParameterizedTest
    @MethodSource("specs")
    void theSeedAndTheRowsDecideTheMap(FeatureSpec spec) {
        Matrix x = normal(60, 3, 1);
        FeatureMap map = spec.seed(7).fit(x);
        Matrix z = map.transform(x);
        assertEquals(spec.seed(0).fit(x), spec.fit(x));
        assertNotEquals(z, spec.seed(8).fit(x).transform(x));
        Arrays.fill(x.array(), 0);
        assertEquals(spec.seed(7).fit(normal(60, 3, 1)), map);
        assertEquals(z, map.transform(normal(60, 3, 1)));
    }

    @ParameterizedTest
    @MethodSource("specs")
    void aMapIsRebuiltFromItsParts(FeatureSpec spec) {
        Matrix x = normal(60, 3, 1);
        FeatureMap map = spec.fit(x);
        FeatureMap rebuilt;
        if (map instanceof NystromMap m) {
            Whitening r = Whitening.of(
                    m.normalization(), m.whitening().cutoff(), m.whitening().matrix());
            rebuilt = NystromMap.of(m.kernel(), m.provenance(), m.landmarks(), r);
        } else {
            FourierMap m = (FourierMap) map;
            rebuilt = FourierMap.of(m.kernel(), m.provenance(), m.centre(), m.frequencies(), m.phases());
        }
        assertEquals(map, rebuilt);
        assertEquals(map.transform(x), rebuilt.transform(x));
    }

    @ParameterizedTest
    @MethodSource("specs")
    void badRowsAreRefused(FeatureSpec spec) {
        Matrix x = normal(300, 3, 1);
        FeatureMap map = spec.fit(x);
        for (double bad : new double[] {Double.NaN, Double.NEGATIVE_INFINITY}) {
            Matrix spoilt = x.copy();
            spoilt.set(299, 2, bad);
            assertRejected(() -> spec.fit(spoilt), "row 299, column 2", "is " + bad, "remove or replace");
            assertRejected(() -> map.transform(spoilt), "row 299, column 2", "is " + bad);
            assertRejected(() -> map.transform(spoilt.row(299)), "column 2", "is " + bad);
        }
        assertRejected(() -> spec.fit(Matrix.zeros(0, 3)), "no rows");
        assertRejected(() -> spec.fit(Matrix.zeros(3, 0)), "no columns");
        assertRejected(() -> map.transform(Matrix.zeros(2, 4)), "4 columns", "needs 3");
        assertRejected(() -> map.transform(new double[2]), "2 columns", "needs 3");
        assertRejected(() -> map.transform(new double[3], new double[1]), "out has 1");
        assertRejected(() -> map.transform(x, Matrix.zeros(299, map.outputs())), "out has 299 rows");
        checkRows(map, x.rowRange(0, 2));
    }

    @Test
    void anOutputThatOverlapsTheInputOrPassesTheLargestArrayIsRefused() {
        Matrix x = normal(6, 4, 1);
        FeatureMap map = RandomFourier.of(Kernel.gaussian(1), 4).fit(x);
        double[] row = x.row(0);
        assertRejected(() -> map.transform(x.rowRange(0, 3), x.rowRange(2, 5)), "overlaps");
        assertRejected(() -> map.transform(row, row), "overlaps");
        Matrix tall = Matrix.zeros(500_000, 1);
        assertRejected(
                () -> RandomFourier.of(Kernel.gaussian(1), 5000).fit(points(0)).transform(tall), "fewer rows");
    }

    private static void checkRows(FeatureMap map, Matrix x) {
        Matrix z = map.transform(x);
        Workspace workspace = map.newWorkspace();
        double[] out = new double[map.outputs()];
        for (int i = 0; i < x.rows(); i++) {
            assertArrayEquals(z.row(i), map.transform(x.row(i)));
            map.transform(x.row(i), out, workspace);
            assertArrayEquals(z.row(i), out);
        }
    }
}
