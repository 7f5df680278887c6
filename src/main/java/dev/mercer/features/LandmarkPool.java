package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Landmarks for data that drifts, which change a few at a time. O(md) memory. Mutable, and not thread-safe. A call that
 * is refused changes nothing.
 *
 * <p>The <i>candidates</i> are m different rows, drawn from all rows so far in proportion to their weights w, which
 * start at 1 and {@link #decay}. Each row draws a standard exponential E, and those with the least keys ln(E/w) stay
 * (Efraimidis and Spirakis 2006). The <i>landmarks</i> follow the candidates at the pace that {@link #refresh} allows.
 * So one odd day moves few of them, and a lasting drift moves them all.
 *
 * <p>Each day: {@code Landmarks.given(pool.decay(0.95).add(x).refresh(8).landmarks())}.
 */
public final class LandmarkPool {
    private final int capacity;
    private final RandomStream random;
    private final NavigableSet<Candidate> byKey =
            new TreeSet<>(Comparator.comparingDouble(Candidate::key).thenComparingLong(Candidate::arrival));
    private final Map<Matrix, Candidate> byRow = new HashMap<>();
    /** Matrices of one row, the longest-serving first. */
    private final Set<Matrix> landmarks = new LinkedHashSet<>();

    /** −ln of the product of all decay factors. Keys are stored less this, so that a decay touches none of them. */
    private double age;

    private long arrivals;

    private record Candidate(Matrix row, double key, long arrival) {}

    private LandmarkPool(int m, long seed) {
        Landmarks.checkCount(m);
        this.capacity = m;
        this.random = new RandomStream(seed);
    }

    /** An empty pool for up to m landmarks, at most 32,768. */
    public static LandmarkPool of(int m, long seed) {
        return new LandmarkPool(m, seed);
    }

    /**
     * The pool with these parts, each of which is what the method of its name returns. The seed is for rows added later:
     * give a new one.
     */
    public static LandmarkPool of(int capacity, long seed, Matrix candidates, double[] keys, Matrix landmarks) {
        LandmarkPool pool = new LandmarkPool(capacity, seed);
        MatrixChecks.requireFiniteNonEmpty("candidates", candidates);
        Checks.requireSize("keys", keys.length, candidates.rows(), "values");
        Checks.finite("keys", keys);
        for (int i = 0; i < keys.length; i++) {
            pool.offer(candidates, i, keys[i]);
        }
        if (landmarks.rows() > pool.byKey.size()) {
            throw new IllegalArgumentException("there are " + landmarks.rows() + " landmarks, but the pool holds only "
                    + pool.byKey.size() + " different candidates; give at most as many");
        }
        for (int i = 0; i < landmarks.rows(); i++) {
            pool.landmarks.add(rowOf(landmarks, i));
        }
        if (landmarks.rows() > 0) {
            MatrixChecks.requireFiniteNonEmpty("landmarks", landmarks, candidates.columns());
        }
        return pool;
    }

    /** Offers each row of x with a weight of 1, and returns this. The landmarks stay as they are. */
    public LandmarkPool add(Matrix x) {
        MatrixChecks.requireFiniteNonEmpty("x", x, byKey.isEmpty() ? x.columns() : columns());
        for (int i = 0; i < x.rows(); i++) {
            offer(x, i, StrictMath.log(-StrictMath.log(random.uniform())) - age);
        }
        return this;
    }

    /** Multiplies the weight of every row so far by a factor above 0 and at most 1, and returns this. */
    public LandmarkPool decay(double factor) {
        if (!(factor > 0 && factor <= 1)) {
            throw new IllegalArgumentException("the decay factor is " + factor + "; give a number above 0, at most 1");
        }
        age -= StrictMath.log(factor);
        return this;
    }

    /**
     * Retires up to {@code most} landmarks that are no longer candidates, the longest-serving first, and gives every
     * empty place to the best candidate that has none. So the first refresh appoints them all. Returns this.
     */
    public LandmarkPool refresh(int most) {
        Checks.requirePositive("the number of landmarks to replace", most);
        List<Matrix> retired = landmarks.stream()
                .filter(row -> !byRow.containsKey(row))
                .limit(most)
                .toList();
        retired.forEach(landmarks::remove);
        for (Iterator<Candidate> best = byKey.iterator(); best.hasNext() && landmarks.size() < capacity; ) {
            landmarks.add(best.next().row());
        }
        return this;
    }

    /** m, the most landmarks, and the most candidates. */
    public int capacity() {
        return capacity;
    }

    /** The landmarks as of the last {@link #refresh}, the longest-serving first. No rows before the first. */
    public Matrix landmarks() {
        return stack(landmarks);
    }

    /** The candidates, the least key first. */
    public Matrix candidates() {
        return stack(byKey.stream().map(Candidate::row).toList());
    }

    /** ln(E/w) for each of the {@link #candidates()}. */
    public double[] keys() {
        return byKey.stream().mapToDouble(candidate -> candidate.key() + age).toArray();
    }

    /** A repeated row keeps its least key, which has the law of one draw with the sum of the weights. */
    private void offer(Matrix x, int i, double key) {
        if (byKey.size() == capacity && key >= byKey.last().key()) {
            return;
        }
        Candidate candidate = new Candidate(rowOf(x, i), key, arrivals++);
        Candidate twin = byRow.get(candidate.row());
        if (twin != null) {
            if (twin.key() <= key) {
                return;
            }
            byKey.remove(twin);
        }
        byKey.add(candidate);
        byRow.put(candidate.row(), candidate);
        if (byKey.size() > capacity) {
            byRow.remove(byKey.pollLast().row());
        }
    }

    private int columns() {
        return byKey.first().row().columns();
    }

    private static Matrix rowOf(Matrix x, int i) {
        double[] row = x.row(i);
        Arrays.setAll(row, j -> row[j] + 0.0); // −0 becomes 0
        return Matrix.wrap(row, 1, row.length);
    }

    private static Matrix stack(Collection<Matrix> rows) {
        return rows.isEmpty()
                ? Matrix.zeros(0, 0)
                : Matrix.of(rows.stream().map(Matrix::array).toArray(double[][]::new));
    }
}
