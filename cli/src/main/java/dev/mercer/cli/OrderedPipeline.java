package dev.mercer.cli;

import dev.mercer.internal.Parallel;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Maps a sequence on the library's threads. Each thread reads an input, maps it, and passes the output to the sink after
 * all earlier ones. The sink's calls and the first exception are therefore those of a serial loop.
 *
 * @param <I> an input
 * @param <O> an output
 */
final class OrderedPipeline<I, O> {
    private final Supplier<Optional<I>> source;
    private final Consumer<O> sink;
    private final Object sourceLock = new Object();
    private long readCount;
    private long completedCount;
    private volatile boolean failed;

    /**
     * Neither argument is called by two threads at once.
     *
     * @param source empty at the end, on every call. To fail in order, it returns an input whose mapping throws
     */
    OrderedPipeline(Supplier<Optional<I>> source, Consumer<O> sink) {
        this.source = source;
        this.sink = sink;
    }

    /** Maps all inputs. Each thread takes its own function from {@code functions}, and holds one input at a time. */
    void run(int maxThreads, Supplier<Function<I, O>> functions) {
        Parallel.forEach(maxThreads, Double.MAX_VALUE, () -> {
            Function<I, O> function = functions.get();
            return task -> mapRemaining(function);
        });
    }

    private void mapRemaining(Function<I, O> function) {
        try {
            while (true) {
                Optional<I> input;
                long index;
                synchronized (sourceLock) {
                    input = failed ? Optional.empty() : source.get();
                    index = readCount++;
                }
                if (input.isEmpty()) {
                    return;
                }
                completeInOrder(index, mapInput(function, input.get()));
            }
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                failed = true;
                notifyAll();
            }
            throw e;
        }
    }

    /** Returns the action that passes on the output, or throws the function's exception. */
    private Runnable mapInput(Function<I, O> function, I input) {
        try {
            O output = function.apply(input);
            return () -> sink.accept(output);
        } catch (RuntimeException e) {
            return () -> {
                throw e;
            };
        }
    }

    private synchronized void completeInOrder(long index, Runnable completion) {
        while (!failed && completedCount < index) {
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("the thread was interrupted");
            }
        }
        if (!failed) {
            completion.run();
            completedCount++;
            notifyAll();
        }
    }
}
