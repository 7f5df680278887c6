package dev.mercer.evaluation.refinement;

import static dev.mercer.simd.Simd.FLOAT_OPS;

import dev.mercer.features.PiecewiseLinear;
import dev.mercer.features.spi.KnotGrid;
import dev.mercer.internal.IntMath;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.FloatMatrixView;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.solver.Adam;
import java.util.Arrays;
import java.util.List;

/**
 * The trainable function x ↦ (v, a): p embedding coordinates and at most one additive term, as a table with a row for each knot.
 * Not thread-safe, except for reading. For column j,
 *
 * <pre>
 * vⱼ(x) = exp(sⱼ)·(gⱼ(x)·Aⱼ + Eⱼ(x)),   aⱼ(x) = Hⱼ(x),   v = Σ vⱼ,   a = Σ aⱼ
 * </pre>
 *
 * <p>The scalar gⱼ warps the column, the row Aⱼ projects it, and the vector Eⱼ bends that line into a curve. All are 0 at
 * the column's origin, and their parameters are the increments from knot to knot. Noise in the increments is a random
 * walk, so the functions stay smooth unless the data say otherwise. The factor exp(sⱼ) scales the steps of a column with
 * its relevance, so an irrelevant column stays near 0.
 */
final class EmbeddingTable {
    /** Rows are padded to whole vectors on every machine. */
    private static final int ROW_ALIGNMENT = 16;

    final int embeddingWidth;
    final int additiveWidth;
    final int stride;

    /** The table, as last computed by {@link #computeValues}. */
    final float[] values;

    private final List<ColumnKnots> columns;
    private final KnotGrid grid;
    private final int[] originIndices;

    /** For each knot, the increment of the initial g from its neighbour on the side of the origin. */
    private final float[] initialIncrements;

    private final Hyperparameters settings;
    private final Adam logScales;
    private final Adam projection;
    private final Adam warpIncrements;
    private final Adam increments;

    /** Starts from the initial transform of each column, with these s and this d × p matrix A. */
    EmbeddingTable(List<ColumnKnots> columns, float[] logScales, float[] projection, Hyperparameters settings) {
        this.columns = columns;
        this.settings = settings;
        this.grid = new KnotGrid(getKnots());
        this.embeddingWidth = projection.length / columns.size();
        this.additiveWidth = settings.getAdditiveWidth();
        this.stride = IntMath.roundUp(embeddingWidth + additiveWidth, ROW_ALIGNMENT);
        this.values = new float[grid.getKnotCount() * stride];
        this.logScales = new Adam(logScales, Hyperparameters.LOG_SCALE_RATE);
        this.projection = new Adam(projection, Hyperparameters.PROJECTION_RATE);
        this.warpIncrements = new Adam(new float[grid.getKnotCount()], settings.getWarpRate());
        this.increments = new Adam(new float[values.length], Hyperparameters.CURVE_RATE);
        this.originIndices = new int[columns.size()];
        this.initialIncrements = new float[grid.getKnotCount()];
        for (int j = 0; j < columns.size(); j++) {
            ColumnKnots column = columns.get(j);
            originIndices[j] = grid.getOffset(j) + Math.max(0, column.findIndex(column.origin()));
            for (int k = grid.getOffset(j); k < grid.getOffset(j + 1); k++) {
                initialIncrements[k] = (float)
                        (column.standardize(grid.getKnot(k)) - column.standardize(grid.getKnot(findInnerKnot(j, k))));
            }
        }
        computeValues();
    }

    /** Returns the same function on a grid that also has those of the {@code other} knots that lie outside this one. */
    EmbeddingTable extend(List<ColumnKnots> other) {
        ColumnKnots[] union = new ColumnKnots[columns.size()];
        Arrays.setAll(union, j -> columns.get(j).extend(other.get(j)));
        EmbeddingTable extended =
                new EmbeddingTable(List.of(union), logScales.values.clone(), projection.values.clone(), settings);
        for (int j = 0; j < union.length; j++) {
            int from = grid.getOffset(j);
            int count = grid.getOffset(j + 1) - from;
            int to = extended.originIndices[j] - (originIndices[j] - from);
            System.arraycopy(warpIncrements.values, from, extended.warpIncrements.values, to, count);
            System.arraycopy(increments.values, from * stride, extended.increments.values, to * stride, count * stride);
        }
        extended.computeValues();
        return extended;
    }

    List<Adam> getParameters() {
        return List.of(logScales, projection, warpIncrements, increments);
    }

