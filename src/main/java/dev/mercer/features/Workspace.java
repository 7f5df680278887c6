package dev.mercer.features;

import dev.mercer.linalg.buffer.ScratchStack;

/**
 * Scratch memory for single rows, owned by the caller and used by one thread at a time.
 *
 * <p>A call without one borrows scratch memory from a lock-free pool in the map or model, which allocates nothing once
 * warm either. A workspace spares the two atomic operations of that loan, and shares nothing with other threads.
 */
public final class Workspace {
    final ScratchStack scratch;

    Workspace(ScratchStack scratch) {
        this.scratch = scratch;
    }
}
