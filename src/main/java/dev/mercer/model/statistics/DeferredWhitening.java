package dev.mercer.model.statistics;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.RefinedMap;
import dev.mercer.features.spi.CompiledMap;
import dev.mercer.kernel.StationaryKernel;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.pipeline.Stage;
import java.util.Optional;

/**
 * Halves the work of a Nyström scatter. Z = CR, so ZᵀZ = Rᵀ(CᵀC)R, and R can be applied once at the end. That magnifies
 * the rounding of CᵀC by up to ‖R‖²_F·κ(0), so it is done only where the landmarks are well conditioned. It
 * makes a ridge fit of 20,000 × 16 → 512 1.7 times as fast.
 *
 * @param kernelStage x ↦ k(x, L)
 */
record DeferredWhitening(Stage kernelStage, MatrixView r) {
    private static final double MAX_MAGNIFICATION = 1e5;
    /** CᵀC grows as κ(0)² where ZᵀZ grows as κ(0), so it would overflow or underflow long before. */
    private static final int MAX_EXPONENT = 64;
    /** The products with R cost as much as whitening 3m rows. */
    private static final int MIN_ROWS_PER_LANDMARK = 8;

    /** Empty unless it is safe, and faster for {@code rowCount} rows. */
    static Optional<DeferredWhitening> of(FeatureMap map, int rowCount) {
        FeatureMap whitened = map instanceof RefinedMap refined ? refined.nystrom() : map;
        if (!(whitened.exactKernel() instanceof StationaryKernel) || rowCount / MIN_ROWS_PER_LANDMARK < map.outputs()) {
            return Optional.empty();
        }
        double[] row = whitened.provenance().range().lowest();
        double kappa0 = whitened.exactKernel().value(row, row);
        return CompiledMap.of(map)
                .getFactorization()
                .map(factors -> new DeferredWhitening(factors.kernelStage(), factors.whitening()))
                .filter(deferred -> deferred.r.rows() == map.outputs()
                        && deferred.r.sumOfSquares() * kappa0 <= MAX_MAGNIFICATION
                        && Math.abs(Math.getExponent(kappa0)) <= MAX_EXPONENT);
    }

    /** The moments of (z, y), from those of (c, y). */
    Moments whiten(Moments moments) {
        int columns = moments.scatter().size();
        MatrixView t = MatrixView.zeros(columns, columns);
        t.addToDiagonal(1);
        t.square(0, r.rows()).copyFrom(r);
        return moments.times(t);
    }
}
