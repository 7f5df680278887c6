package dev.mercer.simd;

import static dev.mercer.simd.SimdRoutine.COS;
import static dev.mercer.simd.SimdRoutine.DOT;
import static dev.mercer.simd.SimdRoutine.TILE;
import static dev.mercer.simd.VectorActivation.MIN_OPERATIONS;
import static dev.mercer.simd.VectorActivation.POLL_OPERATIONS;
import static dev.mercer.simd.VectorActivation.STALL_TIMEOUT_NANOS;
import static dev.mercer.simd.VectorActivation.START_DELAY_NANOS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.simd.VectorActivation.State;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The policy under a fake clock, probe, thread starter and log. */
class VectorActivationTest {
    private static final long MILLISECOND = 1_000_000;

    /** System.nanoTime may wrap around. */
    private long now = Long.MAX_VALUE - MILLISECOND;

    private final Set<SimdRoutine> compiled = EnumSet.noneOf(SimdRoutine.class);
    private final Set<SimdRoutine> unlinkable = EnumSet.noneOf(SimdRoutine.class);
    private final List<SimdRoutine> probed = new ArrayList<>();
    private final List<Runnable> threads = new ArrayList<>();
    private final List<String> log = new ArrayList<>();

    @Test
    void littleWorkStartsNothing() {
        VectorActivation activation = create(false, true);
        compiled.add(TILE);
        assertFalse(activation.selectVector(TILE, MIN_OPERATIONS / 2));
        assertEquals(State.SCALAR, activation.getState(TILE));
        assertEquals(List.of(), threads);
    }

    @Test
    void callerStaysScalarUntilTheProbeSucceeds() {
        VectorActivation activation = create(false, false);
        assertFalse(activation.selectVector(TILE, MIN_OPERATIONS));
        assertEquals(State.PROBING, activation.getState(TILE));
        assertFalse(reportWorkAfter(activation, TILE, START_DELAY_NANOS - 1));
        assertEquals(List.of(), probed);
        for (int i = 1; i <= 10; i++) {
            assertFalse(reportWorkAfter(activation, TILE, 10 * MILLISECOND));
            assertEquals(i, probed.size());
        }
        compiled.add(TILE);
        assertTrue(reportWorkAfter(activation, TILE, 10 * MILLISECOND));
        assertTrue(reportWorkAfter(activation, TILE, 10 * MILLISECOND));
        assertEquals(11, probed.size());
        assertEquals(List.of(), log);
    }

    @Test
    void noAmountOfWorkEnablesAnUncompiledRoutine() {
        VectorActivation activation = create(false, false);
        compiled.add(TILE);
        for (int i = 0; i < 100; i++) {
            now += 10 * MILLISECOND;
            activation.selectVector(TILE, 1L << 50);
            assertFalse(activation.selectVector(COS, 1L << 50));
        }
        assertEquals(State.VECTOR, activation.getState(TILE));
        assertEquals(State.SCALAR, activation.getState(DOT));
    }

    @Test
    void oneBackgroundThreadRunsAllProbesAndEnds() {
        VectorActivation activation = create(false, true);
        compiled.addAll(Set.of(TILE, COS, DOT));
        activation.selectVector(TILE, MIN_OPERATIONS);
        activation.selectVector(COS, MIN_OPERATIONS);
        assertFalse(reportWorkAfter(activation, TILE, START_DELAY_NANOS));
        assertEquals(List.of(), probed, "a caller must not probe");
        assertEquals(1, threads.size());
        threads.get(0).run();
        assertEquals(List.of(TILE, COS), probed);
        assertTrue(activation.selectVector(COS, 1));

        activation.selectVector(DOT, MIN_OPERATIONS);
        assertEquals(2, threads.size());
    }

    @Test
    void interruptedBackgroundThreadIsReplaced() {
        VectorActivation activation = create(false, true);
        compiled.add(TILE);
        activation.selectVector(TILE, MIN_OPERATIONS);
        Thread.currentThread().interrupt();
        threads.get(0).run();
        assertTrue(Thread.interrupted());
        assertFalse(reportWorkAfter(activation, TILE, START_DELAY_NANOS));
        threads.get(1).run();
        assertEquals(State.VECTOR, activation.getState(TILE));
    }

