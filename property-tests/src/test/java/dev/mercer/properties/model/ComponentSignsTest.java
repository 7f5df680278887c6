package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.ExactKernelPca;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelPcaMap;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import org.junit.jupiter.api.Test;

class ComponentSignsTest {
    private static final StationaryKernel KERNEL = Kernel.gaussian(2);
    private static final Matrix GRID = Inputs.matrix(301, 1, (i, j) -> i / 30.0);

    @Test
    void allRowsAsLandmarksGiveTheExactScoresForEverySeed() {
        Matrix x = Inputs.points(0, 1, 2, 4, 7);
        Matrix expected = ExactKernelPca.of(KERNEL, 3).fit(x).transform(x);
        for (int seed = 0; seed < 10; seed++) {
            Nystrom spec = Nystrom.of(KERNEL, Landmarks.uniform(5)).seed(seed);
            // W's condition number is below 1e3, and the eigenvalues are more than 0.01 apart.
            double tolerance = 1e5 * Plain.EPSILON;
            assertClose(expected, KernelPca.of(spec, 3).fit(x).transform(x), tolerance);
            assertClose(
                    expected,
                    KernelPcaStatistics.over(spec.fit(x)).add(x).solve(3).transform(x),
                    tolerance);
        }
    }

    /** By symmetry the grid's two ends tie, so the convention makes the extreme nearest the first row positive. */
    @Test
    void aSymmetricGridHasTheSameSignsForEverySeedAndMap() {
        Matrix expected = ExactKernelPca.of(KERNEL, 3).fit(GRID).transform(GRID);
        assertTrue(expected.get(0, 0) > 0);
        for (int seed = 1; seed < 8; seed++) {
            assertSameSigns(expected, ExactKernelPca.of(KERNEL, 3).seed(seed).fit(GRID));
            assertSameSigns(
                    expected, KernelPca.of(Nystrom.of(KERNEL, 12), 3).seed(seed).fit(GRID));
            assertSameSigns(
                    expected,
                    KernelPca.of(RandomFourier.of(KERNEL, 256), 3).seed(seed).fit(GRID));
        }
    }

    @Test
    void theOrderOfTheRowsDoesNotMatter() {
        Matrix reversed = Inputs.matrix(301, 1, (i, j) -> GRID.get(300 - i, 0));
        ExactKernelPca spec = ExactKernelPca.of(KERNEL, 3);
        assertSameSigns(spec.fit(GRID).transform(GRID), spec.fit(reversed));
    }

    private static void assertSameSigns(Matrix expected, KernelPcaMap pca) {
        Matrix scores = pca.transform(GRID);
        for (int j = 0; j < scores.columns(); j++) {
            assertTrue(Plain.dot(expected.column(j), scores.column(j)) > 0, "component " + j + " of " + pca);
        }
    }
}
