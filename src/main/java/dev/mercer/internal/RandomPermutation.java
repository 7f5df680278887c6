package dev.mercer.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;

/** The integers below n in random order: a Fisher–Yates shuffle that stores only the entries it has moved. */
public final class RandomPermutation implements PrimitiveIterator.OfInt {
    private final Map<Integer, Integer> moved = new HashMap<>();
    private final RandomStream random;
    private int remaining;

    /** Shuffles 0 to n − 1. */
    public RandomPermutation(int n, RandomStream random) {
        this.remaining = n;
        this.random = random;
    }

    @Override
    public boolean hasNext() {
        return remaining > 0;
    }

    @Override
    public int nextInt() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        int position = random.below(remaining--);
        int drawn = moved.getOrDefault(position, position);
        moved.put(position, moved.getOrDefault(remaining, remaining));
        moved.remove(remaining);
        return drawn;
    }
}
