package dev.mercer.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import org.apache.commons.io.output.ProxyOutputStream;

/** A stream whose failures are unchecked, so that they pass through a {@link java.io.PrintWriter} and end the command. */
public final class Unchecked extends ProxyOutputStream {
    private static final int BUFFER_BYTES = 1 << 16;

    private final String name;

    /** The name is what a message calls the stream. */
    public Unchecked(OutputStream stream, String name) {
        super(stream);
        this.name = name;
    }

    /** Creates a writer of UTF-8 text whose failures are unchecked. It writes to the stream in large blocks. */
    public static PrintWriter createWriter(OutputStream stream, String name, boolean flushesLines) {
        return new PrintWriter(
                new BufferedOutputStream(new Unchecked(stream, name), BUFFER_BYTES), flushesLines, UTF_8);
    }

    /** The failure to write something, with a message for the user. */
    public static UncheckedIOException failure(String name, IOException e) {
        return new UncheckedIOException("cannot write " + name + ": " + reason(e), e);
    }

    /** What went wrong, without the file's name. */
    public static String reason(IOException e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        return e instanceof FileSystemException fault
                ? Objects.requireNonNullElse(fault.getReason(), "there is no such file")
                : e.getMessage();
    }

    /**
     * Whether the reader went away, as {@code head} does. Java tells that only in the system's own language, so the words
     * are learnt by breaking a pipe.
     */
    public static boolean isClosedPipe(Exception failure) {
        if (!(failure instanceof UncheckedIOException unchecked)) {
            return false;
        }
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), unchecked.getCause().getMessage());
        }
    }

    @Override
    protected void handleIOException(IOException e) {
        throw failure(name, e);
    }
}
