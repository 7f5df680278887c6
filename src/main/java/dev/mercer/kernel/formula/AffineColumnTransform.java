package dev.mercer.kernel.formula;

import static dev.mercer.simd.Simd.LANES;
import static dev.mercer.simd.Simd.OPS;

import dev.mercer.internal.DoubleArrays;
import dev.mercer.kernel.spectrum.FrequencyTransform;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Stage;
import dev.mercer.simd.DistanceMetric;
import java.util.Optional;

/** How a formula sees a raw row: its coordinate k is (x[columnₖ] − originₖ)/unitₖ. */
public final class AffineColumnTransform implements Stage {
    /** The mean of so many points is as good a centre as that of more. */
    private static final int MAX_AVERAGED = 1024;

    private final int inputs;
    private final int[] columns;
    private final double[] origins;
    private final double[] units;
    private final double[] scales;
    /** Whether these are all the columns, in order, and enough of them for whole vectors to pay. */
    private final boolean wholeRows;

    /** Whether every coordinate is its own column, as it is. */
    private final boolean raw;

    private AffineColumnTransform(int inputs, int[] columns, double[] origins, double[] units) {
        this.inputs = inputs;
        this.columns = columns;
        this.origins = origins;
        this.units = units;
        this.scales = new double[units.length];
        boolean inOrder = columns.length == inputs;
        boolean unchanged = true;
        for (int k = 0; k < units.length; k++) {
            inOrder &= columns[k] == k;
            unchanged &= origins[k] == 0 && units[k] == 1;
            scales[k] = 1 / units[k];
            if (!(scales[k] > 0 && Double.isFinite(scales[k]))) {
                throw new IllegalArgumentException("the length scale of column " + columns[k] + " comes to " + units[k]
                        + ", which a double cannot divide by; rescale the data");
            }
        }
        this.wholeRows = inOrder && inputs >= LANES;
        this.raw = inOrder && unchanged;
    }

    /** Every column, less its origin and divided by its unit. It keeps the arrays. */
    public static AffineColumnTransform of(double[] origins, double[] units) {
        int[] columns = new int[origins.length];
        for (int k = 0; k < columns.length; k++) {
            columns[k] = k;
        }
        return new AffineColumnTransform(columns.length, columns, origins, units);
    }

    static AffineColumnTransform raw(int inputs) {
        return of(new double[inputs], DoubleArrays.ones(inputs));
    }

    /** The listed ones of these coordinates. */
    AffineColumnTransform select(double[] listed) {
        int[] picked = new int[listed.length];
        double[] pickedOrigins = new double[listed.length];
        double[] pickedUnits = new double[listed.length];
        for (int k = 0; k < listed.length; k++) {
            int j = (int) listed[k];
            if (j >= outputs()) {
                throw new IllegalArgumentException("the kernel uses column " + j + ", but its rows have " + outputs()
                        + " columns; count them from 0");
            }
            picked[k] = columns[j];
            pickedOrigins[k] = origins[j];
            pickedUnits[k] = units[j];
        }
        return new AffineColumnTransform(inputs, picked, pickedOrigins, pickedUnits);
    }

    /** These coordinates, rescaled once more by d origins followed by d units. */
    AffineColumnTransform rescaled(double[] originsThenUnits) {
        int d = originsThenUnits.length / 2;
        checkCount(d);
        double[] newOrigins = new double[d];
        double[] newUnits = new double[d];
        for (int k = 0; k < d; k++) {
            newOrigins[k] = origins[k] + units[k] * originsThenUnits[k];
            newUnits[k] = units[k] * originsThenUnits[d + k];
        }
        return new AffineColumnTransform(inputs, columns, newOrigins, newUnits);
    }

    AffineColumnTransform dividedBy(double unit) {
        double[] newUnits = units.clone();
        for (int k = 0; k < newUnits.length; k++) {
            newUnits[k] *= unit;
        }
        return new AffineColumnTransform(inputs, columns, origins, newUnits);
    }

    /** The same units, measured from the mean of the points, or of an evenly spaced choice of many. */
    AffineColumnTransform centredOn(MatrixView points) {
        MatrixView sum = MatrixView.zeros(1, inputs);
        int count = Math.min(points.rows(), MAX_AVERAGED);
        for (int i = 0; i < count; i++) {
            sum.addToRow(0, 1.0 / count, points, (int) ((long) i * points.rows() / count));
        }
        double[] mean = new double[outputs()];
        for (int k = 0; k < mean.length; k++) {
            mean[k] = sum.get(0, columns[k]);
        }
        return new AffineColumnTransform(inputs, columns, mean, units);
    }

