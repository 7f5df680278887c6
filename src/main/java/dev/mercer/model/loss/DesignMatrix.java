package dev.mercer.model.loss;

import static dev.mercer.simd.PanelOps.MR;

import dev.mercer.features.FeatureMap;
import dev.mercer.features.spi.CompiledMap;
import dev.mercer.features.spi.CompiledMap.Factorization;
import dev.mercer.internal.Indices;
import dev.mercer.internal.IntMath;
import dev.mercer.internal.RandomStream;
import dev.mercer.linalg.Matrix;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.buffer.ScratchStack;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.linalg.gemm.PackedMatrix;
import dev.mercer.pipeline.BlockIterator;
import dev.mercer.pipeline.Stage;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/**
 * Products with X = [Z, 1], the features of the training rows beside a column for the intercept. X is never stored: each
 * product is one pass over row blocks. If Z = CR, a pass evaluates only C and applies R to the operand, so it costs
 * O(m(d + t)) per row. Parameters Θ are t × (r + 1), with a row (β, b) for each score. Not thread-safe.
 */
final class DesignMatrix {
    /** Small enough for a block of C to stay in cache between the forward and the transposed product. */
    private static final int BLOCK_ROWS = 96;

    /** The same for one score, whose products need no depth: the values of a block. */
    private static final int SINGLE_SCORE_BLOCK_VALUES = 24 * 1024;

    private final Matrix x;
    private final Stage featureStage;
    private final Stage passStage;
    private final Optional<MatrixView> whitening;
    /** The entries of X's last column: 1, or 0 without an intercept. */
    private final double constant;
    /** Approximately the mean of z, or 0 without an intercept. */
    private final double[] featureMean;
    /** One uniform variate for each row. All samples share them, so similar probabilities give similar samples. */
    private final double[] uniforms;

    /** Approximately the mean of (zⱼ − featureMeanⱼ)². */
    private final double[] featureVariances;

    /** Transforms the t values of one row in place. Several threads call it at once, on different rows. */
    @FunctionalInterface
    interface RowOperator {
        void apply(int row, double[] values, int offset);
    }

    DesignMatrix(FeatureMap map, Matrix x, boolean hasIntercept) {
        CompiledMap compiled = CompiledMap.of(map);
        Optional<Factorization> factorization = compiled.getFactorization();
        this.x = x;
        this.featureStage = compiled.getFeatureStage();
        this.passStage = factorization.map(Factorization::kernelStage).orElse(featureStage);
        this.whitening = factorization.map(Factorization::whitening);
        this.constant = hasIntercept ? 1 : 0;
        this.featureMean = new double[map.outputs()];
        MatrixView z = MatrixView.of(map.transform(x.selectRows(Indices.spread(x.rows(), BLOCK_ROWS))));
        for (int i = 0; i < z.rows(); i++) {
            MatrixView.row(featureMean).addToRow(0, constant / z.rows(), z, i);
        }
        z.addToRows(-1, featureMean);
        MatrixView columns = z.transposed().copy();
        this.featureVariances = new double[map.outputs()];
        Arrays.setAll(featureVariances, j -> columns.squaredNorm(j) / z.rows());
        RandomStream random = new RandomStream(0);
        this.uniforms = new double[x.rows()];
        Arrays.setAll(uniforms, i -> random.uniform());
    }

    int getRowCount() {
        return x.rows();
    }

    int getFeatureCount() {
        return featureMean.length;
    }

    boolean hasIntercept() {
        return constant != 0;
    }

    double[] getFeatureMean() {
        return featureMean;
    }

    double[] getFeatureVariances() {
        return featureVariances;
    }

    /** Returns Θ with β = 0 and these intercepts, one for each score. */
    MatrixView createParameters(double[] intercepts) {
        int r = getFeatureCount();
        MatrixView parameters = MatrixView.zeros(intercepts.length, r + 1);
        parameters.columnRange(r, r + 1).copyFrom(MatrixView.column(intercepts));
        return parameters;
    }

    /** Estimates the floating-point operations per row of a product with {@code scoreCount} scores. */
    double estimateRowFlops(int scoreCount) {
        return 2.0 * passStage.coefficients() + (50.0 + 4 * scoreCount) * passStage.outputs();
    }

    RowSubset selectRows(IntPredicate filter) {
        return new RowSubset(x, filter);
    }

    /** Samples row i with probability min(1, importanceᵢ/threshold), and never if its importance is 0. */
    RowSubset sampleRows(double[] importance, double threshold) {
        return selectRows(i -> importance[i] > threshold * uniforms[i]);
    }

