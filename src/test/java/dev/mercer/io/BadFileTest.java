package dev.mercer.io;

import static dev.mercer.io.Examples.bytes;
import static dev.mercer.io.Examples.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.Fork;
import dev.mercer.features.FeatureMap;
import dev.mercer.features.Fitted;
import dev.mercer.features.IdentityMap;
import dev.mercer.features.Nystrom;
import dev.mercer.features.RowNormalizedMap;
import dev.mercer.internal.RandomStream;
import dev.mercer.kernel.Kernel;
import dev.mercer.linalg.Matrix;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class BadFileTest {
    private static final Map<String, Fitted> ALL = Examples.all();
    private static final int MUTATIONS = Integer.getInteger("mutations", 2000);

    @TempDir
    Path directory;

    @Test
    void eachFaultIsNamed() throws IOException {
        byte[] file = bytes(ALL.get("ridge"));
        refused("not a model file", new byte[0]);
        refused("not a model file", "size,cost\n1,2\n".repeat(9).getBytes(ISO_8859_1));
        refused(
                "lacks format=mercer-model",
                new Editor(file).set("format", "other").bytes());
        refused("version 3, but this library reads versions 1 to 2; use a newer", edited("version", "3"));
        refused("version 0, but this library reads versions 1 to 2", edited("version", "0"));
        refused("holds a 'Forest', which this library does not know", edited("type", "Forest"));
        refused("map. holds a RidgeModel, not a FeatureMap", edited("map.type", "RidgeModel"));
        refused("a node PERIODIC", edited("map.kernel", "PERIODIC:1:0"));
        refused("not one expression", edited("map.kernel", "GAUSSIAN:1:0 SUM:0:2"));
        refused("intercept is '1,5', which is not a number", edited("intercept", "1,5"));
        refused("the intercept is NaN", edited("intercept", "NaN"));
        refused("must be a vector", new Editor(file).set("weights", Examples.X).bytes());
        refused("holds only", new Editor(file).deflatedWith(Map.of("notes.txt", out -> out.write(1))));
        refused("cut short in the entry map.", Arrays.copyOf(file, file.length / 3));
        refused("cut short", Arrays.copyOf(file, file.length - 1));
        refused(
                "it holds a RidgeModel, not a FeatureMap",
                () -> ModelFile.read(new ByteArrayInputStream(file), FeatureMap.class));
        refused("is a directory", () -> ModelFile.read(directory, Fitted.class));
        file[new String(file, ISO_8859_1).indexOf("\u0093NUMPY") + 130] ^= 1;
        refused("damaged in the entry map.kernel.parameters.npy: invalid entry CRC", file);
    }

    @Test
    void unsupportedArrayIsRejectedOnlyIfRequiredOrOversized() throws IOException {
        Content floats = out -> {
            out.write(new NpyHeader("<f4", false, List.of(2)).bytes());
            out.write(new byte[8]);
        };
        assertArrayEquals(ridge().bytes(), bytes(read(ridge().deflatedWith(Map.of("extra.npy", floats)))));
        Editor editor = ridge();
        editor.archive.arrays.remove("weights");
        refused("weights is unsupported: it has the type '<f4'", editor.deflatedWith(Map.of("weights.npy", floats)));
        refused("like a zip bomb", ridge().deflatedWith(Map.of("extra.npy", out -> {
            floats.writeTo(out);
            out.write(new byte[8 << 20]);
        })));
    }

    @Test
    void aFilePastTheLimitIsNotOpened() throws IOException {
        Path file = directory.resolve("sparse.npz");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(ModelFile.MAX_BYTES + 1);
        }
        refused("past the limit of 16 GiB", () -> ModelFile.read(file, Fitted.class));
    }

    @Test
    void nestingIsLimitedAlikeForWritersAndReaders() throws IOException {
        FeatureMap map = IdentityMap.of(3);
        for (int level = 0; level < 32; level++) {
            map = RowNormalizedMap.of(map);
        }
        assertArrayEquals(bytes(map), bytes(read(bytes(map))));
        FeatureMap deeper = RowNormalizedMap.of(map);
        assertThrows(IllegalArgumentException.class, () -> bytes(deeper));
        Editor editor = new Editor(bytes(map));
        for (int level = 0; level < 200; level++) {
            editor.set("map.".repeat(level) + "type", "RowNormalizedMap");
        }
        refused("nested more than 32 deep", editor.bytes());
        refused("nested more than 512 deep", edited("map.kernel", "GAUSSIAN:1:0" + " NORMALIZED:0:1".repeat(9999)));
    }

    @Test
    void damageAndLiesAreRefusedUnderASmallHeap() throws IOException, InterruptedException {
        String output = Fork.run(BadFileTest.class, directory, "-Xmx32m", "-XX:+UseSerialGC", "-Dmercer.simd=off");
        assertTrue(output.contains("survived"), output);
    }

    public static void main(String[] unused) throws IOException {
        byte[] file = bytes(ALL.get("ridge-statistics-empty"), Schema.of("a", "b", "c"));
        damageEverywhere(file, file);
        damageEverywhere(new Editor(file).deflated(), file);
        lieAboutSizes();
        mutate();
        System.out.println("survived");
    }

    /** Every cut is refused, and every flipped bit is refused or changes nothing. */
    private static void damageEverywhere(byte[] file, byte[] canonical) throws IOException {
        for (int length = 0; length < file.length; length++) {
            refused(length < 60 ? "it is " : "cut short", Arrays.copyOf(file, length));
        }
        for (int bit = 0; bit < 8 * file.length; bit++) {
            byte[] flipped = file.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            ModelFile.Contents<Fitted> loaded;
            try {
                loaded = ModelFile.readWithSchema(new ByteArrayInputStream(flipped), Fitted.class);
            } catch (IOException e) {
                assertNamed(e);
                continue;
            }
            assertArrayEquals(canonical, bytes(loaded.fitted(), loaded.schema().orElseThrow()), "bit " + bit);
        }
    }

    private static void lieAboutSizes() throws IOException {
        refused("past the limit of 2147483639 in one array", withArray(2_000_000_000, 2_000_000_000, 0));
        refused("but the heap is", withArray(1 << 15, 1 << 15, 0));
        refused("fewer values than its shape", withArray(1000, 1000, 1));
        refused("more values than its shape", withArray(2, 2, 40));
        refused("like a zip bomb", withArray(1000, 1000, 8000));
        Content blankLines = out -> out.write("\n".repeat(1 << 22).getBytes(ISO_8859_1));
        refused("with its manifest it needs", ridge().deflatedWith(Map.of(Archive.MANIFEST, blankLines)));

        Editor stored = ridge();
        stored.archive.arrays.put("lying", new NpyArray(List.of(1 << 20, 1000), new double[4], false));
        refused("needs 8388608000 bytes, but it has 160", stored.bytes());

        // 1,000 copies of 8,000 landmarks, from a file of 300 kB.
        Editor copies = new Editor(bytes(Nystrom.of(Kernel.gaussian(1), 1).fit(Examples.X)));
        double[] ones = new double[1024];
        Arrays.fill(ones, 1);
        copies.archive.arrays.put("kernel.parameters", new NpyArray(List.of(ones.length), ones, false));
        String sum = "GAUSSIAN:1:0";
        for (int terms = 1; terms < ones.length; terms *= 2) {
            sum = sum + " " + sum + " SUM:0:2";
        }
        copies.set("kernel", sum).set("landmarks", Matrix.zeros(8000, 3)).set("whitening", Matrix.zeros(8000, 1));
        refused("with the kernel", copies.bytes());
    }

    /** With its checksums made right, a changed file may be a valid model. It must never throw anything else. */
    private static void mutate() throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (Fitted fitted : ALL.values()) {
            files.add(bytes(fitted, Examples.SCHEMA));
        }
        RandomStream random = new RandomStream(5);
        for (int round = 0; round < MUTATIONS; round++) {
            Editor editor = new Editor(pick(files, random));
            for (int changes = 1 + random.below(2); changes > 0; changes--) {
                change(editor, new Editor(pick(files, random)).archive, random);
            }
            try {
                read(editor.bytes());
            } catch (IOException e) {
                assertNamed(e);
            }
        }
    }

    private static void change(Editor editor, Archive donor, RandomStream random) {
        Archive archive = editor.archive;
        String key = pickKey(archive, random);
        String name = pick(List.copyOf(archive.arrays.keySet()), random);
        List<Double> extremes =
                List.of(0.0, -1.0, 0.5, 3.0, 1e9, 1e300, -1e308, 1e-320, Double.NaN, Double.POSITIVE_INFINITY);
        List<String> texts = List.of("", "0", "1", "-1", "64", "1073741824", "2147483647", "99999999999", "1e308");
        int rows = random.below(6);
        switch (random.below(7)) {
            case 0 -> editor.set(key, pick(texts, random));
            case 1 -> editor.set(key, donor.root().text(donor.root().has(key) ? key : pickKey(donor, random)));
            case 2 -> archive.manifest.remove(key);
            case 3 -> archive.arrays.remove(name);
            case 4 -> archive.arrays.put(name, pick(List.copyOf(donor.arrays.values()), random));
            case 5 -> editor.set(name, Examples.normal(rows, random.below(6), rows));
            default -> {
                double[] values = editor.values(name);
                if (values.length > 0) {
                    values[random.below(values.length)] = pick(extremes, random);
                }
            }
        }
    }

    private static String pickKey(Archive archive, RandomStream random) {
        return pick(List.copyOf(new TreeSet<>(archive.manifest.stringPropertyNames())), random);
    }

    private static <T> T pick(List<T> choices, RandomStream random) {
        return choices.get(random.below(choices.size()));
    }

    /** A deflated file with one more array, whose header states this shape above so many thousand bytes of zeros. */
    private static byte[] withArray(int rows, int columns, int kilobytes) throws IOException {
        return ridge().deflatedWith(Map.of("extra.npy", out -> {
            out.write(new NpyHeader("<f8", false, List.of(rows, columns)).bytes());
            for (int i = 0; i < kilobytes; i++) {
                out.write(new byte[1000]);
            }
        }));
    }

    private static Editor ridge() throws IOException {
        return new Editor(bytes(ALL.get("ridge")));
    }

    private static byte[] edited(String key, String value) throws IOException {
        return ridge().set(key, value).bytes();
    }

    private static void assertNamed(IOException e) {
        assertTrue(e.getMessage().matches("(?s)cannot load the model stream: .{10,}"), e.getMessage());
    }

    static void refused(String cause, byte[] file) {
        refused(cause, () -> read(file));
    }

    private static void refused(String cause, Executable reading) {
        String message = assertThrows(IOException.class, reading).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
