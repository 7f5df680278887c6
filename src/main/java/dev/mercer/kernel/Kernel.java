package dev.mercer.kernel;

import dev.mercer.internal.Checks;
import dev.mercer.kernel.formula.GramMatrix;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A positive semidefinite kernel k(x, y): an immutable expression built from the factories here.
 *
 * <p>In the formulas δ is x − y divided by the length scale ℓ, and s = ‖δ‖₂. Two kernels are equal when their
 * expressions are. An expression has at most 4,096 nodes, nested at most 512 deep. Kernels are thread-safe.
 *
 * <pre>{@code
 * Kernel kernel = Kernel.gaussian(1.5).plus(Kernel.linear().onColumns(0).withAmplitude(0.1));
 * double value = kernel.value(new double[] {0, 1}, new double[] {2, 1});
 * Matrix gram = kernel.gram(Matrix.of(new double[][] {{0, 1}, {2, 1}, {3, 5}})); // 3 × 3
 * }</pre>
 */
public sealed class Kernel permits StationaryKernel {
    private static final int MAX_NODES = 4096;
    /** Expressions are walked by recursion, which must fit a thread's stack. */
    private static final int MAX_LEVELS = 512;

    private final KernelKind kind;
    private final double[] parameters;
    private final List<Kernel> operands;
    private final Optional<KernelFunction> function;
    private final int nodes;
    private final int levels;

    /** The evaluator for the width last used. Threads may race to set it, as it is immutable. */
    private Prepared prepared;

    private record Prepared(int inputs, KernelEvaluator evaluator) {}

    Kernel(KernelKind kind, double[] parameters, List<Kernel> operands, Optional<KernelFunction> function) {
        kind.check(parameters, operands.size());
        this.kind = kind;
        this.parameters = parameters;
        this.operands = operands;
        this.function = function;
        int count = 1;
        int below = 0;
        for (Kernel operand : operands) {
            count += operand.nodes;
            below = Math.max(below, operand.levels);
        }
        if (count > MAX_NODES) {
            throw new IllegalArgumentException("the kernel has " + count + " nodes; use at most " + MAX_NODES);
        }
        if (below == MAX_LEVELS) {
            throw new IllegalArgumentException("the kernel is nested more than " + MAX_LEVELS
                    + " deep; split a long sum or product into halves, and combine those");
        }
        this.nodes = count;
        this.levels = below + 1;
    }

    /**
     * The Gaussian kernel exp(−s²/2). scikit-learn's γ is 1/(2ℓ²).
     *
     * @param lengthScale ℓ, finite and above 0, in the units of the columns
     * @return the kernel
     * @throws IllegalArgumentException if {@code lengthScale} is out of range
     */
    public static StationaryKernel gaussian(double lengthScale) {
        return (StationaryKernel) leaf(KernelKind.GAUSSIAN, lengthScale);
    }

    /**
     * The Gaussian kernel of {@link #gaussian(double)}, with a length scale for each column.
     *
     * @param lengthScales d values, each finite and above 0; copied
     * @return the kernel, for rows of d columns
     * @throws IllegalArgumentException if {@code lengthScales} is empty or has a value out of range
     */
    public static StationaryKernel gaussian(double[] lengthScales) {
        return gaussian(1).onRescaled(new double[lengthScales.length], lengthScales);
    }

    /**
     * The Gaussian kernel exp(−(x − y)ᵀΛ⁻¹(x − y)/2), for a positive-definite Λ. A diagonal Λ holds each ℓ².
     *
     * @param lambda Λ, d × d; copied
     * @return the kernel, for rows of d columns
     * @throws IllegalArgumentException if {@code lambda} is not finite, symmetric and positive definite
     */
    public static StationaryKernel gaussian(Matrix lambda) {
        MatrixChecks.requireFiniteNonEmpty("the matrix Λ", lambda, lambda.rows());
        return (StationaryKernel) leaf(KernelKind.GAUSSIAN_MATRIX, lambda.copy().array());
    }

    /**
     * The Gaussian kernel as scikit-learn writes it: exp(−γ‖x − y‖²).
     *
     * @param gamma γ = 1/(2ℓ²), finite and above 0
     * @return the kernel
     * @throws IllegalArgumentException if {@code gamma} is out of range
     */
    public static StationaryKernel gaussianGamma(double gamma) {
        return gaussian(Math.sqrt(0.5 / Checks.positive("gamma", gamma)));
    }

    /**
     * The Laplacian kernel exp(−‖δ‖₁).
     *
     * @param lengthScale ℓ, finite and above 0, in the units of the columns
     * @return the kernel
     * @throws IllegalArgumentException if {@code lengthScale} is out of range
     */
    public static StationaryKernel laplacian(double lengthScale) {
        return (StationaryKernel) leaf(KernelKind.LAPLACIAN, lengthScale);
    }

