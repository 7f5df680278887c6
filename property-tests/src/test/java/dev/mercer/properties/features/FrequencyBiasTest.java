package dev.mercer.properties.features;

import static dev.mercer.properties.Inputs.matrix;
import static dev.mercer.properties.Inputs.normal;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.evaluation.KernelError;
import dev.mercer.evaluation.Spread;
import dev.mercer.features.FourierMap;
import dev.mercer.features.Frequencies;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.properties.Plain;
import dev.mercer.properties.kernel.KernelCase;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every construction estimates its kernel without bias, and converges. False-alarm rates take means as normal. */
class FrequencyBiasTest {
    private static final List<Frequencies> FOR_ANY = List.of(Frequencies.independent(), Frequencies.quasiMonteCarlo());
    private static final List<Frequencies> FOR_RADIAL = List.of(
            Frequencies.orthogonal(),
            Frequencies.repelled(),
            Frequencies.fastfood(),
            Frequencies.structuredOrthogonal());
    private static final double[] DISTANCES = {1, 3, 6};

    static List<Frequencies> constructions() {
        return Stream.of(FOR_ANY, FOR_RADIAL, List.of(Frequencies.automatic()))
                .flatMap(List::stream)
                .toList();
    }

    /** The default is one of the others on each of these. */
    static List<Arguments> elementary() {
        List<Arguments> cases = new ArrayList<>();
        for (int d : new int[] {1, 2, 3, 48}) {
            for (StationaryKernel kernel :
                    List.of(Kernel.gaussian(1), Kernel.matern12(1), Kernel.matern32(1), Kernel.matern52(1))) {
                Stream.concat(FOR_ANY.stream(), FOR_RADIAL.stream())
                        .forEach(f -> cases.add(Arguments.of(kernel, f, d)));
            }
            for (StationaryKernel kernel : List.of(Kernel.laplacian(1), Kernel.cauchy(1))) {
                FOR_ANY.forEach(f -> cases.add(Arguments.of(kernel, f, d)));
            }
        }
        return cases;
    }

    /**
     * At each distance the estimate is averaged over the axes, and over as many diagonals. Seeds are added until every
     * standard error is below 0.001, so 0.005 is five of them: the 672 checks together raise a false alarm for under 1
     * in 2,000 sets of seeds.
     */
    @ParameterizedTest
    @MethodSource("elementary")
    void theMeanEstimateIsWithinFiveThousandths(StationaryKernel kernel, Frequencies frequencies, int d) {
        int lines = Math.min(d, 16);
        // The diagonals take their signs from a Hadamard matrix, so that they lie far apart. The last row is the
        // origin.
        Matrix x = matrix(6 * lines + 1, d, (i, j) -> {
            int group = i / lines;
            int line = i % lines;
            double axis = j == line * (d / lines) ? 1 : 0;
            double diagonal = (Integer.bitCount(line & j) % 2 == 0 ? 1 : -1) / Math.sqrt(d);
            return group == 6 ? 0 : DISTANCES[group % 3] * (group < 3 ? axis : diagonal);
        });
        Matrix origin = Matrix.zeros(1, d);
        RandomFourier spec = RandomFourier.of(kernel, 1000).frequencies(frequencies);
        Means means = new Means(6);
        while (means.count < 50 || means.largestStandardError() > 0.001) {
            double[] estimates = againstLastRow(spec.seed(means.count).fit(origin), x);
            double[] averages = new double[6];
            for (int i = 0; i < 6 * lines; i++) {
                averages[i / lines] += estimates[i] / lines;
            }
            means.add(averages);
        }
        for (int group = 0; group < 6; group++) {
            assertEquals(kernel.value(x.row(group * lines), origin.row(0)), means.mean(group), 0.005, "group " + group);
        }
    }

