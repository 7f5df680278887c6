package dev.mercer.io;

import dev.mercer.kernel.KernelFunction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * A model file in memory: its manifest and named arrays. The limits on size are here, and apply alike to reading and
 * writing, so that nothing is written that could not be read. Each refusal is an {@link IllegalArgumentException}.
 */
final class Archive {
    static final String MANIFEST = "manifest.properties";
    static final String PAST_LIMIT = "it is past the limit of 16 GiB for a model file";

    private static final String FORMAT = "mercer-model";
    private static final int MAX_ARRAYS = 1 << 15;
    private static final int MAX_MANIFEST_BYTES = 1 << 24;

    final Properties manifest = new Properties();
    final Map<String, NpyArray> arrays = new LinkedHashMap<>();
    /** The arrays that were skipped, each with the reason why a model cannot use it. */
    final Map<String, String> unsupportedArrays = new LinkedHashMap<>();
    /** The users' kernel functions, which the file knows only by their positions here. */
    final List<KernelFunction> functions = new ArrayList<>();

    private final long heap;
    private long bytes;
    private long memory;

    private Archive(long heap) {
        this.heap = heap;
    }

    static Archive toWrite() {
        Archive archive = new Archive(Long.MAX_VALUE);
        archive.root().put("format", FORMAT);
        archive.root().put("version", 1);
        return archive;
    }

    static Archive toRead() {
        return new Archive(Runtime.getRuntime().maxMemory());
    }

    Section root() {
        return new Section(this, "", 0);
    }

    int getVersion() {
        return root().count("version");
    }

    /** Raises the version of a file that is being written, for a part that older readers do not know. */
    void raiseVersion(int version) {
        root().put("version", Math.max(version, getVersion()));
    }

    /** Counts an array that is about to be added. While it loads, the file's copy and the model's exist together. */
    void admit(String name, long values) {
        checkNewArray(name);
        countBytes(name, Double.BYTES * values);
        reserve("the array " + name, 3.0 * Double.BYTES * values);
    }

    /** Records an array that was skipped. It counts toward the limits of the file, but its values use no heap. */
    void addUnsupported(String name, long byteCount, String reason) {
        checkNewArray(name);
        countBytes(name, byteCount);
        unsupportedArrays.put(name, reason);
    }

    private void checkNewArray(String name) {
        if (arrays.containsKey(name) || unsupportedArrays.containsKey(name)) {
            throw new IllegalArgumentException("it holds the array " + name + " twice");
        }
        if (arrays.size() + unsupportedArrays.size() == MAX_ARRAYS) {
            throw new IllegalArgumentException("it is past the limit of " + MAX_ARRAYS + " arrays for a model file");
        }
    }

    private void countBytes(String name, long byteCount) {
        bytes += byteCount;
        if (bytes > ModelFile.MAX_BYTES) {
            throw new IllegalArgumentException("with the array " + name + " " + PAST_LIMIT);
        }
    }

    /** Counts a manifest of this size. Parsed, a short line takes many times its length. */
    void admitManifest(long length) {
        if (length > MAX_MANIFEST_BYTES) {
            throw new IllegalArgumentException("its manifest is past the limit of 16 MiB; shorten the schema");
        }
        checkHeap("its manifest", memory + 16.0 * length);
    }

    /** Refuses memory that the heap cannot give, before it is asked for. */
    void reserve(String what, double size) {
        checkHeap(what, memory + size);
        memory += (long) size;
    }

    void supply(List<KernelFunction> given) {
        int needed = root().has("functions") ? root().count("functions") : 0;
        if (given.size() < needed) {
            throw new IllegalArgumentException("its kernel calls " + needed + " of the user's own functions, but "
                    + given.size() + " came with the call; pass each to read");
        }
        functions.addAll(given);
    }

    /** The manifest in ASCII, sorted and without the date, so that the same model gives the same bytes. */
    byte[] storeManifest() throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        manifest.store(stored, null);
        admitManifest(stored.size());
        return stored.toString(StandardCharsets.ISO_8859_1)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .collect(Collectors.joining("\n", "", "\n"))
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    void loadManifest(byte[] text) throws IOException {
        if (!manifest.isEmpty()) {
            throw new IllegalArgumentException("it holds two manifests");
        }
        manifest.load(new ByteArrayInputStream(text));
        if (!FORMAT.equals(manifest.getProperty("format"))) {
            throw new IllegalArgumentException("it is not a model file: its manifest lacks format=" + FORMAT);
        }
        int version = getVersion();
        if (version < 1 || version > ModelFile.VERSION) {
            throw new IllegalArgumentException(
                    "it has format version " + version + ", but this library reads versions 1 to " + ModelFile.VERSION
                            + (version > ModelFile.VERSION ? "; use a newer Mercer" : ""));
        }
    }

    private void checkHeap(String what, double needed) {
        if (needed > heap) {
            throw new IllegalArgumentException("with " + what + " it needs " + ((long) needed >> 20)
                    + " MiB to load, but the heap is " + (heap >> 20) + " MiB; if that size is right, raise -Xmx");
        }
    }
}
