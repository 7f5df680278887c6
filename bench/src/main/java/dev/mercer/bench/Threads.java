package dev.mercer.bench;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The gain from all cores over one, for the large operations. Beside it stands what the machine gives in the same minutes
 * to work that shares nothing: a whole copy of the operation on each core. A first argument is a regular expression that
 * picks operations.
 */
public final class Threads {
    /** With every core at work, the compiler competes with it, and takes longer to finish. */
    private static final int WARM_UPS = 3;

    private Threads() {}

    public static void main(String[] arguments) {
        int cores = Runtime.getRuntime().availableProcessors();
        Pattern filter = Pattern.compile(arguments.length > 0 ? arguments[0] : "");
        Report.machine();
        Report.header("Work", "One thread", cores + " threads", "Ratio", "Separate copies");
        for (Work work : List.of(
                new Work(Operation.GEMM, 2048, 2048, 2048),
                new Work(Operation.FOURIER_INTO, 10_000, 16, 1024),
                new Work(Operation.NYSTROM_TRANSFORM, 20_000, 16, 1024),
                new Work(Operation.NYSTROM_RIDGE, 100_000, 16, 1024),
                new Work(Operation.FOURIER_RIDGE, 100_000, 16, 1024),
                new Work(Operation.NYSTROM_PREDICT, 100_000, 16, 1024))) {
            if (!filter.matcher(work.label()).find()) {
                continue;
            }
            // In turns, so that a noisy spell does not fall on one side alone.
            double one = Double.POSITIVE_INFINITY;
            double all = Double.POSITIVE_INFINITY;
            double copies = Double.POSITIVE_INFINITY;
            for (int round = 0; round < 3; round++) {
                one = Math.min(one, Jmh.bestSeconds(Jmh.options(Contender.MERCER, work, 1)));
                all = Math.min(
                        all,
                        Jmh.bestSeconds(
                                Jmh.options(Contender.MERCER, work, cores).warmupIterations(WARM_UPS)));
                copies = Math.min(
                        copies,
                        Jmh.bestSeconds(Jmh.options(Contender.MERCER, work, 1)
                                .threads(cores)
                                .warmupIterations(WARM_UPS)));
            }
            Report.row(
                    work.label(),
                    Report.time(one),
                    Report.time(all),
                    Report.ratio(one / all),
                    Report.ratio(cores * one / copies));
        }
    }
}
