package dev.mercer.properties.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mercer.features.Concatenation;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.FeatureSpec;
import dev.mercer.features.Frequencies;
import dev.mercer.features.Normalization;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.features.RowNormalization;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.FloatMatrix;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelPca;
import dev.mercer.model.MultiRidgeModel;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The accuracy that float32 input is promised, whichever arithmetic the rounding bounds select. */
class Float32Properties {
    private static final int SPEC_COUNT = 16;

    @Property(tries = 80)
    void featuresAndPredictionsAreWithinTolerance(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int d = new int[] {1, 2, 5, 16, 70}[random.nextInt(5)];
        double offset = new double[] {0, 0, 1e3, 1e6}[random.nextInt(4)];
        // Long length scales and few columns make W nearly singular, and small penalties then make the weights cancel.
        double lengthScale = Math.sqrt(d) * Math.pow(10, random.nextDouble(-1.3, 1));
        double penalty = Math.pow(10, random.nextDouble(-12, 1));
        Matrix x = Matrix.of(createRows(random, 200, d, offset, 1).toFloat());
        double mean = random.nextBoolean() ? 0 : Math.pow(10, random.nextDouble(6));
        double[] y = Arrays.stream(x.column(0))
                .map(v -> mean + Math.sin(2 * v) + 0.3 * random.nextGaussian())
                .toArray();
        Ridge ridge = Ridge.of(createSpec(random.nextInt(SPEC_COUNT), lengthScale, 1 + random.nextInt(130)), penalty)
                .intercept(List.of(Intercept.values()).get(random.nextInt(3)));
        RidgeModel model = ridge.fit(x, y);
        MultiRidgeModel multi = Ridge.of(model.map(), penalty)
                .fit(x, Matrix.of(new double[][] {y, x.column(d - 1), y}).transpose());
        for (double spread : new double[] {1, 5, 1e5, 1e30}) {
            FloatMatrix rows = createRows(random, 23, d, offset, spread).toFloat();
            assertFeatures(model.map(), rows);
            double tolerance = 1e-3 * computeDeviation(y);
            double[] predictions = model.predict(rows);
            assertArrayEquals(model.predict(Matrix.of(rows)), predictions, tolerance);
            assertEquals(predictions[22], model.predict(rows.row(22)));
            Matrix outputs = multi.predict(rows);
            assertArrayEquals(
                    multi.predict(Matrix.of(rows)).array(),
                    outputs.array(),
                    Math.min(tolerance, 1e-3 * computeDeviation(x.column(d - 1))));
            assertArrayEquals(outputs.row(3), multi.predict(rows.row(3)));
        }
    }

    static FeatureSpec createSpec(int index, double lengthScale, int r) {
        StationaryKernel gaussian = Kernel.gaussian(lengthScale);
        return switch (index) {
            case 0 -> Nystrom.of(gaussian, r);
            case 1 -> Nystrom.of(Kernel.matern32(lengthScale), r).standardized();
            case 2 -> Nystrom.of(Kernel.matern52(lengthScale).withAmplitude(30), r);
            case 3 -> Nystrom.of(Kernel.matern12(lengthScale), r);
            case 4 -> Nystrom.of(Kernel.laplacian(lengthScale), r);
            case 5 -> Nystrom.of(Kernel.cauchy(lengthScale), r);
            case 6 -> Nystrom.of(gaussian, r).normalization(Normalization.pseudoinverse());
            case 7 -> RandomFourier.of(gaussian, r);
            case 8 -> RandomFourier.of(Kernel.matern52(lengthScale), r).phase().standardized();
            case 9 -> RandomFourier.of(gaussian, r).frequencies(Frequencies.leverage(0.1));
            case 10 -> Concatenation.of(Nystrom.of(gaussian, r), RandomFourier.of(gaussian, r + 1));
            case 11 -> KernelPca.of(Nystrom.of(gaussian, r + 3), 2);
            case 12 -> Nystrom.of(gaussian.plus(Kernel.matern32(lengthScale)), r);
            case 13 -> RandomFourier.of(Kernel.laplacian(lengthScale), r);
            case 14 -> RandomFourier.of(gaussian, r).frequencies(Frequencies.fastfood());
            default -> RowNormalization.of(Nystrom.of(gaussian, r));
        };
    }

    static void assertFeatures(FeatureMap map, FloatMatrix rows) {
        Matrix exact = Matrix.of(rows);
        Matrix expected = map.transform(exact);
        FloatMatrix actual = map.transform(rows);
        double[] diagonal = map.exactKernel().diagonal(exact);
        for (int i = 0; i < rows.rows(); i++) {
            assertArrayEquals(expected.row(i), Matrix.of(actual).row(i), 1e-4 * Math.sqrt(diagonal[i]));
            assertArrayEquals(actual.row(i), map.transform(rows.row(i)));
        }
    }

    static Matrix createRows(SplittableRandom random, int n, int d, double offset, double spread) {
        return Matrix.wrap(
                DoubleStream.generate(() -> offset + spread * random.nextGaussian())
                        .limit((long) n * d)
                        .toArray(),
                n,
                d);
    }

    static double computeDeviation(double[] values) {
        double mean = Arrays.stream(values).average().orElseThrow();
        return Math.sqrt(Arrays.stream(values)
                .map(v -> (v - mean) * (v - mean))
                .average()
                .orElseThrow());
    }
}