    /**
     * Writes the offsets in {@link #values} and the weights that interpolate row i of x, and returns their count, at most
     * 2d. Rows of the table that are 0 or have no weight are omitted, so one-hot columns cost little.
     */
    int findTerms(MatrixView x, int i, int[] offsets, float[] weights) {
        int count = 0;
        for (int j = 0; j < originIndices.length; j++) {
            double value = x.get(i, j);
            if (grid.getOffset(j) == grid.getOffset(j + 1) || value == grid.getKnot(originIndices[j])) {
                continue;
            }
            int segment = grid.findSegment(j, value);
            float fraction = (float) grid.computeFraction(segment, value);
            offsets[count] = segment * stride;
            weights[count++] = 1 - fraction;
            offsets[count] = (segment + 1) * stride;
            weights[count++] = fraction;
        }
        return count;
    }

    /** Computes the table from the parameters, outwards from each origin. */
    void computeValues() {
        float[] factors = new float[stride];
        float[] direction = new float[stride];
        for (int j = 0; j < originIndices.length; j++) {
            computeFactors(j, factors, direction);
            for (int n = 1; n < grid.getOffset(j + 1) - grid.getOffset(j); n++) {
                int k = findKnotInOutwardOrder(j, n);
                // T[k] = T[inner] + factors ∘ increments[k] + Δg[k]·direction
                System.arraycopy(increments.values, k * stride, values, k * stride, stride);
                FLOAT_OPS.multiply(stride, factors, 0, values, k * stride);
                FLOAT_OPS.axpy(stride, 1, values, findInnerKnot(j, k) * stride, values, k * stride);
                FLOAT_OPS.axpy(stride, getWarpIncrement(j, k), direction, 0, values, k * stride);
            }
        }
    }

    /** Sets the gradient of each parameter from the gradient by the table, which it overwrites. */
    void backpropagate(float[] tableGradient) {
        float[] factors = new float[stride];
        float[] direction = new float[stride];
        Arrays.fill(projection.gradient, 0);
        for (int j = 0; j < originIndices.length; j++) {
            float scale = computeFactors(j, factors, direction);
            float[] byDirection = new float[stride];
            logScales.gradient[j] = 0;
            for (int k = grid.getOffset(j); k < grid.getOffset(j + 1); k++) {
                logScales.gradient[j] += FLOAT_OPS.dot(embeddingWidth, tableGradient, k * stride, values, k * stride);
            }
            // An increment moves every knot beyond it, so its gradient is the sum of theirs.
            for (int n = grid.getOffset(j + 1) - grid.getOffset(j) - 1; n > 0; n--) {
                int k = findKnotInOutwardOrder(j, n);
                FLOAT_OPS.axpy(stride, 1, tableGradient, k * stride, tableGradient, findInnerKnot(j, k) * stride);
                FLOAT_OPS.axpy(stride, getWarpIncrement(j, k), tableGradient, k * stride, byDirection, 0);
                warpIncrements.gradient[k] = (float) columns.get(j).incrementScale()
                        * FLOAT_OPS.dot(embeddingWidth, tableGradient, k * stride, direction, 0);
                System.arraycopy(tableGradient, k * stride, increments.gradient, k * stride, stride);
                FLOAT_OPS.multiply(stride, factors, 0, increments.gradient, k * stride);
            }
            FLOAT_OPS.axpy(embeddingWidth, scale, byDirection, 0, projection.gradient, j * embeddingWidth);
        }
    }

    /** Returns a copy of the table, without padding. */
    PiecewiseLinear toFunction() {
        FloatMatrixView table =
                new FloatMatrixView(values, 0, grid.getKnotCount(), embeddingWidth + additiveWidth, stride, 1);
        return PiecewiseLinear.of(getKnots(), Matrix.of(table.toMatrix()));
    }

    /** Writes the factor of each of column j's increments, and exp(sⱼ)·Aⱼ. Returns exp(sⱼ). */
    private float computeFactors(int j, float[] factors, float[] direction) {
        float scale = (float) StrictMath.exp(logScales.values[j]);
        float incrementScale = (float) columns.get(j).incrementScale();
        Arrays.fill(factors, 0, embeddingWidth, incrementScale * scale);
        Arrays.fill(
                factors,
                embeddingWidth,
                embeddingWidth + additiveWidth,
                incrementScale * Hyperparameters.ADDITIVE_FACTOR);
        for (int c = 0; c < embeddingWidth; c++) {
            direction[c] = scale * projection.values[j * embeddingWidth + c];
        }
        return scale;
    }

    private float getWarpIncrement(int j, int k) {
        return initialIncrements[k] + (float) columns.get(j).incrementScale() * warpIncrements.values[k];
    }

    /** The neighbour of knot k on the side of column j's origin; the origin is its own neighbour. */
    private int findInnerKnot(int j, int k) {
        return k - Integer.signum(k - originIndices[j]);
    }

    /** Knot n of column j in the order: the origin, the knots below it descending, the knots above it ascending. */
    private int findKnotInOutwardOrder(int j, int n) {
        return originIndices[j] - n >= grid.getOffset(j) ? originIndices[j] - n : grid.getOffset(j) + n;
    }

    private double[][] getKnots() {
        return columns.stream().map(ColumnKnots::knots).toArray(double[][]::new);
    }
}
