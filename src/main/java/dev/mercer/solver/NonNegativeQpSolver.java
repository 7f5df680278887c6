package dev.mercer.solver;

import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.Cholesky;
import java.util.BitSet;

/**
 * Minimizes vᵀMv − 2v·a over v ≥ 0, by the active-set method of Lawson and Hanson (1974). It frees the variable whose
 * growth helps most, solves for the free ones, and fixes at 0 again any that would turn negative.
 */
public final class NonNegativeQpSolver {
    /** Added to M's diagonal, well above its rounding. It makes the minimum unique: equal columns share equally. */
    private static final double RIDGE = 1e-10;

    /** A slope below this share of the largest aₖ is rounding. */
    private static final double FLAT = 1e-13;

    private static final int STEPS_PER_VARIABLE = 10;

    private final Matrix m;
    private final double[] a;
    private final double[] v;
    private final BitSet free = new BitSet();

    private NonNegativeQpSolver(Matrix m, double[] a) {
        this.m = m;
        this.a = a;
        this.v = new double[a.length];
    }

    /** The minimizer, for a positive semidefinite M of unit diagonal. */
    public static double[] minimize(Matrix m, double[] a) {
        NonNegativeQpSolver problem = new NonNegativeQpSolver(m, a);
        for (int step = 0; step <= STEPS_PER_VARIABLE * a.length; step++) {
            int entering = problem.steepest();
            if (entering < 0 || !problem.release(entering)) {
                return problem.v;
            }
        }
        throw new ArithmeticException("the alignment weights did not converge; use fewer blocks that are alike");
    }

    /** The fixed variable with the largest slope aₖ − (Mv)ₖ; −1 if none has one above 0, which marks the minimum. */
    private int steepest() {
        int steepest = -1;
        double largest = FLAT * MatrixView.row(a).largestMagnitude();
        for (int k = free.nextClearBit(0); k < v.length; k = free.nextClearBit(k + 1)) {
            double slope = a[k] - MatrixView.of(m).dot(k, MatrixView.row(v), 0);
            if (slope > largest) {
                largest = slope;
                steepest = k;
            }
        }
        return steepest;
    }

    /** Frees a variable and descends. False if the variable would not grow, which shows that its slope was rounding. */
    private boolean release(int entering) {
        free.set(entering);
        double[] target = freeMinimum();
        if (target[entering] <= 0) {
            return false;
        }
        while (!moveTowards(target)) {
            target = freeMinimum();
        }
        return true;
    }

    /** Moves as far as v ≥ 0 allows, and fixes the variables that reach 0. True if it arrived. */
    private boolean moveTowards(double[] target) {
        double share = 1;
        int blocking = -1;
        for (int k : free.stream().toArray()) {
            if (target[k] < 0 && v[k] / (v[k] - target[k]) <= share) {
                share = v[k] / (v[k] - target[k]);
                blocking = k;
            }
        }
        for (int k : free.stream().toArray()) {
            v[k] = k == blocking ? 0 : Math.max(0, v[k] + share * (target[k] - v[k]));
            free.set(k, v[k] > 0);
        }
        return blocking < 0;
    }

    /** The minimum over the free variables, whatever their signs, with the others at 0. */
    private double[] freeMinimum() {
        int[] indices = free.stream().toArray();
        MatrixView system = MatrixView.of(m.selectRows(indices).transpose().selectRows(indices));
        system.addToDiagonal(RIDGE);
        Matrix solution = Matrix.wrap(a, a.length, 1).selectRows(indices);
        Cholesky.inPlace(system).orElseThrow().solve(MatrixView.of(solution));
        double[] minimum = new double[a.length];
        for (int i = 0; i < indices.length; i++) {
            minimum[indices[i]] = solution.get(i, 0);
        }
        return minimum;
    }
}
