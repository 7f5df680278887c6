package dev.mercer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the launcher, with scripts in place of Java and Maven. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    @TempDir
    Path directory;

    @Test
    void buildsWhenStaleAndRunsWhereItWasCalled() throws IOException, InterruptedException {
        Path root = Files.createDirectories(directory.resolve("a checkout")).toRealPath();
        for (String file : List.of("pom.xml", "src/pom.xml", "src/main/A.java", "cli/pom.xml", "cli/src/main/B.java")) {
            Files.createDirectories(root.resolve(file).getParent());
            Files.createFile(root.resolve(file));
        }
        installLauncher(root.resolve("mercer"));
        Path jar = root.resolve("cli/target/mercer.jar");
        List<String> expected = getExpectedOutput(jar);

        assertEquals(expected, launch());
        assertEquals(expected, launch());
        assertEquals(1, Files.readAllLines(root.resolve("builds")).size());
        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        assertEquals(expected, launch());
        assertEquals(2, Files.readAllLines(root.resolve("builds")).size());
    }

    @Test
    void runsTheJarOfAnUnpackedArchiveWithoutBuilding() throws IOException, InterruptedException {
        Path root = Files.createDirectories(directory.resolve("an archive")).toRealPath();
        Path jar = Files.createFile(Files.createDirectory(root.resolve("lib")).resolve("mercer.jar"));
        installLauncher(root.resolve("bin/mercer"));

        assertEquals(getExpectedOutput(jar), launch());
        assertFalse(Files.exists(root.resolve("bin/builds")));
    }

    /** Copies the launcher to {@code file}, with a relative symbolic link to it and mocks of Java and Maven. */
    private void installLauncher(Path file) throws IOException {
        script(file, Files.readString(Path.of("..", "mercer")));
        script(directory.resolve("jdk/bin/java"), "#!/bin/sh\npwd -P; printf '%s\\n' \"$@\"\n");
        script(directory.resolve("bin/mvn"), "#!/bin/sh\necho noise; echo >>builds; mkdir -p cli/target\n");
        Path bin = directory.resolve("bin").toRealPath();
        Files.createSymbolicLink(bin.resolve("link"), bin.relativize(file));
    }

    private List<String> getExpectedOutput(Path jar) throws IOException {
        return List.of(
                directory.toRealPath().toString(),
                "--add-modules",
                "ALL-SYSTEM",
                "-Xmx1g",
                "-Da=b",
                "-jar",
                jar.toString(),
                "my file.csv");
    }

    private List<String> launch() throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        directory.resolve("bin/link").toString(), "my file.csv")
                .directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("JAVA_HOME", directory.resolve("jdk").toString());
        builder.environment().put("JAVA_OPTS", "-Xmx1g -Da=b");
        builder.environment().put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
        Process process = builder.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, process.waitFor());
        return out.lines().toList();
    }

    private static void script(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        assertTrue(Files.writeString(file, text).toFile().setExecutable(true));
    }
}
