package dev.mercer.kernel.spectrum;

import dev.mercer.internal.RandomStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The law of the frequencies ω with k(x, y) = κ(0)·E[cos ω·(x − y)]. */
public interface Spectrum {
    /**
     * Shares {@code count} frequencies among the terms that the kernel has once its products are multiplied out. Each
     * term's expected count is in proportion to its κ(0), and a term that gets none is left out.
     */
    List<Run> runs(int count, RandomStream random);

    /** Whether the law of every factor is radial. */
    boolean isRadial();

    /** The spectrum of a sum of kernels, of which the first has the given share of κ(0). */
    static Spectrum ofSum(Spectrum first, Spectrum second, double share) {
        return new Mixture(first, second, share);
    }

    /** The spectrum of a product of kernels. */
    static Spectrum ofProduct(Spectrum first, Spectrum second) {
        if (first instanceof Factor a && a.isDiagonalNormal() && second instanceof Factor b && b.isDiagonalNormal()) {
            return new Factor(SpectralDistribution.NORMAL, a.axes().inQuadratureWith(b.axes()));
        }
        return new Convolution(first, second);
    }

    /** {@code count} frequencies, each the sum of independent draws from all the factors. */
    record Run(int count, List<Factor> factors) {}

    /** The spectrum of one elementary kernel: a standard law, laid along its axes. */
    record Factor(SpectralDistribution law, FrequencyTransform axes) implements Spectrum {
        @Override
        public List<Run> runs(int count, RandomStream random) {
            return count == 0 ? List.of() : List.of(new Run(count, List.of(this)));
        }

        @Override
        public boolean isRadial() {
            return law.isRadial();
        }

        private boolean isDiagonalNormal() {
            return law == SpectralDistribution.NORMAL && axes.mixing().isEmpty();
        }
    }

    /** See {@link #ofSum}. */
    record Mixture(Spectrum first, Spectrum second, double share) implements Spectrum {
        /** ⌊count·share + U⌋ has the mean count·share, and is never off by a whole frequency. */
        @Override
        public List<Run> runs(int count, RandomStream random) {
            int toFirst = Math.min(count, (int) (count * share + random.uniform()));
            List<Run> runs = new ArrayList<>(first.runs(toFirst, random));
            runs.addAll(second.runs(count - toFirst, random));
            return runs;
        }

        @Override
        public boolean isRadial() {
            return first.isRadial() && second.isRadial();
        }
    }

    /** See {@link #ofProduct}. */
    record Convolution(Spectrum first, Spectrum second) implements Spectrum {
        @Override
        public List<Run> runs(int count, RandomStream random) {
            List<Run> runs = new ArrayList<>();
            for (Run a : first.runs(count, random)) {
                for (Run b : second.runs(a.count(), random)) {
                    runs.add(new Run(
                            b.count(),
                            Stream.concat(a.factors().stream(), b.factors().stream())
                                    .toList()));
                }
            }
            return runs;
        }

        @Override
        public boolean isRadial() {
            return first.isRadial() && second.isRadial();
        }
    }
}
