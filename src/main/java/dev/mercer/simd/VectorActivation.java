package dev.mercer.simd;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Decides when each {@link SimdRoutine} switches from its scalar to its vector implementation. Vector code is hundreds of
 * times slower until C2 has compiled it, so callers stay on scalar code while a probe gets the vector code compiled. The
 * two are bit-identical, so no result shows the switch.
 *
 * <pre>
 * SCALAR           → PROBING   the routine has done MIN_OPERATIONS of scalar work, or a warm-up uses it
 * PROBING          → STALLED   STALL_TIMEOUT_NANOS have passed; logged, and probed rarely from then on
 * PROBING, STALLED → VECTOR    a probe finds the routine compiled
 * PROBING, STALLED → UNLINKED  a probe throws a LinkageError; logged
 * </pre>
 *
 * <p>Probes run on a background thread. Where none may start, they run inside the calls that report work.
 */
@SuppressWarnings("EnumOrdinal") // an array lookup, since every SIMD call makes one
final class VectorActivation {
    /** Only {@code VECTOR} runs the vector implementation. */
    enum State {
        SCALAR,
        PROBING,
        STALLED,
        VECTOR,
        UNLINKED
    }

    /** Multiply-adds that show a routine to be in real use: a few milliseconds of scalar work. */
    static final long MIN_OPERATIONS = 40_000_000;

    /** Added for each call, so that a routine on short rows also reaches {@link #MIN_OPERATIONS}. */
    static final int CALL_OPERATIONS = 256;

    /** Without a background thread, the work between two readings of the clock. */
    static final long POLL_OPERATIONS = 1_000_000;

    /** From the first request to the first probe. A job that ends sooner would not amortize loading the Vector API. */
    static final long START_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    static final long MIN_PROBE_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    static final long STALL_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final boolean eager;
    private final LongSupplier clock;
    private final Predicate<SimdRoutine> probe;
    private final Predicate<Runnable> threadStarter;
    private final Consumer<String> log;
    private final Entry[] entries = new Entry[SimdRoutine.values().length];

    // Guarded by this. No probe runs under the lock, so a caller never waits for one.
    private final List<Entry> pending = new ArrayList<>();
    private boolean backgroundRunning;
    private boolean probeRunning;
    private boolean failureLogged;
    private boolean requested;
    private long firstProbeNanos;

    /**
     * @param eager whether a routine is enabled at its first call, once it links, without waiting for C2
     * @param clock the time in nanoseconds
     * @param probe advances a routine's compilation, and tells whether it is complete
     * @param threadStarter runs its argument on a new thread, or returns false
     * @param log receives at most one warning
     */
    VectorActivation(
            boolean eager,
            LongSupplier clock,
            Predicate<SimdRoutine> probe,
            Predicate<Runnable> threadStarter,
            Consumer<String> log) {
        this.eager = eager;
        this.clock = clock;
        this.probe = probe;
        this.threadStarter = threadStarter;
        this.log = log;
        for (SimdRoutine routine : SimdRoutine.values()) {
            entries[routine.ordinal()] = new Entry(routine, eager ? 1 : MIN_OPERATIONS);
        }
    }

    /** Reports a call of about this many multiply-adds, and tells whether it should run the vector implementation. */
    boolean selectVector(SimdRoutine routine, long operationCount) {
        Entry entry = entries[routine.ordinal()];
        return entry.state == State.VECTOR || countScalarWork(entry, operationCount);
    }

    /** Threads race on the countdown. Whichever writes a value ≤ 0 handles it, and at 0 nothing more is written. */
    private boolean countScalarWork(Entry entry, long operationCount) {
        long remaining = entry.countdown;
        if (remaining > 0 && (entry.countdown = remaining - operationCount - CALL_OPERATIONS) <= 0) {
            request(entry, START_DELAY_NANOS);
            return entry.state == State.VECTOR;
        }
        return false;
    }

    /** Runs the work, and starts probing every routine that it calls, however little. */
    void requestRoutinesOf(Runnable work) {
        long[] countdowns = new long[entries.length];
        for (int i = 0; i < entries.length; i++) {
            countdowns[i] = entries[i].countdown;
        }
        work.run();
        for (int i = 0; i < entries.length; i++) {
            if (entries[i].countdown != countdowns[i]) {
                request(entries[i], 0);
            }
        }
    }

    synchronized State getState(SimdRoutine routine) {
        return entries[routine.ordinal()].state;
    }

    /** Whether some routine is in this state. */
    synchronized boolean hasState(State state) {
        for (Entry entry : entries) {
            if (entry.state == state) {
                return true;
            }
        }
        return false;
    }

    /** Whether a routine is {@code PROBING}. Without a background thread, it first runs a probe that is due. */
    boolean pollProbes() {
        boolean callerProbes;
        synchronized (this) {
            callerProbes = !backgroundRunning;
        }
        if (callerProbes) {
            runDueProbe();
        }
        return hasState(State.PROBING);
    }

