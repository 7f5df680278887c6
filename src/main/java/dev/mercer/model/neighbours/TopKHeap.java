package dev.mercer.model.neighbours;

import dev.mercer.model.Neighbour;
import java.util.List;

/**
 * The k nearest of the rows offered so far, ordered by squared distance and then by row. That order is total, so the
 * order of the offers does not matter. A heap with the farthest on top; not thread-safe.
 */
public final class TopKHeap {
    private final double[] squared;
    private final int[] rows;
    private int size;

    /** Creates an empty heap of capacity k. */
    public TopKHeap(int k) {
        squared = new double[k];
        rows = new int[k];
    }

    /** The squared distance past which an offer is useless: the k-th, or infinity until there are k. */
    public double bound() {
        return size < rows.length ? Double.POSITIVE_INFINITY : squared[0];
    }

    /** Inserts the row if it is among the k nearest so far. */
    public void offer(int row, double squaredDistance) {
        if (size < rows.length) {
            int hole = size++;
            while (hole > 0 && !isFarther((hole - 1) / 2, row, squaredDistance)) {
                hole = move((hole - 1) / 2, hole);
            }
            put(hole, row, squaredDistance);
        } else if (isFarther(0, row, squaredDistance)) {
            replaceTop(row, squaredDistance);
        }
    }

    /** Offers every row of another heap. */
    public void offerAll(TopKHeap other) {
        for (int i = 0; i < other.size; i++) {
            offer(other.rows[i], other.squared[i]);
        }
    }

    /** Empties the heap into a list, nearest first. */
    public List<Neighbour> drain() {
        Neighbour[] sorted = new Neighbour[size];
        while (size > 0) {
            sorted[--size] = new Neighbour(rows[0], Math.sqrt(squared[0]));
            replaceTop(rows[size], squared[size]);
        }
        return List.of(sorted);
    }

    private void replaceTop(int row, double squaredDistance) {
        int hole = 0;
        while (hole < size / 2) {
            int child = 2 * hole + 1;
            if (child + 1 < size && isFarther(child + 1, rows[child], squared[child])) {
                child++;
            }
            if (!isFarther(child, row, squaredDistance)) {
                break;
            }
            hole = move(child, hole);
        }
        put(hole, row, squaredDistance);
    }

    private boolean isFarther(int place, int row, double squaredDistance) {
        return squared[place] > squaredDistance || (squared[place] == squaredDistance && rows[place] > row);
    }

    /** Fills the hole from another place, and returns that place, which is the new hole. */
    private int move(int from, int hole) {
        put(hole, rows[from], squared[from]);
        return from;
    }

    private void put(int place, int row, double squaredDistance) {
        rows[place] = row;
        squared[place] = squaredDistance;
    }
}
