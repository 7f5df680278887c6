package dev.mercer.model.pca;

import dev.mercer.internal.IntMath;
import dev.mercer.internal.Parallel;
import dev.mercer.kernel.formula.KernelEvaluator;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Multiplies by the kernel matrix K, which it holds only if that is small. The rows are cut into T bands, and each tile Kᵢⱼ
 * with i ≤ j is used twice while it is in cache: Yᵢ += Kᵢⱼ·Qⱼ and Yⱼ += Kᵢⱼᵀ·Qᵢ.
 *
 * <p>Round t takes the tiles with i + j ≡ t (mod T). No two of them share a band, so threads need no lock, and each sum
 * has the same order on any number of them.
 */
final class KernelOperator {
    /** Whole GEMM tiles in both directions, and a square that fits the level 2 cache. */
    private static final int BAND = 192;

    private static final long MAX_HELD_BYTES =
            Math.min(1L << 28, Runtime.getRuntime().maxMemory() / 8);

    private final MatrixView x;
    /** Tile (i, j) at i·T + j, once it is computed. Empty if K is too large. */
    private final MatrixView[] held;
    /** For each band, the stage that gives a row's kernel values with it. */
    private final Stage[] similarities;

    KernelOperator(KernelEvaluator formula, MatrixView x) {
        this.x = x;
        this.similarities = new Stage[IntMath.ceilDiv(x.rows(), BAND)];
        boolean fits = (long) x.rows() * (x.rows() + BAND) / 2 * Double.BYTES <= MAX_HELD_BYTES;
        this.held = new MatrixView[fits ? similarities.length * similarities.length : 0];
        Arrays.setAll(similarities, j -> formula.createStage(band(x, j)));
    }

    /** Overwrites each row of {@code out} with K times that row of {@code vectors}. */
    void multiply(MatrixView vectors, MatrixView out) {
        int bands = similarities.length;
        PackedMatrix[] q = new PackedMatrix[bands];
        Arrays.setAll(q, j -> PackedMatrix.of(band(vectors.transposed(), j)));
        MatrixView y = MatrixView.zeros(x.rows(), vectors.rows());
        double flops = (double) x.rows() * BAND * (2.0 * vectors.rows() + x.columns() + 20);
        for (int round = 0; round < bands; round++) {
            int sum = round + bands;
            int[] upper = IntStream.range(0, bands)
                    .filter(i -> i <= (sum - i) % bands)
                    .toArray();
            Parallel.forEach(upper.length, flops, () -> {
                ScratchStack scratch = new ScratchStack();
                return task -> addTile(upper[task], (sum - upper[task]) % bands, q, y, scratch);
            });
        }
        out.copyFrom(y.transposed());
    }

    private void addTile(int i, int j, PackedMatrix[] q, MatrixView y, ScratchStack scratch) {
        MatrixView yi = band(y, i);
        MatrixView yj = band(y, j);
        MatrixView tile = tile(i, j, scratch);
        q[j].multiplyAdd(yi, 1, tile, yi, scratch);
        if (i != j) {
            q[i].multiplyAdd(yj, 1, tile.transposed(), yj, scratch);
        }
        scratch.clear();
    }

    private MatrixView tile(int i, int j, ScratchStack scratch) {
        int slot = i * similarities.length + j;
        if (held.length > 0 && held[slot] != null) {
            return held[slot];
        }
        MatrixView rows = band(x, i);
        int columns = similarities[j].outputs();
        MatrixView tile = held.length > 0 ? MatrixView.zeros(rows.rows(), columns) : scratch.push(rows.rows(), columns);
        similarities[j].apply(rows, tile, scratch);
        if (held.length > 0) {
            held[slot] = tile;
        }
        return tile;
    }

    private static MatrixView band(MatrixView rows, int i) {
        return rows.rowRange(i * BAND, Math.min(rows.rows(), (i + 1) * BAND));
    }
}
