package dev.mercer.io;

import dev.mercer.features.Fitted;
import dev.mercer.kernel.KernelFunction;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Saves and loads anything that is {@link Fitted}, as a zip of {@code .npy} arrays and a properties manifest.
 *
 * <p>The file holds the fitted numbers themselves, and no code. On one machine a loaded model gives the bits of the one
 * saved, and the same model gives the same bytes. On every machine a read evaluates a few probe rows, and refuses a
 * model whose outputs differ from the stored ones by more than rounding can explain.
 *
 * <p>A file that is cut short, damaged, of a newer version, of another type, past {@link #MAX_BYTES} or too large for
 * the heap gets an {@link IOException} that names the cause. A model with a kernel from {@link
 * dev.mercer.kernel.Kernel#of} needs its {@code functions} again: each different one once, in the order in which they
 * first appear in the kernel's expression, block after block.
 *
 * <pre>{@code
 * RidgeModel model = Ridge.of(Nystrom.of(Kernel.gaussian(2), 200), 1e-3).fit(x, y);
 * ModelFile.write(model, Path.of("model.npz"));
 * RidgeModel loaded = ModelFile.read(Path.of("model.npz"), RidgeModel.class);
 * }</pre>
 */
public final class ModelFile {
    /** The newest version of the format. A file has version 1 unless it has a refined map or a newer input encoding. */
    public static final int VERSION = 2;

    /** 16 GiB: the most that a file may hold, packed or unpacked. */
    public static final long MAX_BYTES = 1L << 34;

    private static final String STREAM = "the model stream";

    private ModelFile() {}

    /**
     * All that a file holds.
     *
     * @param <T> the type that was asked for
     * @param fitted the map, model or statistics
     * @param schema the schema, if one was written
     */
    public record Contents<T extends Fitted>(T fitted, Optional<Schema> schema) {}

    /**
     * Saves an object atomically, and returns once the file is on the disk. A crash or a full disk leaves the old file
     * intact. {@link AtomicFile} describes permissions, links, devices and pipes.
     *
     * @param fitted a map, model or statistics object of this library
     * @param file the file to create or replace
     * @throws IOException if writing fails
     * @throws IllegalArgumentException if the object is not one of this library's or exceeds a limit of the format
     */
    public static void write(Fitted fitted, Path file) throws IOException {
        replace(file, pack(fitted, Optional.empty()));
    }

    /**
     * Saves an object and its schema atomically, and returns once the file is on the disk.
     *
     * @param fitted a map, model or statistics object of this library
     * @param schema a schema whose {@link Schema#width()} is the object's number of inputs
     * @param file the file to create or replace
     * @throws IOException if writing fails
     * @throws IllegalArgumentException if the object is not one of this library's or exceeds a limit of the format, or
     *     the schema does not match it
     */
    public static void write(Fitted fitted, Schema schema, Path file) throws IOException {
        replace(file, pack(fitted, Optional.of(schema)));
    }

    /**
     * Writes the model file of an object to a stream.
     *
     * @param fitted a map, model or statistics object of this library
     * @param out the stream, which is flushed and left open
     * @throws IOException if writing fails
     * @throws IllegalArgumentException if the object is not one of this library's or exceeds a limit of the format
     */
    public static void write(Fitted fitted, OutputStream out) throws IOException {
        ZipWriter.write(pack(fitted, Optional.empty()), out);
    }

    /**
     * Writes the model file of an object and its schema to a stream.
     *
     * @param fitted a map, model or statistics object of this library
     * @param schema a schema whose {@link Schema#width()} is the object's number of inputs
     * @param out the stream, which is flushed and left open
     * @throws IOException if writing fails
     * @throws IllegalArgumentException if the object is not one of this library's or exceeds a limit of the format, or
     *     the schema does not match it
     */
    public static void write(Fitted fitted, Schema schema, OutputStream out) throws IOException {
        ZipWriter.write(pack(fitted, Optional.of(schema)), out);
    }

    /**
     * Loads an object from a file.
     *
     * @param <T> the expected type
     * @param file the model file
     * @param type the object's class or a supertype, such as {@code Fitted.class}
     * @param functions the functions of the object's user-defined kernels, in order of first appearance
     * @return the object
     * @throws IOException if reading fails, or the content is invalid or of another type
     */
    public static <T extends Fitted> T read(Path file, Class<T> type, KernelFunction... functions) throws IOException {
        return readWithSchema(file, type, functions).fitted();
    }

    /**
     * Loads an object from a stream.
     *
     * @param <T> the expected type
     * @param in the stream, which is read to its end and left open
     * @param type the object's class or a supertype, such as {@code Fitted.class}
     * @param functions the functions of the object's user-defined kernels, in order of first appearance
     * @return the object
     * @throws IOException if reading fails, or the content is invalid or of another type
     */
    public static <T extends Fitted> T read(InputStream in, Class<T> type, KernelFunction... functions)
            throws IOException {
        return readWithSchema(in, type, functions).fitted();
    }

    /**
     * Loads an object from a file whose schema passes {@link Schema#checkInputs}.
     *
     * @param <T> the expected type
     * @param file the model file
     * @param type the object's class or a supertype, such as {@code Fitted.class}
     * @param expected the input names and categories, in the order in which the caller builds rows
     * @param functions the functions of the object's user-defined kernels, in order of first appearance
     * @return the object
     * @throws IOException if reading fails, or the content is invalid or of another type, or its schema is missing or
     *     differs
     */
    public static <T extends Fitted> T read(Path file, Class<T> type, Schema expected, KernelFunction... functions)
            throws IOException {
        return from(file, zip -> unpack(zip, type, Optional.of(expected), functions))
                .fitted();
    }

    /**
     * Loads an object from a stream whose schema passes {@link Schema#checkInputs}.
     *
     * @param <T> the expected type
     * @param in the stream, which is read to its end and left open
     * @param type the object's class or a supertype, such as {@code Fitted.class}
     * @param expected the input names and categories, in the order in which the caller builds rows
     * @param functions the functions of the object's user-defined kernels, in order of first appearance
     * @return the object
     * @throws IOException if reading fails, or the content is invalid or of another type, or its schema is missing or
     *     differs
     */
    public static <T extends Fitted> T read(InputStream in, Class<T> type, Schema expected, KernelFunction... functions)
            throws IOException {
        return from(in, STREAM, zip -> unpack(zip, type, Optional.of(expected), functions))
                .fitted();
    }

    /**
     * Loads an object and its schema from a file. They match even if the file is replaced concurrently.
     *
     * @param <T> the expected type
     * @param file the model file
     * @param type the object's class or a supertype, such as {@code Fitted.class}
     * @param functions the functions of the object's user-defined kernels, in order of first appearance
     * @return the object, and the schema if one was written
     * @throws IOException if reading fails, or the content is invalid or of another type
     */
    public static <T extends Fitted> Contents<T> readWithSchema(Path file, Class<T> type, KernelFunction... functions)
            throws IOException {
        return from(file, zip -> unpack(zip, type, Optional.empty(), functions));
    }

    /**
     * Loads an object and its schema from a stream.
     *
     * @param <T> the expected type
     * @param in the stream, which is read to its end and left open
     * @param type the object's class or a supertype, such as {@code Fitted.class}
     * @param functions the functions of the object's user-defined kernels, in order of first appearance
     * @return the object, and the schema if one was written
     * @throws IOException if reading fails, or the content is invalid or of another type
     */
    public static <T extends Fitted> Contents<T> readWithSchema(
            InputStream in, Class<T> type, KernelFunction... functions) throws IOException {
        return from(in, STREAM, zip -> unpack(zip, type, Optional.empty(), functions));
    }

    /**
     * Loads only the schema from a file. Nothing after the manifest is checked.
     *
     * @param file the model file
     * @return the schema, or empty if none was written
     * @throws IOException if reading fails or the manifest is invalid
     */
    public static Optional<Schema> readSchema(Path file) throws IOException {
        return from(file, zip -> SchemaFormat.read(zip.readManifest().root()));
    }

    /**
     * Loads only the schema from a stream. Nothing after the manifest is checked.
     *
     * @param in the stream, which is read in part and left open
     * @return the schema, or empty if none was written
     * @throws IOException if reading fails or the manifest is invalid
     */
    public static Optional<Schema> readSchema(InputStream in) throws IOException {
        return from(in, STREAM, zip -> SchemaFormat.read(zip.readManifest().root()));
    }

    private static Archive pack(Fitted fitted, Optional<Schema> schema) {
        Archive archive = Archive.toWrite();
        Section root = archive.root();
        schema.ifPresent(given -> SchemaFormat.write(root, given.checkSuits(fitted)));
        FittedFormat.write(root, fitted);
        ProbeRowCheck.write(root, fitted);
        return archive;
    }

    private static <T extends Fitted> Contents<T> unpack(
            ZipReader zip, Class<T> type, Optional<Schema> expected, KernelFunction[] functions) throws IOException {
        Archive archive = zip.readManifest();
        Section root = archive.root();
        FittedFormat.checkType(root, type);
        Optional<Schema> schema = SchemaFormat.read(root);
        if (expected.isPresent()) {
            schema.orElseThrow(() -> new IllegalArgumentException(
                            "it has no schema, so the names of its inputs cannot be checked; write it with one"))
                    .checkInputs(expected.get());
        }
        archive.supply(List.of(functions));
        zip.readRest();
        T fitted = FittedFormat.read(root, type);
        schema.ifPresent(stored -> stored.checkSuits(fitted));
        ProbeRowCheck.verify(root, fitted);
        return new Contents<>(fitted, schema);
    }

    private static void replace(Path file, Archive archive) throws IOException {
        AtomicFile.write(file, out -> ZipWriter.write(archive, out), temporary -> {});
    }

    private interface Reading<R> {
        R from(ZipReader zip) throws IOException;
    }

    private static <R> R from(Path file, Reading<R> reading) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("cannot load " + file + ": it is a directory");
        }
        if (Files.size(file) > MAX_BYTES) {
            throw new IOException("cannot load " + file + ": " + Archive.PAST_LIMIT);
        }
        try (InputStream in = Files.newInputStream(file)) {
            return from(in, file.toString(), reading);
        }
    }

    /** The format's checks and the validating factories throw alike, and here it is the file that is at fault. */
    private static <R> R from(InputStream in, String name, Reading<R> reading) throws IOException {
        try (ZipReader zip = new ZipReader(in)) {
            return reading.from(zip);
        } catch (IllegalArgumentException e) {
            throw new IOException("cannot load " + name + ": " + e.getMessage(), e);
        }
    }
}