    @Test
    void backgroundThreadThatDiesIsReplaced() {
        VectorActivation activation =
                new VectorActivation(false, () -> now, routine -> probed.remove(0) == routine, threads::add, log::add);
        activation.selectVector(TILE, MIN_OPERATIONS);
        now += START_DELAY_NANOS;
        assertThrows(IndexOutOfBoundsException.class, threads.get(0)::run);
        probed.add(TILE);
        activation.selectVector(TILE, 1);
        threads.get(1).run();
        assertEquals(State.VECTOR, activation.getState(TILE));
    }

    @Test
    void idleTimeIsNoStallAndPollingFinishesAnUnusedRoutine() {
        VectorActivation activation = create(false, false);
        activation.selectVector(TILE, MIN_OPERATIONS);
        now += 100 * STALL_TIMEOUT_NANOS;
        assertTrue(activation.pollProbes());
        compiled.add(TILE);
        now += MILLISECOND;
        assertFalse(activation.pollProbes());
        assertEquals(List.of(), log);
    }

    @Test
    void routineThatNeverCompilesStaysScalarAndIsLoggedOnce() {
        VectorActivation activation = create(false, false);
        activation.selectVector(TILE, MIN_OPERATIONS);
        activation.selectVector(COS, MIN_OPERATIONS);
        for (long elapsed = 0; elapsed < 2 * STALL_TIMEOUT_NANOS; elapsed += MILLISECOND) {
            assertFalse(reportWorkAfter(activation, TILE, MILLISECOND));
        }
        assertEquals(State.STALLED, activation.getState(TILE));
        assertEquals(State.STALLED, activation.getState(COS));
        assertEquals(1, log.size());
        assertTrue(log.get(0).contains("-XX:CompileCommand"), log.get(0));

        // The wait grows by a quarter between probes: ⌈log 100 / log 1.25⌉ = 21 for each routine.
        probed.clear();
        for (int second = 10; second < 1000; second++) {
            assertFalse(reportWorkAfter(activation, TILE, 1000 * MILLISECOND));
        }
        assertTrue(probed.size() <= 2 * 21, probed.size() + " probes");

        compiled.addAll(Set.of(TILE, COS));
        reportWorkAfter(activation, TILE, 1_000_000 * MILLISECOND);
        assertTrue(reportWorkAfter(activation, TILE, 0));
    }

    @Test
    void linkageErrorFallsBackToScalarInBothModes() {
        unlinkable.add(TILE);
        for (boolean eager : new boolean[] {false, true}) {
            log.clear();
            probed.clear();
            VectorActivation activation = create(eager, false);
            assertFalse(activation.selectVector(TILE, MIN_OPERATIONS));
            for (int i = 0; i < 3; i++) {
                assertFalse(reportWorkAfter(activation, TILE, START_DELAY_NANOS));
            }
            assertEquals(State.UNLINKED, activation.getState(TILE));
            assertEquals(List.of(TILE), probed);
            assertEquals(1, log.size());
            assertTrue(log.get(0).contains("NoSuchMethodError: fromArray"), log.get(0));
        }
    }

    @Test
    void eagerModeEnablesTheFirstCall() {
        VectorActivation activation = create(true, true);
        assertTrue(activation.selectVector(TILE, 0));
        assertEquals(List.of(), threads);
    }

    @Test
    void warmUpRequestsOnlyTheRoutinesThatItCalls() {
        VectorActivation activation = create(false, false);
        activation.selectVector(TILE, 1);
        activation.requestRoutinesOf(() -> activation.selectVector(DOT, 1));
        assertEquals(List.of(DOT), probed);
        assertEquals(State.PROBING, activation.getState(DOT));
        assertEquals(State.SCALAR, activation.getState(TILE));
    }

    private boolean reportWorkAfter(VectorActivation activation, SimdRoutine routine, long nanos) {
        now += nanos;
        return activation.selectVector(routine, POLL_OPERATIONS);
    }

    private VectorActivation create(boolean eager, boolean threadsAllowed) {
        return new VectorActivation(
                eager, () -> now, this::probe, task -> threadsAllowed && threads.add(task), log::add);
    }

    private boolean probe(SimdRoutine routine) {
        probed.add(routine);
        if (unlinkable.contains(routine)) {
            throw new NoSuchMethodError("fromArray");
        }
        return compiled.contains(routine);
    }
}
