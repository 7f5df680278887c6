package dev.mercer.properties.features;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.affine;
import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.targets;
import static dev.mercer.properties.Plain.EPSILON;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.FourierMap;
import dev.mercer.features.Frequencies;
import dev.mercer.features.HadamardFrequencies;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Execution;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.Ridge;
import dev.mercer.model.RidgeModel;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The shape of each construction, and the parts of the maps that they give. */
class FrequenciesTest {
    private static final StationaryKernel GAUSSIAN = Kernel.gaussian(1);
    private static final StationaryKernel COMPOSITE = Kernel.gaussian(matrix(5, 5, (i, j) -> i == j ? 3 : 1))
            .plus(Kernel.matern52(2).onColumns(4, 1).times(Kernel.gaussian(3)));

    private final Matrix x = affine(normal(40, 5, 1), 2, 7);

    static List<Frequencies> all() {
        return Stream.concat(FrequencyBiasTest.constructions().stream(), Stream.of(Frequencies.leverage(0.1)))
                .toList();
    }

    /** Angles stay below 256 radians, and either route rounds each fewer than 32 times. */
    @ParameterizedTest
    @MethodSource("all")
    void theDenseFrequenciesGiveTheSameFeatures(Frequencies frequencies) {
        for (int r : new int[] {1, 2, 3, 129, 600}) {
            RandomFourier spec = RandomFourier.of(COMPOSITE, r).frequencies(frequencies);
            for (FourierMap map :
                    List.of(spec.standardized().fit(x), spec.phase().fit(x))) {
                Matrix omega = map.frequencies();
                double[] weights = map.weights()
                        .orElse(matrix(1, omega.rows(), (i, j) -> 1).row(0));
                FourierMap dense =
                        FourierMap.weighted(map.kernel(), map.provenance(), map.centre(), omega, map.phases(), weights);
                assertEquals(r, map.outputs());
                assertClose(dense.transform(x), map.transform(x), 32 * 256 * EPSILON);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("all")
    void aMapIsRebuiltFromItsPartsAndItsSeed(Frequencies frequencies) {
        RandomFourier spec = RandomFourier.of(COMPOSITE, 1201).frequencies(frequencies);
        FourierMap map = spec.fit(x);
        FourierMap rebuilt = rebuild(map);
        assertEquals(map, rebuilt);
        assertEquals(map.hashCode(), rebuilt.hashCode());
        assertEquals(map.transform(x), rebuilt.transform(x));
        assertArrayEquals(map.transform(x).row(7), map.transform(x.row(7)));
        assertEquals(map, Execution.withThreads(1, () -> spec.fit(x)));
        assertNotEquals(map, spec.seed(1).fit(x));
    }

    /** Folding moves each angle, of below 256 radians, by a few roundings. */
    @ParameterizedTest
    @MethodSource("all")
    void foldedWeightsPredictAsTheFeaturesDo(Frequencies frequencies) {
        RidgeModel model = Ridge.of(RandomFourier.of(COMPOSITE, 151).frequencies(frequencies), 0.1)
                .fit(x, targets(x, 1));
        double size = Arrays.stream(model.weights()).map(Math::abs).sum();
        for (double[] row : x.toArray()) {
            double expected = model.intercept() + Plain.dot(model.map().transform(row), model.weights());
            assertEquals(expected, model.predict(row), 4 * 256 * EPSILON * size);
        }
    }

    @ParameterizedTest
    @MethodSource("all")
    void farRowsGetFeaturesOrARefusal(Frequencies frequencies) {
        FourierMap map = RandomFourier.of(Kernel.gaussian(1e-3), 64)
                .frequencies(frequencies)
                .fit(x);
        double[] near = map.transform(x.row(0));
        double[] far = map.transform(new double[] {1e100, 0, 3, -1e17, 0});
        assertEquals(Plain.dot(near, near), Plain.dot(far, far), 1e-13);
        assertRejected(() -> map.transform(new double[] {1e308, 0, 0, 0, 0}), "overflow");
    }

    /** Each of d reflections rounds a sum of d terms. */
    @Test
    void blocksAreOrthogonal() {
        for (int d : new int[] {2, 16, 17, 128}) {
            checkOrthogonalBlocks(Frequencies.orthogonal(), d);
        }
        checkOrthogonalBlocks(Frequencies.structuredOrthogonal(), 128);
    }

    /**
     * Over δ ~ N(0, τ²I), the estimate's mean square is the mean over pairs of E[cos ωᵢ·δ·cos ωⱼ·δ], which has a closed
     * form. One seed gives both constructions the same radii, and so the same other terms of the squared error. The counts
     * make whole orbits, spare frequencies, an incomplete orbit, several shells, and too few for orbits.
     */
    @Test
    void repulsionLowersTheSquaredErrorAtAnySize() {
        for (int d : new int[] {2, 3, 4, 7, 16, 17, 33}) {
            for (int count : new int[] {64, 67, 127, 128, 211, 701}) {
                double repelled = meanSquare(frequencies(GAUSSIAN, Frequencies.repelled(), count, d));
                double orthogonal = meanSquare(frequencies(GAUSSIAN, Frequencies.orthogonal(), count, d));
                assertTrue(repelled < orthogonal, count + " frequencies of " + d + " columns");
            }
        }
    }

    /** Chance brings two of 130 lines in the plane within 1e-7 radians of each other once in 2,000 draws. */
    @Test
    void repelledDirectionsAllDiffer() {
        for (int d = 2; d <= 6; d++) {
            for (int count = 65; count <= 130; count++) {
                Matrix gram = Plain.gram(frequencies(GAUSSIAN, Frequencies.repelled(), count, d));
                for (int i = 0; i < count; i++) {
                    for (int j = 0; j < i; j++) {
                        double squaredCosine = gram.get(i, j) * gram.get(i, j) / (gram.get(i, i) * gram.get(j, j));
                        assertTrue(squaredCosine < 1 - 1e-14, count + " frequencies of " + d + " columns");
                    }
                }
            }
        }
    }

    /** Times the number of pairs, at τ² = 2/d. */
    private static double meanSquare(Matrix omega) {
        Matrix gram = Plain.gram(omega);
        double sum = 0;
        for (int i = 0; i < gram.rows(); i++) {
            for (int j = 0; j < gram.rows(); j++) {
                sum += StrictMath.exp(-(gram.get(i, i) + gram.get(j, j)) / omega.columns())
                        * StrictMath.cosh(2 * gram.get(i, j) / omega.columns());
            }
        }
        return sum;
    }

    /** In two dimensions P(‖ω‖ ≤ ρ) is 1 − exp(−ρ²/2) for a normal, and 1 − (1 + ρ²/n)^(−n/2) for a t vector. */
    @Test
    void radiiAreStratified() {
        List<StationaryKernel> kernels = List.of(GAUSSIAN, Kernel.matern12(1), Kernel.matern32(1), Kernel.matern52(1));
        for (int k = 0; k < kernels.size(); k++) {
            double n = 2 * k - 1;
            Matrix omega = frequencies(kernels.get(k), Frequencies.orthogonal(), 20_000, 2);
            checkOneInEachInterval(Stream.of(omega.toArray())
                    .mapToDouble(row -> Plain.dot(row, row))
                    .map(s -> 1 - (n < 0 ? StrictMath.exp(-s / 2) : StrictMath.pow(1 + s / n, -n / 2)))
                    .toArray());
        }
    }

    /** Rows carry random signs, so each pair of mirror-image intervals holds two points; the last column is folded. */
    @Test
    void latticeCoordinatesAreStratifiedAtAnySize() {
        for (int count : new int[] {2, 6, 210, 256}) {
            Matrix omega = frequencies(Kernel.laplacian(1), Frequencies.quasiMonteCarlo(), count, 100);
            for (int k = 0; k < omega.columns(); k++) {
                int[] points = new int[count / 2];
                Arrays.stream(omega.column(k))
                        .forEach(w -> points[(int) (StrictMath.atan(Math.abs(w)) / Math.PI * count)]++);
                assertTrue(Arrays.stream(points).allMatch(held -> held == 2), count + " points, column " + k);
            }
        }
    }

    /** Under a small penalty, high frequencies on smooth data have the most leverage. */
    @Test
    void leverageFavoursRareFrequenciesAndWeightsThemDown() {
        Matrix rows = normal(3000, 1, 1);
        FourierMap map = RandomFourier.of(GAUSSIAN, 40)
                .frequencies(Frequencies.leverage(1e-3))
                .fit(rows);
        double[] omega = map.frequencies().column(0);
        double[] weights = map.weights().orElseThrow();
        assertEquals(20, Arrays.stream(omega).distinct().count());
        assertTrue(Plain.dot(omega, omega) / 20 > 1.5, "the spectrum's own second moment is 1");
        assertTrue(weights[19] < weights[0]);
        for (double lambda : new double[] {Double.MIN_VALUE, Double.MAX_VALUE}) {
            RandomFourier spec = RandomFourier.of(GAUSSIAN, 40).frequencies(Frequencies.leverage(lambda));
            double[] even = spec.fit(Matrix.zeros(9, 1)).weights().orElseThrow();
            // Equal rows give equal scores, up to the rounding that the least penalty, 1e-11, amplifies.
            assertClose(matrix(1, 20, (i, j) -> 1).row(0), even, 1e11 * EPSILON);
        }
    }

    @Test
    void unsuitableConstructionsAreRefused() {
        for (StationaryKernel kernel : List.of(
                Kernel.laplacian(1),
                GAUSSIAN.times(Kernel.cauchy(1)),
                GAUSSIAN.plus(Kernel.cauchy(1).withAmplitude(1e-9)))) {
            for (Frequencies f : List.of(
                    Frequencies.orthogonal(),
                    Frequencies.repelled(),
                    Frequencies.fastfood(),
                    Frequencies.structuredOrthogonal())) {
                assertRejected(
                        () -> RandomFourier.of(kernel, 8).frequencies(f).fit(x), f.toString(), "quasiMonteCarlo()");
            }
        }
        assertRejected(() -> Frequencies.leverage(0), "is 0.0", "above 0");
    }

    /** With v = (2·3, 5): H·(6, −5) = (1, 11), swapped to (11, 1); H·(11, 2) = (13, 9). */
    @Test
    void aTermComputesItsFormula() {
        FourierMap map = structured(term(0, new int[] {1, 0}, 2, new int[] {1, 0}));
        double[] angles =
                map.frequencies().times(Matrix.of(new double[][] {{5}, {3}})).column(0);
        assertClose(new double[] {13, 4.5}, angles, 64 * EPSILON);
    }

    @Test
    void badPartsAreRefused() {
        int[] both = {0, 1};
        assertRejected(() -> term(-1, both, 2, both), "start at -1");
        assertRejected(() -> term(0, new int[] {0, -1}, 2, both), "columns[1] is -1");
        assertRejected(() -> term(0, both, 3, both), "power of two");
        assertRejected(() -> term(0, both, 4, both), "diagonals has 2 columns");
        assertRejected(() -> term(0, both, 2, new int[] {1, 1}), "permutation[1] is 1");
        assertRejected(() -> structured(term(1, both, 2, both)), "frequency 0");
        assertRejected(() -> structured(term(0, new int[] {0, 2}, 2, both)), "column 2");
        assertRejected(() -> structured(), "terms is 0");
        FourierMap map = RandomFourier.of(GAUSSIAN, 2).fit(x);
        assertRejected(
                () -> FourierMap.weighted(
                        GAUSSIAN, map.provenance(), map.centre(), map.frequencies(), map.phases(), new double[] {-1}),
                "weights[0] is -1");
    }

    private static HadamardFrequencies term(int first, int[] columns, int width, int[] permutation) {
        Matrix diagonals = Matrix.of(new double[][] {{1, -1}, {1, 2}});
        return HadamardFrequencies.of(
                first, columns, new double[] {2, 1}, Optional.empty(), width, diagonals, permutation, new double[] {
                    1, 0.5
                });
    }

    private static FourierMap structured(HadamardFrequencies... terms) {
        FourierMap map = RandomFourier.of(GAUSSIAN, 2).fit(Matrix.zeros(1, 2));
        return FourierMap.structured(GAUSSIAN, map.provenance(), map.centre(), List.of(terms), map.phases());
    }

    private static FourierMap rebuild(FourierMap m) {
        if (m.weights().isPresent()) {
            double[] weights = m.weights().orElseThrow();
            return FourierMap.weighted(m.kernel(), m.provenance(), m.centre(), m.frequencies(), m.phases(), weights);
        }
        List<HadamardFrequencies> terms = m.structure().stream()
                .map(t -> HadamardFrequencies.of(
                        t.first(),
                        t.columns(),
                        t.scales(),
                        t.mixing(),
                        t.width(),
                        t.diagonals(),
                        t.permutation(),
                        t.gains()))
                .toList();
        return terms.isEmpty()
                ? FourierMap.of(m.kernel(), m.provenance(), m.centre(), m.frequencies(), m.phases())
                : FourierMap.structured(m.kernel(), m.provenance(), m.centre(), terms, m.phases());
    }

    private static Matrix frequencies(StationaryKernel kernel, Frequencies frequencies, int count, int d) {
        return RandomFourier.of(kernel, 2 * count)
                .frequencies(frequencies)
                .fit(Matrix.zeros(1, d))
                .frequencies();
    }

    private static void checkOrthogonalBlocks(Frequencies frequencies, int d) {
        Matrix gram = Plain.gram(frequencies(GAUSSIAN, frequencies, 2 * d + d / 2, d));
        for (int i = 0; i < gram.rows(); i++) {
            for (int j = i - i % d; j < i; j++) {
                assertEquals(0, gram.get(i, j) / Math.sqrt(gram.get(i, i) * gram.get(j, j)), d * d * EPSILON);
            }
        }
    }

    /** The table of the radial law is right to 1e-7. */
    private static void checkOneInEachInterval(double[] probabilities) {
        Arrays.sort(probabilities);
        for (int j = 0; j < probabilities.length; j++) {
            assertEquals((j + 0.5) / probabilities.length, probabilities[j], 0.5 / probabilities.length + 1e-7);
        }
    }
}
