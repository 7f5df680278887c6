package dev.mercer.evaluation.refinement;

import static dev.mercer.simd.Simd.FLOAT_OPS;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.features.landmarks.KMeans;
import dev.mercer.internal.Indices;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.SymmetricEigen;
import dev.mercer.linalg.buffer.Conversions;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.RowOps;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.statistics.TrainingData;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The point from which refinement starts: a plain Nyström map, on at most p principal components. */
final class Initialization {
    /** The rows that determine the knots. */
    private static final int MAX_KNOT_ROWS = 1 << 15;

    private static final int MIN_ROWS_PER_KNOT = 16;
    private static final int MIN_KNOTS = 4;
    private static final int MAX_KNOTS = 128;

    /** Columns that have many values share this many knots, so that a step's cost does not depend on their number. */
    private static final int KNOT_BUDGET = 1024;

    /** The rows that determine the principal components and the landmarks, unless the landmarks need more. */
    private static final int SAMPLE_ROWS = 4096;

    /** The principal components are those of this many columns. The others start with Aⱼ = 0. */
    private static final int MAX_COMPONENT_COLUMNS = 512;

    /** The least initial scale of a column, relative to the greatest, from which it can still become relevant. */
    private static final double MIN_RELATIVE_SCALE = 0.03;

    private Initialization() {}

    /** Selects the knots of each column, which are few if the columns are to stay close to linear. */
    static List<ColumnKnots> selectKnots(Matrix x, boolean transformsColumns) {
        Matrix sample = x.selectRows(Indices.spread(x.rows(), MAX_KNOT_ROWS));
        int limit = Math.max(MIN_KNOTS, Math.min(MAX_KNOTS, sample.rows() / MIN_ROWS_PER_KNOT));
        long manyValuedCount = IntStream.range(0, x.columns())
                .filter(j -> Arrays.stream(sample.column(j))
                                .distinct()
                                .limit(limit / 2 + 1)
                                .count()
                        > limit / 2)
                .count();
        int count = (int) Math.max(MIN_KNOTS, Math.min(limit, KNOT_BUDGET / Math.max(1, manyValuedCount)));
        return IntStream.range(0, x.columns())
                .mapToObj(j -> ColumnKnots.select(sample.column(j), transformsColumns ? count : MIN_KNOTS))
                .toList();
    }

    /**
     * Creates the table of v = Aᵀx/ℓ. The length scales ℓ, in raw units, set only the ratios among the columns: the rows
     * are scaled to a root mean square of {@code radius}, because gradient steps need better conditioned features than
     * an exact solve.
     */
    static EmbeddingTable createTable(
            Matrix x, List<ColumnKnots> columns, double[] lengthScales, double radius, Hyperparameters settings) {
        int d = x.columns();
        double[] scales = new double[d];
        Arrays.setAll(
                scales,
                j -> columns.get(j).knots().length == 0 ? 0 : columns.get(j).unit() / lengthScales[j]);
        double greatest = MatrixView.row(scales).largestMagnitude();
        Arrays.setAll(scales, j -> Math.max(MIN_RELATIVE_SCALE, greatest > 0 ? scales[j] / greatest : 1));

        TrainingData sample = TrainingData.withoutTargets(x.selectRows(Indices.spread(x.rows(), SAMPLE_ROWS)));
        MatrixView u = MatrixView.of(sample.x());
        for (int i = 0; i < u.rows(); i++) {
            for (int j = 0; j < d; j++) {
                u.set(
                        i,
                        j,
                        columns.get(j).knots().length == 0
                                ? 0
                                : scales[j] * columns.get(j).standardize(u.get(i, j)));
            }
        }
        sample.centre(u);
        // With the additive term, these widths fill whole vectors. A width above d leaves room for the curves E.
        int p = d <= 4 ? 7 : d <= 128 ? 15 : 31;
        MatrixView projection = computeComponents(u, p);
        double spread = Math.sqrt(BlockedGemm.times(u, projection).sumOfSquares() / u.rows());
        Arrays.setAll(scales, j -> StrictMath.log(scales[j] * radius / (spread > 0 ? spread : 1)));
        return new EmbeddingTable(
                columns,
                Conversions.narrow(scales),
                projection.toMatrix().toFloat().array(),
                settings);
    }

    /** Selects at most {@code count} embedded rows by k-means++ seeding. */
    static Matrix selectLandmarks(Matrix x, EmbeddingTable table, int count, RandomStream random) {
        int[] rows = random.sample(x.rows(), Math.max(SAMPLE_ROWS, 2 * count));
        Matrix embedded = Matrix.zeros(rows.length, table.embeddingWidth);
        int[] offsets = new int[2 * x.columns()];
        float[] weights = new float[offsets.length];
        float[] embedding = new float[table.stride];
        for (int i = 0; i < rows.length; i++) {
            FLOAT_OPS.combineRows(
                    table.stride,
                    table.findTerms(MatrixView.of(x), rows[i], offsets, weights),
                    offsets,
                    weights,
                    table.values,
                    embedding);
            OPS.widen(table.embeddingWidth, embedding, 0, embedded.array(), i * table.embeddingWidth);
        }
        return KMeans.seeds(embedded, Kernel.gaussian(1), count, random);
    }

    /** Returns a d × p matrix of the leading principal directions of the centred rows u, padded with zeros. */
    private static MatrixView computeComponents(MatrixView u, int p) {
        MatrixView projection = MatrixView.zeros(u.columns(), p);
        if (u.columns() <= p) {
            projection.square(0, u.columns()).addToDiagonal(1);
            return projection;
        }
        MatrixView columns = u.transposed().copy();
        int[] order = RowOps.descending(RowOps.squaredNorms(columns));
        int[] selected = Arrays.copyOf(order, Math.min(order.length, MAX_COMPONENT_COLUMNS));
        Matrix scatter =
                BlockedGemm.gram(RowOps.select(columns, selected).transposed()).toMatrix();
        MatrixView directions =
                MatrixView.of(SymmetricEigen.of(scatter).vectors()).columnRange(0, p);
        for (int k = 0; k < selected.length; k++) {
            RowOps.copy(directions, k, projection, selected[k]);
        }
        return projection;
    }
}
