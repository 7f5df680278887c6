package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixChecks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.pipeline.Stage;
import java.util.List;

/**
 * Another map's features, shifted and projected: (z(x) − mean)·V. It shares that map's provenance.
 *
 * <p>V is folded into the map, and so are the weights of any model on top. Over a Nyström map a row is k(x, L)·(RV) −
 * mean·V, so z(x) is never formed.
 *
 * <p>This is the supertype of the kernel PCA map, and is not for subclassing: a model file accepts only the built-in types.
 */
public abstract class ProjectedMap extends FeatureMap {
    private final FeatureMap map;
    private final Matrix mean;
    private final Matrix directions;

    /** The mean has a value, and V a row, for each feature of the map. */
    protected ProjectedMap(FeatureMap map, double[] mean, Matrix directions) {
        super(map.provenance(), project(map, checked(map, mean, directions), MatrixView.of(directions)));
        this.map = map;
        this.mean = MatrixView.row(mean).toMatrix();
        this.directions = directions.copy();
    }

    /** The map z. */
    public final FeatureMap map() {
        return map;
    }

    /** What is subtracted from z(x). */
    public final double[] mean() {
        return mean.row(0);
    }

    /** V, with a row for each feature of {@link #map()} and a column for each output. */
    public final Matrix directions() {
        return directions.copy();
    }

    /**
     * The kernel of {@link #map()}. Differences between outputs approximate that kernel's distances; their dot products
     * approximate it only if the mean is zero.
     */
    @Override
    public final Kernel exactKernel() {
        return map.exactKernel();
    }

    /** The residuals of {@link #map()}. They do not count what the projection leaves out. */
    @Override
    public final double[] residuals(Matrix x) {
        return map.residuals(x);
    }

    /** (z − mean)·Vβ = z·(Vβ) − mean·(Vβ). */
    @Override
    final Stage fold(double[] beta, double intercept) {
        MatrixView folded = BlockedGemm.times(MatrixView.of(directions), MatrixView.column(beta));
        return map.fold(folded.toMatrix().array(), intercept + shift(MatrixView.of(mean), folded)[0]);
    }

    @Override
    final Stage fold(MatrixView b) {
        return project(map, MatrixView.of(mean), BlockedGemm.times(MatrixView.of(directions), b));
    }

    @Override
    final double getMinDiagonal() {
        return map.getMinDiagonal();
    }

    @Override
    final List<Object> definition() {
        return List.of(map, mean, directions);
    }

    private static MatrixView checked(FeatureMap map, double[] mean, Matrix directions) {
        Checks.requireSize("the mean", mean.length, map.outputs(), "values");
        Checks.requireSize(
                "V", MatrixChecks.requireFiniteNonEmpty("V", directions).rows(), map.outputs(), "rows");
        return MatrixView.row(Checks.finite("mean", mean));
    }

    private static Stage project(FeatureMap map, MatrixView mean, MatrixView v) {
        return map.fold(v).plus(shift(mean, v));
    }

    /** −mean·V. */
    private static double[] shift(MatrixView mean, MatrixView v) {
        double[] shift = new double[v.columns()];
        BlockedGemm.multiplyAdd(-1, mean, v, MatrixView.row(shift));
        return Checks.finite("mean·V", shift);
    }
}
