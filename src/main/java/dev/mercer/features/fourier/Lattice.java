package dev.mercer.features.fourier;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.buffer.MatrixView;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A randomly shifted rank-1 lattice: n points of low discrepancy in the unit cube, for any n and any dimension.
 *
 * <p>Coordinate k of point i lies at a random place in interval (i·zₖ + sₖ) mod n of n equal intervals. The random shift
 * s makes each point uniform. Each zₖ is coprime to n, so every interval gets one point. The zₖ are chosen one by one
 * to lower the worst-case error Σᵢ ∏ₖ (1 + γ·B₂(i·zₖ/n mod 1)), where B₂(x) = x² − x + 1/6. There are only so many good
 * multipliers, so further coordinates start a new lattice with its points in a new order: a Latin supercube.
 */
final class Lattice {
    /** The multipliers that are tried for each coordinate. */
    private static final int CANDIDATES = 32;
    /** The most coordinates of one lattice. */
    private static final int WIDEST = 64;
    /** γ·√dimension: the more coordinates, the less their higher interactions count. */
    private static final double GAMMA = 6;

    private final int n;
    private final int[] multipliers;
    private final double[] bernoulli;
    private final RandomStream random;

    private Lattice(int n, RandomStream random) {
        this.n = n;
        this.random = random;
        // z and n − z give mirror images.
        this.multipliers = IntStream.rangeClosed(1, Math.max(1, n / 2))
                .filter(z -> BigInteger.valueOf(z).gcd(BigInteger.valueOf(n)).equals(BigInteger.ONE))
                .toArray();
        this.bernoulli = new double[n];
        Arrays.setAll(bernoulli, i -> (double) i / n * ((double) i / n - 1) + 1.0 / 6);
    }

    /** n points, one to a row. */
    static MatrixView points(int n, int dimension, RandomStream random) {
        Lattice lattice = new Lattice(n, random);
        MatrixView points = MatrixView.zeros(n, dimension);
        int width = Math.max(1, Math.min(WIDEST, lattice.multipliers.length / 2));
        int[] generator = lattice.generator(Math.min(width, dimension));
        for (int first = 0; first < dimension; first += width) {
            lattice.fill(generator, points.columnRange(first, Math.min(dimension, first + width)));
        }
        return points;
    }

    private int[] generator(int dimension) {
        int[] generator = new int[dimension];
        double[] products = DoubleArrays.ones(n);
        for (int k = 0; k < dimension; k++) {
            double least = Double.POSITIVE_INFINITY;
            for (int candidate : random.sample(multipliers.length, k == 0 ? 1 : CANDIDATES)) {
                double error = error(products, multipliers[candidate]);
                if (error < least) {
                    least = error;
                    generator[k] = multipliers[candidate];
                }
            }
            for (int i = 0; i < n; i++) {
                products[i] *= 1 + GAMMA / Math.sqrt(dimension) * bernoulli[(int) ((long) i * generator[k] % n)];
            }
        }
        return generator;
    }

    /** The part of the worst-case error that depends on the next multiplier. */
    private double error(double[] products, int z) {
        double sum = 0;
        for (int i = 0, cell = 0; i < n; i++) {
            sum += products[i] * bernoulli[cell];
            cell += cell + z < n ? z : z - n;
        }
        return sum;
    }

    private void fill(int[] generator, MatrixView points) {
        int[] order = random.sample(n, n);
        for (int k = 0; k < points.columns(); k++) {
            long shift = random.below(n);
            for (int i = 0; i < n; i++) {
                long cell = ((long) order[i] * generator[k] + shift) % n;
                points.set(i, k, ((double) cell + random.uniform()) / n);
            }
        }
    }
}
