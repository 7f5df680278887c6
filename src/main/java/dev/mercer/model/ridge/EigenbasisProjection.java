package dev.mercer.model.ridge;

import dev.mercer.features.spi.CompiledMap;
import dev.mercer.internal.Checks;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.model.Intercept;
import dev.mercer.pipeline.BlockIterator;
import dev.mercer.pipeline.RowSource;
import dev.mercer.pipeline.Stage;
import dev.mercer.pipeline.StageExecutor;
import dev.mercer.solver.Eigenbasis;

/** Rows in the eigenbasis of the normal equations: p = Vᵀz, or Vᵀ(z − z̄) under a fitted intercept. */
public record EigenbasisProjection(NormalEquations equations, Eigenbasis basis, StageExecutor rotation) {
    private static final int CHUNK_ROWS = 768;

    /** Takes the chunk of rows that starts at {@code first}. It may overwrite their features z, and p. */
    @FunctionalInterface
    public interface Consumer {
        /** Consumes one block. */
        void accept(int first, MatrixView z, MatrixView p);
    }

    /** V is packed, so that a row gets the same bits in any batch. */
    public EigenbasisProjection(NormalEquations equations, Eigenbasis basis) {
        this(
                equations,
                basis,
                new StageExecutor(basis.vectors().rows(), new Stage.MultiplyStage(PackedMatrix.of(basis.vectors()))));
    }

    /** Passes the features and the coordinates of validated rows to the consumer, one block at a time. */
    public void forEachChunk(Matrix x, Consumer consumer) {
        Checks.requireSize("x", x.columns(), equations.map.inputs(), "columns");
        MatrixView buffer = MatrixView.zeros(Math.min(CHUNK_ROWS, x.rows()), basis.size());
        Stage features = CompiledMap.of(equations.map).getFeatureStage();
        new BlockIterator(features, RowSource.of(x), CHUNK_ROWS).forEachBlock((first, z) -> {
            for (int i = 0; i < z.rows() && equations.intercept == Intercept.FITTED; i++) {
                z.addToRow(i, -1, equations.featureMean, 0);
            }
            MatrixView p = buffer.rowRange(0, z.rows());
            rotation.run(z, p);
            consumer.accept(first, z, p);
        });
    }

    /** What a fitted intercept adds to pᵀ(E + λI)⁻¹p, as one more unpenalized feature: 1/W. */
    public double interceptLeverage() {
        return equations.intercept == Intercept.FITTED ? 1 / equations.weight : 0;
    }
}