    private void request(Entry entry, long delayNanos) {
        if (eager) {
            runProbe(entry);
        } else if (!enqueue(entry, delayNanos)) {
            runDueProbe();
        }
    }

    /** Returns false if the callers must run the probes. */
    private synchronized boolean enqueue(Entry entry, long delayNanos) {
        if (entry.state == State.SCALAR) {
            long now = clock.getAsLong();
            if (!requested) {
                requested = true;
                firstProbeNanos = now + delayNanos;
            }
            entry.state = State.PROBING;
            entry.dueNanos = now + Math.max(0, firstProbeNanos - now);
            pending.add(entry);
            notifyAll();
        }
        if (!pending.contains(entry)) {
            return true;
        }
        backgroundRunning = backgroundRunning || threadStarter.test(this::runProbesUntilDone);
        entry.countdown = backgroundRunning ? 0 : POLL_OPERATIONS;
        return backgroundRunning;
    }

    private void runProbesUntilDone() {
        try {
            while (awaitDueProbe()) {
                runDueProbe();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            endBackgroundThread();
        }
    }

    /** Returns false when no routine is pending. */
    private synchronized boolean awaitDueProbe() throws InterruptedException {
        while (!pending.isEmpty()) {
            long waitNanos = findNextEntry().dueNanos - clock.getAsLong();
            if (waitNanos <= 0) {
                return true;
            }
            TimeUnit.NANOSECONDS.timedWait(this, waitNanos);
        }
        return false;
    }

    /** The next call of a routine that is still pending starts another thread. */
    private synchronized void endBackgroundThread() {
        backgroundRunning = false;
        for (Entry entry : pending) {
            entry.countdown = 1;
        }
    }

    private Entry findNextEntry() {
        Entry next = pending.get(0);
        for (int i = 1; i < pending.size(); i++) {
            if (pending.get(i).dueNanos - next.dueNanos < 0) {
                next = pending.get(i);
            }
        }
        return next;
    }

    private void runDueProbe() {
        Entry entry;
        synchronized (this) {
            if (probeRunning || pending.isEmpty()) {
                return;
            }
            entry = findNextEntry();
            if (entry.dueNanos - clock.getAsLong() > 0) {
                return;
            }
            probeRunning = true;
        }
        try {
            runProbe(entry);
        } finally {
            synchronized (this) {
                probeRunning = false;
            }
        }
    }

    private void runProbe(Entry entry) {
        try {
            if (probe.test(entry.routine) || eager) {
                finish(entry, State.VECTOR);
                return;
            }
            // The warning precedes the state that callers can see.
            if (entry.waitedNanos >= STALL_TIMEOUT_NANOS) {
                warnOnce("C2 has not compiled the vector routine " + entry.routine + " to vector instructions within "
                        + TimeUnit.NANOSECONDS.toSeconds(STALL_TIMEOUT_NANOS) + " s. Likely causes are an overloaded or"
                        + " restricted compiler (-XX:CompileCommand, a full code cache) and a JDK that lacks an"
                        + " instruction for this processor. The routine switches if it is compiled later");
            }
            reschedule(entry);
        } catch (LinkageError e) {
            warnOnce(describeLinkageError(e));
            finish(entry, State.UNLINKED);
        }
    }

    private synchronized void finish(Entry entry, State state) {
        entry.state = state;
        pending.remove(entry);
    }

    private synchronized void reschedule(Entry entry) {
        if (entry.waitedNanos >= STALL_TIMEOUT_NANOS) {
            entry.state = State.STALLED;
        }
        // The interval grows with the wait, so a routine that never compiles gets O(log t) probes in time t.
        long interval = Math.max(MIN_PROBE_INTERVAL_NANOS, entry.waitedNanos / (entry.state == State.STALLED ? 4 : 32));
        entry.waitedNanos += interval;
        entry.dueNanos = clock.getAsLong() + interval;
    }

    static String describeLinkageError(LinkageError error) {
        return "this JDK's Vector API is incompatible (" + error + "); use JDK 17, 21 or 25, or a later Mercer";
    }

    private void warnOnce(String message) {
        synchronized (this) {
            if (failureLogged) {
                return;
            }
            failureLogged = true;
        }
        log.accept(message);
    }

    /** A stale read of {@code state} only selects the scalar implementation once more, so it need not be volatile. */
    private static final class Entry {
        final SimdRoutine routine;
        State state = State.SCALAR;
        /** The operations until the next {@link #request}. */
        long countdown;

        /** The sum of the intervals between probes. Time in which nobody probes does not count towards a stall. */
        long waitedNanos;

        long dueNanos;

        Entry(SimdRoutine routine, long countdown) {
            this.routine = routine;
            this.countdown = countdown;
        }
    }
}
