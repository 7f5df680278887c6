package dev.mercer.model;

import dev.mercer.internal.Checks;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * How {@link Ridge} minimizes the squared loss. Immutable. The other losses always use Newton's method.
 *
 * <pre>{@code
 * Solver solver = Solver.conjugateGradient().tolerance(1e-8).listener(System.out::println);
 * RidgeModel model = Ridge.of(features, 0.1).solver(solver).fit(x, y);
 * }</pre>
 */
public final class Solver {
    private static final double DEFAULT_TOLERANCE = 1e-5;
    private static final int DEFAULT_MAX_ITERATIONS = 500;

    /** The algorithm. */
    public enum Kind {
        /** See {@link Solver#automatic()}. */
        AUTOMATIC,
        /** See {@link Solver#direct()}. */
        DIRECT,
        /** See {@link Solver#conjugateGradient()}. */
        CONJUGATE_GRADIENT
    }

    /**
     * The state of conjugate gradients after a pass over the rows.
     *
     * @param iteration 0 for the starting point
     * @param relativeExcess the estimated excess of the objective over its minimum, as a fraction of the objective
     */
    public record Progress(int iteration, double relativeExcess) {}

    private final Kind kind;
    private final double tolerance;
    private final int maxIterations;
    private final Consumer<Progress> listener;

    private Solver(Kind kind, double tolerance, int maxIterations, Consumer<Progress> listener) {
        this.kind = kind;
        this.tolerance = tolerance;
        this.maxIterations = maxIterations;
        this.listener = listener;
    }

    /**
     * Returns the default. It uses conjugate gradients where the direct solver would take seconds and their estimated cost
     * is well below that, and it switches to the direct solver if they have cost as much without converging.
     */
    public static Solver automatic() {
        return new Solver(Kind.AUTOMATIC, DEFAULT_TOLERANCE, DEFAULT_MAX_ITERATIONS, progress -> {});
    }

    /** Returns the solver that forms and factors the normal equations, in O(nr²) time. It is accurate to rounding. */
    public static Solver direct() {
        return new Solver(Kind.DIRECT, DEFAULT_TOLERANCE, DEFAULT_MAX_ITERATIONS, progress -> {});
    }

    /**
     * Returns preconditioned conjugate gradients, which take O(nrd) time for each iteration and O(r³) once. They need a
     * penalty above 0 and a kernel without linear or polynomial terms. A fit throws an {@link ArithmeticException} if they
     * do not converge within {@link #maxIterations()}.
     */
    public static Solver conjugateGradient() {
        return new Solver(Kind.CONJUGATE_GRADIENT, DEFAULT_TOLERANCE, DEFAULT_MAX_ITERATIONS, progress -> {});
    }

    /**
     * Sets when conjugate gradients stop.
     *
     * @param relativeExcess the {@link Progress#relativeExcess()} to reach, above 0; the default is 1e-5
     * @return a copy of this solver with that tolerance
     * @throws IllegalArgumentException if {@code relativeExcess} is not finite and positive
     */
    public Solver tolerance(double relativeExcess) {
        return new Solver(kind, Checks.positive("the solver's tolerance", relativeExcess), maxIterations, listener);
    }

    /** Returns the relative excess at which conjugate gradients stop. */
    public double tolerance() {
        return tolerance;
    }

    /**
     * Limits the iterations of conjugate gradients.
     *
     * @param count at least 1; the default is 500
     * @return a copy of this solver with that limit
     * @throws IllegalArgumentException if {@code count} is below 1
     */
    public Solver maxIterations(int count) {
        return new Solver(kind, tolerance, Checks.requirePositive("the number of iterations", count), listener);
    }

    /** Returns the limit on the iterations of conjugate gradients. */
    public int maxIterations() {
        return maxIterations;
    }

    /**
     * Sets the receiver of progress reports.
     *
     * @param receiver is called on the fitting thread after each iteration of conjugate gradients
     * @return a copy of this solver with that listener
     */
    public Solver listener(Consumer<Progress> receiver) {
        return new Solver(kind, tolerance, maxIterations, Objects.requireNonNull(receiver, "receiver"));
    }

    /** Returns the receiver of progress reports. */
    public Consumer<Progress> listener() {
        return listener;
    }

    /** Returns the algorithm. */
    public Kind kind() {
        return kind;
    }
}
