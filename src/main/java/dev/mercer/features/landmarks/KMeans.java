package dev.mercer.features.landmarks;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.RandomStream;
import dev.mercer.internal.WeightedSampler;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.kernel.formula.KernelMetric;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;

/** k-means++ seeding and Lloyd's iteration. Distances are in the kernel's metric, and centres in raw units. */
public final class KMeans {
    private static final int SEEDS_AT_ONCE = 128;
    private static final int LLOYD_STEPS = 10;
    private static final int QUICK_STEPS = 3;
    /** With more columns than this, a further step costs more than the rest of the fit. The first needs no distances. */
    private static final int WIDE = 256;
    /** Past two length scales a landmark does next to nothing for a row, so being farther is no greater need. */
    private static final double OUT_OF_REACH = 4;

    /** Rows are gathered in batches that stay in the level 1 cache. */
    private static final int VALUES_AT_ONCE = 2048;

    private final WeightedRowSample sample;
    private final MatrixView rows;
    private final KernelMetric geometry;
    private final MatrixView origin;
    private final ClusterAssignment assignment;
    private final int m;
    private final int[] seeds;
    private Matrix centres;

    private KMeans(WeightedRowSample sample, Kernel kernel, int m) {
        this.sample = sample;
        this.rows = MatrixView.of(sample.rows);
        this.geometry = new KernelMetric(kernel, rows.columns());
        this.origin = rows.rowRange(0, 1);
        this.assignment = new ClusterAssignment(geometry.embed(rows, origin));
        this.m = m;
        this.seeds = new int[m];
    }

    /** The k-means++ seeds, which are rows. */
    public static Matrix seeds(Matrix x, Kernel kernel, int m, RandomStream random) {
        return plain(x, kernel, m, 0, random);
    }

    /** The centres after ten of Lloyd's steps from those seeds. */
    public static Matrix centres(Matrix x, Kernel kernel, int m, RandomStream random) {
        return plain(x, kernel, m, LLOYD_STEPS, random);
    }

    private static Matrix plain(Matrix x, Kernel kernel, int m, int steps, RandomStream random) {
        WeightedRowSample sample = WeightedRowSample.draw(x, kernel, m, Math.max(1 << 15, 32 * m), random);
        if (sample.size() <= m) {
            return sample.rows;
        }
        KMeans clusters = new KMeans(sample, kernel, m);
        clusters.seed(Double.POSITIVE_INFINITY, random);
        clusters.iterate(steps, false);
        return clusters.centres;
    }

    /**
     * k-means for a stationary kernel, which levels off where a squared distance goes on growing. Plain k-means would
     * spend centres on outliers, and could put a mean where the kernel reaches none of its rows.
     */
    public static Matrix withinReach(Matrix x, Kernel kernel, int m, RandomStream random) {
        WeightedRowSample sample = WeightedRowSample.draw(x, kernel, m, Math.max(4096, 6 * m), random);
        if (sample.size() <= m) {
            return sample.rows;
        }
        KMeans clusters = new KMeans(sample, kernel, m);
        clusters.seed(OUT_OF_REACH, random);
        clusters.iterate(clusters.geometry.columns().length > WIDE ? 1 : QUICK_STEPS, true);
        clusters.preferBetterRows(KernelEvaluator.of(kernel, x.columns()));
        return clusters.centres;
    }

    /**
     * Draws each seed in proportion to min(D², cap), where D is the distance to the nearest seed so far. D is brought up
     * to date once a block, by a product. In between, a row drawn by its old D² is kept with probability new/old, which
     * leaves the law exactly that of drawing one at a time.
     */
    private void seed(double cap, RandomStream random) {
        double[] counts = sample.counts.clone();
        double[] weights = new double[counts.length];
        double[] squared = assignment.squaredDistances;
        for (int count = 0; count < m; ) {
            for (int i = 0; i < weights.length; i++) {
                weights[i] = counts[i] * clamp(squared[i], cap);
            }
            WeightedSampler urn = new WeightedSampler(weights);
            int first = count;
            int end = Math.min(m, first + Math.min(SEEDS_AT_ONCE, first == 0 ? 1 : 31 + first));
            for (int tries = 4 * (end - first); tries > 0 && count < end; tries--) {
                int i = urn.draw(random);
                double bar = random.uniform() * clamp(squared[i], cap);
                int k = first;
                while (k < count && clamp(assignment.between(i, seeds[k]), cap) >= bar) {
                    k++;
                }
                if (k == count) {
                    seeds[count++] = i;
                    counts[i] = 0;
                    urn.remove(i);
                }
            }
            Matrix block = sample.rows.selectRows(Arrays.copyOfRange(seeds, first, count));
            assignment.addCentres(geometry.embed(MatrixView.of(block), origin), first);
        }
        centres = sample.rows.selectRows(seeds);
    }

