package dev.mercer.features.spi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class CompiledMapTest {
    private static final Matrix X =
            Matrix.wrap(new SplittableRandom(1).doubles(120).toArray(), 40, 3);
    private static final FeatureMap NYSTROM =
            Nystrom.of(Kernel.gaussian(1), 8).standardized().fit(X);
    private static final FeatureMap FOURIER =
            RandomFourier.of(Kernel.gaussian(1), 8).fit(X);

    /** Sums of 8 terms below 100, in a different order: 8·100·ε, rounded up. */
    private static final double TOLERANCE = 1e-12;

    @Test
    void stagesMatchThePublicTransform() {
        Matrix weights = X.rowRange(0, 8);
        for (FeatureMap map : List.of(NYSTROM, FOURIER)) {
            CompiledMap compiled = CompiledMap.of(map);
            assertArrayEquals(
                    map.transform(X.row(0)), compiled.getFeatureStage().apply(X.row(0)));
            assertArrayEquals(
                    map.transform(X).times(weights).row(0),
                    compiled.foldWeights(MatrixView.of(weights)).apply(X.row(0)),
                    TOLERANCE);
        }
    }

    @Test
    void nystromFactorsMultiplyToTheFeatures() {
        CompiledMap.Factorization factors =
                CompiledMap.of(NYSTROM).getFactorization().orElseThrow();
        Matrix kernelValues = Matrix.wrap(factors.kernelStage().apply(X.row(0)), 1, 8);
        assertArrayEquals(
                NYSTROM.transform(X.row(0)),
                kernelValues.times(factors.whitening().toMatrix()).row(0),
                TOLERANCE);
        assertTrue(CompiledMap.of(FOURIER).getFactorization().isEmpty());
    }
}
