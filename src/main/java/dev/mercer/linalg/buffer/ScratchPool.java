package dev.mercer.linalg.buffer;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Lends scratch memory to one thread at a time, without a lock or a ThreadLocal. Borrowing swaps a slot with null, so
 * no two threads can hold the same scratch, and no thread ever waits: with all slots empty it makes a new one.
 */
public final class ScratchPool {
    /** A power of two, with room for threads that are descheduled while they hold a scratch. */
    public static final int SLOTS =
            Integer.highestOneBit(Math.max(16, 4 * Runtime.getRuntime().availableProcessors() - 1));

    /** One slot to a cache line, so that threads on different slots do not slow each other. */
    private static final int SPACING = 16;

    /** For all products and batches: a few megabytes a thread, which would cost a small job more than its arithmetic. */
    public static final ScratchPool FOR_BLOCKS = new ScratchPool();

    private final AtomicReferenceArray<ScratchStack> slots = new AtomicReferenceArray<>(SLOTS * SPACING);

    public ScratchStack borrow() {
        int home = getPreferredSlot();
        for (int i = 0; i < SLOTS; i++) {
            int slot = slot(home + i);
            ScratchStack scratch = slots.get(slot);
            if (scratch != null && slots.compareAndSet(slot, scratch, null)) {
                return scratch;
            }
        }
        return new ScratchStack();
    }

    public void release(ScratchStack scratch) {
        scratch.clear();
        int home = getPreferredSlot();
        for (int i = 0; i < SLOTS; i++) {
            int slot = slot(home + i);
            if (slots.get(slot) == null && slots.compareAndSet(slot, null, scratch)) {
                return;
            }
        }
    }

    /** Where this thread looks first, so that it tends to get back the memory that is in its own cache. */
    private static int getPreferredSlot() {
        return System.identityHashCode(Thread.currentThread());
    }

    private static int slot(int position) {
        return (position & (SLOTS - 1)) * SPACING;
    }
}
