package dev.mercer.linalg.buffer;

import java.util.Arrays;

/** A stack of temporary blocks for one thread. Their memory is kept, so work that repeats allocates only once. */
public final class ScratchStack {
    private MatrixView[] stack = new MatrixView[0];
    private int depth;
    private int[] indices = new int[0];

    // begin float64
    /** The float32 blocks of the same thread. */
    public final FloatScratchStack floats = new FloatScratchStack();
    // end float64

    /** An empty stack. */
    public ScratchStack() {}

    /** A block with arbitrary contents, valid until the matching {@link #pop}. */
    public MatrixView push(int rows, int columns) {
        if (depth == stack.length) {
            stack = Arrays.copyOf(stack, depth + 1);
            stack[depth] = MatrixView.zeros(0, 0);
        }
        MatrixView block = stack[depth++];
        block.reshape(rows, columns);
        return block;
    }

    /**
     * Grows the stack by {@code extraDepth} blocks, and every block to the size of the largest and to at least {@code
     * minSize} values. The work that it has seen then allocates nothing, even if it starts that much deeper.
     */
    public void reserve(int extraDepth, int minSize) {
        int size = Arrays.stream(stack).mapToInt(block -> block.array().length).reduce(minSize, Math::max);
        clear();
        for (int remaining = stack.length + extraDepth; remaining > 0; remaining--) {
            push(1, size);
        }
        clear();
    }

    /** An array of at least this length, with arbitrary contents, valid until the next call. */
    public int[] getIndices(int minLength) {
        if (indices.length < minLength) {
            indices = new int[minLength];
        }
        return indices;
    }

    /** Gives back the block that was pushed last. */
    public void pop() {
        depth--;
    }

    /** Gives back all blocks, including any that an exception left behind. */
    public void clear() {
        depth = 0;
        // begin float64
        floats.clear();
        // end float64
    }
}
