package dev.mercer.model.neighbours;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.model.Neighbour;
import java.util.Arrays;
import java.util.List;

/** One thread's walk through a {@code HashedNeighbours} index, for a block of queries at a time. */
public final class IndexSearcher {
    private static final int FIRST_RUN = 12;
    private static final int LONGEST_RUN = 1024;

    /** A row that ties with the k-th must not be lost to the rounding of an estimate. */
    private static final double ROUNDING = 1e-9;

    private final FeatureStore store;
    private final CoarseQuantizer cells;
    private final SimHashIndex signatures;

    private final ScratchStack scratch = new ScratchStack();
    private final double[] spare;
    private final long[] signature = new long[SimHashIndex.WORDS];
    private final int[] candidates = new int[LONGEST_RUN];
    /** The cells to visit: the leading bits of the distance to each, which sort as it does, and then its number. */
    private final long[] queue;

    private MatrixView queries;
    private MatrixView scores;
    private MatrixView heights;
    /** The rows that are sifted against one bound. Runs start short, while the bound still falls fast. */
    private int run;

    /** Creates a searcher with its own scratch memory. */
    public IndexSearcher(FeatureStore store, CoarseQuantizer cells, SimHashIndex signatures) {
        this.store = store;
        this.cells = cells;
        this.signatures = signatures;
        this.spare = new double[store.width()];
        this.queue = new long[cells.count()];
    }

    /** Takes up the features of the next queries, which the other methods know by their number i. */
    public void hash(MatrixView block) {
        for (int i = 0; i < block.rows(); i++) {
            FeatureStore.checkedSquaredNorm(block, i);
        }
        scratch.clear();
        MatrixView shifted = cells.fromOrigin(block, scratch);
        queries = block;
        scores = cells.scores(shifted, scratch);
        heights = signatures.heights(shifted, scratch);
    }

    /** Visits the query's own cell, and then the others from the nearest, for as long as they are in reach. */
    public List<Neighbour> search(int i, int k, PruningThresholds margins) {
        TopKHeap nearest = new TopKHeap(k);
        int home = CoarseQuantizer.findNearestCentroid(scores, i);
        run = FIRST_RUN;
        visit(i, home, margins, nearest);
        int waiting = 0;
        for (int cell = 0; cell < queue.length; cell++) {
            double wall = cells.computeSquaredBoundaryDistance(scores, i, home, cell);
            if (cell != home && wall <= margins.squaredReach * bound(nearest)) {
                queue[waiting++] = (Double.doubleToRawLongBits(wall) >>> 32 << 32) | cell;
            }
        }
        Arrays.sort(queue, 0, waiting);
        for (int next = 0; next < waiting; next++) {
            int cell = (int) queue[next];
            if (cells.computeSquaredBoundaryDistance(scores, i, home, cell) <= margins.squaredReach * bound(nearest)) {
                visit(i, cell, margins, nearest);
            }
        }
        return nearest.drain();
    }

    /** What {@link #search} needs to find this row of this cell, when the k-th squared distance is the bound. */
    public PruningThresholds.CalibrationSample need(int i, int row, int cell, double bound) {
        int place = signatures.place(cell, row);
        double a = enter(i, cell);
        double b = signatures.radius(place);
        double cosine = a * b > 0 ? 1 - (bound - (a - b) * (a - b)) / (2 * a * b) : -1;
        return new PruningThresholds.CalibrationSample(
                cells.computeSquaredBoundaryDistance(scores, i, CoarseQuantizer.findNearestCentroid(scores, i), cell)
                        / bound,
                StrictMath.acos(Math.max(-1, Math.min(1, cosine))),
                signatures.headDifferences(signature, place),
                signatures.differences(signature, place));
    }

    private void visit(int i, int cell, PruningThresholds margins, TopKHeap nearest) {
        double a = enter(i, cell);
        for (int from = signatures.start(cell), end = signatures.start(cell + 1); from < end; ) {
            int to = from + Math.min(run, end - from);
            int count = signatures.filterCandidates(signature, a, margins, bound(nearest), from, to, candidates);
            for (int c = 0; c < count; c++) {
                nearest.offer(candidates[c], store.squaredDistance(candidates[c], queries, i, spare));
            }
            run = Math.min(LONGEST_RUN, run + run / 2);
            from = to;
        }
    }

    private static double bound(TopKHeap nearest) {
        return (1 + ROUNDING) * nearest.bound();
    }

    /** Takes the query's signature in this cell, and returns its distance from the centre. */
    private double enter(int i, int cell) {
        signatures.sign(heights, i, cell, signature);
        return cells.radius(queries, i, cell, spare);
    }
}
