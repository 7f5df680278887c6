package dev.mercer.bench;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The one JMH benchmark: a Java contender doing a piece of {@link Work}. */
@State(Scope.Thread)
public class Timed {
    /** Keeps inputs and fitted models from one round to the next. */
    private static final Map<String, Call> CALLS = new ConcurrentHashMap<>();

    @Param("MERCER")
    public Contender contender;

    @Param("GEMM 256 256 256 float64")
    public String work;

    private Call call;

    /** Discards the calls that earlier runs in this JVM have prepared. */
    static void clearCalls() {
        CALLS.clear();
    }

    @Setup
    public void prepare() {
        call = CALLS.computeIfAbsent(contender + " " + work, key -> createCall(Work.parse(work)));
    }

    private Call createCall(Work parsed) {
        return switch (contender) {
            case MERCER -> MercerCalls.prepare(parsed);
            case PLAIN_LOOP -> JavaPeers.plainLoop(parsed);
            case NETLIB -> JavaPeers.netlib(parsed);
            case EJML -> JavaPeers.ejml(parsed);
            case OJALGO -> JavaPeers.ojAlgo(parsed);
            default -> throw new IllegalArgumentException(contender + " does not run in Java");
        };
    }

    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    public void run(Blackhole sink) {
        call.run(sink);
    }
}