    /** Passes each row of XΘᵀ to the consumer. */
    void multiply(RowSubset rows, MatrixView parameters, RowOperator consumer) {
        runPass(rows, parameters.rows(), parameters, consumer, false);
    }

    /** Overwrites {@code scores} with XΘᵀ for all rows, in row-major order. */
    void computeScores(MatrixView parameters, double[] scores) {
        int t = parameters.rows();
        multiply(
                selectRows(i -> true),
                parameters,
                (row, values, offset) -> System.arraycopy(values, offset, scores, row * t, t));
    }

    /** Returns GᵀX, where the producer writes each row of G. */
    MatrixView multiplyTransposed(RowSubset rows, int scoreCount, RowOperator producer) {
        return runPass(rows, scoreCount, null, producer, true);
    }

    /** Returns GᵀX, where the operator turns each row of XΘᵀ into that of G. */
    MatrixView multiplyNormal(RowSubset rows, MatrixView parameters, RowOperator operator) {
        return runPass(rows, parameters.rows(), parameters, operator, true);
    }

    /** Returns the upper triangle of Σ weightᵢ·vᵢvᵢᵀ, where vᵢ is row i of X minus {@code centre}. Thread-safe. */
    MatrixView computeCentredGram(RowSubset rows, double[] centre, IntToDoubleFunction weight) {
        int r = getFeatureCount();
        MatrixView gram = MatrixView.zeros(r + 1, r + 1);
        new BlockIterator(featureStage, rows, BlockIterator.DEFAULT_BLOCK_ROWS, 0, 1, (double) r * r)
                .forEachBlock((first, block) -> {
                    block.columnRange(0, r).addToRows(-1, centre);
                    for (int i = 0; i < block.rows(); i++) {
                        block.set(i, r, constant);
                        block.scaleRow(i, Math.sqrt(weight.applyAsDouble(rows.getIndex(first + i))));
                    }
                    BlockedGemm.addGramUpper(1, block, gram);
                });
        return gram;
    }

    /** Skips the forward product if {@code parameters} is null, and the transposed one unless {@code accumulates}. */
    private MatrixView runPass(
            RowSubset rows, int scoreCount, MatrixView parameters, RowOperator operator, boolean accumulates) {
        int r = getFeatureCount();
        int m = passStage.outputs();
        PackedMatrix folded = parameters == null ? null : foldWeights(parameters.columnRange(0, r));
        double[] intercepts = new double[scoreCount];
        Arrays.setAll(intercepts, k -> parameters == null ? 0 : constant * parameters.get(k, r));
        MatrixView total = MatrixView.zeros(scoreCount, m + 1);
        class Reducer implements BlockIterator.SegmentReducer {
            private final MatrixView segment = MatrixView.zeros(scoreCount, m + 1);
            private final MatrixView buffer = MatrixView.zeros(BLOCK_ROWS, scoreCount);
            private final ScratchStack scratch = new ScratchStack();

            @Override
            public void accept(int first, MatrixView block) {
                MatrixView values = buffer.rowRange(0, block.rows());
                if (folded != null) {
                    folded.multiplyAdd(MatrixView.row(intercepts), 1, block.columnRange(0, m), values, scratch);
                }
                for (int i = 0; i < block.rows(); i++) {
                    operator.apply(rows.getIndex(first + i), values.array(), values.getIndex(i));
                    block.set(i, m, constant);
                    if (accumulates && scoreCount == 1) {
                        segment.addToRow(0, values.get(i, 0), block, i);
                    }
                }
                if (accumulates && scoreCount > 1) {
                    BlockedGemm.multiplyAdd(1, values.transposed(), block, segment);
                }
            }

            @Override
            public void mergeSegment() {
                total.add(1, segment);
                segment.fill(0);
            }
        }
        int blockRows = scoreCount > 1
                ? BLOCK_ROWS
                : Math.min(BLOCK_ROWS, IntMath.roundUp(1 + SINGLE_SCORE_BLOCK_VALUES / m, MR));
        new BlockIterator(passStage, rows, blockRows, 0, 1, 4.0 * m * scoreCount).reduceBlocks(Reducer::new);
        if (whitening.isEmpty() || !accumulates) {
            return total;
        }
        MatrixView product = MatrixView.zeros(scoreCount, r + 1);
        BlockedGemm.multiply(total.columnRange(0, m), whitening.get(), product.columnRange(0, r));
        product.columnRange(r, r + 1).copyFrom(total.columnRange(m, m + 1));
        return product;
    }

    private PackedMatrix foldWeights(MatrixView weights) {
        MatrixView beta = weights.transposed().copy();
        return PackedMatrix.of(whitening.map(r -> BlockedGemm.times(r, beta)).orElse(beta));
    }
}
