package dev.mercer.internal;

/**
 * Standard normal numbers, by Marsaglia and Tsang's ziggurat. 128 layers of equal area cover f(x) = exp(−x²/2) on x ≥ 0,
 * and a uniform point of a random layer is kept if it lies under f. In 97 draws of 100 it plainly does, being nearer the
 * axis than the next layer's edge.
 */
final class Ziggurat {
    private static final int LAYERS = 128;
    /** Where the tail begins: the x for which the top layer ends exactly at f(0). */
    private static final double TAIL = 3.442619855896652;
    /** A layer's area. The lowest is the rectangle up to the tail, and the tail itself. */
    private static final double AREA = 0.00991256303533646;

    /** Layer i is EDGES[i] wide, and lies between HEIGHTS[i] and HEIGHTS[i + 1]. */
    private static final double[] EDGES = new double[LAYERS + 1];

    private static final double[] HEIGHTS = new double[LAYERS + 1];

    static {
        HEIGHTS[1] = density(TAIL);
        EDGES[0] = AREA / HEIGHTS[1];
        for (int i = 1; i < LAYERS; i++) {
            EDGES[i] = Math.sqrt(-2 * StrictMath.log(HEIGHTS[i]));
            HEIGHTS[i + 1] = HEIGHTS[i] + AREA / EDGES[i];
        }
    }

    private Ziggurat() {}

    static double normal(RandomStream random) {
        while (true) {
            // The lowest bits choose the layer, and the highest a point of (−1, 1) that is never 0.
            long bits = random.nextLong();
            int layer = (int) bits & (LAYERS - 1);
            double x = ((double) (bits >> 12) + 0.5) * 0x1p-51 * EDGES[layer];
            if (Math.abs(x) < EDGES[layer + 1]) {
                return x;
            }
            if (layer == 0) {
                return Math.copySign(tail(random), x);
            }
            if (HEIGHTS[layer] + random.uniform() * (HEIGHTS[layer + 1] - HEIGHTS[layer]) < density(x)) {
                return x;
            }
        }
    }

    /** An exponential excess e is kept with probability exp(−e²/2). */
    private static double tail(RandomStream random) {
        while (true) {
            double excess = -StrictMath.log(random.uniform()) / TAIL;
            if (random.uniform() < density(excess)) {
                return TAIL + excess;
            }
        }
    }

    private static double density(double x) {
        return StrictMath.exp(-x * x / 2);
    }
}
