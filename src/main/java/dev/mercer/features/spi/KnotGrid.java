package dev.mercer.features.spi;

import java.util.Arrays;

/**
 * The knots of all columns in one array, column after column, and the search for the segment that contains a value. A
 * segment is identified by the index of its left knot in that array. Immutable.
 */
public final class KnotGrid {
    /** With knots at the quantiles of a normal column, a bucket then holds at most one. */
    private static final int BUCKETS_PER_SEGMENT = 4;

    private static final int MAX_BUCKETS = 1024;

    private final double[] knots;
    private final int[] offsets;
    private final Buckets[] buckets;

    /**
     * Divides a column's range into equal buckets, so that a search starts from the few segments that meet one bucket.
     *
     * @param starts for each bucket, and one more: the last segment whose left knot is in an earlier bucket, or the first
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared or hashed
    private record Buckets(double lowest, double scale, int[] starts) {
        /** It never falls as x rises, even where the product overflows or is NaN, which converts to 0. */
        int findBucket(double x) {
            return Math.max(0, Math.min(starts.length - 2, (int) ((x - lowest) * scale)));
        }
    }

    /** Copies the knots, which for each column must be finite and strictly ascending, and either none or at least 2. */
    public KnotGrid(double[][] knots) {
        offsets = new int[knots.length + 1];
        for (int j = 0; j < knots.length; j++) {
            checkKnots(j, knots[j]);
            offsets[j + 1] = offsets[j] + knots[j].length;
        }
        this.knots = Arrays.stream(knots).flatMapToDouble(Arrays::stream).toArray();
        this.buckets = new Buckets[knots.length];
        Arrays.setAll(buckets, j -> knots[j].length == 0 ? null : createBuckets(offsets[j], offsets[j + 1] - 1));
    }

    /** Returns d, the number of columns. */
    public int getColumnCount() {
        return offsets.length - 1;
    }

    /** Returns the number of knots of all columns. */
    public int getKnotCount() {
        return knots.length;
    }

    /** Returns the index of the column's first knot, or {@link #getKnotCount()} for {@code column} = d. */
    public int getOffset(int column) {
        return offsets[column];
    }

    /** Returns the knot with this index. */
    public double getKnot(int index) {
        return knots[index];
    }

    /**
     * Returns the last segment of the column whose left knot is at most x, or its first segment if there is none. The
     * column must have knots.
     */
    public int findSegment(int column, double x) {
        double key = x + 0.0; // turns −0 into +0, so that key − knot has its sign bit set only if key < knot
        Buckets table = buckets[column];
        int bucket = table.findBucket(x);
        int segment = table.starts[bucket];
        int count = table.starts[bucket + 1] - segment + 1;
        // The comparisons are unpredictable, so each is a mask from the sign bit instead of a branch.
        do {
            int half = count >>> 1;
            int belowMask = (int) (Double.doubleToRawLongBits(key - knots[segment + half]) >> 63);
            segment += half & ~belowMask;
            count -= half;
        } while (count > 1);
        return segment;
    }

    /** Returns (x − left)/(right − left) for the segment's two knots, clamped to [0, 1]. */
    public double computeFraction(int segment, double x) {
        double left = knots[segment];
        double right = knots[segment + 1];
        if (x < left) {
            return 0;
        }
        if (x > right) {
            return 1;
        }
        double width = right - left;
        return width <= Double.MAX_VALUE ? (x - left) / width : (x / 2 - left / 2) / (right / 2 - left / 2);
    }

    private Buckets createBuckets(int firstKnot, int lastKnot) {
        int count = Math.min(MAX_BUCKETS, BUCKETS_PER_SEGMENT * (lastKnot - firstKnot));
        Buckets table = new Buckets(knots[firstKnot], count / (knots[lastKnot] - knots[firstKnot]), new int[count + 1]);
        for (int bucket = 0, segment = firstKnot; bucket <= count; bucket++) {
            while (segment + 1 < lastKnot && table.findBucket(knots[segment + 1]) < bucket) {
                segment++;
            }
            table.starts[bucket] = segment;
        }
        return table;
    }

    private static void checkKnots(int column, double[] knots) {
        if (knots.length == 1) {
            throw new IllegalArgumentException("knots[" + column + "] has 1 value; give none, or at least 2");
        }
        for (int k = 0; k < knots.length; k++) {
            if (!Double.isFinite(knots[k]) || (k > 0 && knots[k] <= knots[k - 1])) {
                throw new IllegalArgumentException("knots[" + column + "][" + k + "] is " + knots[k]
                        + (k > 0 ? ", after " + knots[k - 1] : "") + "; knots must be finite and strictly ascending");
            }
        }
    }
}
