package dev.mercer.kernel;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.decomposition.Cholesky;
import java.util.Arrays;

/** What one node of a {@link Kernel}'s expression does, and what its parameters and operands mean. */
public enum KernelKind {
    /** {@link Kernel#gaussian(double)}. Parameter: ℓ. */
    GAUSSIAN(0),
    /** {@link Kernel#laplacian(double)}. Parameter: ℓ. */
    LAPLACIAN(0),
    /** {@link Kernel#matern12(double)}. Parameter: ℓ. */
    MATERN12(0),
    /** {@link Kernel#matern32(double)}. Parameter: ℓ. */
    MATERN32(0),
    /** {@link Kernel#matern52(double)}. Parameter: ℓ. */
    MATERN52(0),
    /** {@link Kernel#cauchy(double)}. Parameter: ℓ. */
    CAUCHY(0),
    /** {@link Kernel#gaussian(Matrix)}. Parameters: Λ, row after row. */
    GAUSSIAN_MATRIX(0),
    /** {@link Kernel#polynomial}, of which the linear kernel is one. Parameters: degree, scale, offset. */
    POLYNOMIAL(0),
    /** {@link Kernel#of}. No parameters. */
    FUNCTION(0),
    /** {@link Kernel#withAmplitude}. Parameter: the factor. One operand. */
    AMPLITUDE(1),
    /** {@link Kernel#onColumns}. Parameters: the columns. One operand. */
    COLUMNS(1),
    /** {@link Kernel#onRescaled}, and a length scale per column. Parameters: d origins, then d units. One operand. */
    RESCALED(1),
    /** {@link Kernel#plus}. No parameters; two operands. */
    SUM(2),
    /** {@link Kernel#times}. No parameters; two operands. */
    PRODUCT(2),
    /** {@link Kernel#normalized}. No parameters; one operand. */
    NORMALIZED(1),
    /** {@link Kernel#chiSquared}. Parameter: γ. */
    CHI_SQUARED(0);

    private static final int HIGHEST_DEGREE = 100;

    private final int operands;

    KernelKind(int operands) {
        this.operands = operands;
    }

    /** Whether a node of this kind depends on x − y alone, if its operands do. */
    boolean keepsStationarity() {
        return this != POLYNOMIAL && this != FUNCTION && this != CHI_SQUARED;
    }

    void check(double[] parameters, int operandCount) {
        Checks.requireSize("a " + this + " kernel", operandCount, operands, "operands");
        Checks.requireSize("a " + this + " kernel", parameters.length, parameterCount(parameters.length), "parameters");
        switch (this) {
            case GAUSSIAN_MATRIX -> checkPositiveDefinite(parameters);
            case POLYNOMIAL -> {
                checkWhole("the degree", parameters[0], 1, HIGHEST_DEGREE);
                Checks.positive("the polynomial's scale", parameters[1]);
                Checks.nonNegative("the polynomial's offset", parameters[2]);
            }
            case CHI_SQUARED -> Checks.positive("gamma", parameters[0]);
            case AMPLITUDE -> Checks.positive("the amplitude", parameters[0]);
            case COLUMNS -> checkColumns(parameters);
            case RESCALED -> {
                for (int j = 0, d = parameters.length / 2; j < d; j++) {
                    Checks.finite("the origin of column " + j, parameters[j]);
                    Checks.positive("the length scale of column " + j, parameters[d + j]);
                }
            }
            case FUNCTION, SUM, PRODUCT, NORMALIZED -> {}
            default -> Checks.positive("the length scale", parameters[0]);
        }
    }

    /** The valid count that is nearest the given one. */
    private int parameterCount(int given) {
        int side = Math.max(1, (int) Math.sqrt(given));
        return switch (this) {
            case GAUSSIAN_MATRIX -> side * side;
            case POLYNOMIAL -> 3;
            case COLUMNS -> Checks.requirePositive("the number of columns", given);
            case RESCALED -> 2 * Checks.requirePositive("the number of length scales", given / 2);
            case FUNCTION, SUM, PRODUCT, NORMALIZED -> 0;
            default -> 1;
        };
    }

    private static void checkPositiveDefinite(double[] parameters) {
        int d = (int) Math.sqrt(parameters.length);
        Matrix lambda = Matrix.wrap(parameters, d, d);
        MatrixChecks.symmetric("the matrix Λ", lambda);
        if (Cholesky.inPlace(MatrixView.of(lambda).copy()).isEmpty()) {
            throw new IllegalArgumentException("the matrix Λ is not positive definite; add to its diagonal");
        }
        // Columns may have any units, so a large entry must not excuse an asymmetry among the small ones.
        double[] scales = new double[d];
        Arrays.setAll(scales, j -> 1 / Math.sqrt(lambda.get(j, j)));
        MatrixView correlations = MatrixView.of(lambda).copy();
        correlations.scaleSymmetrically(scales);
        MatrixChecks.symmetric("the matrix Λ, scaled to unit diagonal,", correlations.toMatrix());
    }

    private static void checkColumns(double[] columns) {
        double[] sorted = columns.clone();
        Arrays.sort(sorted);
        for (int j = 0; j < sorted.length; j++) {
            checkWhole("a column", sorted[j], 0, Checks.MAX_ARRAY);
            if (j > 0 && sorted[j] == sorted[j - 1]) {
                throw new IllegalArgumentException("column " + (int) sorted[j] + " is listed twice; list it once");
            }
        }
    }

    private static void checkWhole(String name, double value, int lowest, int highest) {
        if (!(value >= lowest && value <= highest && value == Math.rint(value))) {
            throw new IllegalArgumentException(
                    name + " is " + value + "; give a whole number from " + lowest + " to " + highest);
        }
    }
}
