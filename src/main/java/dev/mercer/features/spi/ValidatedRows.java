package dev.mercer.features.spi;

import dev.mercer.linalg.Matrix;
import java.util.function.Supplier;

/**
 * Lets a model pass rows that it has validated through the public {@code FeatureSpec.fit}, which any class may implement
 * or wrap, without their being scanned for non-finite values again.
 */
public final class ValidatedRows {
    private static final ThreadLocal<Matrix> CURRENT = new ThreadLocal<>();

    private ValidatedRows() {}

    /** Runs {@code fit} with x, which the caller has found finite, marked as validated on this thread. */
    public static <T> T runWith(Matrix x, Supplier<T> fit) {
        CURRENT.set(x);
        try {
            return fit.get();
        } finally {
            CURRENT.remove();
        }
    }

    /** Returns whether this very object is marked as validated on this thread. */
    @SuppressWarnings("ReferenceEquality") // comparing contents would cost as much as the scan
    public static boolean contains(Matrix x) {
        return CURRENT.get() == x;
    }
}