    /** Rows of the sample all differ, so each keeps a chance even where its D² rounds to zero. */
    private static double clamp(double squaredDistance, double cap) {
        return squaredDistance > cap ? cap : squaredDistance < Double.MIN_NORMAL ? Double.MIN_NORMAL : squaredDistance;
    }

    private void iterate(int steps, boolean damped) {
        for (int step = 0; step < steps; step++) {
            if (step > 0) {
                int[] before = assignment.nearest.clone();
                assignment.resetDistances();
                assignment.addCentres(geometry.embed(MatrixView.of(centres), origin), 0);
                if (!damped && Arrays.equals(before, assignment.nearest)) {
                    return; // the same clusters have the same means
                }
            }
            moveToMeans(damped);
        }
    }

    /**
     * Damping weighs each row by 1/(1 + D²), which descends Σ log(1 + D²) in place of Σ D². Sums are taken from the old
     * centre, so timestamps lose nothing and a constant column stays as it is.
     */
    private void moveToMeans(boolean damped) {
        int d = rows.columns();
        double[] x = rows.array();
        double[] c = centres.array();
        double[] shifts = new double[c.length];
        double[] sizes = new double[m];
        double[] delta = new double[d];
        for (int i = 0; i < sample.size(); i++) {
            int cluster = assignment.nearest[i];
            double weight = sample.counts[i] / (damped ? 1 + assignment.squaredDistances[i] : 1);
            sizes[cluster] += weight;
            System.arraycopy(x, rows.getIndex(i), delta, 0, d);
            OPS.axpy(d, -1, c, cluster * d, delta, 0);
            OPS.axpy(d, weight, delta, 0, shifts, cluster * d);
        }
        for (int cluster = 0; cluster < m; cluster++) {
            for (int p = cluster * d; p < (cluster + 1) * d; p++) {
                double mean = c[p] + shifts[p] / sizes[cluster];
                if (Double.isFinite(mean)) { // an empty cluster stays where it is
                    c[p] = mean;
                }
            }
        }
    }

    /**
     * Alone, a landmark l keeps k(x, l)²/κ(0) of a row's squared length. Where a cluster's most central row keeps more
     * of the cluster than its mean does, as under a narrow kernel or on discrete columns, the row takes its place.
     */
    private void preferBetterRows(KernelEvaluator formula) {
        double peak = formula.value(sample.rows.row(0), sample.rows.row(0));
        int[][] clusters = assignment.members(m);
        MatrixView rivals = MatrixView.zeros(2, rows.columns());
        MatrixView row = rivals.rowRange(0, 1);
        ScratchStack scratch = new ScratchStack();
        for (int cluster = 0; cluster < m; cluster++) {
            if (clusters[cluster].length > 0) {
                MatrixView mean = MatrixView.of(centres).rowRange(cluster, cluster + 1);
                int central = assignment.closest(clusters[cluster]);
                row.copyFrom(rows.rowRange(central, central + 1));
                rivals.rowRange(1, 2).copyFrom(mean);
                if (lead(formula.createStage(rivals), peak, clusters[cluster], scratch) > 0) {
                    mean.copyFrom(row);
                }
            }
        }
    }

    /** How much more of these rows the first of two landmarks keeps than the second, in units of κ(0). */
    private double lead(Stage similarities, double peak, int[] members, ScratchStack scratch) {
        int d = rows.columns();
        int batch = Math.max(1, VALUES_AT_ONCE / d);
        double lead = 0;
        for (int from = 0; from < members.length; from += batch) {
            MatrixView x = scratch.push(Math.min(batch, members.length - from), d);
            MatrixView k = scratch.push(x.rows(), 2);
            for (int i = 0; i < x.rows(); i++) {
                System.arraycopy(rows.array(), rows.getIndex(members[from + i]), x.array(), x.getIndex(i), d);
            }
            similarities.apply(x, k, scratch);
            for (int i = 0; i < x.rows(); i++) {
                double first = k.get(i, 0) / peak;
                double second = k.get(i, 1) / peak;
                lead += sample.counts[members[from + i]] * (first * first - second * second);
            }
            scratch.clear();
        }
        return lead;
    }
}
