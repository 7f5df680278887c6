package dev.mercer.bench.suite;

import dev.mercer.bench.Summary;
import java.util.Arrays;
import java.util.List;

/** Times single predictions on the calling thread. Each call takes the next test row, as branch predictors learn a repeated one. */
final class LatencyTimer {
    private static final int WARM_UP_ROUNDS = 6;
    private static final int ROUNDS = 11;
    private static final long ROUND_NANOS = 60_000_000;
    private static final int CALLS_PER_CLOCK_READ = 32;

    /** Receives the predictions, so that the JIT compiler cannot eliminate them. */
    @SuppressWarnings("unused")
    private static volatile double sink;

    private final RowPredictor predictor;
    private final int rowCount;
    private final double[] roundSeconds = new double[WARM_UP_ROUNDS + ROUNDS];
    private int rowIndex;

    private LatencyTimer(RowPredictor predictor, int rowCount) {
        this.predictor = predictor;
        this.rowCount = rowCount;
    }

    /** Returns the latency of each predictor. Their rounds are interleaved, so that machine noise affects all alike. */
    static List<Summary> measureLatencies(List<RowPredictor> predictors, int rowCount) {
        List<LatencyTimer> timers = predictors.stream()
                .map(predictor -> new LatencyTimer(predictor, rowCount))
                .toList();
        for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
            for (LatencyTimer timer : timers) {
                timer.roundSeconds[round] = timer.measureRound();
            }
        }
        return timers.stream().map(LatencyTimer::summarizeRounds).toList();
    }

    private double measureRound() {
        double sum = 0;
        long callCount = 0;
        long elapsedNanos;
        long start = System.nanoTime();
        do {
            for (int call = 0; call < CALLS_PER_CLOCK_READ; call++) {
                sum += predictor.predictRow(rowIndex)[0];
                rowIndex = rowIndex + 1 == rowCount ? 0 : rowIndex + 1;
            }
            callCount += CALLS_PER_CLOCK_READ;
            elapsedNanos = System.nanoTime() - start;
        } while (elapsedNanos < ROUND_NANOS);
        sink = sum;
        return elapsedNanos / 1e9 / callCount;
    }

    private Summary summarizeRounds() {
        return Summary.of(Arrays.stream(roundSeconds).skip(WARM_UP_ROUNDS));
    }
}
