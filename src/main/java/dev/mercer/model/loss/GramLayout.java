package dev.mercer.model.loss;

import dev.mercer.internal.HeapChecks;
import java.io.Serializable;

/**
 * The matrices XᵀDX from which {@link HessianFactors} are built. A small softmax has one for each pair of classes, which
 * gives its whole Hessian. Otherwise each score has one, or several scores share one with their mean curvature.
 */
record GramLayout(int scoreCount, int gramCount, boolean coupled) implements Serializable {
    /** The largest softmax whose Hessian is factored whole: its classes, and its parameters. */
    private static final int MAX_COUPLED_CLASSES = 10;

    private static final int MAX_COUPLED_SIZE = 1600;

    /** Returns the layout in which all scores share one matrix. */
    static GramLayout createShared(int scoreCount) {
        return new GramLayout(scoreCount, 1, false);
    }

    /** Returns the most detailed layout whose matrices of order {@code size} hold at most {@code maxValues}, or one. */
    static GramLayout select(int scoreCount, int size, long maxValues) {
        int separateCount = (int) Math.max(1, Math.min(scoreCount, maxValues / size / size));
        HeapChecks.checkMatrices("the Newton solver", separateCount, size, size, "use fewer features");
        boolean coupled = scoreCount > 1 && scoreCount <= MAX_COUPLED_CLASSES && scoreCount * size <= MAX_COUPLED_SIZE;
        return new GramLayout(scoreCount, coupled ? scoreCount * (scoreCount - 1) / 2 : separateCount, coupled);
    }

    /** Returns the diagonal D of the matrix at this index. */
    double[] computeCurvature(RowLosses losses, int index) {
        if (!coupled) {
            return losses.computeMeanCurvature(index, gramCount);
        }
        int[] pair = getClassPair(index);
        return losses.computePairCurvature(pair[0], pair[1]);
    }

    /** Returns the classes j &lt; k of the matrix at this index. The pairs are in lexicographic order. */
    int[] getClassPair(int index) {
        int j = 0;
        int k = index + 1;
        while (k >= scoreCount) {
            j++;
            k += j + 1 - scoreCount;
        }
        return new int[] {j, k};
    }
}
