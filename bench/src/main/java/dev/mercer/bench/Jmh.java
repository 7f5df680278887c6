package dev.mercer.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link Timed} under JMH. A fork inherits this JVM's flags. */
final class Jmh {
    /** The length of one measured iteration, here and in Python. */
    static final int ITERATION_MILLIS = 150;

    /** The same for the long tables. */
    static final int SHORT_ITERATION_MILLIS = 20;

    private Jmh() {}

    /**
     * A fresh JVM, two seconds of warm-up, and four iterations, in seconds for each call. Its heap is mapped beforehand,
     * as a long-running JVM's is; the Python peers likewise keep the memory that they free.
     */
    static ChainedOptionsBuilder options(Contender contender, Work work, int threads) {
        return new OptionsBuilder()
                .include(Timed.class.getName())
                .param("contender", contender.name())
                .param("work", work.toString())
                .timeUnit(TimeUnit.SECONDS)
                .forks(1)
                .jvmArgsAppend(
                        "-Xms1g",
                        "-Xmx1g",
                        "-XX:+AlwaysPreTouch",
                        "-Dmercer.threads=" + threads,
                        "-Dshut.up.ojAlgo=true")
                .warmupIterations(1)
                .warmupTime(TimeValue.seconds(2))
                .measurementIterations(4)
                .measurementTime(TimeValue.milliseconds(ITERATION_MILLIS))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    /** Sets this JVM up as a fork would be. The library reads these when it is first used. */
    static void runOnOneThreadHere() {
        System.setProperty("mercer.threads", "1");
        System.setProperty("shut.up.ojAlgo", "true");
    }

    /** Mercer in this JVM, in short iterations. */
    static ChainedOptionsBuilder here(Work work) {
        TimeValue iteration = TimeValue.milliseconds(SHORT_ITERATION_MILLIS);
        return options(Contender.MERCER, work, 1).forks(0).warmupTime(iteration).measurementTime(iteration);
    }

    /** The mean time of the calls in one iteration of this length, in this JVM. */
    static double measureHere(Contender contender, Work work, int millis) {
        return bestSeconds(options(contender, work, 1)
                .forks(0)
                .warmupIterations(0)
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds(millis)));
    }

    static RunResult run(ChainedOptionsBuilder options) {
        try {
            return new Runner(options.build()).runSingle();
        } catch (RunnerException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The best iteration, which a noisy neighbour disturbs least. */
    static double bestSeconds(ChainedOptionsBuilder options) {
        return bestSeconds(run(options));
    }

    static double bestSeconds(RunResult result) {
        return result.getPrimaryResult().getStatistics().getMin();
    }
}