    /**
     * The Laplacian kernel of {@link #laplacian(double)}, with a length scale for each column.
     *
     * @param lengthScales d values, each finite and above 0; copied
     * @return the kernel, for rows of d columns
     * @throws IllegalArgumentException if {@code lengthScales} is empty or has a value out of range
     */
    public static StationaryKernel laplacian(double[] lengthScales) {
        return laplacian(1).onRescaled(new double[lengthScales.length], lengthScales);
    }

    /**
     * The Matérn kernel with ν = ½: e⁻ˢ, whose functions are continuous but rough.
     *
     * @param lengthScale ℓ, finite and above 0, in the units of the columns
     * @return the kernel
     * @throws IllegalArgumentException if {@code lengthScale} is out of range
     */
    public static StationaryKernel matern12(double lengthScale) {
        return (StationaryKernel) leaf(KernelKind.MATERN12, lengthScale);
    }

    /**
     * The Matérn ½ kernel of {@link #matern12(double)}, with a length scale for each column.
     *
     * @param lengthScales d values, each finite and above 0; copied
     * @return the kernel, for rows of d columns
     * @throws IllegalArgumentException if {@code lengthScales} is empty or has a value out of range
     */
    public static StationaryKernel matern12(double[] lengthScales) {
        return matern12(1).onRescaled(new double[lengthScales.length], lengthScales);
    }

    /**
     * The Matérn kernel with ν = 3/2: (1 + √3·s)·exp(−√3·s), whose functions have one derivative.
     *
     * @param lengthScale ℓ, finite and above 0, in the units of the columns
     * @return the kernel
     * @throws IllegalArgumentException if {@code lengthScale} is out of range
     */
    public static StationaryKernel matern32(double lengthScale) {
        return (StationaryKernel) leaf(KernelKind.MATERN32, lengthScale);
    }

    /**
     * The Matérn 3/2 kernel of {@link #matern32(double)}, with a length scale for each column.
     *
     * @param lengthScales d values, each finite and above 0; copied
     * @return the kernel, for rows of d columns
     * @throws IllegalArgumentException if {@code lengthScales} is empty or has a value out of range
     */
    public static StationaryKernel matern32(double[] lengthScales) {
        return matern32(1).onRescaled(new double[lengthScales.length], lengthScales);
    }

    /**
     * The Matérn kernel with ν = 5/2: (1 + √5·s + 5s²/3)·exp(−√5·s), whose functions have two derivatives.
     *
     * @param lengthScale ℓ, finite and above 0, in the units of the columns
     * @return the kernel
     * @throws IllegalArgumentException if {@code lengthScale} is out of range
     */
    public static StationaryKernel matern52(double lengthScale) {
        return (StationaryKernel) leaf(KernelKind.MATERN52, lengthScale);
    }

    /**
     * The Matérn 5/2 kernel of {@link #matern52(double)}, with a length scale for each column.
     *
     * @param lengthScales d values, each finite and above 0; copied
     * @return the kernel, for rows of d columns
     * @throws IllegalArgumentException if {@code lengthScales} is empty or has a value out of range
     */
    public static StationaryKernel matern52(double[] lengthScales) {
        return matern52(1).onRescaled(new double[lengthScales.length], lengthScales);
    }

    /**
     * The Cauchy kernel ∏ 1/(1 + δⱼ²).
     *
     * @param lengthScale ℓ, finite and above 0, in the units of the columns
     * @return the kernel
     * @throws IllegalArgumentException if {@code lengthScale} is out of range
     */
    public static StationaryKernel cauchy(double lengthScale) {
        return (StationaryKernel) leaf(KernelKind.CAUCHY, lengthScale);
    }

    /**
     * The Cauchy kernel of {@link #cauchy(double)}, with a length scale for each column.
     *
     * @param lengthScales d values, each finite and above 0; copied
     * @return the kernel, for rows of d columns
     * @throws IllegalArgumentException if {@code lengthScales} is empty or has a value out of range
     */
    public static StationaryKernel cauchy(double[] lengthScales) {
        return cauchy(1).onRescaled(new double[lengthScales.length], lengthScales);
    }

    /**
     * The χ² kernel exp(−γ Σ (xⱼ − yⱼ)²/(xⱼ + yⱼ)), with 0/0 = 0, for non-negative rows such as histograms. It is not
     * stationary. Evaluating it on a negative value throws, so it cannot be used with {@code standardized()}.
     *
     * @param gamma γ, finite and above 0
     * @return the kernel
     * @throws IllegalArgumentException if {@code gamma} is out of range
     */
    public static Kernel chiSquared(double gamma) {
        return leaf(KernelKind.CHI_SQUARED, gamma);
    }

    /**
     * The linear kernel x·y.
     *
     * @return the kernel
     */
    public static Kernel linear() {
        return polynomial(1, 1, 0);
    }

