package dev.mercer.bench;

import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.infra.Blackhole;

/** A timed call whose inputs are ready. */
@FunctionalInterface
interface Call {
    void run(Blackhole sink);

    static <T> Call on(T input, Function<T, Object> function) {
        return sink -> sink.consume(function.apply(input));
    }

    /** Each call predicts the next row. */
    static <T> Call cycling(T[] rows, ToDoubleFunction<T> predict) {
        int[] next = {0};
        return sink -> {
            next[0] = next[0] + 1 < rows.length ? next[0] + 1 : 0;
            sink.consume(predict.applyAsDouble(rows[next[0]]));
        };
    }
}
