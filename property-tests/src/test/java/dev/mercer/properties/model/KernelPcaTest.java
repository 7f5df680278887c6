package dev.mercer.properties.model;

import static dev.mercer.properties.Expect.assertClose;
import static dev.mercer.properties.Expect.assertRejected;
import static dev.mercer.properties.Inputs.normal;
import static dev.mercer.properties.Inputs.points;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Landmarks;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RandomFourier;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.model.Intercept;
import dev.mercer.model.KernelPca;
import dev.mercer.model.KernelPcaMap;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.model.Ridge;
import dev.mercer.properties.Inputs;
import dev.mercer.properties.Plain;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class KernelPcaTest {
    /** Eigenvalues below 100 err by about r·ε·100 = 1e-12, and eigenvectors by that over gaps above 0.01. */
    private static final double TOLERANCE = 1e-10;

    private static final Matrix X = normal(90, 3, 1);
    private static final FeatureMap NYSTROM = Nystrom.of(Kernel.gaussian(1), 30).fit(X);
    private static final FeatureMap FOURIER =
            RandomFourier.of(Kernel.gaussian(1), 41).fit(X);

    /** PKP, by plain loops. */
    static Matrix centred(Matrix k) {
        double[] means = Arrays.stream(k.toArray())
                .mapToDouble(row -> Arrays.stream(row).sum() / row.length)
                .toArray();
        double grand = Arrays.stream(means).sum() / means.length;
        return Inputs.matrix(k.rows(), k.rows(), (i, j) -> k.get(i, j) - (means[i] + means[j]) + grand);
    }

    /** The eigenvalues are the largest of K, and the eigenvectors are orthonormal, with Ku = λu. */
    static void assertLeadingPairs(Matrix k, KernelPcaMap pca, Matrix x, double tolerance) {
        double[] lambda = pca.eigenvalues();
        assertClose(Arrays.copyOf(SymmetricEigen.jacobi(k).values(), lambda.length), lambda, tolerance);
        Matrix u = pca.eigenvectors(x);
        assertClose(Matrix.identity(lambda.length), Plain.gram(u.transpose()), tolerance);
        assertClose(
                Inputs.matrix(u.rows(), u.columns(), (i, j) -> lambda[j] * u.get(i, j)),
                Plain.gram(Plain::dot, k, u.transpose()),
                tolerance);
    }

    @Test
    void aComponentPastTheRankScoresZero() {
        Matrix x = points(0, 1);
        KernelPcaMap pca =
                KernelPca.of(Nystrom.of(Kernel.gaussianGamma(1), 2), 3).fit(x);
        double score = Math.sqrt((1 - StrictMath.exp(-1)) / 2);
        assertEquals(0.562192, score, 1e-6);
        double[] first = pca.transform(x).column(0);
        assertEquals(score, Math.abs(first[0]), 1e-15);
        assertEquals(-first[0], first[1], 1e-15);
        assertClose(new double[] {2 * score * score, 0, 0}, pca.eigenvalues(), 1e-15);
        for (int j = 1; j < 3; j++) {
            assertClose(new double[3], pca.transform(points(0, 1, 0.3)).column(j), 0);
            assertClose(new double[2], pca.eigenvectors(x).column(j), 0);
        }
    }

    @Test
    void newRowsAreCentredByTheTrainingMean() {
        KernelPcaMap pca = KernelPca.of(Nystrom.of(Kernel.linear(), 3), 1).fit(points(0, 1, 5));
        assertClose(points(-2, -1, 3, 8), pca.transform(points(0, 1, 5, 10)), 1e-14);
        assertEquals(14, pca.eigenvalues()[0], 1e-13);
    }

    @Test
    void theWorkedExampleHasItsUncentredEigenpairs() {
        Matrix x = points(0, 1);
        Kernel kernel = Kernel.gaussianGamma(StrictMath.log(2));
        KernelPcaMap pca = KernelPca.of(Nystrom.of(kernel, Landmarks.atRows(0)), 2)
                .uncentred()
                .fit(x);
        assertClose(new double[] {1.25, 0}, pca.eigenvalues(), 1e-15);
        assertClose(
                new double[] {2 / Math.sqrt(5), 1 / Math.sqrt(5)},
                pca.eigenvectors(x).column(0),
                1e-15);
    }

    @Test
    void theEigenpairsAreThoseOfTheApproximateKernelMatrix() {
        for (FeatureMap map : List.of(NYSTROM, FOURIER)) {
            Matrix k = Plain.gram(map.transform(X));
            assertLeadingPairs(centred(k), KernelPca.of(map, 6).fit(X), X, TOLERANCE);
            assertLeadingPairs(k, KernelPca.of(map, 6).uncentred().fit(X), X, TOLERANCE);
        }
    }

    @Test
    void foldingKeepsTheScoresAndThePredictions() {
        double[] y = Inputs.targets(X, 2);
        Matrix later = normal(20, 3, 3);
        for (FeatureMap map : List.of(NYSTROM, FOURIER)) {
            KernelPcaMap pca = KernelPca.of(map, 5).fit(X);
            Matrix z = map.transform(later);
            Matrix shifted = Inputs.matrix(z.rows(), z.columns(), (i, j) -> z.get(i, j) - pca.mean()[j]);
            Matrix scores = Plain.gram(Plain::dot, shifted, pca.directions().transpose());
            assertClose(scores, pca.transform(later), TOLERANCE);
            assertArrayEquals(pca.transform(later).row(7), pca.transform(later.row(7)));
            double[] unfolded = Ridge.of(IdentityMap.of(5), 0.1)
                    .intercept(Intercept.MEAN)
                    .fit(pca.transform(X), y)
                    .predict(scores);
            Ridge ridge = Ridge.of(KernelPca.of(map, 5), 0.1);
            assertClose(unfolded, ridge.fit(X, y).predict(later), TOLERANCE);
            assertClose(points(unfolded), ridge.fit(X, points(y)).predict(later), TOLERANCE);
        }
    }

    @Test
    void batchesMergesAndWeightsAgreeWithOneFit() {
        KernelPcaMap whole = KernelPca.of(NYSTROM, 4).fit(X);
        double[] weights = new double[50];
        Arrays.fill(weights, 4);
        KernelPcaStatistics late = KernelPcaStatistics.over(NYSTROM)
                .add(X.rowRange(40, 90), weights)
                .decay(0.25);
        KernelPcaStatistics rebuilt =
                KernelPcaStatistics.of(late.map(), late.weight(), late.origin(), late.offset(), late.scatter());
        KernelPcaMap merged = KernelPcaStatistics.over(NYSTROM)
                .add(X.rowRange(0, 1))
                .add(X.rowRange(1, 40))
                .merge(rebuilt)
                .solve(4);
        assertClose(whole.eigenvalues(), merged.eigenvalues(), TOLERANCE);
        assertClose(whole.transform(X), merged.transform(X), TOLERANCE);
    }

    @Test
    void roundingIsNotTakenForAComponent() {
        Matrix t = normal(3000, 1, 4);
        Matrix line = Inputs.matrix(3000, 2, (i, j) -> 1e10 + (j + 0.3) * t.get(i, 0));
        assertEquals(0, KernelPca.of(IdentityMap.of(2), 2).fit(line).eigenvalues()[1]);
        Matrix same = points(3, 3, 3);
        KernelPcaMap none =
                KernelPca.of(RandomFourier.of(Kernel.gaussian(1), 8), 1).fit(same);
        assertClose(points(0, 0), none.transform(points(3, 4)), 0);
    }

    @Test
    void aMapIsRebuiltFromItsPartsAndFollowsItsSeed() {
        KernelPca spec = KernelPca.of(RandomFourier.of(Kernel.gaussian(1), 16), 3);
        KernelPcaMap pca = spec.seed(5).fit(X);
        KernelPcaMap rebuilt = KernelPcaMap.of(pca.map(), pca.mean(), pca.directions(), pca.eigenvalues());
        assertEquals(pca, rebuilt);
        assertEquals(pca.transform(X), rebuilt.transform(X));
        assertNotEquals(pca, spec.fit(X));
    }

    @Test
    void badInputIsRefused() {
        FeatureMap map = IdentityMap.of(2);
        Matrix v = Matrix.identity(2);
        assertRejected(() -> KernelPca.of(map, 0), "components is 0");
        assertRejected(() -> KernelPca.of(map, Integer.MAX_VALUE), "at most 32768");
        assertRejected(() -> KernelPca.of(map, 1).fit(X), "3 columns");
        assertRejected(() -> KernelPca.of(IdentityMap.of(1), 1).fit(points(1, Double.NaN)), "row 1");
        assertRejected(() -> KernelPca.of(IdentityMap.of(1), 1).fit(points(1e154, -1e154)), "overflows");
        assertRejected(() -> KernelPcaStatistics.over(map).solve(1), "no rows");
        assertRejected(() -> KernelPcaStatistics.over(map).decay(2), "from 0 to 1");
        assertRejected(() -> KernelPcaStatistics.over(NYSTROM).merge(KernelPcaStatistics.over(FOURIER)), "different");
        assertRejected(() -> KernelPcaMap.of(map, new double[3], v, new double[2]), "the mean has 3");
        assertRejected(() -> KernelPcaMap.of(map, new double[2], v, new double[] {1, 2}), "largest first");
        assertRejected(() -> KernelPcaMap.of(map, new double[2], v, new double[] {1, -1}), "eigenvalues[1]");
    }
}
