package dev.mercer.model;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.features.FeatureMap;
import dev.mercer.internal.Parallel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.model.neighbours.FeatureStore;
import dev.mercer.model.neighbours.TopKHeap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The exact nearest rows, by a scan of all their features: O(nr) time a query, and 8n(r + 1) bytes. Batches are several
 * times as fast as single queries, which wait for memory.
 *
 * <p>‖z‖² + ‖q‖² − 2z·q makes the scan a matrix product. That form can cancel, so it only rules out rows that are too
 * far whatever its rounding, and the rest are measured by their differences.
 */
public final class ExactNeighbours extends Neighbours {
    /** The queries that share one pass over Z. */
    private static final int BATCH = 128;
    /** With fewer queries, a product would spend its time on the padding of a panel. */
    private static final int MIN_FOR_PRODUCT = 4;

    private ExactNeighbours(FeatureMap map, FeatureStore store) {
        super(map, store);
    }

    /**
     * Computes and keeps the features of the rows of x.
     *
     * @throws IllegalArgumentException if x is empty, not finite or of the wrong width, or its features exceed the heap
     */
    public static ExactNeighbours of(FeatureMap map, Matrix x) {
        return new ExactNeighbours(map, new FeatureStore(map, x));
    }

    @Override
    List<List<Neighbour>> search(MatrixView queries, int k) {
        List<List<Neighbour>> found = new ArrayList<>();
        for (int first = 0; first < queries.rows(); first += BATCH) {
            MatrixView batch = queries.rowRange(first, Math.min(queries.rows(), first + BATCH));
            Queue<Scan> scans = new ConcurrentLinkedQueue<>();
            Parallel.forEach(store.slabs(), 2.0 * size() * store.width() * (batch.rows() + 8), () -> {
                Scan scan = new Scan(batch, k);
                scans.add(scan);
                return scan::visit;
            });
            TopKHeap[] merged = scans.remove().nearest;
            for (int j = 0; j < merged.length; j++) {
                for (Scan other : scans) {
                    merged[j].offerAll(other.nearest[j]);
                }
                found.add(merged[j].drain());
            }
        }
        return found;
    }

    @Override
    public String toString() {
        return "exact neighbours among " + size() + " rows under " + map();
    }

    /** One thread's share of a pass. */
    private final class Scan {
        private final MatrixView queries;
        private final PackedMatrix packed;
        private final TopKHeap[] nearest;
        /** For each query, the least that ‖q‖² can be. */
        private final double[] offsets;
        /** For each query, the squared distance to beat. */
        private final double[] bounds;
        /** The product and the differences each err by at most (r + 4)·ε·(‖z‖² + ‖q‖²). This takes off twice both. */
        private final double shrink = 1 - 4 * (store.width() + 4.0) * EPSILON;

        private final double[] spare = new double[store.width()];
        private final ScratchStack scratch = new ScratchStack();

        Scan(MatrixView queries, int k) {
            this.queries = queries;
            this.packed = PackedMatrix.of(queries.transposed());
            this.nearest = new TopKHeap[queries.rows()];
            this.bounds = new double[queries.rows()];
            this.offsets = new double[queries.rows()];
            Arrays.setAll(nearest, j -> new TopKHeap(k));
            Arrays.setAll(offsets, j -> shrink * FeatureStore.checkedSquaredNorm(queries, j) - Double.MIN_NORMAL);
            Arrays.fill(bounds, Double.POSITIVE_INFINITY);
        }

        void visit(int s) {
            MatrixView z = store.slab(s);
            MatrixView excess = scratch.push(z.rows(), queries.rows());
            if (queries.rows() >= MIN_FOR_PRODUCT) {
                packed.multiplyAdd(MatrixView.row(offsets), -2, z, excess, scratch);
            } else {
                for (int i = 0; i < z.rows(); i++) {
                    for (int j = 0; j < offsets.length; j++) {
                        excess.set(i, j, offsets[j] - 2 * z.dot(i, queries, j));
                    }
                }
            }
            for (int i = 0; i < z.rows(); i++) {
                measureCandidates(store.firstRow(s) + i, excess.array(), excess.getIndex(i));
            }
            scratch.pop();
        }

        private void measureCandidates(int row, double[] excess, int at) {
            double least = shrink * store.squaredNorm(row);
            for (int j = 0; j < nearest.length; j++) {
                if (least + excess[at + j] <= bounds[j]) {
                    nearest[j].offer(row, store.squaredDistance(row, queries, j, spare));
                    bounds[j] = nearest[j].bound();
                }
            }
        }
    }
}
