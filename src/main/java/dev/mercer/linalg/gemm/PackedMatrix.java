package dev.mercer.linalg.gemm;

import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.NR;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.Checks;
import dev.mercer.internal.IntMath;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.simd.DistanceMetric;
import java.util.Arrays;

/**
 * The right-hand matrix B of a product, packed: cut into panels NR columns wide, each stored row after row, so that the
 * microkernel reads memory in order. A panel of an upper triangular B ends at the diagonal, which halves the work.
 */
public final class PackedMatrix {
    /** The addend of a plain product: the same zeros serve for every row and panel. */
    static final MatrixView ZERO = new MatrixView(new double[NR], 0, 0, 0, 0, 0);

    private final double[] packed;
    private final int rows;
    private final int columns;
    private final boolean triangular;
    /** B itself where it is read in place, and otherwise null. */
    private final MatrixView unpacked;
    /** Bᵀ for {@link DotProductGemm}, or null. It makes a single row of a two-output model 2.2 times as fast. */
    private final MatrixView transposed;

    private PackedMatrix(MatrixView b) {
        this.packed = b.array();
        this.rows = b.rows();
        this.columns = b.columns();
        this.triangular = false;
        this.unpacked = b;
        this.transposed = null;
    }

    private PackedMatrix(int rows, int columns, boolean triangular, double[] buffer) {
        this.rows = rows;
        this.columns = columns;
        this.triangular = triangular;
        this.unpacked = null;
        this.transposed = buffer == null && DotProductGemm.isPreferredFor(rows, columns)
                ? MatrixView.zeros(/* rows= */ columns, /* columns= */ rows)
                : null;
        Checks.arraySize(rows, columns + (long) NR);
        this.packed = buffer != null ? buffer : new double[start(IntMath.roundUp(columns, NR))];
    }

    /** Writes B straight into its panels, where a whole copy would have to go through memory. */
    public interface Source {
        /** Overwrites the panel with B's columns from {@code left} on. */
        void write(int left, MatrixView panel);
    }

    /** Packs the B of this shape that the source gives. */
    public static PackedMatrix of(int rows, int columns, Source source) {
        PackedMatrix panels = new PackedMatrix(rows, columns, false, null);
        for (int j = 0; j < columns; j += NR) {
            source.write(j, panels.panel(j));
        }
        return panels.finish();
    }

    /** Packs a copy of B. */
    public static PackedMatrix of(MatrixView b) {
        return new PackedMatrix(b.rows(), b.columns(), false, null).copy(b);
    }

    /** Packs a copy of a square B that is zero below its diagonal. */
    public static PackedMatrix ofUpperTriangular(MatrixView b) {
        return new PackedMatrix(b.rows(), b.columns(), true, null).copy(b);
    }

    /** Packs B into a block that it pushes on the scratch stack, for the caller to pop. */
    static PackedMatrix onScratch(MatrixView b, ScratchStack scratch) {
        MatrixView buffer = scratch.push(1, b.rows() * IntMath.roundUp(b.columns(), NR));
        return new PackedMatrix(b.rows(), b.columns(), false, buffer.array()).copy(b);
    }

    private PackedMatrix copy(MatrixView b) {
        for (int j = 0; j < columns; j += NR) {
            MatrixView panel = panel(j);
            if (panel.columns() < NR) {
                Arrays.fill(packed, panel.getIndex(0), panel.getIndex(panel.rows()), 0);
            }
            panel.copyFrom(b.rowRange(0, panel.rows()).columnRange(j, j + panel.columns()));
        }
        return finish();
    }

    private PackedMatrix finish() {
        if (transposed != null && columns > 0) {
            transposed.copyFrom(panel(0).transposed());
        }
        return this;
    }

    /** Whether B can be read in place. Its last columns are read as a whole vector, which must lie in its array. */
    static boolean fitsInPlace(MatrixView b) {
        return b.getColumnStride() == 1 && hasRoom(b, LANES);
    }

    /** Whether the last columns may be read as if there were a multiple of this many, at most NR. */
    boolean hasRoomFor(int width) {
        return unpacked == null || hasRoom(unpacked, width);
    }

    private static boolean hasRoom(MatrixView b, int width) {
        return (-b.columns() & (width - 1)) <= b.array().length - b.getIndex(b.rows() - 1, b.columns());
    }

    /** Reads B where it is stored, for products that would use a packed copy too little to amortize it. */
    static PackedMatrix inPlace(MatrixView b) {
        return new PackedMatrix(b);
    }

