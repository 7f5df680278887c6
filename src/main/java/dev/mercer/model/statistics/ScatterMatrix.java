package dev.mercer.model.statistics;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.PowerOfTwoScaling;
import dev.mercer.linalg.decomposition.LqDecomposition;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.solver.Eigenbasis;
import dev.mercer.solver.GradedEigen;
import dev.mercer.solver.RegularizedSolver;

/**
 * S = FᵀF for a growing set of rows F of width r. It is {@link Factored} up to r/2 rows, and {@link Dense} beyond. An
 * update may overwrite this object, and returns the one to use from then on.
 */
public sealed interface ScatterMatrix {
    /** Returns r. */
    int size();

    /** Adds rows to F. */
    ScatterMatrix addRows(MatrixView rows);

    /** Adds this scatter to {@code total}, and returns the sum. */
    ScatterMatrix addTo(ScatterMatrix total);

    /** Multiplies S in place by a positive factor. */
    void scale(double factor);

    /** Sets S to 0. */
    ScatterMatrix clear();

    /** Returns this scatter if it is dense, or else a dense copy. */
    Dense toDense();

    /** Returns entry (i, i) of S. */
    double getDiagonal(int i);

    /** Returns the sum of the diagonal of S from index {@code first} on. */
    default double computeTraceFrom(int first) {
        double trace = 0;
        for (int i = first; i < size(); i++) {
            trace += getDiagonal(i);
        }
        return trace;
    }

    /** Copies the first {@code split} rows of S, without their first {@code split} columns. */
    MatrixView copyOffDiagonalBlock(int split);

    /** Decomposes A = (the leading square of S) + weight·mmᵀ, where the row m sets the size of the square. */
    default Eigenbasis computeEigenbasis(double weight, MatrixView m, double noise) {
        return toDense().createSolver(weight, m, noise).eigenbasis();
    }

    /** Copies the whole symmetric S. */
    default Matrix toMatrix() {
        Matrix whole = toDense().upper().toMatrix();
        MatrixView.of(whole).mirrorUpper();
        return whole;
    }

    /** Stores S on and above its diagonal. */
    record Dense(MatrixView upper) implements ScatterMatrix {
        @Override
        public int size() {
            return upper.columns();
        }

        @Override
        public Dense addRows(MatrixView rows) {
            BlockedGemm.addGramUpper(1, rows, upper);
            return this;
        }

        @Override
        public ScatterMatrix addTo(ScatterMatrix total) {
            Dense sum = total.toDense();
            for (int i = 0; i < size(); i++) {
                sum.upper.columnRange(i, size()).addToRow(i, 1, upper.columnRange(i, size()), i);
            }
            return sum;
        }

        @Override
        public void scale(double factor) {
            upper.scale(factor);
        }

        @Override
        public ScatterMatrix clear() {
            upper.fill(0);
            return this;
        }

        @Override
        public Dense toDense() {
            return this;
        }

        @Override
        public double getDiagonal(int i) {
            return upper.get(i, i);
        }

        @Override
        public MatrixView copyOffDiagonalBlock(int split) {
            return upper.rowRange(0, split).columnRange(split, size()).copy();
        }

        /** Creates the solver for A = (the leading square of S) + weight·mmᵀ, where the row m sets the size. */
        public RegularizedSolver createSolver(double weight, MatrixView m, double noise) {
            MatrixView a = upper.square(0, m.columns()).copy();
            if (weight > 0) {
                BlockedGemm.addGramUpper(weight, m, a);
            }
            return new RegularizedSolver(a, noise);
        }
    }

    /**
     * Stores the k rows of F, in O(kr) memory, and finds the eigenbasis in the k dimensions that they span. That makes
     * {@code RidgeStatistics.path()} of 100 rows × 1,024 features 29 times as fast.
     */
    record Factored(MatrixView f) implements ScatterMatrix {
        @Override
        public int size() {
            return f.columns();
        }

        @Override
        public ScatterMatrix addRows(MatrixView rows) {
            return f.rows() + rows.rows() <= size() / 2
                    ? new Factored(stack(f, rows))
                    : toDense().addRows(rows);
        }

        @Override
        public ScatterMatrix addTo(ScatterMatrix total) {
            return total.addRows(f);
        }

        @Override
        public void scale(double factor) {
            f.scale(Math.sqrt(factor));
        }

        @Override
        public ScatterMatrix clear() {
            return new Factored(MatrixView.zeros(0, size()));
        }

        @Override
        public Dense toDense() {
            return new Dense(MatrixView.zeros(size(), size())).addRows(f);
        }

        @Override
        public double getDiagonal(int i) {
            return f.columnRange(i, i + 1).sumOfSquares();
        }

        @Override
        public MatrixView copyOffDiagonalBlock(int split) {
            return BlockedGemm.times(f.columnRange(0, split).transposed(), f.columnRange(split, size()));
        }

        /** With the rows factored as LQ, A = Qᵀ(LᵀL)Q, which leaves an eigenproblem of order k + 1. */
        @Override
        public Eigenbasis computeEigenbasis(double weight, MatrixView m, double noise) {
            if (f.rows() >= m.columns()) {
                return ScatterMatrix.super.computeEigenbasis(weight, m, noise);
            }
            MatrixView rows = stack(f.columnRange(0, m.columns()), m);
            rows.scaleRow(f.rows(), Math.sqrt(weight));
            return GradedEigen.ofRows(rows, noise).orElseGet(() -> decomposeRows(rows, noise));
        }

        private static Eigenbasis decomposeRows(MatrixView rows, double noise) {
            int exponent = PowerOfTwoScaling.scaleToExponent(rows, 0);
            LqDecomposition factors = LqDecomposition.inPlace(rows);
            MatrixView l = factors.lower();
            PowerOfTwoScaling.scaleByPowerOfTwo(l, -exponent);
            return RegularizedSolver.normwise(BlockedGemm.gram(l), noise)
                    .eigenbasis()
                    .within(factors.timesQ(MatrixView.of(Matrix.identity(l.rows()))));
        }

        private static MatrixView stack(MatrixView top, MatrixView bottom) {
            MatrixView both = MatrixView.zeros(top.rows() + bottom.rows(), top.columns());
            both.rowRange(0, top.rows()).copyFrom(top);
            both.rowRange(top.rows(), both.rows()).copyFrom(bottom);
            return both;
        }
    }
}
