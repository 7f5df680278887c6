package dev.mercer.model.neighbours;

import static dev.mercer.simd.PanelOps.MR;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.spi.CompiledMap;
import dev.mercer.internal.HeapChecks;
import dev.mercer.internal.IntMath;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.BlockIterator;
import dev.mercer.pipeline.RowSource;
import dev.mercer.pipeline.Stage;

/** Z, cut into slabs of rows. A slab fits the level 2 cache, and Z is not limited by the size of one array. */
public final class FeatureStore {
    private static final int SLAB_VALUES = 1 << 15;
    private static final int MAX_SLAB_ROWS = 40 * MR;
    /** Below this, no sum of a few squared lengths overflows, even over all rows. */
    private static final double LARGEST_SQUARE = 1e290;

    private final int slabRows;
    private final MatrixView[] slabs;
    private final double[] squaredNorms;

    /** Validates x, and computes the features of its rows. */
    public FeatureStore(FeatureMap map, Matrix x) {
        int n = MatrixChecks.requireFiniteNonEmpty("x", x, map.inputs()).rows();
        int r = map.outputs();
        HeapChecks.check(n + " rows of " + r + " features", (long) n * (r + 1), "keep fewer features with KernelPca");
        slabRows = Math.max(1, Math.min(MAX_SLAB_ROWS, SLAB_VALUES / r) / MR) * MR;
        slabs = new MatrixView[IntMath.ceilDiv(n, slabRows)];
        squaredNorms = new double[n];
        Stage features = CompiledMap.of(map).getFeatureStage();
        new BlockIterator(features, RowSource.of(x), slabRows).forEachBlockInParallel((first, z) -> {
            slabs[first / slabRows] = z;
            for (int i = 0; i < z.rows(); i++) {
                squaredNorms[first + i] = checkedSquaredNorm(z, i);
            }
        });
    }

    /** The squared length of row i of some features, refusing one from which distances could overflow. */
    public static double checkedSquaredNorm(MatrixView z, int i) {
        double squared = z.squaredNorm(i);
        if (!(squared <= LARGEST_SQUARE)) {
            throw new IllegalArgumentException("a row's features have the squared length " + squared + ", past "
                    + LARGEST_SQUARE + "; scale the data down, or use standardized()");
        }
        return squared;
    }

    /** ‖aᵢ − bₖ‖² from the differences, which overwrite {@code spare}. */
    static double squaredDistance(MatrixView a, int i, MatrixView b, int k, double[] spare) {
        System.arraycopy(a.array(), a.getIndex(i), spare, 0, spare.length);
        OPS.axpy(spare.length, -1, b.array(), b.getIndex(k), spare, 0);
        return OPS.dot(spare.length, spare, 0, spare, 0);
    }

    /** As {@link #squaredDistance(MatrixView, int, MatrixView, int, double[])}, from a row of Z. */
    public double squaredDistance(int row, MatrixView queries, int j, double[] spare) {
        return squaredDistance(slabs[row / slabRows], row % slabRows, queries, j, spare);
    }

    /** Returns the number of rows. */
    public int size() {
        return squaredNorms.length;
    }

    /** Returns the number of features. */
    public int width() {
        return slabs[0].columns();
    }

    /** Returns the number of slabs. */
    public int slabs() {
        return slabs.length;
    }

    /** Returns slab s, without copying it. */
    public MatrixView slab(int s) {
        return slabs[s];
    }

    /** Returns the index of the first row of slab s. */
    public int firstRow(int s) {
        return s * slabRows;
    }

    /** Returns the squared norm of a row of Z. */
    public double squaredNorm(int row) {
        return squaredNorms[row];
    }

    /** A copy of these rows of Z. */
    public Matrix select(int... rows) {
        Matrix selected = Matrix.zeros(rows.length, width());
        for (int i = 0; i < rows.length; i++) {
            MatrixView slab = slabs[rows[i] / slabRows];
            System.arraycopy(slab.array(), slab.getIndex(rows[i] % slabRows), selected.array(), i * width(), width());
        }
        return selected;
    }
}
