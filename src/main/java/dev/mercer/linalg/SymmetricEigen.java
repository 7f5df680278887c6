package dev.mercer.linalg;

import dev.mercer.linalg.buffer.EigenvectorSign;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.PowerOfTwoScaling;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.eigen.Eigenpairs;
import dev.mercer.linalg.eigen.JacobiEigen;
import dev.mercer.linalg.eigen.TridiagonalEigen;

/**
 * A = VΛVᵀ for a symmetric A, with V orthogonal and Λ diagonal. A may be indefinite, singular or zero, and of any scale.
 *
 * <p>Eigenvalues descend, and each eigenvector's entry of largest magnitude is positive (the first, on a tie). An A that
 * is symmetric only up to rounding is taken as (A + Aᵀ)/2. Instances are immutable.
 */
public final class SymmetricEigen {
    private final double[] values;
    /** One eigenvector to a row. */
    private final MatrixView vectors;

    /** Takes over the eigenpairs of 2ᵏA. */
    private SymmetricEigen(Eigenpairs pairs, int k) {
        int[] order = RowOps.descending(pairs.values());
        values = new double[order.length];
        vectors = RowOps.select(pairs.vectors(), order);
        for (int i = 0; i < order.length; i++) {
            values[i] = Math.scalb(pairs.values()[order[i]], -k);
            if (Double.isInfinite(values[i])) {
                throw new IllegalArgumentException("an eigenvalue overflows a double; scale the matrix down");
            }
            vectors.scaleRow(i, EigenvectorSign.ofLargest(vectors.rowRange(i, i + 1)));
        }
    }

    /**
     * Decomposes by Jacobi's method, which keeps the small eigenvalues of a positive-definite matrix. If A = DHD with D
     * diagonal and H of unit diagonal, each eigenvalue has a relative error of about ε·cond(H), however D is graded
     * (Demmel and Veselić 1992). For any other matrix the errors are relative to ‖A‖, as with {@link #of}; where a
     * semidefinite matrix is singular to working precision, eigenvalues lost in its rounding may be given as 0.
     *
     * @throws IllegalArgumentException if A is empty, not square, not finite or not symmetric, or an eigenvalue
     *     overflows
     * @throws ArithmeticException if the iteration does not converge
     */
    public static SymmetricEigen jacobi(Matrix a) {
        MatrixView scaled = checkedCopy(a);
        int k = PowerOfTwoScaling.scaleToExponent(scaled, JacobiEigen.EXPONENT);
        return new SymmetricEigen(JacobiEigen.of(symmetrize(scaled)), k);
    }

    /**
     * Decomposes by the fastest route. Each eigenvalue is within a small multiple of n·ε·‖A‖ of the exact one.
     *
     * @throws IllegalArgumentException if A is empty, not square, not finite or not symmetric, or an eigenvalue
     *     overflows
     * @throws ArithmeticException if the iteration does not converge
     */
    public static SymmetricEigen of(Matrix a) {
        if (a.rows() <= TridiagonalEigen.SMALL) {
            return jacobi(a);
        }
        MatrixView scaled = checkedCopy(a);
        int k = PowerOfTwoScaling.scaleToExponent(scaled, 0);
        return new SymmetricEigen(TridiagonalEigen.of(symmetrize(scaled)), k);
    }

    /** A copy of the eigenvalues, largest first. */
    public double[] values() {
        return values.clone();
    }

    /** A copy of V, whose column j is the unit eigenvector of {@code values()[j]}. */
    public Matrix vectors() {
        return vectors.transposed().toMatrix();
    }

    private static MatrixView checkedCopy(Matrix a) {
        MatrixChecks.symmetric("the matrix", a);
        return MatrixView.of(a).copy();
    }

    /** A ← (A + Aᵀ)/2. */
    private static MatrixView symmetrize(MatrixView a) {
        a.add(1, a.transposed().copy());
        a.scale(0.5);
        return a;
    }
}
