package dev.mercer.internal;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Runs numbered tasks on the calling thread and on the {@link ForkJoinPool} that it belongs to, or else the common one.
 * Callers cut a sum by its shape and never by the thread count, so results keep the same bits on any number.
 */
public final class Parallel {
    /** What moving one value through memory costs, in operations of a product. */
    public static final double FLOPS_PER_ACCESS = 50;

    /** Less work than this, some 100 µs, does not amortize waking another thread. */
    private static final double FLOPS_PER_THREAD = 8e6;

    /**
     * A thread that waits for another spins this long before it parks. That makes a ridge fit of 10,000 × 16 → 1,024 on two
     * threads 1.2 times as fast.
     */
    private static final long SPIN_NANOS = 200_000;

    /** Counts the parallel steps. One often follows another at once, and a helper that has finished looks out for it. */
    private static final AtomicInteger STEPS = new AtomicInteger();

    private static final int PROCESS_LIMIT = processLimit(System.getProperty("mercer.threads"));
    private static final ThreadLocal<Integer> CALL_LIMIT = new ThreadLocal<>();
    private static final ThreadLocal<Boolean> UNINTERRUPTIBLE = new ThreadLocal<>();

    private Parallel() {}

    /** Runs the work with at most this many threads in each parallel step that it starts. */
    public static <T> T limitedTo(int threads, Supplier<T> work) {
        Integer outer = CALL_LIMIT.get();
        CALL_LIMIT.set(outer == null ? threads : Math.min(outer, threads));
        try {
            return work.get();
        } finally {
            if (outer == null) {
                CALL_LIMIT.remove();
            } else {
                CALL_LIMIT.set(outer);
            }
        }
    }

    /** How many threads {@link #forEach} would use for work of this size. */
    public static int threadsFor(int tasks, double flops) {
        int wanted = (int) Math.min(Math.min(tasks, PROCESS_LIMIT), flops / FLOPS_PER_THREAD);
        if (wanted < 2) {
            return 1;
        }
        Integer callLimit = CALL_LIMIT.get();
        if (callLimit != null && callLimit == 1) {
            return 1;
        }
        ForkJoinPool pool = ForkJoinTask.getPool();
        int available = pool != null && !pool.equals(ForkJoinPool.commonPool())
                ? pool.getParallelism()
                : Math.min(
                        ForkJoinPool.getCommonPoolParallelism() + 1,
                        Runtime.getRuntime().availableProcessors());
        return Math.min(Math.min(wanted, available), callLimit == null ? wanted : callLimit);
    }

    /**
     * Runs tasks 0 to {@code tasks − 1}, and returns or throws only when none is running. If some fail, the failure of the
     * lowest is thrown, as in a serial run.
     *
     * @param flops the work of all tasks together, roughly
     * @param workers makes one worker for each thread, which may own scratch memory
     * @throws CancellationException if the calling thread is interrupted, unless the work is too short to wait for
     */
    public static void forEach(int tasks, double flops, Supplier<IntConsumer> workers) {
        int threads = threadsFor(tasks, flops);
        if (threads == 1) {
            IntConsumer worker = workers.get();
            for (int task = 0; task < tasks; task++) {
                if (flops >= FLOPS_PER_THREAD) {
                    checkInterrupted();
                }
                worker.accept(task);
            }
            return;
        }
        Job job = new Job(tasks, workers);
        Helper[] helpers = new Helper[threads - 1];
        Arrays.setAll(helpers, i -> new Helper(job));
        try {
            for (Helper helper : helpers) {
                ForkJoinTask<Void> unused = helper.fork();
            }
            STEPS.incrementAndGet();
            job.work();
        } finally {
            for (int i = helpers.length - 1; i >= 0; i--) {
                helpers[i].dismissOrAwait();
            }
        }
        job.rethrow();
    }

    /** Throws a {@link CancellationException} if this thread is interrupted, and leaves its flag set. */
    public static void checkInterrupted() {
        if (Thread.currentThread().isInterrupted() && UNINTERRUPTIBLE.get() == null) {
            throw createCancellation();
        }
    }

    /** Runs an update that must not stop half-way. An interrupt stays pending until it has ended. */
    public static void runUninterruptibly(Runnable update) {
        Boolean outer = UNINTERRUPTIBLE.get();
        UNINTERRUPTIBLE.set(true);
        try {
            update.run();
        } finally {
            if (outer == null) {
                UNINTERRUPTIBLE.remove();
            }
        }
    }

    private static CancellationException createCancellation() {
        return new CancellationException("the calling thread was interrupted");
    }

    private static void spinUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean() && System.nanoTime() - start < SPIN_NANOS) {
            Thread.onSpinWait();
        }
    }

    private static int processLimit(String setting) {
        if (setting == null) {
            return Integer.MAX_VALUE;
        }
        if (!setting.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalStateException("-Dmercer.threads is '" + setting + "'; give a whole number, 1 or more");
        }
        return Integer.parseInt(setting);
    }

    /** The tasks that are left, and the earliest failure. */
    private static final class Job {
        private final AtomicInteger next = new AtomicInteger();
        private final Thread caller = Thread.currentThread();
        private final boolean interruptible = UNINTERRUPTIBLE.get() == null;
        private final int tasks;
        private final Supplier<IntConsumer> workers;
        private Throwable failure;
        private int failedTask = Integer.MAX_VALUE;

        Job(int tasks, Supplier<IntConsumer> workers) {
            this.tasks = tasks;
            this.workers = workers;
        }

        /** The threads are all busy with this job, so steps nested in it stay on their own. */
        void work() {
            limitedTo(1, () -> {
                int task = -1;
                try {
                    IntConsumer worker = workers.get();
                    while ((task = next.getAndIncrement()) < tasks) {
                        if (interruptible && caller.isInterrupted()) {
                            throw createCancellation();
                        }
                        worker.accept(task);
                    }
                } catch (Throwable e) { // A Scala or Kotlin kernel function can throw a checked exception.
                    fail(task, e);
                }
                return null;
            });
        }

        private synchronized void fail(int task, Throwable e) {
            next.set(tasks);
            if (task < failedTask) {
                failedTask = task;
                failure = e;
            }
        }

        @SuppressWarnings("unchecked") // erasure lets a checked exception pass, as in a serial run
        synchronized <T extends Throwable> void rethrow() throws T {
            if (failure != null) {
                throw (T) failure;
            }
        }
    }

    @SuppressWarnings("serial") // never serialized
    private static final class Helper extends RecursiveAction {
        private final Job job;
        private final AtomicBoolean claimed = new AtomicBoolean();
        /** Not the task's own status: {@code shutdownNow()} marks a task as done while it still runs. */
        private final Semaphore finished = new Semaphore(0);

        Helper(Job job) {
            this.job = job;
        }

        @Override
        protected void compute() {
            if (claim()) {
                int step;
                try {
                    job.work();
                } finally {
                    step = STEPS.get();
                    finished.release();
                }
                spinUntil(() -> STEPS.get() != step);
            }
        }

        /** A helper that a busy pool never started is not waited for. */
        void dismissOrAwait() {
            if (claim()) {
                tryUnfork();
            } else {
                spinUntil(() -> finished.availablePermits() > 0);
                finished.acquireUninterruptibly();
            }
        }

        private boolean claim() {
            return claimed.compareAndSet(false, true);
        }
    }
}
