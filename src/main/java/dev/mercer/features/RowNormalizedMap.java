package dev.mercer.features;

import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.List;

/**
 * Another map's features at unit length: z(x)/‖z(x)‖. {@link RowNormalization} is the spec.
 *
 * <p>This approximates a different kernel, {@link Kernel#normalized() k(x, y)/√(k(x, x)·k(y, y))}. It does not repair a
 * Nyström map's residual but hides it: two rows far from all landmarks may come out alike though their kernel is 0.
 * Features of any size above zero are normalized without underflow. Features that are all zero, as a Nyström map's are
 * very far from its landmarks, stay zero.
 *
 * <p>A prediction needs ‖z(x)‖, so weights do not fold through this map, and a row costs as much as its transform.
 */
public final class RowNormalizedMap extends FeatureMap {
    private final FeatureMap map;
    private final Kernel exactKernel;

    private RowNormalizedMap(FeatureMap map) {
        super(map.provenance(), new UnitLength(map.stage()));
        this.map = map;
        this.exactKernel = map.exactKernel().normalized();
    }

    /** The map that normalizes this one's rows, and shares its provenance. */
    public static RowNormalizedMap of(FeatureMap map) {
        return new RowNormalizedMap(map);
    }

    /** The map z, before normalization. */
    public FeatureMap map() {
        return map;
    }

    @Override
    public Kernel exactKernel() {
        return exactKernel;
    }

    @Override
    List<Object> definition() {
        return List.of(map);
    }

    @Override
    public String toString() {
        return "row-normalized " + map;
    }

    private record UnitLength(Stage inner) implements Stage.Decorator {
        /** Above this, the squares that underflow are too small to change the sum. */
        private static final double SAFE = 0x1p-900;
        /** An exact factor that brings every length, even a subnormal one, to where its square is a normal double. */
        private static final double RESCUE = 0x1p600;

        @Override
        public void apply(MatrixView in, MatrixView out, ScratchStack scratch) {
            inner.apply(in, out, scratch);
            for (int i = 0; i < out.rows(); i++) {
                double squared = out.squaredNorm(i);
                if (squared < SAFE || squared == Double.POSITIVE_INFINITY) {
                    out.scaleRow(i, squared < SAFE ? RESCUE : 1 / RESCUE);
                    squared = out.squaredNorm(i);
                }
                if (squared > 0) {
                    out.scaleRow(i, 1 / Math.sqrt(squared));
                }
            }
        }

        /** ẑ = z/‖z‖ has the Jacobian (I − ẑẑᵀ)/‖z‖. Dividing last keeps a tiny ‖z‖ from overflowing. */
        @Override
        public void addGradient(double[] x, double[] v, double[] g) {
            MatrixView unit = MatrixView.row(apply(x));
            double length = unit.dot(0, MatrixView.row(inner.apply(x)), 0);
            if (length > 0) {
                double[] across = v.clone();
                MatrixView.row(across).add(-unit.dot(0, MatrixView.row(v), 0), unit);
                double[] slopes = new double[g.length];
                inner.addGradient(x, across, slopes);
                Arrays.setAll(g, k -> g[k] + slopes[k] / length);
            }
        }
    }
}
