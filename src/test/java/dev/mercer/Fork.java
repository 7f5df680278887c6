package dev.mercer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a test's main method in a JVM with other flags. */
public final class Fork {
    private Fork() {}

    /** Gives the program a directory as its argument, and returns what it printed once it has succeeded. */
    public static String run(Class<?> main, Path directory, String... flags) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(flags));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), directory.toString()));
        Path log = directory.resolve("fork.log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertTrue(process.waitFor(5, TimeUnit.MINUTES), "the forked JVM hangs");
        } finally {
            process.destroyForcibly();
        }
        String output = new String(Files.readAllBytes(log), UTF_8);
        assertEquals(0, process.exitValue(), output);
        return output;
    }
}
