package dev.mercer.kernel.spectrum;

import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The linear map from a standard frequency g to the columns of a row: ω[columnₖ] = scaleₖ·(Mg)ₖ. The mixing matrix M is
 * the identity unless one is given. Immutable: it keeps its arrays, and nobody may write to them.
 */
public final class FrequencyTransform {
    private final int[] columns;
    private final double[] scales;
    private final Optional<MatrixView> mixing;

    /** The axes with these parts. */
    public FrequencyTransform(int[] columns, double[] scales, Optional<MatrixView> mixing) {
        this.columns = columns;
        this.scales = scales;
        this.mixing = mixing;
    }

    /** The length of g. */
    public int dimension() {
        return columns.length;
    }

    /** The column behind each coordinate. */
    public int[] columns() {
        return columns;
    }

    /** 1/ℓ for each coordinate. */
    public double[] scales() {
        return scales;
    }

    /** M. */
    public Optional<MatrixView> mixing() {
        return mixing;
    }

    /** Adds to each row of {@code omega} the frequency that the same row of {@code standard} maps to. */
    public void addFrequencies(MatrixView standard, MatrixView omega) {
        MatrixView mixed =
                mixing.map(m -> BlockedGemm.times(standard, m.transposed())).orElse(standard);
        for (int i = 0; i < mixed.rows(); i++) {
            for (int k = 0; k < columns.length; k++) {
                omega.array()[omega.getIndex(i, columns[k])] += scales[k] * mixed.get(i, k);
            }
        }
    }

    /** The axes of a sum of two normal frequencies, neither of them mixed: in each column the variances add. */
    FrequencyTransform inQuadratureWith(FrequencyTransform other) {
        Map<Integer, Double> deviations = new TreeMap<>();
        for (FrequencyTransform axes : new FrequencyTransform[] {this, other}) {
            for (int k = 0; k < axes.dimension(); k++) {
                deviations.merge(axes.columns[k], axes.scales[k], StrictMath::hypot);
            }
        }
        return new FrequencyTransform(
                deviations.keySet().stream().mapToInt(Integer::intValue).toArray(),
                deviations.values().stream().mapToDouble(Double::doubleValue).toArray(),
                Optional.empty());
    }
}