    /** The rows of B. */
    public int rows() {
        return rows;
    }

    /** The columns of B. */
    public int columns() {
        return columns;
    }

    /** A copy of B. */
    public MatrixView unpack() {
        MatrixView b = MatrixView.zeros(rows, columns);
        for (int j = 0; j < columns; j += NR) {
            MatrixView panel = panel(j);
            b.rowRange(0, panel.rows()).columnRange(j, j + panel.columns()).copyFrom(panel);
        }
        return b;
    }

    /** Rounds a width up to whole panels, unless it is so small that the edge routines are faster. */
    public static int getPaddedWidth(int columns) {
        return columns > NR / 2 ? IntMath.roundUp(columns, NR) : columns;
    }

    /** Returns B with its last column repeated up to this width. */
    public PackedMatrix padColumns(int width) {
        return width == columns ? this : of(unpack().padColumns(width));
    }

    /** C = A·B. */
    public void multiply(MatrixView a, MatrixView c, ScratchStack scratch) {
        multiplyAdd(ZERO, 1, a, c, scratch);
    }

    /** y ← y + B·v. */
    public void addTimes(double[] v, double[] y) {
        for (int j = 0; j < columns; j += NR) {
            MatrixView panel = panel(j);
            for (int i = 0; i < panel.rows(); i++) {
                y[i] += OPS.dot(panel.columns(), packed, panel.getIndex(i), v, j);
            }
        }
    }

    /** C = S + α·A·B. S may be C itself, or a single row that is added to every row. */
    public void multiplyAdd(MatrixView s, double alpha, MatrixView a, MatrixView c, ScratchStack scratch) {
        if (transposed != null && a.getColumnStride() == 1) {
            DotProductGemm.run(s, alpha, a, transposed, c);
        } else if (a.getColumnStride() == 1) {
            GemmMacrokernel.multiply(s, alpha, a, this, c, Integer.MIN_VALUE, scratch);
        } else {
            multiplyAddTransposed(s, alpha, a, c, scratch);
        }
    }

    private void multiplyAddTransposed(MatrixView s, double alpha, MatrixView a, MatrixView c, ScratchStack scratch) {
        MatrixView left = GemmMacrokernel.pushRowMajor(a, columns, scratch);
        GemmMacrokernel.multiply(s, alpha, left, this, c, Integer.MIN_VALUE, scratch);
        scratch.pop();
    }

    /** Overwrites out(i, j) with the distance from row i of x to column j of B, after scaling each coordinate. */
    public void distances(DistanceMetric metric, double[] scale, MatrixView x, MatrixView out, ScratchStack scratch) {
        double[] edge = scratch.push(1, NR).array();
        for (int j = 0; j < columns; j += NR) {
            for (int i = 0; i < x.rows(); i++) {
                if (j + NR <= columns) {
                    OPS.computeDistances(
                            metric, x.array(), x.getIndex(i), scale, packed, j * rows, out.array(), out.getIndex(i, j));
                } else {
                    OPS.computeDistances(metric, x.array(), x.getIndex(i), scale, packed, j * rows, edge, 0);
                    System.arraycopy(edge, 0, out.array(), out.getIndex(i, j), columns - j);
                }
            }
        }
        scratch.pop();
    }

    private MatrixView panel(int j) {
        return new MatrixView(packed, start(j), getHeight(j), Math.min(NR, columns - j), NR, 1);
    }

    boolean isInPlace() {
        return unpacked != null;
    }

    double[] array() {
        return packed;
    }

    /** Whether B is stored as an upper triangle. */
    public boolean isTriangular() {
        return triangular;
    }

    /** Where row k of the panel that begins at column j is stored. */
    int getIndex(int k, int j) {
        return unpacked != null ? unpacked.getIndex(k, j) : start(j) + k * NR;
    }

    /** The distance between the rows of a panel. */
    int getRowStride() {
        return unpacked != null ? unpacked.getRowStride() : NR;
    }

    /** The terms from k onwards that one call of the microkernel adds for column j. */
    int getDepth(int k, int j) {
        return Math.min(GemmMacrokernel.KC, getHeight(j) - k);
    }

    /** The rows stored for the panel that holds column j. */
    int getHeight(int j) {
        return triangular ? Math.min(rows, (j & -NR) + NR) : rows;
    }

    /** Where the panel that begins at column j is stored. Triangular panels hold NR², 2·NR², 3·NR²… values. */
    private int start(int j) {
        return triangular ? j / 2 * (j + NR) : j * rows;
    }
}