    /** The same columns, as they are in the raw row. */
    AffineColumnTransform unscaled() {
        return new AffineColumnTransform(inputs, columns, new double[outputs()], DoubleArrays.ones(outputs()));
    }

    void checkCount(int expected) {
        if (outputs() != expected) {
            throw new IllegalArgumentException("the kernel has length scales for " + expected
                    + " columns, but its rows have " + outputs() + "; give one for each column");
        }
    }

    /** The width of a raw row. */
    int inputs() {
        return inputs;
    }

    /** The raw column behind coordinate k. */
    int column(int k) {
        return columns[k];
    }

    /** 1/unit for each coordinate. Not a copy. */
    double[] scales() {
        return scales;
    }

    /** The coordinates of x − y. Subtracting before scaling keeps them exact for neighbours far from the origin. */
    double[] differences(double[] x, double[] y) {
        double[] delta = new double[columns.length];
        if (wholeRows) {
            OPS.rescale(inputs, x, 0, y, 0, scales, delta, 0);
            return delta;
        }
        for (int k = 0; k < delta.length; k++) {
            delta[k] = (x[columns[k]] - y[columns[k]]) * scales[k];
        }
        return delta;
    }

    /** The map from a frequency in these coordinates, first multiplied by any mixing matrix, to one in raw columns. */
    FrequencyTransform axes(Optional<MatrixView> mixing) {
        return new FrequencyTransform(columns, scales, mixing);
    }

    /** The coordinates of raw rows, in a new block. */
    MatrixView convert(MatrixView rows) {
        MatrixView converted = MatrixView.zeros(rows.rows(), outputs());
        apply(rows, converted, null);
        return converted;
    }

    /** The coordinates of raw rows, packed as the columns of a matrix. */
    PackedMatrix pack(MatrixView rows) {
        if (raw) {
            return PackedMatrix.of(rows.transposed());
        }
        return PackedMatrix.of(
                outputs(),
                rows.rows(),
                (first, panel) -> byColumns(rows.rowRange(first, first + panel.columns()), panel.transposed()));
    }

    /** The squared length of each packed row, as one row. */
    static MatrixView squaredNorms(PackedMatrix packed) {
        MatrixView norms = MatrixView.zeros(1, packed.columns());
        packed.distances(
                DistanceMetric.SQUARED,
                DoubleArrays.ones(packed.rows()),
                MatrixView.zeros(1, packed.rows()),
                norms,
                new ScratchStack());
        return norms;
    }

    /** The coordinates of one raw row. */
    double[] convert(double[] row) {
        double[] converted = new double[outputs()];
        apply(MatrixView.row(row), MatrixView.row(converted), null);
        return converted;
    }

    @Override
    public int outputs() {
        return columns.length;
    }

    @Override
    public long coefficients() {
        return columns.length;
    }

    /** Raw rows need no converting. */
    @Override
    public Stage then(Stage next) {
        return raw ? next : Stage.super.then(next);
    }

    @Override
    public void apply(MatrixView in, MatrixView out, ScratchStack unused) {
        if (!wholeRows) {
            byColumns(in, out);
            return;
        }
        for (int i = 0; i < in.rows(); i++) {
            OPS.rescale(inputs, in.array(), in.getIndex(i), origins, 0, scales, out.array(), out.getIndex(i));
        }
    }

    /** As {@link #apply}, where {@code out} may be a transposed view. */
    private void byColumns(MatrixView in, MatrixView out) {
        double[] x = in.array();
        double[] u = out.array();
        int from = in.getRowStride();
        int to = out.getRowStride();
        for (int k = 0; k < columns.length; k++) {
            double origin = origins[k];
            double scale = scales[k];
            for (int left = in.rows(), p = in.getIndex(0, columns[k]), q = out.getIndex(0, k);
                    left != 0;
                    left--, p += from, q += to) {
                u[q] = (x[p] - origin) * scale;
            }
        }
    }

    @Override
    public void addGradient(double[] x, double[] v, double[] g) {
        for (int k = 0; k < columns.length; k++) {
            g[columns[k]] += v[k] * scales[k];
        }
    }
}