    /**
     * The polynomial kernel (scale·x·y + offset)^degree.
     *
     * @param degree from 1 to 100
     * @param scale finite and above 0
     * @param offset finite and 0 or more
     * @return the kernel
     * @throws IllegalArgumentException if an argument is out of range
     */
    public static Kernel polynomial(int degree, double scale, double offset) {
        return leaf(KernelKind.POLYNOMIAL, degree, scale, offset);
    }

    /**
     * A user-defined kernel. Fitting rejects it if it turns out not to be symmetric and positive semidefinite.
     *
     * @param function k(x, y), which must be stateless and thread-safe
     * @return the kernel
     */
    public static Kernel of(KernelFunction function) {
        return new Kernel(KernelKind.FUNCTION, new double[0], List.of(), Optional.of(function));
    }

    /**
     * For serialization: rebuilds a node from its {@link #kind()}, {@link #parameters()} and {@link #operands()}.
     *
     * @param kind any kind but {@link KernelKind#FUNCTION}
     * @param parameters the values that {@code kind} lists; copied
     * @param operands as many kernels as {@code kind} takes
     * @return the kernel, which is a {@link StationaryKernel} if it is stationary
     * @throws IllegalArgumentException if the parameters or operands are invalid for {@code kind}
     */
    public static Kernel assemble(KernelKind kind, double[] parameters, List<Kernel> operands) {
        if (kind == KernelKind.FUNCTION) {
            throw new IllegalArgumentException("a FUNCTION kernel needs its function; use Kernel.of");
        }
        List<Kernel> kept = List.copyOf(operands);
        boolean stationary = kind.keepsStationarity();
        for (Kernel operand : kept) {
            stationary &= operand instanceof StationaryKernel;
        }
        return stationary
                ? new StationaryKernel(kind, parameters.clone(), kept)
                : new Kernel(kind, parameters.clone(), kept, Optional.empty());
    }

    private static Kernel leaf(KernelKind kind, double... parameters) {
        return assemble(kind, parameters, List.of());
    }

    /**
     * This kernel times a factor, which multiplies its features by the square root.
     *
     * @param amplitude the factor, finite and above 0
     * @return amplitude·k(x, y)
     * @throws IllegalArgumentException if {@code amplitude} is out of range
     */
    public Kernel withAmplitude(double amplitude) {
        return assemble(KernelKind.AMPLITUDE, new double[] {amplitude}, List.of(this));
    }

    /**
     * The sum of two kernels, which is large where either is large.
     *
     * @param other a kernel on the same rows
     * @return k(x, y) + other(x, y)
     * @throws IllegalArgumentException if the result has more than 4,096 nodes or 512 levels
     */
    public Kernel plus(Kernel other) {
        return assemble(KernelKind.SUM, new double[0], List.of(this, other));
    }

    /**
     * The product of two kernels, which is large only where both are large.
     *
     * @param other a kernel on the same rows
     * @return k(x, y)·other(x, y)
     * @throws IllegalArgumentException if the result has more than 4,096 nodes or 512 levels
     */
    public Kernel times(Kernel other) {
        return assemble(KernelKind.PRODUCT, new double[0], List.of(this, other));
    }

    /**
     * k(x, y)/√(k(x, x)·k(y, y)), the cosine of the angle between the two rows' features. A row with k(x, x) = 0 has no
     * direction, and gives 0 with every row, itself included.
     *
     * @return the normalized kernel
     */
    public Kernel normalized() {
        return assemble(KernelKind.NORMALIZED, new double[0], List.of(this));
    }

    /**
     * This kernel on the listed columns of wider rows, in the order listed.
     *
     * @param columns distinct zero-based indices
     * @return the kernel on the wider rows
     * @throws IllegalArgumentException if {@code columns} is empty, or has a negative or repeated index
     */
    public Kernel onColumns(int... columns) {
        return assemble(
                KernelKind.COLUMNS, Arrays.stream(columns).asDoubleStream().toArray(), List.of(this));
    }

    /**
     * This kernel on rows whose column j is first turned into (xⱼ − originⱼ)/unitⱼ.
     *
     * @param origins d finite values; copied
     * @param units d values, each finite and above 0; copied
     * @return the kernel, for rows of d columns
     * @throws IllegalArgumentException if the arrays are empty, differ in length or have a value out of range
     */
    public Kernel onRescaled(double[] origins, double[] units) {
        Checks.requireSize("units", units.length, origins.length, "values");
        double[] both = Arrays.copyOf(origins, 2 * origins.length);
        System.arraycopy(units, 0, both, origins.length, units.length);
        return assemble(KernelKind.RESCALED, both, List.of(this));
    }

