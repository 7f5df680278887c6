package dev.mercer.bench;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The protocol of the comparisons with peers. All sides run warm, on one thread, and take turns for several rounds. A ratio
 * is formed within each round, so that a change in the machine's speed affects both of its times.
 */
final class Rounds {
    /** {@code -Drounds=N} sets another odd number. */
    private static final int ROUND_COUNT = Integer.getInteger("rounds", 7);

    /** The iterations for which a Java side runs before the rounds. */
    private static final int WARM_UP_ITERATIONS = 8;

    private final Map<Contender, double[]> seconds = new EnumMap<>(Contender.class);

    /** Times Mercer and the peers, in iterations of at least {@code millis} and at least one call. */
    Rounds(PythonTimer python, Work work, List<Contender> peers, int millis) {
        Timed.clearCalls();
        List<Contender> sides =
                Stream.concat(Stream.of(Contender.MERCER), peers.stream()).toList();
        for (Contender side : sides) {
            seconds.put(side, new double[ROUND_COUNT]);
            if (side.java) {
                Jmh.measureHere(side, work, WARM_UP_ITERATIONS * millis);
            } else {
                python.measure(side, work, millis);
            }
        }
        for (int round = 0; round < ROUND_COUNT; round++) {
            for (Contender side : sides) {
                seconds.get(side)[round] =
                        side.java ? Jmh.measureHere(side, work, millis) : python.measure(side, work, millis);
            }
        }
    }

    /** Returns the seconds of one call. */
    Summary getTime(Contender side) {
        return Summary.of(DoubleStream.of(seconds.get(side)));
    }

    /** Returns how many times as fast Mercer is. */
    Summary getRatio(Contender peer) {
        return Summary.of(IntStream.range(0, ROUND_COUNT)
                .mapToDouble(round -> seconds.get(peer)[round] / seconds.get(Contender.MERCER)[round]));
    }
}
