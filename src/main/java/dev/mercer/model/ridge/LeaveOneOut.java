package dev.mercer.model.ridge;

import static dev.mercer.internal.Precision.EPSILON;
import static dev.mercer.internal.Precision.ROOT_EPSILON;

import dev.mercer.internal.Checks;
import dev.mercer.linalg.buffer.MatrixView;
import dev.mercer.linalg.gemm.BlockedGemm;
import dev.mercer.model.Intercept;
import dev.mercer.model.statistics.TrainingData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Leave-one-out errors without refitting. Leaving row i out turns its residual e into e/(1 − h), where its leverage is
 * h = w·pᵀ(E + λI)⁻¹p.
 *
 * <p>Where the intercept is the mean, that moves too, which raises every centred target by δ = w(y − ȳ)/(W − w). So e
 * gains δ·(1 − f), where f is the model's fit to a target of all ones.
 *
 * <p>Both e and 1 − h cancel where h is near 1. With M = (E + λI)⁻¹ and gₖ = pₖᵀMp, plus 1/W under a fitted intercept,
 * the normal equations give them as sums over the other rows k, which a second pass accumulates:
 *
 * <pre>
 * h·(1 − h) = w·(λ‖Mp‖² + Σ wₖgₖ²)
 * h·e       = λβᵀMp − Σ wₖgₖeₖ
 * </pre>
 */
public final class LeaveOneOut {
    /** Below this, 1 − h has lost four digits. The leverages sum to at most r + 1, which bounds the number of such rows. */
    private static final double MIN_COMPLEMENT = 1e-4;
    /** An error δ in the gₖ adds δ² to 1 − h, and δ·‖e‖/‖y‖ to e/‖y‖. Both must be far below 1 − h. */
    private static final double MIN_SIGNAL_TO_NOISE = 100;

    private final EigenbasisProjection features;
    private final NormalEquations equations;
    private final int targets;
    private final double[] penalties;
    /** For each penalty, a column of weights for each target and then one for the target of ones. */
    private final MatrixView weights;
    /** For each penalty, a column of 1/(eⱼ + λ). */
    private final MatrixView inverses;

    /** {@code c} is Vᵀc and {@code mean} is Vᵀz̄. */
    public LeaveOneOut(EigenbasisProjection features, MatrixView c, MatrixView mean, double[] penalties) {
        this.features = features;
        this.equations = features.equations();
        this.targets = c.columns();
        this.penalties = penalties.clone();
        this.inverses = MatrixView.zeros(c.rows(), Checks.requirePositive("the number of penalties", penalties.length));
        this.weights = MatrixView.zeros(c.rows(), Checks.arraySize(penalties.length, targets + 1));
        for (int l = 0; l < penalties.length; l++) {
            double penalty = Checks.nonNegative("penalties[" + l + "]", penalties[l]);
            for (int j = 0; j < c.rows(); j++) {
                double inverse = features.basis().inverse(j, penalty);
                inverses.set(j, l, inverse);
                for (int t = 0; t <= targets; t++) {
                    weights.set(
                            j, column(l, t), inverse * (t < targets ? c.get(j, t) : equations.weight * mean.get(j, 0)));
                }
            }
        }
    }

    /** Returns the weighted mean squared leave-one-out error for each penalty. */
    public double[] errors(TrainingData data) {
        checkSameRows(data);
        double[] errors = new double[inverses.columns()];
        List<List<HighLeverageRow>> deferred = new ArrayList<>();
        for (int l = 0; l < errors.length; l++) {
            deferred.add(new ArrayList<>());
        }
        features.forEachChunk(data.x(), (first, z, p) -> {
            MatrixView residuals = computeResiduals(data, first, p);
            MatrixView squares = z.columnRange(0, p.columns());
            squares.copyFrom(p);
            squares.multiplyEntries(p);
            MatrixView leverages = BlockedGemm.times(squares, inverses);
            for (int i = 0; i < p.rows(); i++) {
                double w = data.getWeight(first + i);
                double[] coordinates = null;
                for (int l = 0; l < errors.length; l++) {
                    double complement = 1 - w * (leverages.get(i, l) + features.interceptLeverage());
                    if (complement > MIN_COMPLEMENT) {
                        errors[l] += computeLoss(data, first + i, selectPenalty(residuals, l), i, complement);
                    } else {
                        coordinates = coordinates != null
                                ? coordinates
                                : p.rowRange(i, i + 1).toMatrix().array();
                        deferred.get(l)
                                .add(new HighLeverageRow(
                                        first + i, MatrixView.row(coordinates), complement, targets + 1));
                    }
                }
            }
        });
        if (deferred.stream().anyMatch(rows -> !rows.isEmpty())) {
            addDeferredLosses(data, deferred, errors);
        }
        Arrays.setAll(errors, l -> errors[l] / equations.weight);
        return errors;
    }

    /** A row whose leverage is near 1 at one penalty, with its sums over the other rows. */
    private static final class HighLeverageRow {
        final int index;
        final MatrixView p;
        /** 1 − h, by subtraction. */
        final double complement;
        /** −Σ wₖgₖeₖ, for each target. */
        final MatrixView residuals;
        /** Σ wₖgₖ². */
        double squares;
        /** Σ wₖeₖ², over all targets. */
        double loss;

