package dev.mercer.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelTest {
    private static final double MUCH_WORK = 1e12;
    private static final int THREADS = 4;

    private final ForkJoinPool pool = new ForkJoinPool(THREADS);

    @AfterEach
    void stopThePool() {
        pool.shutdown();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 100})
    void eachTaskRunsOnceOnAnyNumberOfThreads(int threads) {
        AtomicIntegerArray runs = inPool(() -> Parallel.limitedTo(threads, () -> {
            AtomicIntegerArray counts = new AtomicIntegerArray(1000);
            Parallel.forEach(counts.length(), MUCH_WORK, () -> counts::incrementAndGet);
            return counts;
        }));
        for (int task = 0; task < runs.length(); task++) {
            assertEquals(1, runs.get(task));
        }
    }

    @Test
    void aLimitOfOneTouchesNoOtherThread() {
        assertEquals(Set.of(Thread.currentThread()), Parallel.limitedTo(1, () -> threadsOf(100, 1)));
        assertEquals(
                1, inPool(() -> Parallel.limitedTo(1, () -> threadsOf(100, 1))).size());
        assertEquals(1, pool.getPoolSize());
    }

    @Test
    void theCallersPoolDoesTheWork() {
        Set<Thread> threads = inPool(() -> threadsOf(THREADS, THREADS));
        assertEquals(THREADS, threads.size());
        for (Thread thread : threads) {
            assertSame(pool, ((ForkJoinWorkerThread) thread).getPool());
        }
    }

    @Test
    void smallWorkStaysOnOneThread() {
        assertEquals(1, inPool(() -> Parallel.threadsFor(100, 1000)));
    }

    @Test
    void anInnerLimitCannotRaiseAnOuterOne() {
        Supplier<Integer> count = () -> Parallel.threadsFor(100, MUCH_WORK);
        assertEquals(2, inPool(() -> Parallel.limitedTo(2, () -> Parallel.limitedTo(3, count))));
    }

    @Test
    void aLimitEndsWithItsCallEvenOnFailure() {
        int after = inPool(() -> {
            assertThrows(
                    ArithmeticException.class, () -> Parallel.limitedTo(1, () -> Math.negateExact(Long.MIN_VALUE)));
            return Parallel.threadsFor(100, MUCH_WORK);
        });
        assertEquals(THREADS, after);
    }

    @Test
    void theFailureOfTheLowestTaskReachesTheCaller() {
        CountDownLatch started = new CountDownLatch(THREADS);
        IllegalStateException failure = inPool(() -> assertThrows(
                IllegalStateException.class,
                () -> Parallel.forEach(100, MUCH_WORK, () -> task -> {
                    meet(started);
                    if (task > 0) {
                        throw new IllegalStateException("task " + task);
                    }
                })));
        assertEquals("task 1", failure.getMessage());
    }

    @Test
    void checkedExceptionOfAHelperReachesTheCaller() {
        CountDownLatch started = new CountDownLatch(2);
        inPool(() -> {
            Thread caller = Thread.currentThread();
            return assertThrows(
                    IOException.class,
                    () -> Parallel.forEach(2, MUCH_WORK, () -> task -> {
                        meet(started);
                        if (!Thread.currentThread().equals(caller)) {
                            throwUnchecked(new IOException());
                        }
                    }));
        });
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwUnchecked(Throwable exception) throws T {
        throw (T) exception;
    }

    @Test
    void anErrorInMakingAWorkerReachesTheCaller() {
        OutOfMemoryError error = new OutOfMemoryError("no scratch");
        OutOfMemoryError caught = inPool(() -> assertThrows(
                OutOfMemoryError.class,
                () -> Parallel.forEach(100, MUCH_WORK, () -> {
                    throw error;
                })));
        assertSame(error, caught);
    }

    /** shutdownNow() cancels the helper's task while it runs, which must not release the caller. */
    @Test
    void callerWaitsForARunningHelperAfterShutdownNow() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(2);
        CountDownLatch shutDown = new CountDownLatch(1);
        CountDownLatch returned = new CountDownLatch(1);
        AtomicBoolean returnedEarly = new AtomicBoolean();
        pool.execute(() -> {
            Thread caller = Thread.currentThread();
            try {
                Parallel.forEach(2, MUCH_WORK, () -> task -> {
                    meet(started);
                    waitUninterruptibly(shutDown, 30_000);
                    if (!Thread.currentThread().equals(caller)) {
                        returnedEarly.set(waitUninterruptibly(returned, 300));
                    }
                });
            } finally {
                returned.countDown();
            }
        });
        assertTrue(started.await(30, TimeUnit.SECONDS));
        // The tasks leave meet() before the interrupt that shutdownNow() sends, or fail, and either is a valid run.
        Thread.sleep(50);
        pool.shutdownNow();
        shutDown.countDown();
        assertTrue(pool.awaitTermination(30, TimeUnit.SECONDS));
        assertFalse(returnedEarly.get());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, THREADS})
    void interruptionStopsLongWorkAndKeepsTheFlag(int threads) {
        AtomicInteger runCount = new AtomicInteger();
        boolean flag = inPool(() -> Parallel.limitedTo(threads, () -> {
            Thread caller = Thread.currentThread();
            assertThrows(
                    CancellationException.class,
                    () -> Parallel.forEach(1000, MUCH_WORK, () -> task -> {
                        caller.interrupt();
                        runCount.incrementAndGet();
                    }));
            Parallel.forEach(1, 1000, () -> task -> runCount.addAndGet(1000));
            return Thread.interrupted();
        }));
        assertTrue(flag);
        assertTrue(runCount.get() > 1000 && runCount.get() <= 1000 + threads, runCount + " tasks");
    }

    private static boolean waitUninterruptibly(CountDownLatch latch, long timeoutMillis) {
        while (true) {
            try {
                return latch.await(timeoutMillis, TimeUnit.MILLISECONDS);
            } catch (InterruptedException expected) {
                // from shutdownNow()
            }
        }
    }

    /** Runs on a thread of the pool. Joining the task itself could run it on this one. */
    private <T> T inPool(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, pool).join();
    }

    /** The threads that run the tasks, of which none ends before {@code together} have started. */
    private static Set<Thread> threadsOf(int tasks, int together) {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        CountDownLatch started = new CountDownLatch(together);
        Parallel.forEach(tasks, MUCH_WORK, () -> task -> {
            threads.add(Thread.currentThread());
            meet(started);
        });
        return new HashSet<>(threads);
    }

    private static void meet(CountDownLatch latch) {
        latch.countDown();
        try {
            assertTrue(latch.await(30, TimeUnit.SECONDS), "the other threads never came");
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
