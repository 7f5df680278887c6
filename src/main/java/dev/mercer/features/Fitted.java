package dev.mercer.features;

/**
 * A fitted map or model. Each exposes its components, and has a validating factory that rebuilds it from them.
 *
 * <p>This is not an extension point: a model file accepts only the library's own implementations.
 */
public interface Fitted {
    /** The number of columns in an input row. */
    int inputs();
}
