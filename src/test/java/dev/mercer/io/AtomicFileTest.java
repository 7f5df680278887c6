package dev.mercer.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.IdentityMap;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
    private static final IdentityMap MAP = IdentityMap.of(3);
    private static final Content NEW_CONTENT = out -> out.write(new byte[] {'n', 'e', 'w'});

    @TempDir
    Path directory;

    @Test
    void theOldFileIsWholeDuringAndAfterAWriteThatFails() throws IOException {
        Path file = Files.writeString(directory.resolve("model"), "old");
        Content fullDisk = out -> {
            out.write(new byte[100]);
            assertEquals("old", Files.readString(file));
            throw new IOException("No space left on device");
        };
        assertThrows(IOException.class, () -> AtomicFile.write(file, fullDisk, temporary -> {}));
        assertThrows(IllegalArgumentException.class, () -> ModelFile.write(MAP, Schema.of("one"), file));
        Thread.currentThread().interrupt();
        assertThrows(IOException.class, () -> ModelFile.write(MAP, file));
        assertTrue(Thread.interrupted());
        assertEquals("old", Files.readString(file));
        assertEquals(List.of(file), files());
    }

    @Test
    void aDirectoryOrAMissingOneIsRefused() throws IOException {
        assertThrows(IOException.class, () -> ModelFile.write(MAP, directory));
        String message = assertThrows(IOException.class, () -> ModelFile.write(MAP, directory.resolve("no/model")))
                .getMessage();
        assertTrue(message.contains("no such directory"), message);
        assertEquals(List.of(), files());
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no POSIX permissions")
    void aNewFileGetsOrdinaryPermissionsAndAnOldOneKeepsItsOwn() throws IOException {
        Path file = directory.resolve("m".repeat(255));
        ModelFile.write(MAP, file);
        assertEquals(
                Files.getPosixFilePermissions(Files.createFile(directory.resolve("plain"))),
                Files.getPosixFilePermissions(file));
        for (String permissions : List.of("rw-------", "rw-rw-rw-", "r--r-----")) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
            ModelFile.write(MAP, file);
            assertEquals(permissions, PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "links need a privilege there")
    void linksAreFollowedAndStay() throws IOException {
        Path target = Files.createDirectory(directory.resolve("store")).resolve("model");
        Files.createSymbolicLink(directory.resolve("latest"), Path.of("store/model"));
        Path link = Files.createSymbolicLink(directory.resolve("current"), Path.of("latest"));
        for (int columns = 1; columns <= 2; columns++) {
            ModelFile.write(IdentityMap.of(columns), link);
            assertEquals(IdentityMap.of(columns), ModelFile.read(target, IdentityMap.class));
            assertTrue(Files.isSymbolicLink(link));
        }
        Path loop = Files.createSymbolicLink(directory.resolve("loop"), Path.of("loop"));
        assertThrows(IOException.class, () -> ModelFile.write(MAP, loop));
    }

    @Test
    void interruptAfterRenameIsPreservedAndDoesNotThrow() throws IOException {
        Path file = Files.writeString(directory.resolve("model"), "old");
        AtomicFile.write(file, NEW_CONTENT, temporary -> {}, (source, target) -> {
            Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
            Thread.currentThread().interrupt();
        });
        assertTrue(Thread.interrupted());
        assertEquals("new", Files.readString(file));
    }

    @Test
    void directoryThatCannotBeOpenedAfterRenameDoesNotThrow() throws IOException {
        Path parent = Files.createDirectory(directory.resolve("parent"));
        AtomicFile.write(parent.resolve("model"), NEW_CONTENT, temporary -> {}, (source, target) -> {
            Files.move(source, target);
            Files.move(parent, directory.resolve("moved"));
        });
        assertEquals("new", Files.readString(directory.resolve("moved/model")));
    }

    @Test
    void renameIsRetriedWhileTargetIsLocked() throws IOException {
        Path file = Files.writeString(directory.resolve("model"), "old");
        AtomicInteger attemptCount = new AtomicInteger();
        AtomicFile.write(file, NEW_CONTENT, temporary -> {}, (source, target) -> {
            switch (attemptCount.incrementAndGet()) {
                case 1 -> throw new AccessDeniedException(target.toString());
                case 2 -> throw new FileSystemException(target.toString(), null, "sharing violation");
                default -> Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
            }
        });
        assertEquals("new", Files.readString(file));
    }

    @Test
    void retriesEndOnTimeoutOrInterrupt() throws IOException {
        Path file = Files.writeString(directory.resolve("model"), "old");
        assertThrows(
                AccessDeniedException.class,
                () -> AtomicFile.write(file, NEW_CONTENT, temporary -> {}, (source, target) -> {
                    throw new AccessDeniedException(target.toString());
                }));
        assertThrows(
                InterruptedIOException.class,
                () -> AtomicFile.write(file, NEW_CONTENT, temporary -> {}, (source, target) -> {
                    Thread.currentThread().interrupt();
                    throw new AccessDeniedException(target.toString());
                }));
        assertTrue(Thread.interrupted());
        assertEquals("old", Files.readString(file));
        assertEquals(List.of(file), files());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void namedPipeIsWrittenThrough() throws IOException, InterruptedException {
        Path pipe = directory.resolve("pipe");
        Path copy = directory.resolve("copy");
        assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
        Process reader = new ProcessBuilder("cat", pipe.toString())
                .redirectOutput(copy.toFile())
                .start();
        try {
            ModelFile.write(MAP, pipe);
            assertEquals(0, reader.waitFor());
        } finally {
            reader.destroy();
        }
        assertArrayEquals(Examples.bytes(MAP), Files.readAllBytes(copy));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void descriptorIsAppendedToUnlessReadOnly() throws IOException {
        Path file = directory.resolve("log");
        try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write('>');
            for (String prefix : List.of("/dev/fd/", "/proc/self/fd/")) {
                AtomicFile.write(Path.of(prefix + findDescriptor(file)), NEW_CONTENT, temporary -> {});
            }
            out.write('<');
        }
        try (FileInputStream in = new FileInputStream(file.toFile())) {
            Path descriptor = Path.of("/dev/fd/" + findDescriptor(file));
            assertThrows(FileSystemException.class, () -> ModelFile.write(MAP, descriptor));
            assertEquals('>', in.read());
        }
        assertEquals(">newnew<", Files.readString(file));
    }

    private static Path findDescriptor(Path file) throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                if (Files.exists(descriptor) && Files.isSameFile(descriptor, file)) {
                    return descriptor.getFileName();
                }
            }
        }
        throw new AssertionError(file + " is not open");
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
