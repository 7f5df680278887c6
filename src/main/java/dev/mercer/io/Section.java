package dev.mercer.io;

import dev.mercer.linalg.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * The manifest's keys and the arrays whose names start with one prefix, such as {@code map.block0.}. An object's parts
 * are found by lengthening the prefix, never by a reference, so a file cannot describe a cycle.
 */
record Section(Archive archive, String prefix, int depth) {
    private static final int MAX_LEVELS = 32;
    private static final int MAX_QUOTED = 40;

    Section child(String name) {
        if (depth == MAX_LEVELS) {
            throw new IllegalArgumentException(
                    "its parts are nested more than " + MAX_LEVELS + " deep, the limit for a model file");
        }
        return new Section(archive, prefix + name + ".", depth + 1);
    }

    void put(String key, String value) {
        archive.manifest.setProperty(prefix + key, value);
    }

    void put(String key, long value) {
        put(key, Long.toString(value));
    }

    void put(String key, double value) {
        put(key, Double.toString(value));
    }

    void put(String key, List<String> values) {
        put(key, values.size());
        for (int i = 0; i < values.size(); i++) {
            put(key + "." + i, values.get(i));
        }
    }

    void put(String name, double[] values) {
        put(name, new NpyArray(List.of(values.length), values, false));
    }

    void put(String name, int[] values) {
        double[] widened = Arrays.stream(values).asDoubleStream().toArray();
        put(name, new NpyArray(List.of(values.length), widened, true));
    }

    /** Takes a matrix that has its whole buffer to itself, as every copy does. */
    void put(String name, Matrix values) {
        put(name, new NpyArray(List.of(values.rows(), values.columns()), values.array(), false));
    }

    private void put(String name, NpyArray array) {
        archive.admit(prefix + name, array.values().length);
        archive.arrays.put(prefix + name, array);
    }

    boolean has(String key) {
        return archive.manifest.containsKey(prefix + key);
    }

    String text(String key) {
        if (!has(key)) {
            throw new IllegalArgumentException("its manifest lacks the key " + prefix + key);
        }
        return archive.manifest.getProperty(prefix + key);
    }

    /** A key's value, by a parser that throws {@link IllegalArgumentException} at any text but what is wanted. */
    <T> T parsed(String key, String wanted, Function<String, T> parser) {
        String text = text(key);
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(prefix + key + " is " + quoted(text) + ", which is not " + wanted, e);
        }
    }

    double number(String key) {
        return parsed(key, "a number", Double::valueOf);
    }

    long whole(String key) {
        return parsed(key, "a whole number", Long::valueOf);
    }

    int count(String key) {
        long count = whole(key);
        if (count < 0 || count > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(prefix + key + " is " + count + ", which is not a count");
        }
        return (int) count;
    }

    /** Grows with the items that are there, whatever the count says. */
    List<String> list(String key) {
        List<String> values = new ArrayList<>();
        for (int i = 0, count = count(key); i < count; i++) {
            values.add(text(key + "." + i));
        }
        return values;
    }

    double[] vector(String name) {
        return take(name, 1, false).values();
    }

    int[] integers(String name) {
        return Arrays.stream(take(name, 1, true).values())
                .mapToInt(value -> (int) value)
                .toArray();
    }

    Matrix matrix(String name) {
        NpyArray array = take(name, 2, false);
        if (array.values().length == 0) {
            throw new IllegalArgumentException("the array " + prefix + name + " is empty");
        }
        return Matrix.wrap(array.values(), array.shape().get(0), array.shape().get(1));
    }

    static String quoted(String text) {
        return "'" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "…" : text) + "'";
    }

    /** Removes the array, so that its memory is free once the model has its own copy. */
    private NpyArray take(String name, int dimensions, boolean integral) {
        NpyArray array = archive.arrays.remove(prefix + name);
        if (array == null) {
            String reason = archive.unsupportedArrays.get(prefix + name);
            throw new IllegalArgumentException(
                    reason == null
                            ? "it lacks the array " + prefix + name
                            : "the array " + prefix + name + " is unsupported: " + reason);
        }
        if (array.shape().size() != dimensions) {
            throw new IllegalArgumentException("the array " + prefix + name + " has the shape " + array.shape()
                    + ", but must be a " + (dimensions == 1 ? "vector" : "matrix"));
        }
        if (integral && !array.integral()) {
            throw new IllegalArgumentException("the array " + prefix + name + " must hold integers");
        }
        return array;
    }
}
