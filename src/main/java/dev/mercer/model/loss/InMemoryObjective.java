package dev.mercer.model.loss;

import static dev.mercer.simd.Simd.OPS;

import dev.mercer.linalg.buffer.MatrixView;
import java.util.Arrays;

/** The objective of rows that are in memory. It keeps their scores, so a line search costs no pass. */
final class InMemoryObjective implements RowObjective {
    /** Rows with less than this fraction of the typical curvature are subsampled in H. */
    private static final double CURVATURE_CUTOFF = 0.03;

    private final DesignMatrix design;
    private final RowLosses losses;
    private final RowSubset allRows;
    private final int scoreCount;
    private final Preconditioner preconditioner;

    /** XΔᵀ, the change of the scores in a full step. */
    private final double[] scoreDirection;

    /** The gradient of Σ w·ℓ by the parameters, and the rows' dℓ/df from which it was computed. */
    private final MatrixView lossGradient;

    private final double[] appliedGradients;

    /** Scales the cutoff of H's sample: it falls quickly after a step that overshot, and recovers slowly. */
    private double cutoffFactor = 1;

    /** The rows of H, and the curvature below which they were subsampled. */
    private RowSubset hessianRows;

    private double cutoff;

    /** The scores of the last search direction; empty unless H has all rows. */
    private double[] searchScores = {};

    /** Starts from β = 0 and the given intercepts, one for each score. */
    InMemoryObjective(DesignMatrix design, double[] targets, double[] weights, double[] intercepts) {
        this.design = design;
        this.losses = new RowLosses(targets, weights, intercepts);
        this.preconditioner = new Preconditioner(design, losses);
        this.allRows = design.selectRows(i -> true);
        this.hessianRows = allRows;
        this.scoreCount = intercepts.length;
        this.lossGradient = MatrixView.zeros(scoreCount, design.getFeatureCount() + 1);
        this.scoreDirection = new double[targets.length * scoreCount];
        this.appliedGradients = new double[scoreDirection.length];
    }

    @Override
    public void setFunction(LossFunction function) {
        losses.setFunction(function);
    }

    @Override
    public double computeCappedTotal() {
        return losses.computeCappedTotal(losses.computeCap());
    }

    @Override
    public double computeSmoothingExcess() {
        return losses.computeSmoothingExcess();
    }

    @Override
    public double countZoneRows() {
        return losses.countZoneRows();
    }

    /** If most rows have an unchanged dℓ/df, as outside a quadratic zone, only the others are evaluated. */
    @Override
    public MatrixView computeGradient() {
        double[] gradients = losses.getGradients();
        int t = scoreCount;
        RowSubset rows =
                design.selectRows(i -> !Arrays.equals(gradients, i * t, i * t + t, appliedGradients, i * t, i * t + t));
        if (rows.getRowCount() > design.getRowCount() / 2) {
            rows = allRows;
            lossGradient.fill(0);
            Arrays.fill(appliedGradients, 0);
        }
        lossGradient.add(1, design.multiplyTransposed(rows, t, (row, values, offset) -> {
            for (int k = 0; k < t; k++) {
                values[offset + k] = losses.getWeight(row) * (gradients[row * t + k] - appliedGradients[row * t + k]);
            }
        }));
        System.arraycopy(gradients, 0, appliedGradients, 0, gradients.length);
        return lossGradient.copy();
    }

    /** Rows of little curvature are subsampled in H. */
    @Override
    public void prepareHessian(double damping, double accuracy, double penalty, double[] penaltyCurvatures) {
        losses.updateCurvatures(damping);
        double[] curvatures = losses.getCurvatures();
        double total = Arrays.stream(curvatures).sum();
        double typical = total > 0 ? OPS.dot(curvatures.length, curvatures, 0, curvatures, 0) / total : 0;
        // The sample grows near the optimum, and after steps that overshot.
        cutoff = typical * CURVATURE_CUTOFF * Math.min(1, Math.max(0.1, 10 * accuracy)) * cutoffFactor;
        RowSubset sample = design.sampleRows(curvatures, cutoff);
        // With all rows, the products also give XΔᵀ, which saves a pass.
        boolean usesAllRows = sample.getRowCount() > 0.75 * design.getRowCount();
        hessianRows = usesAllRows ? allRows : sample;
        cutoff = usesAllRows ? 0 : cutoff;
        searchScores = new double[usesAllRows ? scoreDirection.length : 0];
        preconditioner.update(penalty, penaltyCurvatures);
        Arrays.fill(scoreDirection, 0);
    }

    @Override
    public MatrixView precondition(MatrixView residual) {
        return preconditioner.solve(residual);
    }

    @Override
    public MatrixView multiplyByHessian(MatrixView search) {
        preconditioner.recordProduct(hessianRows.getRowCount());
        return design.multiplyNormal(hessianRows, search, (row, values, offset) -> {
            if (searchScores.length > 0) {
                System.arraycopy(values, offset, searchScores, row * scoreCount, scoreCount);
            }
            losses.multiplyByHessian(row, cutoff, values, offset);
        });
    }

    @Override
    public void recordSearchLength(double length) {
        OPS.axpy(searchScores.length, length, searchScores, 0, scoreDirection, 0);
    }

    @Override
    public void setDirection(MatrixView direction) {
        if (searchScores.length == 0) {
            design.computeScores(direction, scoreDirection);
        }
    }

    @Override
    public double computeSlope(double step) {
        return losses.computeSlope(scoreDirection, step);
    }

    @Override
    public double applyStep(double step) {
        losses.applyStep(scoreDirection, step);
        cutoffFactor = step < 0.4 ? cutoffFactor / 10 : Math.min(1, 1.5 * cutoffFactor);
        return MatrixView.row(scoreDirection).largestMagnitude();
    }
}
