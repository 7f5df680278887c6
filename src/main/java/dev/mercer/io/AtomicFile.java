package dev.mercer.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Creates or replaces a file atomically: writes a temporary file in its directory, syncs it, and renames it. An
 * exception means that the file was not replaced. The owner, group and POSIX permissions are preserved where the
 * process may set them, and symbolic links are followed, dangling ones included.
 *
 * <p>A device, a pipe or a descriptor ({@code /dev/stdout}, {@code /dev/fd/3}) is written directly, without truncation.
 */
public final class AtomicFile {
    /** The limit of Linux. */
    private static final int MAX_LINKS = 40;
    /** The delay doubles from 1 ms, so the retries take about one second in total. */
    private static final long MAX_RETRY_DELAY_MILLIS = 512;

    private static final Pattern DESCRIPTOR_DIRECTORY = Pattern.compile("/dev/fd|/proc/\\d++(/task/\\d++)?/fd");

    /** Static, because each stream stays attached to its descriptor. Never closed. */
    private static final OutputStream STANDARD_OUTPUT = new FileOutputStream(FileDescriptor.out);

    private static final OutputStream STANDARD_ERROR = new FileOutputStream(FileDescriptor.err);

    private AtomicFile() {}

    interface FileOperation {
        void run() throws IOException;
    }

    interface Renamer {
        void rename(Path source, Path target) throws IOException;
    }

    /**
     * Writes {@code content} to {@code file}.
     *
     * @param temporaryFileListener receives the temporary file's path before it is created, so that an application can
     *     delete it if the JVM exits during the write
     */
    public static void write(Path file, Content content, Consumer<Path> temporaryFileListener) throws IOException {
        write(file, content, temporaryFileListener, (source, target) -> Files.move(source, target, ATOMIC_MOVE));
    }

    /** Throws if {@code file} is read-only or {@link #write} could not create it. Leaves the file unchanged. */
    public static void checkWritable(Path file) throws IOException {
        Path target = resolveTarget(file);
        if (!Files.exists(target)) {
            // The file system may reject the name itself.
            Files.delete(Files.createFile(target));
        } else if (!isStream(target)) {
            if (!Files.isWritable(target)) {
                throw new AccessDeniedException(file.toString());
            }
            Files.delete(Files.createFile(newTemporaryPath(target)));
        } else if (!isDescriptor(target) && !Files.isWritable(target)) {
            throw new AccessDeniedException(file.toString());
        }
    }

    static void write(Path file, Content content, Consumer<Path> temporaryFileListener, Renamer renamer)
            throws IOException {
        Path target = resolveTarget(file);
        if (isStream(target)) {
            writeThrough(target, content);
            return;
        }
        Path temporary = newTemporaryPath(target);
        temporaryFileListener.accept(temporary);
        try {
            writeTemporary(temporary, target, content);
            retryWhileLocked(() -> renamer.rename(temporary, target));
        } catch (IOException | RuntimeException | Error failure) {
            try {
                Files.deleteIfExists(temporary);
            } catch (IOException another) {
                failure.addSuppressed(another);
            }
            throw failure;
        }
        syncDirectory(target.getParent());
    }

    /** Follows links, dangling ones too, but not a descriptor's: the file behind it must not be replaced. */
    private static Path resolveTarget(Path file) throws IOException {
        Path path = file.toAbsolutePath();
        for (int linkCount = 0; linkCount <= MAX_LINKS; linkCount++) {
            if (Files.isDirectory(path)) {
                throw new FileSystemException(file.toString(), null, "it is a directory; specify a file");
            }
            if (path.getParent() == null || !Files.isDirectory(path.getParent())) {
                throw new NoSuchFileException(file.toString(), null, "there is no such directory; create it first");
            }
            if (isDescriptor(path)) {
                // The link's mode is the descriptor's access mode. Reopening ignores it, and could modify the JVM's
                // jars.
                if (!Files.exists(path)
                        || !Files.getPosixFilePermissions(path, NOFOLLOW_LINKS).contains(OWNER_WRITE)) {
                    throw new FileSystemException(file.toString(), null, "the descriptor is not open for writing");
                }
                return path;
            }
            if (!Files.isSymbolicLink(path)) {
                return path;
            }
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        throw new FileSystemException(file.toString(), null, "too many levels of symbolic links");
    }

    private static boolean isDescriptor(Path path) throws IOException {
        return isPosix(path)
                && DESCRIPTOR_DIRECTORY
                        .matcher(path.getParent().toRealPath().toString())
                        .matches();
    }

    private static boolean isStream(Path target) throws IOException {
        return isDescriptor(target) || (Files.exists(target) && !Files.isRegularFile(target));
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static void writeThrough(Path target, Content content) throws IOException {
        String name = target.getFileName().toString();
        if ((name.equals("1") || name.equals("2"))
                && isDescriptor(target)
                && Files.isSameFile(target, Path.of("/dev/fd", name))) {
            // The inherited descriptor shares its offset with the process's other output. A reopened one does not.
            content.writeTo(name.equals("1") ? STANDARD_OUTPUT : STANDARD_ERROR);
            return;
        }
        try (OutputStream out = Files.newOutputStream(target, WRITE, APPEND)) {
            content.writeTo(out);
        }
    }

    private static Path newTemporaryPath(Path target) {
        return target.resolveSibling(".mercer-" + UUID.randomUUID() + ".tmp");
    }

    /** A file that inherits permissions starts private, so that no other user can open it before it has them. */
    private static void writeTemporary(Path temporary, Path target, Content content) throws IOException {
        boolean inherits = isPosix(target) && Files.exists(target);
        try (FileChannel channel = inherits
                ? FileChannel.open(
                        temporary,
                        Set.of(CREATE_NEW, WRITE),
                        PosixFilePermissions.asFileAttribute(Set.of(OWNER_READ, OWNER_WRITE)))
                : FileChannel.open(temporary, CREATE_NEW, WRITE)) {
            if (inherits) {
                PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
                PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
                // Each may be denied separately. The owner is last, because only the owner may set the others.
                runIfPossible(() -> view.setGroup(old.group()));
                runIfPossible(() -> view.setPermissions(old.permissions()));
                runIfPossible(() -> view.setOwner(old.owner()));
            }
            content.writeTo(Channels.newOutputStream(channel));
            channel.force(true);
        }
    }

    /**
     * While a reader has the target open, Windows' MoveFileEx fails with ERROR_ACCESS_DENIED or ERROR_SHARING_VIOLATION.
     * The JDK reports the second as a plain {@link FileSystemException}.
     */
    private static void retryWhileLocked(FileOperation rename) throws IOException {
        for (long delayMillis = 1; ; delayMillis *= 2) {
            try {
                rename.run();
                return;
            } catch (FileSystemException e) {
                boolean mayBeLocked = e instanceof AccessDeniedException || e.getClass() == FileSystemException.class;
                if (!mayBeLocked || delayMillis > MAX_RETRY_DELAY_MILLIS) {
                    throw e;
                }
            }
            try {
                Thread.sleep(delayMillis);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted before the file was replaced");
            }
        }
    }

    /** Makes the rename durable. Windows, and a directory without read permission, do not allow it. */
    private static void syncDirectory(Path directory) {
        // A pending interrupt would close the channel before the sync.
        boolean interrupted = Thread.interrupted();
        runIfPossible(() -> {
            try (FileChannel channel = FileChannel.open(directory, READ)) {
                channel.force(true);
            }
        });
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void runIfPossible(FileOperation operation) {
        try {
            operation.run();
        } catch (IOException | UnsupportedOperationException ignored) {
            // The file's content does not depend on the operation.
        }
    }
}
