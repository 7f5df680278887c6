package dev.mercer.linalg.buffer;

import dev.mercer.linalg.Matrix;
import java.util.stream.IntStream;

/** Reordering and measuring the rows of a block. The decompositions keep vectors in rows, where they are contiguous. */
public final class RowOps {
    private RowOps() {}

    /** The squared length of each row. */
    public static double[] squaredNorms(MatrixView a) {
        double[] norms = new double[a.rows()];
        for (int i = 0; i < norms.length; i++) {
            norms[i] = a.squaredNorm(i);
        }
        return norms;
    }

    /** Overwrites row i of the target with row k of the source. */
    public static void copy(MatrixView source, int k, MatrixView target, int i) {
        System.arraycopy(source.array(), source.getIndex(k), target.array(), target.getIndex(i), source.columns());
    }

    /** A new block whose row i is row {@code order[i]} of A. */
    public static MatrixView select(MatrixView a, int[] order) {
        MatrixView selected = MatrixView.zeros(order.length, a.columns());
        for (int i = 0; i < order.length; i++) {
            copy(a, order[i], selected, i);
        }
        return selected;
    }

    /** A new matrix with the rows of {@code top}, then those of {@code bottom}. */
    public static Matrix concatenate(Matrix top, Matrix bottom) {
        Matrix rows = Matrix.zeros(top.rows() + bottom.rows(), top.columns());
        MatrixView.of(rows).rowRange(0, top.rows()).copyFrom(MatrixView.of(top));
        MatrixView.of(rows).rowRange(top.rows(), rows.rows()).copyFrom(MatrixView.of(bottom));
        return rows;
    }

    /** A new array whose entry i is {@code values[order[i]]}. */
    public static double[] select(double[] values, int[] order) {
        double[] selected = new double[order.length];
        for (int i = 0; i < order.length; i++) {
            selected[i] = values[order[i]];
        }
        return selected;
    }

    public static void swap(MatrixView a, int p, int q) {
        double[] values = a.array();
        for (int j = 0, x = a.getIndex(p), y = a.getIndex(q); j < a.columns(); j++) {
            double held = values[x + j];
            values[x + j] = values[y + j];
            values[y + j] = held;
        }
    }

    /** 0, 1, …, n − 1. */
    public static int[] inOrder(int n) {
        return IntStream.range(0, n).toArray();
    }

    /** The permutation that undoes this one. */
    public static int[] inverse(int[] order) {
        int[] inverse = new int[order.length];
        for (int i = 0; i < order.length; i++) {
            inverse[order[i]] = i;
        }
        return inverse;
    }

    /** The indices of the keys from largest to smallest; equal keys keep their order. */
    public static int[] descending(double[] keys) {
        int[] order = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            // Binary insertion: its moves are block copies, and nothing beside the cubic work that makes the keys.
            int low = 0;
            for (int high = i; low < high; ) {
                int middle = (low + high) >>> 1;
                if (keys[order[middle]] >= keys[i]) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            System.arraycopy(order, low, order, low + 1, i - low);
            order[low] = i;
        }
        return order;
    }
}
