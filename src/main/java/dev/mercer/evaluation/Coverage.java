package dev.mercer.evaluation;

import dev.mercer.features.NystromMap;
import dev.mercer.internal.DoubleArrays;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import dev.mercer.simd.DistanceMetric;
import java.util.Arrays;

/**
 * How well a Nyström map's landmarks cover some rows: what each row loses, and how far it lies from its nearest
 * landmark. Immutable. Every row is measured, a block at a time, for about the cost of a transform and O(n) memory.
 */
public final class Coverage {
    private final Spread residuals;
    private final Spread distances;
    private final int[] nearest;

    private Coverage(Spread residuals, Spread distances, int[] nearest) {
        this.residuals = residuals;
        this.distances = distances;
        this.nearest = nearest;
    }

    /** The coverage of the rows of x. */
    public static Coverage of(NystromMap map, Matrix x) {
        double[] scales =
                Arrays.stream(map.scaling().deviations()).map(unit -> 1 / unit).toArray();
        Stage search =
                new Nearest(PackedMatrix.of(MatrixView.of(map.landmarks()).transposed()), MatrixView.row(scales));
        Matrix found = new StageExecutor(map.inputs(), search).run(x);
        double[] distances = found.column(0);
        for (int i = 0; i < distances.length; i++) {
            if (Double.isInfinite(distances[i])) {
                throw new IllegalArgumentException(
                        "row " + i + " is too far from the landmarks for a double to hold its"
                                + " squared distance; scale the data down");
            }
        }
        int[] nearest = Arrays.stream(found.column(1)).mapToInt(j -> (int) j).toArray();
        return new Coverage(Spread.of(map.residuals(x)), Spread.of(distances), nearest);
    }

    /** Each row's {@link NystromMap#residual residual} k(x, x) − ‖z(x)‖². */
    public Spread residuals() {
        return residuals;
    }

    /**
     * Each row's Euclidean distance to its nearest landmark, over all columns, after the map's {@link
     * NystromMap#scaling() scaling}. These are the units of a single length scale.
     */
    public Spread distances() {
        return distances;
    }

    /** For each row, which of {@link NystromMap#landmarks()} is nearest: the first, on a tie. */
    public int[] nearestLandmarks() {
        return nearest.clone();
    }

    @Override
    public String toString() {
        return "residuals: " + residuals + "; distances to the nearest landmark: " + distances;
    }

    /** x ↦ (distance, index). It subtracts raw coordinates, so that rows far from the origin lose nothing. */
    private record Nearest(PackedMatrix landmarks, MatrixView scales) implements Stage {
        @Override
        public int outputs() {
            return 2;
        }

        @Override
        public int widest() {
            return Math.max(outputs(), landmarks.columns());
        }

        @Override
        public long coefficients() {
            return (long) landmarks.rows() * landmarks.columns();
        }

        @Override
        public void apply(MatrixView x, MatrixView out, ScratchStack scratch) {
            MatrixView squared = scratch.push(x.rows(), landmarks.columns());
            landmarks.distances(DistanceMetric.SQUARED, scales.array(), x, squared, scratch);
            for (int i = 0; i < x.rows(); i++) {
                int nearest = DoubleArrays.argmin(squared.array(), squared.getIndex(i), squared.columns());
                out.set(i, 0, Math.sqrt(squared.get(i, nearest)));
                out.set(i, 1, nearest);
            }
            scratch.pop();
        }
    }
}
