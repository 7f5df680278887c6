package dev.mercer.cli.output;

import dev.mercer.io.AtomicFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A file that a command writes: never one that it reads, and never left in part. */
public final class OutputFile {
    private OutputFile() {}

    /** Refuses, before any work is done, a file that cannot be written or is one of the inputs under any name. */
    public static void check(Path file, Path... inputs) {
        try {
            for (Path input : inputs) {
                if (Files.isRegularFile(file) && Files.exists(input) && Files.isSameFile(file, input)) {
                    throw new IOException("it is the input " + input + "; name another file");
                }
            }
            AtomicFile.checkWritable(file);
        } catch (IOException e) {
            throw Unchecked.failure(file.toString(), e);
        }
    }

    /** Writes UTF-8 text through {@link AtomicFile}. The temporary file is deleted on Ctrl-C too. */
    public static void write(Path file, Consumer<PrintWriter> content) {
        try {
            AtomicFile.write(
                    file,
                    stream -> print(content, stream, file),
                    temporary -> temporary.toFile().deleteOnExit());
        } catch (IOException e) {
            throw Unchecked.failure(file.toString(), e);
        }
    }

    /** Whether writing the file writes to standard output, which must then receive no other text. */
    public static boolean isStandardOutput(Path file) {
        try {
            return Files.isSameFile(file, Path.of("/dev/stdout")) && !Files.isSameFile(file, Path.of("/dev/null"));
        } catch (IOException absent) {
            // The file is new, or the system has no /dev/stdout.
            return false;
        }
    }

    private static void print(Consumer<PrintWriter> content, OutputStream stream, Path file) {
        PrintWriter writer = Unchecked.createWriter(stream, file.toString(), false);
        content.accept(writer);
        writer.flush();
    }
}
