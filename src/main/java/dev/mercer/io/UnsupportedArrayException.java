package dev.mercer.io;

/** A NumPy array that no model can use. It invalidates the file only if the model needs an array of that name. */
final class UnsupportedArrayException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    UnsupportedArrayException(String message) {
        super(message);
    }
}
