package dev.mercer.model;

import dev.mercer.features.FeatureMap;
import dev.mercer.model.loss.IterativeRidge;
import dev.mercer.model.loss.MixedPrecisionRidge;
import dev.mercer.model.ridge.DualRidge;
import dev.mercer.model.ridge.PolynomialRankCheck;
import dev.mercer.model.ridge.RidgeCoefficients;
import dev.mercer.model.statistics.Batches;
import dev.mercer.model.statistics.TrainingData;
import java.util.Optional;

/** Selects and runs the algorithm that minimizes the squared loss under a fitted map. */
record SquaredLossFit(FeatureMap map, double penalty, Intercept intercept, Solver solver) {
    /** Fits rows that are in memory. */
    RidgeCoefficients solve(TrainingData data, boolean float32) {
        return solveIteratively(Batches.of(data), data.getRowCount(), data.getTargetCount())
                .or(() -> float32 ? MixedPrecisionRidge.solve(map, data, penalty, intercept) : Optional.empty())
                .orElseGet(() -> solveDirectly(data));
    }

    /** Fits one target from a source. The automatic solver spends no pass on counting rows. */
    RidgeCoefficients solve(SourceReader reader) {
        boolean mayIterate = reader.hasRowCount() || solver.kind() == Solver.Kind.CONJUGATE_GRADIENT;
        Optional<RidgeCoefficients> iterated =
                mayIterate ? solveIteratively(reader, reader.countRows(), 1) : Optional.empty();
        return iterated.orElseGet(() -> {
            DeferredStatistics collected = DeferredStatistics.collectRows(map, reader);
            return collected
                    .getBufferedRows()
                    .map(this::solveDirectly)
                    .orElseGet(
                            () -> collected.getStatistics().equations(intercept).solve(penalty));
        });
    }

    private Optional<RidgeCoefficients> solveIteratively(Batches batches, long rowCount, int targetCount) {
        IterativeRidge iterative = new IterativeRidge(map, rowCount, targetCount);
        return iterative.isSelected(solver, penalty, batches instanceof SourceReader)
                ? iterative.solve(batches, penalty, intercept, solver)
                : Optional.empty();
    }

    private RidgeCoefficients solveDirectly(TrainingData data) {
        RidgeCoefficients fit = data.getRowCount() < map.outputs()
                ? DualRidge.solve(map, data, penalty, intercept)
                : RidgeStatistics.createEquations(map, data, intercept).solve(penalty);
        PolynomialRankCheck.checkFit(fit, data, intercept);
        return fit;
    }
}
