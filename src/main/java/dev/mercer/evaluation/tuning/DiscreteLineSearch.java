package dev.mercer.evaluation.tuning;

import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/**
 * A search along an integer grid. It steps down from a start while the result improves, and up if it never did.
 *
 * @param lowest the lowest grid index
 * @param highest the highest grid index
 * @param stride how many grid points a step takes
 * @param maxFailures how many steps in a row must fail to gain before a direction is given up
 */
record DiscreteLineSearch(int lowest, int highest, int stride, int maxFailures) {
    /**
     * The best result found, the earliest on a tie.
     *
     * @param atStart the result on the first grid index
     * @param attempt gives the result on a grid index, and is told the best so far
     */
    <T> T findMinimum(int start, T atStart, BiFunction<Integer, T, T> attempt, BiPredicate<T, T> beats) {
        T best = atStart;
        boolean gained = false;
        for (int step = -stride; step <= stride && !gained; step += 2 * stride) {
            int failures = 0;
            for (int index = start + step;
                    index >= lowest && index <= highest && failures < maxFailures;
                    index += step) {
                T next = attempt.apply(index, best);
                if (beats.test(next, best)) {
                    best = next;
                    gained = true;
                    failures = 0;
                } else {
                    failures++;
                }
            }
        }
        return best;
    }
}
