package dev.mercer.features;

import dev.mercer.features.landmarks.CholeskyLandmarkSelector;
import dev.mercer.features.landmarks.KMeans;
import dev.mercer.features.landmarks.RandomLandmarkSelector;
import dev.mercer.internal.Checks;
import dev.mercer.internal.HeapChecks;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * A rule that chooses the landmarks of a {@link Nystrom} map. A rule that is asked for m gives fewer if there are fewer
 * different rows, and at most 32,768. Rows differ if they do so in a column that the kernel reads. Immutable.
 */
public final class Landmarks {
    /** W then takes 8 GiB. */
    static final int MAX_LANDMARKS = 1 << 15;

    private final String description;
    /** Null for {@link #atRows}. */
    private final Rule rule;
    /** The argument of {@link #atRows}; null for other rules. */
    private final int[] listedRows;

    /** Chooses landmarks in raw units, given checked rows and the kernel on raw rows. */
    @FunctionalInterface
    private interface Rule {
        Matrix choose(Matrix x, Kernel kernel, RandomStream random);
    }

    private Landmarks(String description, Rule rule, int[] listedRows) {
        this.listedRows = listedRows;
        this.description = description;
        this.rule = rule;
    }

    private static Landmarks ofCount(String name, int m, Rule rule) {
        checkCount(m);
        return new Landmarks(name + "(" + m + ")", rule, null);
    }

    /**
     * The rule of {@link Nystrom#of(Kernel, int)}, which depends on the kernel and looks at a bounded sample.
     *
     * <p>For a {@link StationaryKernel} it is a short k-means on max(4,096, 6m) rows, changed so that outliers attract
     * few centres, and so that a row replaces any mean which serves its cluster worse. For any other kernel it is
     * {@link #pivotedCholesky(int)} on max(2,048, 3m) rows, so a function meets only real rows. If that leaves no error to speak of, as at a polynomial's full rank, the rows are chosen again for W's conditioning. Where at most m rows differ, it takes them all, and K̃ = K.
     */
    public static Landmarks automatic(int m) {
        return ofCount(
                "automatic",
                m,
                (x, kernel, random) -> kernel instanceof StationaryKernel
                        ? KMeans.withinReach(x, kernel, m, random)
                        : CholeskyLandmarkSelector.keepingRank(x, kernel, m, random));
    }

    /** m different training rows, drawn uniformly. */
    public static Landmarks uniform(int m) {
        return ofCount("uniform", m, (x, kernel, random) -> RandomLandmarkSelector.uniform(x, kernel, m, random));
    }

    /**
     * m training rows, each drawn in proportion to its squared distance from the nearest one before it (Arthur and
     * Vassilvitskii 2007). Distances are in the kernel's own metric: on the columns that it reads, in its length
     * scales. Looks at a sample of max(32,768, 32m) rows.
     */
    public static Landmarks kMeansPlusPlus(int m) {
        return ofCount("kMeansPlusPlus", m, (x, kernel, random) -> KMeans.seeds(x, kernel, m, random));
    }

    /**
     * The centres of m clusters, after ten of Lloyd's steps from {@link #kMeansPlusPlus} (Zhang, Tsang and Kwok 2008).
     * They are means of rows, so the kernel must be defined between rows as well as on them.
     */
    public static Landmarks kMeans(int m) {
        return ofCount("kMeans", m, (x, kernel, random) -> KMeans.centres(x, kernel, m, random));
    }

    /**
     * Up to m training rows, each drawn in proportion to its residual k(x, x) − ‖z(x)‖² under those before it: randomly
     * pivoted Cholesky (Chen, Epperly, Tropp and Webber 2022). Stops early if only rounding noise is left. Every row is a
     * candidate, so it takes O(nm²) time. It holds s = max(4m, min(2¹⁷, 2²³/m)) rows at a time, in O(sm) memory.
     */
    public static Landmarks pivotedCholesky(int m) {
        return ofCount(
                "pivotedCholesky",
                m,
                (x, kernel, random) -> CholeskyLandmarkSelector.toTolerance(x, kernel, m, 0, random));
    }

