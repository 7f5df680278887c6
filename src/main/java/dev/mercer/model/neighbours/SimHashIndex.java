package dev.mercer.model.neighbours;

import dev.mercer.internal.Checks;
import dev.mercer.internal.Parallel;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import java.util.Arrays;

/**
 * The second hash of {@code HashedNeighbours}: the side on which a row lies of each of many random planes through its
 * cell's centre. Two rows at an angle θ, seen from that centre, differ in each bit with probability θ/π.
 *
 * <p>Rows have <em>places</em>, in the order of their cells, so that a cell is scanned from consecutive memory. The
 * short head of a signature is kept apart from its tail, which is read only for the rows that the head lets through.
 */
public final class SimHashIndex {
    private static final int HEAD_WORDS = 4;
    private static final int TAIL_WORDS = 8;

    static final int WORDS = HEAD_WORDS + TAIL_WORDS;
    static final int HEAD_BITS = HEAD_WORDS * Long.SIZE;
    /** The number of bits in a signature. */
    public static final int BITS = WORDS * Long.SIZE;

    /** The planes' normals, one to a column. */
    private final PackedMatrix normals;
    /** Each centre's height above the planes through the origin of the cells. */
    private final MatrixView centreHeights;
    /** The first place of each cell, and then n. */
    private final int[] starts;

    private final int[] rows;
    private final long[] heads;
    private final long[] tails;
    /** The distance from each row to its centre. */
    private final double[] radii;

    /** Hashes all rows, each into the cell that {@code homes} gives. */
    public SimHashIndex(FeatureStore store, CoarseQuantizer cells, int[] homes, RandomStream random) {
        int n = homes.length;
        double[] gaussian = new double[Checks.arraySize(store.width(), BITS)];
        Arrays.setAll(gaussian, p -> random.normal());
        normals = PackedMatrix.of(MatrixView.of(Matrix.wrap(gaussian, store.width(), BITS)));
        ScratchStack own = new ScratchStack();
        centreHeights = heights(cells.fromOrigin(cells.centres(), own), own);

        starts = new int[cells.count() + 1];
        for (int home : homes) {
            starts[home + 1]++;
        }
        for (int cell = 0; cell < cells.count(); cell++) {
            starts[cell + 1] += starts[cell];
        }
        int[] next = starts.clone();
        int[] places = new int[n];
        Arrays.setAll(places, row -> next[homes[row]]++);

        rows = new int[n];
        tails = new long[Checks.arraySize(n, TAIL_WORDS)];
        heads = new long[n * HEAD_WORDS];
        radii = new double[n];
        Parallel.forEach(store.slabs(), 2.0 * n * store.width() * BITS, () -> {
            ScratchStack scratch = new ScratchStack();
            double[] spare = new double[store.width()];
            long[] signature = new long[WORDS];
            return s -> {
                MatrixView z = store.slab(s);
                MatrixView heights = heights(cells.fromOrigin(z, scratch), scratch);
                for (int i = 0, row = store.firstRow(s); i < z.rows(); i++, row++) {
                    sign(heights, i, homes[row], signature);
                    put(places[row], row, signature, cells.radius(z, i, homes[row], spare));
                }
                scratch.clear();
            };
        });
    }

    private void put(int place, int row, long[] signature, double radius) {
        rows[place] = row;
        radii[place] = radius;
        System.arraycopy(signature, 0, heads, place * HEAD_WORDS, HEAD_WORDS);
        System.arraycopy(signature, HEAD_WORDS, tails, place * TAIL_WORDS, TAIL_WORDS);
    }

    /** Pushes the heights above the planes of rows taken {@link CoarseQuantizer#fromOrigin}. */
    MatrixView heights(MatrixView shifted, ScratchStack scratch) {
        MatrixView heights = scratch.push(shifted.rows(), BITS);
        normals.multiply(shifted, heights, scratch);
        return heights;
    }

    /** Writes the signature, as seen from a cell's centre, of the row whose heights are in row i. */
    void sign(MatrixView heights, int i, int cell, long[] signature) {
        double[] row = heights.array();
        double[] centre = centreHeights.array();
        for (int w = 0, p = heights.getIndex(i), c = centreHeights.getIndex(cell); w < WORDS; w++) {
            long word = 0;
            for (int b = 0; b < Long.SIZE; b++) {
                word = (word << 1) | (Double.doubleToRawLongBits(row[p++] - centre[c++]) >>> 63);
            }
            signature[w] = word;
        }
    }

    /**
     * Writes out the rows at places {@code from} to {@code to − 1} whose squared distance from a query may be within
     * the bound, and counts them. The query has this signature, and lies at the distance a from their centre.
     */
    int filterCandidates(
            long[] signature, double a, PruningThresholds margins, double bound, int from, int to, int[] out) {
        int passed = 0;
        for (int place = from; place < to; place++) {
            if (squaredDistance(a, radii[place], margins.headChords[headDifferences(signature, place)]) <= bound) {
                out[passed++] = place;
            }
        }
        int count = 0;
        for (int p = 0; p < passed; p++) {
            if (squaredDistance(a, radii[out[p]], margins.chords[differences(signature, out[p])]) <= bound) {
                out[count++] = rows[out[p]];
            }
        }
        return count;
    }

    /** The number of bits in which the signature's head differs from that of the row at this place. */
    int headDifferences(long[] signature, int place) {
        int count = 0;
        for (int w = 0; w < HEAD_WORDS; w++) {
            count += Long.bitCount(signature[w] ^ heads[place * HEAD_WORDS + w]);
        }
        return count;
    }

    /** The same for the whole signature. */
    int differences(long[] signature, int place) {
        int count = headDifferences(signature, place);
        for (int w = 0; w < TAIL_WORDS; w++) {
            count += Long.bitCount(signature[HEAD_WORDS + w] ^ tails[place * TAIL_WORDS + w]);
        }
        return count;
    }

    /** The first place of a cell, which is also the end of the cell before it. */
    int start(int cell) {
        return starts[cell];
    }

    /** The place of a row in its cell. */
    int place(int cell, int row) {
        return Arrays.binarySearch(rows, starts[cell], starts[cell + 1], row);
    }

    double radius(int place) {
        return radii[place];
    }

    /** The law of cosines for sides a and b, given the squared chord 2 − 2cos θ. */
    private static double squaredDistance(double a, double b, double squaredChord) {
        return (a - b) * (a - b) + a * b * squaredChord;
    }
}
