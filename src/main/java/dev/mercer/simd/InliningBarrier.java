package dev.mercer.simd;

/**
 * Keeps C2 from inlining a subclass's methods beyond their direct caller. It is never thrown.
 *
 * <p>Inlined into a large method, a vector routine can exhaust C2's inlining budget, and then boxes its vectors
 * permanently. A scalar routine multiplies its caller's compilation time, and a switch to vector code discards that caller.
 * Java has no public way to forbid inlining, but HotSpot's {@code InlineTree::should_not_inline} rejects the methods of a
 * Throwable below the first level, unless the method being compiled belongs to a Throwable too. That holds on JDK 17, 21
 * and 25, where {@code -XX:+UnlockDiagnosticVMOptions -XX:+PrintInlining} prints "exception method" for such a call.
 */
@SuppressWarnings("serial")
abstract class InliningBarrier extends Throwable {
    InliningBarrier() {
        super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    }
}