    /**
     * Evaluates the kernel on one pair of rows.
     *
     * @param x a row of d values
     * @param y a row of d values
     * @return k(x, y)
     * @throws IllegalArgumentException if the lengths differ, a value is not finite, or the rows are invalid for the
     *     kernel
     */
    public final double value(double[] x, double[] y) {
        Checks.requireSize("y", y.length, Checks.requirePositive("the length of x", x.length), "columns");
        return getEvaluator(x.length).value(Checks.finite("x", x), Checks.finite("y", y));
    }

    /**
     * The Gram matrix K of k(xᵢ, xⱼ), exactly symmetric.
     *
     * @param x n × d, one row for each point
     * @return a new n × n matrix
     * @throws IllegalArgumentException if x is empty, K exceeds the heap, a value is not finite, or the rows are
     *     invalid for the kernel
     */
    public final Matrix gram(Matrix x) {
        MatrixChecks.requireFiniteNonEmpty("x", x);
        // Only a user's function can be asymmetric, and both halves are needed to find that out.
        boolean symmetric = !contains(KernelKind.FUNCTION);
        Matrix gram = symmetric ? GramMatrix.computeUpper(getEvaluator(x.columns()), x) : gram(x, x);
        if (!symmetric) {
            MatrixChecks.symmetric("the kernel's matrix", gram);
        }
        MatrixView.of(gram).mirrorUpper();
        double[] diagonal = diagonal(x);
        for (int i = 0; i < diagonal.length; i++) {
            gram.set(i, i, diagonal[i]);
        }
        return gram;
    }

    /**
     * The matrix of k(xᵢ, yⱼ) between two sets of rows.
     *
     * @param x n × d
     * @param y m × d
     * @return a new n × m matrix
     * @throws IllegalArgumentException if a matrix is empty, the column counts differ, the result exceeds the heap, a
     *     value is not finite, or the rows are invalid for the kernel
     */
    public final Matrix gram(Matrix x, Matrix y) {
        MatrixChecks.notEmpty("x", x);
        Checks.requireSize("y", y.columns(), x.columns(), "columns");
        return GramMatrix.compute(getEvaluator(x.columns()), x, y, !contains(KernelKind.FUNCTION));
    }

    /**
     * The diagonal of the Gram matrix, without its other entries.
     *
     * @param x n × d
     * @return the n values k(xᵢ, xᵢ)
     * @throws IllegalArgumentException if x is empty, a value is not finite, or the rows are invalid for the kernel
     */
    public final double[] diagonal(Matrix x) {
        KernelEvaluator evaluator =
                getEvaluator(MatrixChecks.requireFiniteNonEmpty("x", x).columns());
        double[] diagonal = new double[x.rows()];
        int different = this instanceof StationaryKernel ? 1 : diagonal.length;
        for (int i = 0; i < different; i++) {
            double[] row = x.row(i);
            diagonal[i] = evaluator.value(row, row);
        }
        Arrays.fill(diagonal, different, diagonal.length, diagonal[0]);
        return diagonal;
    }

    /**
     * The operation of the expression's root node.
     *
     * @return its kind
     */
    public final KernelKind kind() {
        return kind;
    }

    /**
     * The parameters of the expression's root node.
     *
     * @return a copy of the values that {@link KernelKind} lists
     */
    public final double[] parameters() {
        return parameters.clone();
    }

    /**
     * The operands of the expression's root node.
     *
     * @return an unmodifiable list of 0 to 2 kernels
     */
    public final List<Kernel> operands() {
        return operands;
    }

    /**
     * Searches the expression for a kind of node.
     *
     * @param kind the kind to find
     * @return whether any node is of that kind
     */
    public final boolean contains(KernelKind kind) {
        boolean found = this.kind == kind;
        for (Kernel operand : operands) {
            found |= operand.contains(kind);
        }
        return found;
    }

    /**
     * The user's function of the expression's root node.
     *
     * @return the function, or empty unless the kind is {@link KernelKind#FUNCTION}
     */
    public final Optional<KernelFunction> function() {
        return function;
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof Kernel that
                && kind == that.kind
                && Arrays.equals(parameters, that.parameters)
                && operands.equals(that.operands)
                && function.equals(that.function);
    }

    @Override
    public final int hashCode() {
        return Objects.hash(kind.name(), Arrays.hashCode(parameters), operands, function);
    }

    /** The expression, such as {@code AMPLITUDE[2.0] of [GAUSSIAN[1.5]]}. */
    @Override
    public final String toString() {
        return kind
                + (parameters.length == 0 ? "" : Arrays.toString(parameters))
                + (operands.isEmpty() ? "" : " of " + operands);
    }

    private KernelEvaluator getEvaluator(int inputs) {
        Prepared last = prepared;
        if (last == null || last.inputs() != inputs) {
            last = new Prepared(inputs, KernelEvaluator.of(this, inputs));
            prepared = last;
        }
        return last.evaluator();
    }
}