    static List<Arguments> composite() {
        StationaryKernel narrow = Kernel.matern12(0.5).onColumns(2, 0);
        StationaryKernel sum = narrow.plus(Kernel.gaussian(6).withAmplitude(2));
        List<StationaryKernel> radial = new ArrayList<>(List.of(
                sum,
                sum.times(sum),
                Kernel.matern12(2).times(Kernel.matern12(2)),
                Kernel.gaussian(2).times(Kernel.gaussian(new double[] {1, 3}).onColumns(2, 1))));
        List<Arguments> cases = new ArrayList<>();
        Set<String> radialNames = Set.of("Gaussian with a matrix", "Matérn 3/2 by column", "columns in another order");
        List<StationaryKernel> others = new ArrayList<>();
        for (KernelCase k : KernelCase.stationary(3, 1)) {
            if (radialNames.contains(k.name())) {
                radial.add((StationaryKernel) k.kernel());
            } else if (Set.of("sum", "product").contains(k.name())) {
                others.add((StationaryKernel) k.kernel());
            }
        }
        radial.forEach(kernel -> FOR_RADIAL.forEach(f -> cases.add(Arguments.of(kernel, f))));
        others.addAll(radial);
        for (Frequencies f : List.of(Frequencies.automatic(), Frequencies.quasiMonteCarlo(), Frequencies.leverage(1))) {
            others.forEach(kernel -> cases.add(Arguments.of(kernel, f)));
        }
        return cases;
    }

    /**
     * Nine features, so that a bias of order 1/r would show, as from the odd column or from sharing frequencies among
     * terms. At five standard errors, the 220 checks together raise a false alarm for under 1 in 5,000 sets of seeds.
     */
    @ParameterizedTest
    @MethodSource("composite")
    void scalesSubsetsSumsAndProductsAreUnbiased(StationaryKernel kernel, Frequencies frequencies) {
        Matrix x = Matrix.of(new double[][] {{1.5, 0, 0}, {0, 2, 0}, {0, 0, 1}, {1, -0.6, 1.2}, {0, 0, 0}});
        RandomFourier spec = RandomFourier.of(kernel, 9).frequencies(frequencies);
        Means means = new Means(4);
        while (means.count < 500) {
            means.add(againstLastRow(spec.seed(means.count).fit(x), x));
        }
        for (int i = 0; i < 4; i++) {
            assertEquals(kernel.value(x.row(i), x.row(4)), means.mean(i), 5 * means.standardError(i), "row " + i);
        }
    }

    /** Sixteen times the features leave a quarter of the error, or less, up to five standard errors of the ratio. */
    @ParameterizedTest
    @MethodSource("constructions")
    void errorFallsAsTheRootOfTheFeatures(Frequencies frequencies) {
        Spread few = error(RandomFourier.of(Kernel.matern52(2), 128).frequencies(frequencies), 8);
        Spread many = error(RandomFourier.of(Kernel.matern52(2), 2048).frequencies(frequencies), 8);
        double noise = StrictMath.hypot(few.standardDeviation() / 4, many.standardDeviation()) / Math.sqrt(20);
        assertTrue(many.mean() < few.mean() / 4 + 5 * noise, few + " against " + many);
    }

    /** scikit-learn's map is the phase form with independent frequencies. */
    @Test
    void theDefaultHalvesTheErrorOfIndependentPhases() {
        for (int d : new int[] {1, 2, 3, 4, 11, 16}) {
            RandomFourier spec = RandomFourier.of(Kernel.gaussian(Math.sqrt(d)), 512);
            double plain = error(spec.phase().frequencies(Frequencies.independent()), d)
                    .mean();
            assertTrue(error(spec, d).mean() < plain / 2, "d = " + d);
        }
    }

    private static Spread error(RandomFourier spec, int d) {
        Matrix x = normal(60, d, 1);
        return Spread.overSeeds(20, spec, x, map -> KernelError.of(map, x).frobenius());
    }

    private static double[] againstLastRow(FourierMap map, Matrix x) {
        double[][] z = map.transform(x).toArray();
        return Stream.of(z).mapToDouble(row -> Plain.dot(row, z[z.length - 1])).toArray();
    }

    /** Running means of several figures, with their standard errors. */
    private static final class Means {
        private final double[] sums;
        private final double[] squares;
        private int count;

        Means(int figures) {
            sums = new double[figures];
            squares = new double[figures];
        }

        void add(double[] values) {
            count++;
            for (int i = 0; i < sums.length; i++) {
                sums[i] += values[i];
                squares[i] += values[i] * values[i];
            }
        }

        double mean(int i) {
            return sums[i] / count;
        }

        double standardError(int i) {
            return Math.sqrt((squares[i] / count - mean(i) * mean(i)) / (count - 1));
        }

        double largestStandardError() {
            double largest = 0;
            for (int i = 0; i < sums.length; i++) {
                largest = Math.max(largest, standardError(i));
            }
            return largest;
        }
    }
}
