package dev.mercer.io;

import dev.mercer.linalg.Matrix;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * A vector or matrix, and its bytes in NumPy's {@code .npy} format.
 *
 * @param values row after row; not copied
 * @param integral whether the values are stored as integers, each of which fits an {@code int}
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and too large to copy
record NpyArray(List<Integer> shape, double[] values, boolean integral) {
    private static final String DOUBLE = "<f8";
    private static final String INT = "<i4";
    private static final String LONG = "<i8";
    /** The values that are converted at a time. */
    private static final int CHUNK = 1 << 13;

    /** The size of one value of this type, if it is one that a model file may hold. */
    static int bytesOf(String type) {
        return switch (type) {
            case DOUBLE, LONG -> 8;
            case INT -> 4;
            default ->
                throw new UnsupportedArrayException(
                        "it has the type " + Section.quoted(type) + ", but must have <f8, <i4 or <i8");
        };
    }

    /** Reads the values that follow a header. Memory grows as they arrive, so a shape that lies gets none. */
    static NpyArray read(NpyHeader header, InputStream in) throws IOException {
        int size = bytesOf(header.type());
        int count = header.count();
        boolean integral = !header.type().equals(DOUBLE);
        double[] values = new double[Math.min(count, CHUNK)];
        ByteBuffer buffer = ByteBuffer.allocate(size * values.length).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0, n; at < count; at += n) {
            n = Math.min(CHUNK, count - at);
            if (in.readNBytes(buffer.array(), 0, size * n) < size * n) {
                throw new IllegalArgumentException("it has fewer values than its shape " + header.shape() + " says");
            }
            if (at == values.length) {
                values = Arrays.copyOf(values, (int) Math.min(count, 4L * at));
            }
            if (integral) {
                for (int i = 0; i < n; i++) {
                    values[at + i] = size == 4 ? buffer.getInt(4 * i) : narrowed(buffer.getLong(8 * i));
                }
            } else {
                buffer.asDoubleBuffer().get(values, at, n);
            }
        }
        List<Integer> shape = header.shape();
        if (header.columnMajor() && shape.size() == 2 && count > 0) {
            values = Matrix.wrap(values, shape.get(1), shape.get(0)).transpose().array();
        }
        return new NpyArray(shape, values, integral);
    }

    /** The number of bytes that {@link #writeTo} writes. */
    long size() {
        return header().bytes().length + (long) bytesOf(header().type()) * values.length;
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(header().bytes());
        int size = bytesOf(header().type());
        ByteBuffer buffer =
                ByteBuffer.allocate(size * Math.min(values.length, CHUNK)).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0, n; at < values.length; at += n) {
            n = Math.min(CHUNK, values.length - at);
            if (integral) {
                for (int i = 0; i < n; i++) {
                    buffer.putInt(4 * i, (int) values[at + i]);
                }
            } else {
                buffer.asDoubleBuffer().put(values, at, n);
            }
            out.write(buffer.array(), 0, size * n);
        }
    }

    private NpyHeader header() {
        return new NpyHeader(integral ? INT : DOUBLE, false, shape);
    }

    private static int narrowed(long value) {
        if (value != (int) value) {
            throw new UnsupportedArrayException("it holds " + value + ", which does not fit 32 bits");
        }
        return (int) value;
    }
}
