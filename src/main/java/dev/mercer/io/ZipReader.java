package dev.mercer.io;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;

/**
 * Reads a zip from front to back into an archive. Unlike {@code ZipFile}, {@link ZipInputStream} needs no file and checks
 * each entry's CRC, once the entry is read to its end. It takes any damage between entries for the end of the zip, so the
 * record that closes a zip is checked here.
 */
final class ZipReader implements Closeable {
    /** Deflated entries may unpack to this many bytes, and {@link #MAX_RATIO} more for each byte read. */
    private static final long FREE_BYTES = 1 << 22;

    private static final int MAX_RATIO = 100;
    private static final int BUFFER = 1 << 13;

    private static final int END_LENGTH = 22;
    private static final int END_SIGNATURE = 0x06054b50;
    private static final int END_ENTRIES_AT = 10;

    private final Archive archive = Archive.toRead();
    private final Source source;
    private final Unpacker zip;
    private int entries;

    ZipReader(InputStream in) {
        source = new Source(in);
        zip = new Unpacker(source);
    }

    /** Reads as far as the manifest, which is the first entry unless the zip was rewritten. */
    Archive readManifest() throws IOException {
        while (archive.manifest.isEmpty()) {
            if (!readEntry()) {
                throw new IllegalArgumentException(
                        entries == 0
                                ? "it is not a model file: it does not start with a whole zip entry"
                                : "it is not a model file, or is cut short: it has no " + Archive.MANIFEST);
            }
        }
        return archive;
    }

    /** Reads the other entries, and the stream to its end. */
    void readRest() throws IOException {
        while (readEntry()) {
            // Each is added to the archive.
        }
        source.transferTo(OutputStream.nullOutputStream());
        ByteBuffer end = ByteBuffer.wrap(source.last).order(ByteOrder.LITTLE_ENDIAN);
        if (end.getInt(0) != END_SIGNATURE) {
            throw new IllegalArgumentException(
                    "it is cut short or damaged: it does not finish with a zip's end record");
        }
        int listed = Short.toUnsignedInt(end.getShort(END_ENTRIES_AT));
        if (listed != entries) {
            throw new IllegalArgumentException("it is damaged: it lists " + listed + " entries, but holds " + entries);
        }
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    private boolean readEntry() throws IOException {
        String place = "the header of entry " + entries;
        try {
            ZipEntry entry = zip.getNextEntry();
            if (entry == null) {
                return false;
            }
            entries++;
            place = "the entry " + entry.getName().replaceAll("[^ -~]", "?");
            read(entry, place);
            return true;
        } catch (EOFException e) {
            throw new IllegalArgumentException("it is cut short in " + place, e);
        } catch (ZipException e) {
            String cause = source.ended ? "it is cut short in " : "it is damaged in ";
            throw new IllegalArgumentException(cause + place + ": " + e.getMessage(), e);
        }
    }

    private void read(ZipEntry entry, String place) throws IOException {
        String name = entry.getName();
        if (name.equals(Archive.MANIFEST)) {
            archive.loadManifest(readText());
        } else if (name.equals(Archive.MANIFEST + ".npy")) {
            // numpy.savez wraps the text that numpy.load gave it in a header.
            NpyHeader.read(zip);
            archive.loadManifest(readText());
        } else {
            try {
                readArray(entry);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(place + " is refused: " + e.getMessage(), e);
            }
        }
    }

    private byte[] readText() throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (byte[] piece = zip.readNBytes(BUFFER); piece.length > 0; piece = zip.readNBytes(BUFFER)) {
            archive.admitManifest(text.size() + (long) piece.length);
            text.write(piece);
        }
        return text.toByteArray();
    }

    private void readArray(ZipEntry entry) throws IOException {
        if (!entry.getName().endsWith(".npy")) {
            throw new IllegalArgumentException("a model file holds only " + Archive.MANIFEST + " and .npy arrays");
        }
        String name = entry.getName().substring(0, entry.getName().length() - ".npy".length());
        archive.reserve("the names of its arrays", name.length());
        try {
            readValues(entry, name);
        } catch (UnsupportedArrayException e) {
            // Reading to the end of the entry verifies its CRC and its compression ratio.
            archive.addUnsupported(name, zip.transferTo(OutputStream.nullOutputStream()), e.getMessage());
        }
    }

    private void readValues(ZipEntry entry, String name) throws IOException {
        NpyHeader header = NpyHeader.read(zip);
        long size = (long) NpyArray.bytesOf(header.type()) * header.count();
        if (entry.getSize() >= 0 && size > entry.getSize()) {
            throw new IllegalArgumentException(
                    "its shape " + header.shape() + " needs " + size + " bytes, but it has " + entry.getSize());
        }
        archive.admit(name, header.count());
        archive.arrays.put(name, NpyArray.read(header, zip));
        if (zip.read() >= 0) {
            throw new IllegalArgumentException("it has more values than its shape " + header.shape() + " says");
        }
    }

    /** Stops a zip bomb as it unpacks, whatever sizes its headers state. */
    private static final class Unpacker extends ZipInputStream {
        private final Source source;
        private long unpacked;

        Unpacker(Source source) {
            super(new BufferedInputStream(source, BUFFER), StandardCharsets.ISO_8859_1);
            this.source = source;
        }

        @Override
        public int read(byte[] bytes, int at, int length) throws IOException {
            int n = super.read(bytes, at, length);
            unpacked += Math.max(n, 0);
            if (unpacked > FREE_BYTES + MAX_RATIO * source.count) {
                throw new IllegalArgumentException("it unpacks to over " + MAX_RATIO
                        + " times its size, like a zip bomb; if it is sound, store it without compression");
            }
            return n;
        }
    }

    /** The caller's stream, which stays open. It counts the bytes, and keeps the last few. */
    private static final class Source extends InputStream {
        private final InputStream in;
        private final byte[] last = new byte[END_LENGTH];
        private long count;
        private boolean ended;

        Source(InputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int at, int length) throws IOException {
            int n = in.read(bytes, at, length);
            if (n < 0) {
                ended = true;
                return n;
            }
            count += n;
            if (count > ModelFile.MAX_BYTES) {
                throw new IllegalArgumentException(Archive.PAST_LIMIT);
            }
            int fresh = Math.min(n, END_LENGTH);
            System.arraycopy(last, fresh, last, 0, END_LENGTH - fresh);
            System.arraycopy(bytes, at + n - fresh, last, END_LENGTH - fresh, fresh);
            return n;
        }
    }
}
