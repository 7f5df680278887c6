package dev.mercer.features.fourier;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Arrays;

/**
 * Draws the directions of m frequencies with given norms, so as to minimize the mean squared error of the estimate
 * κ̂(δ) = (1/m)·Σᵢ cos ωᵢ·δ of a radial kernel κ.
 *
 * <p><b>The objective.</b> Let δ ~ N(0, τ²I), aᵢ = τωᵢ and wᵢ = exp(−‖aᵢ‖²/2), and expand E(κ̂ − κ)² = Eκ̂² − 2Eκ̂κ + Eκ².
 * Both κ and the distribution of δ are rotation invariant, so the last two terms depend only on the norms. In the
 * firstOrbitRow, cos s·cos t = ½cos(s − t) + ½cos(s + t) and E cos v·δ = exp(−τ²‖v‖²/2) give
 *
 * <pre>
 * E[cos ωᵢ·δ · cos ωⱼ·δ] = ½exp(−‖aᵢ − aⱼ‖²/2) + ½exp(−‖aᵢ + aⱼ‖²/2) = wᵢwⱼ·cosh(aᵢ·aⱼ).
 * </pre>
 *
 * <p>So the directions should minimize the energy Σᵢⱼ wᵢwⱼ·cosh(aᵢ·aⱼ). The quadratic term of its series is the frame
 * potential ½‖Σ wᵢaᵢaᵢᵀ‖²_F, which tight frames such as orthogonal blocks minimize. A few steps of {@link
 * DirectionOptimizer} reduce the higher terms too.
 *
 * <p><b>The cost.</b> Frequencies of adjacent norms form orbits of size g under a {@link CyclicRotationGroup}. That
 * divides the degrees of freedom by g, but it also cancels all but 1/g of the terms to be reduced (Sobolev 1962), so the
 * final error is as low. Adjacent orbits form a shell, and only orbits within a shell interact. Each shell is finally
 * rotated at random, which makes each direction uniform and the estimate unbiased.
 */
final class RepelledDirectionSampler {
    /** The most orbits that repel each other. It keeps the cost linear in r. */
    private static final int MAX_SHELL_ORBITS = 32;
    /** m directions can cancel at most about 2m/d² of the quartic term, so past this d there is little to gain. */
    private static final int MAX_DIMENSION = 64;
    /** E‖δ‖² in squared length scales. Standardized rows under ℓ = √d have 2. */
    private static final double SQUARED_DISTANCE = 3;
    /** The fraction of that squared distance at which {@link #computeFrameCorrection} works. */
    private static final double NEAR_DISTANCE_FRACTION = 0.4;
    /** The cap on ‖a‖, beyond which the weight w is negligible. */
    private static final double MAX_NORM = 6;

    /** A larger shell gains more per step. One of n frequencies takes STEP_BUDGET/n steps, clamped to the two bounds below. */
    private static final int STEP_BUDGET = 3600;

    private static final int MIN_STEPS = 6;
    private static final int MAX_STEPS = 16;
    /** Only the first and last shell hold a tail of the radii. Between them, a shell starts near its optimum. */
    private static final int WARM_START_STEPS = 3;

    private final MatrixView directions;
    private final double[] norms;
    private final CyclicRotationGroup group;
    private final int orbitCount;
    /** The row at which orbit 0 begins. Rows before it are in no orbit; if it is negative, orbit 0 is incomplete. */
    private final int firstOrbitRow;

    private RepelledDirectionSampler(MatrixView directions, double[] radii, RandomStream random) {
        int m = directions.rows();
        double tau = Math.sqrt(SQUARED_DISTANCE / directions.columns());
        this.directions = directions;
        this.norms = new double[m];
        Arrays.setAll(norms, j -> Math.min(MAX_NORM, tau * radii[j]));
        this.group = new CyclicRotationGroup(m, directions.columns(), random);
        this.orbitCount = (m + group.getOrder() / 2) / group.getOrder();
        this.firstOrbitRow = m - orbitCount * group.getOrder();
    }

