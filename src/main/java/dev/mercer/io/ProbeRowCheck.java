package dev.mercer.io;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.FourierMap;
import dev.mercer.features.MultiPredictor;
import dev.mercer.features.NystromMap;
import dev.mercer.features.Predictor;
import dev.mercer.features.RefinedMap;
import dev.mercer.internal.Checks;
import dev.mercer.kernel.KernelKind;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.KernelPcaStatistics;
import dev.mercer.model.KernelRidgeModel;
import dev.mercer.model.RidgeClassifier;
import dev.mercer.model.RidgeStatistics;
import java.util.List;

/**
 * A few rows and their outputs, by which a reader knows that it computes what the writer did. Checksums cannot tell
 * that: another kernel function, or an exporter's wrong convention, leaves every byte whole.
 *
 * <p>The rows and the tolerance both follow from the model, so a file can choose neither.
 */
final class ProbeRowCheck {
    private static final int ROWS = 4;
    private static final int SCATTER_MODULUS = 101;

    private ProbeRowCheck() {}

    static void write(Section root, Fitted fitted) {
        Fitted function = function(fitted);
        Matrix rows = rows(function);
        root.put("probe.rows", rows);
        root.put("probe.outputs", outputs(function, rows));
    }

    static void verify(Section root, Fitted fitted) {
        Fitted function = function(fitted);
        Matrix rows = rows(function);
        if (!rows.equals(root.matrix("probe.rows"))) {
            throw new IllegalArgumentException("its probe rows are not those of the model that it holds");
        }
        Matrix stored = root.matrix("probe.outputs");
        Matrix computed = outputs(function, rows);
        int width = computed.columns();
        Checks.requireSize("probe.outputs", stored.rows(), ROWS, "rows");
        Checks.requireSize("probe.outputs", stored.columns(), width, "columns");
        if (computed.equals(stored)) {
            return;
        }
        Matrix error = FittedFormat.computeBound(fitted, rows).error();
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < width; j++) {
                // The writer and the reader may each err by the bound.
                double allowed = 2 * error.get(i, j) + Double.MIN_NORMAL;
                if (!(Math.abs(computed.get(i, j) - stored.get(i, j)) <= Math.min(allowed, Double.MAX_VALUE))) {
                    throw new IllegalArgumentException("output " + j + " of probe row " + i + " is "
                            + computed.get(i, j) + " here but " + stored.get(i, j) + " in the file, and rounding"
                            + " explains only " + allowed + "; "
                            + (root.has("functions")
                                    ? "pass the kernel functions that it was written with, in order"
                                    : "the model was changed after it was written"));
                }
            }
        }
    }

    /** What is evaluated: a map, a {@link Predictor} or a {@link MultiPredictor}. */
    static Fitted function(Fitted fitted) {
        if (fitted instanceof RidgeClassifier classifier) {
            return classifier.scores();
        }
        if (fitted instanceof RidgeStatistics statistics) {
            return statistics.map();
        }
        return fitted instanceof KernelPcaStatistics statistics ? statistics.map() : fitted;
    }

    static Matrix outputs(Fitted function, Matrix rows) {
        if (function instanceof Predictor model) {
            return Matrix.wrap(model.predict(rows), rows.rows(), 1);
        }
        return function instanceof MultiPredictor model ? model.predict(rows) : ((FeatureMap) function).transform(rows);
    }

    /** Rows lie near the landmarks if there are any, as a kernel is 0 far from them and nothing would be tested. */
    static Matrix rows(Fitted function) {
        if (function instanceof KernelRidgeModel model) {
            return near(model.points(), model.kernel().contains(KernelKind.FUNCTION));
        }
        List<FeatureMap> leaves = FittedFormat.findLeaves(function);
        List<NystromMap> nystroms = leaves.stream()
                .filter(NystromMap.class::isInstance)
                .map(NystromMap.class::cast)
                .toList();
        for (NystromMap map : nystroms) {
            if (map.kernel().contains(KernelKind.FUNCTION)) {
                return near(map.landmarks(), true);
            }
        }
        if (!nystroms.isEmpty()) {
            return near(nystroms.get(0).landmarks(), false);
        }
        return leaves.get(0) instanceof RefinedMap refined
                ? placeNearKnots(refined.piecewiseLinear().knots())
                : within(leaves.get(0));
    }

    /** Row i lies i/16 of the way along a segment of each column. Knots are dense where the training rows were. */
    private static Matrix placeNearKnots(double[][] knots) {
        Matrix rows = Matrix.zeros(ROWS, knots.length);
        for (int j = 0; j < knots.length; j++) {
            for (int i = 0; i < ROWS && knots[j].length > 0; i++) {
                int segment = (int) (computeScatter(i, j) * (knots[j].length - 1) / SCATTER_MODULUS);
                rows.set(i, j, between(knots[j][segment], knots[j][segment + 1], i / 16.0));
            }
        }
        return rows;
    }

    /** An integer below {@link #SCATTER_MODULUS} that varies irregularly with the row and the column. */
    private static long computeScatter(int row, int column) {
        return (row + 1L) * (column + 1L) * 37 % SCATTER_MODULUS;
    }

    /** Row i lies i/16 of the way from a point to the next, or on it: a user's function may be undefined in between. */
    private static Matrix near(Matrix points, boolean exactly) {
        Matrix rows = Matrix.zeros(ROWS, points.columns());
        for (int i = 0; i < ROWS; i++) {
            int from = (int) ((long) i * points.rows() / ROWS);
            int to = (from + 1) % points.rows();
            for (int j = 0; j < points.columns(); j++) {
                rows.set(i, j, between(points.get(from, j), points.get(to, j), exactly ? 0 : i / 16.0));
            }
        }
        return rows;
    }

    /** Rows scattered over the training range or, where that is unknown, a deviation to each side of the centre. */
    private static Matrix within(FeatureMap map) {
        double[] lowest = map.provenance().range().lowest();
        double[] highest = map.provenance().range().highest();
        double[] centre = map instanceof FourierMap fourier ? fourier.centre() : new double[map.inputs()];
        double[] deviations = map.scaling().deviations();
        Matrix rows = Matrix.zeros(ROWS, map.inputs());
        for (int j = 0; j < map.inputs(); j++) {
            boolean known = Double.isFinite(lowest[j]) && Double.isFinite(highest[j]);
            double low = known ? lowest[j] : centre[j] - deviations[j];
            double high = known ? highest[j] : centre[j] + deviations[j];
            for (int i = 0; i < ROWS; i++) {
                rows.set(i, j, between(low, high, (double) computeScatter(i, j) / SCATTER_MODULUS));
            }
        }
        return rows;
    }

    private static double between(double a, double b, double t) {
        return (1 - t) * a + t * b;
    }
}
