package dev.mercer.features.fourier;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.spectrum.Spectrum;
import dev.mercer.kernel.spectrum.Spectrum.Factor;
import dev.mercer.kernel.spectrum.Spectrum.Run;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.ArrayList;
import java.util.List;

/**
 * The constructions on the Walsh–Hadamard transform, for radial laws. Rows are padded with zeros to the width of a
 * block, and S gives each row of the block a stratified radius from the law in that many dimensions.
 */
public enum HadamardSampler {
    /** S·H·G·Π·H·B. Each row of H·G·Π·H·B is a normal vector of length ‖G‖·√width, so its direction is uniform. */
    FASTFOOD(1),
    /** S·H·D₃·H·D₂·H·D₁. The rows are orthogonal, of length width^(3/2), and nearly uniform if the block is wide. */
    SORF(64);

    /**
     * Along an axis, the entries of a SORF block lie on a grid, whose spacing aliases with heavy-tailed radii: at width
     * 64 that biased Matérn ½ by 0.005. Narrower blocks than this get a fourth round, for a much finer grid.
     */
    private static final int WIDE = 256;

    private final int narrowest;

    HadamardSampler(int narrowest) {
        this.narrowest = narrowest;
    }

    /** The terms for {@code count} frequencies, numbered from {@code first}. */
    public List<HadamardTerm> draw(Spectrum spectrum, int first, int count, RandomStream random) {
        List<HadamardTerm> terms = new ArrayList<>();
        int at = first;
        for (Run run : spectrum.runs(count, random)) {
            for (int f = 0; f < run.factors().size(); f++) {
                terms.add(term(run.factors().get(f), at, run.count(), f > 0, random));
            }
            at += run.count();
        }
        return terms;
    }

    private HadamardTerm term(Factor factor, int first, int count, boolean rotated, RandomStream random) {
        int width = Math.max(narrowest, Integer.highestOneBit(2 * factor.axes().dimension() - 1));
        int rounds = this == FASTFOOD ? 2 : width < WIDE ? 4 : 3;
        MatrixView diagonals = MatrixView.zeros(rounds, IntMath.roundUp(count, width));
        for (int k = 0; k < rounds; k++) {
            for (int j = 0; j < diagonals.columns(); j++) {
                diagonals.set(k, j, this == FASTFOOD && k == 1 ? random.normal() : 2 * random.below(2) - 1);
            }
        }
        int[] permutation = new int[this == FASTFOOD ? diagonals.columns() : 0];
        for (int at = 0; at < permutation.length; at += width) {
            System.arraycopy(random.sample(width, width), 0, permutation, at, width);
        }
        double[] gains = factor.law().radius(width).stratified(count, rotated, random);
        for (int at = 0; at < count; at += width) {
            double last = diagonals.columnRange(at, at + width).squaredNorm(rounds - 1);
            double rowLength = Math.sqrt(last * StrictMath.pow(width, rounds - 1));
            MatrixView.row(gains).columnRange(at, Math.min(count, at + width)).scale(1 / rowLength);
        }
        return new HadamardTerm(first, factor.axes(), width, diagonals, permutation, gains);
    }
}
