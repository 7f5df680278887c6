package dev.mercer.features.landmarks;

import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomPermutation;
import dev.mercer.internal.RandomStream;
import dev.mercer.internal.WeightedSampler;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Rules that draw up to m different rows, and ask the kernel only which rows differ. */
public final class RandomLandmarkSelector {
    private RandomLandmarkSelector() {}

    /** The first different rows of a random order. */
    public static Matrix uniform(Matrix x, Kernel kernel, int m, RandomStream random) {
        DistinctRows chosen = new DistinctRows(x, kernel, m);
        RandomPermutation order = new RandomPermutation(x.rows(), random);
        while (!chosen.isFull() && order.hasNext()) {
            chosen.add(order.nextInt());
        }
        return chosen.rows();
    }

    /** Each draw is in proportion to the weights of the rows that are left. */
    public static Matrix weighted(
            Matrix x, Kernel kernel, int m, ToDoubleFunction<double[]> weight, RandomStream random) {
        double[] weights = new double[x.rows()];
        for (int i = 0; i < weights.length; i++) {
            weights[i] = weight.applyAsDouble(x.row(i));
            if (!(weights[i] >= 0 && Double.isFinite(weights[i]))) {
                Checks.nonNegative("the landmark weight of row " + i, weights[i]);
            }
        }
        WeightedSampler urn = new WeightedSampler(weights);
        if (urn.isEmpty()) {
            throw new IllegalArgumentException("every row's landmark weight is 0; give at least one a weight above 0");
        }
        return drawWeighted(x, kernel, m, urn, random);
    }

    static Matrix drawWeighted(Matrix x, Kernel kernel, int m, WeightedSampler urn, RandomStream random) {
        DistinctRows chosen = new DistinctRows(x, kernel, m);
        while (!chosen.isFull() && !urn.isEmpty()) {
            int i = urn.draw(random);
            urn.remove(i);
            chosen.add(i);
        }
        return chosen.rows();
    }

    /** Each landmark in turn goes to the stratum with the best claim that still has a new row to give. */
    public static Matrix stratified(Matrix x, Kernel kernel, int m, Function<double[], ?> label, RandomStream random) {
        DistinctRows chosen = new DistinctRows(x, kernel, m);
        PriorityQueue<Stratum> claims = new PriorityQueue<>(strata(x, m, label));
        while (!chosen.isFull() && !claims.isEmpty()) {
            Stratum stratum = claims.remove();
            if (stratum.giveTo(chosen, random)) {
                claims.add(stratum);
            }
        }
        return chosen.rows();
    }

    private static List<Stratum> strata(Matrix x, int m, Function<double[], ?> label) {
        Map<Object, Stratum> byLabel = new HashMap<>();
        List<Stratum> strata = new ArrayList<>();
        for (int i = 0; i < x.rows(); i++) {
            Object name = label.apply(x.row(i));
            if (name == null) {
                throw new IllegalArgumentException("the stratum of row " + i + " is null; give every row a label");
            }
            Stratum stratum = byLabel.get(name);
            if (stratum == null) {
                if (strata.size() == m) {
                    throw new IllegalArgumentException("row " + i + " begins stratum number " + (m + 1) + ", but there"
                            + " are only " + m + " landmarks; ask for more landmarks, or use fewer strata");
                }
                stratum = new Stratum(strata.size());
                strata.add(stratum);
                byLabel.put(name, stratum);
            }
            stratum.add(i);
        }
        return strata;
    }

    private static final class Stratum implements Comparable<Stratum> {
        private final int number;
        private int[] rows = new int[1];
        private int size;
        private int drawn;
        private int landmarks;

        Stratum(int number) {
            this.number = number;
        }

        void add(int row) {
            if (size == rows.length) {
                rows = Arrays.copyOf(rows, (int) Math.min(Checks.MAX_ARRAY, 2L * size));
            }
            rows[size++] = row;
        }

        /** Draws without replacement until a row is new to the set. False if none is. */
        boolean giveTo(DistinctRows chosen, RandomStream random) {
            while (drawn < size) {
                int position = drawn + random.below(size - drawn);
                int row = rows[position];
                rows[position] = rows[drawn++];
                if (chosen.add(row)) {
                    landmarks++;
                    return true;
                }
            }
            return false;
        }

        /** Sainte-Laguë's quotient, which rounds proportional shares to the nearest, once every stratum has one. */
        private double claim() {
            return landmarks == 0 ? Double.POSITIVE_INFINITY : size / (landmarks + 0.5);
        }

        @Override
        public int compareTo(Stratum other) {
            int byClaim = Double.compare(other.claim(), claim());
            return byClaim != 0 ? byClaim : Integer.compare(number, other.number);
        }
    }
}
