package dev.mercer.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Whole processes on all cores: the time of a cold start, and peak memory, which it reads from Linux's /proc. */
public final class WholeRuns {
    private static final String VECTORS = "--add-modules=jdk.incubator.vector";
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int REPEATS = 3;

    private record Cost(double seconds, long megabytes) {}

    private WholeRuns() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<Operation> fits = List.of(Operation.NYSTROM_RIDGE, Operation.FOURIER_RIDGE);
        Report.machine();
        Report.header("Fresh process", "Mercer", "Without the vector module", "Python", "Ratio");
        for (Operation fit : fits) {
            compareStarts(new Work(fit, 5000, 16, 256));
            compareStarts(new Work(fit, 20_000, 16, 512));
            compareStarts(new Work(fit, 100_000, 16, 1024));
        }
        Report.header(
                "Peak resident MB",
                "Heap limit",
                "Mercer",
                "Without the fit",
                "Python",
                "Without the fit",
                "Ratio of the fits");
        compareMemory(Operation.NYSTROM_RIDGE, 96);
        compareMemory(Operation.FOURIER_RIDGE, 56);
    }

    private static void compareStarts(Work work) throws IOException, InterruptedException {
        double vector = bestSeconds(Fresh.command(work, VECTORS));
        double scalar = bestSeconds(Fresh.command(work));
        double python = bestSeconds(python(work));
        Report.row(
                work.label(),
                Report.time(vector),
                Report.time(scalar),
                Report.time(python),
                Report.ratio(python / vector));
    }

    private static void compareMemory(Operation fit, int heap) throws IOException, InterruptedException {
        Work work = new Work(fit, 100_000, 16, 1024);
        Work rowsAlone = new Work(fit, 100_000, 16, 0);
        String limit = "-Xmx" + heap + "m";
        long ours = run(Fresh.command(work, VECTORS, limit)).megabytes();
        long oursIdle = run(Fresh.command(rowsAlone, VECTORS, limit)).megabytes();
        long theirs = run(python(work)).megabytes();
        long theirsIdle = run(python(rowsAlone)).megabytes();
        Report.row(
                work.label(),
                limit,
                "" + ours,
                "" + oursIdle,
                "" + theirs,
                "" + theirsIdle,
                Report.ratio((double) (theirs - theirsIdle) / (ours - oursIdle)));
        // Ten times the rows. They take 130 MB more themselves.
        Work larger = new Work(fit, 1_000_000, 16, 1024);
        String largerLimit = "-Xmx" + (heap + 130) + "m";
        long grown = run(Fresh.command(larger, VECTORS, largerLimit)).megabytes();
        Report.row(larger.label(), largerLimit, "" + grown, "", "", "", "");
    }

    private static ProcessBuilder python(Work work) {
        ProcessBuilder command = Python.command(CORES, "fresh.py", work.toString());
        // Keeping freed memory would only raise its peak.
        command.environment().keySet().removeIf(name -> name.startsWith("MALLOC_"));
        return command;
    }

    private static double bestSeconds(ProcessBuilder command) throws IOException, InterruptedException {
        double best = Double.POSITIVE_INFINITY;
        for (int i = 0; i < REPEATS; i++) {
            best = Math.min(best, run(command).seconds());
        }
        return best;
    }

    private static Cost run(ProcessBuilder command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process =
                command.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
        long peak = 0;
        while (!process.waitFor(10, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, peakMegabytes(process));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != 0) {
            throw new IllegalStateException(command.command() + " failed: "
                    + process.errorReader().lines().toList());
        }
        return new Cost(seconds, peak);
    }

    /** The kernel's high-water mark so far, or 0 if the process has just ended. */
    private static long peakMegabytes(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
