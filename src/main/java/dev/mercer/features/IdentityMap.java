package dev.mercer.features;

import dev.mercer.internal.Checks;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.List;

/**
 * z(x) = x, the exact map of the linear kernel. It takes features that were made elsewhere, such as an {@link
 * ObjectNystromMap}'s, to any model that is fitted on a map. It learns nothing, so its training range is unbounded.
 * A row whose k(x, x) overflows is refused.
 */
public final class IdentityMap extends FeatureMap {
    private IdentityMap(Provenance provenance, int columns) {
        super(provenance, new Copy(columns));
    }

    /** The map of rows this wide. */
    public static IdentityMap of(int columns) {
        Checks.requireCount("columns", columns, FeatureSpec.MAX_FEATURES);
        double[] lowest = new double[columns];
        double[] highest = new double[columns];
        Arrays.fill(lowest, Double.NEGATIVE_INFINITY);
        Arrays.fill(highest, Double.POSITIVE_INFINITY);
        return new IdentityMap(new Provenance(Scaling.none(columns), InputRange.of(lowest, highest), 0), columns);
    }

    @Override
    public Kernel exactKernel() {
        return Kernel.linear();
    }

    @Override
    List<Object> definition() {
        return List.of(inputs());
    }

    @Override
    public String toString() {
        return "identity map of " + inputs() + " columns";
    }

    private record Copy(int outputs) implements Stage {
        @Override
        public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            for (int i = 0; i < in.rows(); i++) {
                if (Double.isInfinite(in.squaredNorm(i))) {
                    throw new IllegalArgumentException(
                            "a row's squared length overflows a double; scale the data down");
                }
            }
            out.copyFrom(in);
        }

        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            MatrixView.row(g).addToRows(1, v);
        }
    }
}
