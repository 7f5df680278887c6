package dev.mercer.internal;

/**
 * Random numbers that are the same on every JDK: SplitMix64 (Steele, Lea and Flood 2014), with transforms that use only
 * {@link StrictMath}. Not thread-safe.
 */
public final class RandomStream {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private long state;

    /** The seed is mixed first, so that neighbouring seeds start far apart. */
    public RandomStream(long seed) {
        state = mix(seed + GOLDEN_GAMMA);
    }

    /** A stream of its own, for a part of the work whose draws must not shift the rest. */
    public RandomStream split() {
        return new RandomStream(nextLong());
    }

    /** 64 uniform bits. */
    public long nextLong() {
        state += GOLDEN_GAMMA;
        return mix(state);
    }

    /** Uniform on the open interval (0, 1). */
    public double uniform() {
        return ((double) (nextLong() >>> 12) + 0.5) * 0x1p-52;
    }

    /** Uniform on 0 to bound − 1, with a bias below 2⁻³². */
    public int below(int bound) {
        return (int) ((nextLong() >>> 1) % bound);
    }

    /** Standard normal. */
    public double normal() {
        return Ziggurat.normal(this);
    }

    /** A uniform sample of min(count, n) different integers below n, in random order, in O(count) memory. */
    public int[] sample(int n, int count) {
        RandomPermutation shuffle = new RandomPermutation(n, this);
        int[] sample = new int[Math.min(n, count)];
        for (int i = 0; i < sample.length; i++) {
            sample[i] = shuffle.nextInt();
        }
        return sample;
    }

    /** A bijection in which every bit of z affects every bit of the result. */
    public static long mix(long z) {
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
