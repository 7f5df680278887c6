package dev.mercer.features;

import dev.mercer.features.fourier.HadamardTerm;
import dev.mercer.internal.Checks;
import dev.mercer.kernel.spectrum.FrequencyTransform;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Consecutive frequencies of a {@link FourierMap} in the form that Fastfood and SORF keep them: O(r) numbers in place of
 * an r × d matrix. Immutable.
 *
 * <p>Let v be the listed {@link #columns()} of the centred row u, each times its scale; then, as a row, times the {@link
 * #mixing()} matrix if there is one; then padded with zeros to the {@link #width()}. Each block of {@code width}
 * frequencies adds S·H·Dₖ·Π·H·Dₖ₋₁⋯H·D₁·v to its angles ω·u, where H is the Walsh–Hadamard matrix of ±1. The last block
 * may be used only in part. A map has one such term for each elementary kernel: those of a sum lie side by side, and
 * those of a product add to the same frequencies.
 */
public final class HadamardFrequencies {
    final HadamardTerm term;

    HadamardFrequencies(HadamardTerm term) {
        this.term = term;
    }

    /** The term with these parts, each as its accessor describes it. */
    public static HadamardFrequencies of(
            int first,
            int[] columns,
            double[] scales,
            Optional<Matrix> mixing,
            int width,
            Matrix diagonals,
            int[] permutation,
            double[] gains) {
        FrequencyTransform axes = checkedAxes(columns.clone(), scales.clone(), mixing.map(Matrix::copy));
        if (Integer.bitCount(width) != 1 || width < columns.length) {
            throw new IllegalArgumentException(
                    "the width is " + width + "; give a power of two that holds the " + columns.length + " columns");
        }
        int count = Checks.requirePositive("the number of gains", gains.length);
        if (first < 0 || first > FeatureSpec.MAX_FEATURES - count) {
            throw new IllegalArgumentException(count + " frequencies start at " + first + "; keep them from 0 to below "
                    + FeatureSpec.MAX_FEATURES);
        }
        int padded = (count + width - 1) / width * width;
        MatrixView d = MatrixView.of(MatrixChecks.requireFiniteNonEmpty("diagonals", diagonals.copy(), padded));
        int[] pi = permutation.clone();
        if (pi.length > 0) {
            Checks.requireSize("the permutation", pi.length, padded, "entries");
            checkPermutes(pi, width);
        }
        return new HadamardFrequencies(
                new HadamardTerm(first, axes, width, d, pi, Checks.finite("gains", gains.clone())));
    }

    /** The index among the map's frequencies of the first that this term adds to. */
    public int first() {
        return term.first();
    }

    /** The columns of a row that the term reads, counted from 0. */
    public int[] columns() {
        return term.axes().columns().clone();
    }

    /** The factor 1/ℓ for each of those columns. */
    public double[] scales() {
        return term.axes().scales().clone();
    }

    /** For a Gaussian kernel with a matrix Λ, a square M with MMᵀ = Λ⁻¹. */
    public Optional<Matrix> mixing() {
        return term.axes().mixing().map(MatrixView::toMatrix);
    }

    /** The order of H: a power of two, and no less than the number of columns. */
    public int width() {
        return term.width();
    }

    /** D₁ to Dₖ, one to a row, with whole blocks side by side. Fastfood has B and G, and SORF rows of signs. */
    public Matrix diagonals() {
        return term.diagonals().toMatrix();
    }

    /** Π, with whole blocks side by side: (Πy)ᵢ is y at entry i of the block's permutation. Empty for the identity. */
    public int[] permutation() {
        return term.permutation().clone();
    }

    /** The diagonal of S, with one entry for each frequency: its radius, over the length of its row before S. */
    public double[] gains() {
        return term.gains().clone();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof HadamardFrequencies that && definition().equals(that.definition());
    }

    @Override
    public int hashCode() {
        return definition().hashCode();
    }

    @Override
    public String toString() {
        return "frequencies " + first() + " to " + (term.end() - 1) + " in Hadamard blocks of " + width();
    }

    private List<Object> definition() {
        return List.of(
                first(),
                Arrays.stream(columns()).boxed().toList(),
                MatrixView.row(scales()).toMatrix(),
                mixing(),
                width(),
                diagonals(),
                Arrays.stream(permutation()).boxed().toList(),
                MatrixView.row(gains()).toMatrix());
    }

    private static FrequencyTransform checkedAxes(int[] columns, double[] scales, Optional<Matrix> mixing) {
        int d = Checks.requirePositive("the number of columns", columns.length);
        Checks.requireSize("scales", scales.length, d, "values");
        for (int k = 0; k < d; k++) {
            if (columns[k] < 0) {
                throw new IllegalArgumentException("columns[" + k + "] is " + columns[k] + "; count them from 0");
            }
            Checks.positive("scales[" + k + "]", scales[k]);
        }
        mixing.ifPresent(m -> MatrixChecks.shape(
                "the mixing matrix", MatrixChecks.requireFiniteNonEmpty("the mixing matrix", m), d, d));
        return new FrequencyTransform(columns, scales, mixing.map(MatrixView::of));
    }

    private static void checkPermutes(int[] permutation, int width) {
        boolean[] seen = new boolean[permutation.length];
        for (int j = 0; j < permutation.length; j++) {
            int index = permutation[j];
            if (index < 0 || index >= width || seen[j - j % width + index]) {
                throw new IllegalArgumentException("permutation[" + j + "] is " + index
                        + "; in each block give every number from 0 to " + (width - 1) + " once");
            }
            seen[j - j % width + index] = true;
        }
    }
}
