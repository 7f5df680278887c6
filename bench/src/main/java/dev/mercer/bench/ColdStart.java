package dev.mercer.bench;

import dev.mercer.bench.ColdJob.Job;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The first seconds of a fresh JVM with default flags, beside the eager and the scalar mode. Every figure is the median of
 * several JVMs, except for jobs over a second, and the modes take turns. Arguments: any of {@code settle}, {@code jobs} and {@code rows}; by default all.
 */
public final class ColdStart {
    private static final int ROUNDS = Integer.getInteger("rounds", 5);
    private static final String DEFAULT = "-Dmercer.simd=auto";
    private static final String EAGER = "-Dmercer.simd.eager=true";
    private static final String SCALAR = "-Dmercer.simd=off";
    private static final double[] JOB_SECONDS = {0.1, 0.3, 1, 3, 10};

    private ColdStart() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> tables = arguments.length == 0 ? List.of("settle", "jobs", "rows") : List.of(arguments);
        Report.machine();
        if (tables.contains("settle")) {
            Report.header("Repeated call", "From 1 to 1.5 s", "Steady", "Ratio");
            printSettling(new Work(Operation.GEMM, 1100, 1100, 1100));
            printSettling(new Work(Operation.FOURIER_INTO, 11_000, 15, 1000));
            printSettling(new Work(Operation.NYSTROM_PREDICT, 11_000, 15, 1000));
        }
        if (tables.contains("jobs")) {
            Report.header("Whole process", "Scalar work", "Default", "Eager", "Scalar", "Default over the better");
            printJobs(new Work(Operation.GEMM, 500, 500, 500));
            printJobs(new Work(Operation.FOURIER_INTO, 3000, 15, 1000));
        }
        if (tables.contains("rows")) {
            Report.header("First 100,000 rows", "Threads", "Default", "Scalar", "Ratio", "A row, 3 s later");
            printRows(new Work(Operation.NYSTROM_ROW, 1000, 16, 1024));
            printRows(new Work(Operation.FOURIER_ROW, 1000, 16, 1024));
        }
    }

    private static void printSettling(Work work) throws IOException, InterruptedException {
        double[] times = measure(Job.SETTLE, work, 0, ROUNDS, DEFAULT)[0];
        Report.row(work.label(), Report.time(times[1]), Report.time(times[2]), Report.ratio(times[1] / times[2]));
    }

    private static void printJobs(Work work) throws IOException, InterruptedException {
        double scalarCallSeconds = run(Job.SETTLE, work, 0, SCALAR)[2];
        for (double seconds : JOB_SECONDS) {
            int callCount = (int) Math.max(1, Math.round(seconds / scalarCallSeconds));
            double[][] times = measure(Job.CALLS, work, callCount, seconds > 1 ? 1 : ROUNDS, DEFAULT, EAGER, SCALAR);
            Report.row(
                    work.label(),
                    seconds + " s",
                    Report.time(times[0][0]),
                    Report.time(times[1][0]),
                    Report.time(times[2][0]),
                    Report.ratio(times[0][0] / Math.min(times[1][0], times[2][0])));
        }
    }

    private static void printRows(Work work) throws IOException, InterruptedException {
        for (int threadCount : new int[] {1, 8, 200}) {
            double[][] times = measure(Job.ROWS, work, threadCount, ROUNDS, DEFAULT, SCALAR);
            Report.row(
                    work.label(),
                    Integer.toString(threadCount),
                    Report.time(times[0][1]),
                    Report.time(times[1][1]),
                    Report.ratio(times[0][1] / times[1][1]),
                    Report.time(run(Job.ROWS_THEN_STEADY, work, threadCount, DEFAULT)[2]));
        }
    }

    /** For each mode, the median of each time that {@link #run} returns. */
    private static double[][] measure(Job job, Work work, int count, int roundCount, String... modes)
            throws IOException, InterruptedException {
        double[][][] samples = new double[modes.length][roundCount][];
        for (int round = 0; round < roundCount; round++) {
            for (int mode = 0; mode < modes.length; mode++) {
                samples[mode][round] = run(job, work, count, modes[mode]);
            }
        }
        return Arrays.stream(samples).map(ColdStart::computeColumnMedians).toArray(double[][]::new);
    }

    private static double[] computeColumnMedians(double[][] rows) {
        double[] medians = new double[rows[0].length];
        Arrays.setAll(
                medians,
                j -> Arrays.stream(rows).mapToDouble(row -> row[j]).sorted().toArray()[rows.length / 2]);
        return medians;
    }

    /** The time of the whole process, and then the times that it printed. */
    private static double[] run(Job job, Work work, int count, String mode) throws IOException, InterruptedException {
        List<String> flags = new ArrayList<>(List.of("--add-modules=jdk.incubator.vector", mode));
        // JAVA_OPTS, such as -XX:UseAVX=2 or -Dmercer.threads=1, holds for the jobs too.
        flags.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        long start = System.nanoTime();
        Process process = Fresh.java(ColdJob.class, flags, job.name(), work.toString(), Integer.toString(count))
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(
                    job + " failed: " + process.errorReader().lines().toList());
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        return Arrays.stream((seconds + " " + output).strip().split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
