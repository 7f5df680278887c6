package dev.mercer.internal;

/** Draws integers below n in proportion to finite weights of 0 or more, in O(log n) each. */
public final class WeightedSampler {
    private final int n;
    /** A binary tree: node p is the sum of nodes 2p and 2p + 1, and the weights are nodes n to 2n − 1. */
    private final double[] sums;

    public WeightedSampler(double[] weights) {
        n = weights.length;
        sums = new double[Checks.arraySize(2, n)];
        System.arraycopy(weights, 0, sums, n, n);
        addUp();
        if (sums[1] == Double.POSITIVE_INFINITY) {
            for (int p = n; p < 2 * n; p++) {
                sums[p] *= 0x1p-32;
            }
            addUp();
        }
    }

    /** Whether no weight is above zero. */
    public boolean isEmpty() {
        return !(sums[1] > 0);
    }

    /** One draw, which stays in the urn. Rounding never leads it to a weight of zero. */
    public int draw(RandomStream random) {
        double target = random.uniform() * sums[1];
        int p = 1;
        while (p < n) {
            p *= 2;
            if (target >= sums[p] && sums[p + 1] > 0) {
                target -= sums[p++];
            }
        }
        return p - n;
    }

    /** Sets a weight to zero. Sums are made afresh, as subtracting a large weight would leave its rounding behind. */
    public void remove(int i) {
        sums[n + i] = 0;
        for (int p = (n + i) / 2; p > 0; p /= 2) {
            sums[p] = sums[2 * p] + sums[2 * p + 1];
        }
    }

    private void addUp() {
        for (int p = n - 1; p > 0; p--) {
            sums[p] = sums[2 * p] + sums[2 * p + 1];
        }
    }
}
