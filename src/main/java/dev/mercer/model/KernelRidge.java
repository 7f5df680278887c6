package dev.mercer.model;

import static dev.mercer.internal.Precision.EPSILON;

import dev.mercer.features.ColumnSummary;
import dev.mercer.internal.Checks;
import dev.mercer.internal.HeapChecks;
import dev.mercer.internal.Indices;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.KernelKind;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.kernel.formula.RankCheck;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.model.statistics.KernelDiagonalCheck;
import dev.mercer.model.statistics.TrainingData;
import dev.mercer.solver.EquilibratedCholesky;
import dev.mercer.solver.RegularizedSolver;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Exact kernel ridge regression, the reference for {@link Ridge}: b + Σ αᵢ·k(x, xᵢ), with (K + λD⁻¹)α = y − b for the
 * diagonal matrix D of weights. It takes O(n³) time and O(n²) memory, and at most {@link #MAX_ROWS} rows. Immutable.
 */
public final class KernelRidge {
    /** K and its factor then take 16 GiB. */
    public static final int MAX_ROWS = 1 << 15;

    /** A penalty of this fraction of K's trace damps the rounding of K to about 0.1% of the residuals. */
    private static final double MIN_DAMPING_PENALTY = 1e3 * EPSILON;

    private static final int MAX_CHECKED_ROWS = 512;

    private final Kernel kernel;
    private final double penalty;
    private final Intercept intercept;
    private final boolean standardized;

    private KernelRidge(Kernel kernel, double penalty, Intercept intercept, boolean standardized) {
        this.kernel = Objects.requireNonNull(kernel, "kernel");
        this.penalty = Checks.nonNegative("the penalty", penalty);
        this.intercept = Objects.requireNonNull(intercept, "intercept");
        this.standardized = standardized;
    }

    /** The regression with this kernel and λ, and {@link Intercept#defaultFor the kernel's default} intercept. */
    public static KernelRidge of(Kernel kernel, double penalty) {
        return new KernelRidge(kernel, penalty, Intercept.defaultFor(kernel), false);
    }

    /** The same spec with another intercept. */
    public KernelRidge intercept(Intercept intercept) {
        return new KernelRidge(kernel, penalty, intercept, standardized);
    }

    /** Standardizes the columns in {@code fit}. Length scales are then in standardized units. */
    public KernelRidge standardized() {
        return new KernelRidge(kernel, penalty, intercept, true);
    }

    /** Fits with a weight of 1 on every row. */
    public KernelRidgeModel fit(Matrix x, double[] y) {
        return fit(TrainingData.of(x, y));
    }

    /** Fits with a weight of 0 or more on each row. */
    public KernelRidgeModel fit(Matrix x, double[] y, double[] weights) {
        return fit(TrainingData.of(x, y).withWeights(weights));
    }

    /** Solves the symmetric form (SKS + λI)γ = S(y − b), α = Sγ, where S holds the roots s of the weights. */
    private KernelRidgeModel fit(TrainingData data) {
        Matrix x = data.x();
        int n = x.rows();
        if (n > MAX_ROWS) {
            throw new IllegalArgumentException(
                    n + " rows are past the " + MAX_ROWS + " that exact kernel ridge takes; use Ridge on features");
        }
        HeapChecks.checkMatrices("exact kernel ridge", 2, n, n, "use Ridge on features"); // K and its factor
        ColumnSummary summary = data.getSummary();
        Kernel k = standardized ? summary.scaling().onRawRows(kernel) : kernel;
        KernelEvaluator.of(k, x.columns()).checkColumnPrecision(MatrixView.of(x));
        KernelDiagonalCheck.check(k, data);
        double[] s = new double[n];
        Arrays.setAll(s, i -> Math.sqrt(data.getWeight(i)));
        double total = data.getTotalWeight();
        MatrixView y = MatrixView.of(data.copyTargets(0, n));
        double b = intercept == Intercept.NONE ? 0 : data.centre(y).get(0, 0);
        data.scaleByRootWeights(y);
        Matrix gram = k.gram(x);
        if (k.contains(KernelKind.FUNCTION)) {
            // λ could mask an indefinite K.
            EquilibratedCholesky.requirePositiveSemidefinite(gram);
        }
        MatrixView a = MatrixView.of(gram);
        data.scaleByRootWeights(a);
        a.scaleColumns(s);
        double[] diagonal = new double[n];
        Arrays.setAll(diagonal, i -> a.get(i, i));
        // On offset columns centring cancels most of every entry, but predictions multiply α by the whole of it.
        double floor = intercept == Intercept.FITTED && k.contains(KernelKind.POLYNOMIAL)
                ? RegularizedSolver.SMALLEST_PIVOT
                        * Arrays.stream(diagonal).min().orElse(0)
                : 0;
        // Centring spreads the rounding of the largest entry over all the others.
        double noise = intercept == Intercept.FITTED ? EPSILON * a.largestMagnitude() : 0;
        double[] meanColumn = intercept == Intercept.FITTED ? centre(a, s, total) : new double[n];
        double[] gamma = RegularizedSolver.normwise(a, n * noise)
                .solve(penalty, y, floor)
                .toMatrix()
                .array();
        MatrixView solution = MatrixView.row(gamma);
        if (intercept == Intercept.FITTED) {
            solution.addToRows(-solution.dot(0, MatrixView.row(s), 0) / total, s);
            b -= solution.dot(0, MatrixView.row(meanColumn), 0);
        }
        solution.scaleColumns(s);
        KernelRidgeModel model = KernelRidgeModel.of(
                k,
                x,
                gamma,
                b,
                summary.range(),
                Optional.of(new FitMetadata(Loss.squared(), penalty, intercept, data.computeMinTargetDeviation())));
        checkPenalty(
                k, model, data, MIN_DAMPING_PENALTY * Arrays.stream(diagonal).sum());
        return model;
    }

    /** Terms that are lost in the rounding of K matter unless the penalty would suppress them anyway. */
    private void checkPenalty(Kernel k, KernelRidgeModel model, TrainingData data, double minPenalty) {
        if (penalty < minPenalty && k.contains(KernelKind.POLYNOMIAL)) {
            TrainingData sample = data.selectRows(Indices.spread(data.getRowCount(), MAX_CHECKED_ROWS));
            MatrixView residuals = MatrixView.column(model.predict(sample.x()));
            residuals.add(-1, MatrixView.of(sample.y()));
            String alternative = "raise the penalty from " + penalty + " to at least " + minPenalty;
            RankCheck.check(
                    k,
                    sample.x(),
                    OptionalInt.empty(),
                    intercept == Intercept.FITTED,
                    Optional.of(residuals),
                    alternative);
        }
    }

    /**
     * A free intercept centres the features: A ← PAP, with P = I − ssᵀ/sᵀs. Returns As/sᵀs, whose product with γ is the
     * mean of the fitted function over the rows.
     */
    private static double[] centre(MatrixView a, double[] s, double total) {
        double[] mean = new double[s.length];
        for (int i = 0; i < s.length; i++) {
            mean[i] = a.dot(i, MatrixView.row(s), 0) / total;
        }
        double grandMean = MatrixView.row(mean).dot(0, MatrixView.row(s), 0) / total;
        for (int i = 0; i < s.length; i++) {
            a.addToRow(i, -s[i], MatrixView.row(mean), 0);
            a.addToRow(i, s[i] * grandMean - mean[i], MatrixView.row(s), 0);
        }
        return mean;
    }
}