        HighLeverageRow(int index, MatrixView p, double complement, int columns) {
            this.index = index;
            this.p = p;
            this.complement = complement;
            this.residuals = MatrixView.zeros(1, columns);
        }
    }

    private void addDeferredLosses(TrainingData data, List<List<HighLeverageRow>> deferred, double[] errors) {
        features.forEachChunk(data.x(), (first, z, p) -> {
            MatrixView residuals = computeResiduals(data, first, p);
            for (int l = 0; l < errors.length; l++) {
                List<HighLeverageRow> rows = deferred.get(l);
                if (!rows.isEmpty()) {
                    MatrixView g = BlockedGemm.times(solveRows(rows, l), p.transposed());
                    accumulateOtherRows(data, first, rows, g, selectPenalty(residuals, l));
                }
            }
        });
        for (int l = 0; l < errors.length; l++) {
            for (HighLeverageRow row : deferred.get(l)) {
                MatrixView solved = solveRows(List.of(row), l);
                BlockedGemm.multiplyAdd(penalties[l], solved, selectPenalty(weights, l), row.residuals);
                solved.scale(Math.sqrt(penalties[l]));
                // h·(1 − h). The factor h cancels against that of h·e.
                double product = data.getWeight(row.index) * (solved.squaredNorm(0) + row.squares);
                double rounding = Math.abs(product / (1 - row.complement) - row.complement) + EPSILON;
                double relativeResidual = row.loss > 0 ? Math.sqrt(row.loss / equations.initialLoss) : 0;
                errors[l] +=
                        product > MIN_SIGNAL_TO_NOISE * rounding * (MIN_SIGNAL_TO_NOISE * rounding + relativeResidual)
                                ? computeLoss(data, row.index, row.residuals, 0, product)
                                : Double.POSITIVE_INFINITY;
            }
        }
    }

    private void accumulateOtherRows(
            TrainingData data, int first, List<HighLeverageRow> rows, MatrixView g, MatrixView residuals) {
        double loss = 0;
        for (int k = 0; k < residuals.rows(); k++) {
            loss += data.getWeight(first + k)
                    * residuals.columnRange(0, targets).squaredNorm(k);
        }
        for (int i = 0; i < rows.size(); i++) {
            HighLeverageRow row = rows.get(i);
            row.loss += loss;
            for (int k = 0; k < g.columns(); k++) {
                double influence = g.get(i, k) + features.interceptLeverage();
                double weighted = first + k == row.index ? 0 : data.getWeight(first + k) * influence;
                row.squares += weighted * influence;
                g.set(i, k, weighted);
            }
            BlockedGemm.multiplyAdd(-1, g.rowRange(i, i + 1), residuals, row.residuals);
        }
    }

    /** Mp for each of the rows, at penalty l. */
    private MatrixView solveRows(List<HighLeverageRow> rows, int l) {
        MatrixView solved = MatrixView.zeros(rows.size(), inverses.rows());
        for (int i = 0; i < rows.size(); i++) {
            solved.rowRange(i, i + 1).copyFrom(rows.get(i).p);
        }
        solved.scaleColumns(inverses.columnRange(l, l + 1).toMatrix().array());
        return solved;
    }

    /** The residuals of the chunk that starts at row {@code first}, with the columns of {@link #weights}. */
    private MatrixView computeResiduals(TrainingData data, int first, MatrixView p) {
        MatrixView residuals = BlockedGemm.times(p, weights);
        for (int i = 0; i < p.rows(); i++) {
            for (int t = 0; t <= targets; t++) {
                double y = t < targets ? centreTarget(data, first + i, t) : 1;
                for (int l = 0; l < penalties.length; l++) {
                    residuals.set(i, column(l, t), y - residuals.get(i, column(l, t)));
                }
            }
        }
        return residuals;
    }

    /** The weighted squared error of an example when it is left out, from row i of its penalty's residuals. */
    private double computeLoss(TrainingData data, int row, MatrixView residuals, int i, double complement) {
        double w = data.getWeight(row);
        double squares = 0;
        for (int t = 0; t < targets; t++) {
            double e = residuals.get(i, t);
            if (equations.intercept == Intercept.MEAN) {
                e += w * centreTarget(data, row, t) / (equations.weight - w) * residuals.get(i, targets);
            }
            squares += (e / complement) * (e / complement);
        }
        return w * squares;
    }

    private double centreTarget(TrainingData data, int row, int target) {
        return data.getTarget(row, target)
                - (equations.intercept == Intercept.NONE ? 0 : equations.targetMean.get(0, target));
    }

    private MatrixView selectPenalty(MatrixView block, int l) {
        return block.columnRange(column(l, 0), column(l + 1, 0));
    }

    private void checkSameRows(TrainingData data) {
        Checks.requireSize("y", data.getTargetCount(), targets, "targets");
        double total = data.getTotalWeight();
        double largest = MatrixView.row(data.copyWeights(0, data.getRowCount())).largestMagnitude();
        if (!(Math.abs(total - equations.weight) <= ROOT_EPSILON * total)) {
            throw new IllegalArgumentException("these rows weigh " + total + " and those of the statistics "
                    + equations.weight + "; give the same rows and weights");
        }
        if (total - largest <= ROOT_EPSILON * total) {
            throw new IllegalArgumentException(
                    "one row has all the weight, so it cannot be left out; give two or more");
        }
    }

    private int column(int penalty, int target) {
        return penalty * (targets + 1) + target;
    }
}
