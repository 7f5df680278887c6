package dev.mercer.bench;

import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;

/**
 * Every operation at n and at 10n rows of 17 columns, with 256 features: its time, and all that it allocates, whether
 * kept or not. A first argument is a regular expression that picks operations.
 */
public final class Growth {
    private Growth() {}

    public static void main(String[] arguments) {
        Jmh.runOnOneThreadHere();
        Pattern filter = Pattern.compile(arguments.length > 0 ? arguments[0] : "");
        Report.machine();
        Report.header("Operation", "10n", "Time", "Over that at n", "Allocated, MB", "Over that at n");
        for (Operation operation : Operation.values()) {
            if (operation != Operation.REFINED_ROW
                    && filter.matcher(operation.label()).find()) {
                int n = rows(operation);
                RunResult large = measure(new Work(operation, 10 * n, 17, 256));
                RunResult small = measure(new Work(operation, n, 17, 256));
                Report.row(
                        operation.label(),
                        Integer.toString(10 * n),
                        Report.time(Jmh.bestSeconds(large)),
                        Report.number(Jmh.bestSeconds(large) / Jmh.bestSeconds(small), 2),
                        bytes(large) < 1 ? "0" : Report.number(bytes(large) / 1e6, 2),
                        bytes(small) < 100 ? "" : Report.number(bytes(large) / bytes(small), 2));
            }
        }
    }

    /** Fewer for the operations on an n × n matrix. */
    private static int rows(Operation operation) {
        return switch (operation) {
            case JACOBI, EIGEN, SYMMETRIC_PSEUDOINVERSE -> 100;
            case EXACT_RIDGE, EXACT_PCA -> 400;
            default -> 10_000;
        };
    }

    private static RunResult measure(Work work) {
        Timed.clearCalls();
        return Jmh.run(Jmh.here(work).warmupIterations(8).addProfiler(GCProfiler.class));
    }

    private static double bytes(RunResult result) {
        return result.getSecondaryResults()
                .get("gc.alloc.rate.norm")
                .getStatistics()
                .getMin();
    }
}
