package dev.mercer.model;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.model.neighbours.CoarseQuantizer;
import dev.mercer.model.neighbours.IndexSearcher;
import dev.mercer.model.neighbours.PruningThresholds;
import dev.mercer.model.neighbours.SimHashIndex;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Nearest rows by locality-sensitive hashing of the features, with exact re-ranking. It may miss a neighbour, but every
 * distance that it gives is exact. It shares the features of an {@link ExactNeighbours}, and adds about 120 bytes a row.
 *
 * <p>A row is hashed twice: to the nearest of √n k-means centres (Paulevé, Jégou and Amsaleg 2010), and then to the signs
 * of 768 random projections of its offset from that centre (Charikar 2002). A query visits the cells whose walls lie
 * within a share α of its k-th distance so far. In each, the signs estimate the angle θ at the centre between the query
 * and a row, and so, by the law of cosines, their distance. A row is measured if it could be among the nearest with θ
 * taken s standard deviations smaller.
 *
 * <p>Nothing needs tuning: α and s are set to reach a stated recall on the true neighbours of a sample of the rows.
 * Data without structure therefore costs speed, and not recall.
 */
public final class HashedNeighbours extends Neighbours {
    private static final double DEFAULT_RECALL = 0.97;
    private static final int SAMPLE_ROWS = 512;
    private static final int SAMPLE_NEIGHBOURS = 10;
    /** The queries that are hashed by one product. */
    private static final int BATCH = 24;

    private final CoarseQuantizer cells;
    private final SimHashIndex signatures;
    private final PruningThresholds margins;

    private HashedNeighbours(ExactNeighbours exact, double recall, RandomStream random) {
        super(exact.map(), exact.store);
        cells = new CoarseQuantizer(store, random.split());
        int[] homes = homes();
        signatures = new SimHashIndex(store, cells, homes, random.split());
        MatrixView sample = MatrixView.of(store.select(random.sample(size(), SAMPLE_ROWS)));
        margins = new PruningThresholds(needs(exact, sample, homes), recall);
    }

    /** The index for a recall of 0.97, with the seed 0. Building it takes O(nr√n) time. */
    public static HashedNeighbours of(ExactNeighbours exact) {
        return of(exact, DEFAULT_RECALL, 0);
    }

    /**
     * The index for another recall, or with another seed.
     *
     * @param recall the share of the 10 nearest rows to find, on average over queries that are like the rows: above 0
     *     and at most 1. At 1, only rows that are provably too far are skipped
     */
    public static HashedNeighbours of(ExactNeighbours exact, double recall, long seed) {
        if (!(recall > 0 && recall <= 1)) {
            throw new IllegalArgumentException("the recall is " + recall + "; give a number above 0 and at most 1");
        }
        return new HashedNeighbours(exact, recall, new RandomStream(seed));
    }

    @Override
    List<List<Neighbour>> search(MatrixView queries, int k) {
        List<List<Neighbour>> found = new ArrayList<>(Collections.nCopies(queries.rows(), List.of()));
        double flops = 40.0 * queries.rows() * (cells.count() + SimHashIndex.BITS) * store.width();
        Parallel.forEach(IntMath.ceilDiv(queries.rows(), BATCH), flops, () -> {
            IndexSearcher probe = new IndexSearcher(store, cells, signatures);
            return task -> {
                int first = task * BATCH;
                int end = Math.min(queries.rows(), first + BATCH);
                probe.hash(queries.rowRange(first, end));
                for (int i = first; i < end; i++) {
                    found.set(i, probe.search(i - first, k, margins));
                }
            };
        });
        return found;
    }

    @Override
    public String toString() {
        return "hashed neighbours among " + size() + " rows in " + cells.count() + " cells under " + map();
    }

    private int[] homes() {
        int[] homes = new int[size()];
        Parallel.forEach(store.slabs(), 2.0 * size() * store.width() * cells.count(), () -> {
            ScratchStack scratch = new ScratchStack();
            return s -> {
                MatrixView scores = cells.scores(cells.fromOrigin(store.slab(s), scratch), scratch);
                for (int i = 0; i < scores.rows(); i++) {
                    homes[store.firstRow(s) + i] = CoarseQuantizer.findNearestCentroid(scores, i);
                }
                scratch.clear();
            };
        });
        return homes;
    }

    /** What it takes to find the true neighbours of each row of the sample. */
    private List<PruningThresholds.CalibrationSample> needs(ExactNeighbours exact, MatrixView sample, int[] homes) {
        List<List<Neighbour>> truth = exact.search(sample, Math.min(size(), SAMPLE_NEIGHBOURS + 1));
        List<PruningThresholds.CalibrationSample> needs = new ArrayList<>();
        IndexSearcher probe = new IndexSearcher(store, cells, signatures);
        probe.hash(sample);
        for (int i = 0; i < sample.rows(); i++) {
            double farthest = truth.get(i).get(truth.get(i).size() - 1).distance();
            for (Neighbour neighbour : truth.get(i)) {
                // The row itself and its copies are always found, and would flatter the rest.
                if (neighbour.distance() > 0) {
                    needs.add(probe.need(i, neighbour.row(), homes[neighbour.row()], farthest * farthest));
                }
            }
        }
        return needs;
    }
}
