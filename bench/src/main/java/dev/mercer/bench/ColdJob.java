package dev.mercer.bench;

import dev.mercer.features.FeatureMap;
import dev.mercer.linalg.Gemm;
import dev.mercer.linalg.Matrix;
import dev.mercer.model.RidgeModel;
import java.util.stream.IntStream;

/** One job of {@link ColdStart}, in a JVM of its own. Arguments: the job, the {@link Work}, and a count. */
public final class ColdJob {
    /** Each job prints its times in seconds, on one line. */
    enum Job {
        /** The mean time of the calls that start in the half second after the first second, and in the fourth second. */
        SETTLE,
        /** {@code count} calls. It prints nothing, since the whole process is timed. */
        CALLS,
        /** The first 100,000 single rows on {@code count} threads. */
        ROWS,
        /** The same, and then the time of one row after three more seconds of rows on one thread. */
        ROWS_THEN_STEADY
    }

    private static final int ROW_COUNT = 100_000;

    private ColdJob() {}

    public static void main(String[] arguments) throws InterruptedException {
        Job job = Job.valueOf(arguments[0]);
        Work work = Work.parse(arguments[1]);
        int count = Integer.parseInt(arguments[2]);
        switch (job) {
            case SETTLE -> {
                Runnable call = prepareCall(work);
                long start = System.nanoTime();
                timeCallsUntil(call, start, 1);
                double early = timeCallsUntil(call, start, 1.5);
                timeCallsUntil(call, start, 3);
                System.out.println(early + " " + timeCallsUntil(call, start, 4));
            }
            case CALLS -> {
                Runnable call = prepareCall(work);
                for (int i = 0; i < count; i++) {
                    call.run();
                }
            }
            case ROWS, ROWS_THEN_STEADY -> {
                RidgeModel model = work.model();
                double[][] rows = work.rows().toArray();
                System.out.print(timeRows(model, rows, count));
                if (job == Job.ROWS_THEN_STEADY) {
                    Runnable call = () -> predictRows(model, rows, rows.length);
                    long start = System.nanoTime();
                    timeCallsUntil(call, start, 2.5);
                    System.out.print(" " + timeCallsUntil(call, start, 3) / rows.length);
                }
            }
        }
    }

    private static Runnable prepareCall(Work work) {
        Matrix x = work.rows();
        return switch (work.operation()) {
            case GEMM -> {
                Matrix b = Work.normal(work.d(), work.r(), 2);
                Matrix out = Matrix.zeros(work.n(), work.r());
                yield () -> Gemm.multiply(x, b, out);
            }
            case FOURIER_INTO -> {
                FeatureMap map = work.map();
                Matrix out = Matrix.zeros(work.n(), work.r());
                yield () -> map.transform(x, out);
            }
            case NYSTROM_PREDICT, FOURIER_PREDICT -> {
                RidgeModel model = work.model();
                yield () -> model.predict(x);
            }
            default -> throw new IllegalArgumentException("no cold job for " + work.operation());
        };
    }

    /** Repeats the call, at least once, until {@code endSeconds} after the start. Returns its mean time. */
    private static double timeCallsUntil(Runnable call, long startNanos, double endSeconds) {
        long first = System.nanoTime();
        int callCount = 0;
        do {
            call.run();
            callCount++;
        } while (System.nanoTime() - startNanos < endSeconds * 1e9);
        return (System.nanoTime() - first) / 1e9 / callCount;
    }

    private static double timeRows(RidgeModel model, double[][] rows, int threadCount) throws InterruptedException {
        Thread[] threads = IntStream.range(0, threadCount)
                .mapToObj(i -> new Thread(() -> predictRows(model, rows, ROW_COUNT / threadCount)))
                .toArray(Thread[]::new);
        long start = System.nanoTime();
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static void predictRows(RidgeModel model, double[][] rows, int count) {
        for (int i = 0; i < count; i++) {
            model.predict(rows[i % rows.length]);
        }
    }
}
