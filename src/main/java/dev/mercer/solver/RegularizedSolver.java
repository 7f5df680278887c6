package dev.mercer.solver;

import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.Cholesky;
import java.util.Optional;

/**
 * Solves (A + λI)X = C for a positive semidefinite A. Cholesky does it where λ lifts every pivot clear of rounding.
 * Otherwise the {@link Eigenbasis} gives the solution of least norm.
 */
public final class RegularizedSolver {
    /** Rounding in a null direction grows as ε over this share of the diagonal: to 2e-6 at worst. */
    public static final double SMALLEST_PIVOT = 1e-10;

    private final MatrixView a;
    private final double noise;
    private final boolean columnwise;

    /**
     * Keeps A, of which it reads the upper triangle. A is a scatter of features, each accurate relative to its own
     * size.
     *
     * @param noise a size at or below which an eigenvalue is rounding, however small the others are
     */
    public RegularizedSolver(MatrixView a, double noise) {
        this(a, noise, true);
    }

    private RegularizedSolver(MatrixView a, double noise, boolean columnwise) {
        this.columnwise = columnwise;
        this.a = a;
        this.noise = noise;
        for (int i = 0; i < a.rows(); i++) {
            if (!Double.isFinite(a.get(i, i))) {
                throw overflow();
            }
        }
    }

    /** The solver for an A that is accurate only relative to its norm, so that a tiny diagonal entry is rounding. */
    public static RegularizedSolver normwise(MatrixView a, double noise) {
        return new RegularizedSolver(a, noise, false);
    }

    /** Returns X = (A + λI)⁻¹C, for λ = {@code penalty}. */
    public MatrixView solve(double penalty, MatrixView c) {
        return solve(penalty, c, 0);
    }

    /** As {@link #solve(double, MatrixView)}, for an A in whose rounding a pivot or a penalty up to {@code floor} is lost. */
    public MatrixView solve(double penalty, MatrixView c, double floor) {
        Optional<Cholesky> factor = factor(penalty, floor);
        MatrixView x = c.copy();
        if (factor.isPresent()) {
            factor.get().solve(x);
        } else {
            Eigenbasis basis = eigenbasis().withPenaltyFloor(floor);
            x = basis.solve(penalty, basis.coordinates(c));
        }
        return checkFinite(x);
    }

    /** Returns the solution, unless it has overflowed. */
    public static MatrixView checkFinite(MatrixView x) {
        if (!MatrixChecks.isFinite(x.toMatrix())) {
            throw overflow();
        }
        return x;
    }

    private Optional<Cholesky> factor(double penalty, double floor) {
        MatrixView u = a.copy();
        u.addToDiagonal(penalty);
        Optional<Cholesky> factor = Cholesky.inPlace(u);
        for (int i = 0; i < a.rows() && factor.isPresent(); i++) {
            if (u.get(i, i) * u.get(i, i) <= SMALLEST_PIVOT * a.get(i, i) + Math.max(noise, floor)) {
                return Optional.empty();
            }
        }
        return factor;
    }

    /** A's eigenbasis, for the callers who solve with many penalties. */
    public Eigenbasis eigenbasis() {
        a.mirrorUpper();
        Optional<Eigenbasis> graded = columnwise ? GradedEigen.ofGram(a, noise) : Optional.empty();
        return graded.orElseGet(() -> Eigenbasis.of(a.toMatrix(), noise));
    }

    private static IllegalArgumentException overflow() {
        return new IllegalArgumentException(
                "a sum of squares overflows a double; scale the rows, targets or weights down");
    }
}
