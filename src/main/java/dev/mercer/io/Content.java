package dev.mercer.io;

import java.io.IOException;
import java.io.OutputStream;

/** The bytes of a file, produced on demand for {@link AtomicFile}. */
@FunctionalInterface
public interface Content {
    /** Writes all of them, and leaves the stream open. */
    void writeTo(OutputStream out) throws IOException;
}
