package dev.mercer.features.fourier;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.kernel.spectrum.FrequencyTransform;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import java.util.Arrays;
import java.util.Optional;

/**
 * Consecutive frequencies that are never stored: blocks S·H·Dₖ·Π⋯H·D₁, applied to a row's coordinates along the axes.
 * Immutable: it keeps its arrays, and nobody may write to them.
 *
 * @param first the index of the first frequency
 * @param axes the transform from a row to the input of the blocks
 * @param width the order of H
 * @param diagonals a row for each D, with the blocks side by side
 * @param permutation Π for each block, or empty
 * @param gains the diagonal of S
 * @param mixing the mixing matrix of {@code axes}, packed
 */
@SuppressWarnings("ArrayRecordComponent") // HadamardFrequencies copies and compares the arrays
public record HadamardTerm(
        int first,
        FrequencyTransform axes,
        int width,
        MatrixView diagonals,
        int[] permutation,
        double[] gains,
        Optional<PackedMatrix> mixing) {
    /** Packs the mixing matrix. It does not validate the components, which {@code HadamardFrequencies} describes. */
    public HadamardTerm(
            int first, FrequencyTransform axes, int width, MatrixView diagonals, int[] permutation, double[] gains) {
        this(first, axes, width, diagonals, permutation, gains, axes.mixing().map(PackedMatrix::of));
    }

    /** The index after the last frequency. */
    public int end() {
        return first + gains.length;
    }

    long coefficients() {
        return (long) diagonals.rows() * diagonals.columns()
                + gains.length
                + mixing.map(m -> (long) m.rows() * m.columns()).orElse(0L);
    }

    /** A bound on the size of an angle, and of every value on the way to it, for a row of length 1. */
    double gain() {
        double gain = MatrixView.row(axes.scales()).largestMagnitude() * Math.sqrt(axes.dimension());
        gain *= Math.max(1, axes.mixing().map(m -> Math.sqrt(m.sumOfSquares())).orElse(1.0));
        for (int k = 0; k < diagonals.rows(); k++) {
            gain *= Math.max(1, diagonals.rowRange(k, k + 1).largestMagnitude()) * Math.sqrt(width);
        }
        return gain * Math.max(1, MatrixView.row(gains).largestMagnitude());
    }

    /** Adds ω·u/π to this term's columns of {@code angles}. */
    void addAngles(MatrixView u, MatrixView angles, ScratchStack scratch) {
        MatrixView v = scratch.push(u.rows(), axes.dimension());
        if (mixing.isPresent()) {
            MatrixView unmixed = scratch.push(u.rows(), axes.dimension());
            select(u, unmixed);
            mixing.get().multiply(unmixed, v, scratch);
            scratch.pop();
        } else {
            select(u, v);
        }
        double[] padded = scratch.push(1, width).array();
        double[] y = scratch.push(1, width).array();
        double[] buffer = scratch.push(1, width).array();
        Arrays.fill(padded, v.columns(), width, 0);
        for (int i = 0; i < u.rows(); i++) {
            System.arraycopy(v.array(), v.getIndex(i), padded, 0, v.columns());
            for (int at = 0; at < gains.length; at += width) {
                int count = Math.min(width, gains.length - at);
                rotate(at, padded, y, buffer);
                OPS.multiply(count, gains, at, y, 0);
                OPS.axpy(count, 1 / Math.PI, y, 0, angles.array(), angles.getIndex(i, first + at));
            }
        }
        for (int pushed = 0; pushed < 4; pushed++) {
            scratch.pop();
        }
    }

    /** Adds Σ vⱼ·ωⱼ/π to g, by the factors of {@link #addAngles} in reverse order. H and each D are symmetric. */
    void addGradient(double[] v, double[] g) {
        double[] ones = DoubleArrays.ones(width);
        double[] sum = new double[axes.dimension()];
        for (int at = 0; at < gains.length; at += width) {
            double[] y = new double[width];
            for (int j = 0; j < Math.min(width, gains.length - at); j++) {
                y[j] = v[first + at + j] * gains[at + j];
            }
            for (int k = diagonals.rows() - 1; k >= 0; k--) {
                OPS.hadamard(width, ones, 0, y, y);
                OPS.multiply(width, diagonals.array(), diagonals.getIndex(k, at), y, 0);
                if (k == diagonals.rows() - 1 && permutation.length > 0) {
                    double[] permuted = y;
                    y = new double[width];
                    for (int j = 0; j < width; j++) {
                        y[permutation[at + j]] += permuted[j];
                    }
                }
            }
            MatrixView.row(sum).addToRows(1 / Math.PI, y);
        }
        axes.addFrequencies(MatrixView.row(sum), MatrixView.row(g));
    }

    private void select(MatrixView u, MatrixView v) {
        int[] columns = axes.columns();
        for (int i = 0; i < u.rows(); i++) {
            gather(columns.length, u.array(), u.getIndex(i), columns, 0, v.array(), v.getIndex(i));
        }
        v.scaleColumns(axes.scales());
    }

    /** y ← H·Dₖ·Π⋯H·D₁·x, for the block that starts at {@code at}. */
    private void rotate(int at, double[] x, double[] y, double[] buffer) {
        double[] source = x;
        for (int k = 0; k < diagonals.rows(); k++) {
            if (k == diagonals.rows() - 1 && permutation.length > 0) {
                gather(width, source, 0, permutation, at, buffer, 0);
                source = buffer;
            }
            OPS.hadamard(width, diagonals.array(), diagonals.getIndex(k, at), source, y);
            source = y;
        }
    }

    private static void gather(
            int n, double[] x, int xOffset, int[] indices, int indicesOffset, double[] y, int yOffset) {
        for (int k = 0; k < n; k++) {
            y[yOffset + k] = x[xOffset + indices[indicesOffset + k]];
        }
    }
}