    /** Fills the rows of {@code directions} with unit vectors, for radii that ascend and may wrap round once. */
    static void draw(MatrixView directions, double[] radii, RandomStream random) {
        if (directions.columns() == 1 || directions.columns() > MAX_DIMENSION || directions.rows() <= 1) {
            Directions.tightFrames(directions, random);
        } else {
            new RepelledDirectionSampler(directions, radii, random).drawShells(random);
        }
    }

    /** Each shell starts from where the one before it ended. */
    private void drawShells(RandomStream random) {
        int shells = group.getOrder() == 1 ? 1 : IntMath.ceilDiv(orbitCount, MAX_SHELL_ORBITS);
        MatrixView u = group.drawInitialVectors(IntMath.ceilDiv(orbitCount, shells), random);
        int steps = Math.max(MIN_STEPS, Math.min(MAX_STEPS, STEP_BUDGET / (group.getOrder() * u.columns())));
        Directions.independent(directions.rowRange(0, getFirstRow(0)), random);
        for (int remaining = shells, from = 0; remaining > 0; remaining--) {
            int to = from + IntMath.ceilDiv(orbitCount - from, remaining);
            u = u.columnRange(0, to - from);
            createOptimizer(from, to)
                    .minimizeEnergy(u, remaining == 1 || remaining >= shells - 1 ? steps : WARM_START_STEPS);
            writeOrbits(u, from);
            rotateShell(from == 0 ? 0 : getFirstRow(from), getFirstRow(to), random);
            from = to;
        }
    }

    /** An orbit moves with the mean length of its frequencies. */
    private DirectionOptimizer createOptimizer(int from, int to) {
        double[] means = new double[to - from];
        double[] weights = new double[to - from];
        for (int i = 0; i < means.length; i++) {
            int members = getFirstRow(from + i + 1) - getFirstRow(from + i);
            for (int j = 0; j < members; j++) {
                means[i] += norms[getFirstRow(from + i) + j] / members;
            }
            weights[i] = members * StrictMath.exp(-means[i] * means[i] / 2);
        }
        return new DirectionOptimizer(group, directions.columns(), means, weights);
    }

    /** Writes the orbits of the columns of u, which are numbered from {@code from}, to their rows. */
    private void writeOrbits(MatrixView u, int from) {
        Matrix images = Matrix.zeros(u.rows(), group.getOrder() * u.columns());
        group.expand(u, images);
        MatrixView columns = MatrixView.of(images);
        for (int i = 0; i < u.columns(); i++) {
            for (int j = getFirstRow(from + i), k = i; j < getFirstRow(from + i + 1); j++, k += u.columns()) {
                for (int c = 0; c < u.rows(); c++) {
                    directions.set(j, c, columns.get(c, k));
                }
            }
        }
    }

    private void rotateShell(int top, int bottom, RandomStream random) {
        MatrixView shell = directions.rowRange(top, bottom);
        MatrixView rotation = MatrixView.zeros(shell.columns(), shell.columns());
        Directions.orthogonal(rotation, random);
        if (shell.rows() >= 2 * shell.columns()) {
            rotation = BlockedGemm.times(computeFrameCorrection(top, bottom), rotation);
        }
        BlockedGemm.multiply(shell.copy(), rotation, shell);
        Directions.normalize(shell);
    }

    /**
     * For close rows the quadratic term is all the error, and it vanishes if C = Σ w·aaᵀ is a multiple of I. This is
     * C^(−1/2) to first order, for C scaled to the trace d. It sees each frequency's own length, and those in no orbit.
     */
    private MatrixView computeFrameCorrection(int top, int bottom) {
        MatrixView a = directions.rowRange(top, bottom).copy();
        for (int j = top; j < bottom; j++) {
            a.scaleRow(j - top, norms[j] * StrictMath.exp(-NEAR_DISTANCE_FRACTION * norms[j] * norms[j] / 4));
        }
        MatrixView c = BlockedGemm.gram(a);
        c.scale(-0.5 * a.columns() / a.sumOfSquares());
        c.addToDiagonal(1.5);
        return c;
    }

    private int getFirstRow(int orbit) {
        return Math.max(0, firstOrbitRow + orbit * group.getOrder());
    }
}
