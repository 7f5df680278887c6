package dev.mercer.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mercer.features.IdentityMap;
import dev.mercer.features.InputRange;
import dev.mercer.io.ModelFile;
import dev.mercer.io.Schema;
import dev.mercer.linalg.Execution;
import dev.mercer.model.RidgeModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that stream a table have the same output and the same first error on one thread and on four. */
class ThreadCountTest {
    private static final int ROW_COUNT = 8000;

    @TempDir
    Path directory;

    @BeforeEach
    void saveModel() throws IOException {
        InputRange range = InputRange.of(new double[] {0}, new double[] {99});
        ModelFile.write(
                RidgeModel.of(IdentityMap.of(1), new double[] {2}, 0, range),
                Schema.of("x").withTarget("y"),
                directory.resolve("model"));
    }

    @Test
    void resultsAreInInputOrder() throws IOException {
        writeTable(Map.of());
        Run run = runOnBothCounts("predict @model @table");
        assertEquals(
                IntStream.range(0, ROW_COUNT).mapToObj(i -> 2 * i + ".0\n").collect(joining("", "prediction\n", "")),
                run.out());
        assertTrue(run.err().contains("7,900 of 8,000 rows"), run.err());
        assertEquals(
                0,
                runOnBothCounts("evaluate @model @table --json --quantile 0.3").status());
    }

    /** A short row fails in the reader, and a word in a worker. */
    @Test
    void earliestErrorIsReported() throws IOException {
        for (Map<Integer, String> errors : Set.of(
                Map.of(3070, "word,1", 3072, "word,1"),
                Map.of(3070, "word,1", 3071, "1"),
                Map.of(3070, "1", 3071, "word,1"))) {
            writeTable(errors);
            Run run = runOnBothCounts("predict @model @table");
            assertEquals(1, run.status());
            assertTrue(run.err().contains("line 3072"), run.err());
        }
    }

    @Test
    void limitOfOneUsesOnlyTheCallingThread() {
        Iterator<Integer> inputs = IntStream.range(0, 1000).iterator();
        Set<Thread> threads = new HashSet<>();
        OrderedPipeline<Integer, Thread> pipeline = new OrderedPipeline<>(
                () -> inputs.hasNext() ? Optional.of(inputs.next()) : Optional.empty(), threads::add);
        Execution.withThreads(1, () -> {
            pipeline.run(4, () -> input -> Thread.currentThread());
            return null;
        });
        assertEquals(Set.of(Thread.currentThread()), threads);
    }

    private void writeTable(Map<Integer, String> replacements) throws IOException {
        Files.writeString(
                directory.resolve("table"),
                IntStream.range(0, ROW_COUNT)
                        .mapToObj(i -> replacements.getOrDefault(i, i + "," + i / 7.0))
                        .collect(joining("\n", "x,y\n", "\n")));
    }

    private Run runOnBothCounts(String line) {
        Run serial = Execution.withThreads(1, () -> Run.inDirectory(directory, line));
        ForkJoinPool pool = new ForkJoinPool(4);
        try {
            assertEquals(
                    serial, pool.submit(() -> Run.inDirectory(directory, line)).join());
        } finally {
            pool.shutdown();
        }
        return serial;
    }
}