    /**
     * As {@link #pivotedCholesky(int)}, but stops once trace(K − K̃) ≤ tolerance·trace(K) on all training rows. If
     * there are more of those than its sample holds, it passes over them a few times to make sure, down to a tolerance
     * of 1e-8.
     *
     * @param m the most landmarks to take, whether or not they reach the tolerance
     * @param tolerance from 0 to below 1
     */
    public static Landmarks pivotedCholesky(int m, double tolerance) {
        checkCount(m);
        Checks.requireFraction("the trace-error tolerance", tolerance);
        return new Landmarks(
                "pivotedCholesky(" + m + ", " + tolerance + ")",
                (x, kernel, random) -> CholeskyLandmarkSelector.toTolerance(x, kernel, m, tolerance, random),
                null);
    }

    /**
     * m training rows, drawn in proportion to their ridge leverage scores, the diagonal of K(K + λI)⁻¹ (Alaoui and
     * Mahoney 2015). The scores are estimated from k = ⌈m/2⌉ steps of {@link #pivotedCholesky(int)}, on its sample, and
     * λ is the trace error of those steps over k, at which the scores add up to at most 2k.
     */
    public static Landmarks leverage(int m) {
        return ofCount("leverage", m, (x, kernel, random) -> CholeskyLandmarkSelector.byLeverage(x, kernel, m, random));
    }

    /**
     * m training rows, shared among strata in proportion to their sizes, with at least one from each, and drawn
     * uniformly within them. What a stratum cannot fill with different rows goes to the others. Fitting refuses more
     * than m strata.
     *
     * @param stratum gives a copy of each raw row a label, such as a number or a string; equal labels make a stratum
     */
    public static Landmarks stratified(int m, Function<double[], ?> stratum) {
        Objects.requireNonNull(stratum, "stratum");
        return ofCount(
                "stratified",
                m,
                (x, kernel, random) -> RandomLandmarkSelector.stratified(x, kernel, m, stratum, random));
    }

    /**
     * m training rows, drawn one after another in proportion to their weights. A row of weight 0 is never drawn.
     *
     * @param weight gives a copy of each raw row a finite weight of 0 or more, and some row a weight above 0
     */
    public static Landmarks weighted(int m, ToDoubleFunction<double[]> weight) {
        Objects.requireNonNull(weight, "weight");
        return ofCount(
                "weighted", m, (x, kernel, random) -> RandomLandmarkSelector.weighted(x, kernel, m, weight, random));
    }

    /** The listed training rows, counted from 0. A fit that sees only a sample of the rows refuses them. */
    public static Landmarks atRows(int... rows) {
        int[] own = rows.clone();
        checkCount(own.length);
        for (int row : own) {
            if (row < 0) {
                throw new IllegalArgumentException("there is no row " + row + "; count rows from 0");
            }
        }
        return new Landmarks(own.length + " listed rows", null, own);
    }

    /** These points, in raw units. They need not be training rows. */
    public static Landmarks given(Matrix points) {
        Matrix own = MatrixChecks.requireFiniteNonEmpty("landmarks", points.copy());
        checkCount(own.rows());
        return new Landmarks(
                own.rows() + " given points",
                (x, kernel, random) -> MatrixChecks.requireFiniteNonEmpty("landmarks", own, x.columns()),
                null);
    }

    /** Applies the rule to a sample of the summarized rows, and validates the result. The caller must not modify it. */
    Matrix select(Matrix sample, ColumnSummary summary, Kernel kernel, RandomStream random) {
        if (listedRows != null && sample.rows() < summary.count()) {
            throw new IllegalArgumentException(
                    "Landmarks.atRows counts all " + summary.count() + " rows, but the fit sees a sample of "
                            + sample.rows() + "; pass the rows themselves to Landmarks.given");
        }
        KernelEvaluator evaluator = KernelEvaluator.of(kernel, sample.columns());
        evaluator.checkDomain(summary.range().lowest());
        // Listed indices refer to the source table, from which rows of weight 0 may have been removed.
        Matrix landmarks = listedRows == null
                ? rule.choose(sample, kernel, random)
                : sample.selectRows(
                        Arrays.stream(listedRows).map(summary::findRow).toArray());
        evaluator.checkColumnPrecision(MatrixView.of(landmarks));
        checkFitsHeap(landmarks.rows());
        return landmarks;
    }

    @Override
    public String toString() {
        return description;
    }

    static void checkCount(int m) {
        Checks.requireCount("landmarks", m, MAX_LANDMARKS);
    }

    /** Every normalization holds W and a factor of its size. Duplicates cost nothing, so m counts the chosen ones. */
    static void checkFitsHeap(int m) {
        HeapChecks.checkMatrices("a fit on " + m + " landmarks", 2, m, m, "use fewer landmarks");
    }
}
